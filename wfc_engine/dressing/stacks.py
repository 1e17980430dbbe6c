"""Stands props on props: a tower's middle on its base, its top on that, and a weapon on the top."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..base.chance import chance, choose
from ..geometry.rays import seen_from_above
from ..geometry.surface import Surface
from ..pieces.piece_set import PieceSet
from .footprint import footprint_of, points_within
from .props import Prop
from .site import Standing

_MOST_STOREYS = 8
"""A piece may be allowed to stand on itself."""


def with_room_for_stacks(props: Sequence[Prop]) -> list[Prop]:
    """Each as wide as anything that may come to stand on it, so that a balcony cuts into no neighbour."""
    above = {prop: [other for other in props if other.can_stand_on(prop)] for prop in props}
    bodies = {prop: prop.footprint.body for prop in props}
    for _ in range(_MOST_STOREYS):
        bodies |= {prop: np.max([bodies[each] for each in (prop, *on)], axis=0) for prop, on in above.items() if on}
    return [replace(prop, footprint=replace(prop.footprint, body=bodies[prop])) for prop in props]


def stack(pieces: PieceSet, props: Sequence[Prop], standing: Sequence[Standing], seed: int) -> list[Standing]:
    """What stands on those. A piece's density is its chance to, so densities that add up to 1 leave none bare."""
    stacked: list[Standing] = []
    choices = {host: [prop for prop in props if prop.can_stand_on(host)] for host in {each.prop for each in standing}}
    for storey in range(_MOST_STOREYS):
        above = []
        for host in standing:
            if host.prop not in choices:
                choices[host.prop] = [prop for prop in props if prop.can_stand_on(host.prop)]
            riders = [prop for prop in choices[host.prop] if _go_together(prop.family, host.prop.family)]
            if riders:
                draws = chance(seed, f"on {host.prop.name}", [(*host.cell[:2], host.slot, storey, n) for n in (0, 1)])
                weights = [prop.density for prop in riders]
                if (pick := int(choose(draws[0], [*weights, max(1 - sum(weights), 0)]))) < len(riders):
                    above.append(_on_top(pieces, riders[pick], host, draws[1]))
        stacked += above
        standing = above
    return stacked


def _go_together(family: str, other: str) -> bool:
    return family == other or not family or not other


def _on_top(pieces: PieceSet, prop: Prop, host: Standing, draw: float) -> Standing:
    deck = _deck(pieces.surfaces[host.prop.name], pieces.surfaces[prop.name])
    x, y, z = host.at
    yaw = math.tau * draw if prop.rule.facing == "any" else host.yaw
    return host._replace(prop=prop, at=(x, y, z + host.prop.lift + deck * host.scale), yaw=yaw)


@lru_cache(maxsize=4096)
def _deck(host: Surface, rider: Surface) -> float:
    """How far above the host's own ground the rider comes to rest. A weapon goes down between the battlements."""
    below, foot = footprint_of(host), footprint_of(rider).foot
    points = below.pivot[:2] + points_within(foot, max(foot.max(), 1e-9) / 4, foot.max() / 2)
    heights = seen_from_above(host, points)[0]
    return float(heights.max() - below.pivot[2]) if np.isfinite(heights).any() else below.height
