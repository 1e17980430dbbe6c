"""Sockets that join nothing, or nothing but their own tile."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..base.errors import Finding, closest, listing
from ..grid.cell_shape import CellShape
from ..problem.rules import Rules
from ..problem.sockets import Label
from ..tiles.phrases import face_word

_SHORTEST_TO_MISSPELL = 4

Bordered = dict[str, set[int]]
"""For each tile that a border calls for, the faces that it may turn to the outside. Those need no partner."""


def loose_ends(rules: Rules, shape: CellShape, faces: list[int], bordered: Bordered) -> Iterator[Finding]:
    offers: list[dict[Label, set[str]]] = [defaultdict(set) for _ in shape.faces]
    for variant, sockets in enumerate(rules.sockets or ()):
        for face in faces:
            for label in sockets[shape.opposite(face)]:
                offers[face][label].add(rules.tile(variant))
    reported = set()
    for variant, sockets in enumerate(rules.sockets or ()):
        tile = rules.tile(variant)
        lead = rules.parts.lead[variant] if rules.parts else variant
        for face in faces if rules.name(lead) == tile else ():
            for label in sorted(sockets[face], key=str):
                if (tile, label) not in reported and face not in bordered.get(tile, ()):
                    subject = f"{tile}: the socket '{label}' on its {face_word(shape, face)}"
                    if finding := _fault(subject, tile, label, offers[face]):
                        reported.add((tile, label))
                        yield finding


def _fault(subject: str, tile: str, label: Label, offers: dict[Label, set[str]]) -> Finding | None:
    partners = offers.get(label.partner(), set())
    if not partners <= {tile}:
        return None
    others = sorted((other for other, tiles in offers.items() if tiles != {tile}), key=str)
    namesakes = [f"'{other}'" for other in others if other.name == label.name and _form(other) != _form(label)]
    misspelt = [other.name for other in others if _is_a_slip(label.name, other.name)]
    hint = f" It does not join {listing(namesakes, most=3, last='or')}." if namesakes else ""
    if partners:
        hint = hint or (f" Did you mean '{misspelt[0]}'?" if misspelt else "")
        return Finding("near_miss", f"{subject} joins no other tile.{hint}", tile=tile) if hint else None
    if not hint and (
        near := closest(label.name, {other.name: 0 for other in others if other.name != label.name}, 0.75)
    ):
        hint = f" Did you mean '{near}'?"
    elif not hint and label.hand:
        hint = f" Allow mirrors, or drop the {label.hand} if the profile is symmetric."
    return Finding(
        "no_partner", f"{subject} joins nothing: no tile has '{label.partner()}' to face it.{hint}", tile=tile
    )


def _form(label: Label) -> tuple[bool, bool]:
    return bool(label.hand), label.orientation is not None


def _is_a_slip(word: str, meant: str) -> bool:
    """Two letters swapped, or one left out or added. Names that differ in other ways are often meant to."""
    shorter, longer = sorted((word, meant), key=len)
    if word == meant or len(longer) < _SHORTEST_TO_MISSPELL or not (word + meant).replace("_", "").isalpha():
        return False
    if len(word) == len(meant):
        return any(word[:at] + word[at + 1] + word[at] + word[at + 2 :] == meant for at in range(len(word) - 1))
    return any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
