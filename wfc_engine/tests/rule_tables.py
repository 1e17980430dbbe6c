"""Tables of rules, from loose to tight. Chance comes from `random.Random`, whose stream never changes."""

from itertools import product
from random import Random

import numpy as np

from .reference import CELLS, STEPS, Case


def chance(random, *shape):
    return np.array([random.random() for _ in range(int(np.prod(shape)))]).reshape(shape)


def free(count, axes=3):
    return np.ones((axes, count, count), dtype=bool)


def ladder(count=5, axes=3):
    """No rung may be skipped."""
    rungs = np.arange(count)
    return np.array([abs(rungs[:, None] - rungs) <= 1] * axes)


def colours(count, axes=3):
    """Neighbours must differ."""
    return np.array([~np.eye(count, dtype=bool)] * axes)


def from_sockets(tiles, axes=3):
    """`tiles[n]` holds a label for the low face of each axis, then for the high one. Other axes are free."""
    tiles = np.array(tiles)
    used = tiles.shape[1] // 2
    table = free(len(tiles), axes)
    for axis in range(used):
        table[axis] = tiles[:, used + axis, None] == tiles[:, axis]
    return table


def pipes(ends=(0, 2), used=2, axes=3):
    """Every tile with one of those numbers of open faces."""
    return from_sockets([tile for tile in product((0, 1), repeat=2 * used) if sum(tile) in ends], axes)


def wang(count, labels, seed=0, used=2, axes=3):
    """Tiles drawn at random from all that the labels can make. The fewer, the tighter."""
    every, random = list(product(range(labels), repeat=2 * used)), Random(seed)
    return from_sockets(sorted(every, key=lambda _: random.random())[:count], axes)


def cliffs():
    """A table and weights for heights that differ by at most 1 along an edge, and mostly do."""
    slopes = [(w, s, e, s + e - w) for w, s, e in product((-1, 0, 1), repeat=3) if abs(s + e - w) <= 1]
    return from_sockets(slopes), np.array([3.0 ** sum(map(abs, tile)) for tile in slopes])


def small_case(seed):
    """Anything that brute force can settle: any cell, wrapping, mask, candidates and weights."""
    random = Random(seed)
    cell, count = random.choice(CELLS), random.randint(2, 5)
    shape = (5, 5, 5)
    while np.prod(shape) > 16:
        shape = (random.randint(1, 5), random.randint(1, 5), random.choice((1, 1, 2, 3)))
    periodic = [random.random() < 0.35 for _ in range(3)]
    if cell != "square":
        periodic[CELLS.index(cell) - 1] &= shape[CELLS.index(cell) - 1] % 2 == 0
    return Case(
        chance(random, len(STEPS[cell]), count, count) < random.uniform(0.35, 0.7),
        shape,
        tuple(periodic),
        cell,
        mask=chance(random, *shape) < 0.8 if random.random() < 0.3 else None,
        candidates=chance(random, *shape, count) < 0.85 if random.random() < 0.3 else None,
        weights=chance(random, count) + 0.01,
    )


def holed(shape, share=0.1):
    return chance(Random(1), *shape) > share
