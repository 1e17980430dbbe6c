"""Lines a straight with stands, barriers, boards, flags and tents."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..street_tiles import Spot
from .moves import STEPS, plus
from .site import Site, Thing

_BARRIER_LINE, _FENCE_LINE, _BACK_LINE = 0.53, 0.64, 0.9
"""In cells from the middle of the track: where the front of each row is."""
_BACK_ROWS = ("stand", "billboard", "flag", "tent", "billboard", "light")
_GAPS = {"stand": 0.0, "billboard": 0.25, "flag": 0.3, "tent": 0.15, "light": 1.4}


class Straight(NamedTuple):
    first: Spot
    heading: int
    length: int

    @property
    def cells(self) -> list[Spot]:
        return [plus(self.first, STEPS[self.heading], n) for n in range(self.length)]

    def cell_at(self, along: float) -> Spot:
        return plus(self.first, STEPS[self.heading], int(np.clip(round(along), 0, self.length - 1)))


def line_main_straight(site: Site, straight: Straight, start: Spot, reach: int) -> None:
    """Grandstands behind a fence, `reach` cells to either side of the start, and lights at the line."""
    of, (first, heading, length) = site.scenery.of, straight
    stands = [thing for thing in of["stand"] if not thing.is_corner]
    wide = Straight(plus(start, STEPS[heading], -reach - 1), heading, 2 * reach + 1)
    for side in ((heading + 1) % 4, (heading + 3) % 4):
        row(site, Straight(first, heading, length), side, [site.pick(of["fence"], "fence", start)], _BARRIER_LINE + 0.1)
        middle, outer = (site.pick(stands, "stands", start, n) for n in (0, 1))
        row(site, wide, side, [outer, outer, *[middle] * (2 * reach - 3), outer, outer], _BACK_LINE, owner=straight)
        for end in (-1, wide.length):
            at = np.add(plus(wide.first, STEPS[heading], end), np.multiply(STEPS[side], 1.2))
            site.stand(site.pick([*of["tower"], *of["light"]], "tower", start, end), at, 90 * side + 180, start)
        row(site, wide, side, list(of["flag"]), _BACK_LINE - 0.17, gap=0.75, owner=straight)


def line_straight(site: Site, straight: Straight, amount: float) -> None:
    of, (first, heading, length) = site.scenery.of, straight
    for side in ((heading + 1) % 4, (heading + 3) % 4):
        if site.draw("barrier", first, side) < amount:
            barrier = site.pick([*of["barrier"], *of["fence"]], "which barrier", first, side)
            # Short blocks of one size are meant to alternate.
            alike = [each for each in of["barrier"] if barrier and np.allclose(each.size, barrier.size, atol=0.01)]
            row(site, straight, side, [*alike] or [barrier], _BARRIER_LINE if alike else _FENCE_LINE)
        turn = int(site.draw("back row", first, side) * len(_BACK_ROWS))
        for feature in (
            (_BACK_ROWS * 2)[turn:][: len(_BACK_ROWS)] if site.draw("backed", first, side) < 1.3 * amount else ()
        ):
            things = [thing for thing in of[feature] if not thing.is_corner]
            picks = [site.pick(things, feature, first, side, n * (feature in ("billboard", "tent"))) for n in range(3)]
            part = Straight(straight.cell_at((length - 4) // 2), heading, min(length, 4))
            if (length > 1 or feature != "stand") and row(site, part, side, picks, _BACK_LINE, _GAPS[feature]):
                break


def span_straight(site: Site, straight: Straight, along: float) -> None:
    cell, (first, heading, _) = straight.cell_at(along), straight
    gantry = site.pick(site.scenery.of["gantry"], "gantry", cell)
    site.stand(gantry, first + np.multiply(STEPS[heading], along), 90 * heading + 180, cell, overlap=0.85)


def row(
    site: Site,
    straight: Straight,
    side: int,
    things: list[Thing | None],
    line: float,
    gap: float = 0.0,
    owner: Straight | None = None,
) -> int:
    """The things in turn, as many as fit, facing the track. Returns how many stand."""
    chosen, used, cycle = list[tuple[Thing, float]](), 0.0, [thing for thing in things if thing]
    while cycle and used + (thing := cycle[len(chosen) % len(cycle)]).size[0] <= straight.length + 0.02:
        chosen.append((thing, used + thing.size[0] / 2))
        used += max(thing.size[0] + gap, 0.1)
    count = 0
    for thing, middle in chosen:
        along = middle - 0.5 + (straight.length - used + gap) / 2
        at = (
            straight.first
            + np.multiply(STEPS[straight.heading], along)
            + np.multiply(STEPS[side], line + thing.size[1] / 2)
        )
        count += site.stand(thing, at, 90 * side + 180, owner.cell_at(0) if owner else straight.cell_at(along))
    return count
