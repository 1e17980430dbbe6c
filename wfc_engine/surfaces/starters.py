"""Meshes of quads to start from. Their faces are about 1 wide, and look up, or outwards."""

from __future__ import annotations

import math
from collections import defaultdict
from itertools import combinations, product
from random import Random

import numpy as np

from ..base.arrays import Floats, Ints
from ..grid.quad_mesh import area_vectors

Mesh = tuple[Floats, Ints]
Face = tuple[int, ...]

_RELAXING_STEPS = 120


def irregular_grid(rings: int, seed: int) -> Mesh:
    """As Stålberg made Townscaper's: a hexagon of triangles, paired at random, split into quads and relaxed."""
    corners = np.array([(math.cos(n * math.pi / 3), math.sin(n * math.pi / 3), 0) for n in range(6)])
    points, quads = _split(
        *_paired(*_fine([(0 * corners[0], corners[n - 1], corners[n]) for n in range(6)], rings), seed)
    )
    return _relaxed(points, quads, on_a_ball=False), quads


def ball(rings: int, seed: int) -> Mesh:
    """The same, from the twenty triangles of an icosahedron."""
    corners = np.array([np.roll((0, a, b * (1 + 5**0.5) / 2), n) for a, b, n in product((1, -1), (1, -1), range(3))])
    threes = (corners[list(each)] for each in combinations(range(12), 3))
    sides = [each for each in threes if np.allclose(np.linalg.norm(each - np.roll(each, 1, axis=0), axis=1), 2)]
    outwards = [tuple(each if np.linalg.det(each) > 0 else each[::-1]) for each in sides]
    points, quads = _split(*_paired(*_fine(outwards, rings), seed))
    return _relaxed(points, quads, on_a_ball=True), quads


def strip(line: Floats, width: int) -> Mesh:
    """`width` faces across, along `line[n, 3]`, and level from side to side. A line that closes gives a ring."""
    lengths = np.append(0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1)))
    closed = bool(np.allclose(line[0], line[-1]))
    count = max(round(float(lengths[-1])), 3 if closed else 1)
    along = np.linspace(0, lengths[-1], count + 1)[: count + (not closed)]
    middles = np.column_stack([np.interp(along, lengths, axis) for axis in line.T])
    ahead = np.roll(middles, -1, axis=0) - np.roll(middles, 1, axis=0) if closed else np.gradient(middles, axis=0)
    left = np.cross((0, 0, 1), ahead)
    left /= np.maximum(np.linalg.norm(left, axis=1, keepdims=True), 1e-12)
    points = middles[:, None] + left[:, None] * (np.arange(width + 1) - width / 2)[:, None]
    numbers = np.arange(len(middles) * (width + 1)).reshape(-1, width + 1)
    here, there = numbers[:count], np.roll(numbers, -1, axis=0)[:count]
    return points.reshape(-1, 3), np.stack([here[:, :-1], there[:, :-1], there[:, 1:], here[:, 1:]], 2).reshape(-1, 4)


def _fine(triangles: list[tuple[Floats, ...]], cuts: int) -> tuple[list[Floats], list[Face]]:
    numbers: dict[tuple[float, ...], int] = {}
    faces: list[Face] = []
    for a, b, c in triangles:
        places = ((i, j, a + ((b - a) * i + (c - a) * j) / cuts) for i in range(cuts + 1) for j in range(cuts + 1 - i))
        at = {(i, j): numbers.setdefault(tuple(point.round(6).tolist()), len(numbers)) for i, j, point in places}
        faces += [(at[i, j], at[i + 1, j], at[i, j + 1]) for i, j in at if i + j < cuts]
        faces += [(at[i + 1, j], at[i + 1, j + 1], at[i, j + 1]) for i, j in at if i + j < cuts - 1]
    return list(map(np.array, numbers)), faces


def _paired(points: list[Floats], triangles: list[Face], seed: int) -> tuple[list[Floats], list[Face]]:
    apexes = {(face[n - 2], face[n - 1]): (number, face[n]) for number, face in enumerate(triangles) for n in range(3)}
    random, left, quads = Random(seed).random, set(range(len(triangles))), list[Face]()
    for a, b in sorted((edge for edge in apexes if edge[0] < edge[1] and edge[::-1] in apexes), key=lambda _: random()):
        (first, c), (second, d) = apexes[a, b], apexes[b, a]
        if {first, second} <= left:
            left -= {first, second}
            quads.append((a, d, b, c))
    return points, quads + [triangles[number] for number in sorted(left)]


def _split(points: list[Floats], faces: list[Face]) -> Mesh:
    """A quad at each corner of each face."""
    middles: dict[frozenset[int], int] = defaultdict(lambda: len(points) + len(middles))
    quads = []
    for face in faces:
        halves = [middles[frozenset((face[n - 1], corner))] for n, corner in enumerate(face)]
        quads += [(face[n - 1], halves[n], middles[frozenset(face)], halves[n - 1]) for n in range(len(face))]
    added = [np.mean([points[each] for each in sorted(group)], axis=0) for group in middles]
    return np.array(points + added), np.array(quads)


def _relaxed(points: Floats, quads: Ints, on_a_ball: bool) -> Floats:
    """Each quad pulls its corners towards the square of side 1 that fits it best."""
    points = points * math.sqrt(len(quads) / np.linalg.norm(area_vectors(points, quads), axis=1).sum())
    uses, radius = np.bincount(quads.ravel())[:, None], math.sqrt(len(quads) / 4 / math.pi)
    for _ in range(_RELAXING_STEPS):
        corners, normals = points[quads], _unit(area_vectors(points, quads))
        spoke = _unit(corners[:, 0] - corners[:, 2] - np.cross(normals, corners[:, 1] - corners[:, 3])) / math.sqrt(2)
        turned = np.cross(normals, spoke)
        wanted = corners.mean(axis=1, keepdims=True) + np.stack([spoke, turned, -spoke, -turned], axis=1)
        sums = np.column_stack([np.bincount(quads.ravel(), axis) for axis in wanted.reshape(-1, 3).T])
        points = (points + sums / uses) / 2
        points = _unit(points) * radius if on_a_ball else points
    return points


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
