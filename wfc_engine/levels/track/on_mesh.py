"""A circuit on a mesh of quads: the faces that the outline of a patch of its points runs through."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.errors import InputError
from ...base.work import finish
from ...constraints.paths.components import flood
from ...grid.quad_grid import QuadGrid
from ...grid.quad_mesh import SIDE_STARTS
from ...guides.noise import noise
from ...problem.requirements import Demand, Guide, Requirement
from .kit import TrackKit

_TRIES = 12
_INFIELD = 0.45
_BITS = 1 << np.arange(4)
_STRAIGHTS = (0b0101, 0b1010)
_COSTS = np.array([0 if not n else 0.3 if n in _STRAIGHTS else 9 if n == 15 else 1.0 for n in range(16)])
"""By a face's sides that are track."""


def circuit_on(mesh: QuadGrid, free: Bools, seed: int, bends: float) -> Ints:
    """`[face]`: a bit for each side that is track. `free[face]` is where it may run."""
    size = mesh.shape[0] ** 0.5 / (2 + 3 * bends)
    loops = (_loop(mesh, free, noise(mesh, seed, size, 0.6 - 0.4 * bends, stream)[:, 0]) for stream in range(_TRIES))
    return max(loops, key=lambda each: np.isin(each, _STRAIGHTS).sum() + np.count_nonzero(each))


def tiles_along(mesh: QuadGrid, ways: Ints, kit: TrackKit) -> list[Requirement]:
    if kit.radius > 1:
        raise InputError("On this Surface a circuit needs a bend of one cell. Add one, or use a sheet of even rows.")
    sides = np.array([sum(1 << side for side, socket in ends.items() if socket == kit.level) for ends in kit.ends])
    small = kit.tiles.rules.parts.box.prod(axis=1) == 1 if kit.tiles.rules.parts else True
    usable, codes = kit.on_track & (kit.tiles.rules.weights > 0), np.arange(16)[:, None]
    plain = (sides == codes) & usable & small & (kit.feature == "") & ~kit.is_half_a_chicane
    weights = plain * kit.tiles.rules.weights
    plain &= weights >= weights.max(axis=1, keepdims=True)  # a rarer one may have an arrow, and point backwards
    starts = (sides & codes == sides) & (sides > 0) & usable & (kit.feature == "start")
    on_it, start = (ways > 0)[:, None, None], np.arange(len(ways)) == _middle_of_a_straight(mesh, ways)
    return [
        Demand("the circuit", on_it, kit.on_track, asks=False),
        Demand("the ground round the circuit", ~on_it, ~kit.on_track, asks=False),
        Guide("the start", np.where(start & starts.any(axis=1)[ways], ways, -1)[:, None, None], starts),
        Guide(
            "the circuit", np.where(on_it, ways[:, None, None], -1), np.maximum(plain, 0.6 * (kit.feature == "start"))
        ),
    ]


def _loop(mesh: QuadGrid, free: Bools, heights: Floats) -> Ints:
    """The longest outline that never crosses itself."""
    count, quads = len(mesh.points), mesh.quads
    wanted = np.bincount(quads.ravel(), np.repeat(heights, 4), count) / np.bincount(quads.ravel(), None, count).clip(1)
    barred = np.zeros(count, np.bool_)
    barred[quads[~free | (mesh.beyond < 0).any(axis=1)]] = True
    inside = (wanted > 1 - _INFIELD) & ~barred
    for _ in range(3):  # an outline is a staircase wherever it slants, until points change sides to straighten it
        for point in np.unique(quads[_crossed(inside, quads) > 0]).tolist():
            around = quads[(quads == point).any(axis=1)]
            before = _COSTS[_crossed(inside, around)].sum()
            inside[point] ^= True
            inside[point] ^= barred[point] or _COSTS[_crossed(inside, around)].sum() >= before
    ways = _crossed(inside, quads)
    face, side = np.nonzero(ways[:, None] & _BITS)
    loops = finish(flood(len(ways), np.stack([face, mesh.beyond[face, side]])))
    ways[np.isin(loops, loops[ways == 15])] = 0
    return np.asarray(ways * (loops == np.bincount(loops, ways > 0).argmax()))


def _crossed(inside: Bools, quads: Ints) -> Ints:
    starts = inside[quads[:, SIDE_STARTS]]
    return np.asarray((starts != np.roll(starts, 1, axis=1)) @ _BITS)


def _middle_of_a_straight(mesh: QuadGrid, ways: Ints) -> int:
    straight = np.isin(ways, _STRAIGHTS)
    depth = straight.astype(np.intp)
    for _ in range(4):
        depth = straight * (1 + np.where(ways[:, None] & _BITS, depth[mesh.beyond], 9).min(axis=1))
    return int(depth.argmax())
