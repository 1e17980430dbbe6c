"""Places one batch of props on the ground: draws which are wanted in each cell, then stands those that fit."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.chance import chance, choose, smooth_noise
from ..grid.atlas import Atlas
from ..grid.grid import Grid
from .families import Families
from .patches import crowding, patches, round_junctions
from .props import Prop
from .site import Site, Standing
from .spots import Wanted, propose, sides_of
from .words import JUNCTION

_ATTEMPTS = 3
_MOST_SLOTS = 24
"""In one cell, for one batch."""
_RUN_LENGTH = 4
"""In cells: about how far a run goes before it stops, or another piece takes over."""
_EVEN_STEPS = {"slot": (0.7548777, 0.5698403, 0.3), "piece": (0.3819660, 0.2360680, 0.7)}
"""For x, y and the slot: low-discrepancy sequences, in which near cells never draw near numbers."""
_AT_ONCE = 2048
"""Poses that are fitted together, which bounds the memory."""


def chunk_seed(seed: int, corner: tuple[int, int]) -> int:
    return int(chance(seed, "chunk", corner) * 2**53) if any(corner) else seed


class Scatter:
    def __init__(self, site: Site, families: Families, batch: list[Prop], seed: int, corner: tuple[int, int]) -> None:
        """`corner` is where the grid lies in an endless world, across whose chunks patches and teams run on."""
        self._site, self._families, self._batch = site, families, batch
        self._world_seed, self._corner, self._seed = seed, corner, chunk_seed(seed, corner)
        self._rule = rule = batch[0].rule
        self._purpose = repr(rule) + batch[0].name * bool(rule.count)
        on = site.ground.named(rule.on)
        self._allowed = dict(zip(batch, on & families.grounds.T, strict=True))

    def place(self, grid: Grid, amount: float, in_districts: bool) -> None:
        """With every density multiplied by `amount`."""
        if not amount or not any(allowed.any() for allowed in self._allowed.values()):
            return
        ground, rule = self._site.ground, self._rule
        columns = np.argwhere(grid.inside.any(axis=2) & (grid.own if isinstance(grid, Atlas) else True))
        middles = ground.space.pivots(np.pad(columns, ((0, 0), (0, 1))))[:, :2]
        points = (middles + ground.space.pivots(np.array([[*self._corner, 0]]))[:, :2]) / ground.unit
        if isinstance(grid, Atlas) and not grid.is_whole:  # patches run on from chart to chart
            points = grid.mesh.columns_in_space()[grid.faces[tuple(columns.T)]]
        depth, districts = patches(self._world_seed, rule.patch or self._purpose, points)
        labels = ground.label[ground.pixels(middles)]
        if rule.patch == "village":
            depth = round_junctions(depth, grid, columns, ground.named([JUNCTION])[labels])
        holders = self._families.holders(labels, districts * in_districts, self._world_seed)
        weights = holders * np.array([prop.density for prop in self._batch])
        if rule.spot == "middle" and not rule.offset:
            weights *= ground.named(rule.on)[labels, None]
        densities = amount * weights.sum(axis=1) * crowding(depth, rule.clump)
        slots = self._slots(densities)
        column, slot = np.divmod(np.arange(len(columns) * slots), slots)
        keys = np.column_stack([columns[column], slot])
        ranks = self._thresholds(keys, densities[column]) / np.maximum(densities[column], 1e-12)
        (least, most), stood = rule.count or (0, len(keys)), 0
        for wanted, limit in ((ranks < 1, most), (ranks >= 1, least)):
            if limit <= stood:
                continue
            rows = np.flatnonzero(wanted)
            rows = rows[np.argsort(ranks[rows], kind="stable")]
            lots = keys[rows, :2] // _RUN_LENGTH if rule.spot == "run" else keys[rows]
            picks = choose(self._draws("piece", lots), weights[column[rows]])
            stood += self._stand(keys[rows], picks, limit - stood)
        if stood and rule.role == "building" and rule.facing == "toward":
            self._site.clear_fronts(self._site.standing[-stood:])

    def _slots(self, densities: Floats) -> int:
        if self._rule.spot != "run":
            return min(max(math.ceil(densities.max()), 1), _MOST_SLOTS)
        lengths = sides_of(self._site)[2]
        shortest = min(prop.breadth * prop.scale[1] for prop in self._batch)
        return min(len(lengths) * max(int(lengths.max() / max(shortest, 1e-9) + 0.1), 1), 2 * _MOST_SLOTS)

    def _thresholds(self, keys: Ints, densities: Floats) -> Floats:
        """The density above which each slot is filled."""
        if self._rule.spot == "run":
            # Value noise keeps near its mean, so it is stretched to be about uniform.
            return (1.5 * smooth_noise(self._seed, self._purpose, keys[:, :2] / _RUN_LENGTH) - 0.25).clip(0.01, 0.99)
        draws = self._draws("slot", keys)
        if self._rule.spot == "side" and not self._rule.clump:
            # As in error diffusion, this spaces lamps evenly along any street.
            draws = (keys[:, :2].sum(axis=1) * densities + chance(self._seed, self._purpose, [0])) % 1
        return np.asarray(keys[:, 2] + draws)

    def _draws(self, purpose: str, keys: Ints) -> Floats:
        """Two churches side by side would look wrong, where two of one tree do not."""
        if self._rule.role != "building":
            return chance(self._seed, f"{self._purpose} {purpose}", keys)
        return np.asarray((keys @ _EVEN_STEPS[purpose] + chance(self._seed, f"{self._purpose} {purpose}", [0])) % 1)

    def _stand(self, keys: Ints, picks: Ints, limit: int) -> int:
        """The earlier keys first. Returns how many stand."""
        waiting, count = picks >= 0, 0
        for attempt in range(1 if self._rule.spot == "run" else _ATTEMPTS):
            fitted = sorted(self._fitted(keys, np.where(waiting, picks, -1), attempt), key=lambda each: each[0])
            if self._rule.spot == "run":
                fitted = self._without_loners(fitted)
            for row, standing, pixels in fitted:
                if count < limit and self._site.put(standing, pixels):
                    waiting[row], count = False, count + 1
        return count

    def _fitted(self, keys: Ints, picks: Ints, attempt: int) -> Iterator[tuple[int, Standing, Ints]]:
        ground, waiting = self._site.ground, np.flatnonzero(picks >= 0)
        for start in range(0, len(waiting), _AT_ONCE):
            tried = waiting[start : start + _AT_ONCE]
            proposed, found = propose(Wanted(self._site, self._batch, picks[tried], keys[tried], self._seed, attempt))
            for number in np.unique(picks[tried[found]]):
                prop, own = self._batch[number], np.flatnonzero(found & (picks[tried] == number))
                fits, heights, pixels = self._site.fit(prop, proposed.only(own), self._allowed[prop])
                rows, poses = tried[own[fits]], proposed.only(own[fits])
                cells = np.column_stack([keys[rows, :2], ground.layer[ground.pixels(poses.at)]]).tolist()
                places = np.column_stack([poses.at, heights]).tolist()
                for row, cell, at, yaw, scale, covered in zip(rows, cells, places, *poses[1:], pixels, strict=True):
                    yield row, Standing(prop, tuple(cell), keys[row, 2], tuple(at), yaw, scale), covered

    def _without_loners(self, fitted: list[tuple[int, Standing, Ints]]) -> list[tuple[int, Standing, Ints]]:
        """Fewer than three sides' length of fence is no run."""
        space = self._site.ground.space
        sides = len(sides_of(self._site)[0])
        corners = [space.face_corners(side)[:2, :2] for side in range(sides)]
        ends = {}
        for _, each, _ in fitted:
            points = space.pivots(np.array(each.cell))[:, :2] + corners[each.slot % sides]
            ends[each.cell, each.slot % sides] = [tuple(end) for end in (points / space.size[0] + 0.01).round(1)]
        met = Counter(end for pair in ends.values() for end in pair)
        inner = {end for pair in ends.values() if all(met[end] > 1 for end in pair) for end in pair}
        joined = {side for side, pair in ends.items() if inner.intersection(pair)}
        return [each for each in fitted if (each[1].cell, each[1].slot % sides) in joined]
