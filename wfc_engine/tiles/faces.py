"""What each face of each variant offers and forbids, worked out from the tags of a family."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import NamedTuple, TypeVar

from ..base.arrays import Cell
from ..base.errors import InputError, listing, tag_error
from ..grid.cell_shape import CellShape
from ..problem import sockets
from ..problem.sockets import AIR, Label, Socket
from ..rotation.families import Family, symmetries_of
from ..rotation.group import IDENTITY, Rotation, generated_by, turned_faces
from ..rotation.letters import LETTERS
from ..rotation.tile_rotation import TileRotation, Variant
from .names import Names
from .socket_tags import sockets_text
from .spans import ONE_CELL, Span, face_sources, outer_faces
from .tags import FaceLists, Tags

Value = TypeVar("Value")

Sockets = tuple[Socket, ...]
Target = Family | Variant
Lists = tuple[frozenset[Target] | None, ...]
"""For each face, the tiles listed; None where the face has no list."""


class Faces(NamedTuple):
    sockets: tuple[Socket, ...]
    only: Lists
    never: Lists
    inner: frozenset[int] = frozenset()
    """For a part of a big tile, the faces where the tile goes on. Each has a socket that only the next part joins."""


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


def family_span(family: Family, tags: Mapping[str, Tags]) -> Span:
    """As the family's first tile stands."""

    def stated(tile: str) -> Span | None:
        span = tags[tile].span
        return span and span.turned(family.poses[tile].inverse())

    return shared_value(family, "wfc_span", stated) or ONE_CELL


class FaceReader:
    """Brings every tile's tags into the pose of its family's first tile, and from there into each variant's."""

    def __init__(self, tags: Mapping[str, Tags], rotation: TileRotation, names: Names, shape: CellShape) -> None:
        self._tags, self._rotation, self._names, self._shape = tags, rotation, names, shape
        self._no_lists: Lists = (None,) * len(shape.faces)
        # Kits repeat their sockets, so each is turned once.
        self._socket_turner = cache(self._make_socket_turner)

    def read(self, family: Family, variants: list[Variant]) -> list[Faces]:
        """A big tile gives one entry for each of its cells in each variant, in the order of the drawn tile's cells."""
        tags, span = self._tags, family_span(family, self._tags)
        self._require_symmetric_box(family, span)
        sides_tag = "wfc_geomorph" if any(tags[tile].geomorph for tile in family.poses) else "wfc_sides"
        sides = shared_value(family, sides_tag, lambda tile: self._sides(family, tile, span))
        top = shared_value(family, "wfc_top", lambda t: self._end(family, t, span, "wfc_top", tags[t].top))
        bottom = shared_value(family, "wfc_bottom", lambda t: self._end(family, t, span, "wfc_bottom", tags[t].bottom))
        only = shared_value(family, "wfc_neighbors", lambda t: self._entries(t, "wfc_neighbors", tags[t].neighbors))
        never = shared_value(family, "wfc_never", lambda t: self._entries(t, "wfc_never", tags[t].never))
        no_end = (AIR,) * (span.x * span.y)
        drawn = (*(sides or (AIR,) * (span.ring(self._shape) * span.z)), *(top or no_end), *(bottom or no_end))
        found = []
        for variant in variants:
            pose = family.poses[variant.tile].then(variant.rotation)
            whole = Faces(self._socket_turner(span, pose)(drawn), self._lists(only, pose), self._lists(never, pose))
            found += [whole] if span == ONE_CELL else self._cut(whole, variant, span.turned(family.poses[variant.tile]))
        return found

    def _cut(self, whole: Faces, variant: Variant, drawn: Span) -> list[Faces]:
        shape = self._shape
        outer = dict(zip(outer_faces(drawn.turned(variant.rotation), shape), whole.sockets, strict=True))

        def joint(cell: Cell, face: int) -> Socket:
            doubled = [2 * at + by for at, by in zip(cell, shape.step(face), strict=True)]
            return frozenset([Label(f"{variant.name} {doubled}")])  # no tag can spell a label with a space

        parts = []
        for cell in (drawn.moved(cell, variant.rotation) for cell in drawn.cells()):
            inner = frozenset(face for face in shape.faces if (cell, face) not in outer)
            offered = tuple(joint(cell, face) if face in inner else outer[cell, face] for face in shape.faces)
            only, never = (tuple(None if f in inner else each[f] for f in shape.faces) for each in whole[1:3])
            parts.append(Faces(offered, only, never, inner))
        return parts

    def _require_symmetric_box(self, family: Family, span: Span) -> None:
        if span.x == span.y:
            return
        tile = next((tile for tile in family.poses if self._tags[tile].symmetry != "F"), next(iter(family.poses)))
        own = span.turned(family.poses[tile])
        for same in symmetries_of(family, tile):
            if own.turned(same) != own:
                change = f"its span of {own} into {own.turned(same)}"
                raise self._asymmetry_error(tile, same, "wfc_span", change, lambda g: own.turned(g) == own)

    def _sides(self, family: Family, tile: str, span: Span) -> Sockets | None:
        stated, pose = self._tags[tile].sides, family.poses[tile]
        if stated is None:
            return None
        span = span.turned(pose)
        ring = span.ring(self._shape)
        drawn = _spread(tile, "wfc_sides", stated, ring * span.z, span)

        def unchanged_by(rotation: Rotation) -> bool:
            return span.turned(rotation) == span and self._turn_sides(span, drawn, rotation) == drawn

        for same in symmetries_of(family, tile):
            if not unchanged_by(same):
                before, after = (sockets_text(each, ring) for each in (drawn, self._turn_sides(span, drawn, same)))
                tag = "wfc_geomorph" if self._tags[tile].geomorph else "wfc_sides"
                raise self._asymmetry_error(tile, same, tag, f"the sides '{before}' into '{after}'", unchanged_by)
        return self._turn_sides(span, drawn, pose.inverse())

    def _end(self, family: Family, tile: str, span: Span, tag: str, stated: Sockets | None) -> Sockets | None:
        """A socket on a symmetric tile has that symmetry too. On a big tile, the labels must lie symmetrically."""
        if stated is None:
            return None
        pose, count = family.poses[tile], span.x * span.y
        span = span.turned(pose)
        drawn = _spread(tile, tag, stated, count, span)

        def unchanged_by(rotation: Rotation) -> bool:
            return span.turned(rotation) == span and _names(self._turn_end(span, drawn, rotation)) == _names(drawn)

        for same in symmetries_of(family, tile) if count > 1 else ():
            if not unchanged_by(same):
                before, after = (sockets_text(each, count) for each in (drawn, self._turn_end(span, drawn, same)))
                raise self._asymmetry_error(tile, same, tag, f"'{before}' into '{after}'", unchanged_by)
        views = [self._turn_end(span, drawn, pose.inverse().then(same)) for same in family.symmetry]
        return tuple(frozenset().union(*alike) for alike in zip(*views, strict=True))

    def _asymmetry_error(
        self, tile: str, symmetry: Rotation, at_odds: str, change: str, unchanged_by: Callable[[Rotation], bool]
    ) -> InputError:
        letter = self._tags[tile].symmetry
        if symmetry in generated_by(LETTERS[letter]):
            tag, claim = "wfc_symmetry", f"{letter} says"
            fitting = (name for name, own in LETTERS.items() if all(map(unchanged_by, own)))
            mend = f"Use {listing(fitting, most=10, last='or')}"
        else:
            kin = listing(f"'{name}'" for name in self._rotation.family(tile).poses)
            tag, claim, mend = "wfc_becomes", f"the turns and symmetries declared for {kin} say", "Correct those"
        problem = f"{claim} that {symmetry} leaves the tile unchanged, but it turns {change}."
        return tag_error(tile, tag, f"{problem} {mend}, or correct {at_odds}.")

    def _turn_sides(self, span: Span, sides: Sockets, rotation: Rotation) -> Sockets:
        return self._socket_turner(span, rotation)(sides + (AIR,) * (2 * span.x * span.y))[: len(sides)]

    def _turn_end(self, span: Span, end: Sockets, rotation: Rotation) -> Sockets:
        others = len(outer_faces(span, self._shape)) - len(end)
        return self._socket_turner(span, rotation)((AIR,) * others + end)[others:]

    def _make_socket_turner(self, span: Span, rotation: Rotation) -> Callable[[Sockets], Sockets]:
        rearranged = itemgetter(*face_sources(span, self._shape, rotation))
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
        for mention in (each for listed in lists[face] for each in self._names.expand(listed)):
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


def _spread(tile: str, tag: str, stated: Sockets, count: int, span: Span) -> Sockets:
    """A tile that inherits its span had its tags read as those of one cell."""
    if len(stated) != count and len(set(stated)) > 1:
        raise tag_error(tile, tag, f"wfc_becomes makes it a tile of {span}. Delete the tag, and it is inherited too.")
    return stated if len(stated) == count else stated[:1] * count


def _names(sockets: Sockets) -> list[set[str]]:
    return [{label.name for label in socket} for socket in sockets]
