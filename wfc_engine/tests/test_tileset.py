"""The compiled rules, judged by moving marks on the tiles' faces through space."""

import itertools
import random

import numpy as np
import pytest

from wfc_engine import Grid, InputError, TileSet, solve

from .matrices import drawn_and_matrix, key, looks_alike, matrix, moves, suffix

SIDE_ANGLES = {"square": range(0, 360, 90), "hex_flat": range(0, 360, 60), "hex_pointy": range(30, 360, 60)}
AXIS_ANGLES = {"square": (90, 0), "hex_flat": (0, 60, 120), "hex_pointy": (30, 90, 150)}
UP = np.array([0, 0, 1.0])
HAND_OFFSETS = {"": 0, ">": 0.2, "<": -0.2}


def in_space(pose, point):
    return np.array([*pose @ point[:2], point[2]])


def outward(angle):
    return in_space(matrix(angle), np.array([0, 1.0, 0]))


class Drawing:
    """A random tile: its tags, and apart from them the marks and lists that the tags stand for."""

    def __init__(self, dice, cell, tiles):
        self.tags, self.marks, self.lists = {}, [], {"wfc_neighbors": [], "wfc_never": []}
        angles = SIDE_ANGLES[cell]
        sides = [self._side(dice, angle) for angle in angles]
        self.tags["wfc_sides"] = " ".join(sides)
        for tag, normal in (("wfc_top", UP), ("wfc_bottom", -UP)):
            move = dice.choice([None, *moves(len(angles))[:: dice.choice([1, 3])]])
            self.tags[tag] = "s" + (suffix(*move) if move else "")
            self.marks.append(("s", normal / 2 + (in_space(matrix(*move), np.array([0.07, 0.2, 0])) if move else 0)))
        names = ["+y", "+x", "-y", "-x"] if cell == "square" else "123456"
        faces = {f"{name}:": [outward(angle)] for name, angle in zip(names, angles, strict=True)}
        faces |= {"+z:": [UP], "-z:": [-UP], "": list(map(outward, angles)), "all:": [*map(outward, angles), UP, -UP]}
        for tag, found in self.lists.items():
            clauses = []
            for head in dice.sample(list(faces), dice.choice([0, 0, 1, 2])):
                named = [(dice.choice(tiles), dice.choice([None, dice.choice(moves(len(angles)))])) for _ in range(3)]
                clauses.append(head + ", ".join(tile + (suffix(*move) if move else "") for tile, move in named))
                found += [(normal, tile, move) for normal in faces[head] for tile, move in named]
            self.tags[tag] = "; ".join(clauses)

    def _side(self, dice, angle):
        labels = [(dice.choice("aab"), dice.choice(["", "", ">", "<"])) for _ in range(dice.choice([1, 1, 2]))]
        for name, hand in labels:
            self.marks.append((name, outward(angle) / 2 + HAND_OFFSETS[hand] * outward(angle + 90)))
        return "|".join(name + hand for name, hand in labels)


@pytest.mark.parametrize("cell", SIDE_ANGLES)
def test_rules_agree_with_geometry(cell):
    dice, sides, joined = random.Random(cell), len(SIDE_ANGLES[cell]), 0
    for _ in range(14):
        tiles = ["a", "b", "c", "copy"]
        drawings = {tile: Drawing(dice, cell, tiles) for tile in "abc"}
        facts = [("a", dice.choice(moves(sides)[1:]), "copy")]
        drawings["a"].tags["wfc_becomes"] = f"{suffix(*facts[0][1])}: copy"
        looks = looks_alike(tiles, facts, sides)
        tags = [(tile, drawing.tags) for tile, drawing in drawings.items()] + [("copy", {})]
        turns = dice.choice([sides, sides, 2, 1])
        kit = TileSet(dict(dice.sample(tags, 4)), turns, mirror=dice.random() < 0.7, cell=cell)
        placed = []
        for tile, pose in map(drawn_and_matrix, kit.variants):
            placed.append(("a", pose @ matrix(*facts[0][1])) if tile == "copy" else (tile, pose))

        def marks(tile, pose, shift, drawings=drawings):
            return {(name, key(in_space(pose, at) + shift + 1e-5)) for name, at in drawings[tile].marks}

        def admitted(tile, pose, step, drawings=drawings, looks=looks, placed=placed):
            """`[variant]`: what the tile's lists let in across `step`."""
            named = {}
            for tag, entries in drawings[tile].lists.items():
                for normal, other, move in entries:
                    if key(in_space(pose, normal)) == key(step):
                        poses = [pose @ matrix(*each) for each in ([move] if move else moves(len(looks) // 8))]
                        named.setdefault(tag, set()).update(looks[other, key(each)] for each in poses)
            only, never = named.get("wfc_neighbors", looks.values()), named.get("wfc_never", ())
            return [(look := looks[other, key(at)]) in only and look not in never for other, at in placed]

        for allowed, step in zip(kit.rules.allowed, [*map(outward, AXIS_ANGLES[cell]), UP], strict=True):
            here, there = ([marks(*each, shift) for each in placed] for shift in (0, step))
            expected = np.array([[bool(near & far) for far in there] for near in here])
            expected &= np.array([admitted(*each, step) for each in placed])
            expected &= np.array([admitted(*each, -step) for each in placed]).T
            assert (allowed == expected).all()
            joined += expected.sum()
    assert joined > 1000


def across(kit, axis, variant):
    return {kit.variants[other] for other in np.flatnonzero(kit.rules.allowed[axis, kit.variants.index(variant)])}


def test_defaults():
    kit = TileSet({"bend": {"wfc_sides": "road road air air"}, "lawn": {}})
    assert kit.variants == ["bend", "bend!90", "bend!180", "bend!270", "lawn", "lawn!90", "lawn!180", "lawn!270"]
    assert across(kit, 0, "bend") == {"bend!180", "bend!270"}
    assert kit.rules.allowed[2].all()


def test_near_misses_do_not_join():
    one = {"wfc_treatment": "missing"}
    kit = TileSet(
        {
            "plain": {"wfc_sides": "wall", "wfc_top": "stair", **one},
            "handed": {"wfc_sides": "wall>", "wfc_bottom": "stair!0", **one},
        }
    )
    assert across(kit, 0, "plain") == {"plain"}
    assert across(kit, 0, "handed") == across(kit, 2, "plain") == set()


def test_a_vertical_socket_has_the_symmetry_of_its_tile():
    kit = TileSet({"post": {"wfc_top": "s!0", "wfc_symmetry": "I"}, "cap": {"wfc_bottom": "s!0"}}, mirror=True)
    assert across(kit, 2, "post") == {"cap", "cap!180", "cap!x0", "cap!x180"}
    assert across(kit, 2, "post!90") == {"cap!90", "cap!270", "cap!x90", "cap!x270"}


def test_a_list_has_the_symmetry_of_its_tile():
    kit = TileSet({"hall": {"wfc_neighbors": "+x: door!0", "wfc_symmetry": "N"}, "door": {}})
    assert across(kit, 0, "hall") == {"door"}
    assert "hall" in across(kit, 0, "door!180")
    assert "hall" not in across(kit, 0, "door")


def test_a_neighbour_list_must_name_its_own_tile():
    kit = TileSet({"sand": {"wfc_neighbors": "sea"}, "sea": {"wfc_neighbors": "sea, sand"}}, rotations=1)
    assert (across(kit, 0, "sand"), across(kit, 0, "sea")) == ({"sea"}, {"sea", "sand"})
    assert across(kit, 2, "sand") == {"sea", "sand"}


@pytest.mark.parametrize("family", [{}, {"wfc_becomes": "!180: back"}])
def test_an_unchanged_tile_stands_for_its_undeclared_turns_in_lists(family):
    kit = TileSet({"wall": {"wfc_neighbors": "+y: door!0"}, "door": {"wfc_treatment": "unchanged", **family}})
    assert across(kit, 0, "wall!90") == {"door"}


@pytest.mark.parametrize("treatment", ["unchanged", "missing"])
def test_a_tile_that_is_not_generated_has_one_variant_as_drawn(treatment):
    kit = TileSet({"t": {"wfc_sides": "a b c b", "wfc_treatment": treatment}}, mirror=True)
    assert kit.variants == ["t"]
    assert (across(kit, 0, "t"), across(kit, 1, "t")) == ({"t"}, set())


def test_every_drawn_tile_is_a_variant_even_outside_the_group():
    kit = TileSet({"left": {"wfc_sides": "a> b c d", "wfc_becomes": "!x0: right; !90: east"}}, rotations=1)
    assert kit.variants == ["left", "right", "east"]
    assert across(kit, 0, "left") == {"right"}


def test_a_weight_is_shared_among_the_variants_of_a_family():
    kit = TileSet({"a": {"wfc_becomes": "!90: b"}, "b": {"wfc_weight": 2}, "c": {"wfc_symmetry": "X"}})
    assert dict(zip(kit.variants, kit.rules.weights, strict=True)) == {
        **dict.fromkeys(["a", "b", "b!90", "b!180"], 0.5),
        "c": 1,
    }


def test_tags_on_a_copy_may_repeat_what_it_inherits():
    first = {"wfc_sides": "a> b c d", "wfc_top": "s!0", "wfc_never": "+x: A!90", "wfc_becomes": "!x90: B"}
    second = {"wfc_sides": "b a< d c", "wfc_top": "s!x90", "wfc_never": "+y: B!270"}
    repeated, inherited = TileSet({"A": first, "B": second}), TileSet({"A": first})
    assert (repeated.rules.allowed == inherited.rules.allowed).all()
    for tag, value in {"wfc_sides": "b a> d c", "wfc_top": "s!90", "wfc_never": "+y: B!90"}.items():
        with pytest.raises(InputError, match=f"'B', {tag}: it disagrees with 'A'"):
            TileSet({"A": first, "B": {**second, tag: value}})


@pytest.mark.parametrize("cell", ["hex_flat", "hex_pointy"])
def test_hexagons_state_symmetry_by_pointing_at_themselves(cell):
    tiles = {"sea": {"wfc_becomes": "!60: sea; !x0: sea"}, "road": {"wfc_sides": "a b b a b b"}}
    tiles["road"]["wfc_becomes"] = "!180: road"
    assert TileSet(tiles, 6, cell=cell).variants == ["sea", "road", "road!60", "road!120"]
    with pytest.raises(InputError, match="1, 2, 3 or 6"):
        TileSet(tiles, 4, cell=cell)
    with pytest.raises(InputError, match=r"'sea', wfc_symmetry.*'!60: sea'"):
        TileSet({"sea": {"wfc_symmetry": "X"}}, 6, cell=cell)


def test_selecting_by_name():
    awkward = ["a, b", "a", "a!90", 'pipe 2"', "\u201cq", "x:y;z", " padded"]
    kit = TileSet({name: {} for name in awkward})
    for number, variant in enumerate(kit.poses):
        if variant.name != variant.tile:
            assert np.flatnonzero(kit.select(variant.name)).tolist() == [number]
    for name in awkward:
        in_quotes = '"{}"'.format(name.replace('"', '""'))
        assert {kit.poses[number].tile for number in np.flatnonzero(kit.select(name))} == {name}
        assert kit.select(f"{in_quotes}!0, {in_quotes}!180").sum() == 2


def test_tiles_that_follow_the_same_rules_are_one_kind():
    tiles = {f"t{n}": {"wfc_sides": "a b a b", "wfc_never": "t0"} for n in range(1500)}
    kit = TileSet(tiles, mirror=True)
    assert (len(kit.variants), kit.rules.table.shape[1]) == (12_000, 4)
    assert len(np.unique(solve(kit.rules, Grid((20, 20, 1)), seed=1).cells)) > 300


def test_too_many_kinds_are_refused():
    tiles = {f"t{n}": {"wfc_sides": f"a{n}> b c d"} for n in range(1251)}
    with pytest.raises(InputError, match="10,008 variants is past the limit of 10,000"):
        TileSet(tiles, mirror=True)


def test_invisible_tiles_and_tiles_switched_off():
    kit = TileSet({"ghost": {"wfc_invisible": 1}, "off": {"wfc_tile": 0, "wfc_sides": "?!"}, "seen": {}}, rotations=1)
    assert list(zip(kit.variants, kit.invisible, strict=True)) == [("ghost", True), ("seen", False)]


def test_the_order_of_tiles_changes_no_rule():
    tiles = {"a": {"wfc_sides": "p> q q p<", "wfc_becomes": "!90: b"}, "b": {"wfc_top": "s!0"}, "c": {"wfc_never": "b"}}
    tables = []
    for order in itertools.permutations(tiles):
        kit = TileSet({name: tiles[name] for name in order}, mirror=True)
        tables.append({(axis, name): across(kit, axis, name) for axis in range(3) for name in kit.variants})
    assert all(table == tables[0] for table in tables)
