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
from .moves import STEPS, Move, plus
from .pits import build_pits, fill_grid, grid_slots, park
from .site import Scenery, Site
from .straights import Straight, line_main_straight, line_straight, span_straight

_GARAGES = 4
_OVERHEAD = 0.3
"""In cells: a start that is taller has a gantry of its own."""


def trackside(kit: TrackKit, scenery: Scenery, grid: Grid, cells: Ints, seed: int, amount: float) -> Placements:
    """What matters most takes its ground first. `amount` is the share of the circuit that is lined."""
    site = Site(scenery, grid, seed, kit.ground_height / scenery.space.size[0])
    _take_track(site, kit, cells)
    laid = [(cell, move) for cell, move in _laid(kit, cells[..., 0]) if kit.is_level(move)]
    straights, bends = list(_straights(laid)), [(cell, move) for cell, move in laid if move.turn]
    start = next(((cell, move.heading) for cell, move in laid if move.feature == "start" and move.is_straight), None)
    near_start = _beside_start(straights, *start) if start else {}
    if start:
        _add_pits(site, kit, near_start, start[1], amount)
    if start and not any(move.feature == "grid" for _, move in laid):
        _line_up(site, kit, near_start[0], *start)
    for cell, move in laid:
        _add_to_tile(site, kit, cell, move, amount)
    if start and amount:
        line_main_straight(site, near_start[0], start[0], 2 + (near_start[0].length > 4))
    for cell, move in bends:
        watch_bend(site, move, cell, amount)
    for straight in (each for each in straights if each not in near_start.values()):
        if site.draw("spanned", straight.first) < 0.3 * amount * min(straight.length, 3):
            span_straight(site, straight, (straight.length - 1) / 2)
        line_straight(site, straight, amount)
    return site.placements()


def _take_track(site: Site, kit: TrackKit, cells: Ints) -> None:
    things, unit = site.scenery.things, site.scenery.space.size[0]
    for variant in filter(kit.on_track.__getitem__, variants_in(cells)):
        for piece, matrix, _ in kit.pieces_of(variant):
            if piece in kit.grounds.ways and piece in things:
                for x, y, _ in np.argwhere(cells == variant):
                    site.take(things[piece], _in_cells(matrix, (x, y), unit), overlap=1)


def _beside_start(straights: list[Straight], start: Spot, heading: int) -> dict[int, Straight]:
    """The main straight under 0, and the pit lane under 1 if it is to the right or -1 if to the left."""
    spots = {aside: plus(start, STEPS[(heading + 1) % 4], aside) for aside in (0, 1, -1)}
    parallel = [each for each in straights if each.heading == heading % 2]
    return {aside: each for aside, spot in spots.items() for each in parallel if spot in each.cells}


def _add_pits(site: Site, kit: TrackKit, near_start: dict[int, Straight], heading: int, amount: float) -> None:
    road = kit.road_height / site.scenery.space.size[0]
    for aside in set(near_start) - {0}:
        build_pits(site, near_start[aside].cells, (heading + aside) % 4)
        if site.scenery.of["garage"]:
            cell = near_start[aside].cell_at(near_start[aside].length // 2)
            park(site, 1, cell + 0.2 * np.array(STEPS[(heading + aside) % 4]), heading, cell, road)
    if len(near_start) == 1 and amount:  # the garages open on to the track itself, on the side with more room
        cells = near_start[0].cells[max(near_start[0].length - _GARAGES, 0) // 2 :][:_GARAGES]
        build_pits(site, cells, max((heading + 1) % 4, (heading + 3) % 4, key=lambda side: site.room(cells[0], side)))


def _line_up(site: Site, kit: TrackKit, main: Straight, start: Spot, heading: int) -> None:
    """With no tile for a grid, the cars wait on plain track."""
    if (cell := plus(start, STEPS[heading], -1)) in main.cells:
        for number, slot in enumerate(grid_slots(np.array(cell), heading, 1)):
            park(site, number, slot, heading, cell, kit.road_height / site.scenery.space.size[0])


def _add_to_tile(site: Site, kit: TrackKit, cell: Spot, move: Move, amount: float) -> None:
    """Cars on a grid, a gantry over a bare start, and trims round a bend."""
    space, lead = site.scenery.space, min(move.cells, key=move.cells.__getitem__)
    pose = kit.tiles.poses[move.cells[lead]]
    thing = site.scenery.things.get(pose.tile)
    if thing and move.feature == "grid":
        matrix = _in_cells(pose_matrix(pose.rotation, space), plus(cell, lead), space.size[0])
        fill_grid(site, thing, matrix, move.heading, cell, kit.road_height / space.size[0])
    elif thing and move.feature == "start" and thing.size[2] < _OVERHEAD:
        span_straight(site, Straight(cell, move.heading, move.ahead), (move.ahead - 1) / 2)
    elif thing and move.turn:
        line_bend(site, move, cell, thing.arc.outer < move.ahead + 1.05, amount)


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
    cells = {(spot, move.heading % 2) for cell, move in laid if move.is_straight for spot in move.at(cell)}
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
