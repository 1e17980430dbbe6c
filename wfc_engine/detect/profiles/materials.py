"""Where materials and colours keep faces of one shape apart."""

from __future__ import annotations

import colorsys
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints
from ...geometry.surface import Paint
from ..measure.cell_plan import FLUSH
from .edge_height import columns
from .faces import Face, Kind, Kinds
from .profile import UNPAINTED, Profile, runs

_SAME_COLOUR = 0.1
"""In each of red, green and blue, from 0 to 1."""
_HUES = ("red", "orange", "yellow", "green", "green", "green", "cyan", "blue", "blue", "purple", "pink", "red")


def relax_paints(faces: Sequence[Face]) -> None:
    """Ignores materials where they would cut pieces off from the rest of the kit, or leave a face with no match."""
    shapes, painted = Kinds(faces, painted=False), Kinds(faces)
    for kind, same in shapes.members.items():
        # The same paints in the same amounts, only arranged otherwise, are a pattern such as a chequered floor.
        patterns: dict[Hashable, set[Kind]] = defaultdict(set)
        for face in same:
            patterns[_amounts(face.profile)].add(painted.of(face))
        patterned = [face for face in same if len(patterns[_amounts(face.profile)]) > 1]
        if kind[0] and len(shapes.symmetry(kind)) > 1:
            patterned += [face for face in same if len(painted.symmetry(painted.of(face))) == 1 and _alternates(face)]
        # A rare face with nothing but the pattern's paints is a plainer stretch of the same floor.
        paints = {paint for face in patterned for paint in face.profile.paints}
        rare = (face for face in same if 10 * len(painted.members[painted.of(face)]) <= len(set(patterned)))
        _blend([*patterned, *(face for face in rare if paints.issuperset(face.profile.paints))])
        if shapes.can_meet(kind) and (loose := [face for face in same if not painted.can_meet(painted.of(face))]):
            _blend(same if 4 * len(loose) >= len(same) else loose + _commonest(same, painted))
    # Only plain ground may change from one material to another. A path must never turn into a river.
    ground = max((same for same in shapes.members.values() if same[0].is_side), key=len, default=[])
    painted = Kinds(faces)
    islands = [[face for face in ground if face.piece in island] for island in painted.islands(through_air=True)]
    if sum(map(bool, islands)) > 1:
        _blend([face for island in islands if island for face in _commonest(island, painted)])


def _alternates(face: Face) -> bool:
    """Whether two paints swap places again and again when the side is mirrored. A shore swaps them once."""
    paints = columns(face.profile, face.cell.half_side)[1]
    swapped = paints[paints != paints[::-1]]
    return len(set(swapped)) == 2 and np.count_nonzero(np.diff(swapped)) > 2


def _amounts(profile: Profile) -> Hashable:
    return tuple(
        (paint, round(profile.lengths[profile.paints == paint].sum(), 2)) for paint in np.unique(profile.paints)
    )


def _commonest(faces: list[Face], kinds: Kinds) -> list[Face]:
    return max((kinds.members[kinds.of(face)] for face in faces), key=len)


def _blend(faces: list[Face]) -> None:
    for face in faces:
        face.profile = face.profile.unpainted


def paint_by_colour(faces: Sequence[Face], palette: Sequence[Paint]) -> list[Paint]:
    """Repaints the profiles by what their textures show. Returns the new palette."""
    dotted = [_in_dots(face.profile) for face in faces]
    colours = [_colours(profile, palette) for profile in dotted]
    shades, counts = np.unique(np.concatenate([np.zeros((0, 3)), *colours]).round(2), axis=0, return_counts=True)
    chosen, left = [], shades[np.argsort(-counts, kind="stable")]
    while len(left):
        chosen.append(left[0])
        left = left[np.abs(left - left[0]).max(axis=1) > _SAME_COLOUR]
    for face, dots, colour in zip(faces, dotted, colours, strict=True):
        if len(dots):
            nearest = np.abs(colour[:, None] - np.array(chosen)).max(axis=2).argmin(axis=1)
            paints = np.where(dots.paints == UNPAINTED, UNPAINTED, nearest)
            first, last = runs(paints, _source_lines(face.profile))
            lines = np.column_stack([dots.lines[first, 0], dots.lines[last, 1]])
            face.profile = replace(dots.only(first), lines=lines, paints=paints[first])
    return [Paint(_colour_name(*colour)) for colour in chosen]


def _source_lines(profile: Profile) -> Ints:
    return np.repeat(np.arange(len(profile)), np.ceil(profile.lengths / FLUSH).astype(np.intp))


def _in_dots(profile: Profile) -> Profile:
    line = _source_lines(profile)
    number, count = np.arange(len(line)) - np.searchsorted(line, line), np.bincount(line)[line]
    return profile.parts(line, number / count, (number + 1) / count)


def _colours(dots: Profile, palette: Sequence[Paint]) -> Floats:
    colours, uvs = np.zeros((len(dots), 3)), dots.uvs.mean(axis=1)
    for number in np.setdiff1d(dots.paints, [UNPAINTED]):
        own = dots.paints == number
        colours[own] = palette[number].colours_at(np.column_stack([uvs[own].real, uvs[own].imag]))
    return colours


def _colour_name(red: float, green: float, blue: float) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if saturation < 0.25 or value < 0.2:
        return "black" if value < 0.3 else "gray" if value < 0.8 else "white"
    name = _HUES[round(hue * 12) % 12]
    return "brown" if name == "orange" and value < 0.7 else name
