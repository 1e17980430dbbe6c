"""Whether a kit's pieces stack, and how high its cell is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry.surface import Surface
from ...rotation.group import allowed_group
from ..profiles.buried import united
from ..profiles.matching import SAME, Catalogue
from ..profiles.profile import Profile, cut, face_axes
from .cell_plan import FLUSH, OVERHANG, KitCell, tidy

_LOWEST = 0.24
"""Of the width. Anything lower is a slab of ground, and no storey."""
_ENOUGH = 0.1
_MOST_LEVELS, _MOST_PIECES, _MANY = 3, 48, 10


def with_height(plan: KitCell, surfaces: Sequence[Surface]) -> KitCell:
    """The floor and ceiling at which the most tops meet a bottom. `surfaces` are about their middles, in widths."""
    at_a_side = [each for each in surfaces if np.abs(each.box[:, :2]).max() > 0.49]
    if len(surfaces) > 2 * len(at_a_side) >= _MANY:
        surfaces = at_a_side  # or the kit's props would outvote its tiles
    lows, highs = (_commonest([each.box[end, 2] for each in surfaces]) for end in (0, 1))
    usual = [(floor, high) for high in highs for floor in (0.0, -high)] + [(low, -low) for low in lows]
    # What hangs below its origin is ground, with the origin on its surface.
    unusual = [(lows[0], highs[0])] if lows[0] < 0 and highs[0] != 0 else []
    sample, best, most = _sample(surfaces), plan, _ENOUGH
    for floor, ceiling in dict.fromkeys([*usual, *unusual]):
        # Cutting is slow, and only pieces that reach a level can show anything there.
        reaching = np.mean([(each.box[0, 2] <= floor + FLUSH, each.box[1, 2] >= ceiling - FLUSH) for each in sample])
        hopeful = ceiling - floor >= _LOWEST and reaching * _low_enough(sample, floor, ceiling) >= most
        if hopeful and (share := _stacked_share(plan, sample, floor, ceiling)) >= most:
            best, most = _storey(plan, floor, ceiling), share + 1e-9
    return best


def stacks(cell: KitCell, surfaces: Sequence[Surface]) -> bool:
    """Whether the pieces stack in a cell whose height is given."""
    floor = cell.floor / cell.size[0]
    return _stacked_share(cell, _sample(surfaces), floor, floor + cell.height) >= _ENOUGH


def _sample(surfaces: Sequence[Surface]) -> list[Surface]:
    in_order = sorted(surfaces, key=lambda each: (len(each), *each.box.round(3).ravel()))
    return in_order[:: 1 + len(surfaces) // _MOST_PIECES]


def _storey(plan: KitCell, floor: float, ceiling: float) -> KitCell:
    width, depth, _ = plan.size
    return replace(plan, size=(width, depth, tidy((ceiling - floor) * width)), floor=tidy(floor * width), flat=False)


def _commonest(levels: list[float]) -> list[float]:
    steps = np.rint(np.array(levels) / FLUSH)
    votes = Counter(steps.tolist())
    best = sorted(votes, key=lambda step: (-votes[step], -abs(step)))[:_MOST_LEVELS]
    return [float(np.median(np.array(levels)[steps == step])) if step else 0.0 for step in best]


def _stacked_share(plan: KitCell, surfaces: Sequence[Surface], floor: float, ceiling: float) -> float:
    shape, catalogue = plan.shape, Catalogue(allowed_group(plan.shape.sides, mirror=True))

    def outlines(face: int, level: float) -> list[Profile]:
        return [united(cut(each, face_axes(shape, face), np.array([0, 0, level]))).unpainted for each in surfaces]

    tops, bottoms = outlines(shape.top, ceiling), outlines(shape.bottom, floor)
    below, above = (
        [catalogue.add(each).kind for each in faces if len(each) and not each.through.all()]
        for faces in (tops, bottoms)
    )
    # Where every piece is a block of ground, one of them being a plain block does not make the taller ones too tall.
    on_ground = np.mean([len(each) > 0 and _spans_cell(each) for each in bottoms])
    taller = np.mean([each.box[1, 2] > ceiling + SAME for each in surfaces])
    # Nor does a low terrace, where most pieces are ground and many rise above it.
    terrace = ceiling - floor < 0.75 and on_ground > 2 / 3 and taller > 0.1
    if terrace or (on_ground >= 0.9 and taller):
        return 0.0
    met = set(below) & set(above)
    return _low_enough(surfaces, floor, ceiling) * sum(kind in met for kind in (*below, *above)) / 2 / len(surfaces)


def _low_enough(surfaces: Sequence[Surface], floor: float, ceiling: float) -> float:
    return float(np.mean([each.box[1, 2] <= ceiling + OVERHANG * (ceiling - floor) for each in surfaces]))


def _spans_cell(outline: Profile) -> bool:
    return bool(min(np.ptp(outline.lines.real), np.ptp(outline.lines.imag)) > 0.95)
