"""Stands props on props: a tower's middle on its base, its top on that, and a weapon on the top."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..base.chance import chance, choose
from ..base.text import folded
from ..geometry.rays import seen_from_above
from ..geometry.surface import Surface
from ..tiles.piece_tags.ground import TERRAINS
from .footprint import footprint_of, points_within
from .props import Prop
from .site import Standing
from .words import WORDS, named_in

_MOST_STOREYS = 8
"""A piece may be allowed to stand on itself."""


def with_room_for_stacks(props: Sequence[Prop]) -> list[Prop]:
    """Each with all that may stand on it, however many storeys up."""
    riders = _riders(props)
    above = {prop: set(own) for prop, own in riders.items()}
    for _ in range(_MOST_STOREYS):
        above = {prop: higher.union(*map(riders.__getitem__, higher)) for prop, higher in above.items()}
    return [replace(prop, above=tuple(each.surface for each in above[prop])) for prop in props]


def stack(props: Sequence[Prop], standing: Sequence[Standing], seed: int) -> list[Standing]:
    """What stands on those. A piece's density is its chance to, so densities that add up to 1 leave none bare."""
    stacked: list[Standing] = []
    choices = _riders(props)
    for storey in range(_MOST_STOREYS):
        rows_of, found = defaultdict(list), {}
        for row, host in enumerate(standing):
            if choices[host.prop]:
                rows_of[host.prop].append(row)
        for prop, rows in rows_of.items():
            riders, hosts = choices[prop], [standing[row] for row in rows]
            keys = [[(*host.cell[:2], host.slot, storey, n) for host in hosts] for n in (0, 1)]
            draws, weights = chance(seed, f"on {prop.name}", keys), [rider.density for rider in riders]
            picks = choose(draws[0], [*weights, max(1 - sum(weights), 0)])
            for row, pick, draw in zip(rows, picks, draws[1], strict=True):
                if pick < len(riders):
                    found[row] = _on_top(riders[pick], standing[row], draw)
        above = [found[row] for row in sorted(found)]
        stacked += above
        standing = above
    return stacked


def _riders(props: Sequence[Prop]) -> dict[Prop, list[Prop]]:
    """For each, those that may stand on it. Two families do not mix."""
    by_name = {folded(prop.name): prop for prop in props}
    riders: dict[Prop, list[Prop]] = {prop: [] for prop in props}
    for prop in props:
        for host in map(by_name.__getitem__, named_in(prop.rule.on, by_name) - {*WORDS, *TERRAINS}):
            if len({prop.family, host.family} - {""}) < 2:
                riders[host].append(prop)
    return riders


def _on_top(prop: Prop, host: Standing, draw: float) -> Standing:
    deck = _deck(host.prop.surface, prop.surface)
    x, y, z = host.at
    yaw = math.tau * draw if prop.rule.facing == "any" else host.yaw
    return host._replace(prop=prop, at=(x, y, z + host.prop.lift + deck * host.scale), yaw=yaw)


@lru_cache(maxsize=4096)
def _deck(host: Surface, rider: Surface) -> float:
    """How far above the host's own ground the rider comes to rest. A weapon goes down between the battlements."""
    below, above = footprint_of(host), footprint_of(rider)
    vertices, foot = rider.triangles.reshape(-1, 3) - above.pivot, above.foot
    # Its own corners find the posts at the host's, which a lattice would miss.
    corners = 0.97 * vertices[vertices[:, 2] <= vertices[:, 2].min() + 0.01 * above.height, :2]
    points = below.pivot[:2] + np.vstack([points_within(foot, max(foot.max(), 1e-9) / 4, foot.max() / 2), corners])
    heights = seen_from_above(host, points)[0]
    return float(heights.max() - below.pivot[2]) if np.isfinite(heights).any() else below.height
