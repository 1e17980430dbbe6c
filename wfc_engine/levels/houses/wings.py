"""Divides a roof's outline into wings: rectangles that each have one ridge."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .site import Column, beside


class Wing(NamedTuple):
    corner: Column
    side: int
    """The ridge runs from `corner` towards this side, and the wing widens to the right of that."""
    length: int
    width: int
    joined: bool = False
    """Whether its first end runs into another wing or a higher wall."""
    lean_to: bool = False
    """Whether it is one slope, which leans on a higher wall to its left."""

    def at(self, along: int, across: int) -> Column:
        return beside(beside(self.corner, self.side, along), self.side + 1, across)

    def row(self, along: int) -> set[Column]:
        return {self.at(along, across) for across in range(self.width)}

    def turned(self) -> Wing:
        """The same cells, with the ridge a quarter turn on."""
        return Wing(self.at(self.length - 1, 0), (self.side + 1) % 4, self.width, self.length)


def wings_of(columns: set[Column], higher: set[Column], lean_tos: bool) -> Iterator[Wing]:
    """The largest first. A later one reaches into the roof that it joins, as far as its own ridge needs."""
    left, widths = set(columns), dict[Column, int]()
    while left:
        ways = [_largest_rectangle(left)]
        ways += (ways[-1].turned() for _ in range(3))
        cells = set().union(*map(ways[0].row, range(ways[0].length)))
        wing = _best_way(ways, widths, higher, lean_tos)
        yield wing
        left -= cells
        widths |= dict.fromkeys(cells, wing.width)


def _best_way(ways: list[Wing], widths: dict[Column, int], higher: set[Column], lean_tos: bool) -> Wing:
    for wing in ways:
        if all(widths.get(column, 0) >= wing.width for column in wing.row(-1)):
            reach = max(
                n
                for n in range(1, (wing.width + 3) // 2)
                if all(wing.row(-m) <= widths.keys() for m in range(1, n + 1))
            )
            return wing._replace(corner=wing.at(-reach, 0), length=wing.length + reach, joined=True)
    for wing in ways:
        if (
            lean_tos
            and wing.width == 1 < wing.length
            and all(wing.at(along, -1) in higher for along in range(wing.length))
        ):
            return wing._replace(lean_to=True)
    lengthwise = [wing._replace(joined=wing.row(-1) <= higher) for wing in ways if wing.length >= wing.width]
    return max(lengthwise, key=lambda wing: wing.joined)


def _largest_rectangle(columns: set[Column]) -> Wing:
    runs: dict[Column, int] = {}
    for x, y in sorted(columns, reverse=True):
        runs[x, y] = 1 + runs.get((x, y + 1), 0)
    found = []
    for (x, y), length in runs.items():
        width = 0
        while length := min(length, runs.get((x + width, y), 0)):
            width += 1
            found.append(Wing((x, y), 0, length, width))
    # A broad one before a long thin one, which would leave strips.
    return max(found, key=lambda wing: wing.length * wing.width * min(wing.length, wing.width, 3))
