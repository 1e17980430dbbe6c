"""Several seeds side by side, to pick from."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object, Scene

from wfc_engine import GaveUp, InputError
from wfc_engine.base.arrays import Floats, Ints
from wfc_engine.base.limits import MAX_CELLS, require_at_most
from wfc_engine.interface import SurfaceSpace, poses_of

from ..placing import ownership
from ..placing.instances import make_instancer, set_points
from ..placing.ownership import VARIATION, Batch, variations_of
from ..placing.stamps import Stamps
from ..placing.voxel_mesh import flat_material
from ..reading.job import Job

Grids = dict[int, Ints]
"""By seed."""

_GAP = 0.22


class SeedSolver:
    """Solves one seed after another, and can be paused as a `Solver` can. A seed that runs out of time is left out."""

    def __init__(self, job: Job, seeds: list[int], measure: Callable[[Ints], float] | None = None) -> None:
        """With a `measure`, only the best so far is kept."""
        if measure is None:
            require_at_most(job.grid.cell_count * len(seeds), MAX_CELLS, "cells in all", "Ask for fewer variations.")
        self._measure, self._best = measure, -math.inf
        self._job, self._seeds, self._tried = job, seeds, 0
        self._solver = replace(job, seed=seeds[0]).solver()
        self._grids: Grids = {}

    @property
    def share_done(self) -> float:
        return (self._tried + self._solver.share_done) / len(self._seeds)

    def run(self) -> Grids:
        while (grids := self.advance(math.inf)) is None:
            pass
        return grids

    def advance(self, seconds: float) -> Grids | None:
        try:
            if (result := self._solver.advance(seconds)) is None:
                return None
            if self._measure is None:
                self._grids[self._seeds[self._tried]] = result.cells
            elif (score := self._measure(result.cells)) > self._best or not self._grids:
                self._grids, self._best = {self._seeds[self._tried]: result.cells}, score
        except GaveUp:
            if not self._grids and self._tried == len(self._seeds) - 1:
                raise
        self._tried += 1
        if self._tried == len(self._seeds):
            return self._grids
        self._solver = replace(self._job, seed=self._seeds[self._tried]).solver()
        return None


def seeds_shown(generator: Object) -> list[int]:
    return sorted({obj[VARIATION] for obj in variations_of(generator)})


def next_seeds(generator: Object, job: Job, count: int) -> list[int]:
    """Those after the generator's own, or after the ones that are shown."""
    if isinstance(job.space, SurfaceSpace):
        raise InputError("Variations are instances, and bent tiles cannot be. On a Surface, use New Seed.")
    last = max(seeds_shown(generator), default=job.seed)
    return [(last + number) % 2**31 for number in range(1, count + 1)]


def show(scene: Scene, generator: Object, job: Job, grids: Grids) -> Floats:
    """In rows on the grid's +Y side, in place of the last ones. Returns their corners, in the generator's space."""
    stamps = Stamps.of(scene, job, generator)
    placed = {
        seed: stamps.solid(stamps.with_parts(job.task.place(cells, job.space, seed))) for seed, cells in grids.items()
    }
    forms = list(dict.fromkeys(form for each in placed.values() for form in poses_of(each).forms))
    low, high = job.space.bounds()
    gap = _GAP * (high - low)[:2].max()
    columns = math.ceil(math.sqrt(len(grids)))
    places = np.array([(n % columns, 1 + n // columns, 0) for n in range(len(grids))]) * (high - low + gap)
    name, old = f"{generator.name} Variations", variations_of(generator)
    with Batch() as batch:
        tree, home = make_instancer(name, stamps, forms, batch), batch.add(bpy.data.collections.new(name), name)

        def add(title: str, data: ID, seed: int) -> Any:
            obj = batch.add(bpy.data.objects.new(title, batch.add(data, title)), title)
            obj.parent, obj.hide_render, obj[VARIATION] = generator, True, seed
            home.objects.link(obj)
            return obj

        white = batch.add(flat_material("WFC Label", (1, 1, 1, 1)), "WFC Label")
        # Every origin is the generator's, or Blender would draw a line from there to each.
        for (seed, solid), place in zip(placed.items(), places, strict=True):
            solid.matrix[:, :3, 3] += place
            set_points(points := bpy.data.meshes.new(name), solid, poses_of(solid), forms)
            add(f"Seed {seed}", points, seed).modifiers.new("WFC Tiles", "NODES").node_group = tree
            label: Any = bpy.data.curves.new(name, "FONT")
            label.body, label.size, label.offset = f"Seed {seed}", 0.7 * gap, 0.008 * gap
            label.offset_x, label.offset_y = (place + low)[:2] - (0, 0.6 * gap)
            label.materials.append(white)
            add(f"Seed {seed} Label", label, seed)
        scene.collection.children.link(home)
        ownership.remove(old)
    return np.array([low, places.max(axis=0) + high])


def dismiss(generator: Object) -> None:
    ownership.release_copies(obj for obj in generator.children if obj.get(VARIATION) is not None)
    ownership.remove(variations_of(generator))
    ownership.remove_unused()
