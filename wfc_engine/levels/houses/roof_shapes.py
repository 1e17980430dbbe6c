"""Tells the form of a roof piece, and which way it faces, by fitting ideal roofs to its heights."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...geometry.rays import first_hits, seen_from_above
from ...geometry.surface import Surface
from .site import stance

_Ideal = Callable[[Floats, Floats], Floats]
_IDEALS: dict[str, _Ideal] = {
    "slope": lambda x, y: 0.5 - y,
    "hip": lambda x, y: 0.5 - np.maximum(x, y),
    "valley": lambda x, y: 0.5 - np.minimum(x, y),
    "ridge": lambda x, y: 1 - 2 * np.abs(x),
    "ridge_end": lambda x, y: 1 - 2 * np.maximum(np.abs(x), y),
    "point": lambda x, y: 1 - 2 * np.maximum(np.abs(x), np.abs(y)),
}
"""Heights from 0 to 1 over a cell that is 1 across. Each falls towards +Y, and a hip or a valley towards +X too."""
PLAIN_FORMS = {"verge": "slope", "dormer": "slope", "gable": "ridge"}
"""The forms that are another with something added."""
_LATTICE = np.stack(np.meshgrid(*[np.linspace(-0.33, 0.33, 9)] * 2), axis=-1).reshape(-1, 2)
"""It keeps clear of the ridge caps and the verges along a piece's rim."""
_LEAST_RISE, _TRIM, _DORMER = 0.1, 0.015, 0.06
"""In cells: of a roof that is not flat; by which a verge stands proud; and by which a dormer does."""


class RoofShape(NamedTuple):
    form: str
    matrix: Floats
    """From the piece to the middle of a cell's floor, turned as its ideal is."""
    rise: float
    misfit: float
    """The mean distance from its ideal, in cells."""
    hand: int = 0
    """A verge's: 1 on +X, and -1 on -X."""
    closed: bool = True
    """Whether its end is walled up, so that it can finish a gable."""


def roof_shape(surface: Surface, width: float, form: str = "") -> RoofShape | None:
    """None if it does not cover a cell of that width. A given `form` is believed."""
    low, high = surface.box / width
    # Eaves overhang on some sides only, so the box is off centre; an origin is at a cell's middle, side or corner.
    centre = np.array([*np.rint(low[:2] + high[:2]) / 2, 0 if abs(low[2]) < 0.2 else low[2]])
    if np.abs(centre - (low + high) / 2)[:2].max() > 0.12:
        centre[:2] = (low + high)[:2] / 2
    unit = surface.about(centre * width, width)
    fits = []
    for side in range(4):
        turn = stance(side)[:2, :2]
        heights = seen_from_above(unit, _LATTICE @ turn.T)[0]
        if not np.isfinite(heights).all():
            return None
        fits += [
            (*_fit(ideal(*_LATTICE.T), heights), name, side)
            for name, ideal in _IDEALS.items()
            if PLAIN_FORMS.get(form, form) in ("", name)
        ]
    matrix = stance(shift=-centre * width)
    if form == "flat" or (not form and max(fit[1] for fit in fits) < _LEAST_RISE):
        return RoofShape("flat", matrix, 0, 0)
    misfit, rise, bulge, name, side = min(fits, key=lambda fit: (fit[1] < _LEAST_RISE, round(fit[0], 4)))
    unit = replace(unit, triangles=unit.triangles @ stance(side)[:3, :3])
    left, middle, right = seen_from_above(
        unit, [(-0.47, 0.25), (0, 0.25), (0.47, 0.25)] if name == "slope" else [(0.25, -0.47), (0.25, 0), (0.25, 0.47)]
    )[0]
    hand = int(right - middle > _TRIM) - int(left - middle > _TRIM)
    if name == "slope":
        name = "dormer" if bulge > _DORMER else "verge" if hand else name
    elif name == "ridge" and min(left, right) - middle > _TRIM:
        name = "gable"
    under = (-0.25, 0.35 * rise) if PLAIN_FORMS.get(name, name) == "slope" else (0, 0.4 * rise)
    closed = np.isfinite(first_hits(unit, [under], int(under[0] == 0), 1)[0]).all()
    return RoofShape(form or name, stance(-side) @ matrix, rise, misfit, hand, bool(closed))


def _fit(ideal: Floats, heights: Floats) -> tuple[float, float, float]:
    """The misfit, the rise, and the most that stands above the fit. The fit is made again without that part."""
    usual = np.ones(len(ideal), dtype=np.bool_)
    for _ in range(3):
        rise, base = np.linalg.lstsq(np.column_stack([ideal, np.ones(len(ideal))])[usual], heights[usual], rcond=None)[
            0
        ]
        above = heights - base - rise * ideal
        usual = above <= np.quantile(above, 0.6) + 1e-6
    return float(np.abs(above).mean()), float(rise), float(above.max())
