"""Gives each kind of face its socket: the user's, else the one it had last time, else a new and readable one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from ..base.text import folded
from ..geometry.surface import Paint
from ..problem.sockets import AIR, Label, Socket, turned
from ..rotation.group import IDENTITY, Rotation
from .profiles.faces import Face, Kind, Kinds
from .profiles.matching import SAME, fingerprint
from .profiles.profile import UNPAINTED, Profile

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


def label_faces(
    kinds: Kinds, palette: Sequence[Paint], own: Mapping[Face, Socket], earlier: Mapping[Face, Socket], taken: set[str]
) -> dict[Face, Socket]:
    """`own` are the user's sockets, and `earlier` those that Detect wrote. A new label is none of `taken`."""
    order = sorted(kinds.members, key=lambda k: (-len(kinds.members[k]), round(fingerprint(kinds.profile(k)).sum(), 3)))
    chosen = {kind: socket for kind in order if (socket := _users(kinds, kind, own, earlier))}
    used = {(kind[0], label.name) for kind, socket in chosen.items() for label in socket}
    for kind in order:
        if kind not in chosen:
            last_time = (each for each in _votes(kinds, kind, earlier) if _suits(kinds, kind, each))
            free = (each for each in last_time if used.isdisjoint((kind[0], label.name) for label in each))
            if socket := AIR if not len(kinds.profile(kind)) else next(free, None):
                chosen[kind] = socket
                used |= {(kind[0], label.name) for label in socket}
    names = taken | {name for _, name in used} | {"air"}
    shown = {int(paint) for kind in order for paint in kinds.profile(kind).paints} - {UNPAINTED}
    words = _telling_words({number: palette[number].name for number in shown})
    for kind in order:
        if kind not in chosen:
            stem = _describe(kinds.profile(kind), kinds.members[kind][0], words)
            name = next(name for n in count(1) if (name := f"{stem}_{n}" if n > 1 else stem) not in names)
            names.add(name)
            chosen[kind] = _socket(kinds, kind, name)
    return {face: turned(chosen[kinds.of(face)], match.pose) for face, match in kinds.matches.items()}


def _users(kinds: Kinds, kind: Kind, own: Mapping[Face, Socket], earlier: Mapping[Face, Socket]) -> Socket | None:
    faces = [face for face in kinds.members[kind] if face in own]
    if not len(kinds.profile(kind)):
        # A socket that was painted on a bare face is meant for that face, and not for all the air in the kit.
        faces = [face for face in faces if face not in earlier]
    # A face that was left as Detect wrote it settles a tie.
    faces.sort(key=lambda face: own[face] != earlier.get(face))
    return next(iter(_votes(kinds, kind, {face: own[face] for face in faces})), None)


def _votes(kinds: Kinds, kind: Kind, sockets: Mapping[Face, Socket]) -> list[Socket]:
    """What the kind's faces are called, as for its unturned pose, the commonest first."""
    back = [(socket, kinds.matches[face].pose.inverse()) for face, socket in sockets.items() if kinds.of(face) == kind]
    votes = Counter(_with_symmetry(turned(socket, pose), kinds.symmetry(kind)) for socket, pose in back)
    return [socket for socket, _ in votes.most_common()]


def _with_symmetry(socket: Socket, symmetry: frozenset[Rotation]) -> Socket:
    return frozenset().union(*(turned(socket, same) for same in symmetry))


def _suits(kinds: Kinds, kind: Kind, socket: Socket) -> bool:
    """Whether an earlier socket says just what a new one would, for the mesh may have changed."""
    fresh = _socket(kinds, kind, min(socket, key=str).name)
    return socket != AIR and any(turned(fresh, pose) == socket for pose in kinds.group(kind))


def _socket(kinds: Kinds, kind: Kind, name: str) -> Socket:
    symmetry = kinds.symmetry(kind)
    if len(symmetry) == len(kinds.group(kind)):
        return frozenset([Label(name)])
    return _with_symmetry(frozenset([Label(name, ">") if kind[0] else Label(name, "", IDENTITY)]), symmetry)


def _describe(profile: Profile, face: Face, words: Mapping[int, str]) -> str:
    """Such as `grass`, `water_dip` or `wall`: the paint nearest the middle, and the form."""
    form = _side_form(profile, face.cell.half_side) if face.is_side else _end_form(profile)
    off_middle = (np.abs(profile.lines.real.sum(axis=1)) - np.abs(np.diff(profile.lines.real)[:, 0])).clip(0, None)
    order = np.lexsort((profile.paints, -profile.lines.imag.sum(axis=1).round(2), off_middle.round(2)))
    material = next((words[paint] for paint in profile.paints[order].tolist() if words.get(paint)), "")
    return form if not material else material if form in ("flat", "block") or form in material else f"{material}_{form}"


def _telling_words(names: Mapping[int, str]) -> dict[int, str]:
    """The ends of materials' names, without the words that all share. A lone material thus says nothing."""
    split = {n: re.findall(r"[^\W_]+", folded(_WORD_BREAK.sub(" ", name))) for n, name in names.items()}
    shared = set.intersection(*map(set, split.values())) if split else set()
    return {n: "_".join([word[:12] for word in words if word not in shared][-2:]) for n, words in split.items()}


def _side_form(profile: Profile, half_side: float) -> str:
    across, up = profile.lines.real, profile.lines.imag
    ends = [up[np.abs(across - edge) <= SAME] for edge in (-half_side, half_side)]
    if np.ptp(up) <= SAME:
        return "flat"
    if not any(map(len, ends)):
        return "ring" if abs(np.diff(profile.lines).sum()) <= SAME else "wall"
    if not all(map(len, ends)):
        return "wall" if np.ptp(up) > 0.5 else "edge"
    left, right = (end.max() for end in ends)
    upward = up[np.diff(across)[:, 0] < -SAME]
    if abs(left - right) > SAME:
        return "step"
    return "ridge" if up.max() > left + SAME else "dip" if upward.min(initial=left) < left - SAME else "block"


def _end_form(profile: Profile) -> str:
    reach = np.maximum(np.abs(profile.lines.real), np.abs(profile.lines.imag))
    return "full" if reach.min() > 0.4 and profile.lengths.sum() > 3 else "post" if reach.max() < 0.45 else "plan"
