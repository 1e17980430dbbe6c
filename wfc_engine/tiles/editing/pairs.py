"""Two variants that touch: how they are named, why they may, and the list entry that would part them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...base.errors import InputError, listing
from ...grid.cell_shape import CellShape
from ...problem.sockets import joins, socket_text
from ...rotation.group import IDENTITY, Rotation, turned_faces
from ..names import Mention
from ..phrases import face_word
from ..spans import ORIGIN
from ..tags import read_faces
from ..tileset import TileSet

_PART = re.compile(r"(.*?)\s*\(part\s*([0-9]{1,6})\)\s*", re.IGNORECASE | re.DOTALL)


class Pair(NamedTuple):
    """The variant `far` lies across `face` of the variant `near`."""

    near: int
    face: int
    far: int


def read_face(text: str, shape: CellShape) -> int:
    try:
        (face,) = read_faces(text, shape)
    except ValueError:
        raise InputError(f"'{text}' is not a face. Use {listing(shape.face_names, most=8, last='or')}.") from None
    return face


def read_variant(kit: TileSet, text: str, face: int) -> tuple[int, Mention]:
    """`Door`, `Door!90` or `Hall!90 (part 2)`. With no part, a big tile's first that has `face` on the outside."""
    part = None if kit.names.find(text) else _PART.fullmatch(text)
    mentions = kit.names.read(part[1] if part else text)
    if len(mentions) != 1:
        raise InputError(f"Name one tile, such as {next(iter(kit.tags))}, not '{text}'.")
    numbers = kit.numbers(Mention(mentions[0].tile, mentions[0].rotation or IDENTITY))
    outer = {place: n for place, n in enumerate(numbers, 1) if face not in kit.faces[n].inner}
    if part and int(part[2]) not in outer:
        where = face_word(kit.cell_shape, face)
        raise InputError(f"'{text}' is not on the tile's {where}. Use part {listing(outer, last='or')}.")
    return outer[int(part[2]) if part else min(outer)], mentions[0]


def exact_name(kit: TileSet, variant: int) -> str:
    """Text that `read_variant` reads as this variant and no other."""
    pose, cell = kit.poses[variant], kit.drawn_cells[variant]
    part = "" if cell == ORIGIN else kit.variants[variant].removeprefix(pose.name)
    whole = str(Mention(pose.tile, pose.rotation))
    # Another tile may be named just as this one turned.
    return f'"{pose.tile}"{pose.rotation}{part}' if whole in kit.tags else f"{whole}{part}"


def is_allowed(kit: TileSet, pair: Pair) -> bool:
    rules = kit.rules
    return bool(rules.across(kit.cell_shape, pair.face)[rules.kind_of[pair.near], rules.kind_of[pair.far]])


def fitting(kit: TileSet, variant: int, face: int) -> list[Pair]:
    rules = kit.rules
    fits = rules.across(kit.cell_shape, face)[rules.kind_of[variant]][rules.kind_of]
    return [Pair(variant, face, far) for far in np.flatnonzero(fits).tolist()]


def why(kit: TileSet, pair: Pair) -> str:
    near, face, far = pair
    back, names = kit.cell_shape.opposite(face), kit.variants
    ours, theirs = kit.faces[near].sockets[face], kit.faces[far].sockets[back]
    sockets = (
        f"{names[near]} has '{socket_text(ours)}' on its {face_word(kit.cell_shape, face)}, and "
        f"{names[far]} has '{socket_text(theirs)}' on its {face_word(kit.cell_shape, back)}."
    )
    if not joins(ours, theirs):
        return f"Not allowed: {sockets} Those do not join."
    lists = [*_listed(kit, pair), *_listed(kit, Pair(far, back, near))]
    verdict = "Allowed" if is_allowed(kit, pair) else "Not allowed"
    return " ".join([f"{verdict}: {sockets} Those join.", *(dict.fromkeys(lists) or ["No list keeps them apart."])])


def never_entries(kit: TileSet, pair: Pair, any_turn: bool) -> Iterator[tuple[str, int, Mention]]:
    """Each tile whose `wfc_never` must change to forbid a pair, with the face and the name to add.

    A family's lists must agree, so those are all its tiles that have one.
    """
    near, far = kit.poses[pair.near], kit.poses[pair.far]
    poses = kit.rotation.family(near.tile).poses
    one_look = all(kit.rotation.variant(far.tile, turn) == far for turn in kit.rotation.group)
    for holder in [tile for tile in poses if kit.tags[tile].never is not None] or [near.tile]:
        back = move_to(kit, holder, pair.near).inverse()
        turn = None if any_turn or one_look else far.rotation.then(back)
        yield holder, turned_faces(back, kit.cell_shape)[pair.face], Mention(far.tile, turn)


def move_to(kit: TileSet, tile: str, variant: int) -> Rotation:
    """From a drawn tile to a variant of its family."""
    pose, poses = kit.poses[variant], kit.rotation.family(tile).poses
    return poses[tile].inverse().then(poses[pose.tile]).then(pose.rotation)


def _listed(kit: TileSet, pair: Pair) -> Iterator[str]:
    faces, owner, other = kit.faces[pair.near], kit.poses[pair.near].tile, kit.poses[pair.far]
    called = {other, kit.rotation.family(other.tile)}
    if (only := faces.only[pair.face]) is not None:
        yield f"The wfc_neighbors of {owner} {'names' if called & only else 'leaves out'} {other.name}."
    if called & (faces.never[pair.face] or frozenset()):
        yield f"The wfc_never of {owner} names {other.name}."
