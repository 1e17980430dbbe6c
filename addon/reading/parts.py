"""Tells what each object in a piece is: its body, a part that moves, a collider, a level of detail or a marker."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import Collection, Object

from wfc_engine.base.text import folded
from wfc_engine.interface import ATTACHED, detail_level, is_collider, is_marker, moving_role, split_hint, words_of

from ..tags.properties import get_tag
from .looks import game_properties, look_of

_SHAPED = {"MESH", "CURVE", "FONT", "SURFACE", "META"}


def roles_in(family: list[Object]) -> dict[Object, tuple[Object, str]]:
    """For each object of a piece, also in instanced collections, the object that heads its part, and that part's role.

    `family` is the piece, then what hangs from it, parents first. The body's role is empty, and `hidden` is left out.
    """
    piece = family[0]
    if len(family) == 1 and not piece.instance_collection:
        return {piece: (piece, "")}
    hidden = {obj: _is_hidden(obj, piece) for obj in family}
    for obj in family:
        hidden = dict(_instanced(obj.instance_collection, hidden[obj])) | hidden
    parents = {obj.parent for obj in hidden}
    roles = {obj: _unseen_role(obj, obj in parents) for obj in hidden if obj != piece}
    shapes = [obj for obj in hidden if obj.type in _SHAPED and not hidden[obj] and roles.get(obj) != "collider"]
    finest = min((detail_level(obj.name) for obj in shapes), default=0)
    roles |= {obj: "" for obj in shapes if roles.get(obj) == "lod" and detail_level(obj.name) == finest > 0}
    seen = [obj for obj in shapes if not roles.get(obj)]
    body = piece if piece in seen else max(seen, key=lambda obj: obj.dimensions.length, default=piece)
    found = {piece: (piece, "")}

    def settle(obj: Any) -> tuple[Object, str]:
        if obj not in found:
            head, role = settle(obj.parent) if obj.parent in hidden else found[piece]
            if roles[obj]:
                found[obj] = obj, roles[obj]
            elif role in ("collider", "lod"):
                found[obj] = head, role
            elif hidden[obj]:
                found[obj] = obj, "hidden"
            elif obj != body and obj.type in _SHAPED and (own := _seen_role(obj, head if role else body)):
                found[obj] = obj, own
            else:
                found[obj] = (head, role) if role in ("door", "part") and obj != body else found[piece]
        return found[obj]

    return {obj: settle(obj) for obj in hidden}


def stated_role(obj: Object) -> str:
    return folded(str(get_tag(obj, "wfc_role")))


def is_placed_apart(part: Object) -> bool:
    """A door that is tagged as one is a piece in its own right, which a level hangs in its doorway."""
    return stated_role(part) == "door"


def _unseen_role(obj: Any, has_children: bool) -> str:
    if role := stated_role(obj):
        return role if role in ATTACHED else ""
    if obj.type == "EMPTY" and not (obj.instance_collection or has_children):
        return "" if words_of(obj.name) == ("group",) else "marker"  # exporters leave empty groups behind
    if is_collider(obj.name):
        return "collider"
    if obj.type not in _SHAPED:
        return ""
    if detail_level(obj.name):
        return "lod"
    materials = [slot.material.name for slot in obj.material_slots if slot.material]
    return "marker" if is_marker(obj.name, materials, obj.dimensions[:]) else ""


def _seen_role(obj: Object, bearer: Object) -> str:
    """It is merged into what bears it, unless a game would move it or something of its own would be lost."""
    if role := stated_role(obj):
        return role if role in ("door", "part") else ""
    animated = obj.animation_data and obj.animation_data.action
    differs = look_of(obj) != look_of(bearer) or split_hint(obj.name)[1] or game_properties(obj)
    return moving_role(obj.name) or ("part" if animated or differs else "")


def _is_hidden(part: Object, piece: Object) -> bool:
    """A child that does not render, such as a Boolean's cutter. Hiding a whole piece from renders hides no part."""
    if part == piece or not (part.hide_render or _in_hidden_collections(part)):
        return False
    alike = piece.hide_render if part.hide_render else _in_hidden_collections(piece)
    return not alike or part.display_type in {"WIRE", "BOUNDS"}


def _in_hidden_collections(obj: Object) -> bool:
    return bool(obj.users_collection) and all(map(_hides, obj.users_collection))


def _hides(collection: Collection) -> bool:
    above = [each for each in bpy.data.collections if each.children.get(collection.name) == collection]
    return collection.hide_render or (bool(above) and all(map(_hides, above)))


def _instanced(collection: Collection | None, hidden: bool) -> Iterator[tuple[Object, bool]]:
    """Each object in an instanced collection, however deep, and whether it is hidden from renders there."""
    for child in collection.children if collection else ():
        yield from _instanced(child, hidden or child.hide_render)
    for obj in collection.objects if collection else ():
        yield from _instanced(obj.instance_collection, hidden or obj.hide_render)
        yield obj, hidden or obj.hide_render
