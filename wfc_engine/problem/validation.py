"""Checks the `candidates` argument: an array, or a list of demands, zones, guides and kept cells."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Bools
from ..base.errors import InputError
from ..grid.grid import Grid
from .requirements import Demand, Guide, Kept, Requirement, Where, Zone
from .rules import Rules, number_distinct
from .uncut import edge_demands, with_whole_tiles

Candidates = ArrayLike | Sequence[Requirement] | None

_FLAGS, _WHOLE_NUMBERS, _NUMBERS = "biu", "iu", "biuf"
_MOST_LISTS = 256


def read_candidates(candidates: Any, rules: Rules, grid: Grid) -> Bools | list[Requirement]:
    """Adds what keeps big tiles whole, and leaves out guides and the zones that change nothing.

    An array comes back with four axes, those that only repeat cut to length 1.
    """
    given = _read(candidates, rules, grid)
    if isinstance(given, list):
        return [each for each in with_whole_tiles(rules, grid, given) if _bears_on_domains(each)]
    if rules.parts is None:
        return given
    flags = given.astype(np.bool_, copy=False)
    numbers, firsts = number_distinct(map(bytes, np.packbits(flags, axis=-1).reshape(-1, (len(rules) + 7) // 8)))
    if len(firsts) > _MOST_LISTS and rules.weights.all():
        # So many demands would be slow, and an array with so many different lists is large already.
        whole = np.broadcast_to(flags, (*grid.shape, len(rules))).copy()
        for demand in edge_demands(rules.parts, grid):
            whole[demand.where] &= demand.allowed
        return whole
    lists = [_as_demand(flags, numbers.reshape(flags.shape[:3]) == n, rules, grid) for n in range(len(firsts))]
    return with_whole_tiles(rules, grid, lists)


def read_guides(candidates: Any, rules: Rules, grid: Grid) -> list[Guide]:
    return [_checked_guide(each, rules, grid) for each in _listed(candidates) if isinstance(each, Guide)]


def read_steering(candidates: Any, rules: Rules, grid: Grid) -> list[Guide | Zone]:
    """The guides and the zones, in their order."""
    checked = (_checked(each, rules, grid) for each in _listed(candidates) if isinstance(each, Guide | Zone))
    return [each for each in checked if isinstance(each, Guide | Zone)]


def _listed(candidates: Any) -> Sequence[Any]:
    return candidates if isinstance(candidates, list | tuple) else [candidates]


def _bears_on_domains(requirement: Requirement) -> bool:
    if isinstance(requirement, Zone):
        return bool(requirement.where.any() and (np.ptp(requirement.factors) or not requirement.factors[0]))
    return not isinstance(requirement, Guide)


def _as_demand(flags: Bools, where: Bools, rules: Rules, grid: Grid) -> Demand:
    """For cells that share one list. As in any array, it asks for variants of weight 0 by leaving no other."""
    x, y, z = map(int, np.unravel_index(where.argmax(), where.shape))
    everywhere = np.broadcast_to(where, grid.shape)
    name = f"the candidate list {'at' if np.count_nonzero(everywhere) == 1 else 'of the cells like'} {(x, y, z)}"
    return Demand(name, everywhere, flags[x, y, z], asks=not rules.weights[flags[x, y, z]].any())


def _read(candidates: Any, rules: Rules, grid: Grid) -> Bools | list[Requirement]:
    if candidates is None:
        return []
    if isinstance(candidates, Requirement):
        candidates = [candidates]
    if isinstance(candidates, list | tuple) and all(isinstance(each, Requirement) for each in candidates):
        return [_checked(each, rules, grid) for each in candidates]
    full = (*grid.shape, len(rules))
    complaint = f"'candidates' must be a bool array that broadcasts to (x, y, z, variants): {full}."
    flags = _array(candidates, _FLAGS, full, complaint, broadcast=True)
    return flags[tuple(slice(None if stride else 1) for stride in flags.strides[:3])]


def _checked(requirement: Requirement, rules: Rules, grid: Grid) -> Requirement:
    name, count = requirement.name, len(rules)
    if isinstance(requirement, Guide):
        return _checked_guide(requirement, rules, grid)
    if isinstance(requirement, Kept):
        complaint = f"In {name}, 'cells' must have the shape {grid.shape}, and hold -1 or variants below {count}."
        cells = _array(requirement.cells, _WHOLE_NUMBERS, grid.shape, complaint)
        if cells.max() >= count:
            raise InputError(complaint)
        return replace(requirement, cells=cells)
    if isinstance(requirement, Zone):
        complaint = f"In {name}, 'factors' must hold a finite number of 0 or more for each of the {count} variants."
        factors = _array(requirement.factors, _NUMBERS, (count,), complaint).astype(np.float64)
        if not (np.isfinite(factors) & (factors >= 0)).all():
            raise InputError(complaint)
        return replace(requirement, where=_region(requirement, grid), factors=factors)
    complaint = f"In {name}, 'allowed' must hold True or False for each of the {count} variants."
    allowed = _array(requirement.allowed, _FLAGS, (count,), complaint).astype(np.bool_, copy=False)
    where = _cell(requirement, grid) if isinstance(requirement.where, tuple) else _region(requirement, grid)
    return replace(requirement, where=where, allowed=allowed)


def _checked_guide(guide: Guide, rules: Rules, grid: Grid) -> Guide:
    complaint = f"In {guide.name}, 'likes' must hold a row for each wish, of {len(rules)} flags or numbers from 0 to 1."
    wishes = len(guide.likes) if isinstance(guide.likes, list | tuple) or np.ndim(guide.likes) else 0
    likes = _array(guide.likes, _NUMBERS, (wishes, len(rules)), complaint).astype(np.float64)
    if not ((likes >= 0) & (likes <= 1)).all():
        raise InputError(complaint)
    complaint = f"In {guide.name}, 'labels' must broadcast to {grid.shape}, and hold -1 or wishes below {wishes}."
    labels = _array(guide.labels, _FLAGS, grid.shape, complaint, broadcast=True).astype(np.int32)
    if labels.min() < -1 or labels.max() >= wishes:
        raise InputError(complaint)
    return Guide(guide.name, np.where(grid.inside, labels, -1), likes if wishes else np.zeros((1, len(rules))))


def _cell(demand: Demand, grid: Grid) -> Where:
    try:
        x, y, z = map(operator.index, demand.where)
    except (TypeError, ValueError):
        raise InputError(f"In {demand.name}, a cell is three whole numbers, not {demand.where!r}.") from None
    if (x, y, z) not in grid:
        why = "the mask leaves it out" if (x, y, z) in Grid(grid.shape) else f"its size is {grid.shape}"
        raise InputError(f"The grid has no cell for {demand.name}: {why}.")
    return x, y, z


def _region(requirement: Demand | Zone, grid: Grid) -> Bools:
    complaint = f"In {requirement.name}, 'where' must be a bool array that broadcasts to {grid.shape}."
    return _array(requirement.where, "b", grid.shape, complaint, broadcast=True)


def _array(given: Any, kinds: str, shape: tuple[int, ...], complaint: str, broadcast: bool = False) -> NDArray[Any]:
    try:
        array = np.broadcast_to(given, shape) if broadcast else np.asarray(given)
    except ValueError:
        raise InputError(complaint) from None
    if array.dtype.kind not in kinds or array.shape != shape:
        raise InputError(complaint)
    return array
