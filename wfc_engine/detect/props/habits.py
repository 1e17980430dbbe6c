"""Where each sort of prop is usually found. A density here is for the whole sort, whose pieces share it."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from .sorts import TREES

Habit = dict[str, Any]
"""Dressing tags, without their `wfc_`."""

_SOIL = "soil, slope"
_ROADS = "road, track"
_VILLAGE: Habit = {"role": "building", "beside": "road", "clump": 0.85, "patch": "village"}
_BY_ITSELF: Habit = {"role": "building", "facing": "grid"}
_WHOLE_CELL: Habit = {"spot": "middle", "facing": "grid"}
_WOOD: Habit = {"on": _SOIL, "clump": 0.65, "patch": "woods", "scale": "0.8 to 1.2", "density": 0.85}
_HABITS: dict[str, Habit] = {
    "house": _VILLAGE | {"density": 0.2},
    "shop": _VILLAGE | {"density": 0.12},
    "building": _VILLAGE | {"density": 0.15},
    "castle": _VILLAGE | {"density": 0.016},
    "tower": {"role": "building", "beside": "road, coast", "patch": "village", "density": 0.025},
    "watermill": {"role": "building", "beside": "river, water", "patch": "village", "density": 0.09},
    "outpost": _BY_ITSELF | {"clump": 0.35, "patch": "village", "density": 0.04},
    "ruin": _BY_ITSELF | {"density": 0.012},
    "field": _WHOLE_CELL | {"beside": "building", "density": 0.16},
    "mountain": _WHOLE_CELL | {"clump": 1, "patch": "hills", "density": 0.1},
    "hill": _WHOLE_CELL | {"clump": 0.7, "patch": "hills", "density": 0.06},
    "grove": _WHOLE_CELL | {"on": "soil", "clump": 0.68, "patch": "woods", "density": 0.42},
    "clearing": _WHOLE_CELL | {"clump": 0.4, "patch": "woods", "density": 0.01},
    "tree": _WOOD,
    "conifer": _WOOD | {"patch": "pinewoods", "density": 0.5},
    "palm": _WOOD | {"beside": "coast, water, sand", "clump": 0.4, "patch": "palms", "density": 0.6},
    "cactus": _WOOD | {"on": "sand, dirt", "clump": 0.3, "patch": "cacti", "density": 0.3},
    "crop": {"facing": "grid", "clump": 1, "patch": "fields", "density": 0.08},
    "stump": {"clump": 0.4, "patch": "woods", "scale": "0.9 to 1.1", "density": 0.03},
    "plant": {"on": _SOIL, "clump": 0.45, "patch": "meadows", "scale": "0.7 to 1.1", "density": 0.7},
    "rock": {"clump": 0.45, "patch": "hills", "scale": "0.7 to 1.2", "density": 0.14},
    "lily": {"on": "water, river", "beside": "land, coast, verge", "clump": 0.5, "scale": "0.9 to 1.4", "density": 0.6},
    "boat": {"on": "water", "density": 0.03},
    "car": {"spot": "lane", "density": 0.25},
    "lamp": {"spot": "side", "on": "land, verge", "beside": _ROADS, "density": 0.5},
    "furniture": {"spot": "side", "on": "land, verge", "beside": _ROADS, "offset": 0.7, "density": 0.15},
    "signal": {"spot": "side", "on": "land, verge", "beside": "junction", "offset": 0.8, "density": 0.6},
    "sign": {"spot": "side", "beside": _ROADS, "offset": 0.6, "turn": 20, "density": 0.05},
    "fence": {"spot": "run", "on": "land, verge", "beside": _ROADS, "density": 0.33},
    "goods": {"beside": "building", "patch": "village", "density": 0.9},
    "pickup": _WHOLE_CELL | {"clump": 0.5, "density": 0.11},
    "trap": _WHOLE_CELL | {"density": 0.025},
    "foe": {"spot": "lane", "density": 0.8},
    "weapon": {"spot": "middle", "beside": _ROADS, "density": 0.04},
}
_BUILDINGS = {sort for sort, habit in _HABITS.items() if habit.get("role") == "building"}
_LEAFY_COVER = 0.16
"""The most of the ground that one scattered sort covers, so that large trees are fewer than small ones."""


def habit_of(sort: str, area: float, sorts: Collection[str], terrains: Collection[str]) -> Habit:
    """For pieces that cover `area` cells each, in a kit with those sorts of props and of ground."""
    habit: Habit = {"role": "prop"} | _HABITS[sort]
    if sort == "tower" and "house" not in sorts:
        habit |= {"beside": "road", "density": 0.24}  # the kit is about towers, but more would hide the road
    if sort == "outpost" and "house" in sorts:
        habit |= {"beside": "building", "clump": 0.0, "density": 0.11}
    if sort == "ruin" and "house" not in sorts:
        habit["density"] /= 4
    if sort in TREES and len(set(TREES) & set(sorts)) == 1:
        habit = {"role": "prop"} | _WOOD  # a kit's only tree grows everywhere
    if sort in TREES and "grove" in sorts:
        habit |= {"clump": 0.45, "density": 0.35}
    if sort == "foe" and "road" not in terrains:
        habit = {"role": "prop"} | _HABITS["trap"]
    if sort == "lily" and "coast" not in terrains:
        del habit["beside"]
    if habit.get("beside") == "building" and _BUILDINGS.isdisjoint(sorts):
        habit = {"role": "prop", "clump": 0.6, "density": 0.09} | (_WHOLE_CELL if sort == "field" else {})
    if "road" in habit.get("beside", "") and {"road", "track"}.isdisjoint(terrains):
        habit = _with_no_road(sort, habit)
    if habit.get("spot", "anywhere") == "anywhere" and habit["role"] == "prop":
        habit["density"] = min(habit["density"], _LEAFY_COVER / max(area, 1e-6))
    return habit


def _with_no_road(sort: str, habit: Habit) -> Habit:
    if sort == "fence":
        return habit | {"beside": "edge"}
    if sort in ("house", "shop"):
        return _BY_ITSELF | {"clump": 0.6, "patch": "village", "density": habit["density"]}
    kept = {tag: value for tag, value in habit.items() if tag in ("role", "clump", "patch")}
    return kept | {"facing": "grid", "density": habit["density"] / (4 if habit["role"] == "building" else 3)}
