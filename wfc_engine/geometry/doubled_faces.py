"""Faces that lie on one another, as an exporter's two-sided ones do. A ray tracer draws them black."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints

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


class _Triangles(NamedTuple):
    """The triangle is the last axis of each, along which numpy is many times faster."""

    corners: Floats
    """`[corner, axis, n]`"""
    normals: Floats
    """`[axis, n]`"""
    planes: Floats
    """`[n]`: nearly equal for those of one plane, and negated for those that face the other way."""


def steps_apart(triangles: Floats, faces: Ints) -> Ints:
    """For each of `[n, 3, 3]`, by how many small steps along its normal it must move to lie clear of the others.

    `faces` numbers the polygon of each. Of two that face the same way, the smaller comes out on top.
    """
    steps = np.zeros(len(triangles), dtype=np.intp)
    if not len(triangles):
        return steps
    corners = np.ascontiguousarray(triangles.transpose(1, 2, 0))
    corners = corners - corners.mean(axis=(0, 2))[:, None]
    corners /= max(float(np.ptp(corners, axis=(0, 2)).max()), 1e-30)
    spans = _cross(corners[1] - corners[0], corners[2] - corners[0])
    areas = np.linalg.norm(spans, axis=0)
    real = np.flatnonzero(areas > 1e-9)
    corners, normals, faces = corners.take(real, axis=2), spans.take(real, axis=1) / areas[real], faces[real]
    kept = _Triangles(corners, normals, _MIX @ np.vstack([normals, (normals * corners.mean(axis=0)).sum(axis=0)]))
    ranks = np.argsort(np.argsort(-areas[real].round(7), kind="stable"))
    covers = np.zeros((2, len(real), len(_SAMPLES)), dtype=np.intp)

    own, other = _near_pairs(kept, 1)
    smaller = np.flatnonzero((ranks[other] < ranks[own]) & (faces[own] != faces[other]))
    own, other, inside = _overlaps(kept, own[smaller], other[smaller], 1)
    np.add.at(covers[0], own, inside)

    own, other, inside = _overlaps(kept, *_near_pairs(kept, -1), -1)
    np.add.at(covers[1], own, inside)
    backed = 2 * (covers[1] > 0).sum(axis=1) >= len(_SAMPLES)
    # A small thing that stands on a large one hides its own foot, and needs no help.
    two_sided = np.zeros(len(real), dtype=np.bool_)
    two_sided[own[backed[own] & backed[other]]] = True
    steps[real] = np.minimum(covers[0].max(axis=1, initial=0) + two_sided, _MOST_STEPS)
    return steps


def _near_pairs(triangles: _Triangles, facing: int) -> tuple[Ints, Ints]:
    """Those that may share a plane, facing the same way or with -1 the other."""
    keys = triangles.planes
    order = np.argsort(keys)
    first, end = (np.searchsorted(keys[order], facing * keys + margin) for margin in (-_ALIKE, _ALIKE))
    counts = end - first
    # A plane that is cut into thousands was modelled with care.
    counts[counts > _MOST_PAIRS // max(len(keys), 1) if counts.sum() > _MOST_PAIRS else slice(0)] = 0
    own = np.repeat(np.arange(len(keys)), counts)
    return own, order[np.arange(len(own)) + np.repeat(first - np.cumsum(counts) + counts, counts)]


def _overlaps(triangles: _Triangles, own: Ints, other: Ints, facing: int) -> tuple[Ints, Ints, Bools]:
    """The pairs that overlap, and `[pair, sample]`: whether each sample point of the one lies in the other."""
    corners, normals, _ = triangles
    for low, high in zip(corners.min(axis=0), corners.max(axis=0) + _FLUSH, strict=True):
        meet = np.flatnonzero((low[own] <= high[other]) & (low[other] <= high[own]))
        own, other = own[meet], other[meet]
    parallel = facing * (normals.take(own, axis=1) * normals.take(other, axis=1)).sum(axis=0) > 1 - _ALIKE
    own, other = own[parallel], other[parallel]
    points = np.einsum("sc,can->san", _SAMPLES, corners.take(own, axis=2))
    ring, normal = corners.take(other, axis=2), normals.take(other, axis=1)
    inside = np.abs(np.einsum("san,an->sn", points - ring[0], normal)) < _FLUSH
    for start, end in zip(ring, ring[[1, 2, 0]], strict=True):
        inside &= np.einsum("san,an->sn", points - start, _cross(normal, end - start)) > 0
    found = inside.any(axis=0)
    return own[found], other[found], inside.T[found]


def _cross(first: Floats, second: Floats) -> Floats:
    """Of `[axis, n]`."""
    return np.array([first[a] * second[b] - first[b] * second[a] for a, b in ((1, 2), (2, 0), (0, 1))])
