"""Edits the cells that a generator stores as sculpted, and shows the result at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError, Result, TileSet, WfcError
from wfc_engine.base.arrays import Bools, Cell, Ints
from wfc_engine.interface import BUILT

from ...generator import stored
from ...generator.settings import settings_of
from ...placing.output import Preview
from ...reading.job import Job
from ...reading.quad_grid import read_space
from .. import reports, reroll, solved
from ..live import runs
from ..reports import Report
from .updating import edit_nearby, read_with_result_seed


class _Shown(NamedTuple):
    """What `show_quickly` last did. It holds for as long as its report is the latest."""

    report: Report
    preview: Preview
    kit: TileSet
    cells: Ints


_shown: dict[str, _Shown] = {}


def sculpt(scene: Scene, generator: Object, cells: Sequence[Cell], mode: str, wish: str = "") -> tuple[Job, Result]:
    """Stores the dabs, and solves. If that fails, they are taken back."""
    space, dabs = read_space(scene, generator), settings_of(generator).sculpt.dabs
    for cell in (cell for cell in cells if not space.holds(cell)):
        raise InputError(f"The grid has no cell {cell}: its size is {space.shape}, and cells count from 0.")
    last = solved.job_of(generator) or read_with_result_seed(scene, generator)
    before = {tuple(dab.cell): (dab.mode, dab.wish) for dab in dabs if tuple(dab.cell) in cells}
    _set(generator, cells, {} if mode == "ERASE" else dict.fromkeys(cells, (mode, wish if mode == "PAINT" else "")))
    runs.end(generator.name)
    try:
        job, shown = read_with_result_seed(scene, generator), _still_shown(generator)
        if not settings_of(generator).stored_result:
            return job, job.solver().run()
        is_known = shown and shown.kit is job.kit and shown.cells.shape == job.grid.shape
        return job, edit_nearby(last, job, shown.cells if shown and is_known else reroll.as_it_stands(scene, generator))
    except WfcError:
        _set(generator, cells, before)
        raise


def show_quickly(scene: Scene, generator: Object, job: Job, result: Result) -> None:
    """As instances, whatever the Output setting is. Until something else is placed, it only moves points."""
    shown = _still_shown(generator)
    preview = shown.preview if shown and shown.kit is job.kit else Preview()
    preview.show(scene, generator, job, result.cells)
    stored.store(generator, job.kit, job.space, result.cells, job.seed, partial=False)
    solved.remember(generator, job)
    report = Report(
        f"{job.grid.cell_count:,} cells{', as instances' * (settings_of(generator).surface is None)}",
        unmet=solved.unmet_cells(job, result),
    )
    reports.post(generator, report)
    _shown[generator.name] = _Shown(report, preview, job.kit, result.cells)


def built_cells(generator: Object) -> Bools | None:
    """`[x, y, z]`: those that count as built. None where a kind of level places the pieces in its own way."""
    shown, job = _still_shown(generator), solved.job_of(generator)
    if not (job and job.task.level and settings_of(generator).level.kind == "NONE"):
        return None
    cells = shown.cells if shown else stored.load(generator, job.kit, job.space)  # as after an undo
    shares = job.task.level.looks.volumes.mean(axis=(1, 2, 3))
    built: Bools = np.append(shares.max() - shares <= BUILT * np.ptp(shares), False)[cells]
    return built


def _still_shown(generator: Object) -> _Shown | None:
    shown = _shown.get(generator.name)
    return shown if shown and shown.report is reports.latest(generator) else None


def _set(generator: Object, cells: Sequence[Cell], values: dict[Cell, tuple[str, str]]) -> None:
    dabs = settings_of(generator).sculpt.dabs
    for index in reversed([index for index, dab in enumerate(dabs) if tuple(dab.cell) in cells]):
        dabs.remove(index)
    for cell, (mode, wish) in values.items():
        dab = dabs.add()
        dab.cell, dab.mode, dab.wish = cell, mode, wish
