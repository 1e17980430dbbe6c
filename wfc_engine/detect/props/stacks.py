"""Finds the parts that make whole towers: a bottom, perhaps a middle, and a top or a roof."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Sequence

from ...base.text import folded
from ...tiles.names import quoted
from ..words import words_of
from .habits import Habit

_STOREYS = {"base": "base", "bottom": "bottom", "middle": "middle", "mid": "middle", "top": "top", "roof": "roof"}
_CHANCES = {"middle": 1.4, "top": 0.6, "roof": 0.6}
"""The last two add up to over 1, so that no tower is left open. Over half of all towers have a middle."""


def find_stacks(names: Sequence[str], weapons: Sequence[str]) -> tuple[list[str], dict[str, Habit]]:
    """The parts that stand on the ground; and for those that stand on others, their tags."""
    by_stem: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in names:
        words = words_of(name)
        if at := next((at for at, word in enumerate(words) if word in _STOREYS), 0):
            by_stem[words[:at]][_STOREYS[words[at]]].append(name)
    feet, decks, riders = [], [], {}
    for parts in by_stem.values():
        bottoms = parts["bottom"] or parts["base"]
        if not bottoms or not (parts["top"] or parts["roof"]):
            continue
        # A kit that has both means its base as a stand for a weapon.
        stands = parts["base"] if parts["bottom"] and weapons else []
        feet += bottoms + stands
        decks += parts["top"] + stands
        for storey, chance in _CHANCES.items():
            on = _listed(bottoms, names) + (_listed(parts["middle"], names) if storey != "middle" else [])
            share = chance * (1 if (parts["top"] and parts["roof"]) or storey == "middle" else 2)
            for name in parts[storey]:
                riders[name] = {"role": "building", "on": ", ".join(on), "density": share / len(parts[storey])}
    on_decks = ", ".join(_listed(decks, names))
    for name in weapons if decks else ():
        riders[name] = {"role": "prop", "on": on_decks, "density": 1.05 / len(weapons)}
    return feet, riders


def _listed(names: Sequence[str], kit: Collection[str]) -> list[str]:
    """With a wildcard, if one means just these."""
    start = os.path.commonprefix(list(names))  # noqa: RUF071 (they are no paths)
    if len(names) > 1 and sum(folded(name).startswith(folded(start)) for name in kit) == len(names):
        return [quoted(f"{start}*")]
    return [quoted(name) for name in names]
