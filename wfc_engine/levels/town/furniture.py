"""Stands a kit's loose street lamps along the kerbs, and its traffic lights at the crossroads."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance, choose
from ...dressing.footprint import footprint_of
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placements
from ..street_tiles import stood
from .kit import TownKit

_KERB = 0.455
"""In cells from the middle of the road: on the narrowest pavement."""


def lit_cells(shape: tuple[int, ...], share: float) -> Bools:
    """`[x, y]`: that share of the cells of any street, evenly spaced."""
    along = np.indices(shape[:2]).sum(axis=0)
    lit: Bools = np.floor((along + 1) * share) > np.floor(along * share)
    return lit


def furnish(kit: TownKit, pieces: PieceSet, cells: Ints, seed: int, lamps: float) -> Iterator[Placements]:
    """A town has one kind of lamp, and a junction one kind of traffic light."""
    shape, layer = kit.tiles.cell_shape, cells[..., 0]
    ways = np.where((layer >= 0) & (kit.feature[layer] != "lamps"), kit.ways[layer], 0)
    normals = np.array([shape.normal(side) for side in range(shape.sides)])
    for side, outwards in enumerate(normals):
        right, angle = outwards[[1, 0, 2]] * (-1, 1, 0), shape.side_angles[side]
        # Lamps take the two kerbs in turn.
        straight = lit_cells(layer.shape, lamps) & (ways == 1 << side | 1 << shape.opposite(side))
        turn = np.floor(np.indices(layer.shape).sum(axis=0) * lamps) % 2 == (2 * side < shape.sides)
        at = np.argwhere((straight & turn)[..., None])
        yield from _stand(kit, pieces, "light", chance(seed, "lamp", 0 * at), at, _KERB * right, angle + 90)
        if shape.sides == 4:
            at = np.argwhere(ways[..., None] == 0b1111)
            yield from _stand(kit, pieces, "signal", chance(seed, "signal", at), at, _KERB * (outwards + right), angle)


def _stand(
    kit: TownKit, pieces: PieceSet, feature: str, draws: Floats, cells: Ints, offset: Floats, facing: float
) -> Iterator[Placements]:
    props = (name for name in pieces.of_role("prop") if pieces.surfaces.get(name))
    names = [name for name in props if pieces.tags[name].piece.get("feature") == feature]
    chosen = choose(draws, [*map(kit.grounds.weight_of, names), 0])
    for number, name in enumerate(names):
        at, front = cells[chosen == number], pieces.tags[name].piece.get("front", 180)
        foot = offset * pieces.space.size[0] + (0, 0, kit.grounds.height)
        matrices = np.tile(stood(foot, facing - front, 1, footprint_of(pieces.surfaces[name]).pivot), (len(at), 1, 1))
        matrices[:, :3, 3] += pieces.space.pivots(at)
        yield Placements.of(name, "prop", matrices, at)
