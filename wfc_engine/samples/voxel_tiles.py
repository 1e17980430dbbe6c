"""Works out the tags of tiles that are blocks of voxels, from the voxels on their faces."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Ints
from ..base.errors import InputError
from ..rotation.group import Rotation, allowed_group, generated_by
from ..rotation.letters import LETTERS
from ..tiles.borders import Border
from ..tiles.names import quoted
from .patterns import turn_windows

_TURNS = allowed_group(4, mirror=True)
LAYERS = 5


class VoxelKit(NamedTuple):
    tags: dict[str, dict[str, Any]]
    layers: int
    """How many a grid should have."""
    borders: dict[str, Border]
    """They keep the floors at the bottom, and let nothing be cut off."""


def tag_voxel_tiles(blocks: Mapping[str, Ints]) -> VoxelKit:
    """`blocks` share their numbers for colours, with -1 for nothing. Faces join where their voxels are the same.

    There are exceptions for what merely stands on something. A *floor* is a tile with a full top that no other tile's
    bottom matches, and whatever can be stacked on itself may stand on one. A bottom that matches no top rests on any
    top that it covers, or else on a floor.
    """
    _require_alike(blocks)
    sides, levels = _Labels("side"), _Labels("level")
    tops = {name: levels.level(block[:, :, -1]) for name, block in blocks.items()}
    bottoms = {name: levels.level(block[:, :, 0]) for name, block in blocks.items()}
    floors = [
        name
        for name, block in blocks.items()
        if (block[:, :, -1] >= 0).all() and not any(_alike(tops[name], bottoms[o]) for o in blocks if o != name)
    ]
    # Where nothing could stand on anything else, the set is for one layer.
    is_flat = (
        all((block[:, :, [0, -1]] >= 0).all() for block in blocks.values()) or next(iter(blocks.values())).shape[2] == 1
    )
    tags = {}
    for name, block in blocks.items():
        if any(_alike(bottoms[name], top) for top in tops.values()):
            under = [bottoms[name], *["floor"] * (bool(floors) and _alike(bottoms[name], tops[name]))]
        else:
            others = [other[:, :, -1] for other_name, other in blocks.items() if other_name != name]
            under = levels.covered_by(block[:, :, 0], others) or ["floor" if floors else bottoms[name]]
        tags[name] = {
            "wfc_sides": " ".join(sides.side(_turned(block, Rotation(-angle))[:, -1]) for angle in range(0, 360, 90)),
            "wfc_top": "floor" if name in floors else tops[name],
            "wfc_bottom": "bedrock" if name in floors else "|".join(dict.fromkeys(under)),
            "wfc_symmetry": _letter(block),
        }
    if is_flat or all(tops[name] == "air" for name in blocks):
        return VoxelKit({name: each | {"wfc_top": "air", "wfc_bottom": "air"} for name, each in tags.items()}, 1, {})
    return VoxelKit(tags, LAYERS, _borders(tags, floors))


def _borders(tags: dict[str, dict[str, str]], floors: list[str]) -> dict[str, Border]:
    found = {"-z": Border(tiles=", ".join(map(quoted, floors)))} if floors else {}
    if any(each["wfc_top"] == "air" and set(each["wfc_sides"].split()) == {"air"} for each in tags.values()):
        edges = sorted({"air", *(word for floor in floors for word in tags[floor]["wfc_sides"].split())})
        found["+z"] = Border(socket="air")
        sides = dict.fromkeys(("-x", "+x", "-y", "+y"), Border(socket="|".join(edges)))
        found |= sides if floors else {"-z": Border(socket="air")}
    return found


class _Labels:
    """Names each distinct face, up to turns and mirrors."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._names: dict[bytes, str] = {}

    def side(self, face: Ints) -> str:
        """`face[across, up]`, from the same hand on every side."""
        own, flipped = face.tobytes(), face[::-1].tobytes()
        hand = "" if own == flipped else ">" if own < flipped else "<"
        return self._name(min(own, flipped)) + hand if (face >= 0).any() else "air"

    def level(self, face: Ints) -> str:
        plain = min((_turned(face, turn) for turn in _TURNS), key=lambda each: each.tobytes())
        poses = [turn for turn in _TURNS if np.array_equal(_turned(plain, turn), face)]
        name = self._name(plain.tobytes()) if (face >= 0).any() else "air"
        return name if len(poses) == len(_TURNS) else "|".join(f"{name}{turn}" for turn in poses)

    def covered_by(self, bottom: Ints, tops: list[Ints]) -> list[str]:
        poses = [_turned(top, turn) for top in tops for turn in _TURNS if (top >= 0).any()]
        return [self.level(top) for top in poses if (bottom[top >= 0] >= 0).all()]

    def _name(self, key: bytes) -> str:
        return self._names.setdefault(key, f"{self._prefix}{len(self._names) + 1}")


def _turned(block: Ints, rotation: Rotation) -> Ints:
    turned: Ints = turn_windows(block[None], rotation)[0]
    return turned


def _alike(first: str, second: str) -> bool:
    return first.partition("!")[0] == second.partition("!")[0]


def _letter(block: Ints) -> str:
    same = {turn for turn in _TURNS if np.array_equal(_turned(block, turn), block)}
    return next(letter for letter, turns in LETTERS.items() if generated_by(turns) == same)


def _require_alike(blocks: Mapping[str, Ints]) -> None:
    shapes = [block.shape for block in blocks.values()]
    usual = max(shapes, key=shapes.count)
    for name, block in blocks.items():
        if block.shape != usual or usual[0] != usual[1]:
            raise InputError(
                f"'{name}' is {' x '.join(map(str, block.shape))} voxels. The tiles of a set must all be one size, as "
                f"wide as they are deep, such as {usual[0]} x {usual[0]} x {usual[2]}. Resize it, or move it elsewhere."
            )
