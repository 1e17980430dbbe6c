"""The problems that the solver's benchmark runs on: made here, or read from files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

import numpy as np

from wfc_engine import Grid, Rules, Solver
from wfc_engine.base.arrays import Bools, Floats, Ints

FREE, WRAPPED = (False, False, False), (True, True, False)


@dataclass(frozen=True)
class Problem:
    name: str
    allowed: Bools
    weights: Floats
    shape: tuple[int, ...]
    periodic: tuple[bool, ...]
    layers: Bools
    """`[z, variant]`: what each layer may hold."""

    def solver(self, order: str, seed: int, time_limit: float | None = None) -> Solver:
        rules, grid = Rules(self.allowed, self.weights), Grid(self.shape, self.periodic)
        return Solver(rules, grid, seed, self.layers, order=order, time_limit=time_limit)

    def is_answer(self, cells: Ints) -> bool:
        """Looks at every seam and layer, without the engine's help."""
        if cells.shape != self.shape or cells.min() < 0:
            return False
        for axis, wraps in enumerate(self.periodic):
            here = np.moveaxis(cells, axis, 0)
            fits = self.allowed[axis][here, np.roll(here, -1, axis=0)]
            if not (fits if wraps else fits[:-1]).all():
                return False
        return bool(self.layers[np.arange(self.shape[2]), cells].all())


def read_folder(folder: Path) -> list[Problem]:
    """Each .npz file holds `allowed[3, T, T]`, `weights[T]`, `shape`, `periodic` and `layers[z, T]`."""
    problems = []
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as file:
            shape, periodic = tuple(file["shape"].tolist()), tuple(file["periodic"].tolist())
            problems.append(Problem(path.stem, file["allowed"], file["weights"], shape, periodic, file["layers"]))
    return problems


def ladder(shape: tuple[int, ...]) -> Problem:
    """Five rungs, of which none may be skipped: the loosest rules that still propagate."""
    rungs = np.arange(5)
    return _problem("ladder", np.array([abs(rungs[:, None] - rungs) <= 1] * 3), shape)


def made_problems() -> list[Problem]:
    return [
        ladder((256, 256, 1)),
        ladder((100, 100, 100)),
        _problem("loops", _by_sockets(_pipes(axes=2)), (512, 512, 1)),
        _problem("loops-wrapped", _by_sockets(_pipes(axes=2)), (128, 128, 1), WRAPPED),
        _problem("loops-thin", _by_sockets(_pipes(axes=2)), (10_000, 3, 1)),
        _pipes_in_layers((40, 40, 12)),
        _problem("colours", np.array([~np.eye(4, dtype=np.bool_)] * 3), (30, 30, 30)),
        _problem("wang-tight", _by_sockets(_wang(24, labels=3)), (128, 128, 1)),
        _problem("wang-many", _by_sockets(_wang(500, labels=8)), (64, 64, 1)),
    ]


def _problem(
    kind: str, allowed: Bools, shape: tuple[int, ...], periodic: tuple[bool, ...] = FREE, layers: Bools | None = None
) -> Problem:
    count = allowed.shape[1]
    layers = np.ones((shape[2], count), dtype=np.bool_) if layers is None else layers
    return Problem(f"{kind}-{'x'.join(map(str, shape))}", allowed, np.ones(count), shape, periodic, layers)


def _by_sockets(tiles: Sequence[Sequence[int]]) -> Bools:
    """A tile is a label for the low face of each axis, then one for each high face."""
    labels = np.array(tiles)
    axes = labels.shape[1] // 2
    allowed = np.ones((3, len(tiles), len(tiles)), dtype=np.bool_)
    for axis in range(axes):
        allowed[axis] = labels[:, axes + axis, None] == labels[:, axis]
    return allowed


def _pipes(axes: int, ends: Sequence[int] = (0, 2)) -> list[tuple[int, ...]]:
    return [tile for tile in product((0, 1), repeat=2 * axes) if sum(tile) in ends]


def _pipes_in_layers(shape: tuple[int, ...]) -> Problem:
    """No pipe may leave through the floor or the ceiling."""
    tiles = np.array(_pipes(axes=3, ends=(0, 2, 3)))
    layers = np.ones((shape[2], len(tiles)), dtype=np.bool_)
    layers[0], layers[-1] = tiles[:, 2] == 0, tiles[:, 5] == 0
    return _problem("pipes", _by_sockets(tiles.tolist()), shape, layers=layers)


def _wang(count: int, labels: int) -> list[tuple[int, ...]]:
    """A random few of all the flat tiles that the labels can make."""
    random = Random(1).random
    return sorted(product(range(labels), repeat=4), key=lambda _: random())[:count]
