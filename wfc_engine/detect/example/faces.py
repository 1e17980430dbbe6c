"""The socket on each face of each drawn tile, as the example changes it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...problem.sockets import AIR, Label, Socket, turned
from ...rotation.group import IDENTITY
from ...tiles.names import Mention
from ...tiles.socket_tags import SOCKET_TAGS, sockets_text
from ...tiles.spans import face_sources, outer_faces
from ...tiles.tileset import TileSet
from ..tagging import Written
from .layout import Showing
from .merging import Merges, Naming

_ENOUGH_ALIKE = 3
"""Faces of one shape, all found to be one socket, from which it follows for a face that is never seen."""


@dataclass(eq=False)
class Face:
    tag: str
    before: Socket
    """What it had. Empty for a piece that had no sockets."""
    socket: Socket
    fixed: bool
    """Whether the user has set it."""
    times: int = 0
    """How often the example shows what is across it."""


class Faces:
    """`merges[vertical]` knows which of the labels are one."""

    def __init__(
        self, kit: TileSet, own: Mapping[str, Mapping[str, Any]], shown: Iterable[str], keep: tuple[bool, bool]
    ) -> None:
        """On an axis where `keep[vertical]` is not set, each face of the tiles `shown` starts out joining nothing."""
        self.kit, self._shape = kit, kit.cell_shape
        self.merges = Merges(self._shape.sides, False), Merges(self._shape.sides, True)
        shown = {kin for tile in shown for kin in kit.rotation.family(tile).poses}
        self.of = {tile: list(self._start(tile, own, keep if tile in shown else (True, True))) for tile in kit.tags}
        self._idle = {face for tile in kit.tags.keys() - shown for face in self.of[tile] if not keep[is_end(face)]}
        for tile in kit.tags:
            self._merge_with_kin(tile)

    def shown(self, showing: Showing) -> tuple[Face, Socket]:
        face = self.of[showing.piece][showing.place]
        return face, turned(face.socket, showing.turn)

    def kind(self, face: Face) -> tuple[bool, int]:
        """The same for faces that have been found to be one socket, in any turn."""
        return is_end(face), self.merges[is_end(face)].kind(min(face.socket, key=str))

    def all(self) -> list[Face]:
        """But those of tiles that are not shown, and so keep what they had."""
        return [face for faces in self.of.values() for face in faces if face not in self._idle]

    def seen_kinds(self) -> set[tuple[bool, int]]:
        return {self.kind(face) for face in self.all() if face.times}

    def guess_the_unseen(self) -> None:
        """A face that only ever looks out is like those of its shape, if the example never tells those apart."""
        seen, alike = self.seen_kinds(), defaultdict(list)
        for face in self.all():
            for move in self.merges[is_end(face)].moves if face.before and face.times else ():
                alike[is_end(face), turned(face.before, move)].append((face, min(turned(face.socket, move), key=str)))
        for face in (face for face in self.all() if self.kind(face) not in seen):
            merges, others = self.merges[is_end(face)], alike[is_end(face), face.before]
            if len(dict(others)) >= _ENOUGH_ALIKE and len({merges.find(label) for _, label in others}) == 1:
                merges.merge(min(face.socket, key=str), others[0][1])

    def namings(self, first: Mapping[bool, list[tuple[Label, str]]]) -> tuple[Naming, Naming]:
        """After the labels that come `first`, a socket is called what most of its faces had."""
        found = []
        for vertical, merges in zip((False, True), self.merges, strict=True):
            faces = [face for face in self.all() if is_end(face) == vertical]
            labels = [label for face in faces for label in sorted(face.socket, key=str)]
            used = set(map(merges.find, labels))
            for label in labels:
                merges.ignore_mirrors(label, used)
            wishes = [(label, Label(name)) for label, name in first[vertical]] + _wishes(faces, merges)
            found.append(merges.naming({label for face in faces if face.fixed for label in face.socket}, wishes))
        return found[0], found[1]

    def tags(self, tile: str, namings: tuple[Naming, Naming], with_ends: bool) -> Written:
        span, written = self.kit.spans[tile], {}
        for tag in SOCKET_TAGS if with_ends else SOCKET_TAGS[:1]:
            faces = [face for face in self.of[tile] if face.tag == tag]
            if not (faces[0].fixed or faces[0] in self._idle):
                sockets = [namings[is_end(face)](face.socket) for face in faces]
                written[tag] = sockets_text(sockets, span.x * span.y if is_end(faces[0]) else span.ring(self._shape))
        return written

    def _start(self, tile: str, own: Mapping[str, Mapping[str, Any]], keep: tuple[bool, bool]) -> Iterator[Face]:
        kit, kin = self.kit, self.kit.rotation.family(tile).poses
        stated = {tag.replace("wfc_geomorph", "wfc_sides") for each in kin for tag in own.get(each, ())}
        is_tagged = any(kit.tags[each].sides for each in kin)
        for cell, face in outer_faces(kit.spans[tile], self._shape):
            tag = SOCKET_TAGS[max(face - self._shape.sides + 1, 0)]
            vertical, before = (
                tag != "wfc_sides",
                kit.faces[kit.numbers_at(Mention(tile, IDENTITY), cell)[0]].sockets[face],
            )
            stays = tag in stated or (keep[vertical] and is_tagged)
            socket = before if stays else frozenset([self.merges[vertical].fresh()])
            yield Face(tag, before if is_tagged else frozenset(), socket, tag in stated)

    def _merge_with_kin(self, tile: str) -> None:
        """What a symmetry or a turned copy makes one face is one."""
        family = self.kit.rotation.family(tile)
        head = next(iter(family.poses))
        for same in sorted(family.symmetry):
            move = family.poses[head].inverse().then(same).then(family.poses[tile])
            for face, source in zip(self.of[tile], face_sources(self.kit.spans[head], self._shape, move), strict=True):
                if face.socket is not face.before:
                    (ours,), (theirs,) = face.socket, turned(self.of[head][source].socket, move)
                    self.merges[is_end(face)].merge(ours, theirs)


def is_end(face: Face) -> bool:
    return face.tag != "wfc_sides"


def looks_empty(face: Face) -> bool:
    return face.before == AIR


def _wishes(faces: list[Face], merges: Merges) -> list[tuple[Label, Label]]:
    votes, wishes = Counter[tuple[int, str]](), []
    for face in faces:
        for label in sorted(face.socket, key=str):
            wish = label if face.socket is face.before else min(face.before or [Label("join")], key=str)
            # Only the air is called so. An empty face that it never touches is, as a rule, inside something.
            wish = Label("hidden") if wish.name == "air" and face.socket is not face.before else wish
            votes[merges.kind(label), wish.name] += 1 + face.times
            wishes.append((label, wish))
    return sorted(wishes, key=lambda each: -votes[merges.kind(each[0]), each[1].name])
