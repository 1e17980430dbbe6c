import itertools

import numpy as np
import pytest

from wfc_engine import Border, Grid, InputError, TileSet, anchor, borders, solve

from .matrices import drawn_and_matrix, key, matrix

PLAIN = TileSet({name: {"wfc_symmetry": "X"} for name in ("ground", "sky", "wall", "free")})
SIDES = ("-x", "+x", "-y", "+y")
SIDE_ANGLES = {"square": range(0, 360, 90), "hex_flat": range(0, 360, 60), "hex_pointy": range(30, 360, 60)}


def names(kit, grid, demands, seed=0):
    return np.array([*kit.variants, ""])[solve(kit.rules, grid, seed=seed, candidates=demands).cells]


def test_bottom_and_top_win_over_the_sides():
    sides = {"-x": Border(tiles="wall"), "+z": Border(tiles="sky"), "-z": Border(tiles="ground")}
    grid = Grid((4, 3, 4))
    found = names(PLAIN, grid, borders(PLAIN, grid, sides))
    assert (found[:, :, 0] == "ground").all()
    assert (found[:, :, -1] == "sky").all()
    assert (found[0, :, 1:-1] == "wall").all()
    flat = Grid((4, 3, 1))
    assert (names(PLAIN, flat, borders(PLAIN, flat, sides)) == "ground").all()


def test_a_side_that_wraps_has_no_border():
    assert borders(PLAIN, Grid((4, 4, 1), periodic=(True, False, False)), {"+x": Border(tiles="wall")}) == []


def test_a_layer_follows_the_mask():
    heights = np.array([[0, 1, 2], [3, 1, 0]])
    grid = Grid((2, 3, 4), mask=np.arange(4) >= heights[:, :, None])
    (demand,) = borders(PLAIN, grid, {"Bottom": Border(tiles="ground")})
    assert (demand.where == (np.arange(4) == heights[:, :, None])).all()


def test_the_outside_presents_a_socket_as_a_neighbour_would():
    kit = TileSet({"t": {"wfc_sides": "wall> a a a", "wfc_bottom": "s!90"}}, mirror=True)
    for side, socket, fitting in [("+y", "wall<", ["t"]), ("+y", "wall>", ["t!x0"]), ("-z", "s!180", ["t!90"])]:
        (demand,) = borders(kit, Grid((1, 1, 1)), {side: Border(socket=socket)})
        assert np.array(kit.variants)[demand.allowed].tolist() == fitting


def test_weight_zero_appears_only_where_it_is_asked_for():
    kit = TileSet({"free": {}, "rim": {"wfc_weight": 0}, "well": {"wfc_weight": 0}}, rotations=1)
    grid = Grid((6, 6, 1))
    demands = borders(kit, grid, {"-x": Border(tiles="rim"), "+x": Border(socket="air")})
    found = names(kit, grid, [*demands, anchor(kit, (3, 3, 0), "well"), anchor(kit, (2, 2, 0), "rim", ban=True)])
    assert (found[0] == "rim").all()
    assert found[3, 3, 0] == "well"
    assert (found == "free").sum() == 29


def centre(cell, x, y):
    if cell == "square":
        return np.array([x, y])
    return np.array([x * 0.75**0.5, y + x % 2 / 2] if cell == "hex_flat" else [x + y % 2 / 2, y * 0.75**0.5])


def road_kit(cell):
    """Every pattern of roads on the sides; a tile is named by its pattern."""
    sides = len(SIDE_ANGLES[cell])
    patterns = ["".join(bits) for bits in itertools.product("01", repeat=sides)]
    return TileSet({bits: {"wfc_sides": " ".join(bits)} for bits in patterns}, sides, mirror=True, cell=cell)


def road_ends(cell, found):
    ends = []
    for (x, y, _), name in np.ndenumerate(found):
        if name:
            bits, pose = drawn_and_matrix(str(name))
            angles = [angle for angle, bit in zip(SIDE_ANGLES[cell], bits, strict=True) if bit == "1"]
            ends += [centre(cell, x, y) + pose @ matrix(angle) @ [0, 0.5] for angle in angles]
    return np.array(ends)


@pytest.mark.parametrize("cell", SIDE_ANGLES)
@pytest.mark.parametrize("wraps", [(False, False), (True, False), (False, True), (True, True)])
@pytest.mark.parametrize("masked", [False, True])
def test_no_road_leaves_through_closed_borders(cell, wraps, masked):
    kit, mask = road_kit(cell), np.random.default_rng(1).random((6, 8)) < 0.8
    grid = Grid((6, 8, 1), periodic=wraps, mask=mask if masked else None, cell=cell)
    ends = road_ends(cell, names(kit, grid, borders(kit, grid, dict.fromkeys(SIDES, Border(socket="0")))))
    period = np.where(wraps, centre(cell, 6, 8), 1000)
    meetings = [key((end + 0.01) % period + 1e-6) for end in ends]
    assert len(meetings) > 40
    assert {meetings.count(each) for each in meetings} == {2}


@pytest.mark.parametrize("cell", SIDE_ANGLES)
@pytest.mark.parametrize("side", SIDES)
def test_each_outer_face_belongs_to_the_side_that_it_is_on(cell, side):
    kit, grid = road_kit(cell), Grid((5, 5, 1), cell=cell)
    sides = {each: Border(socket=str(int(each == side))) for each in SIDES}
    ends = road_ends(cell, names(kit, grid, borders(kit, grid, sides)))
    keys = [key(end + 1e-6) for end in ends]
    loose = ends[[keys.count(each) == 1 for each in keys]][:, "xy".index(side[1])]
    edge = centre(cell, 4, 4)["xy".index(side[1])] if side[0] == "+" else 0
    assert len(loose) >= 5
    assert (abs(loose - edge) <= 1).all()


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ({"up": Border(tiles="sky")}, r"not a side. Use -z, \+z"),
        ({"+z": Border(tiles="skye")}, "The top border.*Did you mean 'sky'"),
        ({"+x": Border(socket="aer")}, r"The \+X border.*They have air"),
        ({"+x": "air"}, r"Border\(socket='air'\)"),
    ],
)
def test_wrong_borders(sides, message):
    with pytest.raises(InputError, match=message):
        borders(PLAIN, Grid((2, 2, 2)), sides)


def test_a_grid_of_other_cells_is_refused():
    with pytest.raises(InputError, match=r"'square' cells.*'hex_flat'"):
        borders(PLAIN, Grid((2, 2, 1), cell="hex_flat"), {"+x": Border(socket="air")})


def test_anchors():
    kit = TileSet({"door": {}, "stairs": {"wfc_treatment": "missing"}})
    assert anchor(kit, (0, 0, 0), "door").allowed.tolist() == [True] * 4 + [False]
    assert anchor(kit, np.array([0, 0, 0]), "Door!90, stairs").allowed.tolist() == [0, 1, 0, 0, 1]
    assert anchor(kit, (0, 0, 0), "door!0", ban=True).allowed.tolist() == [0, 1, 1, 1, 1]
    for cell, tiles, message in [
        ((0, 0), "door", "three whole numbers"),
        ((0.5, 0, 0), "door", "three whole numbers"),
        ((1, 2, 3), "", r"\(1, 2, 3\): No tile is named"),
        ((1, 2, 3), "stairs!90", "'missing'. Use stairs"),
        ((1, 2, 3), "door!x0", "outside the allowed"),
    ]:
        with pytest.raises(InputError, match=message):
            anchor(kit, cell, tiles)
