"""Times Sculpt clicks on the castle at 24 x 24 x 8: read, solved, placed and evaluated, as the brush does it."""

from __future__ import annotations

import statistics
from functools import partial
from random import Random

from tools import sandbox

from .blender import example, ops, seconds

CLICKS = 60


def main() -> None:
    example("CASTLE", size=(24, 24, 8), output="INSTANCES")
    ops.wfc.generate()
    ops.wfc.sculpt(cell=(12, 12, 7), mode="REMOVE")  # the brush measures the kit when it is picked up
    random, heights, times = Random(0), dict[tuple[int, int], int](), []
    for _ in range(CLICKS):
        # As a hand does, it often goes back to a column, to build higher or to take a storey off.
        again = heights and random.random() < 0.4
        column = random.choice(list(heights)) if again else (random.randrange(2, 22), random.randrange(2, 22))
        adds = not heights.get(column) or random.random() < 0.6
        layer = min(heights.get(column, 0) + adds, 7)
        heights[column] = layer - (not adds)
        times.append(seconds(partial(ops.wfc.sculpt, cell=(*column, layer), mode="ADD" if adds else "REMOVE")))
    deciles = statistics.quantiles(times, n=10)
    print(f"{CLICKS} clicks: median {statistics.median(times):.3f} s, nine in ten under {deciles[-1]:.3f} s")


if __name__ == "__main__":
    main()
    sandbox.leave(0)
