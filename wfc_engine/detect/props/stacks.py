"""Finds the parts that make whole towers: a bottom, perhaps a middle, and a top or a roof."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...base.text import folded
from ...dressing.footprint import footprint_of
from ...geometry.rays import seen_from_above
from ...geometry.surface import Surface
from ...tiles.names import quoted
from ..words import words_of
from .habits import Habit

_STOREYS = {"base": "base", "bottom": "bottom", "middle": "middle", "mid": "middle", "top": "top", "roof": "roof"}
_CHANCES = {"middle": 3.0, "top": 0.7, "roof": 0.4}
"""The last two add up to over 1, so that no tower is left open. Three towers in four have a middle."""


def find_stacks(surfaces: Mapping[str, Surface], sorts: Mapping[str, str]) -> tuple[list[str], dict[str, Habit]]:
    """The parts that stand on the ground; and for those that stand on others, their tags."""
    names, weapons = list(surfaces), [name for name in surfaces if sorts[name] == "weapon"]
    by_stem: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in names:
        words = words_of(name)
        if at := next((at for at, word in enumerate(words) if word in _STOREYS), 0):
            by_stem[words[:at]][_STOREYS[words[at]]].append(name)
    feet: list[str] = []
    riders: dict[str, Habit] = {}
    for parts in by_stem.values():
        bottoms = parts["bottom"] or parts["base"]
        if not bottoms or not (parts["top"] or parts["roof"]):
            continue
        feet += bottoms
        for storey, chance in _CHANCES.items():
            on = _listed(bottoms, names) + (_listed(parts["middle"], names) if storey != "middle" else [])
            share = chance * (1 if (parts["top"] and parts["roof"]) or storey == "middle" else 3)
            for name in parts[storey]:
                riders[name] = {"role": "building", "on": ", ".join(on), "density": share / len(parts[storey])}
    below = {name for parts in by_stem.values() for name in parts["middle"]}.union(feet)
    towers = (name for name in names if name not in below and (sorts[name] == "tower" or name in riders))
    decks = [name for name in towers if weapons and _has_deck(surfaces[name])]
    on_decks = ", ".join(_listed(decks, names))
    for name in weapons if decks else ():
        riders[name] = {"role": "prop", "on": on_decks, "density": 1.05 / len(weapons)}
    return feet, riders


def _has_deck(tower: Surface) -> bool:
    """Whether the middle of its top is level, and nearly as high as the rest."""
    low, high = tower.box
    points = footprint_of(tower).pivot[:2] + 0.1 * (high - low)[:2] * [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]
    heights = seen_from_above(tower, points)[0]
    return bool(heights.min() > high[2] - 0.5 * (high - low)[0] and np.ptp(heights) < 0.02 * (high - low)[0])


def _listed(names: Sequence[str], kit: Collection[str]) -> list[str]:
    """With a wildcard, if one means just these."""
    start = os.path.commonprefix(list(names))  # noqa: RUF071 (they are no paths)
    if len(names) > 1 and sum(folded(name).startswith(folded(start)) for name in kit) == len(names):
        return [quoted(f"{start}*")]
    return [quoted(name) for name in names]
