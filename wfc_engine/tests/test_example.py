"""Rules from an example. Each kit's true joins are stated here, and never shown to the code that learns."""

from itertools import product

import numpy as np
import pytest

from wfc_engine import Border, Grid, InputError, Rotation, TileSet, borders, solve
from wfc_engine.detect.example import weights
from wfc_engine.detect.example.arrangement import Copy
from wfc_engine.detect.example.layout import Layout
from wfc_engine.detect.example.lesson import Example, learn
from wfc_engine.detect.example.sightings import Sightings, sightings
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.pieces.piece_set import PieceSet
from wfc_engine.tiles.editing.pairs import Pair
from wfc_engine.tiles.names import Mention

from .box_kits import box

HALF = (-0.5, 0.5)
SHAPES = {
    "tree": box((-0.1, 0.1), (-0.1, 0.1), (0, 0.6)),
    "fence": box(HALF, (-0.02, 0.02), (0, 0.3)),
    "spire": box(HALF, HALF, (0, 1.8)),
}
TRIALS = weights._TRIALS


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(weights, "_TRIALS", 1)


def copy_of(piece, at, degrees=0, mirror=False, scale=1):
    matrix = np.eye(4)
    cos, sin, flip = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), -1 if mirror else 1
    matrix[:3, :3] = scale * np.array([[cos * flip, sin, 0], [-sin * flip, cos, 0], [0, 0, 1]])
    matrix[:3, 3] = np.add(at, (30.3, -7.1, 5))
    whole = scale == 1 and not (degrees % 90 and degrees % 60)
    return Copy(f"{piece} at {tuple(at)}", piece, matrix, Rotation(degrees, mirror) if whole else None)


def drawn(*rows):
    """A flat example, with one letter for each piece and the first row at the greatest y."""
    cells = ((letter, x, y) for y, row in enumerate(rows[::-1]) for x, letter in enumerate(row))
    return [copy_of(letter, (x, y, 0)) for letter, x, y in cells if letter != " "]


def taught(copies, tags=None, cell="square", rotations=4, height=1.0, **more):
    raw = {copy.piece: {} for copy in copies if copy.piece} | (tags or {})
    surfaces = {
        piece: SHAPES.get(piece) or box((-0.6, 0.6) if cell != "square" else HALF, HALF, (0, 0.2)) for piece in raw
    }
    space = CellSpace((1, 1, 1), cell, (1.0, 1.0, height), "BOTTOM")
    return learn(Example(copies, PieceSet(raw, space, rotations, surfaces=surfaces), **more))


def fits(lesson, near, far, axis=0):
    kit = lesson.kit.tile_set()
    return bool(kit.rules.allowed[axis, kit.variants.index(near), kit.variants.index(far)])


def built_from(truth, size, seed=0, **sides):
    grid = Grid(size, cell=truth.cell_shape.name)
    stated = {side: Border(tiles=tiles) for side, tiles in sides.items()}
    cells = solve(truth.rules, grid, seed, borders(truth, grid, stated)).cells
    poses = ((truth.poses[n], at) for at, n in np.ndenumerate(cells) if not truth.invisible[n])
    return [
        copy_of(p.tile, grid.positions([at], (1, 1, 1))[0], p.rotation.degrees, p.rotation.mirror) for p, at in poses
    ]


def joins_found(lesson, truth, axes):
    """The shares of what is allowed that is true, and of what is true that is allowed."""
    kit = lesson.kit.tile_set()
    used = np.flatnonzero(kit.rules.weights)
    poses = [(kit.poses[n], kit.drawn_cells[n]) for n in used]
    true = [truth.numbers_at(Mention(pose.tile, pose.rotation), part)[0] for pose, part in poses]
    ours, theirs = kit.rules.allowed[np.ix_(axes, used, used)], truth.rules.allowed[np.ix_(axes, true, true)]
    return (ours & theirs).sum() / ours.sum(), (ours & theirs).sum() / theirs.sum()


SHORES = {
    "lawn": {"wfc_sides": "grass"},
    "pond": {"wfc_sides": "water"},
    "bank": {"wfc_sides": "grass shore> water shore<"},
    "bay": {"wfc_sides": "grass grass shore> shore<"},
    "cape": {"wfc_sides": "shore< shore> water water"},
}
HEXAGONS = {
    "lawn": {"wfc_sides": "a"},
    "bend": {"wfc_sides": "b a b a a a"},
    "hook": {"wfc_sides": "c> a a c< a a"},
    "fork": {"wfc_sides": "b a c> a c< a"},
}
HALLS = {
    "lawn": {"wfc_sides": "grass", "wfc_weight": 3},
    "path": {"wfc_sides": "path grass path grass"},
    "hall": {"wfc_span": "2 1 1", "wfc_sides": "path grass grass grass grass grass"},
}


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize(
    ("tags", "cell"), [(SHORES, "square"), (HALLS, "square"), (HEXAGONS, "hex_flat"), (HEXAGONS, "hex_pointy")]
)
def test_a_flat_example_teaches_just_the_true_joins(tags, cell, mirror):
    sides = 4 if cell == "square" else 6
    truth = TileSet(tags, sides, mirror, cell)
    spans = {name: {"wfc_span": each["wfc_span"]} for name, each in tags.items() if "wfc_span" in each}
    lesson = taught(built_from(truth, (14, 14, 1)), spans, cell, rotations=1)
    assert (lesson.kit.rotations, lesson.kit.mirror, lesson.layers, lesson.borders) == (sides, mirror, 1, {})
    assert joins_found(lesson, truth, range(sides // 2)) == (1, 1)


HOUSES = {
    "Air": {"wfc_invisible": 1, "wfc_weight": 2},
    "Inside": {"wfc_invisible": 1, "wfc_sides": "in", "wfc_top": "in", "wfc_bottom": "in"},
    "yard": {"wfc_sides": "yard", "wfc_bottom": "in"},
    "roof": {"wfc_sides": "roof", "wfc_bottom": "in"},
    "foot": {"wfc_sides": "yard foot> in foot<", "wfc_top": "wall!0", "wfc_bottom": "in"},
    "foot corner": {"wfc_sides": "yard yard foot> foot<", "wfc_top": "corner!0", "wfc_bottom": "in"},
    "wall": {"wfc_sides": "air wall> in wall<", "wfc_top": "wall!0", "wfc_bottom": "wall!0"},
    "corner": {"wfc_sides": "air air wall> wall<", "wfc_top": "corner!0", "wfc_bottom": "corner!0"},
    "eaves": {"wfc_sides": "air eaves> roof eaves<", "wfc_bottom": "wall!0"},
    "eaves corner": {"wfc_sides": "air air eaves> eaves<", "wfc_bottom": "corner!0"},
}


@pytest.mark.parametrize("seed", range(2))
def test_empty_cells_are_told_apart_as_air_and_inside(seed):
    truth = TileSet(HOUSES)
    copies = built_from(truth, (16, 16, 5), seed, bottom="yard, foot, foot corner, Inside", top="Air")
    # By their shapes, the open back of a wall and its front are the same empty face.
    lesson = taught(copies, {name: {"wfc_sides": "air"} for name in HOUSES if name.islower()})
    precision, recall = joins_found(lesson, truth, range(3))
    assert (precision, recall > 0.9) == (1, True)
    assert lesson.borders["+z"].socket == "air"
    kit, grid = lesson.kit.tile_set(), Grid((10, 10, lesson.layers + 2))
    cells = solve(kit.rules, grid, 0, borders(kit, grid, lesson.borders)).cells
    assert not kit.select("Air")[cells[..., 0]].any()
    assert not kit.select("Inside")[cells[..., -1]].any()


def test_a_pair_that_is_seen_once_allows_all_pairs_with_those_faces_and_says_why():
    lesson = taught(drawn("ab cb cd"), rotations=1)
    assert [fits(lesson, "a", "d"), fits(lesson, "a", "c"), fits(lesson, "d", "a")] == [True, False, True]
    kit = lesson.kit.tile_set()
    seen = Sightings(kit, sightings(Layout(lesson.arrangement, kit.cell_shape), kit))
    a, b, d = map(kit.variants.index, "abd")
    assert "once, as where 'a at (0, 0, 0)' meets 'b at (1, 0, 0)'" in seen.origin(Pair(b, 3, a))
    assert "does not have" in (chain := seen.origin(Pair(a, 1, d)))
    assert [f"'c at ({x}, 0, 0)' meets" in chain for x in (3, 6)] == [True, True]


LOOK_ALIKES = {"a": {"wfc_sides": "flat"}, "b": {"wfc_sides": "flat"}, "c": {"wfc_sides": "kerb"}}
LOOK_ALIKES = {name: tags | {"wfc_symmetry": "X"} for name, tags in (LOOK_ALIKES | {"d": LOOK_ALIKES["a"]}).items()}


@pytest.mark.parametrize("keep", [False, True])
def test_what_is_never_seen_is_dropped_or_kept(keep):
    lesson = taught(drawn("aac  bb", "aac  bb", "acc  bb"), LOOK_ALIKES, keep=(keep, False))
    assert [fits(lesson, "a", "c"), fits(lesson, "a", "b"), lesson.tags["d"]["wfc_weight"] > 0] == [True, keep, keep]
    assert lesson.tags["a"]["wfc_sides"] == lesson.tags["c"]["wfc_sides"]
    assert "Air" not in lesson.tags


@pytest.mark.parametrize("keep", list(product([False, True], repeat=2)))
def test_each_axis_is_kept_or_dropped_by_itself(keep):
    tags = {name: {"wfc_sides": "s", "wfc_top": "t", "wfc_bottom": "t", "wfc_symmetry": "X"} for name in "ab"}
    cubes = product((("a", 0), ("b", 4)), range(3), range(3), range(3))
    lesson = taught([copy_of(name, (x + by, y, z)) for (name, by), x, y, z in cubes], tags, keep=keep)
    assert (fits(lesson, "a", "b", 0), fits(lesson, "a", "b", 2)) == keep


def test_the_users_tags_stay_and_lend_their_names():
    own = {"a": {"wfc_sides": "turf", "wfc_weight": 7}, "c": {"wfc_sides": "kerb"}}
    lesson = taught(
        drawn("aab", "abb", "cab"), {name: LOOK_ALIKES[name] | own.get(name, {}) for name in "abc"}, own=own
    )
    assert all(lesson.tags[name].items() >= tags.items() for name, tags in own.items())
    assert fits(lesson, "a", "b")
    assert "Your own tags keep apart 2 of the example's pairs" in lesson.notes[0]


def test_an_island_has_borders_and_a_cutting_has_none():
    truth = TileSet(SHORES)
    grid = Grid((12, 12, 1))
    sea = borders(truth, grid, dict.fromkeys(["-x", "+x", "-y", "+y"], Border(socket="water")))
    cells = solve(truth.rules, grid, 1, sea).cells
    copies = [copy_of(truth.poses[n].tile, at, truth.poses[n].rotation.degrees) for at, n in np.ndenumerate(cells)]
    lesson = taught(copies, {"pond": {"wfc_sides": "wet", "wfc_symmetry": "X"}})
    assert [border.socket for border in lesson.borders.values()] == lesson.tags["pond"]["wfc_sides"].split()


def test_weights_make_each_tile_as_common_as_it_was(monkeypatch):
    monkeypatch.setattr(weights, "_TRIALS", TRIALS)
    truth = TileSet({"a": {"wfc_weight": 6}, "b": {"wfc_weight": 3}, "c": {}, "road": {"wfc_sides": "r air r air"}})
    copies = built_from(truth, (20, 20, 1))
    kit = taught(copies).kit.tile_set()
    cells = np.array([solve(kit.rules, Grid((20, 20, 1)), seed).cells for seed in range(4)])
    for tile in "abc":
        share = np.mean([copy.piece == tile for copy in copies])
        assert kit.select(tile)[cells].mean() == pytest.approx(share, abs=0.07)


def test_strays_are_named_and_leave_no_air_behind():
    copies = drawn("aaaaa", "aa aa", "aaaaa", "a aaa", "aaaaa")
    strays = [
        copy_of("a", (2.4, 3, 0)),
        copy_of("a", (1, 1, 0), 20),
        copy_of("a", (0, 0, 0), 90),
        copy_of("", (9, 9, 9)),
    ]
    strays[2] = strays[2]._replace(name="twin")
    lesson = taught([*copies, *strays, *(copy_of("fence", (x, 0.5, 0.2)) for x in range(3))])
    reasons = [lesson.arrangement.strays[copy.name] for copy in strays]
    assert all(words in why for words, why in zip(["by 40%", "tilted", "same cell", "no piece"], reasons, strict=True))
    assert (len(lesson.arrangement.strays), set(lesson.tags)) == (7, {"a"})
    with pytest.raises(InputError, match="stands on a grid"):
        taught(strays[1:2])


def test_props_are_learned_with_their_ground():
    trees = [copy_of("tree", (x + 0.2, 0.1, 0.15), 37 * x, scale=1 + x / 10) for x in (0, 1, 2)]
    tags = taught([*drawn("aaabb", "aaabb"), *trees]).tags["tree"]
    assert tags == {
        "wfc_role": "prop",
        "wfc_on": "a",
        "wfc_density": 0.5,
        "wfc_spot": "anywhere",
        "wfc_facing": "any",
        "wfc_scale": "1 to 1.2",
        "wfc_lift": -0.05,
    }


def test_the_example_corrects_the_height_of_a_cell_and_of_a_tile():
    layers = product(range(3), range(3), enumerate(["a", "spire", "b"]))
    copies = [copy_of(name, (x, y, 0.62 * z)) for x, y, (z, name) in layers]
    lesson = taught(copies, {"spire": {"wfc_sides": "s", "wfc_span": "1 1 2"}})
    assert (lesson.kit.space.size[2], lesson.layers, lesson.arrangement.strays) == (0.62, 3, {})
    assert [fits(lesson, "spire", name, 2) for name in "ab"] == [False, True]


@pytest.mark.parametrize("together", [True, False])
def test_props_that_stand_in_groups_are_clumped(together):
    places = product(range(3), repeat=2) if together else product(range(0, 9, 3), repeat=2)
    tags = taught([*drawn(*["a" * 9] * 9), *(copy_of("tree", (x + 0.2, y, 0.2)) for x, y in places)]).tags["tree"]
    assert (tags.get("wfc_clump", 0) > 0.5) == together


def test_terraces_with_nothing_beneath_are_learned_as_one_layer():
    heights = {"a": 0, "c": 0, "b": 0.5}
    copies = [copy_of(name, (x, y, heights[name])) for x, name in enumerate("aaacbbb") for y in range(3)]
    lesson = taught(copies, {name: LOOK_ALIKES[name] for name in "abc"})
    assert (lesson.layers, "Air" in lesson.tags, "terraces" in lesson.notes[0]) == (1, False, True)
    assert [fits(lesson, "a", "a"), fits(lesson, "b", "b"), lesson.tags["c"]["wfc_weight"]] == [True, True, 0]
