"""Reads a solved circuit, and stands beside it all that belongs there."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...base.arrays import Floats, Ints, variants_in
from ...grid.grid import Grid
from ...pieces.placements import Placements, pose_matrix
from ..street_tiles import Spot, stood
from .bends import line_bend, watch_bend
from .kit import TrackKit
from .moves import BESIDE_THE_PITS, STEPS, Move, plus
from .pits import build_pits, fill_grid
from .site import Scenery, Site
from .straights import Straight, line_main_straight, line_straight, span_straight

_OVERHEAD = 0.3
"""In cells: a start that is taller has a gantry of its own."""


def trackside(kit: TrackKit, scenery: Scenery, grid: Grid, cells: Ints, seed: int, amount: float) -> Placements:
    unit = scenery.space.size[0]
    site, road = Site(scenery, grid, seed, kit.ground_height / unit), kit.road_height / unit
    for variant in filter(kit.on_track.__getitem__, variants_in(cells)):
        for piece, matrix, _ in kit.pieces_of(variant):
            for x, y, _ in (
                np.argwhere(cells == variant) if piece in kit.grounds.ways and piece in scenery.things else ()
            ):
                site.take(scenery.things[piece], _in_cells(matrix, (x, y), unit), overlap=1)
    laid = [(cell, move) for cell, move in _laid(kit, cells[..., 0]) if kit.is_level(move)]
    start = next(((cell, move) for cell, move in laid if move.feature == "start"), None)
    pits = sorted(
        (spot, move.front) for cell, move in laid if move.feature in BESIDE_THE_PITS for spot in move.at(cell)
    )
    if start and pits:
        lane = [spot for spot, _ in pits]
        outwards = np.sign(np.multiply(plus(lane[0], start[0], -1), np.abs(STEPS[(start[1].heading + 1) % 4])))
        if tuple(outwards) in STEPS:
            build_pits(site, lane, STEPS.index(tuple(outwards)), start[1].heading, road)
    bends = [(cell, move) for cell, move in laid if move.turn]
    for cell, move in laid:
        lead = min(move.cells, key=move.cells.__getitem__)
        pose = kit.tiles.poses[move.cells[lead]]
        thing = scenery.things.get(pose.tile)
        if thing and move.feature == "grid":
            matrix = _in_cells(pose_matrix(pose.rotation, scenery.space), plus(cell, lead), unit)
            fill_grid(site, thing, matrix, move.heading, cell, road)
        elif thing and move.feature == "start" and thing.size[2] < _OVERHEAD:
            span_straight(site, Straight(cell, move.heading, move.ahead), (move.ahead - 1) / 2)
        elif thing and move.turn:
            line_bend(site, move, cell, thing.arc.outer < move.ahead + 1.05, amount)
    straights = list(_straights(laid))
    main = next((each for each in straights if start and start[0] in map(each.cell_at, range(each.length))), None)
    if start and main and amount:
        line_main_straight(site, main, start[0], 2 + (main.length > 4))
    for cell, move in bends:
        watch_bend(site, move, cell, amount)
    for straight in (each for each in straights if each is not main):
        if site.draw("spanned", straight.first) < 0.3 * amount * min(straight.length, 3):
            span_straight(site, straight, (straight.length - 1) / 2)
        line_straight(site, straight, amount)
    return site.placements()


def _laid(kit: TrackKit, cells: Ints) -> Iterator[tuple[Spot, Move]]:
    """Each tile of track once, as a move from the cell that it enters."""
    by_first = {(move.cells[0, 0]): move for move in kit.moves}
    seen: set[Spot] = set()
    for x, y in np.argwhere(np.isin(cells, list(by_first))).tolist():
        if (x, y) not in seen:
            seen |= by_first[cells[x, y]].at((x, y)).keys()
            yield (x, y), by_first[cells[x, y]]


def _straights(laid: list[tuple[Spot, Move]]) -> Iterator[Straight]:
    """The runs of level straight, each from its least cell."""
    lines = [(cell, move) for cell, move in laid if move.is_straight and move.feature not in BESIDE_THE_PITS]
    cells = {(spot, move.heading % 2) for cell, move in lines for spot in move.at(cell)}
    for spot, heading in sorted(cells):
        if (plus(spot, STEPS[heading], -1), heading) not in cells:
            length = 1
            while (plus(spot, STEPS[heading], length), heading) in cells:
                length += 1
            yield Straight(spot, heading, length)


def _in_cells(matrix: Floats, cell: Spot, unit: float) -> Floats:
    scaled = matrix.copy()
    scaled[:3, 3] /= unit
    return stood((*cell, 0), 0) @ scaled
