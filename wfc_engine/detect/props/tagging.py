"""Gives the pieces that a detector has left over their roles and their dressing tags."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...base.text import folded
from ...dressing.footprint import footprint_of
from ...geometry.surface import Paint
from ...tiles.piece_tags.ground import TERRAINS
from ..families import PLAIN_FAMILY, Member, find_families, is_lack
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece
from ..streets.fronts import find_fronts
from ..tagging import Written
from ..words import words_of
from .habits import Habit, habit_of
from .sorts import REASONS, sort_of
from .stacks import find_stacks

_WIDTHS = {"car": 0.3, "foe": 0.48}
"""In cells: the widest that leaves room for two lanes, and that fits a road."""
_STACK_SHARE = 6
"""The foot of a stack counts for so many ready-made towers, since it makes many."""


class Props(NamedTuple):
    tags: dict[str, Written]
    """For each prop and building, all but those that the user set."""
    aside: dict[str, str]
    """The pieces that make no sense alone, and why."""


def tag_props(
    pieces: Sequence[Piece],
    cell: KitCell,
    palette: Sequence[Paint] = (),
    level: str = "LAND",
    terrains: Collection[str] = TERRAINS,
) -> Props:
    """Each piece is in one half of the answer. `terrains` are those that the kit's ground has."""
    unit, by_name = float(cell.unit[0]), {piece.name: piece for piece in pieces}
    terrains = () if level == "BLOCKS" else terrains
    sorts = {piece.name: _stated(piece, sort_of(piece, unit, palette)) for piece in pieces}
    solid = [name for name, sort in sorts.items() if sort != "empty"]
    feet, habits = find_stacks({name: by_name[name].surface for name in solid}, sorts)
    sorts |= dict.fromkeys(feet, "tower") | dict.fromkeys(habits, "rider")
    members = _families([by_name[name] for name in solid], sorts)
    aside = {name: REASONS[sort] for name, sort in sorts.items() if sort in REASONS}
    stem_of = {name: " ".join(members[name].stem) if name in members else name for name in solid}
    by_sort = defaultdict(list)
    for name, sort in sorts.items():
        if name in members and is_lack(members[name].family) and not by_name[name].own:
            aside[name] = "Its twin is whole, and it has a part left off"
        elif name not in aside and name not in habits:
            by_sort[sort].append(by_name[name])
    for sort, alike in by_sort.items():
        area = np.mean([np.ptp(piece.surface.box, axis=0)[:2].prod() for piece in alike]) / unit**2
        habit = habit_of(sort, float(area), by_sort, terrains)
        shares = {stem_of[piece.name]: _STACK_SHARE if piece.name in feet else 1 for piece in alike}
        for piece in alike:
            density = habit["density"] * shares[stem_of[piece.name]] / sum(shares.values())
            habits[piece.name] = habit | {"density": density} | _own_habit(piece, sort, unit)
    facing = [name for name, habit in habits.items() if habit["role"] == "building" and "beside" in habit]
    fronts = find_fronts({stem_of[name]: by_name[name].surface for name in facing})
    for name in facing:
        habits[name]["front"] = fronts[stem_of[name]]
    tags = {name: _written(habits[name], members.get(name), by_name[name]) for name in habits if name not in aside}
    return Props(tags, aside)


def _stated(piece: Piece, sort: str) -> str:
    """What the user has given a role, or has taken in, is not set aside."""
    role = folded(str(piece.own.get("wfc_role", "")))
    if sort in REASONS and sort != "empty" and (role or "wfc_tile" in piece.own):
        return "outpost" if role == "building" else "trap"
    return sort


def _families(pieces: Sequence[Piece], sorts: Mapping[str, str]) -> dict[str, Member]:
    """Cars and flowers of many colours are meant to be mixed. One snowy twin is enough to make a family."""
    members = find_families([piece for piece in pieces if sorts[piece.name] not in ("car", "foe", "plant", "pickup")])
    named = {words_of(piece.name): piece.name for piece in pieces}
    for words, name in named.items():
        stem = tuple(word for word in words if word != "snow")
        if stem != words and name not in members:
            members[name] = Member("snow", stem)
            if stem in named:
                members.setdefault(named[stem], Member(PLAIN_FAMILY, stem))
    return members


def _own_habit(piece: Piece, sort: str, unit: float) -> Habit:
    footprint = footprint_of(piece.surface)
    if sort in _WIDTHS and (width := np.ptp(piece.surface.box, axis=0)[:2].min() / unit) > 1.2 * _WIDTHS[sort]:
        return {"scale": f"{_WIDTHS[sort] / width:.2g}"}
    if sort == "lamp":
        # Its arm reaches over the road.
        x, y = piece.surface.box[:, :2].mean(axis=0) - footprint.pivot[:2]
        if max(abs(x), abs(y)) > 0.15 * footprint.radius:
            return {"front": "-+"[int(x > 0)] + "x" if abs(x) > abs(y) else "-+"[int(y > 0)] + "y"}
    return {}


def _written(habit: Habit, member: Member | None, piece: Piece) -> Written:
    tags = habit | {"density": float(f"{habit['density']:.2g}")} | ({"family": member.family} if member else {})
    return {f"wfc_{tag}": value for tag, value in tags.items() if f"wfc_{tag}" not in piece.own}
