"""What Detect is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..base.arrays import Floats
from ..geometry.surface import Paint
from .measure.cell_plan import KitCell
from .measure.pieces import Piece
from .tagging import Written


@dataclass(frozen=True)
class Request:
    pieces: Sequence[Piece]
    palette: Sequence[Paint]
    level: str = "AUTO"
    method: str = "auto"
    """Or `outline`, or `height`."""
    compare: str = "auto"
    """Or `shape`, `materials`, or `colors`."""
    cell: KitCell | None = None
    """One that is to be kept."""
    geomorph_base: int = 0


@dataclass(frozen=True)
class Detection:
    cell: KitCell
    method: str
    """`outline` or `height`."""
    tags: dict[str, Written]
    """For each piece that is used, all but those that the user set."""
    labels: set[str]
    """The socket labels in use, other than `air`."""
    aside: dict[str, str]
    """The pieces that are not used, and why."""
    origins: dict[str, Floats]
    """Where an origin must go, from where it is, for the tile to sit in its cell."""
    notes: list[str]
    """What matters most comes first."""
    level: str = "NONE"
    settings: dict[str, Any] = field(default_factory=dict)
    """For the generator, by path: `size[2]`, `mirror`, `level.land.water`. One that the user has changed stays."""
