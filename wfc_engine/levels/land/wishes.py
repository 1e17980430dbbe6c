"""Turns a sketch into the solver's wishes: for each cell, the variants that suit it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ...base.arrays import Bools, Ints
from ...problem.requirements import Guide
from ...rotation.group import Rotation
from ...tiles.piece_tags.ground import SCENERY
from ...tiles.spans import ONE_CELL, ORIGIN, outer_faces
from .chances import Chances
from .repertoire import Repertoire
from .sketch import Sketch
from .tiles import GroundTile, Ring, turned_ring
from .variants import Terraced

_RAMPS, _BIG_TILES = 0.25, 0.6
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
        self._big: dict[tuple[Ring, tuple[int, int]], list[int]] = defaultdict(list)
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
            self._big[self._kit.planned(ring), tile.span.turned(rotation)[:2]].append(variant)
        elif self._kit.is_ramp(tile):
            self._ramps[ring].append(variant)
        else:
            self._of_ring[self.rings[variant]].append(variant)

    def guide(self, sketch: Sketch, chances: Chances, regions: Ints) -> Guide:
        """`regions` holds the number of each cell's family."""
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
        """A bank leans against a step, with level ground at its foot."""
        levels, plain, found = sketch.levels, sketch.plain(), {}
        free = plain & ~np.isin(np.arange(len(plain)), list(sketch.scenery)) & (chances.each("ramps") < _RAMPS)
        around = np.where(np.append(plain, False)[sketch.beside], levels[sketch.beside], np.nan)
        for ring, variants in self._ramps.items():
            level = [number for number, side in enumerate(ring) if side.socket == self._kit.ground]
            meets = around[:, level] == [ring[number].level for number in level]
            fits = free & (levels == min(side.level for side in ring)) & (meets.sum(axis=1) >= max(len(level) - 1, 2))
            feet = [place for place, number in enumerate(level) if ring[number].level == min(s.level for s in ring)]
            for cell in np.flatnonzero(fits & meets[:, feet].all(axis=1)).tolist():
                found[cell] = self._of_family(variants, regions[cell])
        return found

    def _big_tiles_on(self, sketch: Sketch, chances: Chances, regions: Ints) -> dict[int, tuple[int, ...]]:
        """One takes the place of any block of cells that has the same sides round it."""
        found: dict[int, tuple[int, ...]] = {}
        parts, (width, depth, _) = self._tiles.rules.parts, sketch.grid.shape
        draws, with_side = chances.each("big tiles"), defaultdict(list)
        for cell, ring in enumerate(sketch.rings if self._big else ()):
            for face, side in enumerate(ring):
                with_side[face, side].append(cell)
        for (ring, box), variants in self._big.items():
            assert parts
            faces = [
                (x * depth + y, face)
                for (x, y, _), face in outer_faces(ONE_CELL._replace(x=box[0], y=box[1]), self._kit.shape)
            ]
            (shift, face), side = min(
                zip(faces, ring, strict=False), key=lambda each: len(with_side[each[0][1], each[1]])
            )
            often = _BIG_TILES if len(set(ring)) > 1 else _BIG_TILES / 50
            for first in (cell - shift for cell in with_side[face, side]):
                if not (
                    0 <= first // depth <= width - box[0] and first % depth <= depth - box[1] and draws[first] < often
                ):
                    continue
                if all(sketch.rings[first + at][face] == side for (at, face), side in zip(faces, ring, strict=False)):
                    leads = self._of_family(variants, regions[first])
                    lead = leads[int(draws[first] / often * len(leads))]
                    own = {
                        first + int(parts.place[v][:2] @ (depth, 1)): (v,)
                        for v in np.flatnonzero(parts.lead == lead).tolist()
                    }
                    if found.keys().isdisjoint(own) and sketch.inside[list(own)].all():
                        found |= own
        return found
