"""What each closed piece is to a stack, and what each of its sides is for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats
from ...levels.blocks.parts import CUT, LEVEL, corner_cuts, deck_of
from ..words import words_of
from .forms import Form

_ANY = ("any",) * 4
_RELIEF = 0.02
"""Of a cell's width: a window is at least this deep."""
_SLAB = 0.42
"""Of a storey: what is no higher is laid between storeys, or on the last."""
_FAVOURED = 4.0
"""The weight of an awning among plain bands, and of a gate among doors."""
_TURF_WORDS = {"grass", "snow", "moss"}
_BASE_WORDS, _MIDDLE_WORDS = {"base", "bottom", "ground"}, {"mid", "middle"}


class Reading(NamedTuple):
    stack: str
    faces: tuple[str, ...] = _ANY
    weight: float = 1.0


def sort_parts(forms: Mapping[str, Form], storey: float) -> dict[str, Reading | str]:
    """For each piece that fills its cell, its part or why it has none. `storey` is in cell widths."""
    whole = [name for name, form in forms.items() if form.flat and abs(form.height - storey) < 2 * LEVEL]
    turfed = 4 * sum(_has_turf(forms[name], set(words_of(name))) for name in whole) >= len(whole) > 0
    found = {name: _part(form, set(words_of(name)), storey, turfed) for name, form in forms.items()}
    return found | _slabs({name: forms[name] for name, part in found.items() if part == Reading("band")}, found, forms)


def _has_turf(form: Form, words: set[str]) -> bool:
    """Whether its top is of another stuff than its sides, or hangs over them all round, or its name says so."""
    below = np.concatenate([form.paints(side)[:, :6].ravel() for side in range(4)])
    skirt = np.abs(form.surface.box[:, :2]).min() > 0.5 + LEVEL
    return bool(skirt or words & _TURF_WORDS or (below != form.top_paint).all())


def _part(form: Form, words: set[str], storey: float, turfed: bool) -> Reading | str:
    if form.pitched > 0.5 and not _has_walls(form, storey):
        return _slope(form, words, storey, turfed)
    if abs(form.height - storey) < 0.1 * storey and form.climbs(storey):
        return _slope(form, {"ramp"}, storey, turfed)
    if 0 < sum((form.depths(side) > 0.7).mean() > 0.85 for side in range(4)) < 4 and form.height > _SLAB * storey:
        return "It lacks a side, so its hollow inside would show"
    if turfed and form.flat and abs(form.height - storey) < 2 * LEVEL:
        return Reading("top") if _has_turf(form, words) else Reading("storey")
    if turfed or _SLAB * storey < form.height < 0.9 * storey:
        return "Not one whole storey high, with a level top"
    if form.height <= _SLAB * storey:
        slab = form.flat and form.covered.mean() > 0.6
        if not slab:
            return Reading("cap", _rims(form))
        return Reading("band", awnings := _awnings(form), _FAVOURED if "front" in awnings else 1.0)
    return _battlement(form, words, storey) if not form.flat and form.height > 1.05 * storey else _storey(form, words)


def _storey(form: Form, words: set[str]) -> Reading | str:
    faces, middle = _fronts(form), bool(words & _MIDDLE_WORDS)
    foot, head = (corner_cuts(form.surface, *span) for span in ((-1, 0.05), (form.height - 0.05, np.inf)))
    if np.abs(foot - head).max() > CUT:
        return "Its top and its foot have different outlines"
    if all((form.depths(side)[8:12] == 1).mean() > 0.3 for side in range(4)):
        return Reading("base" if "door" in faces and not middle else "middle", ("open",) * 4, 0.5)
    if middle:
        return Reading("middle", tuple("any" if face == "door" else face for face in faces))
    if faces.count("any") == 3 and any(_recess(form, side)[:, -1].any() for side in range(4)):
        return "Half of a window that is two storeys high"
    flared = min(np.median(form.depths(side)[:, 8] - form.depths(side)[:, 0]) for side in range(4)) > _RELIEF
    # The drums of a round tower stand on one another, whatever their feet are like.
    base = "door" in faces or ((flared or bool(words & _BASE_WORDS)) and not foot.all())
    return Reading("base" if base else "storey", faces, 0.3 if foot.all() and form.overhang > 0.1 else 1)


def _has_walls(form: Form, storey: float) -> bool:
    """Whether it rises a storey at every side before its roof starts."""
    return all(np.median(form.edge(side, 2)) > 0.9 * storey for side in range(4))


def _slope(form: Form, words: set[str], storey: float, turfed: bool) -> Reading | str:
    faces = tuple(_roof_side(np.nan_to_num(form.edge(side, 1), neginf=0) / form.height) for side in range(4))
    if "roof" in words or not (turfed or words & {"slope", "ramp"}):
        return Reading("roof", faces)
    if abs(form.height - storey) < 0.1 * storey and sorted(faces) == ["any", "any", "eave", "ridge"]:
        return Reading("ramp", faces)
    return "A slope that does not climb one storey"


def _roof_side(heights: Floats) -> str:
    """From the heights along it, as shares of the piece's. One that climbs from end to end may meet anything."""
    if heights.max() < 0.4:
        return "eave"
    return "ridge" if heights.min() > 0.75 else "gable" if heights.max() > heights[[0, -1]].max() + 0.2 else "any"


def _battlement(form: Form, words: set[str], storey: float) -> Reading:
    """A storey that brings its own top."""
    if form.pitched > 0.5:
        return Reading("top", ("rim",) * 4, 0.3)
    rims = _rims(form)
    faces = [front if front in ("open", "door") else rim for front, rim in zip(_fronts(form), rims, strict=True)]
    if rims.count("rim") == 1 and form.climbs(storey):
        return Reading("top", tuple("stairs" if rims[side - 2] == "rim" else rims[side] for side in range(4)))
    if "door" in faces and "gate" in words:
        return Reading("top", tuple(faces), _FAVOURED)
    return Reading("top", tuple(faces), 0.15 if "open" in faces else 1)


def _rims(form: Form) -> tuple[str, ...]:
    deck = deck_of(form.surface) if form.covered[9:11, 9:11].any() or form.covered.mean() > 0.45 else 0.0
    edges = (form.edge(side, 3) for side in range(4))
    raised = ((edge > deck + 2 * LEVEL).sum() / max(np.isfinite(edge).sum(), 1) for edge in edges)
    return tuple("rim" if share > 0.7 else "any" for share in raised)


def _recess(form: Form, side: int) -> Bools:
    """`[across, up]`: where a side lies behind what flanks it on both hands. So a cut corner or a flare is none."""
    depths = form.depths(side)
    left, right = np.minimum.accumulate(depths), np.minimum.accumulate(depths[::-1])[::-1]
    sunk: Bools = depths > np.maximum(left, right) + _RELIEF
    # Between corner posts, the whole wall lies back.
    wall = np.median(depths[3:-3])
    return sunk & (depths > wall + _RELIEF) if sunk[5:-5].mean() > 0.9 and wall < 0.2 else sunk


def _fronts(form: Form) -> tuple[str, ...]:
    plain = np.bincount(np.concatenate([form.paints(side).ravel() for side in range(4)]) + 1)[1:].argmax()
    painted = [(form.paints(side) != plain) & (form.depths(side) < 1) for side in range(4)]
    # A stripe that runs all round marks out no side.
    striped = all(each.mean() > 0.1 for each in painted)
    return tuple(_front(form.depths(side), _recess(form, side) | (painted[side] & (not striped))) for side in range(4))


def _front(depths: Floats, openings: Bools) -> str:
    flanks = np.median(depths[[1, -2], :8], axis=1)
    if np.median(np.append(depths[:, :8][depths[:, :8] < 1], 0)) > 0.2 and np.ptp(flanks) < 0.45:
        return "open"
    if openings.mean() < 0.02:
        return "any"
    steps = 2 < (depths[:, 0] < -2 * _RELIEF).sum() < len(depths)
    return "door" if steps or openings[:, 0].sum() > 2 else "front"


def _awnings(form: Form) -> tuple[str, ...]:
    return tuple("front" if (form.depths(side) < -2 * _RELIEF).any() else "any" for side in range(4))


def _slabs(
    slabs: Mapping[str, Form], found: Mapping[str, Reading | str], forms: Mapping[str, Form]
) -> dict[str, Reading]:
    """A plain slab is a cap where it lies level with the floor of the caps that have rims, or there are none."""
    decks = [deck_of(forms[name].surface) for name, part in found.items() if part[0] == "cap"]
    deck = float(np.median(decks)) if decks else min((form.height for form in slabs.values()), default=0)
    return {name: Reading("cap") for name, form in slabs.items() if abs(form.height - deck) < LEVEL}
