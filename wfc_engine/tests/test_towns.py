"""Towns, from a kit with no tags to the triangles that are placed."""

from dataclasses import replace

import numpy as np
import pytest

from wfc_engine import Border, Grid, InputError, Kept, anchor, borders
from wfc_engine.guides.mass import Mass
from wfc_engine.problem.requirements import Guide
from wfc_engine.tiles.piece_tags.streets import read_front

from .box_kits import box, moved
from .street_kits import (
    BRICK,
    DOOR,
    SIZE,
    Made,
    detected,
    level_of,
    patches,
    pieces_for,
    town_kit,
    usual,
)

BUILDINGS = ("building_low", "building_mid", "building_tall", "house_loose", "house_wide")


def built(made):
    return sum(made.counts[name] for name in BUILDINGS)


def facing_a_road(made, names=BUILDINGS):
    """The share of doors that look at the asphalt of the next cell."""
    roads, facing = np.pad(made.roads(), 2), []
    for name, matrix in made.placed:
        if name in names:
            door, walls = (made.triangles(name, matrix, paint).mean(axis=(0, 1))[:2] for paint in (DOOR, BRICK))
            ahead = door + 0.6 * (door - walls) / np.linalg.norm(door - walls)
            facing.append(roads[tuple(np.floor(ahead).astype(int) + 2)])
    return np.mean(facing)


def assert_one_net(made, slabs=0):
    roads = made.roads()
    assert len(patches(made.asphalt)) == 1
    assert (roads[1:, 1:] & roads[:-1, 1:] & roads[1:, :-1] & roads[:-1, :-1]).sum() <= slabs


def drawn_road(level, cells, size=(16, 16)):
    labels = np.full((*size, 1), -1)
    labels[tuple(zip(*cells, strict=True))] = 0
    return Guide("the curve", labels, level.tiles.select("road*")[None])


def test_detect_finds_the_roads_the_fronts_and_the_parks():
    found, _ = detected(town_kit())
    assert (found.level, found.cell.size[0], found.aside) == ("TOWN", SIZE, {})
    assert found.tags["road_tee"]["wfc_sides"] == "road road verge road"
    assert {name: tags["wfc_front"] for name, tags in found.tags.items() if "wfc_front" in tags} == dict.fromkeys(
        BUILDINGS, "+x"
    )
    assert {name: tags["wfc_feature"] for name, tags in found.tags.items() if "wfc_feature" in tags} == {
        "road_lit": "lamps",
        "road_zebra": "crossing",
        "fountain": "monument",
        "grove": "trees",
    }


def test_a_kit_of_numbered_pieces_is_known_by_its_shapes():
    names = {name: f"piece_{number:02}" for number, name in enumerate(town_kit())}
    found, pieces = detected({names[name]: surface for name, surface in town_kit().items()})
    assert found.level == "TOWN"
    made = Made(level_of("TOWN", pieces))
    assert_one_net(made)
    assert facing_a_road(made, [names[name] for name in BUILDINGS[:3]]) == 1


def test_raised_ground_and_a_wider_road_are_set_aside():
    wide = moved(town_kit()["road_straight"], (-SIZE / 2, -SIZE / 2, 0))
    wide.triangles[..., 0] = np.sign(wide.triangles[..., 0]) * np.abs(wide.triangles[..., 0]).clip(0.42 * SIZE)
    others = {"plateau": box((0, SIZE), (0, SIZE), (0, 0.6 * SIZE)), "road_wide": moved(wide, (SIZE / 2, SIZE / 2, 0))}
    assert set(detected(town_kit() | others)[0].aside) == set(others)


@pytest.mark.parametrize(("size", "seed"), [((16, 16), 0), ((23, 14), 2)])
def test_a_town_is_one_net_with_every_door_to_a_road(size, seed):
    made = Made(level_of("TOWN"), size, seed)
    assert_one_net(made)
    assert made.covered(heights=(-1, 0.1)).all()
    assert facing_a_road(made) == 1
    assert len(set(patches(~made.roads()))) > 3
    assert set(made.counts) == set(town_kit())


@pytest.mark.parametrize("size", [(1, 1), (2, 5), (7, 7), (9, 9), (20, 3)])
def test_any_size_gives_one_net(size):
    assert_one_net(Made(level_of("TOWN"), size))


def test_the_centre_is_taller():
    made = Made(level_of("TOWN"), (24, 24))
    tall, low = (
        np.mean([np.linalg.norm(matrix[:2, 3] / SIZE - 11.5) for name, matrix in made.placed if name == wanted])
        for wanted in ("building_tall", "building_low")
    )
    assert tall < 0.7 * low


@pytest.mark.parametrize(
    ("option", "less", "more", "measure"),
    [
        ("spread", 0.3, 1, lambda made: made.roads().sum()),
        ("block_size", 3, 9, lambda made: 1 / len(patches(~made.roads()))),
        ("buildings", 0.3, 1, built),
        ("height", 0.2, 0.9, lambda made: made.counts["building_tall"]),
        ("parks", 0, 0.7, lambda made: 1 / built(made)),
        ("lamps", 0.1, 0.8, lambda made: made.counts["road_lit"]),
    ],
)
def test_a_slider_does_what_it_says(option, less, more, measure):
    small, large = (measure(Made(level_of("TOWN", **{option: value}), (20, 20))) for value in (less, more))
    assert large > 1.4 * small


@pytest.mark.parametrize(
    "cells",
    [
        [(x, 5) for x in range(16)],
        [(x, 9) for x in range(3, 12)],
        [((n + 1) // 2 + 1, n // 2 + 2) for n in range(22)],
        [(15, 15), (14, 15)],
    ],
    ids=["across", "short", "diagonal", "far away"],
)
def test_a_drawn_road_is_built_and_joined_to_the_net(cells):
    level = level_of("TOWN", spread=0.6)
    made = Made(level, given=[drawn_road(level, cells)])
    assert made.roads()[tuple(zip(*cells, strict=True))].all()
    assert_one_net(made, slabs=5 * (len(cells) > 20))  # no street can meet a staircase without one
    assert facing_a_road(made) > 0.95


def test_streets_go_round_anchors_and_keep_within_borders():
    level, grid = level_of("TOWN"), Grid((16, 16, 1))
    blocked = [(x, y, 0) for x, y in np.argwhere(usual("TOWN").roads())[10::25].tolist()]
    closed = borders(level.tiles, grid, dict.fromkeys(["-x", "+x", "-y", "+y"], Border(socket="verge")))
    made = Made(level, given=[*closed, *(anchor(level.tiles, cell, "fountain") for cell in blocked)])
    assert_one_net(made)
    asphalt = made.asphalt
    assert not (asphalt[[0, -1]].any() or asphalt[:, [0, -1]].any() or any(made.roads()[c[:2]] for c in blocked))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_rerolled_part_is_joined_to_the_rest(seed):
    level = level_of("TOWN")
    kept = usual("TOWN").cells.copy()
    kept[4:11, 3:12] = -1
    kept = level.tiles.rules.parts.only_whole(kept, Grid((16, 16, 1)))
    made = Made(level, seed=seed, given=[Kept("the rest", kept)])
    assert (made.cells == kept)[kept >= 0].all()
    assert_one_net(made, slabs=1)


def test_a_fill_shape_and_a_wrapping_grid_hold_one_net():
    x, y = np.indices((18, 18)) - 8.5
    assert_one_net(Made(level_of("TOWN"), (18, 18), mask=(np.hypot(x, y) < 8)[..., None]))
    roads = Made(level_of("TOWN"), periodic=(True, True, False)).asphalt
    assert roads[0].any()
    assert (roads[0] == roads[-1]).all()


def test_buildings_keep_to_a_blockout():
    filled = np.zeros((20, 20, 1), bool)
    filled[2:12, 8:19] = True
    made = Made(level_of("TOWN"), (20, 20), mass=Mass.of_cells(filled))
    at = np.array([made.triangles(*each).mean(axis=(0, 1))[:2] for each in made.placed if each[0] in BUILDINGS])
    assert len(at) > 30
    assert filled[tuple(at.astype(int).T)].all()


def test_a_kit_that_is_tagged_by_hand_needs_only_sockets_and_fronts():
    raw = {
        "road_straight": {"wfc_sides": "Street lawn Street lawn"},
        "road_bend": {"wfc_sides": "lawn Street Street lawn"},
        "road_tee": {"wfc_sides": "Street Street lawn Street"},
        "lawn": {"wfc_sides": "lawn"},
        "building_mid": {"wfc_sides": "lawn", "wfc_symmetry": "X", "WFC_Front": " +X "},
        "house_loose": {"wfc_role": "building", "wfc_front": 90},
    }
    made = Made(level_of("TOWN", replace(pieces_for("TOWN"), raw=raw)))
    assert_one_net(made)
    assert set(made.counts) == set(raw)
    assert facing_a_road(made) == 1


@pytest.mark.parametrize("lost", ["road_bend", "road_tee", "road_cross", "paving", "lawn"])
def test_a_piece_that_is_switched_off_is_done_without(lost):
    pieces = pieces_for("TOWN")
    made = Made(level_of("TOWN", replace(pieces, raw={n: t for n, t in pieces.raw.items() if n != lost})), (12, 12))
    assert len(patches(made.asphalt)) == 1
    assert facing_a_road(made) > 0.8


def test_the_users_tags_are_kept_and_obeyed():
    own = {"building_low": {"wfc_front": "-y"}, "road_bend": {"wfc_sides": "verge lane lane verge"}}
    found, pieces = detected(town_kit(), own=own)
    assert "wfc_front" not in found.tags["building_low"]
    assert found.tags["road_straight"]["wfc_sides"] == "lane verge lane verge"
    made = Made(level_of("TOWN", pieces))
    assert facing_a_road(made, ["building_low"]) < 0.5 < facing_a_road(made, ["building_mid"])


def test_refusals_say_what_is_missing():
    lawns = {name: surface for name, surface in town_kit().items() if "road" not in name}
    with pytest.raises(InputError, match="needs a straight road"):
        detected(lawns, "TOWN")
    with pytest.raises(InputError, match="no tile has a socket called road"):
        level_of("TOWN", replace(pieces_for("TOWN"), raw={"lawn": {"wfc_sides": "lawn"}}))
    with pytest.raises(InputError, match="Set it to 1"):
        level_of("TOWN").plan(Grid((8, 8, 2)), 0, [], None)
    with pytest.raises(InputError, match="'up' is not a side"):
        read_front("up")
    assert [read_front(text) for text in ("\u2212 Y", "west", "-90", "45\u00b0")] == [180, 270, 270, 45]
