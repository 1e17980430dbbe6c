"""How far the canvas is from being like the samples, and from what was asked of it.

Each term is scaled to be about 1 when it is wholly wrong. The weights were set by eye, on voxel architecture.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from .canvas import Canvas, Change
from .coherence import Coherence
from .habits import Habits
from .library import NO_PATTERN
from .wishes import DEMANDED, Costs

ORIGINS = 16384
_PATTERNS, _LAYERS, _GROUND, _FILL, _HEIGHT, _COPY, _RAGGED, _BARE = 1.5, 2.0, 6.0, 3.0, 2.0, 0.5, 0.7, 120.0
_CUT_OFF, _WISHES, _NO_PATTERN = 6.0, 3.0, 0.3
_LEAST_BUILT = 0.15
"""With less than this share of what should stand on the ground, a result is bare."""


class Totals(NamedTuple):
    kinds: Ints
    """How many windows hold each kind of pattern. The last counts those that hold none."""
    layers: Ints
    """The solid cells in each."""
    origins: Ints
    """The solid cells above the ground that come from each copy of a sample."""
    cut_off: int
    unmet: float
    broken: int
    """The cells that break a demand."""


class Energy:
    def __init__(self, canvas: Canvas, habits: Habits, costs: Costs, edges: Bools) -> None:
        """A solid cell among `edges` counts as cut off."""
        self._canvas, library, grid = canvas, canvas.library, canvas.grid
        self._table, self._labels = costs.table, canvas.padded(costs.labels, 0)
        self._banned, self._wishes = costs.table >= DEMANDED, costs.table % DEMANDED
        self.per_broken_demand = 1.0
        self.edges = canvas.padded(edges, False)
        self.ground = len(habits.ground_for(grid.shape[2]))
        """How many layers deep it is."""
        self.lift = len(habits.ground) - self.ground + habits.lowest
        """How much higher a thing stands in a sample."""
        self.shuns_bare_ground, self.strictness = False, 1.0
        self._freedom = costs.free_share
        self._layer_goal = habits.fill_by_layer(grid.shape[2]) * grid.inside.sum(axis=(0, 1)) * costs.free_share
        self._layer_goal += costs.solids_by_layer
        self._layer_goal[: self.ground] = math.prod(grid.shape[:2])
        self._built_goal = max(float(self._layer_goal[self.ground :].sum()), 1.0)
        self.debris = int(min(self._built_goal / 40, 200)) if grid.shape[2] > 1 else 0
        """The size below which a part that stands alone is only that."""
        count = int(habits.kinds.max()) + 1
        self._kind_of = np.r_[habits.kinds, count + 1, count]
        self._uniform = np.bincount(habits.kinds, (library.patterns == library.patterns[:, :1]).all(axis=1)) > 0
        # A smaller result has more surface for its volume. Fourth roots give rare details their due.
        goal = np.bincount(habits.kinds, library.counts) * (self._layer_goal.sum() / max(habits.solids, 1)) ** 0.75
        self._kind_goal = np.where(self._uniform, 0, np.sqrt(np.sqrt(goal)))
        self._per_kind = _PATTERNS / max(float((self._kind_goal**2).sum()), 1)
        self.per_ragged_window = _RAGGED / max(float(goal[~self._uniform].sum()), 1)
        self.coherence = Coherence(canvas, habits.larger)
        everything = np.flatnonzero(canvas.exists)
        solid = everything[canvas.cells[everything] != canvas.air]
        self._origins = canvas.free.astype(np.int16)
        self.totals = Totals(
            np.bincount(self._kind_of[canvas.patterns[everything]], minlength=count + 2)[:-1],
            np.bincount(canvas.at[2, solid], minlength=grid.shape[2]),
            np.bincount(self._origins[solid[canvas.at[2, solid] >= self.ground]], minlength=ORIGINS),
            int(self.edges[solid].sum()),
            float(self._wishes[self._labels[everything], canvas.cells[everything]].sum()),
            int(self._banned[self._labels[everything], canvas.cells[everything]].sum()),
        )

    def after(self, change: Change, origin: int) -> Totals:
        canvas, totals, cells = self._canvas, self.totals, change.cells
        new, old, heights = canvas.cells[cells], canvas.old_cells[cells], canvas.at[2, cells]
        more, built = (new != canvas.air).astype(np.intp) - (old != canvas.air), heights >= self.ground
        gained, lost = (
            np.bincount(self._kind_of[each[change.windows]], minlength=len(totals.kinds))
            for each in (canvas.patterns, canvas.old_patterns)
        )
        origins = totals.origins - np.bincount(self._origins[cells[(old != canvas.air) & built]], minlength=ORIGINS)
        origins[origin] += np.count_nonzero((new != canvas.air) & built)
        labels = self._labels[cells]
        return Totals(
            totals.kinds + gained - lost,
            totals.layers + np.bincount(heights, more, len(totals.layers)).astype(np.intp),
            origins,
            totals.cut_off + int(more[self.edges[cells]].sum()),
            totals.unmet + float((self._wishes[labels, new] - self._wishes[labels, old]).sum()),
            totals.broken + int(self._banned[labels, new].sum()) - int(self._banned[labels, old].sum()),
        )

    def accept(self, change: Change, origin: int, totals: Totals) -> None:
        self.totals, self._origins[change.cells] = totals, origin
        self.coherence.accept()

    def of(self, totals: Totals) -> float:
        """All but the coherence, which is dear to work out."""
        goal, ground, layers = self._layer_goal, self.ground, totals.layers
        kinds = np.where(self._uniform, 0, np.sqrt(np.sqrt(totals.kinds[:-1])))
        built, cut_off = int(layers[ground:].sum()), totals.cut_off / self._built_goal ** (2 / 3)
        shape = (
            _LAYERS * ((np.sqrt(layers[ground:]) - np.sqrt(goal[ground:])) ** 2).sum() / self._built_goal
            + _FILL * (math.sqrt(built / self._built_goal) - 1) ** 2
            + _HEIGHT * max(1 - np.count_nonzero(layers) / max(np.count_nonzero(goal), 1), 0) ** 2
            + _BARE * self.shuns_bare_ground * max(_LEAST_BUILT - self._share_aloft(layers), 0)
        )
        energy = (
            self._per_kind * ((kinds - self._kind_goal) ** 2).sum()
            + self._freedom * shape
            + _GROUND * (1 - layers[:ground].sum() / goal[:ground].sum() if ground else 0)
            + _COPY * int(totals.origins[1:] @ totals.origins[1:]) / max(built, self._built_goal / 2) ** 2
            + _CUT_OFF * self.strictness * (cut_off + 0.2 * math.sqrt(cut_off))
            + _WISHES * totals.unmet / self._built_goal
            + self.per_broken_demand * totals.broken
            + _NO_PATTERN * totals.kinds[-1]
        )
        return round(float(energy), 9)  # so that the last bits of a platform's sums decide nothing

    def is_bare(self, least: float = _LEAST_BUILT) -> bool:
        return self._share_aloft(self.totals.layers) < least

    def _share_aloft(self, layers: Ints) -> float:
        """Of what should stand well above the ground, where waves and shrubs do not reach."""
        aloft = slice(self.ground + max(2, (int(np.count_nonzero(self._layer_goal)) - self.ground) // 5), None)
        return float(layers[aloft].sum() / goal) if (goal := self._layer_goal[aloft].sum()) else 1.0

    def broken(self) -> Ints:
        """The cells that break a demand, and the corners of the windows that are no pattern."""
        canvas = self._canvas
        wrong = canvas.patterns == NO_PATTERN
        if self.totals.broken:
            wrong |= self._banned[self._labels, canvas.cells]
        return np.flatnonzero(wrong)

    def faults(self) -> Ints:
        """Where a move is needed most."""
        canvas = self._canvas
        broken = self.broken()
        if not (self.totals.cut_off or self.totals.unmet > 1e-3):
            return broken
        unmet = self._table[self._labels, canvas.cells] > 0
        others = np.flatnonzero((unmet | (self.edges & (canvas.cells != canvas.air))) & canvas.free)
        return np.concatenate([np.resize(broken, len(others) * bool(len(broken))), broken, others])

    def origin_of(self, cells: Ints) -> int:
        """That of the first solid one."""
        return int(self._origins[cells[(self._canvas.cells[cells] != self._canvas.air).argmax()]])

    def rarity(self, corners: Ints) -> Floats:
        kinds = self._kind_of[patterns := self._canvas.patterns[corners]]
        counts, plain = self.totals.kinds.take(kinds, mode="clip"), self._uniform.take(kinds, mode="clip")
        return np.where(patterns < 0, 0, np.where(plain, 0.1, 1) / np.sqrt(np.maximum(counts, 1)))

    def liked_at(self, cell: int) -> Bools | None:
        """The tiles that would do better there, unless air would."""
        costs = self._table[self._labels[cell]]
        liked: Bools = costs < costs[self._canvas.cells[cell]]
        return liked if liked.any() and not liked[self._canvas.air] else None

    def excess(self, cells: Ints, tiles: Ints) -> Floats:
        """`[alignment]`: by what share of those cells the tiles are fuller than they should be."""
        shares = self._layer_goal / math.prod(self._canvas.grid.shape[:2])
        excess: Floats = ((tiles != self._canvas.air) - shares.take(self._canvas.at[2, cells], mode="clip")).mean(
            axis=1
        )
        return excess

    def gains(self, cells: Ints, tiles: Ints, cut_off: float) -> Floats:
        """`[alignment, cell]`: a guess at the good that each tile would do there."""
        canvas, labels, goal, layers = self._canvas, self._labels[cells], self._layer_goal, self.totals.layers
        held = canvas.cells[cells]
        lack = ((goal - layers) / (goal + layers + 1)).take(canvas.at[2, cells], mode="clip")
        more = (tiles != canvas.air).astype(np.intp) - (held != canvas.air)
        wished = (self._table[labels, held] - self._table[labels, tiles]).clip(-8, 8)
        gains: Floats = more * (lack - cut_off * self.edges[cells]) + wished
        return gains
