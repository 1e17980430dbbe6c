"""Draws the sockets on the tiles, and the captions of a lay-out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, cast

import gpu
import numpy as np
from bpy.types import Object

from wfc_engine.base.arrays import Ints

from ...editing import previews
from ...editing.face_markers import CORNERS
from ...host.types import Context, the_context
from .. import drawing
from .picking import Sight, pixels_across, sights, to_pixels, without_overlaps
from .state import pointer, view_of

_FAN = [corner for n in range(1, CORNERS - 1) for corner in (0, n, n + 1)]
_LIFT = 0.01
"""Of a cell: off a mesh that fills it."""
_FEW, _LEAST_PIXELS = 12, 45
_CAPTION_COLOUR = (0.1, 0.1, 0.1, 0.9)


def draw_patches() -> None:
    """A frame round each face, so that the tile is still seen through it."""
    gpu.state.blend_set("ALPHA")
    for sight in _sights(the_context()):
        # Selected tiles are drawn through whatever stands before them.
        for faces, depth_test in (
            (sight.drawn & ~sight.selected, "LESS_EQUAL"),
            (sight.drawn & sight.selected, "NONE"),
        ):
            gpu.state.depth_test_set(cast(Any, "NONE" if sight.patches.flat else depth_test))
            _draw_faces(sight, np.flatnonzero(faces))
        if pointer.over in sight.patches.addresses:
            ring = sight.corners[sight.patches.addresses.index(pointer.over)]
            drawing.lines(np.stack([ring, np.roll(ring, -1, axis=0)], axis=1).reshape(-1, 3), (1, 1, 1, 1), 3)
    gpu.state.blend_set("NONE")


def _draw_faces(sight: Sight, faces: Ints) -> None:
    patches, faces = sight.patches, faces[np.argsort(-sight.distances[faces])]
    spokes = sight.corners[faces] - sight.centres[faces, None]
    middles = (sight.centres + _LIFT * patches.width * patches.normals)[faces, None]
    outer, inner = middles + 0.94 * spokes, middles + 0.86 * spokes
    next_outer, next_inner = np.roll(outer, -1, axis=1), np.roll(inner, -1, axis=1)
    frame = np.stack([outer, next_outer, inner, inner, next_outer, next_inner], axis=2)
    points = np.concatenate([inner[:, _FAN], frame.reshape(-1, 6 * CORNERS, 3)], axis=1)
    strength = np.where(sight.facing | patches.flat, 1.0, 0.3) * np.where(sight.airy, 0.35, 1.0)
    alphas = np.outer(strength[faces], [0.16] * len(_FAN) + [0.9] * 6 * CORNERS)
    colours = np.concatenate([np.repeat(patches.colours[faces, None], points.shape[1], axis=1), alphas[..., None]], 2)
    drawing.triangles(points.reshape(-1, 3), colours.reshape(-1, 4))


def draw_labels() -> None:
    context = the_context()
    for sight in _sights(context):
        faces, middles, _ = sight.labels
        colours = np.column_stack([sight.patches.colours[faces], np.ones(len(faces))])
        colours[~(sight.facing[faces] | sight.patches.flat), 3] = 0.55
        drawing.chips([sight.patches.labels[face] for face in faces], middles, colours)
    home = previews.current(context.scene)
    if home and context.space_data.overlay.show_overlays:
        _draw_captions(context.region, [obj for obj in home.objects if obj.get(previews.CAPTION) and obj.visible_get()])


def _draw_captions(region: Any, named: list[Object]) -> None:
    """In a crowd they would hide the tiles, so those far away have none."""
    feet = np.array([np.array(obj.location) + list(obj[previews.CAPTION_AT]) for obj in named]).reshape(-1, 3)
    near = pixels_across(region, feet, np.array([previews.size_of(obj) for obj in named])) > _LEAST_PIXELS
    shown = [n for n, obj in enumerate(named) if near[n] or len(named) <= _FEW or obj.select_get()]
    captions, pixels = [named[n][previews.CAPTION] for n in shown], to_pixels(region, feet[shown]) - (0, 12)
    kept, middles = without_overlaps(np.nan_to_num(pixels, nan=-1e4), drawing.chip_sizes(captions))
    drawing.chips([captions[n] for n in kept], middles, np.tile(_CAPTION_COLOUR, (len(kept), 1)))


def _sights(context: Context) -> Iterator[Sight]:
    if pointer.tool or (view_of(context).show_sockets and context.space_data.overlay.show_overlays):
        yield from sights(context, context.region)
