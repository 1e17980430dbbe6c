"""Looks past what merely happens to touch a face: a branch, a lamp's foot, the eaves of a roof.

An odd profile gives way only to a commoner one that the kit really has, so nothing that pieces share is lost.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ...base.arrays import Floats
from ...rotation.group import Rotation
from ...tiles.spans import ONE_CELL
from .buried import exposed
from .edge_height import columns, skyline
from .faces import Face, Kinds, match_of, pieces_of
from .matching import SAME, alike
from .profile import UNPAINTED, Profile

_DEPTH = 0.2
"""Of a cell. A wall, a kerb or a rail is still there this far behind the face, and decoration is not."""
_WIDEST_BUMP = 1 / 3
_RARE = 10
"""A profile is rare beside one that this many times as many faces have."""


def has_headroom(face: Face) -> bool:
    """Whether something ends at the face above open space, as a lintel or a ceiling does."""
    ending, half = face.outline.only(~face.outline.through), face.cell.half_side
    if not len(ending) or np.ptp(ending.lines.imag) < 10 * SAME:
        return False
    top, ground = (columns(skyline(ending, half, grounded), half)[0] for grounded in (False, True))
    return bool((top - ground > 10 * SAME).mean() > 0.1)


def clear_heights(sides: Sequence[Face]) -> None:
    """Gives each side its edge height for a profile."""
    for face in sides:
        face.profile = skyline(face.outline, face.cell.half_side)
    for faces in Kinds(sides, painted=False).members.values():
        if len(pieces_of(faces)) == 1 or not any(map(_runs_on, faces)):
            for face in faces:
                face.profile = skyline(face.outline, face.cell.half_side, grounded=True)
    kinds = sorted(Kinds(sides, painted=False).members.values(), key=len, reverse=True)
    settled: list[tuple[list[Face], Floats]] = []
    for faces in kinds:
        commoner = [(each, heights) for each, heights in settled if len(each) > len(faces)]
        for face, plain in [(face, _under_bumps(face, faces, commoner)) for face in faces if commoner]:
            face.profile = plain
        settled.append((faces, columns(faces[0].profile, faces[0].cell.half_side)[0]))


def clear_outlines(faces: Sequence[Face]) -> None:
    """Gives each face its outline for a profile."""
    for face in faces:
        if not len(face.profile):
            face.profile = face.solid_outline() or face.profile
    _merge(faces, lambda face: exposed(face.profile), lambda *_: True)
    _merge(faces, _without_overhang, _needs_no_overhang)
    if faces[0].cell.flat:
        _merge(faces, _above_ground, lambda *_: True)
    _merge(faces, _within_borders, _needs_no_border)
    shapes = Kinds(faces, painted=False)
    for face in faces:
        # A post or a wall that simply ends, with nothing made to meet it. A surface with no back must not float.
        open_below = face.direction == face.cell.shape.bottom and not len(face.outline)
        if not (face.is_side or open_below) and face.profile.capped and not shapes.can_meet(shapes.of(face)):
            face.profile = face.profile.only(np.zeros(0, np.intp))


def _runs_on(face: Face) -> bool:
    half = face.cell.half_side
    heights, behind = (columns(each, half)[0] for each in (face.profile, skyline(face.section(_DEPTH), half)))
    highest = heights >= heights.max() - SAME
    return bool((np.abs(behind - heights)[highest] <= SAME).any())


def _under_bumps(face: Face, same: list[Face], commoner: list[tuple[list[Face], Floats]]) -> Profile:
    """The commoner profile that the face has but for a narrow bump, else its own."""
    half = face.cell.half_side
    heights, paints = columns(face.profile, half)

    def agreement(profile: Profile) -> int:
        return int((columns(profile, half)[1] == paints).sum())

    for others, plain in commoner:
        for rise in (heights - plain, heights - plain[::-1]):
            if rise.min() >= -SAME and 0 < (rise > SAME).mean() <= _WIDEST_BUMP and rise.max() < 100:
                if any(map(_runs_on, same)):
                    return face.profile
                fitting = [p for p in _both_ways(others) if (heights - columns(p, half)[0]).min() >= -SAME]
                return max(fitting, key=agreement)
    return face.profile


def _both_ways(faces: list[Face]) -> list[Profile]:
    return [face.profile.moved(Rotation(0, mirror)) for face in faces for mirror in (False, True)]


def _merge(
    faces: Sequence[Face], plainer: Callable[[Face], Profile], allowed: Callable[[list[Face], list[Face]], bool]
) -> None:
    """Of kinds whose plainer readings are the same, the commonest lends its profile to those that are allowed it."""
    hosts: dict[tuple[bool, int, bool], list[Face]] = {}
    read = cache(lambda face: match_of(face, plainer(face).unpainted))
    for same in sorted(
        Kinds(faces, painted=False).members.values(),
        key=lambda same: (_all_big(same), same[0].profile.through.any(), -len(same)),
    ):
        first = same[0]
        solid = first.profile.capped and not len(plainer(first))
        host = hosts.setdefault((first.is_side, read(first).kind, solid), same)
        for face in same if host is not same and allowed(same, host) else ():
            paints = set(face.profile.paints) - {UNPAINTED}
            model = min(host, key=lambda each: len(paints ^ (set(each.profile.paints) - {UNPAINTED})))
            if read(model).kind == read(face).kind:
                face.profile = model.profile.moved(read(model).pose.inverse().then(read(face).pose))


def _without_overhang(face: Face) -> Profile:
    return exposed(face.section(0, overhang=False) if face.profile.through.any() else face.profile)


def _needs_no_overhang(same: list[Face], host: list[Face]) -> bool:
    """Pieces may overlap on purpose. Then what sticks out is shared, and runs on behind the face or is all there is."""
    if host[0].profile.through.any() or len(pieces_of(same)) == 1:
        return not host[0].profile.through.any()
    return len(host[0].profile) > 0 and not any(alike(f.section(_DEPTH).unpainted, f.outline.unpainted) for f in same)


def _needs_no_border(same: list[Face], host: list[Face]) -> bool:
    """What lies along or beyond a face's border is weak evidence, and a big tile has no border between its cells."""
    within = len(_within_borders(same[0])) > 0
    rare = len(host) >= _RARE * len(same)
    return (within and rare) or (_all_big(same) and (within or same[0].profile.capped))


def _above_ground(face: Face) -> Profile:
    """Nobody sees the underside of a flat kit, so some pieces have one and some do not."""
    profile = _within_borders(face)
    lowest = face.surface.box[0, 2] if len(profile) else 0
    return profile.only(~(profile.along(-1j, -lowest) & (np.diff(profile.lines.real)[:, 0] > 0)))


def _all_big(faces: list[Face]) -> bool:
    return all(face.span != ONE_CELL for face in faces)


def _within_borders(face: Face) -> Profile:
    profile = face.profile
    for outwards, limit in face.borders():
        profile = profile.before(outwards, limit)
    return profile
