"""Holds a second Detect to the cell and the origins of the first, whichever pieces have been switched off since."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object

from wfc_engine.interface import Detection, KitCell, Request, detect_level

from ...generator.cell_space import space_of
from ...generator.settings import settings_of
from ...tags.detect_record import is_as_measured


def held_to_last_run(
    found: Detection, request: Request, generator: Object, pieces: Sequence[Object], cell: KitCell
) -> Detection:
    """`cell` is the generator's. It is measured afresh if it, most of the meshes, or the kind of level has changed."""
    kind = settings_of(generator).level.kind
    unchanged = {obj.name for obj in pieces if is_as_measured(obj, space_of(generator))}
    measured = [piece for piece in request.pieces if piece.earlier]
    if request.cell or request.method != "auto" or request.level not in ("AUTO", kind):
        return found
    if 2 * len(unchanged) <= len(measured):
        return found
    size = cell.size[: 2 if found.cell.flat else 3]
    same = (found.cell.shape, found.cell.origin) == (cell.shape, cell.origin)
    if not (same and np.allclose(found.cell.size[: len(size)], size, rtol=1e-4)):
        note = (
            f"Kept the cell of the last run. These pieces alone would give one {found.cell.size[0]:g} across: "
            "to have that, change the Cell Size and press Detect."
        )
        found = detect_level(replace(request, cell=cell, level=kind))
        found = replace(found, notes=[note, *found.notes])
    return replace(found, origins={name: move for name, move in found.origins.items() if name not in unchanged})
