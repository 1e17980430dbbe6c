"""Colliders, levels of detail and markers, which go with their piece and are never tiles."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..base.errors import closest
from ..base.text import folded
from ..pieces.nodes import UNREAL_PREFIX, UNSEEN_HINTS, split_hint
from ..tiles.tags import is_switched_off
from .measure.pieces import Piece
from .tagging import Written
from .words import words_of

ATTACHED = ("collider", "lod", "marker")
"""The roles of what is exported with a piece, and not seen."""

_COLLIDER_WORDS = {"collider", "colliders", "collision", "collisions", "colonly", "convcolonly", "hitbox"}
_MARKER_WORDS = {"marker", "gizmo", "locator"}
_DOOR_WORDS = {"door", "gate", "leaf", "hatch", "portcullis", "trapdoor"}
_MOVING_WORDS = {"lid", "lever", "handle", "spikes", "fan", "blades", "sails", "rotor", "wheel", "saw", "turret"}
_SIDE_WORDS = {"left", "right", "l", "r", "a", "b"}
_LOD = re.compile(r"[\s_.-]*(?:(?<![a-z])lod|(?<![A-Z])LOD|Lod)[\s_.-]?(\d+)")
_SPELLING = 0.92
"""How alike two names must be: one slip in about twelve letters."""


def find_attachments(pieces: Sequence[Piece]) -> dict[str, Written]:
    """For each, its role and the piece that it is part of. One whose piece cannot be told is never placed."""
    levels = {piece.name: detail_level(piece.name) for piece in pieces}
    roles = {}
    for piece in pieces:
        if piece.own and not is_switched_off(piece.own):
            roles[piece.name] = folded(str(piece.own.get("wfc_role", "")))
        elif is_collider(piece.name) or _COLLIDER_WORDS.issuperset(words_of(piece.group) or [""]):
            roles[piece.name] = "collider"
    shown = [name for name in sorted(levels, key=lambda name: (levels[name], name)) if roles.get(name) not in ATTACHED]
    owners: dict[str, str] = {}
    for name in shown:
        if levels[owners.setdefault(_bare(name), name)] < levels[name]:
            roles.setdefault(name, "lod")
    found = {}
    for piece in (piece for piece in pieces if roles.get(piece.name) in ATTACHED):
        owner = _owner(piece.name, owners)
        tags = {"wfc_role": roles[piece.name]} | ({"wfc_part_of": owner} if owner else {})
        found[piece.name] = {tag: value for tag, value in tags.items() if tag not in piece.own}
    return found


def hung_doors(pieces: Sequence[Piece]) -> set[str]:
    """The leaves that hang from another piece. Only a level that hangs doors takes them for pieces."""
    names = {piece.name for piece in pieces}
    hung = [piece for piece in pieces if piece.group in names and piece.group != piece.name]
    return {piece.name for piece in hung if folded(str(piece.own.get("wfc_role", moving_role(piece.name)))) == "door"}


def is_collider(name: str) -> bool:
    """Godot's `Wall-col` is none: it is a wall that is seen, and collides as it looks."""
    by_custom = UNREAL_PREFIX.match(name) or split_hint(name)[1] in UNSEEN_HINTS
    words = set(words_of(name))
    return bool(by_custom or (words & _COLLIDER_WORDS and words.isdisjoint({"with", "without", "no"})))


def detail_level(name: str) -> int:
    """2 for `Rock_LOD2`, and 0 where the name does not say."""
    return int(match[1]) if (match := _LOD.search(name)) else 0


def is_marker(name: str, materials: Iterable[str], extent: Sequence[float]) -> bool:
    """For a mesh that hangs from a piece. A marker is a blob, unlike a painted line or a post of that name."""
    said = [bool(_MARKER_WORDS.intersection(words_of(each))) for each in (name, *materials)]
    return (said[0] or all(said[1:] or [False])) and max(extent) <= 2.5 * min(extent)


def moving_role(name: str) -> str:
    """For a mesh that hangs from a piece: `door`, `part` for another thing that a game would move, or nothing."""
    words = [word for word in words_of(name) if not word.isdigit() and word not in _SIDE_WORDS]
    if words and words[-1] in _DOOR_WORDS - ({"leaf"} if _DOOR_WORDS.isdisjoint(words[:-1]) else set()):
        return "door"
    return "part" if _MOVING_WORDS.intersection(words) else ""


def _bare(name: str) -> str:
    """The words that are left of a name without all that marks an attachment."""
    words = words_of(_LOD.sub("", UNREAL_PREFIX.sub("", split_hint(name)[0])))
    return " ".join(word for word in words if word not in _COLLIDER_WORDS)


def _owner(name: str, owners: dict[str, str]) -> str | None:
    """A piece may have several colliders, which are numbered."""
    bare = _bare(name)
    unnumbered = re.sub(r" \d+$", "", bare) if re.search(r"\d$", split_hint(name)[0]) else bare
    for key in (unnumbered, bare) if UNREAL_PREFIX.match(name) and re.search(r"_\d\d$", name) else (bare, unnumbered):
        if key in owners:
            return owners[key]
    same_numbers = [key for key in owners if re.findall(r"\d+", key) == re.findall(r"\d+", bare)]
    alike = [key for key in same_numbers if key.count(" ") == bare.count(" ")]
    return owners.get(closest(bare, alike, _SPELLING) or "")
