"""Lines a bend with kerbs, run-off and walls, and stands things round it."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import Floats
from ..street_tiles import Spot, stood
from .moves import STEPS, Move
from .site import Site, Thing

_LIFT = 0.004
"""Of a cell: run-off has no thickness, and would flicker on the grass."""
_SNUG = 0.06
_REACH = 0.65
"""Of a cell: how far a trim may be from the edge that it lines, if it should touch it; and if it is a wall."""
_OVERLAP = 0.3
"""A trim shares squares of the map with the track that it touches."""


def line_bend(site: Site, move: Move, cell: Spot, is_round: bool, amount: float) -> None:
    """`cell` is the one that the move enters."""
    of, radius = site.scenery.of, move.ahead + 1
    ahead, inwards = np.array(STEPS[move.heading]), np.array(STEPS[(move.heading + move.turn) % 4])
    centre = cell - ahead / 2 + inwards * (radius - 0.5)
    facing = math.degrees(math.atan2(*(ahead - inwards)))

    def trim(feature: str, edge: int, outside: bool) -> bool:
        gaps = {each: each.arc.inner - edge if outside else edge - each.arc.outer for each in of[feature]}
        least, most = (2 * _SNUG, _REACH) if feature == "wall" else (-_SNUG, _SNUG)
        thing = site.pick([each for each, gap in gaps.items() if least < gap < most], feature, cell, outside)
        if thing is None:
            return False
        foot = (*thing.arc.centre, thing.foot[2])
        matrix = stood((*centre, site.height + _LIFT), facing - thing.arc.facing, 1, foot)
        return site.put(thing, matrix, cell, 1 if feature == "wall" else _OVERLAP)

    sandy = is_round and site.draw("run-off", cell) < 0.6 * amount and trim("run_off", radius, True)
    if sandy:
        trim("wall", radius, True)
    elif is_round and amount:
        trim("kerb", radius, True)
    inside = site.draw("apex", cell)
    if inside < 1.1 * amount and not (
        inside < 0.15 and trim("run_off", radius - 1, False) and trim("wall", radius - 1, False)
    ):
        trim("kerb", radius - 1, False)


def watch_bend(site: Site, move: Move, cell: Spot, amount: float) -> None:
    """A stand that curves round the outside, or else a tower or a light."""
    of, radius = site.scenery.of, move.ahead + 1
    ahead, inwards = np.array(STEPS[move.heading]), np.array(STEPS[(move.heading + move.turn) % 4])
    centre, outwards = cell - ahead / 2 + inwards * (radius - 0.5), (ahead - inwards) / math.sqrt(2)
    facing = math.degrees(math.atan2(*-outwards))
    if site.draw("watched", cell) > 1.3 * amount:
        return
    stand = site.pick([thing for thing in of["stand"] if thing.is_corner], "corner stand", cell)
    for gap in (1.3, 1.05, 0.85) if stand and site.draw("crowd", cell) < 0.55 * amount else ():
        if stand and site.stand(stand, at := centre + outwards * (radius + gap), facing, cell):
            _add_wings(site, stand, at, outwards, cell)
            return
    post = site.pick([*of["tower"], *of["light"]], "post", cell)
    if not site.stand(post, centre + outwards * (radius + 0.95), facing, cell) and radius > 1:
        site.stand(post, centre, facing + 180, cell)


def _add_wings(site: Site, corner: Thing, at: Floats, outwards: Floats, cell: Spot) -> None:
    """Straight stands of the same height, against both of its ends."""
    alike = [
        each for each in site.scenery.of["stand"] if not each.is_corner and abs(each.size[2] - corner.size[2]) < 0.03
    ]
    signs = np.sign(outwards)
    for wing, axis in ((wing, axis) for wing in alike[:1] for axis in (0, 1)):
        offset = np.roll([-(corner.size[0] + wing.size[0]) / 2, (corner.size[0] - wing.size[1]) / 2], axis) * signs
        site.stand(wing, at + offset, math.degrees(math.atan2(*np.roll([0, -1], axis) * signs)), cell, overlap=0.12)
