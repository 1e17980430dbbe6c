"""Whatever is in a file, the command ends with one of its statuses. Tags and damaged bytes have tests of their own."""

import copy
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from wfc_engine import Geomorph, Rotation, TileSet, WfcError
from wfc_engine.cli import main
from wfc_engine.formats.results import read_result

pytestmark = pytest.mark.slow

DOCUMENT = {
    "format": "wfc-tileset",
    "version": 1,
    "rotations": 4,
    "mirror": True,
    "cell": "square",
    "geomorph_base": 0,
    "borders": {"-z": {"tiles": "lawn, road, hall"}, "+x": {"socket": "grass"}},
    "tiles": {
        "lawn": {"wfc_sides": "grass", "wfc_weight": 2, "wfc_symmetry": "X"},
        "road": {"wfc_sides": "road grass road grass", "wfc_never": "+x: hall"},
        "hall": {"wfc_span": "2 1 1", "wfc_sides": "grass"},
    },
    "constraints": [
        {"type": "connected", "tiles": "lawn, road", "sockets": "grass, road", "cells": [[0, 0, 0]]},
        {"type": "count", "tiles": "hall", "most": "50%"},
        {"type": "separation", "tiles": "hall", "distance": 2},
        {"type": "longest_run", "tiles": "road", "most": 3},
    ],
}
ODDITIES = [None, True, -1, 0, 2.5, 1e308, 10**30, float("nan"), "", " ", "lawn", "\ud800", "\0", "9" * 5000]
ODDITIES += [[], [[]], [None], [0, 0], [[1e9, 0, 0]], ["lawn"], {}, {"": {}}, {"tiles": 1}, "hex_flat", "1 1 9"]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoilt(document, dice):
    holder, key = dice.choice(list(places(document := copy.deepcopy(document))))
    odd = copy.deepcopy(dice.choice(ODDITIES))
    if isinstance(holder, dict) and isinstance(odd, str) and dice.random() < 0.3:
        holder[odd] = holder.pop(key)
    else:
        holder[key] = odd
    return document


def run(document, out="a.json"):
    Path("tiles.json").write_text(json.dumps(document))
    return main(["generate", "tiles.json", "--size", "3", "3", "1", "--time-limit", "2", "--out", out])


def test_a_tile_set_with_odd_values(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert run(DOCUMENT) == 0
    dice, statuses = random.Random(0), []
    for _ in range(500):
        statuses.append(run(spoilt(DOCUMENT, dice), dice.choice(["a.json", "a.csv", "a.vox"])))
    assert set(statuses) <= {0, 2, 3, 4}
    assert min(statuses.count(0), statuses.count(2)) > 20


def test_a_result_with_odd_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(DOCUMENT) == 0
    result, kit = json.loads(Path("a.json").read_text()), TileSet(DOCUMENT["tiles"], 4, True)
    dice, read = random.Random(0), 0
    for _ in range(2000):
        with suppress(WfcError):
            read += read_result(json.dumps(spoilt(result, dice)), kit)[1].max() < len(kit.variants)
    assert 100 < read < 1900


def test_odd_codes():
    dice, read = random.Random(0), 0
    scraps = [*"0000111123789AVWaz -_,.!\n\0\u0663\u00b2\uff11\u0131\u00df", "10 ", "00 ", "0" * 5000]
    for _ in range(3000):
        code = "".join(dice.choices(scraps, k=dice.choice([0, 1, 4, 4, 4, 5, 8])))
        given = dice.choice([code] * 9 + ODDITIES[:8]), dice.choice([0, 0, 0, 2, 4, 8, 32, 3, -1, None, "4", 2.5])
        with suppress(WfcError):
            TileSet({"a": {"wfc_geomorph": given[0]}}, geomorph_base=given[1])
        with suppress(WfcError):
            assert Geomorph(*given).rotate(Rotation(180)).rotate(Rotation(180)) == Geomorph(*given)
            read += 1
    assert read > 50


@pytest.mark.parametrize("tag", ["wfc_weight", "wfc_sides", "wfc_neighbors", "wfc_span", "wfc_geomorph", "wfc_becomes"])
def test_text_is_never_run(tag, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('ran','w')"
    run({code: {tag: code}})
    assert run({code: {}}, "{seed.__class__}.json") == 0
    assert sorted(path.name for path in tmp_path.iterdir() if path.name != "a.json") == [
        "tiles.json",
        "{seed.__class__}.json",
    ]
