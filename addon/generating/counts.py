"""How many of each piece a result holds."""

from __future__ import annotations

from bpy.types import Object, Scene

from wfc_engine.base.arrays import tally

from ..generator import stored
from ..generator.settings import settings_of
from ..reading.job import read_job

_latest: dict[int, dict[str, int]] = {}


def of_result(scene: Scene, generator: Object) -> dict[str, int]:
    """The commonest first. On a level, they are the kit's pieces, and not the tiles of its plan."""
    job, (seed, _) = read_job(scene, generator), stored.seed_and_size(generator)
    cells = stored.load(generator, job.kit, job.space)
    counts = job.kit.counts(cells)
    if job.task.level and not job.colours:
        placed = stored.load_placements(generator) or job.task.place(cells, job.space, seed)
        found = zip(placed.names, tally(placed.piece, len(placed.names)).tolist(), strict=True)
        counts = dict(sorted((each for each in found if each[1]), key=lambda each: -each[1]))
    _latest.clear()
    _latest[hash(settings_of(generator).stored_result)] = counts
    return counts


def known(generator: Object) -> dict[str, int] | None:
    """If the present result is the one that was counted last."""
    return _latest.get(hash(settings_of(generator).stored_result))
