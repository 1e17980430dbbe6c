"""A kit's props and buildings: what their tags ask for, and in what order they are placed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from ..base.errors import Finding, did_you_mean
from ..base.text import folded
from ..pieces.piece_set import PieceSet
from ..tiles.piece_tags.ground import TERRAINS
from ..tiles.piece_tags.roles import ROLES
from .footprint import Footprint, footprint_of
from .words import EDGE, LAND, VERGE, matches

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
    footprint: Footprint
    density: float
    scale: tuple[float, float]
    lift: float
    family: str
    front: float
    """The way that it looks when it is not turned, in radians from +X."""

    def can_stand_on(self, other: Prop) -> bool:
        return matches(self.rule.on, {folded(other.name)})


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
    for batch in list(batches):
        words = [{folded(prop.name) for prop in other} | {other[0].rule.role} for other in batches]
        last = max((at for at, each in enumerate(words) if matches(batch[0].rule.beside, each)), default=0)
        if last > batches.index(batch):
            batches.remove(batch)
            batches.insert(last, batch)
    return batches


def check_dressing(pieces: PieceSet) -> list[Finding]:
    """Names that mean nothing. They stop nothing, since the piece that one names may be switched off."""
    known = {*TERRAINS, *ROLES, LAND, VERGE, EDGE, *map(folded, pieces.raw)}
    return [
        Finding(
            "dressing",
            f"'{name}' is never placed: its wfc_{tag} names no terrain, role or piece that is switched on."
            + did_you_mean(listed[0], known),
            name,
        )
        for name in pieces.of_role(*DRESSED_ROLES)
        for tag in ("on", "beside")
        if (listed := pieces.tags[name].piece.get(tag)) and not matches(listed, known)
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
    rule, footprint = Rule(*(tags[each.name] for each in fields(Rule))), footprint_of(pieces.surfaces[name])
    density, front = tags["density"] * (1 if weight is None else weight), footprint.front(tags["front"], rule.spot)
    return Prop(name, rule, footprint, density, tags["scale"], tags["lift"], tags["family"], front)


def _precedence(batch: list[Prop]) -> tuple[bool, bool, int, float]:
    rule = batch[0].rule
    radius = max(prop.footprint.radius * prop.scale[1] for prop in batch)
    return rule.count is None, rule.role != "building", _SPOTS_IN_ORDER.index(rule.spot), -radius
