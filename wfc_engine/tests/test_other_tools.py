"""Files from other tools: the original WFC's XML, Tiled's maps, tables in layers, and MagicaVoxel's materials."""

import base64
import gzip
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from wfc_engine import (
    AdjacentModel,
    Grid,
    InputError,
    Sample,
    TileRotation,
    TileSet,
    read_samples,
    read_tiles,
    write_cells,
)
from wfc_engine.base.colours import finish_of
from wfc_engine.cli import main
from wfc_engine.formats.vox import read_vox, read_vox_models
from wfc_engine.formats.vox_chunks import chunk
from wfc_engine.formats.vox_materials import shading_of
from wfc_engine.formats.xml_tile_sets import with_listed_pairs
from wfc_engine.samples.voxel_tiles import tag_voxel_tiles

PIPES = """<set><tiles><tile name="bend" symmetry="L"/><tile name="line" symmetry="I" weight="0.5"/>
<tile name="flag" symmetry="F"/><tile name="empty"/></tiles><neighbors>
<neighbor left="bend" right="bend 1"/><neighbor left="bend" right="line"/><neighbor left="line" right="line"/>
<neighbor left="bend 1" right="empty"/><neighbor left="line 1" right="empty"/><neighbor left="empty" right="empty"/>
<neighbor left="flag 5" right="empty"/></neighbors>
<subsets><subset name="No Flags"><tile name="bend"/><tile name="line"/><tile name="empty"/></subset></subsets></set>"""
DRAWN = {
    "bend": [".#.", ".##", "..."],
    "line": ["...", "###", "..."],
    "flag": ["oo.", "o..", "o.."],
    "empty": ["..."] * 3,
}
H, V, D = 1 << 31, 1 << 30, 1 << 29


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def picture(name, number=0):
    """As the original numbers them: turns anticlockwise, then the same mirrored."""
    turned = np.rot90(np.array([list(row) for row in DRAWN[name]]), number % 4)
    return turned[:, ::-1] if number > 3 else turned


def test_xml_gives_the_pairs_of_its_pictures_in_every_turn():
    Path("pipes.xml").write_text(PIPES)
    expected = set()
    for pair in ElementTree.fromstring(PIPES).iter("neighbor"):
        both = np.hstack(
            [picture(name, int(n or 0)) for name, _, n in (pair.get(k).partition(" ") for k in pair.attrib)]
        )
        expected |= {each.tobytes() for each in (both, both[::-1], both[:, ::-1], both[::-1, ::-1])}
    kit = read_tiles("pipes.xml")
    seen = [
        np.rot90(picture(p.tile)[:, :: -1 if p.rotation.mirror else 1], -p.rotation.degrees // 90) for p in kit.poses
    ]
    assert {np.hstack([seen[a], seen[b]]).tobytes() for a, b in np.argwhere(kit.rules.allowed[0])} == expected
    assert set(kit.rules.weights[kit.select("line")] / kit.rules.weights[kit.select("bend")][0]) == {0.5}
    assert sorted(read_tiles("pipes.xml", "no flags").tags) == ["bend", "empty", "line"]


def test_xml_is_drawn_with_its_pictures():
    images = pytest.importorskip("PIL.Image")
    Path("pipes.xml").write_text(PIPES)
    Path("pipes").mkdir()
    for name in DRAWN:
        images.fromarray(np.uint8(255 * (picture(name) == "#"))).save(f"pipes/{name}.png")
    assert main(["generate", "pipes.xml", "--subset", "No Flags", "--wrap", "xy", "--out", "out.png"]) == 0
    pipe = np.array(images.open("out.png").convert("L")) > 0
    assert pipe.shape == (30, 30) and pipe.any()
    assert (sum(np.roll(pipe, by, axis).astype(int) for by in (1, -1) for axis in (0, 1))[pipe] == 2).all()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PIPES[:90], "cut off"),
        (PIPES.replace('right="line"', 'right="lien"'), "Did you mean 'line'"),
        (PIPES.replace("flag 5", "flag 9"), "0 to 7"),
        (PIPES.replace("0.5", "heavy"), "weight of 'line'"),
        ('<!DOCTYPE set [<!ENTITY a "aa">]><set/>', "entities"),
        ("<samples/>", "<samples>"),
    ],
)
def test_bad_xml_names_the_cause(text, words):
    Path("bad.xml").write_text(text)
    with pytest.raises(InputError, match=words):
        read_tiles("bad.xml")


def tmx(data, attributes='orientation="orthogonal"', size='width="3" height="2"'):
    layers = "".join(f'<layer name="L{n}" {size}>{each}</layer>' for n, each in enumerate(data))
    Path("map.tmx").write_text(f'<map {attributes} {size}><tileset firstgid="1" source="art/set.tsx"/>{layers}</map>')
    return "map.tmx"


def as_csv(numbers):
    return f'<data encoding="csv">{",".join(map(str, numbers))}</data>'


def as_base64(numbers, compression=""):
    raw = np.array(numbers, "<u4").tobytes()
    packed = {"": raw, "zlib": zlib.compress(raw), "gzip": gzip.compress(raw)}[compression]
    return f'<data encoding="base64" compression="{compression}">\n {base64.b64encode(packed).decode()}\n</data>'


def names_in(sample):
    return np.array([*sample.names, ""])[sample.cells]


def test_every_encoding_reads_alike_and_flips_are_turns():
    numbers = [1, 2 | H, 2 | V, 0, 2 | D | H, 2 | H | V]
    tiles = "<data>" + "".join(f'<tile gid="{n}"/>' if n else "<tile/>" for n in numbers) + "</data>"
    for data in (as_csv(numbers), tiles, *(as_base64(numbers, each) for each in ("", "zlib", "gzip"))):
        found = names_in(read_samples(tmx([data]))[0])[:, ::-1, 0].T.tolist()
        assert found == [["1", "2!x0", "2!x180"], ["air", "2!90", "2!180"]]


def test_a_result_is_written_with_the_same_tile_set_and_layers():
    tmx([as_csv([1, 1, 2 | H, 1, 1, 2 | H]), as_csv([0, 0, 7, 0, 0, 7])])
    line = "generate map.tmx --size 3 5 2 --anchor 2 0 1 7 --out out/new.tmx"
    assert main(line.split()) == 0
    root = ElementTree.parse("out/new.tmx").getroot()
    assert root.find("tileset").attrib == {"firstgid": "1", "source": "../art/set.tsx"}
    rows = [layer.find("data").text.split()[-1] for layer in root.iter("layer")]
    assert rows == [f"1,1,{2 | H}", "0,0,7"] and [layer.get("name") for layer in root.iter("layer")] == ["L0", "L1"]


def test_turned_maps_turn_their_tiles():
    model = AdjacentModel(read_samples(tmx([as_csv([1, 2, 0] * 2)])), TileRotation(4))
    assert (1, model.tiles.variants.index("1!270"), model.tiles.variants.index("2!270")) in model.pairs


@pytest.mark.parametrize(
    ("axis", "index", "height"), [(a, i, h) for a in "xy" for i in ("odd", "even") for h in (3, 4)]
)
def test_hexagons_keep_their_neighbours(axis, index, height):
    def touching(path):
        root = ElementTree.parse(path).getroot()
        numbers = np.array(root.find("layer/data").text.split(","), int).reshape(int(root.get("height")), -1)
        at = np.array(np.nonzero(numbers)[::-1], float)
        main_axis = "xy".index(root.get("staggeraxis"))
        at[1 - main_axis] += (at[main_axis] % 2 == (root.get("staggerindex") == "odd")) / 2
        at[main_axis] *= 0.75**0.5
        steps, held = (at[:, :, None] - at[:, None]).round(3), numbers[numbers > 0]
        return {(held[a], held[b], *steps[:, a, b]) for a, b in np.argwhere(abs(np.hypot(*steps) - 1) < 0.01)}

    hexagons = f'orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}"'
    model = AdjacentModel(
        sample := read_samples(tmx([as_csv(range(1, 3 * height + 1))], hexagons, f'width="3" height="{height}"'))[0]
    )
    cells = np.array([*map(model.tiles.variants.index, sample.names), -1])[sample.cells]
    write_cells("again.tmx", cells, model)
    assert touching("again.tmx") == touching("map.tmx")
    assert 2 * len(model.pairs) == len(touching("map.tmx"))
    assert {(int(model.tiles.variants[a]), int(model.tiles.variants[b])) for _, a, b in model.pairs} <= {
        each[:2] for each in touching("map.tmx")
    }


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([as_csv([1, 2, 3])],), "does not hold the 6 tiles"),
        (([as_base64([1] * 10**6, "zlib")],), "does not hold the 6 tiles"),
        (([as_csv([1] * 6)], "", 'width="90000" height="90000"'), "past the limit"),
        (([as_base64([1] * 6).replace('n=""', 'n="zstd"')],), "stored as zstd"),
        (([as_csv([1] * 6)], 'orientation="staggered"'), "staggered"),
        (([as_csv("abcdef")],), "damaged"),
    ],
)
def test_a_bad_map_names_the_cause(arguments, words):
    with pytest.raises(InputError, match=words):
        read_samples(tmx(*arguments))


@pytest.mark.parametrize(
    ("blocks", "shape"), [((2, 2, 2), (3, 2, 3)), ((2, 2), (3, 4, 1)), ((2, 3, 2), (3, 7, 1)), ((1, 1, 1), (3, 3, 1))]
)
def test_only_three_or_more_equal_blocks_are_layers(blocks, shape):
    Path("table.csv").write_text("\n".join(f"t{n},t{n},-1\n" * rows for n, rows in enumerate(blocks)))
    sample = read_samples("table.csv")[0]
    assert sample.cells.shape == shape
    model = AdjacentModel(sample)
    write_cells("again.csv", sample.cells, model)
    assert (names_in(read_samples("again.csv")[0]) == names_in(sample)).all()
    assert shape[2] == 1 or names_in(sample)[0, 0].tolist() == ["t0", "t1", "t2"]


def vox(*parts):
    return b"VOX " + (150).to_bytes(4, "little") + chunk("MAIN", children=b"".join(parts))


def test_materials_survive_even_on_one_colour():
    finishes = [
        {"_type": "_emit", "_emit": "0.5", "_flux": "1"},
        {"_type": "_glass", "_alpha": "0.7"},
        {"_type": "_diffuse"},
    ]
    row = chunk("SIZE", 3, 1, 1), chunk("XYZI", 3, bytes([0, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 3]))
    materials = (chunk("MATL", place, each) for place, each in enumerate(finishes, 1))
    sample = read_vox(vox(*row, chunk("RGBA", b"\x80" * 1024), *materials))[0]
    write_cells("again.vox", sample.cells, AdjacentModel(sample))
    for each in (sample, read_samples("again.vox")[0]):
        shadings = [shading_of(finish_of(each.colours[name])) for name in names_in(each).ravel()]
        assert [(shading.emission, shading.transmission) for shading in shadings] == [(2, 0), (0, 0.7), (0, 0)]


def test_models_are_read_apart_with_their_names():
    graph = chunk("nTRN", 0, {}, 1, -1, -1, 1, {}) + chunk("nGRP", 1, {}, 2, 2, 4)
    for n, name in enumerate(("left", "right")):
        graph += chunk("nTRN", 2 + 2 * n, {"_name": name}, 3 + 2 * n, -1, 0, 1, {"_t": f"{9 * n} 0 0"})
        graph += chunk("nSHP", 3 + 2 * n, {}, 1, 0, {})
    data = vox(chunk("SIZE", 2, 2, 2), chunk("XYZI", 1, bytes([0, 0, 0, 1])), graph)
    assert [(name, sample.cells.shape) for name, sample in read_vox_models(data)] == [
        ("left", (2, 2, 2)),
        ("right", (2, 2, 2)),
    ]


def test_flat_sets_and_sets_in_air_get_their_own_grids():
    lawn, pipe = np.zeros((3, 3, 2), dtype=int), np.full((3, 3, 3), -1)
    road, upright = lawn.copy(), pipe.copy()
    road[1, :, 1] = upright[1, 1] = 1
    assert tag_voxel_tiles({"lawn": lawn, "road": road})[1:] == (1, {})
    assert tag_voxel_tiles({"air": pipe, "post": upright}).layers > 1


def test_a_voxel_set_takes_the_pairs_that_its_xml_lists():
    blocks = {"Empty": np.full((3, 3, 3), -1), "Line": np.full((3, 3, 3), -1)}
    blocks["Line"][:, 1, 1] = 0
    pairs = '<neighbor left="Empty" right="z Line"/><neighbor left="Line" right="Line"/>'
    pairs += '<neighbor top="Line" bottom="z Line"/>'
    text = f'<tileset><tiles><tile name="Empty"/><tile name="Line"/></tiles><neighbors>{pairs}</neighbors></tileset>'
    kit = TileSet(with_listed_pairs(tag_voxel_tiles(blocks), text).tags, mirror=True)
    assert kit.variants == ["Empty", "Line", "Line!90"]
    assert [np.argwhere(each).tolist() for each in kit.rules.allowed[::2]] == [
        [[0, 2], [1, 1], [2, 0]],
        [[1, 2], [2, 1]],
    ]


def test_a_picture_is_reduced_to_a_palette():
    pixels = np.random.PCG64(0).random_raw(40 * 40 * 4).reshape(40, 40, 4) % 24
    pixels[:20, :, 0] += np.uint64(200)
    pixels[..., 3] = 255
    with pytest.raises(InputError, match="--colours"):
        Sample.of_pixels(pixels)
    sample = Sample.of_pixels(pixels, 2)
    assert len(sample.names) == 2 and not np.ptp(sample.cells[:20]) and not np.ptp(sample.cells[20:])
    assert AdjacentModel(sample).solve(Grid((3, 3))).cells.min() >= 0
