"""Race tracks: one closed circuit with one start."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.errors import InputError
from ...grid.atlas import Atlas
from ...grid.grid import Grid
from ...grid.quad_grid import QuadGrid
from ...guides.mass import Mass
from ...guides.noise import regions
from ...pieces.placements import Placed, Placements
from ...problem.requirements import Demand, Guide, Kept, Requirement
from ...tiles.tileset import TileSet
from ..level import Level, Plan
from ..street_tiles import asked_of, lack, require_one_layer, spots
from .closing import close_circuit
from .drawn import closed_line, open_lines, worked_in
from .kit import TrackKit
from .layout import lay_circuit
from .moves import STEPS, Laid
from .on_mesh import circuit_on, tiles_along
from .options import TrackOptions
from .site import Scenery
from .trackside import trackside

_MOST_LINES = 4
"""Of those that the user drew, that the circuit is led through."""
_TREES_OFF = 0.45
"""In cells, from those of the track."""


class Track(Level):
    Options = TrackOptions

    def compile(self) -> TileSet:
        self._kit = kit = TrackKit(self.pieces)
        self._scenery = Scenery(self.pieces)
        if "start" not in kit.feature:
            self.notes.append(lack("No straight has the wfc_feature start, so the circuit has no start line."))
        return kit.tiles

    def plan(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        """The circuit is a demand, since half of one is no use. It has taken the user's wishes into account."""
        require_one_layer(grid, "race track")
        if isinstance(grid, QuadGrid):
            return self._plan_on(grid, seed, given, mass)
        demands = [each for each in given if not isinstance(each, Guide)]
        laid = self._circuit(grid, seed, given, mass)
        if not laid and (mass or len(demands) < len(given)):  # wishes never stand in the way
            laid = self._circuit(grid, seed, demands, None)
        if not laid:
            rerolled = any(isinstance(each, Kept) for each in given)
            raise InputError(
                f"No circuit fits in {grid.shape[0]} x {grid.shape[1]} cells. "
                f"{'Reroll a larger part' if rerolled else 'Make the Size larger'}, or take away anchors in its way."
            )
        chosen = np.full(grid.shape, -1)
        for spot, variant in laid.items():
            chosen[spot] = variant
        fields = Demand("the ground round the circuit", chosen < 0, ~self._kit.on_track, asks=False)
        return Plan([Kept("the circuit", chosen), fields, self._fields(grid, chosen, seed)])

    def pieces_of(self, variant: int) -> Sequence[Placed]:
        return self._kit.pieces_of(variant)

    def build(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        crooked = isinstance(grid, Atlas) and not grid.is_whole  # and so has many short straights and bends to line
        beside = trackside(self._kit, self._scenery, grid, cells, seed, self.options.trackside / (1 + 2 * crooked))
        return Placements.joined([super().build(grid, cells, seed), beside])

    def place(self, grid: Grid, cells: Ints, seed: int) -> Placements:
        """Woods keep their distance from the track."""
        placed, tags = super().place(grid, cells, seed), self.pieces.tags
        woods = np.array([name in tags and tags[name].piece.get("patch") == "woods" for name in placed.names])
        track = np.pad(self._kit.on_track[cells[..., 0]] & (cells[..., 0] >= 0), 2)
        around = placed.matrix[:, None, :2, 3] / self.space.size[0] + _TREES_OFF * np.array(STEPS)
        x, y = np.rint(around + 2).astype(int).clip(0, np.array(track.shape) - 1).T
        return placed.only(~(woods[placed.piece] & track[x, y].any(axis=0)))

    def _plan_on(self, mesh: QuadGrid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Plan:
        """Track that the user has drawn or kept is only joined up by its sockets."""
        free, wanted = self._room(mesh, given, mass)
        if wanted.any():
            return Plan([self._fields(mesh, np.where(wanted, 0, -1)[..., None], seed)])
        ways = circuit_on(mesh, free[:, 0], seed, self.options.bends)
        demands = [each for each in given if not isinstance(each, Guide)]
        if not ways.any() and (mass or len(demands) < len(given)):
            return self._plan_on(mesh, seed, demands, None)
        if not ways.any():
            raise InputError("No circuit fits on this Surface. Use more faces, or take away anchors in its way.")
        fields = self._fields(mesh, np.where(ways > 0, 0, -1)[:, None, None], seed)
        return Plan([*tiles_along(mesh, ways, self._kit), fields])

    def _circuit(self, grid: Grid, seed: int, given: Sequence[Requirement], mass: Mass | None) -> Laid | None:
        kit, pits, (free, wanted) = self._kit, self.options.pit_lane, self._room(grid, given, mass)
        fixed = self._fixed(grid, given)
        if fixed and any(isinstance(each, Kept) for each in given):
            return close_circuit(kit, fixed, free, seed, pits)
        circuit = lay_circuit(kit, free, wanted, self.options, seed)
        if circuit and not (circuit.keys() >= set(spots(wanted)) or closed_line(wanted, kit.can_bridge)):
            for line in islice(open_lines(kit, wanted, free, seed), _MOST_LINES):
                if line.keys().isdisjoint(fixed) and (led := worked_in(kit, circuit, fixed | line, free, seed, pits)):
                    circuit, fixed = led, fixed | line
        return circuit and worked_in(kit, circuit, fixed, free, seed, pits)

    def _room(self, grid: Grid, given: Sequence[Requirement], mass: Mass | None) -> tuple[Bools, Bools]:
        """`[x, y]`: where track may run, and where it should. Demands outrank guides, and earlier guides later ones."""
        on_track, free, wanted = self._kit.on_track, grid.inside[..., 0].copy(), np.zeros(grid.shape[:2], np.bool_)
        for each in sorted(given, key=lambda each: isinstance(each, Guide)):
            if wishes := asked_of(each, grid, len(on_track)):
                labels = wishes.labels[..., 0]
                track, ground = (
                    wishes.meets[:, of].any(axis=1)[labels] & (labels >= 0) for of in (on_track, ~on_track)
                )
                wanted |= free & track & ~ground
                # A socket border bars some poses, and the circuit keeps clear of it.
                partly = isinstance(each, Demand) and each.facing is not None
                free &= wanted | (track & (not partly)) | ~ground
        if mass:
            free &= wanted | ((mass.heights > 0) if mass.stated is None else (mass.heights == 0))
        return free, wanted

    def _fixed(self, grid: Grid, given: Sequence[Requirement]) -> Laid:
        """The track that is kept or anchored. An anchor that leaves a choice gets its first pose that fits."""
        kit, fixed = self._kit, Laid()
        for each in given:
            if isinstance(each, Kept):
                cells = each.cells[..., 0]
                # A big tile that the edge of a reroll cuts through stays.
                for spot in spots((cells >= 0) & kit.on_track[cells]):
                    fixed |= {} if spot in fixed else kit.whole(spot, int(cells[spot]))
        for each in given:
            if isinstance(each, Demand) and isinstance(each.where, tuple) and kit.on_track[each.allowed].all():
                tiles = (kit.whole(each.where[:2], n) for n in np.flatnonzero(each.allowed).tolist())
                fitting = (t for t in tiles if all((*at, 0) in grid and fixed.get(at, n) == n for at, n in t.items()))
                fixed |= next(fitting, {})
        return fixed

    def _fields(self, grid: Grid, chosen: Ints, seed: int) -> Guide:
        """Open ground near the track, and the kit's tiles of trees beyond."""
        ground, near = ~self._kit.on_track, chosen >= 0
        near = near | np.any([grid.across(near, side, False) for side in range(4)], axis=0)
        wooded = regions(grid, seed, 3, 0.55)[..., None] & ~near
        likes = np.array([self._kit.feature == "", self._kit.feature == "trees"]) & ground
        dotted = regions(grid, seed, 1, 0.15, stream=1)[..., None] & near
        likes = np.vstack([likes, ground & ~likes.any(axis=0)])
        labels = np.where(chosen >= 0, -1, np.where(dotted, 2, wooded))
        return Guide("the woods round the circuit", labels, np.maximum(likes, 0.6 * likes[0] + 0.1 * ground))
