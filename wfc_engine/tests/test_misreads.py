"""Input that could be taken for something else is read as it was meant, or refused with the mend."""

import json
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

from wfc_engine import (
    AdjacentModel,
    Demand,
    Grid,
    InputError,
    Kept,
    OverlappingModel,
    Sample,
    TileRotation,
    TileSet,
    Unsatisfiable,
    Zone,
    anchor,
    check,
    read_samples,
    solve,
)
from wfc_engine.cli import main
from wfc_engine.formats.tilesets import read_tile_set
from wfc_engine.formats.vox import write_vox

ROAD = {"wfc_sides": "road"}


@pytest.mark.parametrize(
    ("document", "names"),
    [
        ({"Tiles": {"a": ROAD, "b": {}}}, "a b"),
        ({" TILES ": {"a": {}}, "Borders": {"Top": {"Socket": "air"}, "-z": None}, "Mirror": "yes"}, "a"),
        ({"tiles": {"a": ROAD}, "borders": {}, "rotations": None, "Geomorph Base": 0}, "a"),
        ({"cell": ROAD, "Tiles": ROAD, "mirror": {}}, "cell Tiles mirror"),
        ({"a": ROAD | {"height": 3, "note": "mine", "game": {"cost": 2}}}, "a"),
    ],
)
def test_a_typed_tile_set_has_the_tiles_that_were_meant(document, names):
    assert list(read_tile_set(json.dumps(document)).tiles) == names.split()


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"tiles": {"a": ROAD, "b": None}}, "'b' is null"),
        ({"tiles": {"b": None}}, "'b' is null"),
        ({"a": ROAD, "b": None}, "'b' is null"),
        ({"tiles": {"a": "road"}}, "Give it its tags"),
        ({"tiles": {}}, "no tiles"),
        ({"a": {}, "borders": {"+x": {"socket": "air"}}}, "inside 'tiles'"),
        ({"a": {}, "border": {"+x": {"socket": "air"}}}, "Did you mean 'borders'"),
        ({"tile": {"a": ROAD}}, "Did you mean 'tiles'"),
        ({"tiles": {"a": ROAD}, "b": ROAD}, "inside 'tiles'"),
        ({"tiles": {"a": ROAD | {"b": ROAD}}}, "braces"),
        ({"a": {"tags": ROAD}}, "braces"),
        *(({"a": {key: 0}}, "'wfc_weight'") for key in ("Weight", " WEIGHT", "weights", "wieght")),
        ({"a": {"Neighbours": "a"}}, "'wfc_neighbors'"),
        ({"tiles": {"a": {}}, "Tiles": {"b": {}}}, "second spelling"),
        ({"tiles": {"a": {}}, "borders": {"top": {"tiles": "a"}, "+z": {"socket": "air"}}}, "second spelling"),
        ({"tiles": {"a": {}}, "constraints": [{"type": "count", "tiles": "a", "most": 1, "Most": 2}]}, "spelling"),
    ],
)
def test_a_tile_set_that_could_be_misread_is_refused(document, words):
    with pytest.raises(InputError, match=words):
        read_tile_set(json.dumps(document)).compiled()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sea,sand\nsea,sand.\nsand,sea", "Line 2 has 'sand.'"),
        ("a,b,Remarks\nb,a,checked\na,a,checked", "Column 3"),
        ("1,a,b\n2,b,a\n3,a,a", "Column 1"),
        ("wall,a,b\nwall,b,a\nwall,a,a", ""),
        ("top,a,b\nwall,b,a\nwall,a,a\nfoot,a,a", ""),
        (".,..,.\n.,#,#\n#,.,.", ""),
    ],
)
def test_what_is_no_part_of_a_csv_map_is_not_learned_as_tiles(text, words, tmp_path):
    (path := tmp_path / "map.csv").write_text(text)
    if words:
        with pytest.raises(InputError, match=words):
            read_samples(path)
    else:
        assert read_samples(path)[0].cells.size == text.count(",") + text.count("\n") + 1


@pytest.mark.parametrize(
    ("depth", "kind", "row", "key"),
    [
        (1, 0, b"\x40", [1]),
        (2, 0, b"\x60", [2]),
        (4, 0, b"\x08", [8]),
        (4, 0, b"\x80", [0]),
        (8, 0, b"\x07\x08", [8]),
        (16, 0, b"\0\0\0\x01", [1]),
        (8, 2, bytes([1, 2, 4, 1, 2, 3]), [1, 2, 3]),
        (16, 2, struct.pack(">6H", 9, 9, 9, 0x8000, 0x4000, 0), [0x8000, 0x4000, 0]),
        (16, 2, struct.pack(">6H", 0, 0, 0, 1, 0, 0), [1, 0, 0]),
        (16, 2, struct.pack(">6H", 0x100, 0, 0, 1, 0, 0), [1, 0, 0]),
    ],
)
def test_a_pngs_colour_key_is_air_and_nothing_else_is(depth, kind, row, key, tmp_path):
    chunks = {
        b"IHDR": struct.pack(">2I5B", 2, 1, depth, kind, 0, 0, 0),
        b"tRNS": struct.pack(f">{len(key)}H", *key),
        b"IDAT": zlib.compress(b"\0" + row),
        b"IEND": b"",
    }
    packed = (struct.pack(f">I{len(d) + 4}sI", len(d), n + d, zlib.crc32(n + d)) for n, d in chunks.items())
    (tmp_path / "key.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(packed))
    (sample,) = read_samples(tmp_path / "key.png")
    assert [sample.names[n] == "air" for n in sample.cells.ravel()] == [False, True]


@pytest.mark.parametrize("output_wraps", [True, False])
@pytest.mark.parametrize("up", [1, 2])
@pytest.mark.parametrize("n", [None, 2, 3])
def test_a_sample_that_wraps_upwards_has_one_ground(n, up, output_wraps):
    soil = np.arange(12) < np.array([2, 2, 2, 7, 7, 7, 4, 4, 4, 2, 2, 2])[:, None]
    sample = Sample(np.expand_dims(soil, 3 - up).astype(int), ["sky", "soil"], (True, up == 1, up == 2))
    model = OverlappingModel(sample, n) if n else AdjacentModel(sample)
    grid = Grid((16, 24, 1) if up == 1 else (16, 1, 24), (True, output_wraps and up == 1, output_wraps and up == 2))
    for seed in range(3):
        found = model.tiles.select("soil")[model.solve(grid, seed, model.ground(grid)).cells].squeeze()
        assert found[:, 0].all()
        assert not (found[:, 1:] & ~found[:, :-1]).any()
        assert not found.all()


def test_add_sockets_adds_nothing_for_tiles_without_any_and_check_says_so():
    sample, grid = Sample([["a", "a", "b", "b", "c", "c"]] * 2), Grid((4, 4, 1))
    tiles = TileSet({name: {} for name in "abc"}, rotations=1)
    model = AdjacentModel(sample, tiles, add_sockets=True)
    assert (model.rules.allowed == AdjacentModel(sample, tiles).rules.allowed).all()
    assert [each.tile for each in model.check(grid) if each.kind == "no_sockets"] == ["a"]
    tagged = AdjacentModel(sample, TileSet(dict.fromkeys("abc", ROAD), rotations=1), add_sockets=True)
    assert tagged.rules.allowed.all()
    assert tagged.check(grid) == []


@pytest.mark.parametrize("learn", [AdjacentModel, lambda sample, tiles: OverlappingModel(sample, 2, tiles)])
def test_check_says_that_a_weight_does_nothing_in_a_learned_model(learn):
    model = learn(Sample([["a", "b"], ["b", "a"]], periodic=True), TileSet({"a": {}, "b": {"wfc_weight": 0}}, 1))
    assert [each.tile for each in model.check(Grid((4, 4, 1))) if "wfc_weight does nothing" in each.text] == ["b"]


@pytest.mark.parametrize("cell", ["square", "hex_flat", "hex_pointy"])
@pytest.mark.parametrize("other", ["square", "hex_flat", "hex_pointy"])
@pytest.mark.parametrize("layers", [1, 2])
def test_tiles_fill_only_their_own_kind_of_cell(cell, other, layers):
    tiles, grid = TileSet({"a": {}}, 1, cell=cell), Grid((4, 4, layers), cell=other)
    sample = Sample(np.full((2, 2, 2), "a"))
    models = [AdjacentModel(sample, cell=cell), *([OverlappingModel(sample, 2)] if cell == "square" else [])]
    uses = [lambda grid: solve(tiles.rules, grid), lambda grid: check(tiles, grid)]
    for use in (*uses, *(model.solve for model in models), *(model.check for model in models)):
        if cell == other:
            assert use(grid) is not None
        else:
            with pytest.raises(InputError, match=other):
                use(grid)


def test_pointy_hexagons_are_learned_as_pointy():
    grid = Grid((6, 6, 1), cell="hex_pointy")
    x, y = np.indices((6, 6))
    # Three colours, of which no two that touch are the same.
    sample = Sample((x - y // 2 - y) % 3)
    with pytest.raises(InputError, match="cell='hex_pointy'"):
        AdjacentModel(sample, TileRotation(6)).solve(grid)
    model = AdjacentModel(sample, TileRotation(6), cell="hex_pointy")
    assert {(a, b) for _, a, b in model.pairs} == {(a, b) for a in range(3) for b in range(3) if a != b}
    assert model.solve(grid).cells.shape == grid.shape


BOTH = np.ones(2, bool)


@pytest.mark.parametrize(
    "candidates",
    [
        None,
        [True, False],
        np.arange(2) == np.indices((4, 4, 1))[0][..., None] % 2,
        np.zeros((4, 4, 1, 2), bool),
        np.ones((3, 3), bool),
        Demand("one", (1, 1, 0), [True, False]),
        [Demand("list", [[[True]]], [0, 1])],
        [Demand("short", (0, 0, 0), BOTH[:1])],
        [Demand("long", (0, 0, 0), np.ones(9, bool))],
        [Demand("flat", (0, 0), BOTH)],
        [Demand("misshapen", np.ones((9, 9, 9), bool), BOTH)],
        [Zone("list", True, [1, 2])],
        [Zone("short", np.ones((4, 4, 1), bool), np.ones(1))],
        [Kept("list", np.full((4, 4, 1), -1).tolist())],
        [Kept("small", np.zeros((2, 2, 1), int))],
        [Kept("unknown", np.full((4, 4, 1), 7))],
        "text",
    ],
)
def test_the_overlapping_model_takes_the_candidates_that_solve_takes(candidates):
    model, grid = OverlappingModel(Sample(np.random.default_rng(0).integers(0, 2, (30, 30))), 2), Grid((4, 4, 1))

    def outcome(run):
        try:
            return run(grid, 0, candidates).cells
        except (InputError, Unsatisfiable) as error:
            return type(error)

    found, plain = outcome(model.solve), outcome(lambda *rest: solve(model.tiles.rules, *rest))
    if isinstance(plain, type):
        assert found is plain
    else:
        forced = np.all([solve(model.tiles.rules, grid, seed, candidates).cells == plain for seed in range(20)], axis=0)
        assert (found == plain)[forced].all()
    assert model.check(grid, anchor(model.tiles, (0, 0, 0), "1")) == []


def test_a_vox_stays_within_magicavoxels_world(tmp_path, capsys):
    assert write_vox(np.zeros((2000, 1, 1), int), [(1, 2, 3, 255)])
    with pytest.raises(InputError, match="2,001 cells along Y"):
        write_vox(np.zeros((1, 2001, 1), int), [(1, 2, 3, 255)])
    (tmp_path / "a.json").write_text('{"a": {}}')
    outs = ["--out", str(tmp_path / "b.json"), "--out", str(tmp_path / "b.vox")]
    assert main(["generate", str(tmp_path / "a.json"), "--size", "2001", "1", "1", *outs]) == 2
    assert "2,000" in capsys.readouterr().err
    assert not (tmp_path / "b.json").exists()


def command(folder, *arguments, **options):
    (folder / "a.json").write_text(json.dumps({"Стена": {"wfc_sides": "стена>"}, "b": {}}))
    words = [sys.executable, "-m", "wfc_engine", arguments[0], folder / "a.json", *arguments[1:]]
    return subprocess.run(words, stderr=subprocess.PIPE, cwd=Path(__file__).parents[2], check=False, **options)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize("line", ["check", "generate --out -", "generate --seeds 1..2 --out FOLDER/{seed}.json"])
def test_a_full_standard_output_is_one_line_of_error(line, tmp_path):
    with Path("/dev/full").open("w") as full:
        run = command(tmp_path, *(word.replace("FOLDER", str(tmp_path)) for word in line.split()), stdout=full)
    assert (run.returncode, run.stderr.count(b"\n"), b"free space" in run.stderr) == (2, 1, True)


def test_any_name_can_be_piped_in_any_encoding(tmp_path):
    run = command(tmp_path, "check", stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert run.returncode == 0
    assert "Стена" in run.stdout.decode("unicode_escape")


@pytest.mark.parametrize("more", [[], ["--skip-existing"], ["--seeds", "1"]])
def test_an_overlong_name_is_refused(more, tmp_path, capsys):
    (tmp_path / "a.json").write_text('{"a": {}}')
    assert main(["generate", str(tmp_path / "a.json"), "--out", str(tmp_path / f"{'x' * 300}.json"), *more]) == 2
    assert "too long" in capsys.readouterr().err
