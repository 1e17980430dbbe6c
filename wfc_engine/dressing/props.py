"""A kit's props and buildings: what their tags ask for, and in what order they are placed."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..base.errors import Finding, did_you_mean
from ..base.text import folded
from ..geometry.surface import Surface
from ..pieces.piece_set import PieceSet
from ..tiles.piece_tags.ground import TERRAINS
from ..tiles.piece_tags.roles import ROLES
from .footprint import Footprint, footprint_of
from .words import LAND, WORDS, named_in

DRESSED_ROLES = ("building", "prop")
_USUAL: dict[str, Any] = {"density": 0.05, "clump": 0.0, "patch": "", "beside": (), "count": None, "front": None}
_USUAL |= {"turn": 0.0, "scale": (1.0, 1.0), "lift": 0.0, "family": ""}
_SPOTS_IN_ORDER = ("lane", "side", "run", "middle", "anywhere")


@dataclass(frozen=True)
class Rule:
    """The tags that say where a piece goes. Pieces that agree in all of them take turns at the same places."""

    role: str
    on: tuple[str, ...]
    beside: tuple[str, ...]
    spot: str
    facing: str
    clump: float
    patch: str
    turn: float
    offset: float
    count: tuple[int, int] | None


@dataclass(frozen=True, eq=False)
class Prop:
    name: str
    rule: Rule
    surface: Surface
    density: float
    scale: tuple[float, float]
    lift: float
    family: str
    front: float
    """The way that it looks when it is not turned, in radians from +X."""
    above: tuple[Surface, ...] = ()
    """All that may come to stand on it."""

    @cached_property
    def footprint(self) -> Footprint:
        """As wide as what may stand on it, so that a balcony cuts into no neighbour."""
        body = np.max([footprint_of(each).body for each in (self.surface, *self.above)], axis=0)
        return replace(footprint_of(self.surface), body=body)

    @cached_property
    def breadth(self) -> float:
        """As seen from the front."""
        return self.footprint.width(self.front + math.pi / 2)

    @cached_property
    def words(self) -> frozenset[str]:
        """What a list may call it."""
        return frozenset([folded(self.name), self.rule.role])


def read_props(pieces: PieceSet) -> list[Prop]:
    """Those that dressing may place, by name."""
    names = sorted(name for name in pieces.of_role(*DRESSED_ROLES) if len(pieces.surfaces.get(name, ())))
    return [prop for name in names if (prop := _prop(pieces, name)).density]


def in_batches(props: list[Prop]) -> list[list[Prop]]:
    """By rule. Buildings come before props and large before small, but a batch follows those that it stands beside."""
    by_rule: dict[tuple[Rule, str], list[Prop]] = defaultdict(list)
    for prop in props:
        by_rule[prop.rule, prop.name if prop.rule.count else ""].append(prop)
    batches = sorted(by_rule.values(), key=_precedence)
    words = {word for prop in props for word in prop.words}
    for batch in list(batches):
        named = named_in(batch[0].rule.beside, words)
        last = max((at for at, other in enumerate(batches) for prop in other if named & prop.words), default=0)
        if last > batches.index(batch):
            batches.remove(batch)
            batches.insert(last, batch)
    return batches


def check_dressing(pieces: PieceSet) -> list[Finding]:
    """Names that mean nothing. They stop nothing, since the piece that one names may be switched off."""
    known = {*TERRAINS, *ROLES, *WORDS, *map(folded, pieces.raw)}
    return [
        Finding(
            "dressing",
            f"'{name}' is never placed: its wfc_{tag} names no terrain, role or piece that is switched on."
            + did_you_mean(listed[0], known),
            name,
        )
        for name in pieces.of_role(*DRESSED_ROLES)
        for tag in ("on", "beside")
        if (listed := pieces.tags[name].piece.get(tag)) and not named_in(listed, known)
    ]


def dressing_tags(stated: Mapping[str, Any]) -> dict[str, Any]:
    """With a value for each that is not set."""
    stated = {name: value for name, value in stated.items() if value != ()}
    spot = stated.get("spot", "middle" if stated.get("role") == "building" else "anywhere")
    facing = "toward" if "beside" in stated or spot == "run" else "grid"
    by_spot = {
        "spot": spot,
        "on": ("road", "track") if spot == "lane" else (LAND,),
        "facing": {"anywhere": "any", "lane": "along"}.get(spot, facing),
        "offset": float(spot == "anywhere"),
    }
    return _USUAL | by_spot | dict(stated)


def _prop(pieces: PieceSet, name: str) -> Prop:
    tags, weight = dressing_tags(pieces.tags[name].piece), pieces.tags[name].weight
    rule, surface = Rule(*(tags[each.name] for each in fields(Rule))), pieces.surfaces[name]
    density, front = tags["density"] * (1 if weight is None else weight), _front(tags["front"], rule.spot, surface)
    return Prop(name, rule, surface, density, tags["scale"], tags["lift"], tags["family"], front)


def _front(stated: float | None, spot: str, surface: Surface) -> float:
    """With no tag, it is Blender's -Y. But a car is longer than it is wide, and a fence shows its broad side."""
    if stated is not None:
        return math.radians(90 - stated)
    width, depth, _ = np.ptp(surface.box, axis=0)
    return 0.0 if spot == ("lane" if width > depth else "run") else -math.pi / 2


def _precedence(batch: list[Prop]) -> tuple[bool, bool, int, float]:
    rule = batch[0].rule
    width = max(np.ptp(prop.surface.box, axis=0)[:2].max() * prop.scale[1] for prop in batch)
    return rule.count is None, rule.role != "building", _SPOTS_IN_ORDER.index(rule.spot), -width
