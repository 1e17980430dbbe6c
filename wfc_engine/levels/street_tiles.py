"""What towns and tracks both read from their tiles: which sides are road, and which way a tile faces."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.errors import Finding, InputError
from ..grid.grid import Grid
from ..pieces.piece_set import PieceSet
from ..problem.requirements import Demand, Guide, Kept, Requirement
from ..tiles.tags import is_tile, tag_name
from ..tiles.tileset import TileSet

_WAY_TERRAINS = ("road", "track", "bridge")
_WAY_WORDS = re.compile("road|street|track|lane|tarmac|asphalt|path", re.IGNORECASE)
_VERGE_WORDS = re.compile("side|edge|verge|kerb|curb", re.IGNORECASE)

Spot = tuple[int, int]
Raw = dict[str, Mapping[str, Any]]


def tile_tags(pieces: PieceSet) -> Raw:
    """The raw tags of the pieces that are tiles. One with a front is needed in every pose, however even its shape."""
    return {
        name: {k: v for k, v in raw.items() if tag_name(k) != "wfc_symmetry" or "front" not in pieces.tags[name].piece}
        for name, raw in pieces.raw.items()
        if is_tile(raw)
    }


def way_labels(pieces: PieceSet) -> set[str]:
    """The socket labels that are road: those that say so, or else those that only tiles of road have."""
    on_ways, elsewhere = set[str](), set[str]()
    for name in pieces.of_role("tile"):
        tags = pieces.tags[name]
        found = on_ways if tags.piece.get("terrain") in _WAY_TERRAINS else elsewhere
        found.update(label.name for socket in tags.sides or () for label in socket)
    said = {label for label in on_ways | elsewhere if _WAY_WORDS.search(label) and not _VERGE_WORDS.search(label)}
    return said or on_ways - elsewhere


def front_of(tiles: TileSet, variant: int) -> int:
    """The side that is nearest to the variant's front, or -1 if it has none."""
    pose = tiles.poses[variant]
    front = tiles.tags[pose.tile].piece.get("front")
    if front is None:
        return -1
    angle = (-front if pose.rotation.mirror else front) + pose.rotation.degrees
    return int(np.cos(np.radians(np.array(tiles.cell_shape.side_angles) - angle)).round(9).argmax())


def stood(at: Any, degrees: float, scale: Any = 1.0, foot: Any = (0, 0, 0)) -> Floats:
    """`[4, 4]`: scales a piece, turns it clockwise, and brings its point `foot` to `at`."""
    cos, sin = round(math.cos(math.radians(degrees)), 12), round(math.sin(math.radians(degrees)), 12)
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) * scale
    matrix[:3, 3] = at - matrix[:3, :3] @ foot
    return matrix


def asked_of(requirement: Requirement, grid: Grid, variants: int) -> Guide | None:
    """Any requirement that narrows cells down, as the wishes that it comes to."""
    if isinstance(requirement, Guide):
        return Guide(requirement.name, np.broadcast_to(requirement.labels, grid.shape), requirement.meets)
    if isinstance(requirement, Kept):
        return Guide(requirement.name, requirement.cells, np.eye(variants, dtype=np.bool_))
    if isinstance(requirement, Demand):
        labels = np.full(grid.shape, -1)
        where = requirement.where
        labels[where if isinstance(where, tuple) else np.broadcast_to(where, grid.shape)] = 0
        return Guide(requirement.name, labels, requirement.allowed[None])
    return None


def spots(flags: Bools) -> list[Spot]:
    return [(x, y) for x, y in np.argwhere(flags).tolist()]


def lack(text: str) -> Finding:
    return Finding("level", text)


def require_one_layer(grid: Grid, kind: str) -> None:
    if grid.shape[2] > 1:
        raise InputError(f"A {kind} is one layer, and the Size's Z is {grid.shape[2]}. Set it to 1.")
