"""Kits that stack."""

from __future__ import annotations

from ..detection import Detection, Request
from ..pipeline import detect_kit


def evidence(request: Request) -> float:
    return 0.0


def detect(request: Request) -> Detection:
    return detect_kit(
        request.pieces, request.palette, request.method, request.compare, request.cell, request.geomorph_base
    )
