"""Finds what kind of level a kit is for, and has it measured as that kind needs."""

from __future__ import annotations

from dataclasses import replace

from .attachments import find_attachments, hung_doors
from .blocks import stacking
from .detection import Detection, Request
from .ground import landscape
from .houses import houses
from .pipeline import detect_kit
from .streets import town, track
from .walls import rooms

_DETECTORS = {"LAND": landscape, "TOWN": town, "TRACK": track, "ROOMS": rooms, "HOUSES": houses, "BLOCKS": stacking}
"""Each has `evidence`, from 0 to 1, that a kit is for its kind of level; and `detect`."""
_ENOUGH = 0.5


def detect_level(request: Request) -> Detection:
    attached = find_attachments(request.pieces)
    pieces = sorted((piece for piece in request.pieces if piece.name not in attached), key=lambda piece: piece.name)
    doors = hung_doors(pieces)
    with_doors, pieces = pieces, [piece for piece in pieces if piece.name not in doors]
    request = replace(request, pieces=pieces)
    if request.level == "AUTO":
        evidence = {"NONE": _ENOUGH} | {kind: detector.evidence(request) for kind, detector in _DETECTORS.items()}
        request = replace(request, level=max(evidence, key=evidence.__getitem__))
    if request.level == "NONE":
        found = detect_kit(
            pieces, request.palette, request.method, request.compare, request.cell, request.geomorph_base
        )
    else:
        hangs_doors = request.level in ("ROOMS", "HOUSES")
        found = _DETECTORS[request.level].detect(replace(request, pieces=with_doors) if hangs_doors else request)
    settings = found.settings | {"part_faces": request.level != "NONE"}
    return replace(found, tags=found.tags | attached, settings=settings)
