"""`wfc generate` and `wfc check`."""

from __future__ import annotations

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from ..arrays import Ints
from ..errors import InputError, Unsatisfiable
from ..explain.check import check
from ..formats.files import require_writable, whole
from ..formats.png import pillow, write_png
from ..formats.results import result_json, variant_colours
from ..formats.table import write_table
from ..formats.vox import write_vox
from ..solver.solver import solve
from .inputs import Task, read_task

_BAR = 30


def generate_command(options: Namespace) -> None:
    task, suffix = read_task(options), options.out.suffix.lower() if options.out else ".json"
    if suffix in (".png", ".csv") and task.grid.shape[2] > 1:
        raise InputError(f"A {suffix} holds one layer, and the grid has {task.grid.shape[2]}. Use .vox, .json or .npy.")
    if suffix == ".png":
        pillow()
    if options.out:
        require_writable(options.out)
        if options.out.exists() and any(path.samefile(options.out) for path in options.inputs):
            raise InputError(f"{options.out} is an input, and would be lost. Choose another name for --out.")
    run = task.model.solve if task.model else partial(solve, task.tiles.rules)
    with _progress_bar(sys.stderr.isatty() and not options.quiet) as progress:
        limit = options.time_limit or None
        result = run(
            task.grid, options.seed, task.requirements, order=options.order, time_limit=limit, progress=progress
        )
    data = _encoded(suffix, task, result.cells, options.seed)
    if options.out is None:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    with whole(options.out) as draft:
        draft.write_bytes(data)
    if not options.quiet:
        size, fallback = " x ".join(map(str, task.grid.shape)), f", by {result.order}" * (result.order != options.order)
        print(f"Wrote {options.out}: {size} cells, with seed {options.seed}{fallback}.", file=sys.stderr)


def check_command(options: Namespace) -> None:
    task = read_task(options)
    if task.model:
        findings = check(*task.model.restate(task.grid, task.requirements))
    elif options.size or options.wrap or task.requirements:
        findings = check(task.tiles, task.grid, task.requirements)
    else:
        findings = check(task.tiles)
    counts = f"{len(task.tiles.tags)} tiles, {len(task.tiles.variants)} variants"
    print(f"{counts}: {'see below' if findings else 'nothing looks wrong'}")
    for finding in findings:
        print(f"  {finding.text}")
    if any(finding.kind == "unsatisfiable" for finding in findings):
        raise Unsatisfiable("There is no answer.")


def _encoded(suffix: str, task: Task, cells: Ints, seed: int) -> bytes:
    tiles = task.tiles
    if suffix == ".json":
        return result_json(tiles, task.grid, cells, {"seed": seed}).encode(errors="backslashreplace")
    if suffix == ".csv":
        return write_table(cells, tiles.variants)
    if suffix == ".npy":
        np.save(buffer := io.BytesIO(), cells)
        return buffer.getvalue()
    colours = variant_colours(tiles, task.model.colours if task.model else None)
    return (write_png if suffix == ".png" else write_vox)(cells, colours)


@contextmanager
def _progress_bar(wanted: bool) -> Iterator[Callable[[float], None] | None]:
    def draw(done: float) -> None:
        print(f"\r[{'#' * int(done * _BAR):{_BAR}}] {done:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield draw if wanted else None
    finally:
        if wanted:
            print(f"\r{'':{_BAR + 8}}\r", end="", file=sys.stderr, flush=True)
