"""Files as people save them. Those that are read here are put together byte by byte, apart from the writers."""

import io
import json
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

from wfc_engine import Border, InputError, WfcError, read_samples
from wfc_engine.formats.csv_maps import read_table, write_table
from wfc_engine.formats.files import read_text, whole
from wfc_engine.formats.png import read_png, write_png
from wfc_engine.formats.tilesets import TileSetFile, read_tile_set
from wfc_engine.formats.vox import read_vox, write_vox

RED, GREEN = "#ff0000", "#00ff00"


def names_in(sample):
    return np.array([*sample.names, ""])[sample.cells]


def solid(sample):
    return {cell: name for cell, name in np.ndenumerate(names_in(sample)) if name != "air"}


def part(name, *fields):
    def packed(field):
        if isinstance(field, dict):
            texts = [text.encode() for pair in field.items() for text in pair]
            return struct.pack("<i", len(field)) + b"".join(struct.pack("<i", len(text)) + text for text in texts)
        return field if isinstance(field, bytes) else struct.pack("<i", field)

    body = b"".join(map(packed, fields))
    return name + struct.pack("<ii", len(body), 0) + body


def vox(*parts, version=150):
    return (
        b"VOX " + struct.pack("<i", version) + b"MAIN" + struct.pack("<ii", 0, sum(map(len, parts))) + b"".join(parts)
    )


BAR = part(b"SIZE", 4, 2, 1) + part(b"XYZI", 2, bytes([0, 0, 0, 1, 3, 1, 0, 2]))
PALETTE = part(b"RGBA", bytes([255, 0, 0, 255, 0, 255, 0, 255]).ljust(1024, b"\0"))


def scene(*frames, hidden=()):
    nodes = part(b"nTRN", 0, {}, 1, -1, -1, 1, {}) + part(
        b"nGRP", 1, {}, len(frames), *range(2, 2 + 2 * len(frames), 2)
    )
    for n, frame in enumerate(frames):
        nodes += part(b"nTRN", 2 + 2 * n, {"_hidden": "1"} if n in hidden else {}, 3 + 2 * n, -1, n, 1, frame)
        nodes += part(b"nSHP", 3 + 2 * n, {}, 1, 0, {})
    return nodes


@pytest.mark.parametrize("version", [150, 200])
def test_vox_with_unknown_chunks_and_several_models(version):
    samples = read_vox(vox(part(b"PACK", 2), BAR, part(b"zzzz", b"???"), BAR, PALETTE, version=version))
    assert [solid(sample) for sample in samples] == [{(0, 0, 0): RED, (3, 1, 0): GREEN}] * 2


def test_vox_without_a_palette_has_the_standard_one():
    indices = [1, 2, 7, 37, 215, 216, 226, 236, 255]
    voxels = b"".join(bytes([x, 0, 0, index]) for x, index in enumerate(indices))
    names = names_in(read_vox(vox(part(b"SIZE", 9, 1, 1), part(b"XYZI", 9, voxels)))[0]).ravel().tolist()
    assert names == ["#ffffff", "#ffffcc", "#ffccff", "#ccffff", "#000033", "#ee0000", "#00ee00", "#0000ee", "#111111"]


def test_vox_scene_graph_moves_turns_and_hides():
    clockwise = str(1 | 0 << 2 | 1 << 5)  # the rows are (0, 1, 0), (-1, 0, 0) and (0, 0, 1)
    frames = {"_t": "0 0 0"}, {"_t": "10 0 3", "_r": clockwise}, {"_t": "99 0 0"}, {"_t": "0 99 0"}
    layer = part(b"LAYR", 3, {"_hidden": "1"}, -1)
    (sample,) = read_vox(vox(BAR, scene(*frames, hidden=[2]), layer, PALETTE))
    assert solid(sample) == {(0, 1, 0): RED, (3, 2, 0): GREEN, (11, 3, 3): RED, (12, 0, 3): GREEN}


def test_vox_past_256_a_side_is_split_and_comes_back_whole():
    cells = np.random.default_rng(0).integers(-1, 3, (301, 259, 2))
    data = write_vox(cells, [(0, 0, 0, 0), (255, 0, 0, 255), (0, 255, 0, 255)])
    sizes = [struct.unpack_from("<3i", piece, 8) for piece in data.split(b"SIZE")[1:]]
    assert sorted(sizes) == [(45, 3, 2), (45, 256, 2), (256, 3, 2), (256, 256, 2)]
    assert (names_in(read_vox(data)[0]) == np.array(["air", RED, GREEN, "air"])[cells]).all()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK\3\4", "not a MagicaVoxel"),
        (vox(BAR, PALETTE)[:-9], "cut off"),
        (vox(part(b"SIZE", 2, 2, 2), part(b"XYZI", 2**29)), "claims"),
        (vox(part(b"SIZE", 2**30, 2**30, 2**30), part(b"XYZI", 0)), "past the limit"),
        (vox(part(b"SIZE", 1, 1, 1), part(b"XYZI", 1, bytes([5, 0, 0, 1]))), "outside"),
        (vox(BAR, scene({"_t": "0 0 0"}, {"_t": "99999 99999 0"})), "past the limit"),
        (vox(BAR, scene({"_r": "0"})), "turn"),
        (vox(BAR, part(b"nGRP", 0, {}, 2, 0, 0)), "loops"),
        (vox(PALETTE), "no model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_cut_off_or_lying_vox_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        read_vox(data)


def png(rows, depth, kind, size=None, **extra):
    def block(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header = block(b"IHDR", struct.pack(">2I5B", *(size or (2, len(rows))), depth, kind, 0, 0, 0))
    pixels = block(b"IDAT", zlib.compress(b"".join(b"\0" + bytes(row) for row in rows)))
    others = b"".join(block(name.encode(), bytes(body)) for name, body in extra.items())
    return b"\x89PNG\r\n\x1a\n" + header + others + pixels + block(b"IEND", b"")


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (png([[255, 0, 0, 0, 255, 0]], 8, 2), [RED, GREEN]),
        (png([[0b01000000]], 1, 3, PLTE=[255, 0, 0, 0, 255, 0], tRNS=[0]), ["air", GREEN]),
        (png([[0x40, 0xFF]], 8, 0), ["#404040", "#ffffff"]),
        (png([[0x40, 0x40, 0xC0, 0xC0]], 16, 0), ["#404040", "#c0c0c0"]),
        (png([[0x40, 0x80, 9, 0]], 8, 4), ["#40404080", "air"]),
        (png([[1, 2, 3, 0, 9, 9, 9, 0]], 8, 6), ["air", "air"]),
        (png([[255, 255, 0, 0, 0, 0, 0, 0, 0x80, 0x80, 0, 0]], 16, 2), [RED, "#008000"]),
    ],
    ids=["rgb", "palette", "grey", "16-bit grey", "grey and alpha", "clear", "16-bit rgb"],
)
def test_kinds_of_png(data, expected):
    assert names_in(read_png(data)).ravel().tolist() == expected


def test_a_png_is_the_right_way_up():
    sample = read_png(png([[255, 0, 0, 0, 0, 0], [0, 0, 0, 0, 255, 0]], 8, 2))
    assert (names_in(sample)[0, 1, 0], names_in(sample)[1, 0, 0]) == (RED, GREEN)
    written = Image.open(io.BytesIO(write_png(sample.cells, list(sample.colours.values()))))
    assert (written.getpixel((0, 0)), written.getpixel((1, 1))) == ((255, 0, 0, 255), (0, 255, 0, 255))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\xff\xd8\xff" * 20, "not a PNG"),
        (png([range(240)] * 9, 8, 2, (80, 9))[:-60], "cut off"),
        (png([[0]], 8, 2, (4000, 4000)), "cannot hold"),
        (png([[0]], 8, 2, (90000, 90000)), "past the limit"),
        (png(np.random.default_rng(0).integers(0, 256, (40, 120), dtype=np.uint8), 8, 2, (40, 40)), "1,600 colours"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_png_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        read_png(data)


@pytest.mark.parametrize(
    "data",
    [
        "sea,café\nsea,\n".encode(),
        "\ufeffsea;café\r\n\r\n;\r\nsea;\r\n".encode(),
        'sep=;\r"sea" ;"café"\rsea;\r'.replace('" ', '"').encode("cp1252"),
        "sea\tcafé\nsea\t\n".encode("utf-16"),
        "sea,café\nSEA,\n".encode(),
        ",sea , café,,\n,sea,,,".encode(),
    ],
)
def test_csv_as_spreadsheets_save_it(data, tmp_path):
    (tmp_path / "map.CSV").write_bytes(data)
    assert names_in(read_samples(tmp_path / "map.CSV")[0])[:, :, 0].tolist() == [["sea", "sea"], ["", "café"]]


def test_a_name_that_looks_like_a_formula_stays_text():
    names = ["=1+1", "@home", "-x", "'=quoted", "a,b", 'say "hi"', "-1", "'tis"]
    data = write_table(np.arange(8).reshape(8, 1, 1), names)
    assert data.decode().startswith("'=1+1,'@home,'-x,''=quoted,")
    assert read_table(data.decode()).names == names


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("My map\na,b\nb,a", "Line 1 has 1 field,"),
        ("\nMy map,\na,b\nb,a", "Line 2 looks like a title"),
        ('a,"b\n', "quotes"),
        (",\n", "empty"),
    ],
)
def test_a_bad_csv_names_the_cause(text, words):
    with pytest.raises(InputError, match=words):
        read_table(text)


def test_a_tile_set_comes_back_as_it_was_saved():
    stated = TileSetFile({"räv": {"wfc_weight": 0.5}}, 2, True, "hex_flat", 4, {"-z": Border(tiles="räv")})
    assert read_tile_set(stated.text()) == stated
    assert json.loads(stated.text())["version"] == 2
    assert read_tile_set('{"tiles": {}, "lawn": {"wfc_sides": "a"}}').tiles.keys() == {"tiles", "lawn"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"tiles": {"a": {}},}', "line 1, column"),
        ('{"tiles": {"a": {}, "a": {"wfc_top": "b"}}}', "'a' stands twice"),
        ('{"version": 3, "tiles": {"a": {}}}', "newer"),
        ('{"rotation": 2, "tiles": {"a": {}}}', "Did you mean 'rotations'"),
        ('{"format": "wfc-result"}', "wfc-result"),
        ('{"borders": {"-z": "a"}, "tiles": {"a": {}}}', "looks like"),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_tile_set_names_the_cause(text, words):
    with pytest.raises(InputError, match=words):
        read_tile_set(text)


def test_the_order_of_a_tile_sets_keys_does_not_matter():
    texts = '{"b": {}, "a": {"wfc_weight": 2}}', '{"a": {"wfc_weight": 2}, "b": {}}'
    assert [read_tile_set(text).compiled().variants[0] for text in texts] == ["a", "a"]
    with pytest.raises(InputError, match="'nan' is not a weight"):
        read_tile_set('{"a": {"wfc_weight": NaN}}').compiled()


def test_damaged_files_give_only_our_own_errors():
    tile_set = TileSetFile({"a": {"wfc_sides": "x> y x< y", "wfc_never": "+x: a!90"}}, borders={"+z": Border("air")})
    chance, refused = np.random.default_rng(1), 0
    for whole_file, read in (
        (vox(BAR, scene({"_t": "1 2 3", "_r": "33"}), part(b"LAYR", 0, {}, -1)), read_vox),
        (png([[0b01000000]], 1, 3, PLTE=[255, 0, 0, 0, 255, 0]), read_png),
        (b'a,"b,c"\r\nb,a\r\n', lambda data: read_table(data.decode("latin-1"))),
        (tile_set.text().encode(), lambda data: read_tile_set(data.decode("latin-1")).compiled()),
    ):
        for _ in range(400):
            data = bytearray(whole_file)
            for place in chance.integers(len(data), size=chance.integers(1, 3)):
                data[place] = chance.choice([0, 1, 255, 34, 48, chance.integers(256)])
            refused += 1
            with suppress(WfcError):
                read(bytes(data))
                refused -= 1
    assert 400 < refused < 1600


def test_a_file_is_read_within_a_limit_and_written_whole_or_not_at_all(tmp_path):
    path = tmp_path / "tiles.json"
    path.write_text("old")
    with pytest.raises(InputError, match="No space left"), whole(path) as draft:
        draft.write_text("ne")
        raise OSError(28, "No space left on device")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]
    with pytest.raises(InputError, match=r"Did you mean 'tiles\.json'"):
        read_text(tmp_path / "tile.json")
    with path.open("wb") as sparse:
        sparse.truncate(300 * 2**20)
    with pytest.raises(InputError, match="300 MB"):
        read_text(path)
