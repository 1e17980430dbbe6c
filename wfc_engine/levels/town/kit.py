"""A town's tiles, and what each is good for."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.errors import InputError
from ...geometry.rays import seen_from_above
from ...grid.cell_shape import cell_shape
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placed, own_piece, pose_matrix
from ...problem.sockets import socket_text
from ...rotation.group import IDENTITY
from ...tiles.piece_tags.ground import PLAIN
from ...tiles.spans import Span
from ..street_tiles import front_of, lawn, stood, tile_tags, way_labels
from .blocks import Junctions

_PAVED = ("pavement", "stone")
_SQUEEZE = 0.25
"""Of a cell: a building that is no more than this too large for its lot is scaled to fit."""
_FILL = 0.98
"""Of its lot: the most that a building covers, so that the walls of neighbours do not flicker."""


@dataclass(frozen=True)
class _Lot:
    span: Span
    ground: str
    matrix: Floats
    """From the building to its place about the first cell's pivot, with its front to the first side."""


class TownKit:
    """Each array has a row for every variant. A building with no ground of its own is made a tile, on a lot."""

    def __init__(self, pieces: PieceSet) -> None:
        self._pieces, raw, labels = pieces, tile_tags(pieces), way_labels(pieces)
        sides = {name: pieces.tags[name].sides or () for name in raw}
        roads = [name for name in raw if any(label.name in labels for socket in sides[name] for label in socket)]
        if not roads:
            raise InputError(
                "A town needs roads, and no tile has a socket called road. Press Detect, give a road's ends that "
                "socket in wfc_sides, or choose another Level."
            )
        verges = Counter(socket for name in roads for socket in sides[name] if labels.isdisjoint(map(str, socket)))
        verge = socket_text(verges.most_common(1)[0][0]) if verges else "verge"
        self._level = self._verge_height(roads)
        plain = [name for name in raw if name not in roads and self._is_plain(name)]
        plain.sort(key=lambda name: -(1 if (weight := pieces.tags[name].weight) is None else weight))
        self._grounds = {pieces.tags[name].piece.get("terrain", "grass"): name for name in reversed(plain)}
        self._lawn = next(name for name in ("lawn", "town lawn", "#lawn") if name not in pieces.raw)
        if set(self._grounds) <= set(_PAVED):
            raw[self._lawn] = {"wfc_sides": verge, "wfc_symmetry": "F", "wfc_terrain": "grass"}
            self._grounds["grass"] = self._lawn
        fronted = [name for name in pieces.of_role("building") if "front" in pieces.tags[name].piece]
        self.lots = {name: self._lot(name) for name in fronted if len(pieces.surfaces.get(name, ()))}
        for name, lot in self.lots.items():
            raw[name] = {"wfc_sides": verge, "wfc_span": str(lot.span), "wfc_weight": pieces.tags[name].weight}
            raw[name] = {**raw[name], "wfc_front": cell_shape(pieces.space.cell).side_angles[0]}
        self.tiles = tiles = pieces.tile_set(raw)

        count, told = tiles.cell_shape.sides, [tiles.tags[pose.tile].piece for pose in tiles.poses]
        is_way = [[any(label.name in labels for label in each) for each in f.sockets[:count]] for f in tiles.faces]
        inner = np.array([[side in faces.inner for side in range(count)] for faces in tiles.faces])
        self.ways: Ints = (np.array(is_way) & ~inner) @ (1 << np.arange(count))
        """A bit for each side that is road."""
        fronts = np.array([front_of(tiles, variant) for variant in range(len(told))])
        off_road = ~np.isin([pose.tile for pose in tiles.poses], roads)
        self.building: Bools = off_road & (fronts >= 0)
        self.front: Ints = np.where(self.building & ~inner[np.arange(len(told)), fronts], fronts, -1)
        """The side that a building faces; -1 also for the cells at its back."""
        self.feature = np.array([each.get("feature", "") for each in told])
        terrains = np.array([each.get("terrain", "grass") for each in told])
        self.paved: Bools = off_road & ~self.building & np.isin(terrains, _PAVED)
        self.green: Bools = off_road & ~self.building & ~self.paved & np.isin(terrains, PLAIN)
        self.tallness = self._tallness()
        """From 0 for the lowest building to 1 for the tallest."""

    @property
    def junctions(self) -> Junctions:
        ways = {int(each) for each in self.ways[self.tiles.rules.weights > 0]}
        straights = {1 << side | 1 << self.tiles.cell_shape.opposite(side) for side in range(3)}
        counts = {each.bit_count() for each in ways - straights}
        return Junctions(2 in counts, 3 in counts, 4 in counts)

    @property
    def has_dead_ends(self) -> bool:
        return any(int(each).bit_count() == 1 for each in self.ways[self.tiles.rules.weights > 0])

    def pieces_of(self, variant: int) -> list[Placed]:
        pose, space = self.tiles.poses[variant], self._pieces.space
        if pose.tile not in self.lots:
            return self._ground(pose.tile) if pose.tile == self._lawn else own_piece(self.tiles, space, variant)
        lot, turn = self.lots[pose.tile], np.eye(4)
        turn[:2, :2] = pose.rotation.matrix()
        building = [] if self.tiles.invisible[variant] else [Placed(pose.tile, turn @ lot.matrix, "building")]
        return [*self._ground(lot.ground), *building]

    def _ground(self, name: str) -> list[Placed]:
        space = self._pieces.space
        if name == self._lawn:
            return lawn(space, self._level, max(self._level - self._bottom, 0.01 * space.size[0]))
        return [Placed(name, pose_matrix(IDENTITY, space))]

    def _is_plain(self, name: str) -> bool:
        tags = self._pieces.tags[name]
        bare = not {"front", "feature"} & set(tags.piece) and not tags.invisible and tags.weight != 0
        return bare and tags.piece.get("terrain", "grass") in PLAIN and math.prod(tags.span or ()) == 1

    def _top(self, name: str, reach: float) -> float:
        """The tile's usual height on a ring that far, in cells, from its middle."""
        space = self._pieces.space
        ring = space.outline() * 2 * reach - space.tile_offset[:2]
        heights = seen_from_above(self._pieces.surfaces[name], ring)[0]
        return float(np.median(heights[np.isfinite(heights)])) if np.isfinite(heights).any() else space.floor

    def _verge_height(self, roads: list[str]) -> float:
        solid = [name for name in roads if len(self._pieces.surfaces.get(name, ()))]
        self._bottom = float(np.median([self._pieces.surfaces[name].box[0, 2] for name in solid] or [0]))
        return float(np.median([self._top(name, 0.46) for name in solid] or [0]))

    def _lot(self, name: str) -> _Lot:
        told, box, space = self._pieces.tags[name].piece, self._pieces.surfaces[name].box, self._pieces.space
        wished = (*(word.lower() for word in told.get("on", ())), *_PAVED, *self._grounds)
        ground = next(self._grounds[terrain] for terrain in wished if terrain in self._grounds)
        level = self._top(ground, 0.25) if len(self._pieces.surfaces.get(ground, ())) else self._level
        foot = (*box.mean(axis=0)[:2], box[0, 2])
        size = np.abs(stood((0, 0, 0), -told["front"])[:2, :2]) @ np.ptp(box, axis=0)[:2] / space.size[:2]
        if space.cell != "square":
            turn = cell_shape(space.cell).side_angles[0] - told["front"]
            return _Lot(Span(), ground, stood((0, 0, level), turn, min(1, 1.1 / np.hypot(*size)), foot))
        cells = np.ceil(size - _SQUEEZE).clip(1, None)
        scale = min(1, *(_FILL * cells / size))
        # It keeps to the street side of a deep lot, with the garden behind.
        forward = max(cells[1] - scale * size[1] - 0.3, 0) / 2
        middle = ((cells - 1) / 2 + (0, forward)) * space.size[:2]
        return _Lot(Span(int(cells[0]), int(cells[1])), ground, stood((*middle, level), -told["front"], scale, foot))

    def _tallness(self) -> Floats:
        surfaces = self._pieces.surfaces
        tops = {name: np.ptp(each.box[:, 2]) for name, each in surfaces.items() if len(each)}
        heights = np.array([tops.get(pose.tile, 0) for pose in self.tiles.poses]).round(4)
        steps = np.unique(heights[self.building])
        ranks: Floats = steps.searchsorted(heights) / max(len(steps) - 1, 1)
        return ranks
