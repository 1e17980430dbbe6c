"""What each face of each variant offers and forbids, worked out from the tags of a family."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from ..cells import CellShape
from ..errors import InputError, tag_error
from ..rotation.families import Family
from ..rotation.group import IDENTITY, Rotation, turned_faces
from ..rotation.tile_rotation import TileRotation, Variant
from . import sockets
from .names import Names
from .sockets import AIR, Socket, socket_text
from .tags import FaceLists, Tags

Value = TypeVar("Value")

Target = tuple[Family, Rotation | None]
"""One coset of a family, or all of it."""
Lists = tuple[frozenset[Target] | None, ...]
"""For each face, the tiles listed; None where the face has no list."""


@dataclass(frozen=True)
class Faces:
    sockets: tuple[Socket, ...]
    only: Lists
    never: Lists


def shared_value(family: Family, tag: str, stated: Callable[[str], Value | None]) -> Value | None:
    """The value that the family's tiles state for a tag. Those that state one must agree."""
    values = {tile: value for tile in family.poses if (value := stated(tile)) is not None}
    first = next(iter(values), None)
    for tile, value in values.items():
        if first is not None and value != values[first]:
            raise tag_error(
                tile,
                tag,
                f"it disagrees with '{first}', of which wfc_becomes makes it a turned copy. "
                "Delete the tag from one of them, which then inherits it, or correct wfc_becomes.",
            )
    return None if first is None else values[first]


class FaceReader:
    """Brings every tile's tags into the pose of its family's first tile, and from there into each variant's."""

    def __init__(self, tags: Mapping[str, Tags], rotation: TileRotation, names: Names, shape: CellShape) -> None:
        self._tags, self._rotation, self._names, self._shape = tags, rotation, names, shape
        self._no_lists: Lists = (None,) * len(shape.faces)

    def read(self, family: Family, variants: list[Variant]) -> list[Faces]:
        tags = self._tags
        sides = shared_value(family, "wfc_sides", lambda tile: self._sides(family, tile))
        top = shared_value(family, "wfc_top", lambda tile: _vertical(family, tile, tags[tile].top))
        bottom = shared_value(family, "wfc_bottom", lambda tile: _vertical(family, tile, tags[tile].bottom))
        only = shared_value(family, "wfc_neighbors", lambda t: self._lists(t, "wfc_neighbors", tags[t].neighbors))
        never = shared_value(family, "wfc_never", lambda t: self._lists(t, "wfc_never", tags[t].never))
        all_sockets = (*(sides or (AIR,) * self._shape.sides), top or AIR, bottom or AIR)
        poses = (family.poses[variant.tile].then(variant.rotation) for variant in variants)
        return [
            Faces(self._turn_sockets(all_sockets, pose), self._turn_lists(only, pose), self._turn_lists(never, pose))
            for pose in poses
        ]

    def _sides(self, family: Family, tile: str) -> tuple[Socket, ...] | None:
        drawn = self._tags[tile].sides
        if drawn is None:
            return None
        pose = family.poses[tile]
        for same in sorted(family.symmetry - {IDENTITY}):
            own = pose.inverse().then(same).then(pose)
            if self._turn_sockets(drawn, own) != drawn:
                raise self._asymmetry_error(tile, drawn, own)
        return self._turn_sockets(drawn, pose.inverse())

    def _asymmetry_error(self, tile: str, drawn: tuple[Socket, ...], symmetry: Rotation) -> InputError:
        letter = self._tags[tile].symmetry
        tag, claim = ("wfc_becomes", "its declarations say") if letter == "F" else ("wfc_symmetry", f"{letter} says")
        before, after = (" ".join(map(socket_text, sides)) for sides in (drawn, self._turn_sockets(drawn, symmetry)))
        return tag_error(
            tile,
            tag,
            f"{claim} that {symmetry} leaves the tile unchanged, but it turns the sides '{before}' into '{after}'. "
            f"Correct {tag} or wfc_sides.",
        )

    def _lists(self, tile: str, tag: str, lists: FaceLists | None) -> Lists | None:
        if lists is None:
            return None
        try:
            drawn = tuple(self._targets(lists, face) for face in self._shape.faces)
        except InputError as error:
            raise tag_error(tile, tag, error) from None
        family = self._rotation.family(tile)
        # A list on a symmetric tile holds on every face that the symmetry carries it to.
        images = [self._turn_lists(drawn, family.poses[tile].inverse().then(same)) for same in family.symmetry]
        listed = ([targets for targets in on_face if targets is not None] for on_face in zip(*images, strict=True))
        return tuple(frozenset().union(*targets) if targets else None for targets in listed)

    def _targets(self, lists: FaceLists, face: int) -> frozenset[Target] | None:
        if face not in lists:
            return None
        targets: set[Target] = set()
        for mention in map(self._names.resolve, lists[face]):
            family = self._rotation.family(mention.tile)
            pose = mention.rotation and family.coset(family.poses[mention.tile].then(mention.rotation))
            targets.add((family, pose))
        return frozenset(targets)

    def _turn_sockets(self, drawn: tuple[Socket, ...], rotation: Rotation) -> tuple[Socket, ...]:
        sources = turned_faces(rotation.inverse(), self._shape)[: len(drawn)]
        return tuple([sockets.turned(drawn[source], rotation) for source in sources])

    def _turn_lists(self, lists: Lists | None, rotation: Rotation) -> Lists:
        if lists is None:
            return self._no_lists
        moved = (lists[source] for source in turned_faces(rotation.inverse(), self._shape))
        return tuple(
            targets and frozenset((family, pose and family.coset(pose.then(rotation))) for family, pose in targets)
            for targets in moved
        )


def _vertical(family: Family, tile: str, socket: Socket | None) -> Socket | None:
    """A socket on a symmetric tile has that symmetry too."""
    if socket is None:
        return None
    back = family.poses[tile].inverse()
    return frozenset().union(*(sockets.turned(socket, back.then(same)) for same in family.symmetry))
