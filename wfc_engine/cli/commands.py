"""`wfc generate` and `wfc check`."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from ..base.arrays import Ints
from ..base.errors import InputError, Unsatisfiable
from ..explain.check import check
from ..formats.files import whole
from ..formats.png import write_pictures
from ..formats.results import result_json
from ..formats.writing import require_format_holds, write_cells
from ..solver.solver import Result
from ..task import Task
from .arguments import STANDARD_OUTPUT
from .batches import narrow_to_best, print_counts, require_file_names, run_many, run_one
from .inputs import read_pictures, read_task
from .streams import progress_bar


def generate_command(options: Namespace) -> int:
    files, piped = [path for path in options.out if path != STANDARD_OUTPUT], STANDARD_OUTPUT in options.out
    if piped and options.seeds and not options.best:
        raise InputError("With --seeds, standard output gets a line for each seed. Give --out a file: map_{seed}.json")
    if piped and sys.stdout is None:
        raise InputError("Standard output is closed. Give --out a file.")
    require_file_names(files, None if options.best else options.seeds)
    task = read_task(options)
    for path in (path for path in files if path.suffix.lower() != ".json"):
        require_format_holds(path, task.grid.shape, task.model or task.tiles)
    pictures = read_pictures(options, task) if any(path.suffix.lower() == ".png" for path in files) else None

    def solve_with(seed: int) -> Result:
        with progress_bar(sys.stderr.isatty() and not options.quiet) as progress:
            return task.solver(
                seed, order=options.order, time_limit=options.time_limit or None, progress=progress
            ).run()

    def make(seed: int, paths: list[Path]) -> None:
        for path in paths:
            if path.exists() and any(given.samefile(path) for given in options.inputs):
                raise InputError(f"{path} is an input, and would be lost. Choose another name for --out.")
        result = solve_with(seed)
        if options.counts:
            print_counts(task.tiles.counts(result.cells))
        if piped:
            sys.stdout.buffer.write(_as_json(task, result.cells, seed))
            sys.stdout.flush()
        for path in paths:
            _write(path, task, result.cells, seed, pictures)
            if not (options.quiet or options.seeds):
                size, fallback = (
                    " x ".join(map(str, task.grid.shape)),
                    f", by {result.order}" * (result.order != options.order),
                )
                print(f"Wrote {path}: {size} cells, with seed {seed}{fallback}.", file=sys.stderr)

    narrow_to_best(options, task, solve_with)
    if options.seeds:
        return run_many(options.seeds, files, options.skip_existing, make, sys.stdout)
    if not run_one(options.seed or 0, files, options.skip_existing and not piped, make) and not options.quiet:
        print("Skipped: the files are there already.", file=sys.stderr)
    return 0


def check_command(options: Namespace) -> int:
    task = read_task(options)
    has_a_grid = task.model or options.size or options.wrap or task.requirements or task.constraints
    findings = task.check() if has_a_grid else check(task.tiles)
    counts = f"{len(task.tiles.tags)} tiles, {len(set(task.tiles.poses))} variants"
    print(f"{counts}: {'see below' if findings else 'nothing looks wrong'}")
    for finding in findings:
        print(f"  {finding.text}")
    if any(finding.kind == "unsatisfiable" for finding in findings):
        raise Unsatisfiable("There is no answer.")
    return 0


def _as_json(task: Task, cells: Ints, seed: int) -> bytes:
    return result_json(task.tiles, task.grid, cells, {"seed": seed}).encode(errors="backslashreplace")


def _write(path: Path, task: Task, cells: Ints, seed: int, pictures: Ints | None) -> None:
    if path.suffix.lower() == ".json" or (path.suffix.lower() == ".png" and pictures is not None):
        with whole(path) as draft:
            draft.write_bytes(
                _as_json(task, cells, seed)
                if pictures is None or path.suffix.lower() == ".json"
                else write_pictures(cells, pictures)
            )
    else:
        write_cells(path, cells, task.model or task.tiles)
