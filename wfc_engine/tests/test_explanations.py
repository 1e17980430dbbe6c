"""What Check, Unsatisfiable and GaveUp say."""

import re
from itertools import count
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from wfc_engine import (
    Border,
    Demand,
    GaveUp,
    Grid,
    InputError,
    Kept,
    Rules,
    TileSet,
    Unsatisfiable,
    Zone,
    anchor,
    borders,
    check,
    solve,
)
from wfc_engine.solver import solver

from .reference import ORDERS, Case
from .rule_tables import colours, ladder, small_case

RUNGS = ["deep", "water", "sand", "grass", "forest"]
LADDER = TileSet(
    {
        name: {"wfc_symmetry": "X", "wfc_neighbors": ", ".join(RUNGS[max(n - 1, 0) : n + 2])}
        for n, name in enumerate(RUNGS)
    }
)
ROAD_TAGS = {
    "straight": {"wfc_sides": "road grass road grass", "wfc_symmetry": "I"},
    "lawn": {"wfc_sides": "grass", "wfc_symmetry": "X"},
}
DOMINO_TAGS = {"half": {"wfc_sides": "join air air air", "wfc_symmetry": "T"}}
FLAT = Grid((8, 8, 1))


def all_round(kit, grid, socket):
    return borders(kit, grid, dict.fromkeys(("-x", "+x", "-y", "+y"), Border(socket=socket)))


def failure(rules, grid, candidates=None, **more):
    with pytest.raises(Unsatisfiable) as caught:
        solve(rules, grid, candidates=candidates, **more)
    return caught.value


def texts(findings, kind):
    return [finding.text for finding in findings if finding.kind == kind]


@pytest.mark.parametrize("order", ORDERS)
def test_two_anchors_that_clash_are_named_and_the_others_are_not(order):
    pins = [((0, 0, 0), "sand"), ((3, 3, 0), "deep"), ((7, 7, 0), "sand"), ((4, 3, 0), "forest")]
    error = failure(LADDER.rules, FLAT, [anchor(LADDER, *pin) for pin in pins], order=order)
    assert error.cell == (4, 3, 0)
    assert error.clash == ("the anchor deep at (3, 3, 0)", "the anchor forest at (4, 3, 0)")
    assert str(error).split("\n  ") == [
        "There is no answer: no tile fits cell (4, 3, 0).",
        "The anchor deep at (3, 3, 0) and the anchor forest at (4, 3, 0) cannot both hold. Change or remove one.",
        "The anchor forest at (4, 3, 0) allows only forest here.",
        "On its -X side, cell (3, 3, 0) must be deep. That allows only deep or water here.",
    ]
    assert [finding.cell for finding in error.findings] == [(3, 3, 0), (4, 3, 0), (3, 3, 0)]


def test_a_clash_is_found_among_many_anchors_on_a_large_grid():
    grid = Grid((100, 100, 1))
    pins = [anchor(LADDER, (x, y, 0), "sand") for x in range(10, 100, 6) for y in range(0, 100, 6)]
    shore = borders(LADDER, grid, {"-x": Border(tiles="deep"), "+x": Border(tiles="sand")})
    error = failure(LADDER.rules, grid, [*shore, *pins, anchor(LADDER, (3, 50, 0), "forest")])
    assert error.clash == ("the -X border", "the anchor forest at (3, 50, 0)")


def test_nothing_can_be_left_out_of_a_clash():
    def possible(case, demands):
        candidates = np.ones((*case.shape, case.allowed.shape[1]), dtype=bool)
        for demand in demands:
            candidates[demand.where] &= demand.allowed
        return Case(case.allowed, case.shape, case.periodic, case.cell, case.mask, candidates).has_answer()

    sizes = set()
    for seed in range(150):
        case, random = small_case(seed), Random(seed)
        variants = np.arange(case.allowed.shape[1])
        cells = random.choices(case.cells, k=5) if case.cells else []
        bans = [Demand(str(n), cell, variants != random.choice(variants)) for n, cell in enumerate(cells)]
        if not possible(case, bans):
            clash = [bans[int(name)] for name in failure(case.rules, case.grid, bans).clash]
            assert not possible(case, clash)
            assert all(possible(case, [ban for ban in clash if ban is not lifted]) for lifted in clash)
            sizes.add(len(clash))
    assert sizes >= {0, 1, 2}


def test_bans_zones_and_kept_cells_are_named():
    pin, kept = anchor(LADDER, (2, 3, 0), "deep"), np.full(FLAT.shape, -1)
    kept[2, 3] = 4
    for other, words in [
        (anchor(LADDER, (2, 3, 0), "deep", ban=True), "The ban on deep at (2, 3, 0) forbids deep here."),
        (Zone("the zone Dry", kept >= 0, np.array([0, 0, 1, 1, 1])), "The zone Dry forbids deep or water here."),
        (Kept("the kept part", kept), "The kept part holds forest here."),
    ]:
        error = failure(LADDER.rules, FLAT, [pin, other])
        assert error.clash == (pin.name, other.name)
        assert words in texts(error.findings, "demand")
        assert not texts(error.findings, "mend")


def test_an_array_of_candidates_is_explained_too():
    candidates = np.ones((8, 8, 1, 5), dtype=bool)
    candidates[1, 1, 0, 1:] = candidates[1, 3, 0, :4] = candidates[5:, :, 0, 0] = False
    error = failure(Rules(ladder()), FLAT, candidates)
    assert error.clash == ("the candidate list at (1, 1, 0)", "the candidate list at (1, 3, 0)")
    candidates[5, 5] = False
    assert "The candidate list at (5, 5, 0) allows no tile here." in str(failure(Rules(ladder()), FLAT, candidates))


def test_wrapping_takes_the_blame_from_an_innocent_anchor():
    pin = Demand("the pin", (0, 0, 0), np.array([True, False]))
    odd, thin = (failure(Rules(colours(2)), Grid((x, 4, 1), (True, False, False)), [pin]) for x in (5, 1))
    assert odd.clash == thin.clash == ()
    assert "cannot fill this grid, with this wrapping" in str(odd)
    assert "must fit beside itself" in str(thin)


@pytest.mark.parametrize(
    ("tags", "cell", "demands", "sockets"),
    [
        (
            ROAD_TAGS,
            "square",
            lambda kit, grid: [*all_round(kit, grid, "grass"), anchor(kit, (2, 2, 0), "straight")],
            1,
        ),
        (
            ROAD_TAGS,
            "square",
            lambda kit, _: [anchor(kit, (3, 1, 0), "straight!0"), anchor(kit, (1, 3, 0), "straight!90")],
            2,
        ),
        (
            {"straight": {"wfc_sides": "road grass grass road grass grass"}, "lawn": {"wfc_sides": "grass"}},
            "hex_flat",
            lambda kit, grid: [*all_round(kit, grid, "grass"), anchor(kit, (2, 2, 0), "straight!0")],
            1,
        ),
        (DOMINO_TAGS, "square", lambda kit, grid: all_round(kit, grid, "air"), 0),
    ],
    ids=["dead end", "bend", "hexagons", "dominoes"],
)
def test_the_suggested_tile_does_mend_it(tags, cell, demands, sockets):
    turns, grid = 4 if cell == "square" else 6, Grid((5, 5, 1), cell=cell)
    kit = TileSet(tags, turns, cell=cell)
    [advice] = texts(failure(kit.rules, grid, demands(kit, grid)).findings, "mend")
    sides = re.match("One new tile would mend it: wfc_sides '(.*?)'", advice)[1]
    assert sides.split().count("road") == sockets
    mended = TileSet({**tags, "new": {"wfc_sides": sides}}, turns, cell=cell)
    assert mended.select("new")[solve(mended.rules, grid, candidates=demands(mended, grid)).cells].any()


def test_a_tile_that_would_mend_it_but_weighs_nothing():
    kit = TileSet({**ROAD_TAGS, "end": {"wfc_sides": "road grass grass grass", "wfc_weight": 0}})
    demands = [*borders(kit, FLAT, {"+y": Border(socket="grass")}), anchor(kit, (3, 3, 0), "straight!0")]
    [mend] = [finding for finding in failure(kit.rules, FLAT, demands).findings if finding.kind == "mend"]
    assert mend.tile == "end"
    assert mend.text.endswith("but its weight of 0 keeps it out.")


def test_giving_up_names_the_place_and_the_missing_sockets(monkeypatch):
    monkeypatch.setattr(solver, "time", SimpleNamespace(perf_counter=count().__next__))
    kit, mask = TileSet(DOMINO_TAGS), np.ones((31, 15, 1), dtype=bool)
    mask[14:16] = False  # an even room that is easy to fill, and an odd one that cannot be
    grid = Grid(mask.shape, mask=mask)
    with pytest.raises(GaveUp, match="No answer was found in 4000 s") as caught:
        solve(kit.rules, grid, candidates=all_round(kit, grid, "air"), time_limit=4000)
    findings = caught.value.findings
    assert findings[0].kind == "hot_spot"
    assert findings[0].cell[0] > 15
    sides = re.search("wfc_sides '(.*?)'", texts(findings, "missing_tile")[0])[1].split()
    assert sides.count("join") != 1


def found(tags, grid=FLAT, **more):
    return {(f.kind, f.tile): f.text for f in check(TileSet({**ROAD_TAGS, **tags}, **more), grid)}


def test_sound_kits_pass_check():
    assert check(LADDER) == check(TileSet(ROAD_TAGS)) == check(Rules(colours(4, 4))) == []
    assert not found(
        {"side": {"wfc_sides": "road_l grass road_r grass"}, "b": {"wfc_sides": "road_r grass road2 grass"}}
    )


def test_check_finds_sockets_with_no_partner():
    wall = {"wall": {"wfc_sides": "wall> grass grass grass"}}
    assert found(wall) == {
        ("no_partner", "wall"): "wall: the socket 'wall>' on its +Y side joins nothing: no tile has 'wall<' to face it."
        " Allow mirrors, or drop the > if the profile is symmetric.",
        ("border_only", "wall"): "wall can stand only at a border: nothing fits its +Y side ('wall>').",
    }
    assert not found(wall, mirror=True)


def test_check_points_out_near_misses():
    assert found({"gate": {"wfc_sides": "raod grass road grass"}})["near_miss", "gate"].endswith("Did you mean 'road'?")
    kerb = found({"kerb": {"wfc_sides": "road> grass grass grass"}})
    assert kerb["no_partner", "kerb"].endswith("It does not join 'road'.")
    stairs = {
        "stair": {"wfc_sides": "grass", "wfc_top": "stair!0"},
        "top": {"wfc_sides": "grass", "wfc_bottom": "stair"},
    }
    assert found(stairs, Grid((4, 4, 4)))["no_partner", "stair"].endswith("It does not join 'stair'.")
    assert not found(stairs)


def test_check_gives_the_chain_of_reasons():
    findings = found(
        {
            "boat": {"wfc_sides": "hull", "wfc_neighbors": "oar", "wfc_symmetry": "X"},
            "oar": {"wfc_sides": "hull tip> hull tip>"},
            "statue": {"wfc_sides": "grass", "wfc_weight": 0},
        }
    )
    assert re.fullmatch(
        r"boat can never appear: its \+Y side needs oar.*; nothing fits oar's \+X side \('tip>'\)\.",
        findings["never_appears", "boat"],
    )
    assert "its weight is 0" in findings["never_appears", "statue"]


def test_check_finds_groups_that_never_meet():
    findings = found({"sea": {"wfc_sides": "sea"}})
    assert findings.keys() == {("separate_group", "straight"), ("separate_group", "sea")}
    assert findings["separate_group", "straight"].endswith("straight and lawn.")


def test_check_leaves_alone_a_tile_that_a_border_takes_care_of():
    kit, grid = TileSet({"ground": {"wfc_sides": "earth", "wfc_bottom": "rock"}, "sky": {}}), Grid((4, 4, 3))
    assert {finding.kind for finding in check(kit, grid)} == {"no_partner", "border_only"}
    assert not check(kit, grid, borders(kit, grid, {"-z": Border(tiles="ground")}))
    assert not check(kit, grid, borders(kit, grid, {"-z": Border(socket="rock")}))


def test_check_reports_anchors_that_clash():
    findings = check(LADDER, FLAT, [anchor(LADDER, (2, 3, 0), "deep"), anchor(LADDER, (4, 4, 0), "forest")])
    assert [finding.kind for finding in findings[:2]] == ["unsatisfiable", "clash"]


def test_check_refuses_other_arguments():
    with pytest.raises(InputError, match="TileSet or Rules"):
        check(ROAD_TAGS)


def test_a_weightless_tile_that_a_border_asks_for_supports_others():
    tags = {"ground": {"wfc_top": "soil", "wfc_sides": "soil", "wfc_weight": 0}, "lawn": {"wfc_bottom": "soil"}}
    kit, grid = TileSet(tags), Grid((6, 6, 2))
    assert check(kit, grid, borders(kit, grid, {"-z": Border(tiles="ground")})) == []
