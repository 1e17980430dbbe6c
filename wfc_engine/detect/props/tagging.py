"""Gives the pieces that a detector has left over their roles and their dressing tags."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.surface import Paint
from ..measure.cell_plan import KitCell
from ..measure.pieces import Piece
from ..tagging import Written


class Props(NamedTuple):
    tags: dict[str, Written]
    """For each prop and building, all but those that the user set."""
    aside: dict[str, str]
    """The pieces that make no sense alone, and why."""


def tag_props(pieces: Sequence[Piece], cell: KitCell, palette: Sequence[Paint] = (), level: str = "LAND") -> Props:
    """Each piece is in one half of the answer."""
    found = Props({}, {})
    for piece in pieces:
        if not len(piece.surface):
            found.aside[piece.name] = "A helper: it has no faces"
            continue
        size = np.ptp(piece.surface.box, axis=0) / cell.unit
        tags = {"wfc_role": "building" if size.min() > 0.4 else "prop", "wfc_density": round(0.3 / len(pieces), 4)}
        found.tags[piece.name] = {tag: value for tag, value in tags.items() if tag not in piece.own}
    return found
