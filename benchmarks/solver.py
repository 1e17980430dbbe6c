"""Times the solver and checks its answers; then measures memory, growth, and how promptly it stops.

python -m benchmarks.solver [NAME ...] [--order sweep] [--seeds 20] [--folder PROBLEMS] [--peers FILE]
"""

from __future__ import annotations

import argparse
import contextlib
import json
import math
import statistics
import sys
import time
import tracemalloc
from itertools import pairwise
from pathlib import Path

from wfc_engine import GaveUp, Grid, Rules, Unsatisfiable, solve
from wfc_engine.search.strategy import ORDERS

from .problems import Problem, ladder, made_problems, read_folder

SMALL, LARGE = ladder((100, 100, 10)), ladder((100, 100, 100))
HUGE = ladder((256, 256, 256))
STOP_AFTER = (0.01, 0.1, 0.5, 1.0)


class Cancelled(Exception):
    pass


def time_seeds(problem: Problem, order: str, seeds: int, limit: float | None) -> tuple[list[float], str]:
    """The seconds for each seed, with building the rules; and what was wrong, if anything."""
    times, fault = [], ""
    for seed in range(seeds):
        start = time.perf_counter()
        try:
            cells = problem.solver(order, seed, limit).run().cells
        except (GaveUp, Unsatisfiable) as error:
            times.append(math.inf)
            fault = fault or type(error).__name__
        else:
            times.append(time.perf_counter() - start)
            fault = fault if problem.is_answer(cells) else "INVALID"
    return times, fault


def peak_megabytes(problem: Problem, order: str) -> float:
    """What one solve allocates at most. It is a run of its own, because tracing slows it."""
    tracemalloc.start()
    try:
        problem.solver(order, 0).run()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def fastest_peers(path: Path, order: str) -> dict[str, float]:
    """Reads {"problems": {name: {"seconds": {peer: seconds or null}}}}. Entropy order races only its like."""
    fastest = {}
    for name, known in json.loads(path.read_text(encoding="utf-8"))["problems"].items():
        rivals = [time for peer, time in known["seconds"].items() if time and (order != "entropy" or order in peer)]
        if rivals:
            fastest[name] = min(rivals)
    return fastest


def report_problems(problems: list[Problem], peers: dict[str, float], options: argparse.Namespace) -> int:
    """Returns how many had a fault."""
    ratios, faults = [], 0
    print(
        f"{'problem':28}{'median s':>9}{'slowest':>9}{'peak MB':>9}" + (f"{'peer s':>9}{'ratio':>7}" if peers else "")
    )
    for problem in problems:
        times, fault = time_seeds(problem, options.order, options.seeds, options.limit)
        median = statistics.median(times)
        memory = math.nan if fault or options.times_only else peak_megabytes(problem, options.order)
        line = f"{problem.name:28}{median:9.3f}{max(times):9.3f}{memory:9.1f}"
        if problem.name in peers:
            ratios.append(peers[problem.name] / min(median, options.limit))
            line += f"{peers[problem.name]:9.3f}{ratios[-1]:7.2f}"
        print(f"{line}  {fault}".rstrip(), flush=True)
        faults += bool(fault)
    if ratios:
        print(f"{statistics.geometric_mean(ratios):.2f}x the fastest peer (geometric mean), least {min(ratios):.2f}x")
    return faults


def report_growth(order: str, seeds: int) -> None:
    small, large = (statistics.median(time_seeds(each, order, seeds, None)[0]) for each in (SMALL, LARGE))
    less, more = (peak_megabytes(each, order) for each in (SMALL, LARGE))
    print(
        f"From 100,000 to 1,000,000 cells: {small:.3f} to {large:.3f} s ({large / small:.1f}x), "
        f"{less:.1f} to {more:.1f} MB ({more / less:.1f}x)"
    )


def lateness_of_limit(problem: Problem, order: str, limit: float) -> float:
    start = time.perf_counter()
    with contextlib.suppress(GaveUp):
        problem.solver(order, 0, limit).run()
    return max(time.perf_counter() - start - limit, 0)


def lateness_of_cancel(problem: Problem, order: str, after: float) -> float:
    """The longest that a cancel could have waited for the next progress call, plus the time to unwind."""
    calls = [time.perf_counter()]

    def progress(_: float) -> None:
        calls.append(time.perf_counter())
        if calls[-1] - calls[0] > after:
            raise Cancelled

    with contextlib.suppress(Cancelled):
        solve(Rules(problem.allowed), Grid(problem.shape), order=order, progress=progress)
    return max(later - earlier for earlier, later in pairwise(calls)) + time.perf_counter() - calls[-1]


def report_stopping(order: str) -> None:
    for problem in (LARGE, HUGE):
        limit = max(lateness_of_limit(problem, order, seconds) for seconds in STOP_AFTER)
        cancel = max(lateness_of_cancel(problem, order, seconds) for seconds in STOP_AFTER)
        print(f"On {problem.name}, the time limit is at most {limit:.3f} s late, and a cancel {cancel:.3f} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="run only the problems whose name contains one of these")
    parser.add_argument("--order", choices=ORDERS, default="auto")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--limit", type=float, default=20, help="seconds for one solve")
    parser.add_argument("--folder", type=Path, help="a folder of .npz problems, in place of the built-in ones")
    parser.add_argument("--peers", type=Path, help="other solvers' seconds on this machine, as JSON")
    parser.add_argument("--times-only", action="store_true", help="skip memory, growth and stopping")
    options = parser.parse_args()
    problems = read_folder(options.folder) if options.folder else made_problems()
    problems = [each for each in problems if any(part in each.name for part in options.names or [""])]
    if not problems or options.seeds < 1:
        parser.error("there is nothing to run")
    faults = report_problems(problems, fastest_peers(options.peers, options.order) if options.peers else {}, options)
    if not options.times_only:
        report_growth(options.order, options.seeds)
        report_stopping(options.order)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
