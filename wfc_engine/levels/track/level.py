"""Race tracks: one closed circuit with one start."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.errors import InputError
from ...constraints.constraint import Constraint
from ...constraints.count import Count
from ...constraints.paths.connected import Connected
from ...grid.grid import Grid
from ...guides.mass import Mass
from ...guides.noise import regions
from ...pieces.placements import Placed, Placements
from ...problem.requirements import Demand, Guide, Kept, Requirement
from ...tiles.names import quoted
from ...tiles.tileset import TileSet
from ..level import Level, Plan
from ..street_tiles import asked_of, lack, require_one_layer
from .kit import TrackKit
from .layout import lay_circuit
from .moves import STEPS
from .options import TrackOptions
from .site import Scenery
from .trackside import trackside

_TREES_OFF = 0.45
"""In cells, from those of the track."""


class Track(Level):
    Options = TrackOptions

    def compile(self) -> TileSet:
        self._kit = kit = TrackKit(self.pieces)
        self._scenery = Scenery(self.pieces)
        self._features = np.array([kit.tiles.tags[pose.tile].piece.get("feature", "") for pose in kit.tiles.poses])
        if "start" not in self._features:
            self.notes.append(lack("No straight has the wfc_feature start, so the circuit has no start line."))
        return kit.tiles

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        require_one_layer(grid, "race track")
        kit, asked = self._kit, list(filter(None, (asked_of(each, grid, len(self._features)) for each in given)))
        kept = (each.cells[each.cells >= 0] for each in given if isinstance(each, Kept))
        rerolled = any(kit.on_track[cells].any() for cells in kept)
        chosen = np.full(grid.shape, -1) if rerolled else self._circuit(grid, seed, asked, mass)
        guides = [
            Guide("the circuit", chosen, np.eye(len(self._features), dtype=np.bool_)),
            self._fields(grid, chosen, seed),
        ]
        if not rerolled and all(self._allows(wishes, chosen) for wishes in asked):
            return Plan(guides)
        return Plan([*self._closed_edges(grid), *guides], list(self._one_circuit()))

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        return self._kit.pieces_of(variant)

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        beside = trackside(self._kit, self._scenery, grid, cells, seed, self.options.trackside)
        return Placements.joined([super().build(grid, cells, seed), beside])

    def place(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        """Woods keep their distance from the track."""
        placed, tags = super().place(grid, cells, seed), self.pieces.tags
        woods = np.array([name in tags and tags[name].piece.get("patch") == "woods" for name in placed.names])
        track = np.pad(self._kit.on_track[cells[..., 0]] & (cells[..., 0] >= 0), 2)
        around = placed.matrix[:, None, :2, 3] / self.space.size[0] + _TREES_OFF * np.array(STEPS)
        x, y = np.rint(around + 2).astype(int).clip(0, np.array(track.shape) - 1).T
        return placed.only(~(woods[placed.piece] & track[x, y].any(axis=0)))

    def _circuit(self, grid: Grid, seed: int, asked: Sequence[Guide], mass: Mass | None) -> Ints:
        """`[x, y, z]`: the variant in each cell of track, and -1 elsewhere."""
        on_track, free, wanted = self._kit.on_track, grid.inside[..., 0].copy(), np.zeros(grid.shape[:2], np.bool_)
        for wishes in asked:
            labels = wishes.labels[..., 0]
            track, ground = (
                wishes.meets[:, sort].any(axis=1)[labels] & (labels >= 0) for sort in (on_track, ~on_track)
            )
            wanted |= free & track & ~ground
            free &= wanted | track | ~ground
        if mass:
            free &= wanted | ((mass.heights > 0) if mass.stated is None else (mass.heights == 0))
        laid, chosen = lay_circuit(self._kit, free, wanted, self.options, seed), np.full(grid.shape, -1)
        if laid is None:
            raise InputError(
                f"No circuit fits in {free.sum()} cells of {grid.shape[0]} x {grid.shape[1]}. "
                "Make the Size larger, or take away anchors and guides that are in its way."
            )
        for spot, variant in laid.items():
            chosen[spot] = variant
        return chosen

    def _allows(self, wishes: Guide, chosen: Ints) -> bool:
        """Whether the circuit meets them, with ground in all other cells."""
        ground = wishes.meets[:, ~self._kit.on_track].any(axis=1)[wishes.labels] | (wishes.labels < 0)
        return not (wishes.unmet(chosen) | ((chosen < 0) & ~ground)).any()

    def _fields(self, grid: Grid, chosen: Ints, seed: int) -> Guide:
        """Open ground near the track, and the kit's tiles of trees beyond."""
        ground, near = ~self._kit.on_track, chosen >= 0
        near = near | np.any([grid.across(near, side, False) for side in range(4)], axis=0)
        wooded = regions(grid, seed, 3, 0.55)[..., None] & ~near
        likes = np.array([self._features == "", self._features == "trees"]) & ground
        dotted = regions(grid, seed, 1, 0.15, stream=1)[..., None] & near
        likes = np.vstack([likes, ground & ~likes.any(axis=0)])
        labels = np.where(chosen >= 0, -1, np.where(dotted, 2, wooded))
        return Guide("the ground round the circuit", labels, np.maximum(likes, 0.6 * likes[0] + 0.1 * ground))

    def _closed_edges(self, grid: Grid) -> Iterator[Demand]:
        for side in range(4):
            sockets = (each[side] for each in self.tiles.labels.sockets or ())
            closed: Bools = np.array([all(label.name not in self._kit.labels for label in each) for each in sockets])
            yield Demand("the circuit's edge", grid.exposed(side), closed, asks=False)

    def _one_circuit(self) -> Iterator[Constraint]:
        """For when the solver must find its own way: through a rerolled part, or round an anchor."""
        yield Connected(sockets=", ".join(sorted(self._kit.labels)))
        starts = {pose.tile for pose, each in zip(self.tiles.poses, self._features, strict=True) if each == "start"}
        if starts:
            yield Count(", ".join(map(quoted, sorted(starts))), exactly=1)
