"""Habits of downloaded kits: bevels, corner origins, overhangs, and props among the tiles."""

from dataclasses import replace

import numpy as np
import pytest

from wfc_engine.geometry.surface import Paint

from .box_kits import ASPHALT, GRASS, LEAVES, TOWN_SIDES, box, ground, joined, moved, town
from .land_kits import sloppy
from .test_detect import HALF, assert_town, detect, sides

pytestmark = pytest.mark.slow

CORNER = (0.5, 0.5, 0)


def bevelled(drawn):
    """Its edge is as low as its roads all round, and it is all of one material."""
    inner = moved(ground(drawn, depth=0.025), scale=(0.96, 0.96, 1))
    whole = joined(box(HALF, HALF, (0, 0.075)), inner)
    return replace(whole, paints=whole.paints * 0)


def test_a_road_is_found_behind_a_bevel():
    plans = {"lawn": "....", "straight": "r.r.", "bend": "rr..", "fork": "rrr."}
    houses = [box((x, x + 0.15), (0.2, 0.47), (0.1, 0.6)) for x in (-0.47, 0.32)]
    kit = {name: bevelled(drawn) for name, drawn in plans.items()} | {"farm": joined(bevelled("...."), *houses)}
    found = detect(kit)
    labels = dict(zip("r.", sides(found, "straight"), strict=False))
    assert labels["r"] != labels["."]
    for name, drawn in (plans | {"farm": "...."}).items():
        assert sides(found, name) == [labels[side] for side in drawn]


def test_ground_that_hangs_below_its_origin_is_flat_whatever_stands_on_it():
    blocks = {f"block {n}": box(HALF, HALF, (-0.5, 0)) for n in range(4)}
    walls = {f"wall {n}": box((-0.1, 0.1), HALF, (0, 0.1 + n / 50)) for n in range(2)}
    assert detect(blocks | walls).cell.flat


def test_a_terrace_is_no_storey():
    kit = {f"terrace {n}": box(HALF, HALF, (0, 0.5)) for n in range(5)}
    kit |= {f"kerb {n}": joined(kit["terrace 0"], box((-0.1, 0.1), (-0.1, 0.1), (0.4, 0.53))) for n in range(2)}
    kit |= {f"ledge {n}": box(HALF, (-0.5, 0), (0, 0.5)) for n in range(2)}
    assert detect(kit).cell.flat


def test_props_at_a_corner_origin_neither_choose_the_cell_nor_pass_for_tiles():
    kit = {name: moved(each, CORNER) for name, each in town().items()}
    posts = {f"post {n}": box((0, 0.2), (0, 0.2), (0, 1 + n / 10), LEAVES) for n in range(4)}
    posts |= {f"bush {n}": box((-0.1, 0.1), (-0.1, 0.1), (0, 0.3), LEAVES) for n in range(2)}
    yards = {f"yard {n}": box((0, 3), (0, 3 - n % 2), (0, 0.1)) for n in range(8)}
    found = detect(kit | posts | yards)
    assert_town(found)
    assert (found.cell.size[:2], found.cell.origin, set(found.aside)) == ((1, 1), "CORNER", set(posts))


def test_turf_that_overhangs_all_round_does_not_widen_the_cell():
    block = box((0, 1), (0, 1), (0, 0.9))
    kit = {f"bare {n}": block for n in range(2)}
    for n, lip in enumerate((0.13, 0.13, 0.13, 0.12, 0.12, 0.12, 0.12)):
        kit[f"turf {n}"] = joined(block, box((-lip, 1 + lip), (-lip, 1 + lip), (0.9, 1)))
    cell = detect(kit).cell
    assert (cell.size[:2], cell.origin) == ((1, 1), "CORNER")


@pytest.mark.parametrize(("width", "taken_as"), [(0.9999, 1), (2.502, 2.5), (1.732, 1.732), (3.048, 3.048)])
def test_a_cell_is_rounded_only_by_a_hair(width, taken_as):
    assert detect({name: moved(each, scale=width) for name, each in town().items()}).cell.size[0] == taken_as


def test_fences_with_no_ground_are_props():
    fences = {f"fence {n}": box((-0.05, 0.05), HALF, (0.1, 0.3)) for n in range(3)}
    found = detect(town() | {"cross": ground("rrrr")} | fences)
    assert found.aside == dict.fromkeys(fences, "A prop: it has no ground of its own")


def test_a_big_tile_may_fit_only_other_big_tiles():
    def avenue(end):
        return joined(box((-0.5, 1.5), HALF, (0, 0.1)), box((0.2, 0.8), (-0.5, end), (0.1, 0.15), ASPHALT))

    found = detect(town() | {"avenue": avenue(0.5), "its end": avenue(0)})
    assert [found.tags[name]["wfc_span"] for name in ("avenue", "its end")] == ["2 1 1"] * 2


def test_a_piece_half_a_cell_too_long_is_no_tile():
    found = detect(town() | {"nose": joined(ground("r.r."), box((-0.2, 0.2), (0.5, 1), (0, 0.085), ASPHALT))})
    assert set(found.tags) == set(TOWN_SIDES)


def test_a_plain_stretch_of_a_chequered_floor_joins_it():
    def floor(*paints):
        strips = (
            box((x, x + 0.25), HALF, (0, 0.1), paint) for x, paint in zip(np.arange(-2, 2) / 4, paints, strict=True)
        )
        return joined(*strips)

    kit = {f"chequered {n}": floor(GRASS, ASPHALT, GRASS, ASPHALT) for n in range(10)}
    found = detect(kit | {"plain": floor(GRASS, ASPHALT, ASPHALT, ASPHALT)})
    assert sides(found, "plain")[0] == sides(found, "chequered 0")[0]


def test_a_kit_that_is_only_painted_is_pointed_to_texture_colours():
    slab = box(HALF, HALF, (0, 0.1))
    kit = dict.fromkeys("abc", slab)
    assert "Texture Colors" in detect(kit, palette=[Paint("atlas")]).notes[0]
    assert not detect(town()).notes


@pytest.mark.parametrize("narrow", [0.995, 0.99, 0.985])
def test_tiles_that_are_a_little_narrow_are_tiles(narrow):
    kit = {
        name: moved(each, scale=(narrow, narrow, 1) if n % 2 else 1) for n, (name, each) in enumerate(town().items())
    }
    assert_town(detect(kit))


@pytest.mark.parametrize("seed", range(3))
def test_noise_and_any_normals_change_no_socket(seed):
    kit = {name: ground(drawn, depth=0.04) for name, drawn in TOWN_SIDES.items()}
    assert_town(detect({name: sloppy(each, 10 * seed + n, 0.001) for n, (name, each) in enumerate(kit.items())}))


@pytest.mark.parametrize("apart", [0.001, 0.002, 0.003, 0.004])
def test_copies_that_are_only_nearly_alike_get_tags_that_compile(apart):
    def plinth(x):
        return joined(box(HALF, HALF, (0, 0.1)), box((x - 0.15, x + 0.15), (-0.15, 0.15), (0.1, 0.5)))

    assert len(detect({"first": plinth(0.0005), "second": plinth(0.0005 - apart * 0.83)}).tags) == 2
