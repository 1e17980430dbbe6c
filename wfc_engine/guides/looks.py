"""How each variant looks from above: how high it stands, what lies under cover, and its colour."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..geometry.rays import seen_from_above
from ..geometry.surface import Surface
from ..grid.cell_space import transformed
from ..pieces.piece_set import PieceSet
from ..pieces.placements import Placed
from ..tiles.tileset import TileSet
from .mass import LATTICE, lattice_columns, lattice_heights

_STOREYS = 12
"""How far up the sky is looked for."""
_DIM = 0.25
"""A point is under cover if the sky is seen through fewer than this share of the stacks that may stand over it."""


class Looks:
    """Nothing is measured until it is asked for."""

    def __init__(self, pieces: PieceSet, tiles: TileSet, pieces_of: Callable[[int], Sequence[Placed]]) -> None:
        self._pieces, self._tiles, self._pieces_of = pieces, tiles, pieces_of

    @cached_property
    def volumes(self) -> Bools:
        """`[variant, i, j, k]`: the points that the variant, or what may stand on it, hides from the sky.

        So a room counts as solid, like the rock under a floor, and it does not matter whether a mesh is closed.
        """
        rules, tops = self._tiles.rules, self._seen[0]
        clear = np.isinf(tops).reshape(len(tops), -1)
        blank = np.array([not self._surfaces_of(variant) for variant in range(len(tops))])
        above = rules.table[-1][np.ix_(rules.kind_of, rules.kind_of)]
        air = _air(above, blank)
        in_the_open = air | above[:, air].any(axis=1) | ~above.any(axis=1) | ~air.any()
        steps, sky = above / np.maximum(above.sum(axis=1, keepdims=True), 1), np.zeros(clear.shape)
        for _ in range(_STOREYS):
            sky = np.where(in_the_open[:, None], 1, steps @ (sky * clear))
        covered = (sky < _DIM).reshape(*tops.shape, 1)
        solid: Bools = (lattice_heights(self._pieces.space) < tops[..., None]) | covered
        return solid

    @property
    def colours(self) -> Floats:
        """`[variant, i, j, 3]`: in sRGB from 0 to 1. NaN where nothing is seen."""
        return self._seen[1]

    @cached_property
    def _seen(self) -> tuple[Floats, Floats]:
        count, columns = len(self._tiles.variants), lattice_columns(self._pieces.space)
        tops, colours = np.full((count, LATTICE, LATTICE), -np.inf), np.full((count, LATTICE, LATTICE, 3), np.nan)
        for variant in range(count):
            for surface, matrix in self._surfaces_of(variant):
                moved = Surface(transformed(matrix, surface.triangles), surface.paints)
                heights, triangles = seen_from_above(moved, columns)
                higher = heights > tops[variant]
                tops[variant][higher] = heights[higher]
                colours[variant][higher] = self._colours_of(surface, triangles[higher])
        return tops, colours

    def _surfaces_of(self, variant: int) -> list[tuple[Surface, Floats]]:
        """Each with its matrix about the cell's pivot. Any part of a big tile sees what its lead places."""
        placed, parts = [(each.piece, each.matrix) for each in self._pieces_of(variant)], self._tiles.rules.parts
        if parts and (lead := int(parts.lead[variant])) != variant:
            shift = np.eye(4)
            shift[:3, 3] = (parts.place[lead] - parts.place[variant]) * self._pieces.space.size
            placed += [(each.piece, shift @ each.matrix) for each in self._pieces_of(lead)]
        return [(surface, matrix) for piece, matrix in placed if (surface := self._pieces.surfaces.get(piece))]

    def _colours_of(self, surface: Surface, triangles: Ints) -> Floats:
        colours, palette = np.full((len(triangles), 3), 0.8), self._pieces.palette
        for paint in set(surface.paints[triangles].tolist()) if palette else ():
            painted = surface.paints[triangles] == paint
            uvs = None if surface.uvs is None else surface.uvs[triangles[painted]].mean(axis=1)
            colours[painted] = palette[paint].colours_at(uvs)
        return colours


def _air(above: Bools, blank: Bools) -> Bools:
    """Of the variants that place nothing, those that are not the inside of something. `above[a, b]`: b may stand on a.

    Air stands on things more than things stand on it. And no other air lies above it for good, as it does over a roof.
    """
    air: Bools = blank & (above[~blank].sum(axis=0) >= above[:, ~blank].sum(axis=1))
    higher = above[air]
    for _ in range(_STOREYS):
        higher = higher | (higher @ above.astype(np.float32) > 0)
    air[air] = ~(higher[:, air] & ~higher[:, air].T).any(axis=1)
    return air
