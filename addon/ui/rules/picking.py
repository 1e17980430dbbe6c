"""The tiles' faces as one viewport sees them: where their labels go, and which lies under the mouse."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine.base.arrays import Bools, Floats, Ints

from ...editing.face_markers import CORNERS, Patches, read_patches
from ...generator.objects import generators_in
from ...generator.settings import settings_of
from ...host.types import Context
from .. import drawing

_LEAST_PIXELS = 30
"""A cell that looks narrower than this has colours only."""
_MOST_LABELS = 300


class Sight:
    def __init__(self, region: Any, generator: Object, patches: Patches, tiles: list[Object]) -> None:
        self.generator, self.patches, self._region = generator, patches, region
        origins = np.array([tile.matrix_world.translation for tile in tiles]).reshape(-1, 3)[patches.tile_of]
        self.centres, self.corners = patches.centres + origins, patches.corners + origins[:, None]
        self.shown = np.array([tile.visible_get() for tile in tiles], dtype=np.bool_)[patches.tile_of]
        self.selected = np.array([tile.select_get() for tile in tiles], dtype=np.bool_)[patches.tile_of]
        eye = np.array(region.data.view_matrix.inverted_safe())
        towards = eye[:3, 3] - self.centres if region.data.is_perspective else eye[:3, 2]
        self.facing = (patches.normals * towards).sum(axis=1) > -1e-4
        self.airy = np.array([label == "air" for label in patches.labels], dtype=np.bool_)
        self.drawn = self.shown & (self.facing | self.selected | patches.flat)
        self.distances = (eye[:3, 3] - self.centres) @ eye[:3, 2]

    @cached_property
    def labels(self) -> tuple[Ints, Floats, Floats]:
        """The faces whose labels find room, with the middle and the size of each in pixels.

        A selected tile has all its labels. In a kit that is not flat, the others have those in plain view, but for air.
        """
        pixels = to_pixels(self._region, self.centres)
        large = pixels_across(self._region, self.centres, self.patches.width) >= _LEAST_PIXELS
        on_screen = ((pixels > 0) & (pixels < (self._region.width, self._region.height))).all(axis=1)
        wanted = self.drawn & on_screen & (self.selected | (large & (self.patches.flat | ~self.airy)))
        order = np.lexsort((self.distances, ~self.facing, ~self.selected))
        order = order[wanted[order]][:_MOST_LABELS]
        if not self.patches.flat:
            walls, owner = order[self.facing[order] & ~self.airy[order]], self.patches.tile_of
            before = (self.distances[walls] < self.distances[order, None]) & (owner[walls] != owner[order, None])
            order = order[self.selected[order] | ~(before & self._holds(walls, pixels[order])).any(axis=1)]
        sizes = drawing.chip_sizes([self.patches.labels[face] for face in order])
        kept, middles = without_overlaps(pixels[order], sizes)
        return order[kept], middles, sizes[kept]

    def face_at(self, pixel: tuple[int, int]) -> int | None:
        """By its label, else the nearest face that looks this way."""
        faces, middles, sizes = self.labels
        hits = faces[(np.abs(middles - pixel) <= sizes / 2 + 1).all(axis=1)]
        if not len(hits):
            hits = np.flatnonzero(self.drawn & (self.facing | self.patches.flat))
            hits = hits[self._holds(hits, np.array([pixel]))[0]]
        return int(hits[self.distances[hits].argmin()]) if len(hits) else None

    def _holds(self, faces: Ints, pixels: Floats) -> Bools:
        """`[pixel, face]`: whether the pixel lies within the face's outline."""
        corners = to_pixels(self._region, self.corners[faces].reshape(-1, 3)).reshape(-1, CORNERS, 2)
        (x, y), (next_x, next_y) = corners.T, np.roll(corners, -1, axis=1).T
        turns = pixels[:, None, :1] * (y - next_y) + pixels[:, None, 1:] * (next_x - x) + (x * next_y - y * next_x)
        inside: Bools = ((turns >= 0).all(axis=1) | (turns <= 0).all(axis=1)) & (np.abs(turns.sum(axis=1)) > 1)
        return inside


def sights(context: Context, region: Any) -> Iterator[Sight]:
    """One for each kit. Generators that share their tiles share one."""
    seen: set[Object] = set()
    for generator in generators_in(context.scene):
        if settings_of(generator).source == "TAGS":
            patches, tiles = read_patches(context.scene, generator)
            if not seen.issuperset(tiles):
                seen.update(tiles)
                yield Sight(region, generator, patches, tiles)


def to_pixels(region: Any, points: Floats) -> Floats:
    """Not a number for a point behind the eye."""
    clip = np.column_stack([points, np.ones(len(points))]) @ np.array(region.data.perspective_matrix).T
    pixels: Floats = (clip[:, :2] / np.where(clip[:, 3:] > 1e-6, clip[:, 3:], np.nan) + 1) / 2
    pixels *= (region.width, region.height)
    return pixels


def pixels_across(region: Any, points: Floats, lengths: Floats | float) -> Floats:
    """How long a length looks at each point."""
    beside = points + np.outer(lengths, np.array(region.data.view_matrix)[0, :3])
    return (to_pixels(region, beside) - to_pixels(region, points))[:, 0]


def without_overlaps(middles: Floats, sizes: Floats) -> tuple[list[int], Floats]:
    """The boxes that find room, in order, and where. One whose place is taken may move down or up by its height."""
    kept: list[int] = []
    placed, reaches = np.empty_like(middles), np.empty_like(sizes)
    for number, (middle, size) in enumerate(zip(middles, sizes / 2 + 1, strict=True)):
        tries = middle + np.outer((0, -2, 2), (0, size[1]))
        taken = np.abs(placed[: len(kept)] - tries[:, None]) < reaches[: len(kept)] + size - 0.5
        free = ~taken.all(axis=2).any(axis=1)
        if free.any():
            placed[len(kept)], reaches[len(kept)] = tries[free.argmax()], size
            kept.append(number)
    return kept, placed[: len(kept)]
