"""Detect and LAND on small ground kits. A landscape is judged by rays cast on what is placed, and by no socket."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from wfc_engine import Grid, InputError, anchor
from wfc_engine.detect.detection import Request
from wfc_engine.detect.families import find_families
from wfc_engine.detect.levels import detect_level
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.geometry.rays import seen_from_above
from wfc_engine.geometry.surface import Surface
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.guides.mass import Mass
from wfc_engine.levels.land.level import Land
from wfc_engine.levels.land.options import LandOptions
from wfc_engine.pieces.piece_set import PieceSet
from wfc_engine.problem.requirements import Guide, Kept
from wfc_engine.task import Task

from . import land_kits
from .box_kits import box, joined, moved
from .land_kits import DIRT, GRASS, NAMED, RISE, SNOW, SUNK, TOP, UNNAMED, WATER

KITS = {
    "seasons": land_kits.seasons_kit,
    "numbered": land_kits.numbered_kit,
    "hexagons": land_kits.hexagon_kit,
    "sheets": land_kits.sheets_kit,
}
SIZE = 14


def detect(surfaces, palette=NAMED, own=None, earlier=None, level="LAND"):
    pieces = [Piece(n, each, (own or {}).get(n, {}), (earlier or {}).get(n, {})) for n, each in surfaces.items()]
    return detect_level(Request(pieces, palette, level))


@cache
def detected(kit):
    surfaces = KITS.get(kit, land_kits.paved_kit)()
    return surfaces, detect(surfaces, UNNAMED if kit == "numbered" else NAMED, level="AUTO")


def level_of(kit, tags=None, **options):
    surfaces, found = detected(kit)
    cell = found.cell
    space = CellSpace((1, 1, 1), cell.shape.name, cell.size, cell.origin)
    pieces = PieceSet(tags or found.tags, space, cell.shape.sides, surfaces=surfaces, palette=NAMED)
    return Land(pieces, LandOptions(**options))


class Landscape:
    """What is placed, as it is seen from above just inside each side of each cell, and at its middle."""

    def __init__(self, level, seed=0, given=(), mass=None, grid=None):
        self.grid = grid = grid or Grid((SIZE, SIZE, 1), cell=level.space.cell)
        self.cells = Task(level.tiles, None, grid, given, level=level, mass=mass).solver(seed).run().cells
        self.placed = placed = level.build(grid, self.cells, seed)
        self.names = np.array(placed.names)[placed.piece]
        width, shape = level.space.size[0], grid.cell_shape
        normals = np.array([shape.normal(side)[:2] for side in range(shape.sides)])
        shares = np.repeat([[-0.8, 0.03, 0.8], [-0.8, -0.03, 0.8]], shape.sides // 2, axis=0)
        along = shares[..., None] * np.tan(np.pi / shape.sides) / 2
        rim = 0.497 * normals[:, None] + along * (normals[:, ::-1] * (1, -1))[:, None]
        probes = np.array([*rim.reshape(-1, 2), (0.01, 0.02)]) * width
        heights = np.full((*grid.shape[:2], len(probes)), -np.inf)
        paints, self.spans = np.full(heights.shape, -1), {}
        seen = {}
        for name, matrix, (x, y, _) in zip(self.names, placed.matrix, placed.cell.tolist(), strict=True):
            offset = matrix[:3, 3] - level.space.pivots(np.array([[x, y, 0]]))[0]
            if (key := (name, matrix[:3, :3].tobytes(), *offset[:2].round(3))) not in seen:
                own = level.pieces.surfaces[name]
                triangles = (own.triangles @ matrix[:3, :3].T + (*offset[:2], 0))[own.paints != land_kits.LEAVES]
                tops, triangle = seen_from_above(Surface(triangles, own.paints), probes)
                seen[key] = tops, own.paints[own.paints != land_kits.LEAVES][triangle], own.box[:, 2] * matrix[2, 2]
            tops, own_paints, span = seen[key]
            shows = (tops + offset[2]) / width > heights[x, y]
            heights[x, y, shows], paints[x, y, shows] = (tops[shows] + offset[2]) / width, own_paints[shows]
            self.spans.setdefault((x, y), []).append((span + offset[2]) / width)
        self.height, self.paint = heights[..., -1], paints[..., -1]
        self.heights, self.paints = (each[..., :-1].reshape(*grid.shape[:2], -1, 3) for each in (heights, paints))

    def seams(self):
        """Each pair of cells that touch, with the sides by which they do."""
        half = self.grid.cell_shape.sides // 2
        for x, y, _ in np.argwhere(self.grid.inside[:, :, :1]).tolist():
            for side in range(half):
                if beside := self.grid.neighbour((x, y, 0), side):
                    yield (x, y, side), (*beside[:2], side + half)

    def nets(self, paint):
        """The groups of cells that are joined by that paint at the middle of their sides."""
        groups = {}
        for first, second in self.seams():
            if self.paints[first][1] == self.paints[second][1] == paint:
                joined = groups.get(first[:2], {first[:2]}) | groups.get(second[:2], {second[:2]})
                groups |= dict.fromkeys(joined, joined)
        return sorted({id(group): group for group in groups.values()}.values(), key=len, reverse=True)

    def assert_sound(self, steps=False):
        """With `steps`, plain ground may meet in a sheer wall, and a river's bank may jut through a shore."""
        inside = self.grid.inside[:, :, 0]
        assert np.isfinite(self.heights[inside]).all(), "a hole"
        for first, second in self.seams():
            paints = [np.where(self.paints[each] == SNOW, GRASS, self.paints[each]) for each in (first, second)]
            assert paints[0][1] == paints[1][1] or (steps and DIRT not in (paints[0][1], paints[1][1])), "a cut road"
            gaps = np.abs(self.heights[first] - self.heights[second][::-1])
            assert gaps.max() < 0.012 or (steps and (paints[0][1] != DIRT or gaps[1] < 0.1)), f"a seam at {first}"
        for spans in self.spans.values():
            reached = TOP
            for bottom, top in sorted(map(tuple, spans)):
                assert bottom <= reached + 0.005, "a floating piece"
                reached = max(reached, top)


@pytest.mark.parametrize("kit", KITS)
def test_a_kit_gives_a_whole_landscape_with_one_net_of_roads(kit):
    assert detected(kit)[1].level == "LAND"
    level, used = level_of(kit, families="plain, snow"), set()
    for seed in range(3):
        land = Landscape(level, seed)
        land.assert_sound(steps=kit in ("hexagons", "sheets"))
        (roads,) = land.nets(DIRT)
        assert len(roads) >= SIZE
        assert 0.05 < (land.paint == WATER).mean() < 0.4
        assert land.height.max() > TOP + 0.19
        used |= {level.pieces.tags[name].piece["terrain"] for name in land.names}
    assert used >= {tags["wfc_terrain"] for tags in detected(kit)[1].tags.values() if "wfc_terrain" in tags}


def test_low_terraces_are_steps_and_a_second_ground_makes_a_quarter():
    land = Landscape(level_of("paved", hills=0.8), grid=Grid((18, 18, 1)))
    land.assert_sound(steps=True)
    assert max(np.abs(land.heights[first] - land.heights[second][::-1]).min() for first, second in land.seams()) > 0.1
    paved = np.argwhere((land.paints == land_kits.STONE).any(axis=(2, 3)))
    assert len(paved) == np.prod(np.ptp(paved, axis=0) + 1) >= 25
    (roads,) = land.nets(DIRT)
    assert 10 < len(roads.intersection(map(tuple, paved.tolist()))) < len(roads)


def test_cliffs_rise_from_bare_sheets_and_a_carved_block_is_not_ground():
    for seed in range(3):
        land = Landscape(level_of("sheets", hills=1), seed)
        assert land.height.max() > TOP + 0.4
        land.assert_sound(steps=True)
    high = (TOP, TOP + 0.5)
    cave = joined(box((-0.5, 0), (-0.5, 0.5), high), box((0, 0.5), (-0.5, 0.5), (TOP + 0.3, high[1])))
    tags = detect(land_kits.sheets_kit() | {"cave": cave}).tags
    assert tags["cave"]["wfc_weight"] == 0 < tags["block"]["wfc_weight"]


def test_a_diagonal_cliff_gets_the_wedge_behind_it_and_bare_sheets_get_a_rim():
    def prism(*outline):
        low, high = (np.array([(*point, z) for point in outline]) for z in (TOP, TOP + 0.5))
        triangles = [[high[0], high[n], high[n + 1]] for n in range(1, len(outline) - 1)]
        for n in range(len(outline)):
            triangles += [[low[n - 1], low[n], high[n]], [low[n - 1], high[n], high[n - 1]]]
        return Surface(np.array(triangles), np.full(len(triangles), GRASS))

    skin = prism((-0.5, 0.5), (-0.5, 0.3), (0.3, -0.5), (0.5, -0.5))
    wedge = moved(prism((-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)), degrees=90)
    surfaces = land_kits.sheets_kit() | {"cliff diagonal": skin, "block diagonal": wedge}
    found = detect(surfaces)
    space = CellSpace((1, 1, 1), "square", found.cell.size, found.cell.origin)
    land = Landscape(Land(PieceSet(found.tags, space, surfaces=surfaces, palette=NAMED), LandOptions(hills=1)), 1)
    land.assert_sound(steps=True)
    skins, wedges = (land.placed.cell[land.names == name].tolist() for name in ("cliff diagonal", "block diagonal"))
    assert sorted(skins) == sorted(wedges) != []
    for heights in (land.heights[x, y] for x, y, _ in skins):
        assert (heights.min(axis=1) > heights.min() + 0.4).sum() == 2
    depths = {cell: min(bottom for bottom, _ in spans) for cell, spans in land.spans.items()}
    assert {cell for cell, depth in depths.items() if depth < TOP - 0.3} == {c for c in depths if {0, SIZE - 1} & {*c}}


def test_with_no_buildings_a_road_crosses_the_map():
    for seed in range(3):
        (roads,) = Landscape(level_of("numbered", roads=0.1), seed).nets(DIRT)
        ends = np.array([cell for cell in roads if {0, SIZE - 1} & set(cell)])
        assert np.hypot(*np.ptp(ends, axis=0)) > 0.75 * SIZE


def test_detect_puts_snow_on_the_heights_and_one_route_between_marked_ends():
    surfaces, plain = detected("seasons")
    found = detect(surfaces | {"road spawn": surfaces["road rooo"]})
    assert plain.settings["level.land.families"] == "plain, snow"
    assert found.tags["road spawn"]["wfc_weight"] > 10 * found.tags["road rooo"]["wfc_weight"]
    assert found.settings["level.land.one_route"]
    assert "level.land.one_route" not in plain.settings


@pytest.mark.parametrize("seed", range(3))
def test_one_route_winds_from_one_dead_end_to_another(seed):
    land = Landscape(level_of("seasons", one_route=True), seed)
    land.assert_sound()
    (route,) = land.nets(DIRT)
    ways_out = [(land.paints[cell][:, 1] == DIRT).sum() for cell in route]
    assert (ways_out.count(1), max(ways_out)) == (2, 2)
    assert len(route) > 1.3 * SIZE


def test_sockets_are_plain_words_from_names_or_from_colours():
    tags, numbers = detected("seasons")[1].tags, dict(zip(land_kits.square_kit(), KITS["numbered"](), strict=True))
    wanted = {
        "bridge": "road river road river",
        "shore 0123": "water water water water",
        "lawn": "grass " * 3 + "grass",
    }
    for name, sides in wanted.items():
        assert tags[name]["wfc_sides"] == detected("numbered")[1].tags[numbers[name]]["wfc_sides"] == sides
    assert tags["ramp"]["wfc_sides"] == f"road+{RISE} slope> road slope<"
    assert tags["snow road roro"]["wfc_sides"] == "road snow road snow"
    assert (tags["wood"]["wfc_sides"], tags["wood"]["wfc_terrain"]) == (wanted["lawn"], "forest")
    assert (tags["earth"]["wfc_filler"], tags["rock"]["wfc_role"]) == (1, "prop")


def test_what_needs_ground_gets_it():
    paths, sheets = detected("hexagons")[1].tags, detected("sheets")[1].tags
    assert {tags["wfc_role"] for name, tags in paths.items() if "path" in name} == {"overlay"}
    assert [sheets[name]["wfc_role"] for name in ("cliff", "cliff outer", "bridge")] == ["overlay"] * 3
    assert sheets["bridge"]["wfc_under"] == "grass river grass river"


def test_sloppy_meshes_read_as_clean_ones_do():
    surfaces, clean = detected("seasons")
    found = detect({name: land_kits.sloppy(each, n) for n, (name, each) in enumerate(surfaces.items())})
    for name, tags in clean.tags.items():
        sides = re.sub(r"[\d.]{3,}", lambda height: f"{float(height[0]):.2}", found.tags[name].get("wfc_sides", ""))
        assert sides == tags.get("wfc_sides", ""), name


def test_a_second_run_agrees_and_the_users_labels_spread():
    surfaces, first = detected("numbered")
    again = detect(surfaces, UNNAMED, earlier=first.tags)
    assert (again.tags, again.cell, again.origins) == (first.tags, first.cell, {})
    straight = next(name for name, tags in first.tags.items() if tags["wfc_sides"] == "road grass road grass")
    renamed = detect(surfaces, UNNAMED, {straight: {"wfc_sides": "Lane, grass, lane, grass"}}, first.tags).tags
    assert "wfc_sides" not in renamed.pop(straight)
    assert all(
        tags["wfc_sides"] == first.tags[name]["wfc_sides"].replace("road", "lane") for name, tags in renamed.items()
    )


def test_families_are_told_by_words_or_by_shape():
    shapes = [box((0, 1), (0, 1), (0, n)) for n in (1, 2, 3)]
    kit = {f"{stem}_{team}": shape for stem, shape in zip("xyz", shapes, strict=True) for team in ("lions", "owls")}
    kit |= {f"{stem}{ending}": shapes[bool(ending)] for stem in ("a", "b", "c") for ending in ("", "WithoutBase")}
    kit |= {
        f"{stem}_{size}": shapes[size == "large"] for stem in ("tree", "hut", "well") for size in ("small", "large")
    }
    found = {name: member.family for name, member in find_families([Piece(*each) for each in kit.items()]).items()}
    assert (found["x_owls"], found["aWithoutBase"], found["a"]) == ("owls", "without_base", "plain")
    assert len(found) == 12


def test_one_family_is_used_or_they_form_regions():
    for families, paints in (("plain", {GRASS}), (" Snow ", {SNOW}), ("plain; snow", {GRASS, SNOW})):
        land = Landscape(level_of("seasons", families=families))
        assert set(land.paints.ravel()) & {GRASS, SNOW} == paints
    meetings = [{land.paints[first][0], land.paints[second][2]} for first, second in land.seams()]
    assert meetings.count({GRASS, SNOW}) < 2.5 * SIZE
    assert "Did you mean 'snow'" in level_of("seasons", families="snwo").notes[-1].text


def test_a_road_changes_family_by_the_tile_for_that_and_a_big_bend_takes_a_small_ones_place():
    surfaces, found = detected("seasons")
    extras = {
        "change": found.tags["road roro"] | {"wfc_sides": "lane grass road grass"},
        "sweep": found.tags["road roro"] | {"wfc_span": "2 2", "wfc_sides": "road grass grass road" + " grass" * 4},
    }
    pieces = replace(level_of("seasons").pieces, raw=found.tags | extras)
    pieces = replace(pieces, surfaces=surfaces | dict.fromkeys(extras, surfaces["road roro"]))
    level, changes, names = Land(pieces, LandOptions(roads=1, hills=0, families="plain, snow")), 0, set()
    for seed in range(3):
        land = Landscape(level, seed)
        for first, second in land.seams():
            here, there = (land.names[(land.placed.cell[:, :2] == at[:2]).all(axis=1)] for at in (first, second))
            if land.paints[first][1] == DIRT and {land.paints[first][0], land.paints[second][0]} == {GRASS, SNOW}:
                assert {"change", "sweep"} & {*here, *there}
                changes += 1
        names |= set(land.names)
    assert changes
    assert "sweep" in names


@pytest.mark.parametrize(
    ("slider", "measure"),
    [
        ("water", lambda land: (land.paint == WATER).sum()),
        ("hills", lambda land: (land.height > TOP + 0.01).sum()),
        ("rivers", lambda land: (land.paints[..., 1] == WATER).sum()),
        ("roads", lambda land: (land.paints[..., 1] == DIRT).sum()),
        ("scenery", lambda land: sum("wood" in name for name in land.names)),
    ],
)
def test_a_slider_does_what_it_says(slider, measure):
    nothing = dict.fromkeys(["water", "hills", "rivers", "roads", "scenery"], 0.0)
    none, some, most = (measure(Landscape(level_of("seasons", **nothing | {slider: at}))) for at in (0, 0.3, 1))
    assert 0 == none < 1.4 * some < most


def test_a_river_runs_down_to_the_sea_and_an_island_has_water_all_round():
    for seed in range(3):
        land = Landscape(level_of("numbered", roads=0, hills=1), seed)
        narrow = (land.paints == (GRASS, WATER, GRASS)).all(axis=-1).any(axis=-1)
        sea = max(land.nets(WATER), key=lambda net: sum(narrow[cell] for cell in net))
        assert SIZE // 2 <= sum(narrow[cell] for cell in sea) < len(sea) - SIZE // 2
        assert max(land.height[cell] for cell in sea) > TOP
    island = Landscape(level_of("numbered", island=True))
    assert {*island.paint[[0, -1]].ravel(), *island.paint[:, [0, -1]].ravel()} == {WATER}


def test_anchors_guides_and_a_blockout_are_built_round():
    level = level_of("numbered")
    drawn, solid = np.full((SIZE, SIZE, 1), -1), np.zeros((SIZE, SIZE, 1), np.bool_)
    drawn[2:12, 9], solid[1:13, 1:7] = 0, True
    names = dict(zip(land_kits.square_kit(), level.pieces.raw, strict=True))
    road = level.tiles.select(", ".join(number for name, number in names.items() if "road" in name))
    land = Landscape(level, given=[anchor(level.tiles, (7, 3, 0), names["shore 0123"]), Guide("", drawn, road[None])])
    land.assert_sound()
    (roads,) = land.nets(DIRT)
    assert roads >= {(x, 9) for x in range(2, 12)}
    assert land.paint[7, 3] == WATER
    land = Landscape(level_of("numbered", rivers=0), mass=Mass.of_cells(solid))
    land.assert_sound()
    assert (land.paint[:, 8:] == WATER).all()
    assert (land.height[4:10, 3:5] > TOP + RISE - SUNK - 0.01).all()


def test_a_reroll_joins_what_is_kept():
    level = level_of("numbered")
    first, kept = Landscape(level), np.ones((SIZE, SIZE, 1), np.bool_)
    kept[4:9, 4:9] = False
    second = Landscape(level, 1, [Kept("kept", np.where(kept, first.cells, -1))])
    second.assert_sound()
    assert (first.cells == second.cells)[kept].all()
    assert len(second.nets(DIRT)) == 1


@pytest.mark.parametrize("kit", ["numbered", "hexagons"])
def test_any_grid_is_filled(kit):
    level, ring = level_of(kit), np.ones((10, 10), np.bool_)
    ring[3:6, 3:6] = False
    for shape, wraps, mask in [
        ((1, 1, 1), 0, None),
        ((2, 7, 2), 0, None),
        ((10, 10, 1), 1, None),
        ((10, 10, 1), 0, ring),
    ]:
        grid = Grid(shape, (wraps, wraps), mask, level.space.cell)
        Landscape(level, grid=grid).assert_sound(steps=kit == "hexagons")
    with pytest.raises(InputError, match="smaller"):
        level.plan(Grid((300, 300, 1), cell=level.space.cell), 0, [], None)


def test_no_piece_that_is_switched_off_or_weighed_stops_it():
    tags = detected("numbered")[1].tags
    lawn = next(name for name, each in tags.items() if each["wfc_terrain"] == "grass")
    grid = Grid((8, 8, 1))
    for number, name in list(enumerate(tags))[::3]:
        changed = tags | {name: tags[name] | {"wfc_weight": 0}}
        if number % 2 and name != lawn:
            del changed[name]
        Landscape(level_of("numbered", changed), number, grid=grid).assert_sound(steps=True)
    with pytest.raises(InputError, match="plain ground"):
        level_of("numbered", {name: each for name, each in tags.items() if name != lawn})


def test_wrapping_upwards_does_not_move_the_sea():
    level = level_of("seasons")
    plain, wrapped = (level.plan(Grid((SIZE, SIZE, 1), (False, False, z)), 0, (), None) for z in (False, True))
    assert np.array_equal(plain.requirements[0].labels, wrapped.requirements[0].labels)
