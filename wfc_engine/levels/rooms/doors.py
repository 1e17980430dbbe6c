"""Chooses a doorway, and hangs its door."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import Cell
from ...geometry.rays import all_hits, seen_from_above
from ..walls.seats import STEPS, Seated
from ..walls.wall import Wall
from .floor_plan import CORRIDOR
from .masks import step
from .stock import Stock
from .storeys import Plot, Room, Storeys

_SWING = 95 / 90
"""In quarter turns. Any wider, and the door would meet the wall of a room that it opens into the corner of."""
_SLID = 0.96
"""Of a sliding door's width. The rest stays in sight."""


def choose_doorway(storeys: Storeys, cell: Cell, room: Room) -> Wall | None:
    doorways = storeys.kit.doorways
    asked = doorways.named(storeys.asked.get(cell))
    stock = asked or doorways.of_family(room.family)
    return stock.pick(storeys.dice("doorway", cell)()) if stock else None


def has_sill(doorway: Wall) -> bool:
    """Whether it brings its own floor."""
    surface = doorway.piece.surface
    _, triangles, heights = all_hits(surface, [(0, surface.box[:, 1].mean())])
    return bool(((heights < 0.1 * doorway.height) & (surface.normals[triangles, 2] > 0)).any())


def hang_door(storeys: Storeys, doorway: Wall, cell: Cell, side: int) -> None:
    """It swings into a room rather than a corridor, and in a hollow wall it slides. A block has it only shut."""
    kit, hole, shut = storeys.kit, doorway.opening, storeys.options.doors == "SHUT"
    leaves = _leaves(storeys, doorway) if storeys.options.doors != "NONE" else []
    if hole is None or not leaves:
        return
    middle, (x, y) = (hole.left + hole.right) / 2, STEPS[side]
    ahead = step(cell, side)
    inward = storeys.plan.use[cell] > CORRIDOR or ahead not in storeys.room_at

    def add(leaf: Seated, along: float, across: float, swing: float = 0) -> None:
        across += 0 if kit.blocks else kit.cell / 2
        storeys.site.add(leaf, "door", cell, (along * y + across * x, across * y - along * x, 0), side + swing)

    for leaf, hinge in leaves:
        width = leaf.size[0]
        along = middle + hinge * width / 2 * (len(leaves) - 1)
        if kit.blocks:
            if shut:
                add(leaf, along, _slot(doorway))
        elif shut or kit.skins:
            add(leaf, along + (0 if shut else hinge * _SLID * width), 0)
        else:
            way, angle, post = -1 if inward else 1, _SWING * math.pi / 2, along + hinge * width / 2
            add(
                leaf,
                post - hinge * math.cos(angle) * width / 2,
                way * math.sin(angle) * width / 2,
                hinge * way * _SWING,
            )
            _take(storeys, cell if inward else ahead, side if inward else side + 2, -way * post, leaf)


def _take(storeys: Storeys, cell: Cell, side: int, along: float, leaf: Seated) -> None:
    size, (x, y), (width, thickness, _) = storeys.kit.cell, STEPS[side % 4], leaf.size
    across = size / 2 - width / 2
    middle = cell[0] * size + along * y + across * x, cell[1] * size + across * y - along * x
    dx, dy = (width / 2, thickness / 2) if x else (thickness / 2, width / 2)
    line = side % 4, cell[1 - side % 2]
    storeys.room_at[cell].taken.append(Plot(middle[0] - dx, middle[1] - dy, middle[0] + dx, middle[1] + dy, line))


def _leaves(storeys: Storeys, doorway: Wall) -> list[tuple[Seated, int]]:
    """One or two that fill its opening, each with the end that it hangs from: -1 or 1. A bare arch has none."""
    kit, hole = storeys.kit, doorway.opening
    if hole is None or (doorway.cover < 0.4 and not kit.blocks):
        return []
    for count in (1, 2):
        fitting = Stock(item for item in kit.leaves.items if 0.88 < count * item[0].length / hole.width < 1.25)
        if pieces := [leaf.piece for leaf in fitting.of_family(kit.doorways.label(doorway).family)]:
            # A leaf that was modelled in its doorway lies to one side of its origin.
            left, right = (end(pieces, key=lambda piece: piece.seat[0, 3]) for end in (max, min))
            if count == 1:
                return [(left, 1 if left.seat[0, 3] > 0.2 * left.size[0] else -1)]
            return [(left, -1), (right if right is not left else left.turned(2), 1)]
    return []


def _slot(doorway: Wall) -> float:
    """Where a block's roof is open for a portcullis, or else its middle."""
    ys = np.linspace(-0.4, 0.4, 17) * doorway.thickness
    heights = seen_from_above(doorway.piece.surface, np.column_stack([np.zeros(len(ys)), ys]))[0]
    gaps = ys[heights < doorway.height / 2]
    return float(gaps.mean()) if len(gaps) else 0.0
