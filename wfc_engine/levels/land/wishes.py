"""Turns a sketch into the solver's wishes: for each cell, the variants that suit it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ...base.arrays import Bools, Ints
from ...problem.requirements import Guide
from ...rotation.group import Rotation
from ...tiles.piece_tags.ground import SCENERY
from ...tiles.spans import ONE_CELL, ORIGIN, Span
from .chances import Chances
from .repertoire import Repertoire
from .sketch import Sketch
from .specials import big_tile_sites, change_roads, ramp_sites
from .tiles import GroundTile, Ring, turned_ring
from .variants import Terraced

_RAMPS, _BIG_TILES, _BIG_FIELDS = 0.08, 0.6, 0.01
"""The chance of one, where one would fit."""


class Wishes:
    def __init__(self, tiles: Terraced, kit: Repertoire, families: Sequence[str]) -> None:
        self._tiles, self._kit, self._families = tiles, kit, families
        self.ground = [tiles.ground.get(pose.tile) for pose in tiles.poses]
        """For each variant. None is the sky."""
        self.rings: dict[int, Ring] = {}
        """For each variant of one cell, its sides as a plan sees them."""
        self._of_ring: dict[Ring, list[int]] = defaultdict(list)
        self._ramps: dict[Ring, list[int]] = defaultdict(list)
        self._big: dict[tuple[Ring, Span], list[int]] = defaultdict(list)
        for variant, (tile, pose) in enumerate(zip(self.ground, tiles.poses, strict=True)):
            if tile and tiles.drawn_cells[variant] == ORIGIN:
                self._sort(variant, tile, pose.rotation)

    def _sort(self, variant: int, tile: GroundTile, rotation: Rotation) -> None:
        ring = turned_ring(tile.ring, tile.span, self._kit.shape, rotation)
        if tile.span == ONE_CELL:
            self.rings[variant] = self._kit.planned(ring)
        if not tile.weight:
            return
        if tile.span != ONE_CELL:
            self._big[self._kit.planned(ring), tile.span.turned(rotation)].append(variant)
        elif self._kit.is_ramp(tile):
            self._ramps[ring].append(variant)
        else:
            self._of_ring[self.rings[variant]].append(variant)

    def guide(self, sketch: Sketch, chances: Chances, regions: Ints) -> Guide:
        """`regions` holds the number of each cell's family."""
        known_rings = {(ring, self._tile(v).family) for ring, variants in self._of_ring.items() for v in variants}
        change_roads(sketch, regions, known_rings, list(self._families))
        chosen = self._ramps_on(sketch, chances, regions) | self._big_tiles_on(sketch, chances, regions)
        known: dict[Hashable, tuple[int, ...]] = {}
        numbers: dict[tuple[int, ...], int] = {(): -1}
        labels = np.full(len(regions), -1)
        for cell in np.flatnonzero(sketch.inside).tolist():
            key = sketch.rings[cell], sketch.scenery.get(cell, ""), int(regions[cell])
            if key not in known:
                known[key] = self._suiting(*key)
            labels[cell] = numbers.setdefault(chosen.get(cell) or known[key], len(numbers) - 1)
        likes = np.zeros((max(len(numbers) - 1, 1), len(self.ground)), np.bool_)
        for variants, number in numbers.items():
            likes[number, list(variants)] = True
        return Guide("the landscape", labels.reshape(sketch.grid.shape), likes)

    def fallbacks(self, sketch: Sketch, regions: Ints) -> list[Guide]:
        """For the cells in which the user has overruled the sketch: open ground if it fits, of the right family."""
        everywhere = np.zeros(sketch.grid.shape, np.intp)
        open_ground = [bool(tile and tile.is_field and tile.terrain not in SCENERY) for tile in self.ground]
        likes = [[not tile or tile.family in ("", family) for tile in self.ground] for family in self._families]
        families = Guide("the families", regions.reshape(sketch.grid.shape), np.array(likes))
        return [
            self.running_on(everywhere == 0),
            Guide("open ground", everywhere, np.array([open_ground])),
            *[families] * (len(likes) > 1),
        ]

    def running_on(self, cells: Bools, name: str = "roads that run on") -> Guide:
        """That no road or river stops short in those cells, `[x, y, 1]`."""
        ways = {*self._kit.roads, *self._kit.rivers}
        likes = [
            variant in self.rings
            and self._kit.sockets.issuperset(side.socket for side in self.rings[variant])
            and sum(side.socket in ways for side in self.rings[variant]) != 1
            for variant in range(len(self.ground))
        ]
        return Guide(name, np.where(cells, 0, -1), np.array([likes]))

    def _tile(self, variant: int) -> GroundTile:
        tile = self.ground[variant]
        assert tile
        return tile

    def _suiting(self, ring: Ring, scenery: str, region: int) -> tuple[int, ...]:
        variants = self._of_family(self._of_ring.get(ring, []), region)
        if len(set(ring)) > 1 or not variants:
            return self._of_family(variants, region)
        terrains = [self._tile(variant).terrain for variant in variants]
        bare = max(
            map(self._tile, variants),
            key=lambda tile: (tile.terrain not in SCENERY, not tile.base - tile.lift, tile.weight),
        )
        wanted = scenery if scenery in terrains else bare.terrain
        return self._of_family([v for v, each in zip(variants, terrains, strict=True) if each == wanted], region)

    def _of_family(self, variants: Sequence[int], region: int) -> tuple[int, ...]:
        """The region's own with those of no family. Failing those, a family that has no region, and then any."""
        own = ("", self._families[region])
        ranks = [0 if (f := self._tile(v).family) in own else 2 if f in self._families else 1 for v in variants]
        return tuple(variant for variant, rank in zip(variants, ranks, strict=True) if rank == min(ranks))

    def _ramps_on(self, sketch: Sketch, chances: Chances, regions: Ints) -> dict[int, tuple[int, ...]]:
        free = chances.each("ramps") < _RAMPS
        free[list(sketch.scenery)] = False
        return {
            cell: self._of_family(variants, regions[cell])
            for ring, variants in self._ramps.items()
            for cell in np.flatnonzero(free & ramp_sites(sketch, ring)).tolist()
        }

    def _big_tiles_on(self, sketch: Sketch, chances: Chances, regions: Ints) -> dict[int, tuple[int, ...]]:
        found: dict[int, tuple[int, ...]] = {}
        parts, draws = self._tiles.rules.parts, chances.each("big tiles")
        for (ring, span), variants in self._big.items():
            assert parts
            often = _BIG_TILES if len(set(ring)) > 1 else _BIG_FIELDS
            for first in (first for first in big_tile_sites(sketch, ring, span) if draws[first] < often):
                leads = self._of_family(variants, regions[first])
                own = np.flatnonzero(parts.lead == leads[int(draws[first] / often * len(leads))])
                cells = (first + parts.place[own, :2] @ (sketch.grid.shape[1], 1)).tolist()
                if found.keys().isdisjoint(cells) and len(set(regions[cells].tolist())) == 1:
                    found |= {cell: (variant,) for cell, variant in zip(cells, own.tolist(), strict=True)}
        return found
