"""Turns triangles into voxels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from .inside import inside_surface
from .surface import Paint, Surface

_POINTS_AT_ONCE = 1 << 19


Painter = Callable[[Ints, Floats], Ints]
"""From some triangles, and the barycentric weights of points on each, to `[triangle, point]` paints."""
_MOST_PAINTS = 1 << 18


def voxelise_in_colour(surface: Surface, paints: Sequence[Paint], resolution: int) -> Ints:
    """`[x, y, z, 4]`: bytes of sRGB from the textures, with an alpha of 0 where there is nothing."""

    def painter(chosen: Ints, weights: Floats) -> Ints:
        colours = np.empty((len(chosen), len(weights), 3))
        for number in np.unique(surface.paints[chosen]):
            own = surface.paints[chosen] == number
            uvs = None if surface.uvs is None else (weights @ surface.uvs[chosen[own]]).reshape(-1, 2)
            found = paints[number].colours_at(uvs)
            colours[own] = found.reshape(-1, len(weights), 3) if found.ndim == 2 else found
        shades: Ints = np.rint(np.nan_to_num(colours).clip(0, 1) * 63).astype(np.intp) @ (4096, 64, 1)
        return shades

    shades = voxelise(surface.triangles, painter, resolution)
    channels = [np.rint((shades >> shift & 63) * (255 / 63)) for shift in (12, 6, 0)]
    return np.array(np.stack([*channels, 255 * (shades >= 0)], axis=-1), dtype=np.uint8)


def voxelise(triangles: Floats, paints: Ints | Painter, resolution: int) -> Ints:
    """`[x, y, z]`: the paint that covers most of each voxel, or -1. The longest side is `resolution` voxels.

    A closed surface is filled with the paint above. An open one gives a shell.
    """
    if not len(triangles) or not np.isfinite(triangles).all() or not np.ptp(triangles, axis=(0, 1)).any():
        raise InputError("It has no faces to make voxels of.")
    low, span = triangles.min(axis=(0, 1)), np.ptp(triangles, axis=(0, 1))
    triangles = (triangles - low) * (resolution / span.max())
    shape = np.maximum(np.ceil(span * (resolution / span.max()) - 1e-3), 1).astype(np.intp)
    voxels = _surface(triangles, paints if callable(paints) else lambda chosen, _: paints[chosen, None], shape)
    centres = np.indices(shape[:2]).transpose(1, 2, 0) + 0.5
    inside = inside_surface(triangles, centres, np.arange(shape[2]) + 0.5)
    if inside is None:
        return voxels
    least = voxels[voxels >= 0].min()
    for z in range(shape[2] - 2, -1, -1):
        empty = (voxels[:, :, z] < 0) & inside[:, :, z]
        voxels[:, :, z][empty] = np.maximum(voxels[:, :, z + 1][empty], least)
    return voxels


def _surface(triangles: Floats, painter: Painter, shape: Ints) -> Ints:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    # A face that lies between two voxels belongs to the one behind it, whichever way the mesh is wound.
    winding = -1 if np.einsum("ij,ij", normals, triangles[:, 0] - shape / 2) < -1e-6 else 1
    sunk = triangles - (normals / np.maximum(areas, 1e-30)[:, None] * 2e-3 * winding)[:, None]
    keys, cover = [], []
    for chosen, weights in _spread_points(triangles):
        cells = np.floor(weights @ sunk[chosen]).astype(np.intp).clip(0, shape - 1)
        found = np.ravel_multi_index(tuple(np.moveaxis(cells, -1, 0)), tuple(shape)) * _MOST_PAINTS + painter(
            chosen, weights
        )
        distinct, places = np.unique(found.ravel(), return_inverse=True)
        keys.append(distinct)
        cover.append(np.bincount(places, np.repeat(areas[chosen] / len(weights), len(weights))))
    distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
    slot, paint = np.divmod(distinct, _MOST_PAINTS)
    order = np.lexsort((-np.bincount(places, np.concatenate(cover)), slot))
    winners = order[np.unique(slot[order], return_index=True)[1]]
    voxels = np.full(shape, -1, dtype=np.int32)
    voxels.ravel()[slot[winners]] = paint[winners]
    return voxels


def _spread_points(triangles: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Groups of triangles, each with the barycentric weights of points that lie under half a voxel apart on them."""
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1)
    divisions = 2 ** np.ceil(np.log2(np.maximum(2 * longest, 1))).astype(np.intp)
    for count in np.unique(divisions).tolist():
        first, second = np.triu_indices(count)
        weights = (np.column_stack([first, second - first, count - 1 - second]) + 1 / 3) / count
        chosen, step = np.flatnonzero(divisions == count), max(1, _POINTS_AT_ONCE // len(weights))
        for start in range(0, len(chosen), step):
            yield chosen[start : start + step], weights
