"""What each face of each variant offers and forbids, worked out from the tags of a family."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import NamedTuple, TypeVar

from ..cells import CellShape
from ..errors import InputError, listing, tag_error
from ..rotation.families import Family
from ..rotation.group import IDENTITY, Rotation, generated_by, turned_faces
from ..rotation.letters import LETTERS
from ..rotation.tile_rotation import TileRotation, Variant
from . import sockets
from .names import Names
from .sockets import AIR, Socket, socket_text
from .tags import FaceLists, Tags

Value = TypeVar("Value")

Target = Family | Variant
Lists = tuple[frozenset[Target] | None, ...]
"""For each face, the tiles listed; None where the face has no list."""


class Faces(NamedTuple):
    sockets: tuple[Socket, ...]
    only: Lists
    never: Lists


@dataclass(frozen=True)
class _Entry:
    """A list's entry while it is being turned: one coset of a family, or all of it. The coset may have no variant."""

    family: Family
    coset: Rotation | None
    named: str = field(compare=False)

    def turned(self, rotation: Rotation) -> _Entry:
        return _Entry(self.family, self.family.coset(self.coset.then(rotation)), self.named) if self.coset else self


_Entries = tuple[frozenset[_Entry] | None, ...]


def shared_value(family: Family, tag: str, stated: Callable[[str], Value | None]) -> Value | None:
    """The value that the family's tiles state for a tag. Those that state one must agree."""
    first, shared = "", None
    for tile in family.poses:
        value = stated(tile)
        if shared is None:
            first, shared = tile, value
        elif value is not None and value != shared:
            raise tag_error(
                tile,
                tag,
                f"it disagrees with '{first}', of which wfc_becomes makes it a turned copy. "
                "Delete the tag from one of them, which then inherits it, or correct wfc_becomes.",
            )
    return shared


class FaceReader:
    """Brings every tile's tags into the pose of its family's first tile, and from there into each variant's."""

    def __init__(self, tags: Mapping[str, Tags], rotation: TileRotation, names: Names, shape: CellShape) -> None:
        self._tags, self._rotation, self._names, self._shape = tags, rotation, names, shape
        self._no_lists: Lists = (None,) * len(shape.faces)
        # Kits repeat their sockets, so each is turned once.
        self._socket_turner = cache(self._make_socket_turner)

    def read(self, family: Family, variants: list[Variant]) -> list[Faces]:
        tags = self._tags
        sides_tag = "wfc_geomorph" if any(tags[tile].geomorph for tile in family.poses) else "wfc_sides"
        sides = shared_value(family, sides_tag, lambda tile: self._sides(family, tile))
        top = shared_value(family, "wfc_top", lambda tile: _vertical(family, tile, tags[tile].top))
        bottom = shared_value(family, "wfc_bottom", lambda tile: _vertical(family, tile, tags[tile].bottom))
        only = shared_value(family, "wfc_neighbors", lambda t: self._entries(t, "wfc_neighbors", tags[t].neighbors))
        never = shared_value(family, "wfc_never", lambda t: self._entries(t, "wfc_never", tags[t].never))
        drawn = (*(sides or (AIR,) * self._shape.sides), top or AIR, bottom or AIR)
        poses = [family.poses[variant.tile].then(variant.rotation) for variant in variants]
        return [
            Faces(self._socket_turner(pose)(drawn), self._lists(only, pose), self._lists(never, pose)) for pose in poses
        ]

    def _sides(self, family: Family, tile: str) -> tuple[Socket, ...] | None:
        drawn = self._tags[tile].sides
        if drawn is None:
            return None
        pose = family.poses[tile]
        for same in sorted(family.symmetry - {IDENTITY}):
            own = pose.inverse().then(same).then(pose)
            if self._turn_sides(drawn, own) != drawn:
                raise self._asymmetry_error(tile, drawn, own)
        return self._turn_sides(drawn, pose.inverse())

    def _asymmetry_error(self, tile: str, drawn: tuple[Socket, ...], symmetry: Rotation) -> InputError:
        letter, geomorph = self._tags[tile].symmetry, self._tags[tile].geomorph
        if symmetry in generated_by(LETTERS[letter]):
            tag, claim = "wfc_symmetry", f"{letter} says"
            fitting = (name for name, own in LETTERS.items() if all(self._turn_sides(drawn, g) == drawn for g in own))
            mend = f"Use {listing(fitting, most=10, last='or')}"
        else:
            kin = listing(f"'{name}'" for name in self._rotation.family(tile).poses)
            tag, claim, mend = "wfc_becomes", f"the turns and symmetries declared for {kin} say", "Correct those"
        before, after = (" ".join(map(socket_text, sides)) for sides in (drawn, self._turn_sides(drawn, symmetry)))
        return tag_error(
            tile,
            tag,
            f"{claim} that {symmetry} leaves the tile unchanged, but it turns the sides '{before}' into '{after}'. "
            f"{mend}, or correct {'wfc_geomorph' if geomorph else 'wfc_sides'}.",
        )

    def _turn_sides(self, sides: tuple[Socket, ...], rotation: Rotation) -> tuple[Socket, ...]:
        return self._socket_turner(rotation)((*sides, AIR, AIR))[:-2]

    def _make_socket_turner(self, rotation: Rotation) -> Callable[[tuple[Socket, ...]], tuple[Socket, ...]]:
        rearranged = itemgetter(*turned_faces(rotation.inverse(), self._shape))
        turned = cache(lambda socket: sockets.turned(socket, rotation))
        return lambda drawn: tuple(map(turned, rearranged(drawn)))

    def _entries(self, tile: str, tag: str, lists: FaceLists | None) -> _Entries | None:
        if lists is None:
            return None
        try:
            drawn = [self._entries_on(lists, face) for face in self._shape.faces]
        except InputError as error:
            raise tag_error(tile, tag, error) from None
        family = self._rotation.family(tile)
        merged: dict[int, set[_Entry]] = {}
        # A list on a symmetric tile holds on every face that the symmetry carries it to.
        for move in map(family.poses[tile].inverse().then, sorted(family.symmetry)):
            for face, entries in zip(turned_faces(move, self._shape), drawn, strict=True):
                if entries is not None:
                    merged.setdefault(face, set()).update(entry.turned(move) for entry in entries)
        return tuple(frozenset(merged[face]) if face in merged else None for face in self._shape.faces)

    def _entries_on(self, lists: FaceLists, face: int) -> list[_Entry] | None:
        if face not in lists:
            return None
        entries = []
        for mention in map(self._names.resolve, lists[face]):
            family = self._rotation.family(mention.tile)
            coset = mention.rotation and family.coset(family.poses[mention.tile].then(mention.rotation))
            entries.append(_Entry(family, coset, mention.tile))
        return entries

    def _lists(self, entries: _Entries | None, rotation: Rotation) -> Lists:
        if entries is None:
            return self._no_lists
        moved = (entries[source] for source in turned_faces(rotation.inverse(), self._shape))
        return tuple(None if listed is None else self._find_targets(listed, rotation) for listed in moved)

    def _find_targets(self, entries: frozenset[_Entry], rotation: Rotation) -> frozenset[Target]:
        return frozenset(filter(None, (self._target(entry, rotation) for entry in entries)))

    def _target(self, entry: _Entry, rotation: Rotation) -> Target | None:
        if entry.coset is None:
            return entry.family
        from_named = entry.family.poses[entry.named].inverse().then(entry.coset).then(rotation)
        variant = self._rotation.variant(entry.named, from_named)
        if variant is None and self._rotation.treatment(entry.named) == "unchanged":
            return self._rotation.variant(entry.named, IDENTITY)
        return variant


def _vertical(family: Family, tile: str, socket: Socket | None) -> Socket | None:
    """A socket on a symmetric tile has that symmetry too."""
    if socket is None:
        return None
    back = family.poses[tile].inverse()
    return frozenset().union(*(sockets.turned(socket, back.then(same)) for same in family.symmetry))
