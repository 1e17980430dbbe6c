"""A town's tiles, and what each is good for."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...grid.cell_shape import cell_shape
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placed, own_piece
from ...tiles.piece_tags.ground import PLAIN
from ...tiles.spans import Span
from ..grounds import PAVED, Grounds
from ..street_tiles import front_of, stood, tile_tags, way_labels
from .blocks import Junctions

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
        self.grounds = grounds = Grounds(pieces, raw, labels, "town", "road")
        raw |= grounds.made_up
        fronted = [name for name in pieces.of_role("building") if "front" in pieces.tags[name].piece]
        self.lots = {name: self._lot(name) for name in fronted if len(pieces.surfaces.get(name, ()))}
        for name, lot in self.lots.items():
            raw[name] = {"wfc_sides": grounds.verge, "wfc_span": str(lot.span), "wfc_weight": pieces.tags[name].weight}
            raw[name] = {**raw[name], "wfc_front": cell_shape(pieces.space.cell).side_angles[0]}
        self.tiles = tiles = pieces.tile_set(raw)

        count, told = tiles.cell_shape.sides, [tiles.tags[pose.tile].piece for pose in tiles.poses]
        is_way = [[any(label.name in labels for label in each) for each in f.sockets[:count]] for f in tiles.faces]
        inner = np.array([[side in faces.inner for side in range(count)] for faces in tiles.faces])
        self.ways: Ints = (np.array(is_way) & ~inner) @ (1 << np.arange(count))
        """A bit for each side that is road."""
        fronts = np.array([front_of(tiles, variant) for variant in range(len(told))])
        off_road = ~np.isin([pose.tile for pose in tiles.poses], grounds.ways)
        self.building: Bools = off_road & (fronts >= 0)
        self.front: Ints = np.where(self.building & ~inner[np.arange(len(told)), fronts], fronts, -1)
        """The side that a building faces; -1 also for the cells at its back."""
        self.family = np.array(
            [pieces.tags[p.tile].piece.get("family", "") if p.tile in self.lots else "" for p in tiles.poses]
        )
        self.feature = np.array([each.get("feature", "") for each in told])
        terrains = np.array([each.get("terrain", "grass") for each in told])
        self.paved: Bools = off_road & ~self.building & np.isin(terrains, PAVED)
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
        if pose.tile in self.grounds.made_up:
            return self.grounds.placed(pose.tile)
        if pose.tile not in self.lots:
            return own_piece(self.tiles, space, variant)
        lot, turn = self.lots[pose.tile], np.eye(4)
        turn[:2, :2] = pose.rotation.matrix()
        building = [] if self.tiles.invisible[variant] else [Placed(pose.tile, turn @ lot.matrix, "building")]
        return [*self.grounds.placed(lot.ground), *building]

    def _lot(self, name: str) -> _Lot:
        told, box, space = self._pieces.tags[name].piece, self._pieces.surfaces[name].box, self._pieces.space
        ground = self.grounds.of_terrain([*(word.lower() for word in told.get("on", ())), *PAVED])
        level = self.grounds.top_of(ground, 0.25)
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
