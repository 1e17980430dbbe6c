"""Where tiles go that a sketch does not ask for by their sides: ramps, big tiles, and changes of road."""

from __future__ import annotations

from collections.abc import Container, Iterator

import numpy as np

from ...base.arrays import Bools, Ints
from ...tiles.spans import Span, outer_faces
from .sketch import Sketch
from .tiles import Ring, Side


def ramp_sites(sketch: Sketch, ring: Ring) -> Bools:
    """A bank leans against a step, with level ground at its foot."""
    levels, plain, foot = sketch.levels, sketch.plain(), min(side.level for side in ring)
    around = np.where(np.append(plain, False)[sketch.beside], levels[sketch.beside], np.nan)
    ends = np.array([side.level if side.socket == sketch.kit.ground else np.nan for side in ring])
    meets, least = around == ends, max(np.isfinite(ends).sum() - 1, 2)
    sites: Bools = plain & (levels == foot) & (meets.sum(axis=1) >= least) & meets[:, ends == foot].all(axis=1)
    return sites


def big_tile_sites(sketch: Sketch, ring: Ring, span: Span) -> list[int]:
    """The least cell of each block of cells that has those sides round it."""
    if not sketch.has_rows:
        return []
    width, depth, _ = sketch.grid.shape
    fits = np.ones((max(width - span.x + 1, 0), max(depth - span.y + 1, 0)), np.bool_)
    for ((x, y, _), face), side in zip(outer_faces(span, sketch.kit.shape), ring, strict=False):
        alike = (sketch.inside & sketch.with_side(face, side)).reshape(width, depth)
        fits &= alike[x : x + fits.shape[0], y : y + fits.shape[1]]
    return [x * depth + y for x, y in np.argwhere(fits).tolist()]


def change_roads(sketch: Sketch, regions: Ints, known: Container[tuple[Ring, str]], families: list[str]) -> None:
    """Where a road passes from one family to another, puts the tile that is made for that. `known` are the rings
    that each family has. If there is a bend or a junction there, the earlier family's region grows past it."""
    while True:
        before = regions.copy()
        for cell, side, beside in _crossings(sketch, regions):
            options = ((cell, side), (beside, int(sketch.backs[cell, side])))
            changed = ((at, ring) for at, face in options for ring in _changed(sketch, at, face))
            if found := next((each for each in changed if (each[1], families[regions[each[0]]]) in known), None):
                sketch.put(*found)
            else:
                regions[beside] = regions[cell]
        if (before == regions).all():
            return


def _crossings(sketch: Sketch, regions: Ints) -> Iterator[tuple[int, int, int]]:
    """From the earlier family to the later, where neither cell has been changed yet."""
    roads = set(sketch.kit.changes.values())
    for cell in np.flatnonzero(sketch.having(*roads)).tolist():
        for side, beside in enumerate(sketch.beside[cell].tolist()):
            sockets = {sketch.rings[cell][side].socket, sketch.rings[beside][sketch.backs[cell, side]].socket}
            if beside >= 0 and regions[cell] < regions[beside] and sockets <= roads:
                yield cell, side, beside


def _changed(sketch: Sketch, cell: int, face: int) -> Iterator[Ring]:
    ring = sketch.rings[cell]
    for end, road in sketch.kit.changes.items():
        if road == ring[face].socket:
            yield (*ring[:face], Side(end, ring[face].level), *ring[face + 1 :])
