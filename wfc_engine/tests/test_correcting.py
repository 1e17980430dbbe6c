"""Forbidding pairs, painting and renaming sockets, and the words that explain tags."""

import random

import numpy as np
import pytest

from wfc_engine import InputError, Rotation, TileSet
from wfc_engine.rotation.group import generated_by
from wfc_engine.tiles.editing.describe import false_symmetry, meaning
from wfc_engine.tiles.editing.pairs import Pair, exact_name, fitting, never_entries, read_variant, why
from wfc_engine.tiles.editing.sockets import painted, renamed

from .matrices import key, matrix, moves

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def edited(tiles, edits):
    return {
        tile: {tag: text for tag, text in (tags | edits.get(tile, {})).items() if text} for tile, tags in tiles.items()
    }


@pytest.mark.parametrize("seed", range(12))
def test_a_forbidden_pair_goes_in_every_turn_and_no_other_pair_does(seed):
    dice, tiles = random.Random(seed), {"A": {"wfc_becomes": "!x90: A2"}, "A2": {}, 'B, "big"': {}, "C": {}}
    tiles[dice.choice(["A", "A2"])]["wfc_never"] = "+z: C"
    kit = TileSet(tiles, mirror=True)
    pair = Pair(dice.randrange(16), dice.randrange(4), dice.randrange(16))
    for tile, face, other in never_entries(kit, pair, any_turn=False):
        tiles[tile]["wfc_never"] = f"{tiles[tile].get('wfc_never', '')}; {kit.cell_shape.face_names[face]}: {other}"
    after = TileSet(tiles, mirror=True)

    def look(variant, move=(0, False)):
        pose = kit.poses[variant]
        drawn = matrix(90, True) if pose.tile == "A2" else np.eye(2)
        return pose.tile[0], key(matrix(*move) @ matrix(pose.rotation.degrees, pose.rotation.mirror) @ drawn)

    expected = set()
    for move in moves(4):
        near, step, far = look(pair.near, move), matrix(*move) @ STEPS[pair.face], look(pair.far, move)
        expected |= {(near, key(step), far), (far, key(-step), near)}
    lost = set()
    for axis, a, b in np.argwhere(kit.rules.allowed != after.rules.allowed):
        lost |= {(look(a), key(np.eye(3)[axis, :2]), look(b)), (look(b), key(-np.eye(3)[axis, :2]), look(a))}
    assert lost == expected


def test_every_variant_reads_back_from_its_exact_name():
    kit = TileSet({"a!90": {}, "a": {"wfc_span": "2 2 1"}, "b (part 2)": {}}, mirror=True)
    assert [read_variant(kit, exact_name(kit, n), 4)[0] for n in range(len(kit.variants))] == list(range(48))
    with pytest.raises(InputError, match=r"not on the tile's \+X side. Use part 2 or 4"):
        read_variant(kit, "a (part 1)", 1)


def test_why_names_the_sockets_and_the_lists():
    tiles = {"A": {"wfc_sides": "a|b", "wfc_neighbors": "B, C"}, "B": {"wfc_sides": "b"}, "D": {}}
    kit = TileSet(tiles | {"C": {"wfc_sides": "a", "wfc_never": "A"}}, rotations=1)
    assert [kit.variants[pair.far] for pair in fitting(kit, 0, 1)] == ["B"]
    itself, allowed, unlike, never = (why(kit, Pair(0, 1, far)) for far in range(4))
    assert allowed == (
        "Allowed: A has 'a|b' on its +X side, and B has 'b' on its -X side. Those join. The wfc_neighbors of A names B."
    )
    assert all(text.startswith("Not allowed") for text in (itself, unlike, never))
    assert ("leaves out A" in itself, "do not join" in unlike, "wfc_never of C names A" in never) == (True,) * 3


@pytest.mark.parametrize(
    ("tags", "name", "face", "socket", "tag", "text"),
    [
        ({}, "T", 1, "Road", "wfc_sides", "air road air air"),
        ({}, "T!90", 1, "road", "wfc_sides", "road air air air"),
        ({}, "T!x0", 1, "w>", "wfc_sides", "air air air w<"),
        ({}, "T!90", 4, "s!90", "wfc_top", "s!0"),
        ({"wfc_symmetry": "T"}, "T", 1, "w>", "wfc_sides", "air w> air w<"),
        ({"wfc_symmetry": "X"}, "T", 1, "road", "wfc_sides", "road"),
        ({"wfc_span": "2 1 2"}, "T (part 4)", 2, "a", "wfc_sides", "air air air air air air / air air air a air air"),
        ({"wfc_span": "2 2 1", "wfc_symmetry": "N"}, "T (part 2)", 5, "a", "wfc_bottom", "air a a air"),
    ],
)
def test_painting_a_face(tags, name, face, socket, tag, text):
    kit = TileSet({"T": tags}, mirror=True)
    assert painted(kit, read_variant(kit, name, face)[0], face, socket) == {"T": {tag: text}}


def test_painting_a_turned_copy_paints_its_family():
    tiles = {"A": {"wfc_sides": "a b c d", "wfc_becomes": "!90: B"}, "B": {}}
    kit = TileSet(tiles)
    after = edited(tiles, painted(kit, kit.variants.index("B"), 0, "new"))
    assert after == {"A": {"wfc_becomes": "!90: B"}, "B": {"wfc_sides": "new a b c"}}


@pytest.mark.parametrize(
    ("old", "new", "sides", "top"),
    [
        ("W", "cliff", "cliff> cliff< cliff|x wall", "cliff!90"),
        ("w>", "cliff<", "cliff< cliff> w|x wall", "w!90"),
        ("w<", "flat", "flat flat w|x wall", "w!90"),
        ("w!0", "s!90", "w> w< w|x wall", "s!180"),
        ("x", "w", "w> w< w wall", "w!90"),
    ],
)
def test_renaming(old, new, sides, top):
    tiles = {"T": {"wfc_sides": "w> w< w|x wall", "wfc_top": "w!90"}}
    assert edited(tiles, renamed(TileSet(tiles), old, new, tiles)) == {"T": {"wfc_sides": sides, "wfc_top": top}}


def test_renaming_reaches_air_that_no_tag_states():
    kit = TileSet({"T": {"wfc_sides": "road"}})
    assert renamed(kit, "air", "sky", ["T"]) == {"T": {"wfc_top": "sky", "wfc_bottom": "sky"}}
    with pytest.raises(InputError, match="Did you mean 'road'"):
        renamed(kit, "raod", "way", ["T"])


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        ({"wfc_becomes": "!x0: NW", "wfc_symmetry": "L"}, "4 variants; mirroring gives NW."),
        ({"wfc_becomes": "!90: SE"}, "4 variants; a quarter turn gives SE; mirrors are off."),
        ({"wfc_symmetry": "X"}, "1 variant; every turn and mirror looks the same."),
        ({"wfc_symmetry": "I"}, "2 variants; a half turn changes nothing; mirroring changes nothing."),
        ({"wfc_span": "2 1", "wfc_treatment": "missing"}, "1 variant of 2 x 1 x 1 cells; it has no other turns."),
    ],
)
def test_tags_in_plain_words(tags, words):
    assert meaning(TileSet({"T": tags}), "T") == words


def test_a_letter_is_false_only_if_it_claims_more_than_the_mesh_has():
    of_mesh = generated_by([Rotation(0, True), Rotation(180)])
    warnings = {each: false_symmetry(TileSet({"T": {"wfc_symmetry": each}}), "T", of_mesh) for each in "FTIXL"}
    assert [letter for letter, text in warnings.items() if text] == ["X", "L"]
    assert warnings["X"].endswith("The mesh's letter is I.")
