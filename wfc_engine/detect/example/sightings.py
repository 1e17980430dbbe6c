"""The pairs that an example shows, and how any other pair follows from them."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from ...base.errors import InputError, listing
from ...rotation.group import turned_faces
from ...tiles.editing.pairs import Pair, fitting
from ...tiles.names import Mention
from ...tiles.tileset import TileSet
from .layout import Layout

Names = tuple[str, str]
"""Of two objects of the example that touch."""


def sightings(layout: Layout, kit: TileSet) -> Iterator[tuple[Pair, Names]]:
    """But for those with a tile or a pose that the kit lacks."""
    variants = {}
    for cell, (tile, part) in layout.parts.items():
        with suppress(InputError, IndexError):
            variants[cell] = kit.numbers_at(kit.names.resolve(Mention(tile.piece, tile.turn)), part)[0]
    for cell, face, other in layout.joins():
        if cell in variants and other in variants:
            names = layout.parts[cell][0].name, layout.parts[other][0].name
            yield Pair(variants[cell], face, variants[other]), names


class Sightings:
    """Each pair of the example, in every turn and from both sides."""

    def __init__(self, kit: TileSet, seen: Iterable[tuple[Pair, Names]]) -> None:
        self._kit, shape = kit, kit.cell_shape
        self._across: dict[tuple[int, int], dict[int, dict[Names, None]]] = defaultdict(lambda: defaultdict(dict))
        moves = [(turned_faces(turn, shape), kit.turned(turn).tolist()) for turn in kit.rotation.group]
        for pair, names in seen:
            for faces, variants in moves:
                near, face, far = variants[pair.near], faces[pair.face], variants[pair.far]
                if min(near, far) >= 0:
                    self._across[near, face][far][names] = self._across[far, shape.opposite(face)][near][names] = None

    def of(self, pair: Pair) -> list[Names]:
        return list(self._across[pair.near, pair.face].get(pair.far, ()))

    def origin(self, pair: Pair) -> str:
        """In a sentence or two."""
        if seen := self.of(pair):
            times = "once" if len(seen) == 1 else f"{len(seen):,} times"
            return f"The example has this pair {times}, as where '{seen[0][0]}' meets '{seen[0][1]}'."
        if chain := self._chain(pair):
            links = listing((f"'{first}' meets '{second}'" for first, second in chain), most=5)
            return f"The example does not have this pair. It follows from faces that are shared where {links}."
        if any(self._kit.tags[self._kit.poses[each].tile].invisible for each in (pair.near, pair.far)):
            return "The invisible tile stands for the example's empty cells, and joins the faces that look on to them."
        return "The example does not have this pair, and no chain of its tiles links the two faces."

    def kind_of(self, pair: Pair) -> list[Pair]:
        """The pair; and if the example lacks it, all others that it lacks between tiles with just the same sockets."""
        sockets = [each.sockets for each in self._kit.faces]
        nears = np.flatnonzero([each == sockets[pair.near] for each in sockets]).tolist()
        alike = (other for near in nears for other in fitting(self._kit, near, pair.face))
        kin = [other for other in alike if sockets[other.far] == sockets[pair.far] and not self.of(other)]
        return [pair] if self.of(pair) else list(dict.fromkeys([pair, *kin]))

    def _chain(self, pair: Pair) -> list[Names]:
        """The fewest pairs of the example that lead from one face to the other, each sharing a face with the last."""
        opposite, start = self._kit.cell_shape.opposite, (pair.near, pair.face)
        routes, waiting = {start: list[Names]()}, deque([start])
        while waiting:
            variant, face = here = waiting.popleft()
            for other, names in self._across[variant, face].items():
                if (there := (other, opposite(face))) not in routes:
                    routes[there] = [*routes[here], next(iter(names))]
                    waiting.append(there)
        return routes.get((pair.far, opposite(pair.face)), [])
