"""Large samples. The checks cut windows and flood cells in the plainest way."""

from itertools import product

import numpy as np
import pytest

from wfc_engine import (
    AdjacentModel,
    Border,
    Connected,
    GaveUp,
    Grid,
    Guide,
    InputError,
    Kept,
    OverlappingModel,
    Sample,
    TileRotation,
    anchor,
    borders,
)
from wfc_engine.problem.requirements import Rerolled
from wfc_engine.samples import overlapping

NAMES = ["air", "grass", "wall", "roof", "window"]
AIR, GRASS, WALL, ROOF, WINDOW = range(5)
GRID = Grid((24, 22, 14))


def towers():
    cells = np.zeros((30, 30, 16), dtype=int)
    cells[:, :, 0] = GRASS
    for x, y, side, height in ((3, 3, 7, 12), (16, 4, 9, 6), (5, 17, 6, 8), (18, 19, 7, 14)):
        cells[x : x + side, y : y + side, 1:height] = WALL
        cells[x : x + side, y : y + side, height] = ROOF
        cells[x + 3, y, 3 : height - 2 : 4] = WINDOW
    return cells


@pytest.fixture(autouse=True)
def any_sample_is_large(monkeypatch):
    monkeypatch.setattr(overlapping, "_MOST_TO_PROPAGATE_IN_LAYERS", 0)


@pytest.fixture
def model():
    return OverlappingModel(Sample(towers(), NAMES), 3, TileRotation(4, mirror=True))


def windows(cells, size=(3, 3, 3), wraps=(0, 0, 0)):
    cells = np.pad(cells, [(0, (n - 1) * each) for n, each in zip(size, wraps, strict=True)], "wrap").astype(np.int8)
    return set(map(bytes, np.lib.stride_tricks.sliding_window_view(cells, size).reshape(-1, np.prod(size))))


def is_valid(cells, size=(3, 3, 3), wraps=(0, 0, 0)):
    poses = (np.rot90(np.pad(towers(), 2)[::flip], turns) for flip in (1, -1) for turns in range(4))
    return windows(cells, size, wraps) <= set().union(*(windows(pose, size) for pose in poses))


def floats(cells):
    left = set(map(tuple, np.argwhere(cells > 0).tolist()))
    found = [cell for cell in left if not cell[2]]
    left -= set(found)
    for x, y, z in found:
        near = left.intersection(product(range(x - 1, x + 2), range(y - 1, y + 2), range(z - 1, z + 2)))
        left -= near
        found += near
    return bool(left)


@pytest.mark.parametrize("seed", range(2))
def test_new_buildings_of_the_samples_windows(model, seed):
    cells = model.solve(GRID, seed, model.ground(GRID)).cells
    assert is_valid(cells) and not floats(cells)
    assert (cells[:, :, 0] == GRASS).all() and not cells[[0, -1], :, 1:].any() and not cells[:, [0, -1], 1:].any()
    assert not cells[:, :, -1].any() and cells[:, :, 8].any()
    assert 0.6 < (cells > 0).mean() / (towers() > 0).mean() < 1.5


def test_a_seed_gives_one_result_however_it_is_run(model):
    grid, shares = Grid((14, 14, 10)), []
    whole, stepped = model.solve(grid, 5, progress=shares.append).cells, model.solver(grid, 5)
    for _ in range(200):
        step = stepped.step()
        assert step.variant == whole[step.cell] == stepped.decided()[step.cell]
    assert (stepped.decided() < 0).any() and stepped.result is None
    assert (stepped.run().cells == whole).all() and (whole != model.solve(grid, 6).cells).any()
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(GaveUp, match="not finished"):
        model.solve(grid, time_limit=0)


def test_wrapping_a_shape_and_an_oblong_window():
    model = OverlappingModel(Sample(towers(), NAMES), (3, 2, 3), TileRotation(4, mirror=True))
    cells = model.solve(Grid((18, 18, 12), (True, True, False)), 1).cells
    assert is_valid(cells, (3, 2, 3), (1, 1, 0)) and (cells == ROOF).any()
    mask = np.hypot(*(np.indices((20, 20)) - 9.5)) < 9
    cells = model.solve(Grid((20, 20, 12), mask=mask), 1).cells
    assert (cells[~mask] == -1).all() and (cells[mask] >= 0).all() and (cells == ROOF).any()


def test_anchors_and_a_blockout(model):
    cells = model.solve(
        GRID, 1, [anchor(model.tiles, (6, 6, 5), "wall"), anchor(model.tiles, (15, 15, 1), "air")]
    ).cells
    assert is_valid(cells) and (cells[6, 6, 5], cells[15, 15, 1]) == (WALL, AIR)
    labels = np.zeros(GRID.shape, dtype=int)
    labels[3:20, 4:11, :9], labels[:, :, 0] = 1, -1
    result = model.solve(GRID, 1, [Guide("box", labels, np.array([np.arange(5) == AIR, np.arange(5) != AIR]))])
    assert is_valid(result.cells) and result.unmet["box"].sum() < 0.2 * (labels == 1).sum()


def test_a_part_is_solved_again(model):
    old = model.solve(GRID, 1).cells
    kept = old.copy()
    kept[:12] = -1
    for requirement in (Rerolled("the rest", kept, old), Kept("the rest", kept)):
        new = model.solve(GRID, 2, [requirement]).cells
        assert is_valid(new) and (new[12:] == old[12:]).all() and (new != old).any()


@pytest.fixture(scope="module")
def speckled():
    cells = towers().repeat(2, axis=0).repeat(2, axis=1)
    cells[cells == WALL] = np.random.PCG64(0).random_raw((cells == WALL).sum()) % 3 + 2
    return OverlappingModel(Sample(cells, NAMES), 3, TileRotation(4, mirror=True))


@pytest.mark.slow
def test_very_many_patterns_and_what_they_cannot_do(speckled):
    assert speckled.pattern_count > 80_000
    assert speckled.solve(Grid((12, 12, 6))).cells.min() >= 0
    for options, words in (
        ({"constraints": [Connected("wall")]}, "constraint such as Connected"),
        ({"order": "entropy"}, "order 'entropy'"),
    ):
        with pytest.raises(InputError, match=f"past the limit of 10,000 for .*{words}"):
            speckled.solve(GRID, **options)
    with pytest.raises(GaveUp, match="anchor"):
        speckled.solve(
            Grid((8, 8, 8)), 0, [anchor(speckled.tiles, (4, 4, z), tile) for z, tile in ((3, "roof"), (4, "grass"))]
        )


@pytest.mark.parametrize("seed", range(4))
def test_a_small_model_builds_on_its_ground(seed):
    cells, grid = towers(), Grid((20, 20, 8))
    cells[cells == WINDOW] = WALL
    model = AdjacentModel(Sample(np.pad(cells, ((0, 60), (0, 0), (0, 0)), "edge"), NAMES), TileRotation(4))
    result = model.solve(grid, seed, [*model.ground(grid), *borders(model.tiles, grid, {"+z": Border(tiles="air")})])
    assert (result.cells[:, :, 2] != AIR).sum() >= 8 and not result.unmet


def test_a_model_that_hovers_in_its_file_is_stood_on_the_floor():
    hovering = np.pad(towers()[:, :, 1:], ((0, 0), (0, 0), (5, 0)))
    model = OverlappingModel(Sample(hovering, NAMES), 3, TileRotation(4, mirror=True))
    cells = model.solve(GRID, 0, model.ground(GRID)).cells
    assert (cells != AIR).mean() > 0.05 and not floats(cells)
