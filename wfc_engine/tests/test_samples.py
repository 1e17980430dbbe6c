"""Both models, judged against windows and pairs that are listed the slow way."""

from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from wfc_engine import (
    AdjacentModel,
    Border,
    Grid,
    InputError,
    Kept,
    OverlappingModel,
    Rotation,
    Sample,
    TileRotation,
    TileRotationBuilder,
    TileSet,
    Unsatisfiable,
    Zone,
    anchor,
    borders,
    read_samples,
)

SHARED = Path(__file__).resolve().parents[3] / "shared/samples"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="needs the reference samples")


def picture(*rows):
    """Names `[x, y, 1]`, from rows as they look on the page. A space is a hole."""
    return np.array([[character.strip() for character in row] for row in rows[::-1]]).T[:, :, None]


ROOMS = picture("........", ".####...", ".#~~#...", ".#~~#.t.", ".####...", "........", "........")


def windows(names, size, wraps=(False, False, False)):
    found = Counter()
    spans = [
        range(length if wrap else length - n + 1) for length, n, wrap in zip(names.shape, size, wraps, strict=True)
    ]
    for corner in product(*spans):
        window = tuple(names[tuple(np.add(corner, step) % names.shape)] for step in np.ndindex(*size))
        found[window] += "" not in window
    return +found


def moved(names, wraps, degrees, mirror, rename=lambda name: name):
    """Moves each cell by hand: negate x, then quarter turns that take +y to +x."""
    cells = {(-x if mirror else x, y, z): rename(name) for (x, y, z), name in np.ndenumerate(names)}
    for _ in range(degrees // 90):
        cells, wraps = {(y, -x, z): name for (x, y, z), name in cells.items()}, (wraps[1], wraps[0], wraps[2])
    low = np.min(list(cells), axis=0)
    turned = np.empty(np.max(list(cells), axis=0) - low + 1, dtype="U20")
    for cell, name in cells.items():
        turned[tuple(cell - low)] = name
    return turned, wraps


def named(model, cells):
    return np.array([*model.tiles.variants, ""])[cells]


def random_case(seed):
    chance = np.random.default_rng(seed)
    samples = []
    for _ in range(chance.integers(1, 3)):
        names = chance.choice(["a", "b", "c", ""], chance.integers(3, 6, 3), p=[0.6, 0.25, 0.12, 0.03])
        samples.append((names, tuple(chance.random(3) < 0.5)))
    turns, mirror = int(chance.choice([1, 2, 4])), bool(chance.integers(2))
    moves = list(product(range(0, 360, 360 // turns), {False, mirror}))
    turned = [moved(*sample, *move) for sample in samples for move in moves]
    return [Sample(names, periodic=wraps) for names, wraps in samples], TileRotation(turns, mirror), turned, chance


@pytest.mark.parametrize("seed", range(25))
def test_the_patterns_are_the_windows_of_the_turned_samples(seed):
    samples, rotation, turned, chance = random_case(seed)
    size = tuple(chance.integers(1, 4, 3).tolist())
    model = OverlappingModel(samples, size, rotation)
    learned = {
        tuple(named(model, each).ravel()): n for each, n in zip(model.patterns, model.rules.weights, strict=True)
    }
    assert learned == sum((windows(names, size, wraps) for names, wraps in turned), Counter())


@pytest.mark.parametrize("seed", range(25))
def test_the_pairs_and_weights_are_those_of_the_turned_samples(seed):
    samples, rotation, turned, _ = random_case(seed)
    model = AdjacentModel(samples, rotation)
    names = model.tiles.variants
    for axis, size in enumerate([(2, 1, 1), (1, 2, 1), (1, 1, 2)]):
        expected = sum((windows(cells, size, wraps) for cells, wraps in turned), Counter())
        assert {(names[a], names[b]): n for (on, a, b), n in model.pairs.items() if on == axis} == expected
        assert {(names[a], names[b]) for a, b in np.argwhere(model.rules.allowed[axis])} == set(expected)
    assert model.rules.weights.tolist() == [sum((cells == name).sum() for cells, _ in turned) for name in names]


@pytest.mark.parametrize("order", ["auto", "sweep", "entropy"])
@pytest.mark.parametrize("wraps", [(False, False, False), (True, False, False), (True, True, False)])
@pytest.mark.parametrize("masked", [False, True])
def test_every_window_of_the_output_is_in_a_turned_sample(order, wraps, masked):
    model = OverlappingModel(Sample(ROOMS), 3, TileRotation(4, mirror=True))
    mask = np.hypot(*np.indices((17, 13)) - 6) > 2.5 if masked else None
    grid = Grid((17, 13, 1), wraps, mask)
    cells = model.solve(grid, 1, [anchor(model.tiles, (16, 12, 0), "#")], order=order).cells
    assert ((cells >= 0) == grid.inside).all()
    assert named(model, cells)[16, 12, 0] == "#"
    known = sum(
        (windows(moved(ROOMS, wraps, *move)[0], (3, 3, 1)) for move in product((0, 90, 180, 270), (0, 1))), Counter()
    )
    assert (
        10
        < len(windows(named(model, cells), (3, 3, 1), wraps).keys())
        == len(windows(named(model, cells), (3, 3, 1), wraps).keys() & known.keys())
    )


def test_a_sample_that_does_not_wrap_can_be_its_own_output():
    """Its last rows start no window, and must still be reachable."""
    names = np.arange(24).reshape(4, 3, 2).astype(str)
    model = OverlappingModel(Sample(names), 2)
    assert (named(model, model.solve(Grid((4, 3, 2))).cells) == names).all()


def test_each_tile_is_kept_replaced_generated_or_left_as_a_hole():
    builder = TileRotationBuilder(2)
    builder.add("left", Rotation(180), "right")
    builder.set_treatment("arrow", "generated")
    builder.set_treatment("sign", "missing")
    row = np.array(["grass", "left", "arrow", "sign", "grass", "arrow!180"])[:, None, None]
    model = AdjacentModel(Sample(row), builder.build())
    names = model.tiles.variants
    forward = {("grass", "left"), ("left", "arrow"), ("arrow", "sign"), ("sign", "grass"), ("grass", "arrow!180")}
    backward = {("right", "grass"), ("arrow!180", "right"), ("arrow", "grass")}
    assert {(names[a], names[b]) for _, a, b in model.pairs} == forward | backward
    patterns = OverlappingModel(Sample(row), 2, builder.build())
    assert {tuple(named(patterns, each).ravel()) for each in patterns.patterns} == forward | backward


@pytest.mark.parametrize("learn", [AdjacentModel, OverlappingModel])
def test_borders_zones_kept_cells_and_steps_speak_of_tiles(learn):
    model, grid = learn(Sample(ROOMS, periodic=(True, True, False))), Grid((16, 12, 1))
    east = (np.arange(16) > 7)[:, None, None]
    wishes = [
        *borders(model.tiles, grid, {"+y": Border(tiles=".")}),
        Zone("no trees", east, np.where(model.tiles.select("t"), 0.0, 1.0)),
        anchor(model.tiles, (3, 3, 0), "~"),
    ]
    solver = model.solver(grid, 2, wishes)
    assert [model.tiles.variants[tile] for tile in solver.options((3, 3, 0))] == ["~"]
    while step := solver.step():
        counts, decided = solver.option_counts(), solver.decided()
        assert step.contradiction or decided[step.cell] == step.variant
        assert ((counts == 1) == (decided >= 0)).all()
        assert counts.max() <= 4
    first = solver.result.cells
    assert (first == model.solve(grid, 2, wishes).cells).all()
    assert set(named(model, first)[:, -1].ravel()) == {"."}
    assert "t" not in named(model, first)[8:]
    again = model.solve(grid, 3, [Kept("the east", np.where(east, first, -1))]).cells
    assert (again[8:] == first[8:]).all()
    assert (again[:8] != first[:8]).any()


@pytest.mark.parametrize("learn", [AdjacentModel, OverlappingModel])
def test_an_explanation_names_tiles_and_never_a_pattern(learn):
    model = learn(Sample(np.where(ROOMS == "~", "water", ROOMS), periodic=True))
    with pytest.raises(Unsatisfiable) as caught:
        model.solve(Grid((9, 9, 1)), 0, [anchor(model.tiles, (4, 4, 0), "water"), anchor(model.tiles, (5, 4, 0), "t")])
    assert len(caught.value.clash) == 2
    assert "water" in str(caught.value)
    assert "variant" not in str(caught.value)


def test_ground_stays_at_the_bottom():
    meadow = picture("......", "..|...", "..|.|.", "======", "======")[:, [0, 1, 2, 3, 4, 4, 4]]
    model, grid = OverlappingModel(Sample(meadow, periodic=(True, True, False)), 2), Grid((12, 30, 1))
    assert "=" in named(model, model.solve(grid, 1).cells)[:, 2:]
    names = named(model, model.solve(grid, 1, model.ground(grid)).cells)
    assert set(names[:, 0].ravel()) == {"="}
    assert "=" not in names[:, 2:]


def test_a_tile_set_adds_its_sockets_and_forbids_by_its_lists():
    tags = {"a": {"wfc_sides": "s"}, "b": {"wfc_sides": "t", "wfc_never": "+x: a"}, "c": {"wfc_sides": "s"}}
    kit, sample = TileSet(tags, rotations=1), Sample(picture("aba"))

    def along_x(model):
        return {"".join(kit.variants[n] for n in pair) for pair in np.argwhere(model.rules.allowed[0])}

    assert along_x(AdjacentModel(sample, kit)) == {"ab"}
    assert along_x(AdjacentModel(sample, kit, add_sockets=True)) == {"ab", "aa", "ac", "ca", "cc", "bb"}
    assert AdjacentModel(sample, kit, add_sockets=True).rules.weights.all()
    assert OverlappingModel(sample, 2, kit).patterns.ravel().tolist() == [0, 1]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Sample([[1], [1, 2]]), "as long"),
        (lambda: Sample([[0.5]]), "whole numbers"),
        (lambda: Sample([[-1]]), "all holes"),
        (lambda: Sample([[2]], ["a"]), "-1 to 0"),
        (lambda: AdjacentModel([]), "Sample"),
        (lambda: AdjacentModel(Sample([["lwan"]]), TileSet({"lawn": {}})), "Did you mean 'lawn'"),
        (lambda: OverlappingModel(Sample(ROOMS), 9), "9 x 9 x 1"),
        (lambda: OverlappingModel(Sample(ROOMS), 0), "1 to 16"),
        (lambda: OverlappingModel(Sample(ROOMS), 2, TileRotation(6)), "adjacent"),
        (lambda: OverlappingModel(Sample(np.random.default_rng(0).integers(0, 4, (110, 110))), 3).rules, "10,000"),
        (lambda: OverlappingModel(Sample(np.random.default_rng(0).integers(0, 200, (110, 110, 110))), 3), "at least"),
    ],
)
def test_bad_input_says_what_is_wrong(make, words):
    with pytest.raises(InputError, match=words):
        make()


@needs_shared
@pytest.mark.parametrize(
    ("name", "colours", "plain", "turned"),
    [
        ("Dungeon", 2, 57, 84),
        ("Flowers", 4, 92, 258),
        ("Knot", 2, 57, 65),
        ("Lake", 3, 155, 437),
        ("Rooms", 2, 61, 84),
        ("Skyline", 5, 153, 305),
    ],
)
def test_known_pattern_counts(name, colours, plain, turned):
    sample = read_samples(SHARED / f"png/{name}.png")[0].wrapped((True, True, False))
    counts = [len(OverlappingModel(sample, 3, rotation).patterns) for rotation in (None, TileRotation(4, mirror=True))]
    assert [len(sample.names), *counts] == [colours, plain, turned]


@needs_shared
@pytest.mark.parametrize(
    ("name", "size", "voxels", "models"),
    [
        ("chr_knight", (20, 21, 20), 398, 1),
        ("ff1", (27, 27, 27), 1728, 1),
        ("maze2D", (125, 125, 1), 7938, 1),
        ("deer", (26, 9, 27), 355, 4),
        ("monu9", (97, 97, 79), 32832, 1),
        ("columns", (8, 8, 8), 89, 1),
    ],
)
def test_known_voxel_counts(name, size, voxels, models):
    first, *others = read_samples(SHARED / f"vox/{name}.vox")
    assert (first.cells.shape, (first.cells != first.names.index("air")).sum(), 1 + len(others)) == (
        size,
        voxels,
        models,
    )
