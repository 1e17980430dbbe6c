"""Where meshes meet, against plain distances and a cloud of sample points."""

import numpy as np
import pytest

from wfc_engine.geometry.covered_faces import covered
from wfc_engine.geometry.welding import meeting_points


@pytest.mark.parametrize("seed", range(5))
def test_near_points_of_different_owners_are_one(seed):
    rng = np.random.default_rng(seed)
    spots, owners = rng.integers(-3, 3, (300, 3)), rng.integers(0, 3, 300)
    # On multiples of the tolerance, where rounding alone would part them.
    firsts = meeting_points(spots * 0.101 + rng.uniform(-4e-4, 4e-4, (300, 3)), owners, 1e-3)
    for number, spot in enumerate(spots):
        alike = np.flatnonzero((spots == spot).all(axis=1))
        assert firsts[number] == (alike[0] if len(set(owners[alike])) > 1 else number)


def square(low, high, flip=False):
    (x0, y0), (x1, y1) = low, high
    a, b, c, d = np.roll([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], int(flip), axis=0)
    return np.array([(a, b, c), (a, d, c)], dtype=float)


def test_it_does_not_matter_how_the_cover_is_cut_up():
    halves = np.concatenate([square((0, 0), (0.3, 1), flip=True), square((0.3, 0), (1, 1))])
    assert covered(square((0, 0), (1, 1)), halves, 1e-4).all()
    assert not covered(square((0, 0), (1, 1)), np.concatenate([halves[:3], halves[:3]]), 1e-4).all()
    assert not covered(square((0, 0), (1, 1)), square((0, 0), (1, 0.999)), 1e-4).all()


def test_random_covers_agree_with_sampling():
    rng, seen = np.random.default_rng(1), set()
    shares = rng.dirichlet([0.4] * 3, 3000)
    for _ in range(150):
        triangle, covers = rng.uniform(-0.3, 0.3, (3, 2)), rng.uniform(-1, 1, (12, 3, 2))
        points = np.column_stack([shares @ triangle, np.ones(len(shares))])
        inside = [
            (points @ np.linalg.inv(np.column_stack([cover, np.ones(3)])) > -1e-6).all(axis=1) for cover in covers
        ]
        showing, hidden = 1 - np.any(inside, axis=0).mean(), covered(triangle[None], covers, 1e-9)[0]
        assert not (hidden and showing > 0)
        seen.add((hidden, showing > 0))
    assert {(True, False), (False, True)} <= seen
