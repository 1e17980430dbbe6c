"""From curves, meshes, noise and pictures to guides, and small edits to a result."""

import json
from functools import partial

import numpy as np
import pytest
from PIL import Image

from wfc_engine import Border, Grid, Guide, InputError, Kept, TileSet, borders, solve
from wfc_engine.cli import main
from wfc_engine.formats.vox import write_vox
from wfc_engine.geometry.surface import Surface
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.guides.blockout import solid_inside
from wfc_engine.guides.curves import curve_guide
from wfc_engine.guides.editing import edit, solve_cropped
from wfc_engine.guides.keeping import keep_guide, outdated
from wfc_engine.guides.mass import Mass
from wfc_engine.guides.noise import regions
from wfc_engine.guides.pictures import colour_of_each_cell, guess_wish, main_colours
from wfc_engine.guides.regions import patches_guide
from wfc_engine.guides.wish import Palette
from wfc_engine.levels.level import Level
from wfc_engine.pieces.piece_set import PieceSet
from wfc_engine.task import Task

from .reference import CELLS, Case

ROADS = {
    "lawn": {"wfc_sides": "grass"},
    "pond": {"wfc_sides": "grass"},
    "road end": {"wfc_sides": "way grass grass grass"},
    "road straight": {"wfc_sides": "way grass way grass"},
    "road bend": {"wfc_sides": "way way grass grass"},
    "road fork": {"wfc_sides": "way way way grass"},
    "road cross": {"wfc_sides": "way"},
}
SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def palette_of(tiles, shape=(10, 10, 1), sides=None, **more):
    kit = TileSet(tiles, **more)
    grid = Grid(shape, cell=more.get("cell", "square"))
    return Palette(kit, grid, kit.rules, borders(kit, grid, sides or {}))


def names(kit, cells):
    return np.array([pose.tile for pose in kit.poses])[cells]


def follow(palette, wish, *lines):
    space = CellSpace(palette.grid.shape, palette.grid.cell, (1, 1, 1), "BOTTOM")
    segments = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in map(np.array, lines)])
    guide = curve_guide("line", palette, space, segments.astype(float), palette.wish(wish))
    return solve(palette.rules, palette.grid, 0, [*palette.given, guide])


def ways(kit, variant):
    return [side for side, socket in enumerate(kit.rules.sockets[variant]) if "way" in map(str, socket)]


def box(low, high, leave_out=()):
    corners = np.array([(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])])
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    kept = [face for number, face in enumerate(faces) if number not in leave_out]
    return corners[[triangle for a, b, c, d in kept for triangle in ((a, b, c), (a, c, d))]].astype(float)


@pytest.mark.parametrize("wish", ["way", "road*"])
def test_curves_that_meet_make_junctions(wish):
    palette = palette_of(ROADS)
    lines = [(-3, 4, 0), (20, 4, 0)], [(3, 1, 5), (3, 8, 5), (6, 8, 5)], [(7, 4, 0), (7, 1, 0)]
    found = names(palette.tiles, follow(palette, wish, *lines).cells)[:, :, 0]
    assert [name[5:] for name in found[:, 4]] == [
        *["straight"] * 3,
        "cross",
        *["straight"] * 3,
        "fork",
        *["straight"] * 2,
    ]
    assert [found[cell][5:] for cell in ((3, 1), (3, 8), (6, 8), (7, 1))] == ["end", "bend", "end", "end"]


@pytest.mark.parametrize(
    "line", [[(0, 0, 0), (9, 9, 0)], [(0, 2.5, 0), (9, 2.5, 0)], [(0, 8, 0), (4, 1, 0), (9, 6, 0)]]
)
def test_a_road_can_be_walked_from_one_end_of_a_curve_to_the_other(line):
    """Also through the very corners of cells, and along their edges."""
    palette = palette_of(ROADS)
    cells, ends = follow(palette, "way", line).cells, np.floor(np.array(line)[[0, -1], :2] + 0.5).astype(int).tolist()
    walked = [tuple(ends[0])]
    for x, y in walked:
        steps = ((x + SIDES[side][0], y + SIDES[side][1]) for side in ways(palette.tiles, cells[x, y, 0]))
        walked += [step for step in steps if step not in walked]
    assert tuple(ends[1]) in walked
    assert len(walked) <= 1 + np.abs(np.diff(line, axis=0)).sum()


@pytest.mark.parametrize("cell", CELLS[1:])
def test_a_curve_runs_over_hexagons(cell):
    shapes = ["way " + "grass " * gap + "way " + "grass " * (4 - gap) for gap in range(3)]
    tiles = {"lawn": {"wfc_sides": "grass"}} | {f"road {n}": {"wfc_sides": sides} for n, sides in enumerate(shapes)}
    palette = palette_of(tiles, cell=cell, rotations=6)
    result = follow(palette, "way", [(-2, 1, 0), (12, 7, 0)])
    points = np.linspace((0.5, 1 + 2.5 * 6 / 14, 0), (7, 1 + 9 * 6 / 14, 0), 30)
    centres = palette.grid.positions(np.argwhere(palette.grid.inside), (1, 1, 1))
    under = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    assert "lawn" not in names(palette.tiles, result.cells).ravel()[under]
    assert not result.unmet["line"].any()


def test_a_flat_sketch_finds_the_layer_that_can_hold_it():
    tiles = {name: {**tags, "wfc_bottom": "earth"} for name, tags in ROADS.items()}
    tiles |= {"soil": {"wfc_sides": "soil", "wfc_top": "earth", "wfc_bottom": "rock"}, "air": {}}
    palette = palette_of(tiles, (6, 6, 4), {"-z": Border(tiles="soil")})
    for height in (-5, 0, 3.5):
        cells = follow(palette, "way", [(-1, 2, height), (7, 2, height)]).cells
        assert set(names(palette.tiles, cells)[:, 2, 1]) == {"road straight"}


@pytest.mark.parametrize(("text", "words"), [(" ", "names no tile"), ("wey", "Did you mean 'way'"), ("x*", "matches")])
def test_a_wish_that_names_nothing_says_so(text, words):
    with pytest.raises(InputError, match=words):
        palette_of(ROADS).wish(text)


@pytest.mark.parametrize("cell", CELLS)
def test_noise_gives_the_share_in_regions_that_grow_with_the_size(cell):
    grid = Grid((40, 40, 1), cell=cell)
    small, large = (regions(grid, 1, size, 0.4) for size in (3, 12))
    assert small.mean() == large.mean() == 0.4
    assert (small[1:] != small[:-1]).sum() > 2.5 * (large[1:] != large[:-1]).sum()
    assert (large != regions(grid, 2, 12, 0.4)).any()


def test_noise_makes_an_island_and_wraps_without_a_seam():
    island = regions(Grid((30, 30, 1)), 0, 6, 0.4, island=0.8)
    assert island[12:18, 12:18].all()
    assert not (island[[0, -1]].any() or island[:, [0, -1]].any())
    wrapped = regions(Grid((30, 30, 1), True), 0, 10, 0.5)
    assert (wrapped[0] != wrapped[-1]).sum() <= (wrapped[1:] != wrapped[:-1]).sum(axis=1).max()


def test_a_weak_guide_holds_only_the_middle_of_its_patches():
    palette, patches = palette_of(ROADS), np.zeros((10, 10), dtype=bool)
    patches[2:8, 2:8] = True
    for strength, wished in ((1, 36), (16 / 36, 16)):
        guide = patches_guide("ponds", palette, patches, palette.wish("pond"), strength=strength)
        assert (guide.labels == 0).sum() == wished
        assert (guide.labels[3:7, 3:7] == 0).all()


def test_a_pictures_soft_edges_are_no_colours_and_each_colour_finds_its_tiles():
    pixels = np.zeros((40, 40, 4))
    pixels[:18], pixels[18], pixels[19:36] = (0, 0.8, 0, 1), (0, 0.4, 0.5, 1), (0, 0, 1, 1)
    samples = pixels.reshape(10, 4, 10, 4, 4).transpose(0, 2, 1, 3, 4)
    colours, palette = main_colours(samples), palette_of(ROADS)
    assert colours.tolist() == [[0, 0.8, 0], [0, 0, 1]]
    assert colour_of_each_cell(samples, colours)[:, 0].tolist() == [0] * 5 + [1] * 4 + [-1]
    looks = np.tile([0.5, 0.7, 0.3], (len(palette.rules), 4, 4, 1))
    looks[palette.tiles.select("pond")], looks[palette.tiles.select("road*"), 1:3, 1:3] = (0.4, 0.6, 0.9), 0.2
    painted = [*colours, np.array([0.1, 0.1, 0.1]), np.array([1, 0, 0.6])]
    assert [guess_wish(colour, looks, palette) for colour in painted] == ["lawn", "pond", "way", ""]


SPACE = CellSpace((8, 8, 5), "square", (2, 2, 2), "BOTTOM")


def test_a_mesh_is_solid_inside_and_a_terrain_underneath():
    mass = Mass(solid_inside(box((1, 1, 0), (5, 4, 3)), SPACE))
    assert mass.share[:4, 1, 0].tolist() == [0, 1, 1, 0]
    assert (mass.share[1, 2, 1], mass.heights[1, 1]) == (0.25, 1.5)
    slope = np.array([[(-1, -1, 0), (15, -1, 8), (15, 15, 8)], [(-1, -1, 0), (15, 15, 8), (-1, 15, 0)]], dtype=float)
    np.testing.assert_allclose(Mass(solid_inside(slope, SPACE)).heights[:, 3], np.arange(8) / 2 + 0.25, atol=0.13)


@pytest.mark.parametrize("missing", [[0], [4], [5], [0, 1, 2, 3, 4]], ids=["side", "bottom", "top", "a plane"])
def test_a_mesh_that_is_not_closed_is_refused(missing):
    with pytest.raises(InputError, match="not closed"):
        solid_inside(box((1, 1, 0), (5, 4, 3), missing), SPACE)


def house_kit():
    """Walls are bare sheets, and the inside of a house has no mesh at all. Only weight tells a corner from a wall."""
    wall, side = box((-1, -1, 0), (1, 0.9, 2), (0, 1, 2, 4, 5)), box((-1, -1, 0), (0.9, 1, 2), (0, 2, 3, 4, 5))
    storey = {"wfc_top": "house", "wfc_bottom": "house|ground"}
    raw = {
        "air": {"wfc_bottom": "air|ground"},
        "ground": {"wfc_sides": "ground", "wfc_top": "ground", "wfc_bottom": "rock"},
        "inside": {"wfc_sides": "in", **storey},
        "wall": {"wfc_sides": "air wall> in wall<", **storey},
        "corner": {"wfc_sides": "air air wall> wall<", "wfc_weight": 0.001, **storey},
        "roof": {"wfc_bottom": "house", "wfc_sides": "air|in|wall>|wall<"},
    }
    shapes = {"ground": box((-1, -1, 0), (1, 1, 2)), "wall": wall, "corner": np.concatenate([wall, side])}
    shapes["roof"] = box((-1, -1, 0), (1, 1, 0.2), (4,))
    return PieceSet(
        raw, SPACE, surfaces={name: Surface(each, np.zeros(len(each), int)) for name, each in shapes.items()}
    )


def test_a_blockout_becomes_walls_and_roofs_with_no_tags_for_it():
    level, grid = Level(house_kit()), Grid(SPACE.shape)
    given = borders(level.tiles, grid, {"-z": Border(tiles="ground"), "+z": Border(socket="air")})
    mass = Mass(solid_inside(box((1, 3, 0), (9, 11, 6)), SPACE))
    found = names(level.tiles, Task(level.tiles, None, grid, given, level=level, mass=mass).solver(0).run().cells)
    assert (np.isin(found, ["inside", "wall", "corner"]) == mass.filled)[:, :, 1:].all()
    assert found[1:5, 2, 1].tolist() == ["corner", "wall", "wall", "corner"]
    assert (found[1:5, 2:6, 3] == "roof").all()
    assert (found == "roof").sum() == 16


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("cell", CELLS)
def test_an_edit_changes_only_what_it_must(cell, periodic):
    rungs = {str(n): {"wfc_neighbors": ", ".join(str(m) for m in range(5) if abs(m - n) <= 1)} for n in range(5)}
    kit, grid = TileSet(rungs, 1, cell=cell), Grid((14, 14, 1), (periodic, periodic, False), cell=cell)
    old, labels = np.zeros(grid.shape, dtype=int), np.full(grid.shape, -1)
    labels[7, 7] = 0
    peak = Guide("peak", labels, [kit.select("2")])
    new = edit(kit.rules, grid, [peak], old, labels == 0, partial(solve_cropped, kit.rules, grid, 0))
    assert Case(kit.rules.allowed, grid.shape, grid.periodic, cell).is_answer(new)
    assert (new[7, 7, 0], (new != old).sum()) == (2, 1 + kit.cell_shape.sides)


def test_an_edit_beside_big_tiles_leaves_them_whole():
    kit, grid = TileSet({"lawn": {}, "well": {"wfc_weight": 0}, "hall": {"wfc_span": "3 2 1"}}), Grid((12, 12, 1))
    old, labels = solve(kit.rules, grid, 0).cells, np.full(grid.shape, -1)
    labels[tuple(np.argwhere(kit.select("hall")[old])[20])] = 0
    well = Guide("well", labels, [kit.select("well")])
    new = edit(kit.rules, grid, [well], old, labels == 0, partial(solve_cropped, kit.rules, grid, 0))
    assert names(kit, new)[labels == 0] == "well"
    assert (new != old).sum() == 6
    assert (solve(kit.rules, grid, 0, [Kept("all", new)]).cells == new).all()


def test_solving_again_keeps_what_fits_and_lets_go_of_what_a_guide_has_left():
    palette, x = palette_of(ROADS), np.indices((10, 10, 1))[0]
    before, now = (Guide("ponds", np.where(x == at, 0, -1), [palette.tiles.select("pond")]) for at in (2, 7))
    old = np.where(x == 2, palette.tiles.select("pond").argmax(), palette.tiles.select("lawn").argmax())
    freed = outdated([before], [now], x.shape)
    assert (freed == np.isin(x, (2, 7))).all()
    new = solve(palette.rules, palette.grid, 0, [now, keep_guide(np.where(freed, -1, old), len(palette.rules))]).cells
    assert (new == old)[~freed].all()
    assert set(names(palette.tiles, new)[7].ravel()) == {"pond"}


def generate(folder, *arguments):
    (folder / "tiles.json").write_text(json.dumps(ROADS | {"sky": {"wfc_sides": "grass", "wfc_invisible": 1}}))
    status = main(["generate", str(folder / "tiles.json"), *map(str, arguments), "--out", str(folder / "out.npy")])
    return names(TileSet(ROADS | {"sky": {}}), np.load(folder / "out.npy")) if status == 0 else None


def test_the_command_follows_a_picture(tmp_path, capsys):
    picture = Image.new("RGBA", (40, 20), "#00ff00")
    picture.paste("#0000ff", (0, 0, 20, 10))
    picture.save(sketch := tmp_path / "map.png")
    found = generate(tmp_path, "--guide", sketch, "--wish", "0000FF=pond", "--wish", "#00ff00=l*", "--size", 8, 4, 1)
    assert (found == "pond").sum() == (found[:4, 2:] == "pond").sum() == 8
    assert (found == "lawn").sum() == 24
    for arguments, words in [((), "No tile is drawn in #"), (("--wish", "#123456=pond"), "no guide has")]:
        assert generate(tmp_path, "--guide", sketch, *arguments) is None
        assert words in capsys.readouterr().err


def test_the_command_follows_voxels_and_takes_their_size(tmp_path):
    voxels = np.zeros((5, 4, 3), dtype=int)
    voxels[1:3, :, :2] = 1
    (tmp_path / "shape.vox").write_bytes(write_vox(voxels, [(0, 0, 0, 0), (9, 9, 9, 255)]))
    assert ((generate(tmp_path, "--guide", tmp_path / "shape.vox") != "sky") == voxels).all()
