"""An image guide: what it shows over each cell, and what its colours wish for."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats
from wfc_engine.interface import Looks, Palette, PieceSet, Rooms, guess_wish, main_colours, own_piece, points_of

from ...generator.cell_space import grid_space_of, space_of
from ..source import Source
from ..surfaces import read_surfaces
from .shapes import matrix_of, pixels_at


def read_picture(scene: Scene, generator: Object, guide: Any) -> tuple[Floats, Floats]:
    """`[x, y, i, j, 4]`: the picture over each cell's lattice. And the object's matrix."""
    matrix = matrix_of(scene, generator, guide.object)
    samples = pixels_at(guide.object, matrix, points_of(grid_space_of(generator))[0])
    if not (samples[..., 3] >= 0.5).any():
        raise InputError("It lies outside the grid, or all of it is clear. Move it over the grid, or paint on it.")
    return samples, matrix


def guess_colours(
    scene: Scene, generator: Object, source: Source, palette: Palette, samples: Floats
) -> list[tuple[Floats, str]]:
    """Each of a picture's colours, with the tiles that look most like it."""
    looks = _colours_from_above(scene, generator, source)
    return [(colour, guess_wish(colour, looks, palette)) for colour in main_colours(samples)]


def _colours_from_above(scene: Scene, generator: Object, source: Source) -> Floats:
    if source.colours:
        colours = np.array(source.colours)[:, None, None] / 255
        return np.where(colours[..., 3:] > 0, colours[..., :3], np.nan)
    if isinstance(source.level, Rooms):
        return source.level.plan_colours
    kit, space = source.kit, space_of(generator)
    surfaces, paints = read_surfaces(scene, list(source.objects.values()), colours=True)
    pieces = PieceSet({}, space, surfaces={obj.name: each for obj, each in surfaces.items()}, palette=paints)
    return Looks(pieces, kit, source.level.pieces_of if source.level else partial(own_piece, kit, space)).colours
