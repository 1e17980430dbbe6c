"""Finds the tile that a kit lacks: leaves out the cells that nothing fits, fills the rest, and reads their sockets."""

from __future__ import annotations

from collections import defaultdict

from ..base.arrays import Cell, Ints
from ..base.errors import Finding, listing
from ..base.work import Work
from ..problem.requirements import Demand, Kept, Requirement, covers
from ..problem.sockets import Socket, joins, partner
from ..problem.uncut import edge_demands
from ..search.recovery.in_blocks import plainest_picks
from ..search.recovery.undo_and_repair import Conflict
from ..search.setup.prepare import Problem, prepare
from ..tiles.phrases import has_sockets, tag_words, wanted_socket
from .clash import Trial, try_out

# Every cell that is left out costs a trial, so large grids get fewer or none.
_MOST_CELLS = 2**17
_MOST_PLACES = 6
_MOST_TILES = 3


class MissingTileFinder:
    def __init__(self, problem: Problem, requirements: list[Requirement]) -> None:
        self._rules, self._layout, self._grid = problem.rules, problem.layout, problem.layout.grid
        self._requirements = requirements

    def findings(self, conflict: Conflict) -> Work[list[Finding]]:
        if not has_sockets(self._rules) or not (found := (yield from self._fewest_holes(conflict))):
            return []
        holes, cells = found
        if any(self._grid.neighbour(hole, face) in holes for hole in holes for face in self._layout.faces):
            return []  # nothing says what the socket between two new tiles should be
        wanted = {hole: self._sockets_at(hole, cells) for hole in holes}
        if len(holes) == 1 and (finding := self._kept_out(holes[0], wanted[holes[0]])):
            return [finding]
        places: dict[object, list[Cell]] = defaultdict(list)
        for hole, sockets in wanted.items():
            places[self._whatever_its_turn(sockets)].append(hole)
        if len(places) > _MOST_TILES:
            return []
        lead = (
            "One new tile would mend it" if len(places) == 1 else f"One of {len(places)} new tiles that would mend it"
        )
        shape = self._grid.cell_shape
        return [
            Finding("mend", f"{lead}: {tag_words(shape, wanted[where[0]])}, at {listing(where)}.", cell=where[0])
            for where in places.values()
        ]

    def _fewest_holes(self, conflict: Conflict) -> Work[tuple[list[Cell], Ints] | None]:
        """Cuts out the cells round each conflict until the rest can be filled, then puts back all that it can."""
        holes: list[Cell] = []
        for _ in range(min(_MOST_PLACES, _MOST_CELLS // self._grid.cell_count)):
            near = map(self._layout.cell, dict.fromkeys([conflict.slot, *self._layout.neighbours(conflict.slot)]))
            if not (more := [cell for cell in near if cell not in holes and self._takes_any_tile(cell)]):
                return None
            holes += more
            trial = yield from self._try_without(holes)
            if trial.cells is not None:
                break
            if trial.conflict is None:
                return None
            conflict = trial.conflict
        else:
            return None
        cells = trial.cells
        for hole in holes[::-1]:
            others = [other for other in holes if other != hole]
            if others and (filled := (yield from self._try_without(others)).cells) is not None:
                holes, cells = others, filled
        return holes, cells

    def _try_without(self, holes: list[Cell]) -> Work[Trial]:
        grid, mask = self._grid, self._grid.inside.copy()
        for hole in holes:
            mask[hole] = False
        holed = grid.masked(mask)
        whole = edge_demands(self._rules.parts, holed) if self._rules.parts else ()
        problem = yield from prepare(self._rules, holed, [*self._requirements, *whole], merge=True)
        # Plain surroundings ask for the simplest tile: a dead end, not a bend that happens to fit.
        problem.choices.picks = plainest_picks(problem)
        return (yield from try_out(problem))

    def _takes_any_tile(self, cell: Cell) -> bool:
        """Whether a new tile with the right sockets could stand there."""
        return cell in self._grid and not any(
            isinstance(each, Kept) or (isinstance(each, Demand) and each.asks and not each.facing)
            for each in self._requirements
            if covers(each, cell)
        )

    def _sockets_at(self, hole: Cell, cells: Ints) -> dict[int, Socket]:
        borders = (each.facing for each in self._requirements if isinstance(each, Demand) and covers(each, hole))
        sockets = {face: partner(outside) for face, outside in filter(None, borders)}
        for face in self._layout.faces:
            other = self._grid.neighbour(hole, face)
            if other is not None and cells[other] >= 0:
                facing = self._grid.cell_shape.opposite(self._grid.back(hole, face))
                sockets[face] = wanted_socket(self._rules, self._grid.cell_shape, facing, [cells[other]])
        return sockets

    def _whatever_its_turn(self, sockets: dict[int, Socket]) -> object:
        """A key that is the same for two tiles if the kit would turn one into the other."""
        shape, tiles = self._grid.cell_shape, self._rules.labels.tiles if self._rules.labels else ()
        sides = [sockets.get(face) for face in range(shape.sides)]
        turns = range(shape.sides if len(set(tiles)) < len(tiles) else 1)
        poses = frozenset((*sides[turn:], *sides[:turn]) for turn in turns)
        return poses, sockets.get(shape.top), sockets.get(shape.bottom)

    def _kept_out(self, hole: Cell, sockets: dict[int, Socket]) -> Finding | None:
        for variant, offered in enumerate(self._rules.sockets or ()):
            # An empty socket is inside a big tile, which cannot fill one cell.
            if all(offered) and all(joins(offered[face], partner(socket)) for face, socket in sockets.items()):
                why = "wfc_neighbors, wfc_never, a ban or a zone" if self._rules.weights[variant] else "its weight of 0"
                text = f"{self._rules.name(variant)} has the sockets to mend it at {hole}, but {why} keeps it out."
                return Finding("mend", text, tile=self._rules.tile(variant), cell=hole)
        return None
