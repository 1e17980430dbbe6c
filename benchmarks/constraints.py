"""Times solves with constraints, and checks every answer with a flood fill of its own.

python -m benchmarks.constraints
"""

from __future__ import annotations

import argparse
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from wfc_engine import (
    Connected,
    Constraint,
    Count,
    Demand,
    GaveUp,
    Grid,
    Loops,
    NoLoops,
    Rules,
    Separation,
    Symmetry,
    TileSet,
    anchor,
    sealed_border,
    solve,
)
from wfc_engine.base.arrays import Bools, Ints

_STEPS = ((0, 1, 0), (1, 0, 0), (0, -1, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
_BACK = (2, 3, 0, 1, 5, 4)
_ROOMS = {"Rock": "0000", "Cave": "0001", "Corner": "0011", "Tunnel": "0101", "Edge": "0111", "Hall": "1111"}


@dataclass(frozen=True)
class Case:
    title: str
    rules: Rules
    grid: Grid
    doors: Bools
    """`[variant, face]`, for the check."""
    constraints: Sequence[Constraint]
    borders: Sequence[Demand] = field(default_factory=list)


def wall_and_floor(size: int, floor: float) -> Case:
    rules, doors = Rules(np.ones((3, 2, 2)), [1 - floor, floor]), np.array([[False] * 6, [True] * 6])
    return Case(f"wall and {floor:.0%} floor", rules, Grid((size, size, 1)), doors, [Connected([1])])


def caves(size: int) -> Case:
    """Rock, a wall, sand and floor, each only beside the next. So a corridor is three cells wide."""
    steps = np.abs(np.subtract.outer(range(4), range(4))) <= 1
    doors = np.repeat(np.arange(4)[:, None] >= 2, 6, axis=1)
    return Case("caves with walls", Rules([steps] * 3, [2, 1, 1, 1]), Grid((size, size, 1)), doors, [Connected([2, 3])])


def dungeon(size: int, title: str = "geomorph dungeon", constraints: Sequence[Constraint] = ()) -> Case:
    """Mostly dead ends and corners, so that a free solve falls into very many regions."""
    weights = {"Rock": 1.5, "Cave": 2, "Corner": 2, "Tunnel": 1, "Edge": 0.5, "Hall": 0.1, "Vault": 0}
    codes = _ROOMS | {"Vault": "0001"}
    kit = TileSet({name: {"wfc_geomorph": code, "wfc_weight": weights[name]} for name, code in codes.items()}, 4, True)
    grid, wanted = Grid((size, size, 1)), constraints or [Connected(sockets="ports")]
    return Case(title, kit.rules, grid, _doors(kit, "ports_1"), wanted, sealed_border(kit, grid))


def storeys() -> Case:
    tiles: dict[str, dict[str, object]] = {
        code: {"wfc_sides": " ".join("path" if digit == "1" else "wall" for digit in code), "wfc_weight": weight}
        for code, weight in zip(_ROOMS.values(), (3, 1, 2, 1, 0.5, 0.1), strict=True)
    }
    tiles["Stair"] = {"wfc_sides": "wall wall path wall", "wfc_top": "path!0", "wfc_weight": 0.05}
    tiles["Landing"] = {"wfc_sides": "path wall wall wall", "wfc_bottom": "path!0", "wfc_weight": 0.05}
    kit = TileSet(tiles)
    return Case("storeys with stairs", kit.rules, Grid((24, 24, 6)), _doors(kit, "path"), [Connected(sockets="path")])


def lines(title: str, size: int, ends: Sequence[tuple[int, int, int]], more: Sequence[Constraint]) -> Case:
    """Straights and bends, which can neither fork nor end, with free borders."""
    sides = {"run": "water air water air", "bend": "water water air air", "spring": "water air air air"}
    tiles: dict[str, dict[str, object]] = {name: {"wfc_sides": text} for name, text in sides.items()}
    kit = TileSet(tiles | {"land": {"wfc_weight": 30}, "spring": tiles["spring"] | {"wfc_weight": 0}})
    springs = [anchor(kit, end, "spring") for end in ends]
    return Case(
        title, kit.rules, Grid((size, size, 1)), _doors(kit, "water"), [Connected(sockets="water"), *more], springs
    )


def two_counts(size: int) -> Case:
    steps = np.abs(np.subtract.outer(range(5), range(5))) <= 1
    counts = [Count([0], least="30%"), Count([4], least="30%")]
    return Case(
        "deep water and forest", Rules([steps] * 3), Grid((size, size, 1)), np.ones((5, 6), dtype=np.bool_), counts
    )


def cases() -> Iterator[Case]:
    for size in (64, 200):
        yield from (dungeon(size), wall_and_floor(size, 0.5), wall_and_floor(size, 0.3), caves(size))
    yield from (storeys(), two_counts(24), two_counts(100))
    yield lines("river between springs", 30, [(1, 1, 0), (28, 28, 0)], [])
    yield lines("race track over 30%", 32, [], [Count("run, bend", least="30%")])
    yield dungeon(64, "dungeon, no loops", [NoLoops(sockets="ports")])
    yield dungeon(64, "dungeon, all loops", [Loops(sockets="ports")])
    several = [Connected(sockets="ports"), Count("Vault", exactly=12), Separation("Vault", 9), Symmetry(mirror="x")]
    yield dungeon(64, "dungeon, four constraints", several)


def regions(cells: Ints, doors: Bools) -> int:
    walked = doors.any(axis=1)[cells]
    open_faces = dict(zip(map(tuple, np.argwhere(walked).tolist()), doors[cells[walked]].tolist(), strict=True))
    count = 0
    while open_faces:
        count, waiting = count + 1, [open_faces.popitem()]
        for (x, y, z), faces in waiting:
            for face, (dx, dy, dz) in enumerate(_STEPS):
                other = (x + dx, y + dy, z + dz)
                if faces[face] and other in open_faces and open_faces[other][_BACK[face]]:
                    waiting.append((other, open_faces.pop(other)))
    return count


def measure(case: Case, seeds: int) -> bool:
    """Prints one row. False if a seed failed."""
    free = solve(case.rules, case.grid, 0, case.borders).cells
    times, shares = [], []
    for seed in range(seeds):
        started = time.process_time()
        try:
            cells = solve(case.rules, case.grid, seed, case.borders, case.constraints, time_limit=60).cells
        except GaveUp:
            cells = None
        times.append(time.process_time() - started)
        if cells is not None and regions(cells, case.doors) == 1:
            shares.append(case.doors.any(axis=1)[cells].mean())
    size, solved = " x ".join(map(str, case.grid.shape)), f"{len(shares)}/{seeds}"
    print(
        f"{case.title:<27}{size:>14}{regions(free, case.doors):>9}{solved:>8}{min(shares, default=0):>10.0%}"
        f"{statistics.median(times):>9.2f}{max(times):>9.2f}",
        flush=True,
    )
    return len(shares) == seeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("only", nargs="?", default="", help="a word of the titles to run")
    arguments = parser.parse_args()
    print("Regions: in a solve without constraints. Walkable: the least of any seed. Times: CPU seconds.")
    print(f"{'':<27}{'size':>14}{'regions':>9}{'solved':>8}{'walkable':>10}{'median':>9}{'worst':>9}")
    passed = [measure(case, max(arguments.seeds, 1)) for case in cases() if arguments.only in case.title]
    sys.exit(not all(passed))


def _doors(kit: TileSet, label: str) -> Bools:
    return np.array([[any(each.name == label for each in face) for face in faces] for faces in kit.rules.sockets or ()])


if __name__ == "__main__":
    main()
