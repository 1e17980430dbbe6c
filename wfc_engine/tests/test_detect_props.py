"""What Detect makes of the pieces that are no tiles."""

import pytest

from wfc_engine.detect.measure.cell_plan import KitCell
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.detect.props.tagging import tag_props
from wfc_engine.geometry.surface import Paint
from wfc_engine.grid.cell_shape import SQUARE

from .box_kits import box, joined, moved
from .test_dressing import CAR, CRATE, HOUSE, TREE, block, corners, dressed, under

PALETTE = [Paint("", (0.5, 0.4, 0.3))] * 3 + [Paint("", (0.2, 0.6, 0.2))]
STOREY = block(0.9, 0.9, 0.5)
KIT = {
    "SM_houseSmall.001": HOUSE,
    "tree_round": TREE,
    "tree_round_snow": TREE,
    "Model.017": moved(TREE, (0.15, 0.15, 0)),
    "crate": CRATE,
    "raceCarRed": moved(CAR, scale=5),
    "waterLily": block(0.1, 0.1, 0.01),
    "streetLight": joined(block(0.04, 0.04, 0.6), box((0, 0.2), (-0.02, 0.02), (0.55, 0.6))),
    "tower-bottom-a": STOREY,
    "tower-middle-a": STOREY,
    "tower-top-a": STOREY,
    "weapon-cannon": block(0.3, 0.4, 0.2),
}
USELESS = {
    "weapon-ammo-boulder": (block(0.1, 0.1, 0.1), "Ammunition"),
    "cloud_big": (block(2, 1, 1), "sky"),
    "house_roof": (HOUSE, "part"),
    "Model.018": (box((0.8, 1), (0.8, 1), (0, 0.2)), "scrap"),
    "tree_backdrop": (block(9, 9, 3), "large"),
    "pivot": (joined(), "no faces"),
}


def tagged(surfaces, own=None, scale=1, **more):
    pieces = [Piece(name, moved(each, scale=scale), (own or {}).get(name, {})) for name, each in surfaces.items()]
    return tag_props(pieces, KitCell(SQUARE, (scale,) * 3), PALETTE, **more)


def test_each_sort_ends_up_where_it_belongs():
    tags = {name: {tag[4:]: value for tag, value in each.items()} for name, each in tagged(KIT).tags.items()}
    props = {name: (KIT[name], each) for name, each in tags.items()}
    grounds, towers = {}, {}
    for seed in range(3):
        for name, matrix in dressed(props, seed=seed, props=3, buildings=4):
            whole = corners(KIT[name], matrix)
            grounds.setdefault(name, set()).add(under(matrix[:3, 3] if "Light" in name else whole.mean(axis=0)))
            if name.startswith(("tower", "weapon")):
                towers.setdefault((seed, *whole.mean(axis=0)[:2].round()), []).append((whole[0, 2], name[:8]))
    assert set(grounds) == set(KIT)
    assert (grounds["waterLily"], grounds["tree_round_snow"]) == ({"~"}, {"s"})
    assert grounds["raceCarRed"] <= set("-|+") and grounds["tree_round"] <= set(".^T")
    assert {" ".join(name for _, name in sorted(parts)) for parts in towers.values()} <= {
        "tower-bo tower-to weapon-c",
        "tower-bo tower-mi tower-to weapon-c",
    }
    assert (tags["streetLight"]["front"], tags["Model.017"]["patch"]) == ("+x", "woods")


def test_what_makes_no_sense_alone_is_set_aside_with_its_reason():
    found = tagged(KIT | {name: surface for name, (surface, _) in USELESS.items()})
    assert set(found.tags) == set(KIT)
    assert all(reason in found.aside[name] for name, (_, reason) in USELESS.items())


def test_the_kits_scale_changes_nothing():
    assert tagged(KIT, scale=40) == tagged(KIT)


@pytest.mark.parametrize("own", [{"wfc_role": "Prop"}, {"wfc_tile": 1, "wfc_density": 3}])
def test_the_users_word_stands(own):
    found = tagged({"cloud": block(0.3, 0.3, 0.3)}, {"cloud": own})
    assert not found.aside and found.tags["cloud"] and not own.keys() & found.tags["cloud"].keys()


def test_houses_need_no_road_in_a_kit_that_has_none():
    assert tagged({"house": HOUSE}).tags["house"]["wfc_beside"] == "road"
    assert "wfc_beside" not in tagged({"house": HOUSE}, terrains={"grass"}).tags["house"]
