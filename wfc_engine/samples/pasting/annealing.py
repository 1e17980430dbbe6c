"""Simulated annealing: moves are drawn, healed, and kept by the Metropolis rule. The effort is a count of windows."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import Ints
from ...base.work import Work
from ...search.rng import Rng
from .canvas import Canvas, Change
from .energy import Energy
from .moves import ERASED, Move, Moves

_USUAL_VOLUME, _USUAL_WORK, _WORK_OF_A_MOVE = 48**3, 10_500_000, 2500
"""Some 1,300 moves. Larger grids get less for each cell."""
_OVERTIME = 6
"""So many times the effort may go into what is demanded."""
_HEAT, _SLACK = 0.005, 0.1
_MOST_HEALED = 8000
_EARLY, _TOO_LATE_TO_CROP = 0.15, 0.8
_FEW_DEMANDS = 16
_CELLS_PER_CROP = 60_000


class Annealing:
    def __init__(self, canvas: Canvas, energy: Energy, rng: Rng) -> None:
        self._canvas, self._energy, self._random = canvas, energy, rng.random
        self._moves = Moves(canvas, energy, rng)
        self._volume = int(np.count_nonzero(canvas.free))
        self._scale = min(_USUAL_VOLUME / max(self._volume, 1), 1)
        self.share_done, self.accepted = 0.0, 0

    def run(self, effort: float) -> Work[bool]:
        """`effort` is a share of the usual. False if a demand or a window is still broken."""
        canvas, energy = self._canvas, self._energy
        budget = int(effort * _USUAL_WORK * max(self._volume / _USUAL_VOLUME, 0.05) ** 0.9)
        # Only a large grid has room for large parts of a sample that are not cut off.
        crops, number, faults = self._volume // _CELLS_PER_CROP * (self._volume > 2 * _USUAL_VOLUME), 0, energy.faults()
        demanded = max(energy.totals.broken, 1)
        while self._volume and ((done := canvas.work / budget) < 1 or len(energy.broken())):
            if canvas.work > _OVERTIME * max(budget, _USUAL_WORK // 4):
                return False
            self.share_done, number, early = min(done, 0.99), number + 1, done < _EARLY
            canvas.work += _WORK_OF_A_MOVE
            # At first a demand is not worth wrecking the rest for.
            energy.per_broken_demand = round(
                max(0.002, (40 / demanded if demanded <= _FEW_DEMANDS else 0)) * 30 ** min(done, 3), 4
            )
            if 2 * _EARLY < done < _TOO_LATE_TO_CROP and number % 16 == 0 and energy.is_bare():
                # A part that is cut off is let in, and is then worn down.
                energy.shuns_bare_ground, energy.strictness, crops = True, 0.05, 4
            elif self._scale < 0.5 and done < 0.5 and number % 400 == 0 and energy.is_bare(0.7):
                energy.strictness, crops = 0.02, 8  # small moves are too slow to fill a large grid
            energy.strictness = min(energy.strictness * 1.02, 1)
            # A result that is nowhere cut off is kept so: healing stops as soon as it comes to an edge.
            canvas.fence = (
                None if energy.totals.cut_off or crops or (done > 0.3 and energy.totals.broken) else energy.edges
            )
            allowance = -_HEAT * self._scale * max(1 - done, 0.1) ** 2 * math.log(1 - self._random())
            if crops:
                crops, kept = crops - 1, self._try(self._moves.crop(), allowance, self._volume)
            elif number % 100 == 0 and self._scale == 1:
                kept = self._try(self._moves.centring(), allowance + 0.01, self._volume)
            else:
                move = self._moves.draw(faults, 20 if early else 12)
                kept = self._try(move, allowance, _MOST_HEALED * (3 if early else 1))
            energy.shuns_bare_ground |= number == 1 and not energy.is_bare()
            if kept and (len(faults) or self.accepted % 8 == 0):
                faults = energy.faults()
            yield
        return not len(energy.broken())

    def _try(self, move: Move | None, allowance: float, most: int) -> bool:
        """The cheapest tests come first, since most moves fail."""
        if move is None:
            return False
        canvas, energy = self._canvas, self._energy
        limit = energy.of(energy.totals) + round(allowance, 9)

        def is_promising(cells: Ints) -> bool:
            return energy.of(energy.after(Change(cells, cells[:0]), move.origin)) < limit + _SLACK * self._scale

        pasted = canvas.write(move.cells, move.source)
        rim = move.rim[canvas.cells[move.rim] != canvas.old_cells[move.rim]]
        canvas.work += len(move.cells) // 16
        most = min(most, 6 * len(pasted) + most // 4) * (4 if move.origin == ERASED else 1)
        # Healing either takes more of the source, or gives some of it back.
        source = move.source if move.origin == ERASED or self._random() < 0.7 else canvas.old_cells.take
        mending = energy.totals.kinds[-1] > 0
        keep = len(pasted) > 0 and (mending or is_promising(pasted)) and canvas.heal(rim, source, most)
        keep = keep and (mending or is_promising(canvas.change().cells)) and canvas.heal(pasted, source, most)
        keep = keep and self._judge(move.origin, limit, most)
        canvas.settle(keep)
        self.accepted += keep
        return keep

    def _judge(self, origin: int, limit: float, most: int) -> bool:
        """Whatever the move has left floating is erased, and then it is judged once more."""
        canvas, energy = self._canvas, self._energy

        def air(cells: Ints) -> Ints:
            return np.full(len(cells), canvas.air)

        for _ in range(2):
            change = canvas.change()
            totals = energy.after(change, origin)
            room = (limit - energy.of(totals)) / energy.per_ragged_window
            if not len(change.cells) or totals.kinds[-1] > energy.totals.kinds[-1] or room < -len(change.windows) / 2:
                return False
            if energy.coherence.more_after(change.windows) >= room:
                return False
            if not len(loose := canvas.floating(energy.debris)):
                energy.accept(change, origin, totals)
                return True
            if not canvas.heal(canvas.write(loose, air), air, 8 * most):
                return False
        return False
