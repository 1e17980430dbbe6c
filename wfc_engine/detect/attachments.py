"""Colliders, levels of detail and markers, which go with their piece and are never tiles."""

from __future__ import annotations

from collections.abc import Sequence

from .measure.pieces import Piece
from .tagging import Written


def find_attachments(pieces: Sequence[Piece]) -> dict[str, Written]:
    """For each, its role and the piece that it is part of."""
    return {}
