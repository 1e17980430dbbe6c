"""Pieces of one sort, and how one is chosen for a room."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ...geometry.surface import Surface
from ...pieces.piece_set import PieceSet
from ..walls.seats import Seated, frames

Shape = TypeVar("Shape")
_SUITS = 6
"""How much likelier a piece is in the one kind of room that it is tagged for than one that is tagged for none."""
_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Label(NamedTuple):
    """What a piece's tags say."""

    name: str = ""
    weight: float = 1.0
    family: str = ""
    rooms: tuple[str, ...] = ()
    trim: str = ""
    stands: str = ""


class Stock(Generic[Shape]):
    def __init__(self, items: Iterable[tuple[Shape, Label]] = ()) -> None:
        self.items = list(items)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Shape]:
        return (shape for shape, _ in self.items)

    def label(self, shape: Shape) -> Label:
        return next(label for each, label in self.items if each is shape)

    def where(self, test: Callable[[Shape, Label], object]) -> Stock[Shape]:
        return Stock(item for item in self.items if test(*item))

    def named(self, name: str | None) -> Stock[Shape]:
        return self.where(lambda _, tags: tags.name == name)

    def of_family(self, family: str) -> Stock[Shape]:
        """Or else those of no family, or else all."""
        return self.where(lambda _, tags: tags.family == family) or self.where(lambda _, tags: not tags.family) or self

    def for_use(self, use: str) -> Stock[Shape]:
        suited = self.where(lambda _, tags: not tags.rooms or use in tags.rooms).items
        return Stock(
            (shape, tags._replace(weight=tags.weight * (_SUITS / len(tags.rooms) ** 0.7 if tags.rooms else 1)))
            for shape, tags in suited
        )

    def main(self) -> Stock[Shape]:
        """Those that weigh at least half as much as the heaviest. The rest are accents."""
        most = max((tags.weight for _, tags in self.items), default=0)
        return self.where(lambda _, tags: 2 * tags.weight >= most)

    def pick(self, draw: float) -> Shape:
        """By weight, for a draw from 0 to below 1."""
        left = draw * sum(tags.weight for _, tags in self.items)
        for shape, tags in self.items:
            if (left := left - tags.weight) < 0:
                return shape
        return self.items[-1][0]


def stock_of(pieces: PieceSet, role: str, measure: Callable[[Seated], Shape | None]) -> Stock[Shape]:
    """Without those that weigh nothing, or that `measure` has no use for."""
    stock: Stock[Shape] = Stock()
    for name in pieces.of_role(role):
        tags, surface = pieces.tags[name], pieces.surfaces.get(name)
        said = {key: tags.piece[key] for key in Label._fields if key in tags.piece}
        if tags.weight != 0 and surface and (shape := measure(Seated.of(name, surface))) is not None:
            stock.items.append((shape, Label(name, tags.weight or 1.0, **said)))
    return stock


def plain_box(width: float, depth: float, height: float, colour: str = "#8d8a86") -> Seated:
    """It stands in for a piece that the kit lacks."""
    corners = np.array(list(product((-0.5, 0.5), (-0.5, 0.5), (0.0, 1.0))))
    triangles = corners[[triangle for a, b, c, d in _QUADS for triangle in ((a, b, c), (a, c, d))]]
    return Seated.of(colour, Surface(triangles, np.zeros(12, np.intp))).moved(frames(scale=(width, depth, height)))
