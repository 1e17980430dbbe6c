"""Decides what each cell of a town is for, and says so to the solver."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance
from ...guides.mass import Mass
from ...guides.noise import noise
from ...problem.requirements import Guide, Requirement, Zone
from .blocks import Block
from .furniture import lit_cells
from .kit import TownKit
from .net import Net
from .options import TownOptions
from .wards import Ward

_LAWN, _TREES, _PAVING, _MONUMENT, _GARDEN, _YARD, _FIRST_BUILDING = range(7)
"""A garden is green and a yard is paved, and either may hold the back of a large building. A building is
`_FIRST_BUILDING` and the side that it faces."""
_SECOND_BEST = 0.3
_BLOCKS_TO_A_SQUARE = 14
_HEIGHT_ZONES = 5
_HEIGHT_SPREAD = 0.33
"""How far, from the lowest building at 0 to the tallest at 1, one commonly strays from the height of its zone."""


@dataclass(frozen=True, eq=False)
class Layout:
    kit: TownKit
    net: Net
    blocks: Sequence[Block | Ward]
    """The most central first."""
    central: Floats
    """`[x, y]`: 1 in the centre of the town, and 0 furthest from it."""
    options: TownOptions
    seed: int
    mass: Mass | None

    def requirements(self) -> list[Requirement]:
        return [self._roads(), self._lots(), *self._heights()]

    def _draws(self, purpose: str) -> Floats:
        return chance(self.seed, purpose, np.moveaxis(np.indices(self.central.shape), 0, -1))

    def _layer(self, values: Ints) -> Ints:
        return np.broadcast_to(values[..., None], self.net.grid.shape)

    def _roads(self) -> Guide:
        """Crossings lie next to junctions, and lamps stand at even steps."""
        kit, ways = self.kit, self.net.ways
        junction = sum((ways >> side & 1 for side in self.net.sides), 0 * ways) > 2
        crossing = (self.net.beside(junction) & ways > 0) & (self._draws("crossing") < 0.7 * self.central)
        lit = lit_cells(ways.shape, self.options.lamps)
        features = np.array(["", "lamps", "crossing"])
        wishes = 3 * ways + np.where(ways > 0, np.where(crossing & (kit.feature == "crossing").any(), 2, lit), 0)
        kinds, labels = np.unique(wishes, return_inverse=True)
        fits, plain = kit.ways == kinds[:, None] // 3, ~np.isin(kit.feature, features[1:])
        fits[kinds > 0] &= kit.tiles.rules.weights > 0
        best = fits & (kit.feature == features[kinds % 3, None]) & (kinds[:, None] > 0)
        for others in (fits & plain, fits):
            best = np.where(best.any(axis=1, keepdims=True), best, others)
        return Guide("the town's streets", self._layer(labels.reshape(ways.shape)), np.maximum(best, 0.6 * fits))

    def _lots(self) -> Guide:
        kit, uses = self.kit, self._uses()
        weighed, bare, backs = kit.tiles.rules.weights > 0, kit.feature == "", kit.building & (kit.front < 0)

        def first(*choices: Bools) -> Bools:
            return next((each & weighed for each in choices if (each & weighed).any()), kit.green | kit.paved)

        lawn, paving = first(kit.green & bare, kit.green), first(kit.paved & bare, kit.green & bare)
        trees = first(~kit.building & (kit.feature == "trees"), lawn)
        monument = first(~kit.building & (kit.feature == "monument"), paving)
        likes = [lawn, trees, paving, monument, trees | backs, paving | backs]
        # Of buildings that come in several colours, a town has one: the one that dressing gives the whole map.
        teams = sorted(set(kit.family[weighed].tolist()) - {""})
        team = max(teams, key=lambda each: float(chance(self.seed, f"family {each}", (0, 0))), default="")
        likes += [(kit.front == side) & np.isin(kit.family, ["", team]) for side in self.net.sides]
        grades = np.maximum(np.array(likes) & weighed, _SECOND_BEST * first(paving))
        return Guide("the town's lots", self._layer(np.where(self.net.ways > 0, -1, uses)), grades)

    def _uses(self) -> Ints:
        net, grid = self.net, self.net.grid
        woods = noise(grid, self.seed, 2.5, stream=2) + 0.4 * (self._draws("woods") - 0.5)
        uses, in_town = np.where(woods > 0.55, _TREES, _LAWN), np.zeros(woods.shape, np.bool_)
        for block in self.blocks:
            in_town[block.within] = True
        uses[in_town] = np.where(self.central > 0.8, _YARD, _GARDEN)[in_town]
        public = self._parks(uses)
        streets = net.beside(net.ways > 0)
        lots = (streets > 0) & (net.ways == 0) & ~public & grid.inside[..., 0]
        appeal = self.central + 0.45 * self._draws("built") + 0.25 * in_town
        built = lots & (appeal >= np.quantile(appeal[lots] if lots.any() else 0, 1 - self.options.buildings))
        built &= self.options.buildings > 0 and self.kit.building.any()
        if self.mass:
            solid = self.mass.heights > 0
            built = np.where(
                self.mass.known.any(axis=2), solid & ((streets > 0) | (self.mass.stated is not None)), built
            )
        return np.where(built, _FIRST_BUILDING + self._fronts(streets), uses)

    def _parks(self, uses: Ints) -> Bools:
        """Gives whole blocks over to squares and parks, and returns their cells."""
        public, blocks = np.zeros(uses.shape, np.bool_), self.blocks
        count = min(round(self.options.parks * len(blocks) + 0.25), len(blocks)) if len(blocks) > 2 else 0
        draws = chance(self.seed, "park", [block.key for block in blocks] or [[0]])
        # A square is a small block near the centre; a park is a deep one, whose middle no street would reach.
        squares = sorted(range(len(blocks)), key=lambda n: n % _BLOCKS_TO_A_SQUARE + abs(blocks[n].area - 9) / 2)
        squares = squares[: min((count + 1) // 3 or count, 1 + len(blocks) // (2 * _BLOCKS_TO_A_SQUARE))]
        parks = sorted(
            set(range(len(blocks))) - set(squares), key=lambda n: -draws[n] - min(uses[blocks[n].within].shape) / 4
        )
        trees = self._draws("park trees") < 0.6
        for number in [*squares, *parks][:count]:
            within = blocks[number].within
            public[within], cells = True, uses[within]
            (width, depth), paved = cells.shape, number in squares
            cells[:] = _PAVING if paved else np.where(trees[within], _TREES, _LAWN)
            if paved and cells.size > 6:
                cells[:: max(width - 1, 1), :: max(depth - 1, 1)] = _TREES
            if paved or min(width, depth) > 2:
                cells[(width // 2, slice(None)) if width > depth else (slice(None), depth // 2)] = _PAVING
                cells[width // 2, depth // 2] = _MONUMENT
            uses[within] = cells
        return public

    def _fronts(self, streets: Ints) -> Ints:
        """`[x, y]`: the side with a road that each cell faces. On a corner it follows the longer row."""
        net, free, scores = self.net, self.net.ways == 0, []
        for side in net.sides:
            row = free & (streets >> side & 1 > 0)
            support = row.astype(np.float64)
            for _ in range(2):
                support = row * (1 + sum(net.across(support, other) for other in net.sides))
            scores.append(support)
        fronts: Ints = np.argmax(scores, axis=0)
        return fronts

    def _heights(self) -> list[Zone]:
        wished = 1.3 * self.central**2 - 1.2 + 2 * self.options.height
        tops = self.mass.heights[self.mass.heights > 0] if self.mass else np.zeros(0)
        if self.mass and len(np.unique(tops)) > 1:
            wished = (self.mass.heights - tops.min()) / np.ptp(tops)
        zones, kit = np.rint(wished.clip(0, 1) * (_HEIGHT_ZONES - 1)), self.kit
        return [
            Zone(
                "the town's heights",
                self._layer(zones == zone),
                np.where(
                    kit.building, np.exp(-(((kit.tallness - zone / (_HEIGHT_ZONES - 1)) / _HEIGHT_SPREAD) ** 2)), 1
                ),
            )
            for zone in np.unique(zones)
        ]
