"""Detect for kits that stack: closed blocks, or corner modules."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...tiles.piece_tags.blocks import STOREYS
from ..detection import Detection, Request
from ..words import words_of
from .closed import detect_closed
from .closed_kit import ClosedKit
from .modules import box_cases_lacking, cell_of_shells, detect_modules

LAYERS = 8
"""Room for a tower above three or four terraces."""
_FEWEST_STOREYS, _MOST_LACKING = 4, 2
_AIR_WORDS = {"air", "sky", "void"}
_MOST_PIECES = 200
"""Of a larger kit, a sample tells enough."""


def evidence(request: Request) -> float:
    """From 0 to 1: how likely it is that the kit stacks."""
    if 2 * sum("wfc_sides" in piece.own for piece in request.pieces) > len(request.pieces):
        return 0.0
    cell = cell_of_shells(request)
    if cell and (lacking := box_cases_lacking(request, cell)) <= _MOST_LACKING:
        # A ground kit's cliffs and banks make up most of a box too.
        return 0.7 if lacking else 0.9
    # Who supplies an air tile means the pieces to be joined by their sockets.
    if any(not len(piece.surface) and _AIR_WORDS.intersection(words_of(piece.name)) for piece in request.pieces):
        return 0.0
    kit = ClosedKit(replace(request, pieces=request.pieces[:: 1 + len(request.pieces) // _MOST_PIECES]))
    if not kit.width or not _many_alike(kit) or not kit.storey:
        return 0.0
    stacks = [part.stack for part in kit.parts.values()]
    storeys = sum(stack in STOREYS for stack in stacks)
    if stacks.count("cap") + stacks.count("band") > storeys:
        return 0.0  # slabs of ground, with a few that are raised
    ends = any(stack in ("top", "cap", "roof") for stack in stacks)
    if ends and storeys >= max(2 * _FEWEST_STOREYS, len(kit.pieces) / 10):
        return 0.8
    # One cube with turf and one without are enough for a landscape.
    cubes = kit.is_landscape and abs(kit.storey - 1) < 0.1 and {"top", "storey"} <= set(stacks)
    return 0.6 if cubes or storeys >= max(_FEWEST_STOREYS, len(kit.pieces) / 10) else 0.0


def _many_alike(kit: ClosedKit) -> bool:
    """Whether enough pieces are about a cell wide and of one height. It costs far less than looking at them."""
    sizes = np.array([np.ptp(piece.surface.box, axis=0) for piece in kit.pieces]) / kit.width
    heights = sizes[(sizes[:, :2].min(axis=1) > 0.85) & (sizes[:, :2].max(axis=1) < 1.5) & (sizes[:, 2] > 0.3), 2]
    alike = int(np.bincount(np.rint(heights * 50).astype(int), minlength=1).max())
    return alike >= max(_FEWEST_STOREYS, len(sizes) / 15)


def detect(request: Request) -> Detection:
    cell = cell_of_shells(request)
    if cell and box_cases_lacking(request, cell) <= _MOST_LACKING:
        found = detect_modules(request, cell)
    else:
        found = detect_closed(ClosedKit(request))
    own = {piece.name: piece.own for piece in request.pieces}
    tags = {name: {tag: each[tag] for tag in each if tag not in own[name]} for name, each in found.tags.items()}
    return replace(found, tags=tags, settings={"size[2]": LAYERS, **found.settings})
