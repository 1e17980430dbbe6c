"""Props on a map of boxes that is drawn by hand, judged by the corners of those boxes."""

from itertools import combinations, product

import numpy as np
import pytest

from wfc_engine import Grid, InputError
from wfc_engine.dressing.dress import DressingOptions, dress
from wfc_engine.dressing.props import check_dressing
from wfc_engine.geometry.surface import Surface
from wfc_engine.grid.cell_space import CellSpace, transformed
from wfc_engine.pieces.piece_set import PieceSet
from wfc_engine.pieces.placements import Placements

from .box_kits import LEAVES, PALETTE, WATER, box, ground, joined, moved

SQUARE = (-0.5, 0.5)
TILES = {
    ".": ("grass", ground("...."), 0.1),
    "s": ("snow", ground("...."), 0.1),
    "^": ("grass", box(SQUARE, SQUARE, (0, 0.6)), 0.6),
    "-": ("road", ground(".r.r"), 0.085),
    "|": ("road", ground("r.r."), 0.085),
    "+": ("road", ground("rrrr"), 0.085),
    "~": ("water", box(SQUARE, SQUARE, (0, 0.04), WATER), 0.04),
    "T": ("grass", ground("....", box((-0.35, 0.35), (-0.35, 0.35), (0.1, 0.9))), 0.1),
}
"""The terrain, the shape and the height of each. `T` has a tower of its own, with a flat roof."""
MAP = """
    ~~~.....|...^^^^
    ~~......|...^^^^
    ~....T..|....^^^
    ........|.......
    --------+-------
    ........|.......
    ..T.....|..sssss
    ........|.ssssss
    .....  .|.ssssss
    .....  .|.ssssss
""".strip("\n")


def block(width, depth, height, paint=0):
    return box((-width / 2, width / 2), (-depth / 2, depth / 2), (0, height), paint)


TREE = joined(block(0.06, 0.06, 0.3), moved(block(0.3, 0.3, 0.4, LEAVES), (0, 0, 0.3)))
CRATE = moved(block(0.2, 0.2, 0.2), (0.5, 0.5, 0))
"""Its origin is at a corner of its cell."""
HOUSE, CAR = block(0.7, 0.5, 0.6), block(0.14, 0.3, 0.1)


def letters(text=MAP):
    return {(x, y): letter for y, row in enumerate(text.split("\n")) for x, letter in enumerate(row[4:])}


def dressed(props, /, text=MAP, seed=0, extra=(), **options):
    """`props` has a shape and tags for each name. Returns a name and a matrix for each one that is placed."""
    plan = {cell: letter for cell, letter in letters(text).items() if letter != " "}
    raw = {f"tile{letter}": {"wfc_terrain": terrain} for letter, (terrain, _, _) in TILES.items()}
    raw |= {name: {"wfc_role": "prop"} | {f"wfc_{k}": v for k, v in tags.items()} for name, (_, tags) in props.items()}
    surfaces = {f"tile{k}": tile[1] for k, tile in TILES.items()} | {name: prop[0] for name, prop in props.items()}
    pieces = PieceSet(raw, CellSpace((1, 1, 1), "square", (1, 1, 1), "BOTTOM"), surfaces=surfaces, palette=PALETTE)
    built = [Placements.of(f"tile{letter}", "tile", shifted(x, y, 0), (x, y, 0)) for (x, y), letter in plan.items()]
    grid = Grid(np.max(list(plan), axis=0) + 1)
    return listed(pieces, grid, Placements.joined([*built, *extra]), seed, **options)


def listed(pieces, grid, built, seed=0, **options):
    found = dress(pieces, None, grid, np.zeros(grid.shape, int), built, seed, DressingOptions(**options))
    return [(found.names[piece], matrix) for piece, matrix in zip(found.piece, found.matrix.astype(float), strict=True)]


def shifted(*by):
    matrix = np.eye(4)
    matrix[:3, 3] = by
    return matrix


def corners(surface, matrix):
    return transformed(matrix, np.array(list(product(*surface.box.T))))


def under(point):
    return letters().get(tuple(np.rint(point[:2]).astype(int)), " ")


def overlap(first, second):
    """How deep two upright boxes cut into each other, by separating axes."""
    axes = [each[n] - each[0] for each in (first, second) for n in (1, 2, 4)]
    spans = ([each @ axis / np.linalg.norm(axis) for each in (first, second)] for axis in axes)
    return min(min(a.max() - b.min(), b.max() - a.min()) for a, b in spans)


CROWD = {
    "tree": (TREE, {"density": 2, "scale": "0.8 to 1.2"}),
    "crate": (CRATE, {"density": 1.5}),
    "house": (HOUSE, {"role": "building", "beside": "road", "density": 0.5}),
}


@pytest.mark.parametrize("seed", range(3))
def test_props_stand_on_open_ground_at_its_height_and_apart(seed):
    placed = dressed(CROWD, seed=seed)
    boxes = [corners(CROWD[name][0], matrix) for name, matrix in placed]
    assert len(placed) > 150 and {under(each.mean(axis=0)) for each in boxes} >= set(".s^")
    for (name, matrix), whole in zip(placed, boxes, strict=True):
        foot = corners(block(0.06, 0.06, 0.3), matrix) if name == "tree" else whole
        for point in (0.9 * foot + 0.1 * foot.mean(axis=0))[::2]:
            assert under(point) in ".s^T" and foot[:, 2].min() == pytest.approx(TILES[under(point)][2], abs=1e-3)
        assert " " not in {under(point) for point in 0.9 * whole + 0.1 * whole.mean(axis=0)}
    boxes += [corners(block(0.7, 0.7, 0.9), shifted(*cell, 0)) for cell, letter in letters().items() if letter == "T"]
    middles = [each.mean(axis=0) for each in boxes]
    near = (pair for pair in combinations(range(len(boxes)), 2) if abs(middles[pair[0]][0] - middles[pair[1]][0]) < 0.8)
    assert max(overlap(boxes[a], boxes[b]) for a, b in near if abs(middles[a][1] - middles[b][1]) < 0.8) < 0.035


def test_props_keep_clear_of_what_the_level_built_however_thin():
    wall = block(0.01, 9, 0.5)
    built = Placements.of("wall", "wall", shifted(3.01, 4.5, 0.1), (3, 4, 0))
    placed = dressed({"crate": (CRATE, {"density": 4}), "wall": (wall, {"role": "wall"})}, extra=[built])
    assert max(overlap(corners(CRATE, matrix), corners(wall, built.matrix[0])) for _, matrix in placed) < 0.02


@pytest.mark.parametrize(("front", "way"), [("", (0, -1, 0)), ("+x", (1, 0, 0)), ("north", (0, 1, 0))])
def test_houses_face_the_road(front, way):
    placed = dressed({"house": (HOUSE, {"role": "building", "beside": "road", "density": 1, "front": front})})
    assert len(placed) > 35
    assert all(under(matrix[:3, 3] + matrix[:3, :3] @ way) in "-|+" for _, matrix in placed)


def test_cars_follow_the_road_and_keep_right():
    placed = dressed({"car": (CAR, {"spot": "lane", "density": 1})})
    assert len(placed) > 10
    for _, matrix in placed:
        at, ahead = matrix[:2, 3], -matrix[:2, 1]
        along = 0 if under(at) == "-" or (under(at) == "+" and abs(ahead[0]) > 0.5) else 1
        aside = (at - np.rint(at)) * (along, 1 - along)
        assert under(at) in "-|+" and abs(ahead[along]) > 0.98 and matrix[2, 3] == pytest.approx(0.085, abs=1e-3)
        assert ahead[0] * aside[1] - ahead[1] * aside[0] < 0 and np.abs(aside).max() < 0.15


def test_lamps_line_the_verge_evenly():
    tags = {"spot": "side", "on": "land, verge", "beside": "road", "density": 0.5}
    places = np.array([matrix[:2, 3] for _, matrix in dressed({"lamp": (block(0.04, 0.04, 0.5), tags)})])
    off_road = np.abs(places - (8, 4)).min(axis=1)
    assert off_road.min() > 0.2 and off_road.max() < 0.5
    one_side = np.sort(places[(places[:, 1] > 4) & (places[:, 1] < 4.5), 0])
    assert len(one_side) >= 6 and np.median(np.diff(one_side)) == 2


def test_fences_make_runs_along_edges():
    fence = moved(block(0.06, 0.5, 0.2), (0.9, 0.5, 0))
    placed = dressed({"fence": (fence, {"spot": "run", "beside": "edge", "density": 0.6})})
    middles = np.array([corners(fence, matrix).mean(axis=0)[:2] for _, matrix in placed])
    apart = np.linalg.norm(middles[:, None] - middles, axis=2) + 9 * np.eye(len(middles))
    assert len(placed) > 30 and np.quantile(apart.min(axis=1), 0.9) < 0.51
    for middle, (_, matrix) in zip(middles, placed, strict=True):
        beyond = under(middle + 0.2 * matrix[:2, 0])
        assert beyond == " " or (under(middle), beyond == "^") == ("^", False)


def test_lilies_float_and_named_tiles_are_kept_to():
    props = {
        "lily": (block(0.1, 0.1, 0.01), {"on": "Water", "density": 1}),
        "crate": (CRATE, {"on": "*^", "density": 1}),
    }
    found = {(name, under(corners(props[name][0], matrix).mean(axis=0))) for name, matrix in dressed(props)}
    assert found == {("lily", "~"), ("crate", "^")}


def test_clumps_gather_as_many_props_into_fewer_cells():
    def counts(clump):
        placed = dressed({"pebble": (block(0.03, 0.03, 0.03), {"density": 1, "clump": clump})}, lawn)
        return np.histogram2d(*np.array([matrix[:2, 3] for _, matrix in placed]).T, 10, [(-0.5, 29.5)] * 2)[0]

    lawn = "\n".join(["    " + "." * 30] * 30)
    even, clumped = counts(0), counts(0.8)
    assert even.sum() == pytest.approx(900, rel=0.05) and clumped.sum() == pytest.approx(900, rel=0.25)
    assert clumped.std() > 4 * even.std()


@pytest.mark.parametrize(("density", "count", "expected"), [(0.001, "3 to 9", 3), (2, "0-4", 4), (0.05, 1, 1)])
def test_counts_outrank_the_density(density, count, expected):
    assert len(dressed({"crate": (CRATE, {"density": density, "count": count})})) == expected


def test_turn_scale_lift_and_the_sliders():
    tags = {"spot": "middle", "facing": "grid", "turn": 10, "scale": "0,5 to 2", "lift": 0.3, "density": 0.3}
    matrices = np.array([matrix for _, matrix in dressed({"gem": (block(0.1, 0.1, 0.1), tags)})])
    turns = (np.degrees(np.arctan2(matrices[:, 1, 0], matrices[:, 0, 0])) + 45) % 90 - 45
    assert 7 < np.abs(turns).max() <= 10 and 1.2 < np.ptp(matrices[:, 2, 2]) <= 1.5
    assert set(matrices[:, 2, 3].round(3)) == {0.4, 0.9}
    assert {name for name, _ in dressed(CROWD, props=0)} == {"house"}
    assert {name for name, _ in dressed(CROWD, buildings=0)} == {"tree", "crate"}


def test_parts_stack_into_whole_towers():
    props = {
        "base": (block(0.8, 0.8, 0.4), {"role": "building", "density": 0.3}),
        "middle": (moved(block(0.7, 0.7, 0.3), (3, 0, 1)), {"on": "base", "density": 1}),
        "top": (block(0.8, 0.8, 0.2), {"on": "base, middle", "density": 1}),
    }
    towers = {}
    for name, matrix in dressed(props):
        whole = corners(props[name][0], matrix)
        towers.setdefault(tuple(whole.mean(axis=0)[:2].round(2)), []).append((whole[0, 2], whole[1, 2], name))
    assert {tuple(part[2] for part in sorted(parts)) for parts in towers.values()} == {
        ("base", "top"),
        ("base", "middle", "top"),
    }
    for parts in map(sorted, towers.values()):
        assert [part[1] for part in parts[:-1]] == pytest.approx([part[0] for part in parts[1:]], abs=1e-4)


def test_a_storey_rests_on_the_corner_posts_of_the_one_below():
    posts = [moved(block(0.06, 0.06, 0.6), (x, y, 0)) for x in (-0.37, 0.37) for y in (-0.37, 0.37)]
    props = {
        "base": (joined(block(0.8, 0.8, 0.2), *posts), {"role": "building", "density": 0.3}),
        "top": (block(0.8, 0.8, 0.2), {"on": "base", "density": 1}),
    }
    spans = {name: corners(props[name][0], matrix)[:, 2] for name, matrix in dressed(props)}
    assert spans["top"][0] == pytest.approx(spans["base"][1], abs=1e-4)


def test_twins_are_never_a_random_mix():
    trees = {f"{family} tree": (TREE, {"family": family, "density": 0.5}) for family in ("plain", "snow")}
    assert {(name, under(matrix[:2, 3]) == "s") for name, matrix in dressed(trees)} == {
        ("plain tree", False),
        ("snow tree", True),
    }
    flags = {team: (CAR, {"family": team, "density": 1, "patch": "village"}) for team in ("red", "blue", "green")}
    assert len({name for name, _ in dressed(flags)}) == 1
    names, matrices = map(np.array, zip(*dressed(flags, teams="REGIONS"), strict=True))
    apart = np.linalg.norm(matrices[:, None, :2, 3] - matrices[:, :2, 3], axis=2) + 9 * np.eye(len(names))
    assert len(set(names)) > 1 and np.mean(names[apart.argmin(axis=1)] == names) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_an_edit_changes_no_prop_far_from_it(seed):
    def far(text):
        placed = dressed(CROWD, text, seed)
        return {(name, matrix.tobytes()) for name, matrix in placed if np.abs(matrix[:2, 3] - (2, 6)).max() > 2.5}

    assert far(MAP) == far(MAP.replace("..T.....|..s", "..~.....|..s"))


@pytest.mark.parametrize("shape", ["hex_flat", "hex_pointy"])
def test_a_building_that_fills_a_hexagon_fits_beside_water(shape):
    space, grid = CellSpace((1, 1, 1), shape, (2, 2, 2), "BOTTOM"), Grid((7, 7), cell=shape)
    ring = np.pad(space.outline(), ((0, 0), (0, 1)))
    slab = Surface(np.array([[(0, 0, 0), ring[n - 1], ring[n]] for n in range(6)]), np.zeros(6, int))
    keep = joined(slab, moved(slab, (0, 0, 2)))
    raw = {"lawn": {"wfc_sides": "grass"}, "sea": {"wfc_sides": "water"}}
    raw["keep"] = {"wfc_role": "building", "wfc_beside": "water", "wfc_density": 1}
    pieces = PieceSet(raw, space, 6, surfaces={"lawn": slab, "sea": slab, "keep": keep})
    cells = np.argwhere(grid.inside)
    built = Placements.joined(
        Placements.of("sea" if tuple(cell) == (3, 3, 0) else "lawn", "tile", shifted(*pivot), cell)
        for cell, pivot in zip(cells, space.pivots(cells), strict=True)
    )
    placed = listed(pieces, grid, built)
    assert [np.linalg.norm(m[:3, 3] - space.pivots([3, 3, 0])) for _, m in placed] == pytest.approx([2] * 6, abs=1e-3)
    assert all(np.degrees(np.arctan2(m[1, 0], m[0, 0])).round() % 60 == 0 for _, m in placed)


@pytest.mark.parametrize(
    ("tag", "text", "mend"),
    [
        ("density", "lots", "a number from 0 to 16"),
        ("scale", "2 to 1", "Write '1 to 2'"),
        ("count", "1.5", "whole number"),
        ("spot", "midle", "Did you mean 'middle'"),
    ],
)
def test_a_wrong_tag_is_refused_by_name(tag, text, mend):
    with pytest.raises(InputError, match=f"'crate', wfc_{tag}.*{mend}"):
        dressed({"crate": (CRATE, {tag: text})})


def test_a_name_that_means_nothing_is_pointed_out():
    raw = {"crate": {"wfc_role": "prop", "wfc_on": "gras"}, "hat": {"wfc_role": "prop", "wfc_on": "cr*"}}
    (finding,) = check_dressing(PieceSet(raw, CellSpace((1, 1, 1), "square", (1, 1, 1), "BOTTOM")))
    assert finding.tile == "crate" and "Did you mean 'grass'" in finding.text
