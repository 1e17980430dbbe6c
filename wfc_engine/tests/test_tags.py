"""Tags as people type them, and the messages for those that are wrong."""

import random

import numpy as np
import pytest

from wfc_engine import InputError, TileSet, WfcError
from wfc_engine.tiles.tags import tag_name

OTHERS = {
    "Door": {"wfc_sides": "road air wall< 1", "wfc_bottom": "stair!x90"},
    "Big Roof": {"wfc_sides": "wall> road air air"},
    "Caf\u00e9, old": {},
}


def meaning(tags):
    kit = TileSet({"T": tags, **OTHERS}, mirror=True)
    return kit.variants, kit.invisible, kit.rules.weights.tolist(), kit.rules.allowed.tobytes()


@pytest.mark.parametrize(
    ("tag", "plain", "typed"),
    [
        ("wfc_weight", 0.5, ["0.5", "0,5", " .5 ", "5e-1", np.float32(0.5), "\uff10\uff0e\uff15", "0,500"]),
        ("wfc_weight", 2, ["2", 2.0, np.int64(2), "2,0", "+2"]),
        ("wfc_invisible", 1, [True, "1", "TRUE", "yes", 1.0, "1.0", "1,0", np.True_]),
        ("wfc_tile", 0, [False, "0", "False", " off", 0.0, "0.00", "\ufeff0"]),
        (
            "wfc_sides",
            "road air road air",
            ["Road,AIR , road,air", " road\tair\r\nroad\u00a0 air,", "road\u200b air;road;air"],
        ),
        ("wfc_sides", "road road road road", ["road", "ROAD "]),
        ("wfc_sides", "wall> road|air air wall<", ["Wall > road | air air wall <", "wall>,air|road,air,wall<"]),
        ("wfc_sides", "1", [1, 1.0]),
        ("wfc_top", "stair!x90", ["Stair ! X90", "stair!x-270", "stair!x90\u00b0"]),
        ("wfc_symmetry", "X", ["x", " Full"]),
        ("wfc_treatment", "missing", ["MISSING "]),
        ("wfc_neighbors", "Door, Big Roof", ["door,big  roof,", "Door; Big Roof", '"Door"\r\n"Big Roof"']),
        ("wfc_never", "+x: Door; -z: Big Roof", ["+X :Door;\n-Z: Big Roof;", "x: Door\nbottom: Big Roof"]),
        ("wfc_never", "+x: Door, Big Roof", ["+x: Door,\n  Big Roof", "+x:\nDoor, Big Roof", "+x: Door; +x: Big Roof"]),
        ("wfc_never", "-y: Door!90; +y: Door!90", ["\u2212y, + y: Door !90"]),
        ("wfc_never", '"Caf\u00e9, old"', ["\u201cCafe\u0301, old\u201d"]),
        ("wfc_becomes", "!90: B; !x0: C", ["90:B, X0 : C;", "!180: B!90\n!x0: C"]),
    ],
)
def test_spellings_of_a_value_mean_the_same(tag, plain, typed):
    assert meaning({tag: plain}) != meaning({})
    for value in typed:
        assert meaning({tag: value}) == meaning({tag: plain}), value


def test_spellings_of_a_tag_mean_the_same():
    for spelling in ["wfc_neighbours", "WFC_Neighbors ", "wfc-neighbors", "wfc neighbors", "wfcNeighbors"]:
        assert meaning({spelling: "Door"}) == meaning({"wfc_neighbors": "Door"})


def test_blank_tags_and_other_properties_are_passed_over():
    assert meaning({"wfc_sides": " ", "wfc_top": None, "wfc_never": "\ufeff", "cycles": [1], "wfc": {}}) == meaning({})
    assert not any(map(tag_name, ["wfc", "_RNA_UI", "sides", "lod_weight", "top", "ui_tile"]))


@pytest.mark.parametrize(
    ("tag", "value", "mend"),
    [
        ("wfc_wieght", 1, "Did you mean 'wfc_weight'"),
        ("wcf_top", "a", "Did you mean 'wfc_top'"),
        ("sides", "a", "Did you mean 'wfc_sides'"),
        ("wfc_qqqqqqqqqqq", 1, "The tags are wfc_tile"),
        ("wfc_weight", -1, "0 or more"),
        ("wfc_weight", "nan", "0 or more"),
        ("wfc_weight", "1,200", "1.2 or 1200. Write it without the comma"),
        ("wfc_sides", "a b c d.", "bare label"),
        ("wfc_sides", "a\0", "bare label"),
        ("wfc_tile", "maybe", "Use 1 or 0"),
        ("wfc_sides", "a b c", "one for all sides, or 4"),
        ("wfc_sides", ["a", "b", "c", "d"], "one line of text"),
        ("wfc_sides", "['a', 'b', 'c', 'd']", "bare label"),
        ("wfc_sides", "'a b c d'", "bare label"),
        ("wfc_sides", "a!90", "a> and a<"),
        ("wfc_top", "a>", "a!0"),
        ("wfc_top", "a!60", "multiples of 90"),
        ("wfc_top", "flat roof", "no spaces"),
        ("wfc_neighbors", "Dor", "Did you mean 'Door'"),
        ("wfc_neighbors", "Door T", "commas between names: 'Door, T'"),
        ("wfc_neighbors", "Caf\u00e9, old", "double quotes"),
        ("wfc_neighbors", "zzz", "The tiles are T, Door"),
        ("wfc_never", "left: Door", r"Use \+y"),
        ("wfc_never", "+x: Door, -x: Door", "Put ; between"),
        ("wfc_never", '"Door', "Close it"),
        ("wfc_symmetry", "Y", "Use one of"),
        ("wfc_treatment", "mising", "Did you mean 'missing'"),
        ("wfc_becomes", "Door", "!90: Corner SE"),
        ("wfc_becomes", "!90: !90", "names no tile"),
        ("wfc_becomes", "!90: Big Rof", "Did you mean 'Big Roof'"),
        ("wfc_becomes", "!90: B; !90: C", "'B' and 'C' the same tile"),
    ],
)
def test_a_wrong_tag_names_the_tile_the_tag_and_the_mend(tag, value, mend):
    with pytest.raises(InputError, match=f"Tile 'T', {tag}: .*{mend}") as raised:
        meaning({tag: value})
    assert raised.value.tile == "T"


def test_a_symmetry_that_the_sides_contradict():
    with pytest.raises(InputError, match=r"'T', wfc_symmetry: X says .* Use F or T, or correct wfc_sides"):
        meaning({"wfc_sides": "road air air air", "wfc_symmetry": "X"})
    with pytest.raises(InputError, match=r"'T', wfc_becomes: .* !180"):
        meaning({"wfc_sides": "road air air air", "wfc_symmetry": "T", "wfc_becomes": "!180: T"})


def test_two_spellings_of_a_tag_must_agree():
    with pytest.raises(InputError, match="second spelling"):
        meaning({"wfc_neighbors": "Door", "wfc_neighbours": "T"})


def test_fuzzed_tags_raise_only_the_engines_errors():
    dice, compiled = random.Random(0), 0
    examples = {
        "wfc_tile": "1",
        "wfc_weight": "0.5",
        "wfc_sides": "a>|b",
        "wfc_top": "s!x180",
        "wfc_neighbors": '+z: "A"!180, B; A',
        "wfc_never": "all: B!x0",
        "wfc_symmetry": "F",
        "wfc_becomes": "!180: B; !x0: C",
        "wfc_treatment": "missing",
        "wfc_geomorph": "01 10 00 11",
    }
    scraps = [*'!x0916:;,|<>"\u201c \n-+.AB\\\u00b2\u0663\0', "!90", "!60", "!x0", "all", "1e999", "9" * 5000]
    oddities = [None, True, -1, 1e308, 5e-324, float("inf"), 10**400, b"a", [], {}, 1j, np.ones(2)]

    def value(text):
        for _ in range(dice.choice([0, 0, 0, 1, 2])):
            at = dice.randint(0, len(text))
            text = text[:at] + dice.choice(scraps) + text[at + dice.randint(0, 3) :]
        return dice.choice(oddities) if dice.random() < 0.05 else text

    for _ in range(4000):
        tiles = {name: {tag: value(examples[tag]) for tag in dice.sample(list(examples), 2)} for name in "AB"}
        cell, turns = dice.choice([("square", 4), ("square", 1), ("hex_flat", 6), ("hex_pointy", 2)])
        try:
            kit = TileSet(tiles, turns, dice.random() < 0.5, cell)
            compiled += 1
            kit.select(value("A!180, B"))
        except WfcError:
            pass
    assert compiled > 400
