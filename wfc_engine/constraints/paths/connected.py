"""Connected: the places form one region."""

from __future__ import annotations

from ...base.arrays import Cell, Ints
from ...grid.grid import Grid
from ...problem.rules import Rules
from ..arguments import cell_number, read_cells
from ..board import Board
from ..constraint import filled_board
from ..enforcer import Enforcer
from .base import Linking
from .join_regions import Joiner
from .routes import numbered_regions, shortest_route


class Connected(Linking):
    """The cells that hold `tiles` form one region; or just the tiles `between`, and the `cells`, lie in one.

    With `sockets`, a step needs one of those labels on both faces. With `stairs`, only they lead a layer up.
    """

    title = "Connected"

    def _enforcers(self, board: Board) -> list[Enforcer]:
        return [Joiner(*self._places(board))]

    def regions(self, cells: Ints, rules: Rules, grid: Grid) -> Ints:
        """`[x, y, z]`, for any grid: each cell's region, from 0 for the largest; -1 where it is not walkable."""
        return numbered_regions(self._network(filled_board(cells, rules, grid)))

    def route(self, cells: Ints, rules: Rules, grid: Grid, start: Cell, goal: Cell) -> list[Cell] | None:
        """The cells of a shortest route, both ends included. None if there is no route."""
        board = filled_board(cells, rules, grid)
        ends = [cell_number(board, *read_cells([end])) for end in (start, goal)]
        return shortest_route(self._network(board), *ends)
