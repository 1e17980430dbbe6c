"""Sorts placements by the mesh that each needs, since an object's transform can neither shear nor safely mirror."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from .placements import Placements

MIRROR_X = np.diag([-1.0, 1.0, 1.0, 1.0])
_SQUARE = 1e-4
"""Axes whose cosine is less than this are at right angles."""


class Form(NamedTuple):
    """A piece, with the part of a matrix that has to be baked into its mesh."""

    piece: str
    mirrored: bool = False
    shear: tuple[float, ...] = ()
    """The rows of a `[3, 3]` matrix, applied after the mirror."""

    @property
    def matrix(self) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3] = np.reshape(self.shear, (3, 3)) if self.shear else np.eye(3)
        return matrix @ MIRROR_X if self.mirrored else matrix


class Poses(NamedTuple):
    """The runs of placements that differ in place alone. A grid of a million tiles has only a few."""

    forms: list[Form]
    form: Ints
    """`[pose]`: a place in `forms`."""
    axes: Floats
    """`[pose, 3, 3]`: what is left of the matrix, a turn and a positive scale."""
    starts: Ints
    """`[pose + 1]`: where each begins among the placements."""

    def spread(self, values: Ints) -> Ints:
        """From a value for each pose to one for each placement."""
        return np.repeat(values, np.diff(self.starts), axis=0)


def poses_of(placed: Placements) -> Poses:
    bounds = np.union1d(run_starts(placed.piece), turn_starts(placed.matrix))
    starts = bounds[:-1]
    axes = placed.matrix[starts, :3, :3].astype(np.float64)
    mirrored = np.linalg.det(axes) < 0
    axes[mirrored, :, 0] *= -1
    shears: list[tuple[float, ...]] = [()] * len(starts)
    for pose in np.flatnonzero(is_sheared(axes)).tolist():
        turn, rest = np.linalg.qr(axes[pose])
        axes[pose] = turn * np.diag(rest)
        shears[pose] = tuple((rest / np.diag(rest)[:, None]).round(5).ravel().tolist())
    numbers: dict[Form, int] = {}
    forms = map(Form, (placed.names[n] for n in placed.piece[starts].tolist()), mirrored.tolist(), shears)
    form = np.array([numbers.setdefault(each, len(numbers)) for each in forms], dtype=np.int32)
    return Poses(list(numbers), form, axes, bounds)


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins, and last where they end."""
    return _starts(values[1:] != values[:-1], len(values))


def turn_starts(matrices: Ints) -> Ints:
    """As `run_starts`, for `[n, 4, 4]` matrices that may differ in their moves."""
    differs = np.ascontiguousarray(matrices[1:] != matrices[:-1])
    differs[:, :3, 3] = False
    # Sixteen flags are two words, which is ten times as quick as `any`.
    words = differs.reshape(-1, 16).view(np.uint64)
    return _starts(words[:, 0] | words[:, 1], len(matrices))


def _starts(changes: Ints, count: int) -> Ints:
    starts: Ints = np.unique(np.concatenate([[0], np.flatnonzero(changes) + 1, [count]]))
    return starts


def grouped(keys: Ints) -> dict[int, Ints]:
    """The places of each key, in ascending order of both."""
    order = np.argsort(keys, kind="stable")
    return {int(keys[order[a]]): order[a:b] for a, b in pairwise(run_starts(keys[order]).tolist())}


def is_sheared(axes: Floats) -> Bools:
    """For each of `[n, 3, 3]`."""
    units = axes / np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-30)
    sheared: Bools = (np.abs((units * np.roll(units, 1, axis=2)).sum(axis=1)) > _SQUARE).any(axis=1)
    return sheared


def angles_and_scales(axes: Floats) -> tuple[Floats, Floats]:
    """Each `[n, 3]`: the Euler angles about X, then Y, then Z, and the scale that comes before them."""
    scales = np.linalg.norm(axes, axis=1)
    turn = axes / np.maximum(scales[:, None], 1e-30)
    level = np.hypot(turn[:, 0, 0], turn[:, 1, 0])
    # With X pointing straight up or down, the first and last turns are about the same axis.
    locked = level < 1e-6
    x = np.where(locked, np.arctan2(-turn[:, 1, 2], turn[:, 1, 1]), np.arctan2(turn[:, 2, 1], turn[:, 2, 2]))
    z = np.where(locked, 0.0, np.arctan2(turn[:, 1, 0], turn[:, 0, 0]))
    return np.column_stack([x, np.arctan2(-turn[:, 2, 0], level), z]), scales


def matrices_from(angles: Floats, scales: Floats, places: Floats) -> Floats:
    """`[n, 4, 4]`, from what `angles_and_scales` gives."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles.T), np.sin(angles.T)
    turn = [
        [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz],
        [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz],
        [-sy, sx * cy, cx * cy],
    ]
    matrices = np.tile(np.eye(4), (len(places), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = np.moveaxis(np.array(turn), 2, 0).round(6) * scales[:, None], places
    return matrices
