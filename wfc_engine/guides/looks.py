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


class Looks:
    """Nothing is measured until it is asked for."""

    def __init__(self, pieces: PieceSet, tiles: TileSet, pieces_of: Callable[[int], Sequence[Placed]]) -> None:
        self._pieces, self._tiles, self._pieces_of = pieces, tiles, pieces_of

    @cached_property
    def volumes(self) -> Bools:
        """`[variant, i, j, k]`: the lattice points that are hidden from the sky, whatever stands above the variant.

        So a room counts as solid, like the rock under a floor, and it does not matter whether a mesh is closed.
        """
        rules, tops = self._tiles.rules, self._seen[0]
        clear = np.isinf(tops).reshape(len(tops), -1)
        blank, above = clear.all(axis=1), rules.table[-1][np.ix_(rules.kind_of, rules.kind_of)]
        # Of the tiles that place nothing, air stands on things, and things stand on the inside of a building.
        air = blank & (above[~blank].sum(axis=0) >= above[:, ~blank].sum(axis=1))
        under_sky = np.broadcast_to(air[:, None] | ~air.any() | ~above.any(axis=1)[:, None], clear.shape)
        steps = above.astype(np.float32)
        while not np.array_equal(more := under_sky | (steps @ (under_sky & clear) > 0), under_sky):
            under_sky = more
        solid: Bools = (lattice_heights(self._pieces.space) < tops[..., None]) | ~under_sky.reshape(*tops.shape, 1)
        return solid

    @property
    def colours(self) -> Floats:
        """`[variant, 3]`: the mean colour in sRGB from 0 to 1. NaN where nothing is seen."""
        return self._seen[1]

    @cached_property
    def _seen(self) -> tuple[Floats, Floats]:
        count, parts, space = len(self._tiles.variants), self._tiles.rules.parts, self._pieces.space
        tops, colours = np.full((count, LATTICE, LATTICE), -np.inf), np.full((count, LATTICE, LATTICE, 3), np.nan)
        for variant in range(count):
            lead = int(parts.lead[variant]) if parts else variant
            offset = (parts.place[variant] - parts.place[lead]) * space.size if parts else np.zeros(3)
            placed = [(each, offset) for each in self._pieces_of(lead)] if lead != variant else []
            for (piece, matrix, _), shift in [*placed, *((each, np.zeros(3)) for each in self._pieces_of(variant))]:
                if surface := self._pieces.surfaces.get(piece):
                    moved = Surface(transformed(matrix, surface.triangles) - shift, surface.paints)
                    heights, triangles = seen_from_above(moved, lattice_columns(space))
                    higher = heights > tops[variant]
                    tops[variant][higher] = heights[higher]
                    colours[variant][higher] = self._colours_of(surface, triangles[higher])
        seen = np.isfinite(tops).sum(axis=(1, 2))[:, None]
        return tops, np.nansum(colours, axis=(1, 2)) / np.where(seen, seen, np.nan)

    def _colours_of(self, surface: Surface, triangles: Ints) -> Floats:
        colours, palette = np.full((len(triangles), 3), 0.8), self._pieces.palette
        for paint in set(surface.paints[triangles].tolist()) if palette else ():
            painted = surface.paints[triangles] == paint
            uvs = None if surface.uvs is None else surface.uvs[triangles[painted]].mean(axis=1)
            colours[painted] = palette[paint].colours_at(uvs)
        return colours
