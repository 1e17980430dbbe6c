"""Turns a mesh's faces outwards where its author left them facing any way."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import Bools
from ...geometry.rays import all_hits
from ...geometry.surface import Surface
from ...geometry.welding import first_equal_rows

_MUDDLED = 0.05
"""The share of edges along which two faces disagree, above which no face is believed."""


def facing_out(surface: Surface) -> Surface:
    """An open mesh whose faces agree with one another is left alone: which side is its back is its author's word."""
    if not len(surface):
        return surface
    size = float(np.ptp(surface.box, axis=0).max()) or 1.0
    corners = first_equal_rows(np.rint(surface.triangles.reshape(-1, 3) / size * 1e5).astype(np.int64)).reshape(-1, 3)
    starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    edges = np.unique(np.minimum(starts, ends) * corners.size + np.maximum(starts, ends), return_inverse=True)[1]
    balance = np.abs(np.bincount(edges, np.sign(ends - starts)))
    if (balance > 1).mean() > _MUDDLED:
        flips = _faces_inwards(surface, size)
    elif not balance.any() and (surface.normals * (surface.triangles[:, 0] - surface.box[0])).sum() < -1e-6 * size**3:
        flips = np.ones(len(surface), np.bool_)
    else:
        return surface
    uvs = None if surface.uvs is None else np.where(flips[:, None, None], surface.uvs[:, ::-1], surface.uvs)
    triangles = np.where(flips[:, None, None], surface.triangles[:, ::-1], surface.triangles)
    return replace(surface, triangles=triangles, uvs=uvs)


def _faces_inwards(surface: Surface, size: float) -> Bools:
    """A ray from a face that looks inwards leaves the mesh by an odd number of faces. A bare sheet should look up."""
    middles, axes = np.array([0.31, 0.33, 0.36]) @ surface.triangles, np.abs(surface.normals).argmax(axis=1)
    flips = np.zeros(len(surface), np.bool_)
    for axis in range(3):
        own = np.flatnonzero(axes == axis)
        point, _, depth = all_hits(surface, np.delete(middles[own], axis, axis=1), axis)
        beyond = np.bincount(point, depth > middles[own[point], axis] + 1e-5 * size, len(own))
        flips[own] = (surface.normals[own, axis] > 0) == (beyond % 2 == 1)
    return flips
