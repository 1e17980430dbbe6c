"""Families: drawn tiles that are moved copies of one another.

There is one kind of fact, "B is A moved by g". Walking the facts gives each tile a pose, the move from the family's
first tile. Each closed loop adds to that tile's symmetry, and a variant is a coset of the symmetry.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from ..base.errors import InputError, listing, tag_error
from .group import IDENTITY, Rotation, generated_by


@dataclass(frozen=True)
class Fact:
    source: str
    rotation: Rotation
    target: str
    wording: str
    """The declaration as its author would know it."""


@dataclass(frozen=True, eq=False)
class Family:
    poses: dict[str, Rotation]
    symmetry: frozenset[Rotation] = frozenset([IDENTITY])

    def coset(self, pose: Rotation) -> Rotation:
        """The one pose that stands for all that look like `pose`."""
        return pose if len(self.symmetry) == 1 else min(same.then(pose) for same in self.symmetry)

    def twins(self) -> tuple[str, str] | None:
        """Two drawn tiles that the facts make one and the same."""
        cosets = {tile: self.coset(pose) for tile, pose in self.poses.items()}
        return next(((a, b) for a, b in combinations(cosets, 2) if cosets[a] == cosets[b]), None)


def symmetries_of(family: Family, tile: str) -> list[Rotation]:
    """What leaves one of its tiles unchanged as that is drawn, but for the identity."""
    pose = family.poses[tile]
    return [pose.inverse().then(same).then(pose) for same in sorted(family.symmetry - {IDENTITY})]


def find_families(facts: Sequence[Fact]) -> list[Family]:
    families = list(_walk(facts))
    for family in families:
        if family.twins():
            raise _conflict([fact for fact in facts if fact.source in family.poses])
    return families


def _walk(facts: Sequence[Fact]) -> Iterator[Family]:
    moves: dict[str, list[tuple[Rotation, str]]] = defaultdict(list)
    for fact in facts:
        moves[fact.source].append((fact.rotation, fact.target))
        moves[fact.target].append((fact.rotation.inverse(), fact.source))
    seen: set[str] = set()
    for first in moves:
        if first in seen:
            continue
        poses, loops, queue = {first: IDENTITY}, set(), [first]
        for tile in queue:
            for rotation, other in moves[tile]:
                pose = poses[tile].then(rotation)
                if other in poses:
                    loops.add(pose.then(poses[other].inverse()))
                else:
                    poses[other] = pose
                    queue.append(other)
        seen.update(poses)
        yield Family(poses, generated_by(loops))


def _conflict(facts: list[Fact]) -> InputError:
    """Names only declarations that the conflict needs."""

    def twins_in(kept: list[Fact]) -> tuple[str, str] | None:
        return next(filter(None, (family.twins() for family in _walk(kept))), None)

    # A family has at most twelve drawings, so a short prefix already clashes, however many facts there are.
    facts = list(dict.fromkeys(facts))
    facts = next(facts[:size] for size in (2**n for n in range(32)) if twins_in(facts[:size]))
    for fact in list(facts):
        rest = [other for other in facts if other is not fact]
        if twins_in(rest):
            facts = rest
    first, second = twins_in(facts) or ("", "")
    wordings = listing(dict.fromkeys(fact.wording for fact in facts), most=12)
    return tag_error(
        facts[0].source,
        "wfc_becomes",
        f"these declarations make '{first}' and '{second}' the same tile in the same pose: {wordings}. "
        "Correct or remove one of them.",
    )
