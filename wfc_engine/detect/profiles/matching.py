"""Sorts profiles into kinds: those that are the same but for a turn or a mirror."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...rotation.group import IDENTITY, Rotation, generated_by
from .profile import Points, Profile

SAME = 0.005
"""Of a cell's width: profiles that stay this close are one. Real kerbs are as low as three times this."""

_PROBES = 0.8 * np.sqrt(np.linspace(0.01, 1, 40)) * np.exp(2.39996j * np.arange(40))
_SPACING = 1 / 40
_MOST_SAMPLES = 600


class Match(NamedTuple):
    """A profile is its kind's first one, moved by `pose`."""

    kind: int
    pose: Rotation


class Catalogue:
    def __init__(self, group: Sequence[Rotation]) -> None:
        self.group = group
        self.firsts: list[Profile] = []
        self.symmetries: list[frozenset[Rotation]] = []
        self._posed: list[tuple[Match, Profile]] = []
        self._known: dict[bytes, Match] = {}
        self._prints = np.zeros((0, len(_PROBES)))

    def add(self, profile: Profile) -> Match:
        if profile.key not in self._known:
            misses = np.abs(self._prints - fingerprint(profile)).max(axis=1)
            near = (self._posed[index] for index in np.flatnonzero(misses <= SAME))
            found = next((match for match, posed in near if alike(profile, posed)), None)
            self._known[profile.key] = found or self._new_kind(profile)
        return self._known[profile.key]

    def _new_kind(self, profile: Profile) -> Match:
        # The pose that counts as unturned is chosen by shape, so the order of the pieces has no say.
        moved = {pose: profile.moved(pose) for pose in self.group}
        prints = {pose: fingerprint(each) for pose, each in moved.items()}
        upright = min(self.group, key=lambda pose: round(prints[pose].sum(), 3))
        close = (g for g in self.group if np.abs(prints[upright.then(g)] - prints[upright]).max() <= SAME)
        symmetry = generated_by(g for g in close if g == IDENTITY or alike(moved[upright], moved[upright.then(g)]))
        poses = sorted({min(same.then(pose) for same in symmetry) for pose in self.group})
        kind = len(self.firsts)
        self.firsts.append(moved[upright])
        self.symmetries.append(symmetry)
        self._posed += [(Match(kind, pose), moved[upright.then(pose)]) for pose in poses]
        self._prints = np.vstack([self._prints, *(prints[upright.then(pose)] for pose in poses)])
        return Match(kind, min(same.then(upright.inverse()) for same in symmetry))


def fingerprint(profile: Profile) -> Floats:
    """Distances from fixed points. Those of two profiles differ by no more than the profiles do."""
    nearest: Floats = _distances(_PROBES, profile).min(axis=1, initial=1000.0)
    return nearest


def alike(first: Profile, second: Profile) -> bool:
    if not (len(first) and len(second)):
        return len(first) == len(second)
    return first.key == second.key or (_lies_on(first, second) and _lies_on(second, first))


def _lies_on(first: Profile, second: Profile) -> bool:
    """Whether all along `first` there is a line of `second` with the same paint, and the solid on the same side."""
    counts = np.minimum(np.ceil(first.lengths / _SPACING).astype(np.intp), _MOST_SAMPLES) + 1
    line = np.repeat(np.arange(len(first)), counts)
    share = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line]) / (counts[line] - 1)
    line, share = (each[:: 1 + len(each) // _MOST_SAMPLES] for each in (line, share))
    steps, others = np.diff(first.lines)[line, 0], np.diff(second.lines)[:, 0]
    sample, other = np.nonzero(_distances(first.lines[line, 0] + share * steps, second) <= SAME)
    steps, others = steps[sample], others[other]
    facing = ((steps * others.conj()).real > -0.5 * np.abs(steps * others)) | (np.abs(steps) < SAME)
    agree = facing & (first.paints[line[sample]] == second.paints[other])
    return bool(np.bincount(sample[agree], minlength=len(line)).all())


def _distances(points: Points, profile: Profile) -> Floats:
    """`[points, lines]`"""
    offsets, steps = points[:, None] - profile.lines[:, 0], np.diff(profile.lines)[:, 0]
    distances: Floats = np.abs(offsets - (offsets / steps).real.clip(0, 1) * steps)
    return distances
