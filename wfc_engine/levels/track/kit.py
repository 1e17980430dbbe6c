"""A race track's tiles, and what they can make."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

import numpy as np

from ...base.arrays import Bools
from ...base.errors import InputError
from ...pieces.piece_set import PieceSet
from ...pieces.placements import Placed, own_piece, pose_matrix
from ...problem.sockets import socket_text
from ...rotation.group import Rotation
from ...tiles.names import Mention
from ..grounds import Grounds
from ..street_tiles import Spot, stood, tile_tags, way_labels
from .moves import Laid, Move, chicanes_of, ends_of, moves_of, plus

_CLEARANCE = 0.004
"""Of a cell: track lies this far above the ground, so that a verge with no thickness does not flicker."""


class TrackKit:
    """Where a span can pass over a straight, the two are made one more tile."""

    def __init__(self, pieces: PieceSet) -> None:
        if pieces.space.cell != "square":
            raise InputError("A race track is laid on square cells. Set the Cell to Square, or choose another Level.")
        self._pieces, raw, self.labels = pieces, tile_tags(pieces), way_labels(pieces)
        self.grounds = Grounds(pieces, raw, self.labels, "race track", "track")
        raw |= self.grounds.made_up
        ends = {name: self._ends(name) for name in self.grounds.ways}
        self.level = Counter(label for each in ends.values() for label in set(each) - {""}).most_common(1)[0][0]
        """The socket of track on the ground."""
        lines = [name for name, each in ends.items() if len(each) == 4 and each[:2] == each[2:] and "" in each]
        lines.sort(key=lambda name: -self.grounds.weight_of(name))
        feature = {name: pieces.tags[name].piece.get("feature", "") for name in lines}
        over = next((name for name in lines if feature[name] == "span" and self.level not in ends[name]), None)
        under = next((name for name in lines if not feature[name] and self.level in ends[name]), None)
        self._crossing: list[tuple[str, Rotation]] = []
        self._crossing_name = f"{over} over {under}"
        if over and under:
            raw[self._crossing_name] = {"wfc_sides": f"{max(ends[over])} {self.level} " * 2, "wfc_symmetry": "I"}
            self._crossing = [(over, Rotation(90 * (not ends[over][0]))), (under, Rotation(90 * bool(ends[under][0])))]
        self.high = max(ends[over]) if over and under else ""
        """The socket of track on a bridge."""
        self.tiles = pieces.tile_set(raw)
        self.on_track: Bools = np.isin([pose.tile for pose in self.tiles.poses], [*ends, self._crossing_name])
        self.moves = moves_of(self.tiles, self.labels)
        self.chicanes = chicanes_of(self.moves, self.level)
        self.feature = np.array([self.tiles.tags[pose.tile].piece.get("feature", "") for pose in self.tiles.poses])
        self.ends = [dict(ends_of(self.tiles, self.labels, variant)) for variant in range(len(self.feature))]
        """For each variant, the socket of each side that is track."""
        self.is_half_a_chicane = np.isin(
            np.arange(len(self.ends)), [n for move in self.chicanes for n in move.cells.values()]
        )
        bends = [move for move in self.moves if move.turn and self.is_level(move) and not move.feature]
        if len({(move.heading, move.turn) for move in bends}) < 8 or not self.straights(0):
            raise InputError(
                "A race track needs a straight and a bend that turn every way. Set Turns to Quarters, and check "
                "that such tiles are switched on, have a weight, and have the socket track at both ends."
            )
        self.radius = min(move.ahead + 1 for move in bends)
        """Of the tightest bend, in cells."""
        self.road_height = self.grounds.top_of(self.tiles.poses[self.straights(0)[0].cells[0, 0]].tile, 0.1)
        self.road_height += _CLEARANCE * pieces.space.size[0]
        self.ground_height = self.grounds.top_of(self.grounds.of_terrain(["grass"]), 0.25)

    def is_level(self, move: Move) -> bool:
        return move.is_simple and move.entries[0][1] == move.exits[0][1] == self.level

    def straights(self, heading: int, feature: str = "") -> list[Move]:
        """Those on the ground, the commonest first."""
        found = (move for move in self.moves if move.heading == heading and move.feature == feature)
        return sorted((move for move in found if move.is_straight and self.is_level(move)), key=lambda m: -m.weight)

    def whole(self, spot: Spot, variant: int) -> Laid:
        """All of the tile that has this variant in that cell."""
        parts = self.tiles.rules.parts
        variants, steps = parts.siblings(variant) if parts else (np.array([variant]), np.zeros((1, 3), int))
        return {plus(spot, (x, y)): each for each, (x, y, _) in zip(variants.tolist(), steps.tolist(), strict=True)}

    def crossing(self, heading: int) -> int:
        """The variant whose bridge runs that way."""
        return self.tiles.numbers(Mention(self._crossing_name, Rotation(90 * heading)))[0]

    @cached_property
    def can_bridge(self) -> bool:
        return any(move.entries[0][1] == self.level and move.exits[0][1] == self.high for move in self.moves)

    def pieces_of(self, variant: int) -> list[Placed]:
        pose, space = self.tiles.poses[variant], self._pieces.space
        if pose.tile in self.grounds.made_up:
            return self.grounds.placed(pose.tile)
        own = own_piece(self.tiles, space, variant)
        if pose.tile == self._crossing_name:
            own = [Placed(name, pose_matrix(turn.then(pose.rotation), space)) for name, turn in self._crossing]
        if not self.on_track[variant]:
            return own
        lift = _CLEARANCE * space.size[0]
        lifted = [Placed(piece, stood((0, 0, lift), 0) @ matrix) for piece, matrix, _ in own]
        sunk = min(0, self.road_height - self.ground_height - lift)
        return [*lifted, *self.grounds.placed(self.grounds.of_terrain(["grass"]), sunk)]

    def _ends(self, name: str) -> list[str]:
        """The socket of each side that is track, and nothing for the others."""
        sides = self._pieces.tags[name].sides or ()
        return [socket_text(each) * any(label.name in self.labels for label in each) for each in sides]
