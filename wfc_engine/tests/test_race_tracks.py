"""Race tracks, from a kit with no tags to the triangles that are placed."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from wfc_engine import InputError, Kept, anchor
from wfc_engine.problem.requirements import Guide

from .street_kits import (
    ASPHALT,
    BRICK,
    DOOR,
    FINE,
    SIZE,
    Made,
    detected,
    level_of,
    patches,
    pieces_for,
    racing_kit,
    town_kit,
    usual,
)

pytestmark = pytest.mark.slow

BENDS = ("roadBendSmall", "roadBendLarge", "roadBendHuge")


def loose_ends(made):
    """Corners of asphalt at the end of a piece that no other piece's asphalt meets, at the same height."""
    ends = []
    for name, matrix in made.placed:
        corners = made.triangles(name, matrix, ASPHALT).reshape(-1, 3)
        if len(corners):
            on_line = np.abs(corners[:, :2] - corners[:, :2].round()) < 1e-3
            on_rim = (corners[:, :2] < corners[:, :2].min(axis=0) + 1e-3) | (
                corners[:, :2] > corners[:, :2].max(axis=0) - 1e-3
            )
            ends += list(np.unique(corners[(on_line & on_rim).any(axis=1)].round(3), axis=0))
    gaps = np.linalg.norm(np.array(ends)[:, None] - ends, axis=2)
    return int(((gaps < 0.01).sum(axis=1) != 2).sum())


def assert_one_circuit(made):
    assert len(patches(made.asphalt)) == 1
    assert loose_ends(made) == 0
    assert made.counts["roadStart"] == 1


def bends(made):
    return sum(made.counts[name] for name in BENDS)


def drawn_track(level, cells, size):
    labels = np.full((*size, 1), -1)
    labels[tuple(zip(*cells, strict=True))] = 0
    return Guide("the curve", labels, level.tiles.select("road*")[None])


def test_detect_seats_each_piece_and_tells_what_it_is_for():
    found, pieces = detected(racing_kit())
    assert (found.level, found.cell.size[0], list(found.aside)) == ("TRACK", SIZE, ["roadEnd"])
    assert found.tags["roadRamp"]["wfc_sides"] == "track_high verge verge track verge verge"
    assert {name: tags["wfc_feature"] for name, tags in found.tags.items() if "wfc_feature" in tags} == {
        "roadStart": "start",
        "roadGrid": "grid",
        "roadBridge": "span",
        "roadPitEntry": "pit_entry",
        "piece7": "kerb",
        "piece8": "run_off",
        "grandstand": "stand",
        "garage": "garage",
        "barrier": "barrier",
        "raceCar": "car",
    }
    again, _ = detected(pieces.surfaces)
    assert (again.tags, again.cell, again.origins) == (found.tags, found.cell, {})


@pytest.mark.parametrize(("size", "seed"), [((16, 16), 0), ((16, 22), 2)])
def test_a_circuit_is_closed_and_has_ground_under_everything(size, seed):
    made = Made(level_of("TRACK"), size, seed)
    assert_one_circuit(made)
    assert made.covered(names=["grass"]).all()
    assert (made.counts["roadBridge"], made.counts["roadRamp"], made.counts["roadPitEntry"]) == (1, 2, 2)
    assert sum(made.counts[name] > 0 for name in BENDS) > 1
    assert not (made.asphalt & made.covered(names=["grandstand", "garage", "barrier"])).any()
    assert not (made.covered(names=["raceCar"]) & ~made.asphalt).any()


def test_every_piece_is_used_and_the_stands_face_the_track():
    made = Made(level_of("TRACK"), (26, 26))
    assert set(made.counts) == set(racing_kit()) - {"roadEnd"}
    asphalt = np.pad(made.asphalt, 3 * FINE)
    for each in made.placed:
        if each[0] in ("grandstand", "garage"):
            door, walls = (made.triangles(*each, paint).mean(axis=(0, 1))[:2] for paint in (DOOR, BRICK))
            ahead = door + np.linspace(0, 3, 12)[:, None] * (door - walls)
            assert asphalt[tuple(((ahead + 3) * FINE).astype(int).T)].any()


@pytest.mark.parametrize("size", [(4, 2), (5, 5), (12, 8)])
def test_a_small_grid_gets_a_plainer_circuit(size):
    if min(size) < 3:
        with pytest.raises(InputError, match="Make the Size larger"):
            Made(level_of("TRACK"), size)
    else:
        assert_one_circuit(Made(level_of("TRACK"), size))


def test_the_sliders_do_what_they_say():
    least = Made(level_of("TRACK", bends=0, chicanes=0, bridges=0, pit_lane=False, trackside=0), (24, 24))
    most = Made(level_of("TRACK", bends=1, chicanes=1, bridges=2, trackside=1), (24, 24))
    assert_one_circuit(least)
    assert_one_circuit(most)
    assert bends(least) == 4 < 14 < bends(most)
    for name in ("roadSwerve", "roadBridge", "roadPitEntry", "grandstand", "barrier"):
        assert least.counts[name] == 0 < most.counts[name] - 1


def test_a_drawn_loop_is_followed():
    corners = np.array([(2, 2), (15, 2), (15, 8), (9, 8), (9, 14), (2, 14), (2, 2)])
    cells = {tuple(np.rint(a + (b - a) * t).astype(int)) for a, b in pairwise(corners) for t in np.linspace(0, 1, 40)}
    level = level_of("TRACK", chicanes=0)
    guide = drawn_track(level, cells, (18, 18))
    made = Made(level, (18, 18), given=[guide])
    assert_one_circuit(made)
    assert (bends(made), guide.unmet(made.cells).sum()) == (6, 0)


def test_a_circuit_passes_through_a_drawn_line_and_round_an_anchor():
    level = level_of("TRACK")
    guide = drawn_track(level, [(x, 11) for x in range(6, 10)] + [(x, 12) for x in range(9, 13)], (20, 20))
    blocked = [
        (x, y, 0)
        for x, y in np.argwhere(Made(level, (20, 20), given=[guide]).roads())[5::30].tolist()
        if y not in range(9, 15)
    ]
    made = Made(level, (20, 20), given=[guide, *(anchor(level.tiles, cell, "grass") for cell in blocked)])
    assert_one_circuit(made)
    assert not guide.unmet(made.cells).any()
    assert not any(made.roads()[cell[:2]] for cell in blocked)


def test_an_anchored_piece_becomes_part_of_the_circuit():
    level = level_of("TRACK")
    made = Made(level, given=[anchor(level.tiles, (8, 11, 0), "roadStraight!90")])
    assert_one_circuit(made)
    assert made.roads()[7:10, 11].all()


@pytest.mark.parametrize("corner", [(0, 0), (9, 9), (5, 5)])
def test_a_rerolled_part_closes_the_circuit_again(corner):
    level = level_of("TRACK")
    kept = usual("TRACK").cells.copy()
    kept[corner[0] : corner[0] + 7, corner[1] : corner[1] + 7] = -1
    assert_one_circuit(Made(level, seed=5, given=[Kept("the rest", kept)]))


def test_a_wish_that_leaves_no_room_is_given_up():
    level = level_of("TRACK")
    stripes = Guide("the picture", np.indices((12, 12, 1))[0] % 2 - 1, level.tiles.select("grass")[None])
    assert_one_circuit(Made(level, (12, 12), given=[stripes]))


def test_a_circuit_keeps_within_a_fill_shape():
    x, y = np.indices((22, 22)) - 10.5
    assert_one_circuit(Made(level_of("TRACK"), (22, 22), mask=(np.hypot(x, y) < 10)[..., None]))


@pytest.mark.parametrize("lost", ["grass", "roadStraight", "roadBendSmall", "roadGrid", "mirror"])
def test_what_is_switched_off_is_done_without(lost):
    pieces = pieces_for("TRACK")
    pieces = replace(pieces, raw={n: t for n, t in pieces.raw.items() if n != lost}, mirror=lost != "mirror")
    made = Made(level_of("TRACK", pieces), (14, 14))
    assert_one_circuit(made)
    assert made.covered(heights=(-1, 0.1)).all()
    assert made.counts["raceCar"] > 1


def test_a_kit_of_plain_roads_makes_a_circuit_too():
    found, pieces = detected(town_kit(), "TRACK")
    assert {"road_tee", "road_cross"} <= set(found.aside)
    assert len(patches(Made(level_of("TRACK", pieces)).covered(ASPHALT))) == 1


def test_refusals_say_what_is_missing():
    with pytest.raises(InputError, match="needs a straight that is one square cell wide"):
        detected({name: each for name, each in racing_kit().items() if "road" not in name}, "TRACK")
    pieces = pieces_for("TRACK")
    with pytest.raises(InputError, match="needs a straight and a bend"):
        level_of("TRACK", replace(pieces, raw={n: t for n, t in pieces.raw.items() if n not in BENDS}))
