"""Many seeds in one run, for both commands."""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TextIO

from ..base.errors import InputError, WfcError
from ..base.limits import within_memory
from ..formats.files import require_writable
from ..measures import read_measure
from ..solver.best_seed import best_seed
from ..solver.solver import Result
from ..task import Task
from .values import exit_status, seed_ranges, whole_number

Make = Callable[[int, list[Path]], None]
"""Solves with a seed, and writes the files."""

_PLACEHOLDER = re.compile(r"\{seed(?::0?([1-9])d?)?\}", re.IGNORECASE)
_FAILURES = {2: "error", 3: "unsatisfiable", 4: "gave_up"}


def add_seed_arguments(command: argparse.ArgumentParser) -> None:
    seeds = command.add_mutually_exclusive_group()
    seeds.add_argument("--seed", type=whole_number, help="the same seed gives the same result")
    seeds.add_argument(
        "--seeds",
        type=seed_ranges,
        metavar="A..B",
        help="run each of these, as in 1..100 or 3,7,20..29, and print a line of JSON for each. "
        "Put {seed} or {seed:03} in the file names",
    )
    command.add_argument(
        "--best",
        metavar="MEASURE",
        help="with --seeds, keep the best by: 'most TILES', 'fewest TILES', variety, 'longest route', 'shortest route'",
    )
    command.add_argument("--counts", action="store_true", help="list how many of each tile the result holds")
    command.add_argument("--skip-existing", action="store_true", help="pass over a seed whose files are all there")


def narrow_to_best(options: argparse.Namespace, task: Task, solve_with: Callable[[int], Result]) -> None:
    """With `--best`, turns `--seeds` into the one `--seed` that scores highest."""
    if options.best:
        if not options.seeds:
            raise InputError("--best chooses among several seeds. Name them, as in --seeds 1..100.")
        options.seed = best_seed(solve_with, chain(*options.seeds), read_measure(options.best, task))[0]
        options.seeds = None


def print_counts(counts: Mapping[str, int]) -> None:
    for name, count in counts.items():
        print(f"{count:>9,}  {name}", file=sys.stderr)


def for_seed(patterns: Sequence[Path], seed: int) -> list[Path]:
    """Nothing but the placeholder is filled in, so any other brace stays as typed."""
    return [Path(_PLACEHOLDER.sub(lambda match: f"{seed:0{match[1] or 1}}", str(path))) for path in patterns]


def require_file_names(patterns: Sequence[Path], seeds: list[range] | None) -> None:
    """Before any time goes into reading the tiles."""
    for path in patterns:
        if not _PLACEHOLDER.search(str(path)):
            if seeds and sum(map(len, seeds)) > 1:
                raise InputError(
                    f"Each seed would replace {path}. Put {{seed}} in its name: {path.stem}_{{seed}}{path.suffix}"
                )
            require_writable(path)
        elif not _PLACEHOLDER.search(str(path.parent)):
            require_writable(path)


def run_one(seed: int, patterns: Sequence[Path], skip_existing: bool, make: Make) -> bool:
    """False if it was skipped."""
    paths = for_seed(patterns, seed)
    if skip_existing and paths and all(map(os.path.isfile, paths)):
        return False
    for path in paths:
        require_writable(path)
    with within_memory():
        make(seed, paths)
    return True


def run_many(seeds: list[range], patterns: Sequence[Path], skip_existing: bool, make: Make, lines: TextIO) -> int:
    """Returns the exit status of the first seed that failed, or 0."""
    first_failure = 0
    for seed in chain(*seeds):
        began = time.perf_counter()
        try:
            status = "done" if run_one(seed, patterns, skip_existing, make) else "skipped"
            outcome = {"status": status, "files": [str(path) for path in for_seed(patterns, seed)]}
        except WfcError as error:
            first_failure = first_failure or exit_status(error)
            outcome = {"status": _FAILURES[exit_status(error)], "files": [], "error": str(error)}
            print(f"wfc: seed {seed}: {error}", file=sys.stderr)
        print(
            json.dumps({"seed": seed, **outcome, "seconds": round(time.perf_counter() - began, 3)}),
            file=lines,
            flush=True,
        )
    return first_failure
