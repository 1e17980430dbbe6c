"""Tiled's .tmx maps. Each tile layer is a layer of the sample, and a tile is named by its number and its flips."""

from __future__ import annotations

import base64
import binascii
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ..base.arrays import Ints
from ..base.colours import AIR
from ..base.errors import InputError
from ..base.limits import MAX_CELLS, MAX_VARIANTS, require_at_most
from ..rotation.group import IDENTITY, Rotation
from ..samples.sample import Sample, TiledMap
from .xml_files import attribute, parsed_xml, whole_attribute

_ACROSS, _UPSIDE_DOWN = Rotation(0, True), Rotation(180, True)
_FLIPS = {
    False: ((29, Rotation(270, True)), (31, _ACROSS), (30, _UPSIDE_DOWN)),
    True: ((31, _ACROSS), (30, _UPSIDE_DOWN), (29, Rotation(60)), (28, Rotation(120))),
}
"""On squares and on hexagons: the bits of a tile's number that flip it, in the order in which they do."""
_NUMBER = (1 << 28) - 1
_COPIED = ("orientation", "renderorder", "tilewidth", "tileheight", "hexsidelength", "staggeraxis", "backgroundcolor")


def read_tmx(text: str, folder: Path) -> Sample:
    root = parsed_xml(text, "map", "a Tiled map")
    cell, layers = _cell_of(root), list(_visible_layers(root))
    blocks = [[*layer.iterfind("data/chunk")] or [layer] for layer in layers]
    boxes = np.array([_box(block, root) for each in blocks for block in each] or [(0, 0, 0, 0)])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), (boxes[:, :2] + boxes[:, 2:]).max(axis=0).tolist()
    claimed = max((right - left) * (bottom - top) * len(layers), sum(w * h for _, _, w, h in boxes.tolist()))
    require_at_most(claimed, MAX_CELLS, "cells", "Use a smaller map as the sample.")
    numbers = np.zeros((right - left, bottom - top, len(layers)), dtype=np.uint32)
    for z, (layer, each) in enumerate(zip(layers, blocks, strict=True)):
        for block in each:
            x, y, width, height = _box(block, root)
            found = _decoded(layer, block, width * height).reshape(height, width)
            numbers[x - left : x - left + width, y - top : y - top + height, z] = found.T
    if not numbers.any():
        raise InputError("It has no visible tile layer with tiles in it. Paint one in Tiled.")
    distinct, places = np.unique(numbers[:, ::-1], return_inverse=True)
    require_at_most(len(distinct), MAX_VARIANTS, "different tiles", "Use a simpler map as the sample.")
    cells, odd = places.reshape(numbers.shape), root.get("staggerindex") != "even"
    # Here it is always the odd rows or columns that sit further on. A line of holes makes that so.
    if cell == "hex_flat" and (left + odd) % 2:
        cells = np.pad(cells, ((1, 0), (0, 0), (0, 0)), constant_values=-1)
    if cell == "hex_pointy" and (bottom + odd) % 2:
        cells = np.pad(cells, ((0, 0), (1, 0), (0, 0)), constant_values=-1)
    sample = Sample(cells, [_name(number, cell != "square") for number in distinct.tolist()])
    tile_sets = [_with_paths(each, lambda path: str((folder / path).resolve())) for each in root.findall("tileset")]
    copied = {key: value for key, value in root.attrib.items() if key in _COPIED}
    sample.map = TiledMap(cell, copied, tile_sets, [layer.get("name", "") for layer in layers])
    return sample


def write_tmx(cells: Ints, names: Sequence[str], like: TiledMap, folder: Path) -> bytes:
    """With the tile sets of the map that was learned from, as they are reached from `folder`."""
    width, height, depth = cells.shape
    size = {"width": str(width), "height": str(height)}
    root = Element(
        "map", {"version": "1.10", **like.attributes, **size, "infinite": "0", "nextlayerid": str(depth + 1)}
    )
    if like.cell != "square":
        root.set("staggerindex", "odd" if like.cell == "hex_pointy" and height % 2 else "even")
    for text in like.tile_sets:
        root.append(ElementTree.fromstring(_with_paths(ElementTree.fromstring(text), lambda path: _from(folder, path))))
    numbers = np.array([*(_number(name, like.cell != "square") for name in names), 0], dtype=np.uint32)[cells]
    for z in range(depth):
        name = like.layers[z] if z < len(like.layers) else f"Layer {z + 1}"
        layer = ElementTree.SubElement(root, "layer", {"id": str(z + 1), "name": name, **size})
        rows = (",".join(map(str, row)) for row in numbers[:, ::-1, z].T.tolist())
        ElementTree.SubElement(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"
    ElementTree.indent(root, " ")
    written: bytes = ElementTree.tostring(root, "UTF-8", xml_declaration=True)
    return written + b"\n"


def _cell_of(root: Element) -> str:
    orientation = root.get("orientation", "orthogonal").strip().lower()
    if orientation == "hexagonal":
        return "hex_flat" if root.get("staggeraxis") == "x" else "hex_pointy"
    if orientation not in ("orthogonal", "isometric"):
        raise InputError(f"Its orientation is '{orientation}'. Use an orthogonal, isometric or hexagonal map.")
    return "square"


def _visible_layers(root: Element) -> Iterator[Element]:
    waiting = [root]
    while waiting:
        if (element := waiting.pop()).get("visible") != "0":
            waiting += reversed(element) if element.tag in ("map", "group") else ()
            if element.tag == "layer" and (root.get("infinite") != "1" or element.find("data/chunk") is not None):
                yield element


def _box(block: Element, root: Element) -> tuple[int, int, int, int]:
    x, y = (whole_attribute(block, key) if block.tag == "chunk" else 0 for key in "xy")
    width, height = (whole_attribute(block if key in block.attrib else root, key) for key in ("width", "height"))
    if min(width, height) < 1:
        raise InputError(f"A <{block.tag}> is {width} x {height} tiles. Save the map again from Tiled.")
    return x, y, width, height


def _decoded(layer: Element, block: Element, count: int) -> Ints:
    data, title = layer.find("data"), f"The layer '{layer.get('name', '')}'"
    if data is None:
        raise InputError(f"{title} has no <data>. Save the map again from Tiled.")
    holder, encoding, compression = data if block is layer else block, data.get("encoding"), data.get("compression")
    if compression not in (None, "", "zlib", "gzip") or encoding not in (None, "csv", "base64"):
        raise InputError(
            f"{title} is stored as {compression or encoding}. Set Tile Layer Format to CSV or zlib in Tiled."
        )
    try:
        if encoding == "base64":
            packed = base64.b64decode("".join((holder.text or "").split()), validate=True)
            numbers = np.frombuffer(
                zlib.decompressobj(47).decompress(packed, 4 * count + 4) if compression else packed, "<u4"
            )
        else:
            words = (holder.text or "").replace(",", " ").split() if encoding else [t.get("gid", "0") for t in holder]
            numbers = np.array(list(map(int, words)), dtype=np.int64)
    except (ValueError, OverflowError, binascii.Error, zlib.error):
        raise InputError(f"{title} is damaged. Save the map again from Tiled.") from None
    if len(numbers) != count or not 0 <= numbers.min() <= numbers.max() < 2**32:
        raise InputError(
            f"{title} does not hold the {count:,} tiles that its size says. Save the map again from Tiled."
        )
    return numbers


def _turn(number: int, hexagons: bool) -> Rotation:
    turn = IDENTITY
    for bit, flip in _FLIPS[hexagons]:
        turn = turn.then(flip) if number >> bit & 1 else turn
    return turn


def _name(number: int, hexagons: bool) -> str:
    turn = _turn(number, hexagons)
    return f"{number & _NUMBER}{turn if turn != IDENTITY else ''}" if number & _NUMBER else AIR


def _number(name: str, hexagons: bool) -> int:
    tile, mark, suffix = name.partition("!")
    if not tile.isdecimal():
        if name.casefold() == AIR:
            return 0
        raise InputError(f"The tile '{name}' is from no Tiled map. Learn from .tmx files alone, or save as .csv.")
    every = (sum(bits) for bits in product(*((0, 1 << bit) for bit, _ in _FLIPS[hexagons][::-1])))
    wanted = Rotation.parse(mark + suffix) if mark else IDENTITY
    return int(tile) | next(bits for bits in every if _turn(bits, hexagons) == wanted)


def _with_paths(tile_set: Element, change: Callable[[str], str]) -> str:
    for element in tile_set.iter():
        if "source" in element.attrib and not element.attrib["source"].startswith(":"):
            element.set("source", change(attribute(element, "source")))
    return ElementTree.tostring(tile_set, "unicode").strip()


def _from(folder: Path, path: str) -> str:
    same_drive = Path(path).drive == folder.absolute().drive
    return Path(os.path.relpath(path, folder.resolve()) if same_drive else path).as_posix()
