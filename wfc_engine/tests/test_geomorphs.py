"""Geomorphs, judged by where their ports lie in space."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest

from wfc_engine import Entrance, Geomorph, Grid, InputError, Rotation, TileSet, coverage, sealed_border, solve
from wfc_engine.geomorphs.coverage import missing_codes
from wfc_engine.geomorphs.kinds import starter_codes
from wfc_engine.geomorphs.starter_meshes import starter_mesh
from wfc_engine.tiles.geomorph_codes import code_in_name

from .matrices import drawn_and_matrix, key, matrix, moves

pytestmark = pytest.mark.slow

DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUV"
# Along the +Y side of a tile 100 wide, from its middle; the most significant bit first.
PORTS = {2: [(-25, 25)], 4: [(-25,), (25,)], 8: [(-25,), (0,), (25,)], 32: [(-40,), (-25,), (0,), (25,), (40,)]}
STEPS = {"+y": (0, 100), "+x": (100, 0), "-y": (0, -100), "-x": (-100, 0)}
SIX = ["0000", "0001", "0011", "0101", "0111", "1111"]


def ports(code, base, pose=((1, 0), (0, 1)), shift=(0, 0)):
    return frozenset(
        tuple(np.rint(pose @ matrix(90 * side) @ (along, 50) + shift).astype(int).tolist())
        for side, digit in enumerate(code)
        for place, offsets in enumerate(reversed(PORTS[base]))
        for along in offsets
        if int(digit, 32) >> place & 1
    )


def all_codes(digits):
    return list(map("".join, itertools.product(digits, repeat=4)))


def random_codes(base, count):
    dice = random.Random(base)
    return ["".join(dice.choices(DIGITS[:base], k=4)) for _ in range(count)]


def library(codes, **arguments):
    return TileSet({f"{code} {n}": {"wfc_geomorph": code} for n, code in enumerate(codes)}, **arguments)


def loose_ports(kit, base, cells):
    """The open ports that meet no other, and how many ports there are."""
    found = Counter()
    for (x, y, _), variant in np.ndenumerate(cells):
        if variant >= 0:
            tile, pose = drawn_and_matrix(kit.variants[variant])
            found.update(ports(tile[:4], base, pose, (100 * x, 100 * y)))
    return {port for port, count in found.items() if count != 2}, len(found)


def test_the_examples_in_the_manual():
    assert Geomorph("0111", base=2).rotate(Rotation(90)).code == "1011"
    assert Geomorph("2000", 4).rotate(Rotation(0, True)).code == "1000"
    assert Geomorph("0100", 4).rotate(Rotation(180)).code == "0001"
    assert [Geomorph(code).kind for code in SIX] == ["sealed", "cave", "corner", "tunnel", "edge", "standard"]
    assert (Geomorph("1011").kind, Geomorph("0302").kind) == ("edge", "tunnel")
    assert Geomorph("1011").canonical() == (Geomorph("0111"), Rotation(270))


@pytest.mark.parametrize("base", PORTS)
def test_turning_joining_and_the_canonical_code_agree_with_geometry(base):
    codes = random_codes(base, 25)
    for code, other in zip(codes, codes[::-1], strict=True):
        geomorph = Geomorph(code, base)
        turned = [geomorph.rotate(Rotation(*move)).code for move in moves(4)]
        assert [ports(each, base) for each in turned] == [ports(code, base, matrix(*move)) for move in moves(4)]
        for mirror in (False, True):
            least, move = geomorph.canonical(mirror)
            assert least.code == min(turned[: 8 if mirror else 4]) == geomorph.rotate(move).code
        for near, (side, step) in itertools.product([other, *turned], STEPS.items()):
            unmet = ports(code, base) ^ ports(near, base, shift=step)
            assert geomorph.joins(Geomorph(near, base), side) == all(np.dot(port, step) != 5000 for port in unmet)


@pytest.mark.parametrize(("base", "counts"), {2: (6, 6), 4: (70, 43), 8: (1044, 570), 32: (262_416, 131_976)}.items())
def test_counts_agree_with_enumeration(base, counts):
    assert (Geomorph.count(base), Geomorph.count(base, mirror=True)) == counts
    # A code is a ring of bits: a turn shifts it by one side, and a mirror reads it backwards.
    width = base.bit_length() - 1
    rings = np.arange(base**4)
    backwards = sum((rings >> bit & 1) << (4 * width - 1 - bit) for bit in range(4 * width))
    for turns, mirror in [(4, False), (4, True), (2, False)]:
        shifts = range(0, 4 * width, 4 * width // turns)
        images = [(r << s | r >> (4 * width - s)) % base**4 for r in (rings, backwards)[: 1 + mirror] for s in shifts]
        least = np.flatnonzero(np.min(images, axis=0) == rings)
        assert Geomorph.count(base, mirror, turns) == len(least)
        if base < 32:
            assert [int(each.code, base) for each in starter_codes(base, "", mirror, turns)] == least.tolist()


@pytest.mark.parametrize(
    ("code", "base", "typed"),
    [
        ("0101", 2, [101, 101.0, "101", "101.0", np.int64(101), " 0101 ", "0 1 0 1", "0,1,0,1", "'0101"]),
        ("0000", 2, [0, "0"]),
        ("2000", 4, ["10 00 00 00", "10,00,00,00", "10000000", "\uff12000"]),
        ("5070", 8, ["101 000 111 000", "5-0-7-0"]),
        ("A0V4", 32, ["a0v4", "01010 00000 11111 00100"]),
        ("1E10", 32, ["1e10"]),
    ],
)
def test_spellings_of_a_code(code, base, typed):
    for each in typed:
        assert Geomorph(each) == Geomorph(each, base) == Geomorph(code, base)
        assert TileSet({"t": {"wfc_geomorph": each}}).geomorphs == {"t": Geomorph(code, base)}


def test_both_ports_typed_out_are_base_two_as_well():
    assert Geomorph("11 00 11 00", 2).code == "1010"


@pytest.mark.parametrize(
    "code", ["", "01011", "01W1", "A0A", -101, 1.5, None, True, "10 00 00", "10 000 0 00", [0] * 4]
)
def test_what_is_not_a_code(code):
    with pytest.raises(InputError, match="Give four digits"):
        Geomorph(code)


@pytest.mark.parametrize(
    ("tiles", "arguments", "message"),
    [
        ({"t": {"wfc_geomorph": "0303"}}, {"geomorph_base": 2}, "'t', wfc_geomorph: The digit 3 .* Use base 4"),
        ({"t": {"wfc_geomorph": "0303"}, "u": {"wfc_geomorph": 5}}, {"geomorph_base": 2}, "Use base 8"),
        ({"t": {"wfc_geomorph": "10 00 00 00"}, "u": {"wfc_geomorph": 5}}, {}, "'t'.* base 4, but the base is 8"),
        ({"t": {"wfc_geomorph": "0101"}}, {"geomorph_base": 16}, "2, 4, 8 or 32"),
        ({"t": {"wfc_geomorph": "0101", "wfc_sides": "a"}}, {}, "Delete one"),
        ({"t": {"wfc_geomorph": "0101"}}, {"cell": "hex_flat", "rotations": 6}, "six sockets in wfc_sides"),
        ({"t": {"wfc_geomorph": "2000", "wfc_symmetry": "T"}}, {}, "correct wfc_geomorph"),
        ({"t": {"wfc_geomorph": 111, "wfc_becomes": "!90: u"}, "u": {"wfc_geomorph": 1110}}, {}, "'u', wfc_geomorph"),
    ],
)
def test_wrong_codes_in_a_tile_set(tiles, arguments, message):
    with pytest.raises(InputError, match=message):
        TileSet(tiles, **arguments)


def test_names_that_are_codes():
    names = ["0111", "0303.001", "0a0a", "AAAA", "10 00 00 00", "101", "Cave", "old2", "Tiles", "1.00", "0111 copy"]
    assert [name for name in names if code_in_name(name)] == names[:5]
    assert (code_in_name("0303.001"), code_in_name("VVVV", 32)) == ("0303", "VVVV")


def test_only_a_symmetry_merges_the_variants_of_a_symmetric_code():
    assert len(library(["3333"], mirror=True).variants) == 8
    assert TileSet({"t": {"wfc_geomorph": "3333", "wfc_symmetry": "X"}}, mirror=True).variants == ["t"]


@pytest.mark.parametrize(("base", "sides"), [(2, ""), (4, ""), (8, ""), (32, "A 3")])
def test_every_port_meets_a_port_on_a_sealed_map(base, sides):
    kit = library([each.code for each in starter_codes(base, sides)], mirror=True, geomorph_base=base)
    mask = np.random.default_rng(base).random((9, 8)) < 0.9
    for grid in (Grid((9, 8, 1)), Grid((9, 8, 1), mask=mask)):
        loose, count = loose_ports(kit, base, solve(kit.rules, grid, 1, sealed_border(kit, grid)).cells)
        assert not loose
        assert count > 50


def test_entrances_are_the_only_ways_out():
    kit, grid = library(all_codes("0123"), mirror=True), Grid((7, 5, 1))
    entrances = [Entrance("-y", digit="2"), Entrance("+X", 0, digit="01"), Entrance("+y", 6)]
    loose, _ = loose_ports(kit, 4, solve(kit.rules, grid, 2, sealed_border(kit, grid, entrances)).cells)
    assert {(325, -50), (650, -25)} < loose <= {(325, -50), (650, -25), (575, 450), (625, 450)}


def test_an_entrance_follows_the_mask():
    grid = Grid((3, 4, 1), mask=[[1, 1, 1, 1], [0, 0, 1, 1], [1, 1, 1, 1]])
    assert sealed_border(library(SIX), grid, [Entrance("-y")], sides=[])[0].where == (1, 2, 0)


@pytest.mark.parametrize(
    ("codes", "entrance", "message"),
    [
        (SIX, Entrance("+y", 4), "x = 4, outside the grid. Use 0 to 3"),
        (SIX, Entrance("+x"), "it wraps"),
        (SIX, Entrance("north"), r"Use \+y"),
        (SIX, Entrance("+y", digit="3"), "from 0 to 1"),
        (["0000"], Entrance("+y"), "No tile is open"),
        (["1111"], Entrance("+y"), "No tile has a closed side"),
    ],
)
def test_borders_that_cannot_be_made(codes, entrance, message):
    with pytest.raises(InputError, match=message):
        sealed_border(library(codes), Grid((4, 4, 1), periodic=(True, False)), [entrance])


def test_a_kit_without_codes_has_no_sealed_border():
    assert sealed_border(TileSet({"t": {}}), Grid((2, 2, 1))) == []


def test_a_large_library_is_as_few_kinds_as_its_codes_and_is_picked_by_weight():
    tiles = {f"{SIX[n % 6]} {n}": {"wfc_geomorph": SIX[n % 6], "wfc_weight": 1 + 3 * (n >= 252)} for n in range(504)}
    kit, grid = TileSet(tiles, mirror=True), Grid((50, 50, 1))
    assert kit.rules.table.shape[1] == 16
    cells = solve(kit.rules, grid, 1, sealed_border(kit, grid)).cells
    assert 0.76 < np.mean([int(kit.poses[variant].tile[5:]) >= 252 for variant in cells.ravel()]) < 0.84


def test_all_codes_of_base_eight():
    kit, grid = library(all_codes("01234567"), mirror=True), Grid((12, 12, 1))
    assert (len(kit.variants), kit.rules.table.shape[1]) == (32_768, 4096)
    assert not loose_ports(kit, 8, solve(kit.rules, grid, 1, sealed_border(kit, grid)).cells)[0]


def test_coverage_ranks_what_the_library_calls_for_most():
    kit = library(["3333"] * 5 + ["0333"], mirror=True)
    findings = coverage(kit, most=3)
    assert findings[0].text == "The library has 2 of the 43 kinds in base 4."
    assert [each.kind for each in findings[1:]] == ["blocks_border", *["missing"] * 3, "missing_rare", "missing_unused"]
    assert findings[2].text.startswith("Missing 0033 (corner)")
    assert [each.code for each in missing_codes(kit, every_side=False)] == ["0033", "0303", "0003", "0000"]


def test_coverage_finds_a_side_that_nothing_joins():
    lonely = [each for each in coverage(library(["0001", "0000"], geomorph_base=4)) if each.kind == "no_partner"]
    assert [(each.tile, "with 2 on" in each.text) for each in lonely] == [("0001 0", True)]


@pytest.mark.parametrize(("base", "turns", "mirror"), [(2, 1, False), (4, 4, False), (4, 2, True), (8, 4, True)])
def test_the_missing_codes_complete_a_library(base, turns, mirror):
    arguments = {"rotations": turns, "mirror": mirror, "geomorph_base": base}
    codes = random_codes(base, 7)
    missing = [each.code for each in missing_codes(library(codes, **arguments))]
    poses = [matrix(*move) for move in moves(turns, mirror)]
    had = {frozenset(ports(code, base, pose) for pose in poses) for code in codes}
    assert len(had) + len(missing) == Geomorph.count(base, mirror, turns)
    assert [each.kind for each in coverage(library(codes + missing, **arguments))] == ["coverage"]


def test_coverage_counts_inherited_codes_and_not_missing_turns_or_weightless_tiles():
    tiles = {
        "a": {"wfc_becomes": "!90: b", "wfc_treatment": "missing"},
        "b": {"wfc_geomorph": "0101"},
        "c": {"wfc_geomorph": "0011", "wfc_treatment": "missing"},
        "d": {"wfc_geomorph": "1111", "wfc_weight": 0},
    }
    assert {each.code for each in missing_codes(TileSet(tiles))} == set(SIX) - {"0101"}


def test_base_32_keeps_to_the_sides_that_are_listed_or_used():
    assert [each.code for each in starter_codes(32, "a")] == [code.replace("1", "A") for code in SIX]
    assert starter_codes(32, "10000") == starter_codes(32, "1, G")
    assert len(missing_codes(library(["AAAA"]))) == 5
    assert "1 of the 262,416" in coverage(library(["AAAA"]))[0].text
    with pytest.raises(InputError, match="List the side digits"):
        starter_codes(32)
    with pytest.raises(InputError, match="limit of 10,000"):
        starter_codes(32, "1 2 3 5 6")


def heights_from_above(mesh):
    """`[x, y]`: the highest face over the middle of each of 20 x 20 squares, on a tile 100 wide."""
    corners, middles = mesh.vertices[mesh.quads], np.arange(-47.5, 50, 5)
    low, high = corners.min(axis=1), corners.max(axis=1)
    over_x, over_y = ((low[:, axis, None] < middles) & (middles < high[:, axis, None]) for axis in (0, 1))
    return (over_x[:, :, None] * over_y[:, None, :] * high[:, 2, None, None]).max(axis=0)


@pytest.mark.parametrize("base", PORTS)
def test_starter_meshes_are_open_at_their_ports_alone_and_join_them_all(base):
    codes = [each.code for each in starter_codes(base)] if base < 8 else random_codes(base, 80)
    for variety, code in enumerate(codes):
        mesh = starter_mesh(Geomorph(code, base), (100, 100, 100), variety)
        assert key([mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)[[0, 1, 0]]]) == key([-50, -50, 0, 50, 50, 50])
        floor = {(5 * x - 47.5, 5 * y - 47.5) for x, y in np.argwhere(np.isclose(heights_from_above(mesh), 2)).tolist()}
        doorways = {(x + dx, y + dy) for x, y in ports(code, base) for dx in (-2.5, 2.5) for dy in (-2.5, 2.5)}
        at_edge = {square for square in floor if 47.5 in map(abs, square)}
        assert at_edge == {square for square in doorways if max(map(abs, square)) < 50}
        walked = sorted(at_edge)[:1]
        floor -= set(walked)
        for x, y in walked:
            beside = floor & {(x + 5, y), (x - 5, y), (x, y + 5), (x, y - 5)}
            walked += beside
            floor -= beside
        assert not floor


def test_starter_meshes_face_outwards_and_fit_a_low_cell():
    mesh = starter_mesh(Geomorph("5270"), (100, 100, 4))
    assert 2 < mesh.vertices[:, 2].max() <= 4
    corners = mesh.vertices[mesh.quads]
    areas = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2
    # By the divergence theorem, each axis gives the volume.
    volumes = (corners.mean(axis=1) * areas).sum(axis=0)
    assert volumes == pytest.approx([heights_from_above(mesh).sum() * 25] * 3, rel=0.03)
