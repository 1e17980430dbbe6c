"""The sockets of corner modules: faces join if the same corners are solid and their outlines nearly meet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...geometry.rays import seen_from_above
from ...geometry.surface import Surface
from ...grid.cell_shape import SQUARE
from ...problem.sockets import AIR, Label, Socket
from ...rotation.group import Rotation, allowed_group
from ...tiles.piece_tags.blocks import CORNERS, INSIDE
from ..profiles.buried import exposed
from ..profiles.profile import Profile, cut, face_axes

_NEAR = {True: 0.035, False: 0.06}
"""Of a cell, for sides and for ends. A step between floors shows at once, but a cornice hides one between storeys."""
_FAR = 0.3
"""Of a cell: distances count no further, so that a stray line weighs no more than a wrong one."""
_SPECK = 0.2
"""Of a cell: an outline this small, on a face that is all solid, is a marker."""
_STEPS = np.linspace(-0.45, 0.45, 13)
_PROBES = (_STEPS[:, None] + 1j * _STEPS).ravel()
_RAYS = np.exp(2j * np.pi * (np.arange(128) + 0.37) / 128)[:, None]
_CORNERS = np.array([-0.5 + 0.5j, 0.5 + 0.5j, 0.5 - 0.5j, -0.5 - 0.5j])
_ALL = np.ones(4, np.bool_)
_SIDE_NAMES = {
    **{"0000": "span", "0011": "floor", "1100": "ceiling", "0110": "wall", "0001": "edge", "0100": "overhang"},
    **{"0111": "foot", "1101": "soffit", "0101": "cross", "1111": "opening"},
}
_END_NAMES = ("post", "corner", "storey", "nook", "shaft")
"""By how many of the corners are solid."""


class Print(NamedTuple):
    """What is compared of one face."""

    solid: Bools
    """At `_CORNERS`."""
    distances: Floats
    """From `_PROBES` to the outline."""
    indoors: bool = False

    @property
    def bare(self) -> bool:
        return bool(self.distances.min() == _FAR) and not self.indoors

    def moved(self, rotation: Rotation) -> Print:
        corners, probes = _sources(rotation)
        return Print(self.solid[corners], self.distances[probes], self.indoors)

    def gap(self, other: Print) -> float:
        """How far apart the outlines run on the whole, or half of what they do at the worst spot."""
        if self.indoors != other.indoors or (self.solid != other.solid).any():
            return np.inf
        apart = np.abs(self.distances - other.distances)[np.minimum(self.distances, other.distances) < _FAR]
        return float(max(apart.mean(), apart.max() / 2)) if len(apart) else 0.0


def face_prints(surface: Surface, solid: Bools, indoors: bool) -> list[Print]:
    """For the six faces of a module that lies about the middle of a cell 1 each way. A room counts as solid."""
    prints = []
    for face in SQUARE.faces:
        axes = face_axes(SQUARE, face)
        across, up, out = ((np.array(CORNERS) - 0.5) @ axes).T
        flags = solid[[np.argmin(np.abs(across + 1j * up - corner) - out) for corner in _CORNERS]]
        lines = _outline(surface, axes, indoors or bool(flags.all()))
        if not indoors:
            prints.append(Print(flags, _distances(lines)))
        elif face == SQUARE.top:
            prints.append(Print(_ALL, _distances(lines[:0])))
        else:
            # A room runs on through the face, where a door or a window is only a hole in it.
            room = not flags.any() or (face < SQUARE.sides and bool((np.abs(lines.real) > 0.49).any()))
            prints.append(Print(_ALL, _distances(lines), room))
    return prints


def label_prints(prints: Sequence[Print], sides: bool) -> list[Socket]:
    """One socket for each. The commonest outline of a kind stands for it."""
    group = allowed_group(1 if sides else 4, mirror=True)
    keys = [min(_key(each.moved(pose)) for pose in group) for each in prints]
    common = Counter(keys)
    known: list[tuple[Print, Label]] = []
    sockets = [AIR] * len(prints)
    for number in sorted(range(len(prints)), key=lambda number: (-common[keys[number]], keys[number])):
        each = prints[number]
        if each.bare and len(set(each.solid)) == 1:
            sockets[number] = frozenset([Label(INSIDE)]) if each.solid.all() else AIR
            continue
        if all(each.gap(other) > _NEAR[sides] for other, _ in known):
            first = min((each.moved(pose) for pose in group), key=_key)
            name = _fresh_name(first, sides, {label.name for _, label in known})
            start = Label(name, ">") if sides else Label(name, "", Rotation())
            known += [(first.moved(pose), start.turned(pose)) for pose in group]
        name = min(known, key=lambda pair: each.gap(pair[0]))[1].name
        fitting = [label for other, label in known if label.name == name and each.gap(other) <= _NEAR[sides]]
        sockets[number] = frozenset([Label(name)] if len(fitting) == len(group) else fitting)
    return sockets


def _outline(surface: Surface, axes: Floats, buried: bool) -> Floats:
    """`[n, 2]` complex: without the lines that run along the face's border, or lie within the solid."""
    profile = cut(surface, axes, axes[:, 2] / 2)
    for outwards in (1, 1j, -1, -1j):
        profile = profile.before(outwards, 0.5)
        profile = profile.only(~profile.along(outwards, 0.5))
    if axes[2, 2] and profile.through.any() and _is_ornament(surface, profile):
        profile = profile.only(~profile.through)
    lines = exposed(profile).lines
    if buried and len(lines):
        lines = _innermost(lines)
        return lines[:0] if max(np.ptp(lines.real), np.ptp(lines.imag)) < _SPECK else lines
    return lines


def _is_ornament(surface: Surface, profile: Profile) -> bool:
    """Whether what goes on through an end needs nothing to meet it, as a keystone or a lantern does not."""
    middle = profile.lines.mean()
    height, triangle = seen_from_above(surface, [(middle.real, middle.imag)])
    return bool(not profile.through.all() or (height[0] > 0.5 and surface.normals[triangle[0], 2] > 0))


def _innermost(lines: Floats) -> Floats:
    """Those seen from the middle of the face. Of a hole in a wall, only the hole shows, and not what frames it."""
    starts, steps = lines[:, 0], lines[:, 1] - lines[:, 0]
    turn = (_RAYS.conj() * steps).imag
    turn[np.abs(turn) < 1e-12] = np.nan
    distance, along = (starts.conj() * steps).imag / turn, (starts.conj() * _RAYS).imag / turn
    distance = np.where((distance > 0) & (along >= 0) & (along <= 1), distance, np.inf)
    seen = np.unique(distance.argmin(axis=1)[np.isfinite(distance.min(axis=1))])
    return lines[seen] if len(seen) else lines


def _distances(lines: Floats) -> Floats:
    starts, steps = lines[:, 0], lines[:, 1] - lines[:, 0]
    apart = _PROBES[:, None] - starts
    nearest: Floats = np.abs(apart - (apart / steps).real.clip(0, 1) * steps).min(axis=1, initial=_FAR)
    return nearest


@cache
def _sources(rotation: Rotation) -> tuple[Ints, Ints]:
    """For each corner and each probe, the one that the rotation brings there."""

    def sources(points: Floats) -> Ints:
        x, y = rotation.matrix() @ np.array([points.real, points.imag])
        return np.abs(points[:, None] - (x + 1j * y)).argmin(axis=1)  # type: ignore[no-any-return]

    return sources(_CORNERS), sources(_PROBES)


def _key(each: Print) -> tuple[bool, bytes, bytes]:
    return each.indoors, each.solid.tobytes(), np.rint(each.distances * 50).astype(np.int8).tobytes()


def _fresh_name(first: Print, sides: bool, taken: set[str]) -> str:
    flags = "".join("01"[flag] for flag in first.solid.tolist())
    stem = "room" if first.indoors else _SIDE_NAMES[flags] if sides else _END_NAMES[flags.count("1")]
    return next(name for n in count(1) if (name := f"{stem}_{n}" if n > 1 else stem) not in taken)
