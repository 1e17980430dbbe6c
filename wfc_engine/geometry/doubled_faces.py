"""Faces that lie on one another, as an exporter's two-sided ones do. A ray tracer draws them black."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, Ints

_SAMPLES = np.array([[0.34, 0.35, 0.31], [0.7, 0.14, 0.16], [0.17, 0.7, 0.13], [0.13, 0.18, 0.69]])
"""Barycentric, and lopsided, so that none lies on the edge of another cut of the same square."""
_MIX = np.array([0.83, 1.41, 1.97, 2.39])
"""Makes one number of a plane, by which to sort."""
_ALIKE = 2e-3
"""How far those numbers may differ for one plane, since a thin triangle's normal is rough."""
_FLUSH = 3e-5
"""As a share of the piece's size."""
_MOST_PAIRS = 3_000_000
_MOST_STEPS = 4


def steps_apart(triangles: Floats, faces: Ints) -> Ints:
    """For each of `[n, 3, 3]`, by how many small steps along its normal it must move to lie clear of the others.

    `faces` numbers the polygon of each. Of two that face the same way, the smaller comes out on top.
    """
    steps = np.zeros(len(triangles), dtype=np.intp)
    if not len(triangles):
        return steps
    corners = triangles - triangles.mean(axis=(0, 1))
    corners /= max(float(np.ptp(corners, axis=(0, 1)).max()), 1e-30)
    spans = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(spans, axis=1)
    real = np.flatnonzero(areas > 1e-9)
    corners, normals, faces = corners[real], spans[real] / areas[real, None], faces[real]
    ranks = np.argsort(np.argsort(-areas[real].round(7), kind="stable"))
    covers = np.zeros((2, len(real), len(_SAMPLES)), dtype=np.intp)

    own, other = _near_pairs(corners, normals, 1)
    own, other = (each[(ranks[other] < ranks[own]) & (faces[own] != faces[other])] for each in (own, other))
    np.add.at(covers[0], own, _inside(corners, normals, own, other))

    own, other = _near_pairs(corners, normals, -1)
    np.add.at(covers[1], own, inside := _inside(corners, normals, own, other))
    backed = 2 * (covers[1] > 0).sum(axis=1) >= len(_SAMPLES)
    # A small thing that stands on a large one hides its own foot, and needs no help.
    two_sided = np.zeros(len(real), dtype=np.bool_)
    two_sided[own[inside.any(axis=1) & backed[own] & backed[other]]] = True
    steps[real] = np.minimum(covers[0].max(axis=1, initial=0) + two_sided, _MOST_STEPS)
    return steps


def _near_pairs(corners: Floats, normals: Floats, facing: int) -> tuple[Ints, Ints]:
    """Those that may share a plane, facing the same way or with -1 the other, and whose boxes meet."""
    keys = np.column_stack([normals, (normals * corners.mean(axis=1)).sum(axis=1)]) @ _MIX
    order = np.argsort(keys)
    first, end = (np.searchsorted(keys[order], facing * keys + margin) for margin in (-_ALIKE, _ALIKE))
    counts = end - first
    # A plane that is cut into thousands was modelled with care.
    counts[counts > _MOST_PAIRS // max(len(keys), 1) if counts.sum() > _MOST_PAIRS else slice(0)] = 0
    own = np.repeat(np.arange(len(keys)), counts)
    other = order[np.arange(len(own)) + np.repeat(first - np.cumsum(counts) + counts, counts)]
    for low, high in zip(corners.min(axis=1).T, corners.max(axis=1).T, strict=True):
        meet = (low[own] <= high[other] + _FLUSH) & (low[other] <= high[own] + _FLUSH)
        own, other = own[meet], other[meet]
    parallel = facing * (normals[own] * normals[other]).sum(axis=1) > 1 - _ALIKE
    return own[parallel], other[parallel]


def _inside(corners: Floats, normals: Floats, own: Ints, other: Ints) -> Ints:
    """`[pair, sample]`: whether each sample point of the one triangle lies in the other."""
    points, ring, normal = _SAMPLES @ corners[own], corners[other], normals[other]
    inwards = np.cross(normal[:, None], np.roll(ring, -1, axis=1) - ring)
    depths = points @ inwards.transpose(0, 2, 1) - (inwards * ring).sum(axis=2)[:, None]
    heights = ((points - ring[:, :1]) * normal[:, None]).sum(axis=2)
    inside: Ints = (depths > 0).all(axis=2) & (np.abs(heights) < _FLUSH)
    return inside
