"""A cliff skin that runs from corner to corner is an inner corner, if the kit has a wedge to stand behind it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ...geometry.rays import seen_from_above
from ...tiles.piece_tags.ground import split_label
from ..measure.pieces import Piece
from ..tagging import Written
from .measure import Ground

_QUARTERS = np.array([(0.5, 0.85), (0.85, 0.5), (0.5, 0.15), (0.15, 0.5)])


def tag_diagonals(ground: Ground, spare: Sequence[Piece], tags: Mapping[str, Written]) -> dict[str, Written]:
    """For the skins, and for the wedges among the `spare` pieces."""
    width = ground.cell.size[0]
    skins = {name: each["wfc_sides"].split() for name, each in tags.items() if each.get("wfc_role") == "overlay"}
    turned = [
        (name, turn, sides[turn:] + sides[:turn])
        for name, sides in skins.items()
        if len(sides) == 4
        for turn in range(4)
    ]
    corners = [(name, turn, sides) for name, turn, sides in turned if sides[0] == sides[1] and sides[2] != sides[3]]
    inner = {tuple(sides[2:]): sides for _, _, sides in corners if split_label(sides[0])[1] > 0}
    wedges = [piece for piece in spare if _is_wedge(piece, width)]
    found: dict[str, Written] = {}
    for name, turn, sides in corners:
        if (whole := inner.get(tuple(sides[2:]), sides)) != sides:
            height = split_label(whole[0])[1]
            for wedge in (each for each in wedges if abs(np.ptp(each.surface.box[:, 2]) - height) < 0.05 * width):
                family = {"wfc_family": member.family} if (member := ground.families.get(wedge.name)) else {}
                found[wedge.name] = {"wfc_role": "overlay", "wfc_filler": 1} | family
                raised = " ".join(whole[-turn:] + whole[:-turn])
                found[name] = tags[name] | {"wfc_sides": raised, "wfc_weight": 5 * tags[name]["wfc_weight"]}
    return found


def _is_wedge(piece: Piece, width: float) -> bool:
    """A block that is cut in two from corner to corner."""
    if not len(piece.surface):
        return False
    low, high = piece.surface.box
    heights = seen_from_above(piece.surface, low[:2] + _QUARTERS * (high - low)[:2])[0]
    is_top = heights > high[2] - 0.02 * width
    is_half = is_top.sum() == np.isfinite(heights).sum() == 2 and is_top[0] != is_top[2]
    return bool(is_half and np.allclose((high - low)[:2], width, rtol=0.05))
