"""Weights alone cannot steer tight rules, as propagation has removed an option before its cell is chosen.

So a zone whose factors differ greatly also wishes for its favourites, in more of its cells the stronger it is.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..grid.grid import Grid
from ..problem.requirements import Guide, Zone
from ..problem.rules import Rules
from .wishes import innermost

_WEIGHTS_ALONE, _EVERY_CELL = 10, 1000
"""Between these ratios of the largest factor to the least, the wish spreads from the zone's middle to its rim."""


def with_zones_as_guides(steering: Sequence[Guide | Zone], rules: Rules, grid: Grid) -> list[Guide]:
    """The zones make one guide, since those that overlap multiply. It ranks where the first of them stands."""
    guides = [each for each in steering if isinstance(each, Guide)]
    zones = [each for each in steering if isinstance(each, Zone) and np.ptp(each.factors)]
    logs = [np.log(np.where(zone.factors > 0, zone.factors, zone.factors.max())) for zone in zones]
    if sum(map(np.ptp, logs)) <= math.log(_WEIGHTS_ALONE):
        return guides
    labels = np.zeros(grid.shape, dtype=np.intp)
    for zone in zones:
        labels = np.unique(2 * labels + zone.where, return_inverse=True)[1].reshape(grid.shape)
    wished, likes = np.full(grid.shape, -1), []
    for label, first in enumerate(np.unique(labels, return_index=True)[1]):
        here = [number for number, zone in enumerate(zones) if zone.where.flat[first]]
        usable = np.all([rules.weights > 0, *(zones[number].factors > 0 for number in here)], axis=0)
        strength = sum((logs[number] for number in here), np.zeros(len(rules)))
        least, most = strength[usable].min(initial=np.inf), strength[usable].max(initial=-np.inf)
        likes.append(usable & (2 * strength > least + most) if usable.any() else usable)
        share = (most - least - math.log(_WEIGHTS_ALONE)) / math.log(_EVERY_CELL / _WEIGHTS_ALONE)
        if share > 1e-9:
            wished[innermost(np.where((labels == label) & grid.inside, 0, -1), grid, share)] = label
    if wished.max() >= 0:
        rank = sum(isinstance(each, Guide) for each in steering[: steering.index(zones[0])])
        guides.insert(rank, Guide("the zones", wished, np.array(likes)))
    return guides
