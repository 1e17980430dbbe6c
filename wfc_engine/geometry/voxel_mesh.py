"""The skin of a block of voxels, with hidden faces left out and flat runs of one colour merged."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints

Window = tuple[slice, ...]
WHOLE: Window = (slice(None),) * 3


class Quads(NamedTuple):
    points: Ints
    """`[n, 3]`, in cells from the window's least corner."""
    corners: Ints
    """`[faces, 4]`: places in `points`, anticlockwise from outside."""
    values: Ints
    """`[faces]`: the voxel behind each."""


def mesh_voxels(voxels: Ints, window: Window = WHOLE) -> Quads:
    """`voxels[x, y, z]` is negative where there is nothing. Those outside `window` only hide faces."""
    bounds = [each.indices(length)[:2] for each, length in zip(window, voxels.shape, strict=True)]
    around = voxels[tuple(slice(max(start - 1, 0), stop + 1) for start, stop in bounds)] >= 0
    rims = [(int(start == 0), int(stop == length)) for (start, stop), length in zip(bounds, voxels.shape, strict=True)]
    padded = -np.pad(around, rims).astype(np.int16)
    padded[1:-1, 1:-1, 1:-1] = np.maximum(voxels[window], -1) + 1
    lattice = np.array(padded.shape) - 1
    strides = np.array([lattice[1] * lattice[2], lattice[2], 1])
    corners, values = [], []
    for axis in range(3):
        # In this order the three axes are right-handed.
        order = [axis, (axis + 1) % 3, (axis + 2) % 3]
        block = np.ascontiguousarray(padded.transpose(order)[:, 1:-1, 1:-1])
        behind, ahead = block[:-1], block[1:]
        for outwards, faces in ((True, behind * (ahead == 0)), (False, ahead * (behind == 0))):
            plane, top, bottom, left, right, value = _rectangles(faces)
            ring = [(top, left), (bottom, left), (bottom, right), (top, right)][:: 1 if outwards else -1]
            corners.append(np.stack([np.dot(strides[order], [plane, row, column]) for row, column in ring], axis=1))
            values.append(value - 1)
    keys = np.concatenate(corners)
    used = np.zeros(lattice.prod(), dtype=np.bool_)
    used[keys] = True
    points = np.stack(np.unravel_index(np.flatnonzero(used), lattice), axis=1)
    return Quads(points, (np.cumsum(used, dtype=np.int32) - 1)[keys], np.concatenate(values))


def _rectangles(faces: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
    """Covers `faces[plane, row, column]`: runs along each row first, then equal runs in the rows that follow."""
    edged = np.pad(faces, ((0, 0), (0, 0), (1, 1)))
    starts = np.flatnonzero((faces > 0) & (faces != edged[..., :-2]))
    ends = np.flatnonzero((faces > 0) & (faces != edged[..., 2:]))
    runs = np.zeros(faces.shape, dtype=np.int64)
    runs.ravel()[starts] = (ends - starts + 1) << 16 | faces.ravel()[starts]
    runs = np.pad(runs.transpose(0, 2, 1), ((0, 0), (0, 0), (1, 1)))
    inner = runs[..., 1:-1]
    plane, left, top = np.nonzero((inner > 0) & (inner != runs[..., :-2]))
    last = np.nonzero((inner > 0) & (inner != runs[..., 2:]))[2]
    run = inner[plane, left, top]
    return plane, top, last + 1, left, left + (run >> 16), run & 0xFFFF
