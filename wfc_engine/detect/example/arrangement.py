"""Sorts the objects of an example into tiles on a grid, props that stand on those, and strays."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...base.arrays import Cell, Floats
from ...grid.cell_space import CellSpace, transformed
from ...rotation.group import Rotation
from ...tiles.spans import ONE_CELL, Span

ON_GRID = 0.05
"""Of a cell: how far a tile may be out of place."""
FULL = 0.9
"""Of a cell: a piece that is as wide and as deep covers it."""
_CONTACT = 0.1
"""Of a cell's width: how far a prop may hover over a tile, or a wall stand from a cell's side."""
_LARGEST_STRAY = 4
"""In cells. A backdrop leaves no doubt about the cells inside it."""


class Copy(NamedTuple):
    """One object of the example."""

    name: str
    piece: str
    """Empty if it is a copy of none."""
    matrix: Floats
    """`[4, 4]`: from the piece, about its own origin, to the world."""
    turn: Rotation | None
    """None if the matrix also tilts, scales or turns by an odd angle."""


class Seated(NamedTuple):
    name: str
    piece: str
    cell: Cell
    """That of its origin."""
    turn: Rotation
    terrace: int = 0
    """Where layers have been pressed into one, which it came from. Only tiles of the same terrace join."""

    def cell_of(self, part: Cell) -> Cell:
        """Where a cell of the drawn tile lies. A big tile turns about its origin's cell."""
        x, y = np.rint(self.turn.matrix() @ part[:2]).astype(int).tolist() if any(part[:2]) else (0, 0)
        return self.cell[0] + x, self.cell[1] + y, self.cell[2] + part[2]


class Resting(NamedTuple):
    copy: Copy
    ground: Copy
    """The tile that it stands on."""
    column: tuple[int, int]
    offset: float
    """From the middle of the cell, in cell widths."""


@dataclass(frozen=True)
class Arrangement:
    tiles: list[Seated]
    spans: dict[str, Span]
    """For each piece that is a tile here."""
    props: dict[str, list[Resting]]
    strays: dict[str, str]
    """The objects that teach nothing, and why."""
    doubtful: set[Cell]
    """The cells that a stray touches, which may not be meant to be empty."""


def arrange(
    copies: Sequence[Copy],
    boxes: Mapping[str, Floats],
    space: CellSpace,
    spans: Mapping[str, Sequence[Span]],
    props: Collection[str] = (),
) -> Arrangement:
    """`boxes` are `[2, 3]` about each piece's origin. Of its `spans`, a piece takes the first that the example has
    room for. The pieces in `props` are never tiles.
    """
    floor = _Floor(copies, boxes, space, props)
    seated = [each for copy in copies if copy.piece not in props and (each := floor.seat(copy))]
    held, counts = Counter(each.piece for each in floor.holders(seated).values()), Counter(c.piece for c in copies)
    holders = floor.holders([each for each in seated if 2 * held[each.piece] >= counts[each.piece]])
    fitted = _fit_spans(holders, spans)
    tiles, covered = _without_overlaps(list(holders.values()), fitted)
    standing = floor.props([copy for copy in copies if copy.piece and copy.piece not in fitted], covered)
    used = {each.name for each in tiles} | {each.copy.name for rests in standing.values() for each in rests}
    strays = [copy for copy in copies if copy.name not in used]
    doubtful = {cell for copy in strays if copy.piece not in standing for cell in floor.touched(copy)}
    reasons = {copy.name: floor.why_stray(copy, covered) for copy in strays}
    return Arrangement(tiles, {each.piece: fitted[each.piece] for each in tiles}, standing, reasons, doubtful)


def with_layer_height(copies: Sequence[Copy], boxes: Mapping[str, Floats], space: CellSpace) -> CellSpace:
    """Shapes alone often leave the height of a cell in doubt. The example has it in the steps between its tiles."""
    heights = np.array([c.matrix[2, 3] for c in copies if c.turn and _covers_a_cell(boxes.get(c.piece), space)])
    steps = np.diff(np.unique(heights.round(4)))

    def fitting(step: float) -> int:
        misses = np.abs(((heights[:, None] - heights[:: 1 + len(heights) // 9]) / step + 0.5) % 1 - 0.5)
        return int((misses < ON_GRID).sum(axis=0).max(initial=0))

    # Only a step that is taken by many will do, or one sunken tile would set it.
    common = (round(step, 4) for step in sorted(steps.tolist(), reverse=True) if step > ON_GRID * space.size[0])
    found = next((step for step in [space.size[2], *common] if fitting(step) >= 0.9 * len(heights)), space.size[2])
    return replace(space, size=(*space.size[:2], found))


def _covers_a_cell(box: Floats | None, space: CellSpace) -> bool:
    return box is not None and bool((np.ptp(box, axis=0)[:2] >= FULL * np.ptp(space.outline(), axis=0)).all())


def _fit_spans(holders: Mapping[Cell, Seated], spans: Mapping[str, Sequence[Span]]) -> dict[str, Span]:
    by_piece = defaultdict(list)
    for each in holders.values():
        by_piece[each.piece].append(each)

    def first_with_room(piece: str) -> Span:
        *guesses, last = spans.get(piece, [ONE_CELL])
        further = ((span, product(by_piece[piece], span.cells()[1:])) for span in guesses)
        return next((span for span, parts in further if all(e.cell_of(p) not in holders for e, p in parts)), last)

    return {piece: first_with_room(piece) for piece in by_piece}


def _without_overlaps(tiles: list[Seated], spans: Mapping[str, Span]) -> tuple[list[Seated], dict[Cell, Seated]]:
    """And the tile that covers each cell."""
    kept, covered = [], dict[Cell, Seated]()
    for tile in tiles:
        cells = [tile.cell_of(part) for part in spans[tile.piece].cells()]
        if covered.keys().isdisjoint(cells):
            kept.append(tile)
            covered |= dict.fromkeys(cells, tile)
    return kept, covered


class _Floor:
    """The grid that most of the example's large pieces agree on. It may lie anywhere, on the world's axes."""

    def __init__(
        self, copies: Sequence[Copy], boxes: Mapping[str, Floats], space: CellSpace, props: Collection[str]
    ) -> None:
        self._boxes, self._space, self._props = boxes, space, props
        self._copies = {copy.name: copy for copy in copies}
        self._across = np.ptp(space.outline(), axis=0)
        upright = [copy for copy in copies if copy.piece and copy.turn and copy.piece not in props]
        large = [copy for copy in upright if _covers_a_cell(boxes.get(copy.piece), space)] or upright
        pivots = [self._pivot(copy) for copy in large[:: 1 + len(large) // 60]] or [np.zeros(3)]
        self._origin = max(
            pivots[:: 1 + len(pivots) // 8], key=lambda at: sum(self._snap(each - at)[1] <= ON_GRID for each in pivots)
        )

    def seat(self, copy: Copy) -> Seated | None:
        cell, miss = self._snap(self._pivot(copy) - self._origin)
        return Seated(copy.name, copy.piece, cell, copy.turn) if copy.piece and copy.turn and miss <= ON_GRID else None

    def holders(self, seated: Sequence[Seated]) -> dict[Cell, Seated]:
        """Where several share a cell, its tile is the broadest, and of those the lowest."""
        ranks = {}
        for piece in {each.piece for each in seated}:
            low, high = self._box(piece)
            ranks[piece] = -round(float(((high - low)[:2] / self._across).clip(0, 1).prod()), 1), high[2]
        found: dict[Cell, Seated] = {}
        for each in sorted(seated, key=lambda each: ranks[each.piece]):
            found.setdefault(each.cell, each)
        return found

    def props(self, copies: Sequence[Copy], covered: Mapping[Cell, Seated]) -> dict[str, list[Resting]]:
        """The pieces of which most copies stand on a tile."""
        columns, found = defaultdict(list), defaultdict(list)
        for (x, y, _), tile in sorted(covered.items(), reverse=True):
            columns[x, y].append(tile)
        for copy in copies:
            found[copy.piece].append(self._rest(copy, columns))
        return {piece: stood for piece, all_ in found.items() if 2 * len(stood := list(filter(None, all_))) > len(all_)}

    def touched(self, copy: Copy) -> set[Cell]:
        low, high = self._box(copy.piece)
        if ((high - low) / self._space.size).max() > _LARGEST_STRAY:
            return set()
        points = np.array(list(product(*np.linspace(low, high, 2 * _LARGEST_STRAY + 1)[1::2].T)))
        lift = np.array([0, 0, self._space.floor + self._space.size[2] / 2])
        seat = self._snap(self._pivot(copy) - self._origin)[0]
        inside = transformed(copy.matrix, np.unique(points, axis=0)) - self._origin - lift if copy.piece else ()
        return {seat, *map(self._space.nearest, inside)}

    def why_stray(self, copy: Copy, covered: Mapping[Cell, Seated]) -> str:
        cell, miss = self._snap(self._pivot(copy) - self._origin)
        if not copy.piece:
            return "it is a copy of no piece of the kit"
        if copy.piece in self._props:
            return "it is a prop that stands on no tile"
        if copy.turn is None:
            return "it is tilted, scaled or turned by an odd angle"
        if miss > ON_GRID:
            return f"it is off the grid by {miss:.0%} of a cell"
        return f"it is in the same cell as '{covered[cell].name}'" if cell in covered else "it has no cell to itself"

    def _rest(self, copy: Copy, columns: Mapping[tuple[int, int], list[Seated]]) -> Resting | None:
        box, reach = self._box(copy.piece), _CONTACT * self._space.size[0]
        foot = transformed(copy.matrix, np.array([*box[:, :2].mean(axis=0), box[0, 2]])) - self._origin
        cell = self._space.nearest(foot)
        aside = np.abs(foot - self._space.pivots(np.array([cell]))[0])[:2] / self._across
        is_a_wall = aside.max() > 0.5 - _CONTACT and (np.ptp(box, axis=0)[:2] / self._across).max() >= FULL
        if is_a_wall and copy.turn and copy.piece not in self._props:
            return None
        for tile in columns.get(cell[:2], ()):
            bottom, top = self._box(tile.piece)[:, 2] + tile.cell[2] * self._space.size[2]
            # What is as large as a tile and sunk in one is a tile that is out of place.
            sunk = copy.piece not in self._props and _covers_a_cell(box, self._space)
            if (top - (top - bottom) / 4 - 1e-3 * reach if sunk else bottom - reach) < foot[2] < top + reach:
                return Resting(copy, self._copies[tile.name], cell[:2], float(aside.max()))
        return None

    def _box(self, piece: str) -> Floats:
        return self._boxes.get(piece, np.zeros((2, 3)))

    def _pivot(self, copy: Copy) -> Floats:
        pivot: Floats = copy.matrix[:3, 3] - copy.matrix[:3, :3] @ self._space.tile_offset
        return pivot

    def _snap(self, point: Floats) -> tuple[Cell, float]:
        """The nearest cell, and by what share of a cell it is missed."""
        cell = self._space.nearest(point)
        return cell, float(np.abs((point - self._space.pivots(np.array([cell]))[0]) / self._space.size).max())
