"""The XML tile sets of the original Wave Function Collapse, with their subsets and pictures; and MarkovJunior's."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from ..base.errors import InputError, did_you_mean, listing
from ..base.limits import MAX_VARIANTS, require_at_most
from ..grid.cell_shape import SQUARE
from ..rotation.group import Rotation, allowed_group, generated_by, turned_faces
from ..rotation.letters import LETTERS, read_letter
from ..samples.voxel_tiles import LAYERS, VoxelKit
from ..tiles.names import quoted
from .files import read_text
from .tilesets import TileSetFile
from .xml_files import attribute, parsed_xml

_POSES = [Rotation(-90 * turns).then(Rotation(0, mirror)) for mirror in (False, True) for turns in range(4)]
"""By their numbers there: turns anticlockwise, and then the same mirrored."""
_RIGHT = SQUARE.face_names.index("+x")

Posed = tuple[str, Rotation]
Beside = dict[int, set[str]]
"""For each face, the variants that may stand there."""


class XmlTileSet(NamedTuple):
    file: TileSetFile
    pictures: dict[str, Path]
    """For each drawn tile, where its picture would be."""


def read_xml_tile_set(path: Path, subset: str = "") -> XmlTileSet:
    root = parsed_xml(read_text(path), "set", "a tile set of the original WFC")
    listed = {attribute(tile, "name"): tile for tile in root.findall("tiles/tile")}
    if not listed:
        raise InputError('It has no tiles. List them inside <tiles>, as in <tile name="grass" symmetry="X"/>.')
    require_at_most(len(listed), MAX_VARIANTS // 8, "tiles", "Use fewer.")
    kept = _subset(root, subset, listed) if subset.strip() else listed
    letters = {name: read_letter(tile.get("symmetry", "X")) for name, tile in kept.items()}
    beside = _neighbours(root, partial(_numbered, listed), letters)
    unique = root.get("unique", "").strip().lower() == "true"
    tiles: dict[str, dict[str, Any]] = {}
    pictures = {}
    for name, tile in kept.items():
        tiles[name] = _tags(tile, letters[name], beside[name], SQUARE.sides)
        drawn = [name, *(f"{name} {number}" for number in range(1, _pose_count(letters[name])) if unique)]
        if drawn[1:]:
            turns = zip(_POSES[1:], drawn[1:], strict=False)
            tiles[name]["wfc_becomes"] = "; ".join(f"{pose}: {quoted(other)}" for pose, other in turns)
        for number, each in enumerate(drawn):
            pictures[each] = path.with_suffix("") / Path(f"{name} {number}.png" if unique else f"{name}.png").name
    return XmlTileSet(TileSetFile(tiles, mirror=True), pictures)


def _subset(root: Element, wanted: str, listed: dict[str, Element]) -> dict[str, Element]:
    subsets = {attribute(each, "name"): each for each in root.findall("subsets/subset")}
    for name, subset in subsets.items():
        if name.casefold() == wanted.strip().casefold():
            members = {_known(attribute(tile, "name"), listed) for tile in subset.findall("tile")}
            return {tile: element for tile, element in listed.items() if tile in members}
    known = f" It has {listing(subsets, most=12)}." if subsets else " It has none."
    raise InputError(f"It has no subset '{wanted}'.{did_you_mean(wanted, subsets) or known}")


def with_listed_pairs(kit: VoxelKit, text: str) -> VoxelKit:
    """MarkovJunior's sets of .vox tiles list their pairs as well, and their faces need not match."""
    root = parsed_xml(text, "tileset", "a tile set of MarkovJunior")
    if root.get("fullsymmetry", "").lower() == "true":
        raise InputError("Its tiles tumble about every axis, and ours turn about the vertical alone. Use another set.")
    listed = {_known(attribute(tile, "name"), kit.tags): tile for tile in root.findall("tiles/tile")}
    letters = {name: kit.tags[name]["wfc_symmetry"] for name in listed}
    beside, stacks = _neighbours(root, partial(_lettered, listed), letters), root.find("neighbors/*[@top]") is not None
    tags = {name: _tags(tile, letters[name], beside[name], 6 if stacks else 4) for name, tile in listed.items()}
    return VoxelKit(tags, LAYERS if stacks else 1, {})


def _neighbours(root: Element, read: Callable[[str], Posed], letters: dict[str, str]) -> dict[str, Beside]:
    """For each tile as it is drawn. A pair holds in every turn and mirror."""
    beside: dict[str, Beside] = defaultdict(lambda: defaultdict(set))
    for pair in root.findall("neighbors/neighbor"):
        keys, ahead = (("bottom", "top"), SQUARE.top) if "top" in pair.attrib else (("left", "right"), _RIGHT)
        first, second = (read(attribute(pair, key)) for key in keys)
        for (tile, pose), face, (other, its_pose) in ((first, ahead, second), (second, SQUARE.opposite(ahead), first)):
            if tile in letters and other in letters:
                for turn in allowed_group(4, mirror=True):
                    if pose.then(turn) in generated_by(LETTERS[letters[tile]]):
                        beside[tile][turned_faces(turn, SQUARE)[face]].add(f"{quoted(other)}{its_pose.then(turn)}")
    return beside


def _tags(tile: Element, letter: str, beside: Beside, faces: int) -> dict[str, Any]:
    names = SQUARE.face_names
    allowed = "; ".join(f"{names[face]}: {', '.join(sorted(beside[face]))}" for face in range(faces) if beside[face])
    barred = " ".join(names[face] for face in range(faces) if not beside[face])
    tags = {"wfc_symmetry": letter, "wfc_weight": _weight(tile) * _pose_count(letter)}  # there, each pose weighs that
    return tags | ({"wfc_neighbors": allowed} if allowed else {}) | ({"wfc_never": f"{barred}: *"} if barred else {})


def _pose_count(letter: str) -> int:
    return len(_POSES) // len(generated_by(LETTERS[letter]))


def _lettered(listed: Collection[str], text: str) -> Posed:
    """As in `zz Line`: a z for each turn anticlockwise."""
    turns, _, name = " ".join(text.split()).rpartition(" ")
    if turns.strip("z"):
        raise InputError(f"In the neighbor '{text}', only z may stand before the name: tiles turn about that alone.")
    return _known(name, listed), _POSES[len(turns) % 4]


def _numbered(listed: Collection[str], text: str) -> Posed:
    name, _, number = " ".join(text.split()).rpartition(" ")
    if text in listed or not number.isdecimal():
        return _known(text, listed), _POSES[0]
    if number not in map(str, range(len(_POSES))):
        raise InputError(f"In the neighbor '{text}', the number after the name is from 0 to 7.")
    return _known(name, listed), _POSES[int(number)]


def _known(name: str, listed: Collection[str]) -> str:
    if name not in listed:
        raise InputError(f"It names the tile '{name}', which is not among its tiles.{did_you_mean(name, listed)}")
    return name


def _weight(tile: Element) -> float:
    try:
        if math.isfinite(weight := float(tile.get("weight", "1").replace(",", "."))) and weight >= 0:
            return weight
    except ValueError:
        pass
    raise InputError(f"The weight of '{tile.get('name')}' is a number of 0 or more, not '{tile.get('weight')}'.")
