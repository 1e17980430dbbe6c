"""The open ground of a town or a race track, which also goes under buildings and under bends with no verge."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..base.errors import InputError
from ..geometry.rays import seen_from_above
from ..pieces.piece_set import PieceSet
from ..pieces.placements import Placed, pose_matrix
from ..problem.sockets import socket_text
from ..rotation.group import IDENTITY
from ..tiles.piece_tags.ground import PLAIN
from .street_tiles import Raw, stood

PAVED = ("pavement", "stone")
_LAWN = "#6fb567"
"""The box that stands in for grass in a kit that has none."""
_FLAT = 0.15
"""Of a cell: a tile with anything taller on it cannot go under a building or a bend."""


class Grounds:
    def __init__(self, pieces: PieceSet, tiles: Raw, labels: set[str], level: str, way: str) -> None:
        """`labels` are the sockets that are road. `level` and `way` are words for a refusal."""
        self._pieces, sides = pieces, {name: pieces.tags[name].sides or () for name in tiles}
        self.ways = [name for name in tiles if any(label.name in labels for each in sides[name] for label in each)]
        """The tiles that have a road."""
        if not self.ways:
            raise InputError(
                f"A {level} needs a {way}, and no tile has a socket called {way}. Press Detect, give the ends of the "
                f"{way} that socket in wfc_sides, or choose another Level."
            )
        verges = Counter(each for name in self.ways for each in sides[name] if labels.isdisjoint(map(str, each)))
        self.verge = socket_text(verges.most_common(1)[0][0]) if verges else "verge"
        """The socket that most often lies beside the road."""
        solid = [name for name in self.ways if len(pieces.surfaces.get(name, ()))]
        self._bottom = float(np.median([pieces.surfaces[name].box[0, 2] for name in solid] or [0]))
        self.height = self._bottom
        self.height = float(np.median([self.top_of(name, 0.46) for name in solid] or [0]))
        """Of the verges."""
        plain = sorted((name for name in tiles if name not in self.ways and self._is_plain(name)), key=self.weight_of)
        flat = [name for name in plain if self._rise(name) < _FLAT * pieces.space.size[0]]
        self._by_terrain = {pieces.tags[name].piece.get("terrain", "grass"): name for name in flat}
        self.made_up: Raw = {}
        """A lawn, if the kit has no flat ground that is not paved. It is a tile only if no other is green."""
        if set(self._by_terrain) <= set(PAVED):
            lawn = next(name for name in ("lawn", "plain lawn", "#lawn") if name not in pieces.raw)
            green = any(pieces.tags[name].piece.get("terrain") not in PAVED for name in plain)
            self.made_up[lawn] = {"wfc_sides": self.verge, "wfc_terrain": "grass", "wfc_weight": int(not green)}
            self._by_terrain["grass"] = lawn

    def weight_of(self, name: str) -> float:
        weight = self._pieces.tags[name].weight
        return 1.0 if weight is None else weight

    def of_terrain(self, terrains: Iterable[str]) -> str:
        """The commonest bare tile of the first of them that the kit has, or else of any."""
        return next(self._by_terrain[each] for each in (*terrains, *self._by_terrain) if each in self._by_terrain)

    def top_of(self, name: str, reach: float) -> float:
        """The tile's usual height on a ring that far, in cells, from the middle of its first cell."""
        space, surface = self._pieces.space, self._pieces.surfaces.get(name)
        if not surface:
            return self.height
        heights = seen_from_above(surface, space.outline() * 2 * reach - space.tile_offset[:2])[0]
        return float(np.median(heights[np.isfinite(heights)])) if np.isfinite(heights).any() else self.height

    def placed(self, name: str, lift: float = 0.0) -> list[Placed]:
        space = self._pieces.space
        if name not in self.made_up:
            return [Placed(name, stood((0, 0, lift), 0) @ pose_matrix(IDENTITY, space))]
        depth = max(self.height - self._bottom, 0.01 * space.size[0])
        foot = (0, 0, self.height - depth + lift)
        if space.cell == "square":
            return [Placed(_LAWN, stood(foot, 0, (*space.size[:2], depth)))]
        # Three boxes make a hexagon.
        size, first = (space.size[0] / math.sqrt(3), space.size[0], depth), 30 * (space.cell == "hex_pointy")
        return [Placed(_LAWN, stood(foot, first + turn, size)) for turn in (0, 60, 120)]

    def _rise(self, name: str) -> float:
        surface = self._pieces.surfaces.get(name)
        return float(surface.box[1, 2]) - self.top_of(name, 0.46) if surface else 0.0

    def _is_plain(self, name: str) -> bool:
        tags = self._pieces.tags[name]
        bare = not {"front", "feature"} & set(tags.piece) and not tags.invisible and tags.weight != 0
        return bare and tags.piece.get("terrain", "grass") in PLAIN and math.prod(tags.span or ()) == 1
