"""What is asked of a world: of each layer, of single cells, by noise, and by constraints."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import Finding, GaveUp, InputError
from ..base.limits import require_at_most
from ..constraints.constraint import Constraint
from ..constraints.height_range import HeightRange
from ..constraints.longest_run import LongestRun
from ..constraints.proximity import Proximity
from ..constraints.separation import Separation
from ..grid.grid import Grid
from ..problem.requirements import Demand, Guide, Requirement
from ..problem.rules import Rules
from ..problem.validation import read_candidates, read_guides
from .noise import Noise, noise_guide

SAMPLE_PLAN = (12, 12)
"""Of a grid that wraps, and stands in for a world while its borders and wishes are read."""
_LONGEST_REACH = 32


class Asks:
    def __init__(self, rules: Rules, height: int, candidates: Any, constraints: Sequence[Constraint]) -> None:
        self.height, self.constraints, self._count = height, constraints, len(rules)
        self.reach = max([1, *map(_reach_of, constraints)])
        """How far from a cell another may matter to it."""
        self.anchors: list[Demand] = []
        self.noises: list[Noise] = []
        self.by_layer: list[Demand] = []
        column = Grid((1, 1, height))
        for each in _listed(candidates, rules, height):
            if isinstance(each, Noise):
                self.noises.append(_checked_noise(each, rules, column))
            elif not isinstance(each, Demand):
                raise InputError(f"A world has no room for {each.name}, which needs a finite grid. Use a Noise.")
            elif isinstance(each.where, tuple):
                self.anchors.append(_checked_anchor(each, rules, column))
            else:
                self.by_layer.append(_checked_layers(each, rules, column))

    def layers(self, grid: Grid) -> list[Requirement]:
        return [replace(each, where=np.broadcast_to(each.where, grid.shape)) for each in self.by_layer]

    def wishes(self) -> list[Guide]:
        """All that any block may wish for."""
        column = Grid((1, 1, self.height))
        likes = [Guide("", np.zeros(0), each.allowed[None]) for each in self.anchors]
        return [*likes, *(noise_guide(each, column, (0, 0), 0, 0) for each in self.noises)]

    def guides(self, grid: Grid, corner: tuple[int, int], seed: int) -> list[Guide]:
        """A block's. Anchors are its foremost wishes, since one pass may not leave room for them."""
        pinned: dict[tuple[int, ...], Bools] = defaultdict(lambda: np.ones(self._count, dtype=np.bool_))
        for each, cell in self._anchors_in(corner, grid.shape):
            pinned[cell] &= each.allowed
        labels = np.full(grid.shape, -1)
        for label, cell in enumerate(pinned):
            labels[cell] = label
        first = [Guide("", labels, np.array(list(pinned.values()), dtype=np.float64))] if pinned else []
        return [*first, *(noise_guide(each, grid, corner, seed, stream) for stream, each in enumerate(self.noises))]

    def broken(self, corner: tuple[int, int], cells: Ints) -> set[Demand]:
        return {each for each, cell in self._anchors_in(corner, cells.shape) if not each.allowed[cells[cell]]}

    def require_anchors(self, corner: tuple[int, int], cells: Ints) -> None:
        if broken := sorted(each.name for each in self.broken(corner, cells)):
            raise GaveUp(
                f"No way was found to keep {broken[0]}. Check that it suits its layer and the anchors near it.",
                [Finding("anchor", f"Nor {name}.") for name in broken[1:6]],
            )

    def _anchors_in(self, corner: tuple[int, int], shape: tuple[int, ...]) -> list[tuple[Demand, tuple[int, ...]]]:
        found = ((each, (each.where[0] - corner[0], each.where[1] - corner[1], each.where[2])) for each in self.anchors)
        return [(each, cell) for each, cell in found if 0 <= cell[0] < shape[0] and 0 <= cell[1] < shape[1]]


def _reach_of(constraint: Constraint) -> int:
    reach = 1
    if isinstance(constraint, Separation):
        reach = constraint.distance - 1
    elif isinstance(constraint, Proximity):
        reach = 2 * constraint.distance  # a tile in the rim must see all that could serve it
    elif isinstance(constraint, LongestRun):
        reach = constraint.most
    elif not isinstance(constraint, HeightRange):
        raise InputError(
            f"{constraint} speaks of the whole map, and a world has no end. Leave it out. "
            "Height Range, Separation, Proximity and Longest Run hold in a world."
        )
    require_at_most(reach, _LONGEST_REACH, f"cells of reach, for {constraint} in a world,", "Use a shorter distance.")
    return reach


def _listed(candidates: Any, rules: Rules, height: int) -> list[Requirement | Noise]:
    given = () if candidates is None else [candidates] if isinstance(candidates, Requirement | Noise) else candidates
    if isinstance(given, list | tuple) and all(isinstance(each, Requirement | Noise) for each in given):
        return list(given)
    try:
        flags = np.broadcast_to(np.asarray(given, dtype=np.bool_), (height, len(rules)))
    except (TypeError, ValueError):
        raise InputError(
            f"A world's 'candidates' are flags for (layers, variants): {(height, len(rules))}; "
            "or a list of top and bottom borders, anchors and noises."
        ) from None
    layers = np.arange(height).reshape(1, 1, -1)
    return [
        Demand(f"the candidate list of layer {z}", layers == z, allowed, asks=not rules.weights[allowed].any())
        for z, allowed in enumerate(flags)
    ]


def _checked(demand: Demand, rules: Rules, column: Grid) -> Demand:
    checked = read_candidates([demand], rules, column)[0]
    assert isinstance(checked, Demand)
    return checked


def _checked_anchor(demand: Demand, rules: Rules, column: Grid) -> Demand:
    try:
        x, y, z = map(operator.index, demand.where)
    except (TypeError, ValueError):
        raise InputError(f"In {demand.name}, a cell is three whole numbers, not {demand.where!r}.") from None
    if not 0 <= z < column.shape[2]:
        raise InputError(f"The world has no cell for {demand.name}: its layers are 0 to {column.shape[2] - 1}.")
    return replace(_checked(replace(demand, where=(0, 0, z)), rules, column), where=(x, y, z))


def _checked_layers(demand: Demand, rules: Rules, column: Grid) -> Demand:
    where = np.asarray(demand.where)
    if where.ndim == 3 and where.size:
        if (where != where[:1, :1]).any():
            raise InputError(f"A world has no sides, so {demand.name} cannot hold. Keep the top and bottom borders.")
        where = where[:1, :1]
    return _checked(replace(demand, where=where), rules, column)


def _checked_noise(noise: Noise, rules: Rules, column: Grid) -> Noise:
    for name, least, most in (("size", 1, 1e6), ("share", 0, 1), ("layer", 0, column.shape[2] - 1)):
        value = getattr(noise, name)
        if not isinstance(value, int | np.integer if name == "layer" else Real) or not least <= float(value) <= most:
            raise InputError(f"In {noise.name}, '{name}' is a number from {least} to {most:,.0f}, not {value!r}.")
    guide = Guide(noise.name, np.zeros(column.shape, dtype=np.int32), [noise.likes])  # type: ignore[arg-type]
    return replace(noise, likes=read_guides([guide], rules, column)[0].likes[0])
