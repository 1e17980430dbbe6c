import numpy as np
import pytest

from wfc_engine.base.chance import chance, choose
from wfc_engine.geometry.rays import first_hits, seen_from_above
from wfc_engine.geometry.thumbnail import thumbnail

from .box_kits import PALETTE, box, joined

CELLS = np.argwhere(np.ones((60, 60))) - 30


def test_a_draw_depends_on_its_seed_its_purpose_and_its_cell_alone():
    draws = chance(1, "trees", CELLS)
    assert np.array_equal(chance(1, "trees", CELLS[::-7]), draws[::-7])
    assert np.histogram(draws, 4, (0, 1))[0] == pytest.approx([900] * 4, rel=0.1)
    for other in (chance(2, "trees", CELLS), chance(1, "rocks", CELLS), chance(1, "trees", CELLS + 1)):
        assert abs(np.corrcoef(draws, other)[0, 1]) < 0.06


def test_choices_follow_their_weights():
    counts = np.bincount(choose(chance(0, "", CELLS), [1, 0, 3, 0]), minlength=4)
    assert counts == pytest.approx([900, 0, 2700, 0], rel=0.1)
    assert choose(np.array([0.5]), [0, 0]).tolist() == [-1]


def test_rays_meet_the_nearest_face_even_on_an_edge():
    steps = joined(box((0, 2), (0, 1), (0, 1)), box((1, 2), (0, 1), (0, 3)))
    heights, triangles = seen_from_above(steps, [(0.5, 0.5), (1.5, 0.5), (2, 1), (3, 0.5)])
    assert heights.tolist() == pytest.approx([1, 3, 3, -np.inf]) and (triangles >= 0).tolist() == [True] * 3 + [False]
    assert first_hits(steps, [(0.5, 0.5), (0.5, 2)], 0, -1)[0].tolist() == pytest.approx([0, 1])


def test_a_thumbnail_stands_upright():
    picture = thumbnail(joined(box((-1, 1), (-1, 1), (0, 0.1)), box((0, 0.2), (0, 0.2), (0, 4))), PALETTE, 32)
    widths = picture[..., 3].sum(axis=1)
    assert widths[:12].max() > 4 * widths[20:].max() > 0
    assert not thumbnail(joined(), PALETTE, 8).any()
