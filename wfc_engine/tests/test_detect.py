from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from wfc_engine import Grid, InputError, Rotation, TileSet, solve
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.detect.mesh_symmetry import mesh_symmetry
from wfc_engine.detect.pipeline import detect_kit
from wfc_engine.geometry.surface import Paint, Surface

from .box_kits import ASPHALT, PALETTE, TOWN_SIDES, box, ground, joined, moved, of_voxels, subdivided, town

pytestmark = pytest.mark.slow

HALF = (-0.5, 0.5)


def detect(surfaces, own=None, earlier=None, palette=PALETTE, **options):
    own, earlier = own or {}, earlier or {}
    pieces = [Piece(name, each, own.get(name, {}), earlier.get(name, {})) for name, each in surfaces.items()]
    found = detect_kit(pieces, palette, **options)
    tags = {name: {**written, **own.get(name, {})} for name, written in found.tags.items()}
    TileSet(tags, found.cell.shape.sides, True, found.cell.shape.name)
    return found


def sides(found, name):
    return found.tags[name]["wfc_sides"].split()


def assert_town(found):
    labels = {".": "grass", "r": "asphalt_dip", "w": "water_dip"}
    assert {name: sides(found, name) for name in TOWN_SIDES} == {
        name: [labels[side] for side in drawn] for name, drawn in TOWN_SIDES.items()
    }


def turned_voxels(filled, rotation):
    return np.rot90(filled[::-1] if rotation.mirror else filled, -rotation.degrees // 90)


def test_a_flat_kit_is_read_past_its_branches_lamps_and_towers():
    found = detect(town())
    assert_town(found)
    assert (found.cell.size, found.cell.origin, found.method, found.aside) == ((1, 1, 1), "BOTTOM", "height", {})
    letters = {name: found.tags[name]["wfc_symmetry"] for name in ("lawn", "straight", "bend", "fork", "tower", "lit")}
    assert letters == {"lawn": "X", "straight": "I", "bend": "L", "fork": "E", "tower": "T", "lit": "E"}


@pytest.mark.parametrize("scale", [0.01, 3, 250])
@pytest.mark.parametrize(("offset", "origin"), [((0, 0), "BOTTOM"), ((0.5, 0.5), "CORNER"), ((0.5, -0.5), "BOTTOM")])
def test_scale_origin_and_triangles_make_no_difference(scale, offset, origin):
    noise = np.random.default_rng(1)
    kit = {name: moved(subdivided(each), np.array([*offset, 0]) * scale, scale) for name, each in town().items()}
    kit = {
        n: replace(s, triangles=s.triangles + noise.normal(0, 1e-7 * scale, s.triangles.shape)) for n, s in kit.items()
    }
    found = detect(kit)
    assert_town(found)
    assert (found.cell.size[0], found.cell.origin) == (pytest.approx(scale), origin)
    assert bool(found.origins) == (offset == (0.5, -0.5))


def test_origins_that_were_left_behind_are_brought_to_their_pieces():
    places = {name: np.array([1.7 * number, 2.3 * (number % 2), 0]) for number, name in enumerate(TOWN_SIDES, 1)}
    found = detect({name: moved(each, places[name]) for name, each in town().items()})
    assert_town(found)
    assert all(np.allclose(found.origins[name], place) for name, place in places.items())


def test_props_and_oversize_pieces_are_set_aside_until_the_user_tags_them():
    extras = {
        "rock": box((-0.1, 0.1), (-0.1, 0.2), (0, 0.2)),
        "backdrop": box((-20, 20), (-20, 20), (-1, 0)),
        "slab": box((-0.5, 2.1), HALF, (0, 0.1)),
        "cube": box((-1, 1), (-1, 1), (-1, 1)),
        "locator": joined(),
    }
    found = detect(town() | extras)
    assert_town(found)
    assert {name: why.split(":")[0] for name, why in found.aside.items()} == {
        "rock": "A prop",
        "backdrop": "Oversize",
        "slab": "Oversize",
        "cube": "Oversize",
        "locator": "A helper",
    }
    assert "rock" in detect(town() | extras, {"lawn": {"wfc_never": "rock"}}).tags
    assert not detect(town() | extras, {name: {"wfc_tile": 1} for name in extras}).aside


def test_a_wall_that_runs_through_is_no_decoration_and_has_a_hand():
    walls = {name: ground("....", box((0.1, 0.2), HALF, (0.1, high))) for name, high in (("low", 0.5), ("high", 0.53))}
    found = detect(town() | walls)
    (north, east, south, _), other = sides(found, "low"), sides(found, "high")
    assert (east, {north[-1], south[-1]}, north[:-1]) == ("grass", {"<", ">"}, south[:-1])
    assert other[0][:-1] != north[:-1]


@pytest.mark.parametrize("seed", range(6))
def test_blocks_join_just_where_their_voxels_do(seed):
    dice = np.random.default_rng(seed)
    blocks = {}
    for number in range(7):
        plan = dice.random((3, 3, 1)) < 0.5
        plan[1, 1] = plan[dice.integers(3), 0] = True
        blocks[f"b{number}"] = np.repeat(plan, 3, axis=2)
        blocks[f"b{number}"][:, :, 1] = dice.random((3, 3)) < 0.6
    blocks |= {"turned": turned_voxels(blocks["b0"], Rotation(90, True)), "again": blocks["b1"]}
    found = detect({name: of_voxels(filled) for name, filled in blocks.items()}, compare="shape")
    assert (found.cell.size, found.cell.flat, found.aside) == ((1, 1, 1), False, {})
    kit = TileSet(found.tags, 4, mirror=True)
    shown = [turned_voxels(blocks[pose.tile], pose.rotation) for pose in kit.poses]
    for axis in range(3):
        fits = [[np.array_equal(a.take(-1, axis), b.take(0, axis)) for b in shown] for a in shown]
        assert np.array_equal(kit.rules.allowed[axis], fits)
    group = [Rotation(degrees, mirror) for degrees in range(0, 360, 90) for mirror in (False, True)]
    for name, filled in blocks.items():
        same = {rotation for rotation in group if np.array_equal(turned_voxels(filled, rotation), filled)}
        assert mesh_symmetry(subdivided(of_voxels(filled))) == same
        looks = [shown[kit.variants.index(variant.name)].tobytes() for variant in kit.rotation.variants(name)]
        assert sorted(looks) == sorted({turned_voxels(filled, rotation).tobytes() for rotation in group})
    assert "turned" in kit.rotation.family("b0").poses or np.array_equal(blocks["turned"], blocks["b0"])
    assert "again" not in kit.rotation.family("b1").poses


@pytest.mark.parametrize(("cell", "degrees"), [("hex_flat", 0), ("hex_pointy", 30)])
def test_hexagons(cell, degrees):
    side = 1 / np.sqrt(3)
    slab = joined(*(moved(box((-side / 2, side / 2), HALF, (0, 0.1)), degrees=turn) for turn in (0, 60, 120)))

    def tile(*arms):
        rails = (moved(box((-0.1, 0.1), (0, 0.5), (0.1, 0.2), ASPHALT), degrees=60 * arm) for arm in arms)
        return moved(joined(slab, *rails), scale=2, degrees=degrees)

    found = detect({"plain": tile(), "straight": tile(0, 3), "bend": tile(0, 2), "other bend": tile(1, 3)})
    assert (found.cell.shape.name, found.cell.size[0]) == (cell, pytest.approx(2))
    assert [label != "grass" for label in sides(found, "bend")] == [True, False, True, False, False, False]
    kit = TileSet(found.tags, 6, True, cell)
    assert [len(kit.rotation.variants(name)) for name in ("plain", "straight", "bend")] == [1, 3, 6]
    assert kit.rotation.rotate("bend", Rotation(60)) == "other bend"


@pytest.mark.parametrize("shift", [(0, 0, 0), (-0.5, 0, 0)])
@pytest.mark.parametrize("method", ["height", "outline"])
def test_a_big_tile_has_a_socket_on_each_outer_face(method, shift):
    wide = joined(ground("rr.."), moved(ground("..rr"), (1, 0, 0)))
    found = detect(town() | {"wide": moved(wide, shift)}, method=method)
    lawn, road = sides(found, "lawn")[0], sides(found, "bend")[0]
    assert sides(found, "wide") == [road, lawn, lawn, road, lawn, lawn]
    assert (found.tags["wide"]["wfc_span"], found.tags["wide"]["wfc_symmetry"]) == ("2 1 1", "N")
    assert np.allclose(found.origins.get("wide", 0), shift)


def test_a_tall_piece_spans_layers_only_in_a_kit_that_stacks():
    post = (-0.1, 0.1)
    kit = {
        "block": box(HALF, HALF, (0, 1)),
        "post": box(post, post, (0, 1)),
        "base": joined(box(HALF, HALF, (0, 0.2)), box(post, post, (0.2, 1))),
        "tall": box(HALF, HALF, (0, 2)),
        "air": joined(),
    }
    found = detect(kit)
    assert (found.tags["tall"]["wfc_span"], found.tags["air"]["wfc_top"]) == ("1 1 2", "air")
    assert set(sides(found, "tall")) == {"/", *sides(found, "block")}
    assert detect({name: moved(each, (0, 0, -0.5)) for name, each in kit.items()}).cell.origin == "CENTER"
    assert "wfc_span" not in detect(kit, method="height").tags["tall"]


def test_pipes_with_no_floor_are_neither_oblong_nor_off_centre():
    arm = box((-0.25, 0.25), (-0.25, 0.5), (0.25, 0.75))
    turns = {"straight": (0, 180), "valve": (0, 180), "bend": (0, 90), "elbow": (0, 90), "end": (0,)}
    found = detect({name: joined(*(moved(arm, degrees=each) for each in arms)) for name, arms in turns.items()})
    assert (found.cell.size[:2], found.origins, found.aside) == ((1, 1), {}, {})
    assert [label == "air" for label in sides(found, "bend")] == [False, False, True, True]


def test_an_oblong_cell():
    found = detect({name: moved(each, scale=(2, 1, 1)) for name, each in town().items()})
    assert found.cell.size[:2] == (2, 1)
    assert found.tags["lawn"]["wfc_symmetry"] == "I"


def test_materials_part_faces_unless_that_would_part_the_kit():
    slabs = {f"slab {paint}": box(HALF, HALF, (0, 0.1), paint) for paint in range(3)}
    assert len(detect(slabs).labels) == 1
    assert len(detect(slabs, compare="materials").labels) == 3
    assert len(detect(town(), compare="shape").labels) == 2


def test_texture_colours_count_only_on_request():
    texture = np.full((10, 10, 3), (0.1, 0.7, 0.1))
    texture[:, 3:7] = 0.1
    square = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]], dtype=float)
    plane = np.dstack([square - 0.5, np.zeros((2, 3))])
    kit = {name: Surface(plane, np.zeros(2, int), uvs) for name, uvs in (("road", square), ("lawn", square / 5))}
    atlas = [Paint("atlas", texture=texture)]
    assert len(detect(kit, palette=atlas).labels) == 1
    found = detect(kit, palette=atlas, compare="colors")
    assert sides(found, "road") == ["black", "green", "black", "green"]
    assert (sides(found, "lawn"), found.tags["road"]["wfc_symmetry"]) == (["green"] * 4, "I")


def test_the_users_labels_spread_to_faces_of_the_same_profile():
    found = detect(town(), {"straight": {"wfc_sides": "Street lawn street lawn"}})
    assert sides(found, "bend") == ["street", "street", "lawn", "lawn"]
    assert "wfc_sides" not in found.tags["straight"]


@pytest.mark.parametrize(
    "own",
    [
        {"bend": {"wfc_symmetry": "X"}},
        {"straight": {"wfc_sides": "a b c> d"}},
        {"bend": {"wfc_becomes": "!90: fork"}, "fork": {"wfc_weight": 3}},
        {"bend": {"wfc_becomes": "!90: copy"}},
        {"lawn": {"wfc_geomorph": "0101"}},
        {"copy": {"wfc_weight": 7}, "bend": {"wfc_never": "+x: copy"}},
        {"lawn": {"wfc_span": "2 1 1"}},
    ],
)
def test_what_is_written_compiles_beside_any_tags_of_the_users(own):
    found = detect(town() | {"copy": moved(ground("rr.."), degrees=90)}, own)
    assert all(found.tags[name].keys().isdisjoint(tags) for name, tags in own.items())


def test_a_fault_in_the_users_tags_is_named():
    with pytest.raises(InputError, match=r"lawn.*wfc_weight"):
        detect(town(), {"lawn": {"wfc_weight": "heavy"}})


def test_labels_survive_a_new_piece_that_would_have_taken_them():
    def road(depth):
        return {f"{depth} {drawn}": ground(drawn, depth=depth) for drawn in ("r.r.", "rrrr", "rrr.", "r...")}

    first = detect(town())
    more = town() | road(0.06)
    assert sides(detect(more), "straight") != sides(first, "straight")
    assert_town(detect(more, earlier=first.tags))
    assert detect(town(), earlier=first.tags).tags == first.tags


def test_the_default_weights_give_mostly_ground_and_some_of_everything():
    kit = TileSet(detect(town()).tags)
    cells = np.concatenate([solve(kit.rules, Grid((20, 20, 1)), seed=seed).cells.ravel() for seed in range(3)])
    tiles = [kit.poses[variant].tile for variant in cells]
    assert set(tiles) == set(TOWN_SIDES)
    assert 0.1 < np.mean([TOWN_SIDES[tile] != "...." for tile in tiles]) < 0.5


def test_a_floor_with_no_back_is_no_ceiling_and_does_not_float():
    floor = Surface(box(HALF, HALF, (0, 0.5)).triangles[10:], np.zeros(2, int))
    ceiling = Surface(floor.triangles[:, ::-1], floor.paints)
    posts = {f"post {x}": box((x, x + 0.2), HALF, (0, 1)) for x in (0, 0.1)}
    tags = detect({"floor": floor, "ceiling": ceiling, **posts}).tags
    assert tags["floor"]["wfc_sides"] != tags["ceiling"]["wfc_sides"]
    assert tags["floor"]["wfc_bottom"] == tags["ceiling"]["wfc_top"] != tags["floor"]["wfc_top"] == "air"


def test_scraps_give_tags_or_a_clear_error():
    dice = np.random.default_rng(0)
    for count, size in product((1, 2, 30), (0, 1e-6, 1)):
        kit = {name: Surface(dice.normal(0, 1, (count, 3, 3)) * size, np.zeros(count, int)) for name in "abc"}
        try:
            assert detect(kit).tags
        except InputError as error:
            assert "Keep Cell" in str(error)
