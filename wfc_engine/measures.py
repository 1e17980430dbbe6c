"""The measures by which the panel and the commands choose among seeds."""

from __future__ import annotations

import math

import numpy as np

from .base.arrays import Ints
from .base.errors import InputError, did_you_mean, listing
from .constraints.paths.base import Linking
from .solver.best_seed import Measure
from .task import Task

MEASURES = ("most", "fewest", "variety", "longest", "shortest")


def read_measure(text: str, task: Task) -> Measure:
    """`most TILES`, `fewest TILES`, `variety`, `longest route` or `shortest route`."""
    word, _, rest = text.strip().replace(":", " ", 1).replace("=", " ", 1).partition(" ")
    word, kit = word.lower(), task.tiles
    if word not in MEASURES:
        known = ["'most TILES'", "'fewest TILES'", "'variety'", "'longest route'", "'shortest route'"]
        raise InputError(f"'{text}' is not a measure.{did_you_mean(word, MEASURES)} Use {listing(known, last='or')}.")
    sign = -1 if word in ("fewest", "shortest") else 1
    if word == "variety":
        return lambda cells: _variety(list(kit.counts(cells).values()))
    if word in ("most", "fewest"):
        chosen = np.append(kit.select(rest) & (True if kit.rules.leads is None else kit.rules.leads), False)
        return lambda cells: sign * int(chosen[cells].sum())
    links = [each for each in task.constraints if isinstance(each, Linking) and (each.between or each.cells)]
    if not links:
        raise InputError(
            "A route is measured between two places. Add a Connected or Route Length constraint that names them."
        )

    def route(cells: Ints) -> float:
        steps = links[0]._steps_between_places(cells, kit.rules, task.grid)
        return -math.inf if steps is None else sign * steps

    return route


def _variety(counts: list[int]) -> float:
    """The entropy of the tiles' shares."""
    return -sum(count / sum(counts) * math.log(count / sum(counts)) for count in counts)
