"""Tiles that cover several cells. Results are judged from their JSON, as a game would place them."""

import itertools
import json
import random

import numpy as np
import pytest

from wfc_engine import (
    AdjacentModel,
    Border,
    Grid,
    InputError,
    Kept,
    Sample,
    TileSet,
    Unsatisfiable,
    anchor,
    borders,
    check,
    solve,
)
from wfc_engine.formats.results import result_json, variant_colours
from wfc_engine.solver.resolve import keep_what_fits

from .matrices import key, matrix

pytestmark = pytest.mark.slow

HALL = {"wfc_span": "2 1 1"}
NORTH, EAST, SOUTH, WEST, UP, DOWN = (0, 1, 0), (1, 0, 0), (0, -1, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)


def span_of(tags):
    return tuple(map(int, tags.get("wfc_span", "1 1 1").split()))


def drawn_faces(tags):
    """(cell, direction, label), found by walking round the tile."""
    nx, ny, nz = span_of(tags)
    for z, layer in enumerate(tags["wfc_sides"].split("/")):
        x, y, looking = 0, ny - 1, NORTH
        for label in layer.split():
            yield (x, y, z), looking, label
            right = (looking[1], -looking[0], 0)
            if 0 <= x + right[0] < nx and 0 <= y + right[1] < ny:
                x, y = x + right[0], y + right[1]
            else:
                looking = right
    for tag, z, looking in (("wfc_top", nz - 1, UP), ("wfc_bottom", 0, DOWN)):
        for n, label in enumerate(tags[tag].split()):
            yield (n % nx, n // nx, z), looking, label


def placements(kit, grid, cells):
    document = json.loads(result_json(kit, grid, cells, {}))
    for cell in np.argwhere(cells >= 0):
        variant = document["variants"][cells[tuple(cell)]]
        if not variant["invisible"]:
            turn = np.eye(3)
            turn[:2, :2] = matrix(variant["turn"], variant["mirror"])
            yield variant["tile"], cell, np.rint(turn).astype(int)


def wrapped(grid, cell):
    return tuple(int(at % n if wraps else at) for at, n, wraps in zip(cell, grid.shape, grid.periodic, strict=True))


def require_exact_cover(tiles, kit, grid, cells):
    covered = [
        wrapped(grid, origin + turn @ part)
        for tile, origin, turn in placements(kit, grid, cells)
        for part in np.ndindex(span_of(tiles[tile]))
    ]
    assert sorted(covered) == sorted(map(tuple, np.argwhere(grid.inside).tolist()))


def placed_label(label, turn):
    if "!" in label:
        name, degrees = label.split("!")
        return name, key(turn[:2, :2] @ matrix(int(degrees)))
    return label.translate(str.maketrans("<>", "><")) if np.linalg.det(turn) < 0 else label


def random_tile(dice, span):
    nx, ny, nz = span
    sides = (" ".join(dice.choices(["a", "b", "w>", "w<"], k=2 * (nx + ny))) for _ in range(nz))
    top, bottom = (" ".join(dice.choices(["a", "s!0", "s!90"], k=nx * ny)) for _ in range(2))
    return {"wfc_span": f"{nx} {ny} {nz}", "wfc_sides": " / ".join(sides), "wfc_top": top, "wfc_bottom": bottom}


@pytest.mark.parametrize("seed", range(6))
def test_two_big_tiles_may_touch_exactly_where_their_drawn_sockets_fit(seed):
    dice = random.Random(seed)
    tiles = {name: random_tile(dice, (dice.randint(1, 3), 2, dice.randint(1, 2))) for name in ("A", "B")}
    kit = TileSet(tiles, mirror=True)
    described = json.loads(result_json(kit, Grid((1, 1, 1)), np.zeros((1, 1, 1), int), {}))["variants"]
    outer, offsets = {}, []
    for number, variant in enumerate(described):
        turn = np.eye(3, dtype=int)
        turn[:2, :2] = np.rint(matrix(variant["turn"], variant["mirror"]))
        offsets.append(((variant["tile"], key(turn)), turn @ variant["part"]))
        for cell, looking, label in drawn_faces(tiles[variant["tile"]]):
            if list(cell) == variant["part"]:
                outer[number, tuple(turn @ looking)] = placed_label(label, turn)
    for (axis, step), a, b in itertools.product(enumerate((EAST, NORTH, UP)), *[range(len(described))] * 2):
        near, far = outer.get((a, step)), outer.get((b, tuple(-by for by in step)))
        if near is None or far is None:
            fits = offsets[a][0] == offsets[b][0] and tuple(offsets[b][1] - offsets[a][1]) == step
        else:
            fits = far == {"w>": "w<", "w<": "w>"}.get(near, near)
        assert kit.rules.allowed[axis, a, b] == fits, (axis, kit.variants[a], kit.variants[b])


@pytest.mark.parametrize("seed", range(40))
def test_no_edge_mask_or_wrap_cuts_a_big_tile(seed):
    dice = np.random.default_rng(seed)
    tiles = {f"big{n}": {"wfc_span": " ".join(map(str, dice.integers(1, 4, 3))), "wfc_weight": 9} for n in range(3)}
    tiles["lawn"] = {}
    kit, shape = TileSet(tiles, mirror=True), tuple(dice.choice([1, 2, 3, 7], 3))
    mask = dice.random(shape) < 0.9 if seed % 2 else None
    grid = Grid(shape, dice.random(3) < 0.4, mask)
    scattered = (dice.random((*shape, len(kit.variants))) < 0.97) | kit.select("lawn")
    candidates = [None, np.ones(len(kit.variants), bool), scattered][seed % 3]
    cells = solve(kit.rules, grid, seed, candidates, order=["auto", "sweep", "entropy", "fewest"][seed // 10]).cells
    require_exact_cover(tiles, kit, grid, cells)
    assert kit.rules.leads[cells[cells >= 0]].sum() == len(list(placements(kit, grid, cells)))
    if candidates is scattered:
        assert np.take_along_axis(scattered, cells[..., None], 3)[cells >= 0].all()


def test_an_array_of_many_different_lists_is_obeyed_too():
    tiles = {"hall": {"wfc_span": "2 2 1", "wfc_weight": 9}, "lawn": {}}
    kit, grid = TileSet(tiles), Grid((24, 24, 1))
    allowed = (np.random.default_rng(0).random((24, 24, 1, len(kit.variants))) < 0.7) | kit.select("lawn")
    cells = solve(kit.rules, grid, 1, allowed).cells
    require_exact_cover(tiles, kit, grid, cells)
    assert np.take_along_axis(allowed, cells[..., None], 3).all()
    assert kit.select("hall")[cells].any()


def test_a_big_tile_has_the_weight_of_one_tile():
    kit = TileSet({"hall": {"wfc_span": "2 2 1", "wfc_weight": 3}, "lawn": {"wfc_weight": 3}})
    assert kit.rules.weights[kit.select("hall")].sum() == pytest.approx(3)
    assert 0.35 < kit.select("hall")[solve(kit.rules, Grid((40, 40, 1)), 1).cells].mean() < 0.65


def test_a_kit_without_big_tiles_has_no_leads():
    assert TileSet({"lawn": {"wfc_span": "1 1 1"}}).rules.leads is None


def test_a_turned_copy_inherits_the_span_and_sockets():
    sides = {"wfc_sides": "a b c d e f", "wfc_top": "s!0 t"}
    plain = TileSet({"A": HALL | sides})
    family = TileSet({"A": HALL | sides | {"wfc_becomes": "!90: B"}, "B": {"wfc_bottom": "air"}})
    assert family.spans["B"] == (1, 2, 1)

    def by_place(kit, name):
        return {tuple(kit.rules.parts.place[n]): kit.rules.sockets[n] for n in np.flatnonzero(kit.select(name))}

    assert by_place(family, "B!0") == by_place(plain, "A!90")
    TileSet({"A": HALL | sides | {"wfc_becomes": "!90: B"}, "B": {"wfc_span": "1 2", "wfc_sides": "f a b c d e"}})
    with pytest.raises(InputError, match="'B', wfc_span: it disagrees with 'A'"):
        TileSet({"A": HALL | {"wfc_becomes": "!90: B"}, "B": HALL})


def test_lists_hold_along_a_whole_side_and_not_inside_the_tile():
    tiles = {"hall": HALL | {"wfc_never": "all: hall", "wfc_weight": 50}, "lawn": {}}
    kit, grid = TileSet(tiles), Grid((12, 12, 1))
    cells = solve(kit.rules, grid, 2).cells
    require_exact_cover(tiles, kit, grid, cells)
    halls = kit.select("hall")[cells]
    touching = (halls[1:] & halls[:-1]).sum() + (halls[:, 1:] & halls[:, :-1]).sum()
    assert touching == halls.sum() / 2 > 10


@pytest.mark.parametrize("weight", [0, 1])
@pytest.mark.parametrize("letter", ["F", "I"])
@pytest.mark.parametrize(("turn", "other"), [("!0", (3, 2)), ("!90", (2, 1)), ("!180", (1, 2)), ("!270", (2, 3))])
def test_an_anchor_holds_the_origin(weight, letter, turn, other):
    kit = TileSet({"hall": HALL | {"wfc_weight": weight, "wfc_symmetry": letter}, "lawn": {}, "x": {"wfc_weight": 0}})
    cells = solve(kit.rules, Grid((5, 5, 1)), 1, [anchor(kit, (2, 2, 0), f"hall{turn}")]).cells[..., 0]
    assert kit.poses[cells[2, 2]] == kit.poses[cells[other]]
    assert cells[2, 2] != cells[other]
    assert weight or (~kit.select("lawn")[cells]).sum() == 2


def test_a_weightless_big_tile_comes_whole_however_it_is_asked_for():
    kit, grid = TileSet({"hall": HALL | {"wfc_weight": 0}, "lawn": {}}, rotations=1), Grid((4, 1, 1))
    array, kept = np.ones((4, 1, 1, 3), bool), np.full((4, 1, 1), -1)
    array[3, 0, 0], kept[3] = kit.select("hall"), 1
    for asked in (array, [Kept("kept", kept)], borders(kit, grid, {"+x": Border(tiles="hall")})):
        assert solve(kit.rules, grid, 0, asked).cells.ravel().tolist() == [2, 2, 0, 1]


def test_explanations_name_the_edge_and_the_part():
    kit, grid = TileSet({"hall": HALL, "lawn": {}}), Grid((4, 4, 1))
    with pytest.raises(Unsatisfiable, match=r"anchor hall!0 at \(3, 0, 0\) and the grid's edge .which may cut no big"):
        solve(kit.rules, grid, 0, [anchor(kit, (3, 0, 0), "hall!0")])
    with pytest.raises(Unsatisfiable, match=r"hall \(part 2\)"):
        solve(kit.rules, grid, 0, [anchor(kit, (1, 1, 0), "hall!0"), anchor(kit, (2, 1, 0), "lawn")])
    assert check(kit, grid) == []
    assert [each.kind for each in check(TileSet({"mast": {"wfc_span": "1 1 2"}, "lawn": {}}), grid)] == [
        "never_appears"
    ]


def test_what_is_kept_leaves_room_for_an_anchored_big_tile():
    kit, grid = TileSet({"hall": HALL | {"wfc_weight": 0}, "lawn": {}}, rotations=1), Grid((9, 1, 1))
    pin = anchor(kit, (0, 0, 0), "hall")
    kept = keep_what_fits(lambda more: (kit.rules, grid, [pin, *more]), grid, np.full((9, 1, 1), 2), [(0, 0, 0)])
    assert kept.ravel().tolist() == [-1, -1, *[2] * 7]


def test_hexagons_stack():
    tiles = {"mast": {"wfc_span": "1 1 3", "wfc_weight": 9}, "lawn": {}}
    kit, grid = TileSet(tiles, rotations=6, cell="hex_flat"), Grid((4, 4, 4), cell="hex_flat")
    masts = kit.select("mast")[solve(kit.rules, grid, 1).cells]
    assert set(masts.sum(axis=2).ravel().tolist()) - {0} == {3}
    with pytest.raises(InputError, match="'hall', wfc_span: on hexagons a tile can span only upwards"):
        TileSet({"hall": HALL}, rotations=6, cell="hex_flat")


def test_every_cell_of_a_big_tile_has_its_colour():
    first, second = variant_colours(TileSet({"hall": HALL}, rotations=1), None)
    assert first == second != (0, 0, 0, 0)


@pytest.mark.parametrize("text", ["2 1 1", " 2,1, 1", "2x1x1", "2 X 1", "(2, 1, 1)", "2.0 1.0 1.0"])
def test_a_span_reads_as_people_type_it(text):
    assert TileSet({"T": {"wfc_sides": "a b c d e f", "WFC_Span": text}}).spans["T"] == (2, 1, 1)


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        *(({"wfc_span": text}, "wfc_span: .* is not a span") for text in (2, "0 1 1", "-2 1 1", "1.5 1 1", "1 1 1 1")),
        ({"wfc_span": "9999 9999 9999"}, "wfc_span: .* past the limit of 10,000"),
        ({"wfc_span": "20 20 20"}, "wfc_span: 32,000 variants is past the limit"),
        (HALL | {"wfc_sides": "a b c d"}, "wfc_sides: .* is 4 sockets.* or 6"),
        (HALL | {"wfc_sides": "a / b"}, "wfc_sides: .* is 2 layers"),
        (HALL | {"wfc_top": "a b c"}, "wfc_top: .* is 3 sockets.* or 2"),
        ({"wfc_sides": "a b c d e f"}, "wfc_sides: .*A big tile needs wfc_span"),
        (HALL | {"wfc_symmetry": "X"}, "wfc_symmetry: .*2 x 1 x 1 into 1 x 2 x 1. Use F, N, T, E or I"),
        (HALL | {"wfc_symmetry": "T", "wfc_sides": "a b c a a c"}, "wfc_symmetry: .*correct wfc_sides"),
        (HALL | {"wfc_symmetry": "T", "wfc_top": "a b"}, "wfc_symmetry: .*Use F or E, or correct wfc_top"),
        (HALL | {"wfc_geomorph": "0101"}, "wfc_geomorph: a code is for a tile of one cell"),
    ],
)
def test_wrong_tags_are_refused(tags, message):
    with pytest.raises(InputError, match=f"Tile 'T', {message}"):
        TileSet({"T": tags})


def test_check_looks_at_every_part():
    findings = check(TileSet({"hall": HALL | {"wfc_sides": "air air w> air air air"}, "lawn": {}}))
    assert "'w>' on its +X side joins nothing" in findings[0].text


def test_a_model_refuses_big_tiles():
    with pytest.raises(InputError, match="Samples cannot hold big tiles"):
        AdjacentModel(Sample(np.zeros((2, 2, 1), int), ["hall"]), TileSet({"hall": HALL}))
