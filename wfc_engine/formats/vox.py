"""MagicaVoxel's .vox files. Z is up in them, as it is here."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints, variants_in
from ..base.colours import Colour, Finish, finish_of
from ..base.errors import InputError
from ..base.limits import MAX_CELLS, require_at_most
from ..samples.sample import Sample
from .vox_chunks import Fields, chunk, damaged, read_chunks
from .vox_materials import named_colours, read_finish

_SIDE = 256
_WORLD = (2000, 2000, 1000)
"""MagicaVoxel has no room for a model that lies further out."""
_MOST_CHUNKS = 200_000


class _Model(NamedTuple):
    size: Ints
    voxels: Ints
    """`[n, 4]`: x, y, z and a place in the palette."""


@dataclass
class _Node:
    children: list[int] = field(default_factory=list)
    model: int | None = None
    layer: int | None = None
    hidden: bool = False
    name: str = ""
    turn: Ints = field(default_factory=lambda: np.eye(3, dtype=np.int64))
    move: Ints = field(default_factory=lambda: np.zeros(3, dtype=np.int64))


def read_vox(data: bytes) -> list[Sample]:
    """A scene is one sample. Without a scene graph, as in an old animation, each model is one."""
    return [sample for _, sample in _read(data, apart=False)]


def read_vox_models(data: bytes) -> list[tuple[str, Sample]]:
    """Each visible model by itself, turned as it stands, and with its name if it has one."""
    return _read(data, apart=True)


def _read(data: bytes, apart: bool) -> list[tuple[str, Sample]]:
    finishes: dict[int, Finish] = {}
    models: list[_Model] = []
    nodes: dict[int, _Node] = {}
    hidden_layers, size, palette = set(), None, _default_palette()
    for count, (name, fields) in enumerate(read_chunks(data)):
        require_at_most(count, _MOST_CHUNKS, "chunks", "Export only the part to learn from.")
        if name == "SIZE":
            size = np.array([fields.number() for _ in range(3)])
        elif name == "XYZI":
            models.append(_read_model(size, fields))
        elif name == "RGBA":
            palette = np.frombuffer(fields.take(4 * 255), np.uint8).reshape(255, 4)[:, :3].tolist()
        elif name in ("nTRN", "nGRP", "nSHP"):
            number = fields.number()
            nodes[number] = _read_node(name, fields)
        elif name in ("MATL", "MATT"):
            place = fields.number()
            finishes[place] = read_finish(name, fields)
        elif name == "LAYR":
            layer = fields.number()
            hidden_layers |= {layer} if fields.pairs().get("_hidden") == "1" else set()
    scenes = [list(_placed(nodes, models, hidden_layers))] if nodes else [[(model, _Node())] for model in models]
    scenes = [[part] for scene in scenes for part in scene] if apart else scenes
    if not any(scenes):
        raise InputError("It holds no model that is visible. Show or add one in MagicaVoxel.")
    boxes = [_bounds(scene) for scene in scenes]
    cells = sum(math.prod((high - low).tolist()) for low, high in boxes)
    require_at_most(cells, MAX_CELLS, "voxels of space", "Move the models together, or export only a part.")
    used = {int(place) for scene in scenes for model, _ in scene for place in np.unique(model.voxels[:, 3])}
    names, colours = named_colours(palette, finishes, used)
    samples = (Sample(_composed(scene, *box), names, colours=colours) for scene, box in zip(scenes, boxes, strict=True))
    return [(scene[0][1].name, sample) for scene, sample in zip(scenes, samples, strict=True)]


def require_room_in_vox(shape: Sequence[int]) -> None:
    for axis, length, most in zip("XYZ", shape, _WORLD, strict=True):
        mend = "MagicaVoxel's world is no larger. Use a smaller grid, or save as .json."
        require_at_most(length, most, f"cells along {axis} in a .vox", mend)


def write_vox(cells: Ints, colours: Sequence[Colour]) -> bytes:
    """A grid that is longer than a model may be is split into several, which a scene graph puts together."""
    require_room_in_vox(cells.shape)
    used = variants_in(cells)
    looks = [(colour, finish_of(colour)) for colour in colours]
    palette = list(dict.fromkeys(looks[variant] for variant in used if colours[variant][3]))
    require_at_most(len(palette), 255, "colours in a .vox", "Save as .json or .npy instead.")
    places = {look: place for place, look in enumerate(palette, 1)}
    voxels = np.array([*(places.get(look, 0) for look in looks), 0], dtype=np.uint8)[cells]
    models, nodes = [], []
    for number, corner in enumerate(product(*(range(0, length, _SIDE) for length in cells.shape))):
        block = voxels[tuple(slice(at, at + _SIDE) for at in corner)]
        listed = np.column_stack([np.argwhere(block), block[block > 0]]).astype(np.uint8)
        models += [chunk("SIZE", *block.shape), chunk("XYZI", len(listed), listed.tobytes())]
        middle = np.add(corner, np.floor_divide(block.shape, 2)) - (cells.shape[0] // 2, cells.shape[1] // 2, 0)
        nodes.append(chunk("nTRN", 2 * number + 2, {}, 2 * number + 3, -1, 0, 1, {"_t": " ".join(map(str, middle))}))
        nodes.append(chunk("nSHP", 2 * number + 3, {}, 1, number, {}))
    root = chunk("nTRN", 0, {}, 1, -1, -1, 1, {}) + chunk("nGRP", 1, {}, len(nodes) // 2, *range(2, len(nodes) + 2, 2))
    ending = chunk("LAYR", 0, {}, -1) + chunk(
        "RGBA", b"".join(bytes(colour) for colour, _ in palette).ljust(4 * 256, b"\xff")
    )
    ending += b"".join(chunk("MATL", place, dict(finish)) for (_, finish), place in places.items() if finish)
    return b"VOX " + (150).to_bytes(4, "little") + chunk("MAIN", children=b"".join([*models, root, *nodes, ending]))


def _read_model(size: Ints | None, fields: Fields) -> _Model:
    if size is None or size.min() < 1:
        raise damaged("a model has no size")
    voxels = np.frombuffer(fields.take(4 * fields.number()), np.uint8).reshape(-1, 4)
    if (voxels[:, :3].max(axis=0, initial=0) >= size).any():
        raise damaged(f"a model of {' x '.join(map(str, size))} has voxels outside that size")
    return _Model(size, voxels)


def _read_node(kind: str, fields: Fields) -> _Node:
    attributes = fields.pairs()
    node = _Node(hidden=attributes.get("_hidden") == "1", name=attributes.get("_name", "").strip())
    if kind == "nGRP":
        node.children = [fields.number() for _ in range(fields.number())]
    elif kind == "nSHP":
        node.model = fields.number() if fields.number() else None  # of an animation's models, the first
    else:
        child, _, node.layer, frames = (fields.number() for _ in range(4))
        node.children, frame = [child], fields.pairs() if frames else {}
        try:
            x, y, z = map(int, frame.get("_t", "0 0 0").split())
            node.move, bits = np.array([x, y, z], dtype=np.int64).clip(-(2**31), 2**31), int(frame.get("_r", "4"))
            columns = [bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)]
            if sorted(columns) != [0, 1, 2]:
                raise ValueError
        except (ValueError, OverflowError):
            raise damaged("a model's move or turn cannot be read") from None
        node.turn = np.eye(3, dtype=np.int64)[columns] * [[1 - 2 * (bits >> bit & 1)] for bit in (4, 5, 6)]
    return node


def _placed(nodes: dict[int, _Node], models: list[_Model], hidden_layers: set[int]) -> Iterator[tuple[_Model, _Node]]:
    """Each visible model, with all the moves and turns above it as one."""
    waiting, voxels = [(0, _Node())], 0
    for _ in range(_MOST_CHUNKS // 4):
        if not waiting:
            return
        number, above = waiting.pop()
        node = nodes.get(number)
        if node is None or not (node.model is None or 0 <= node.model < len(models)):
            raise damaged("its scene names a part that is not there")
        if not (node.hidden or node.layer in hidden_layers):
            here = _Node(turn=above.turn @ node.turn, move=above.turn @ node.move + above.move)
            here.name = node.name or above.name
            waiting += [(child, here) for child in reversed(node.children[: _MOST_CHUNKS // 4])]
            if len(waiting) > _MOST_CHUNKS:
                break
            if node.model is not None:
                voxels += len(models[node.model].voxels)
                require_at_most(voxels, 2 * MAX_CELLS, "voxels", "Export only the part to learn from.")
                yield models[node.model], here
    raise damaged("its scene loops back on itself, or has too many parts")


def _in_scene(places: Ints, model: _Model, node: _Node) -> Ints:
    """A model turns about the lattice point at its middle, rounded down. Doubling keeps voxel centres whole."""
    moved: Ints = (2 * (places - model.size // 2) + 1) @ node.turn.T // 2 + node.move
    return moved


def _bounds(scene: list[tuple[_Model, _Node]]) -> tuple[Ints, Ints]:
    ends = np.concatenate([_in_scene(np.array([0 * model.size, model.size - 1]), model, node) for model, node in scene])
    return ends.min(axis=0), ends.max(axis=0) + 1


def _composed(scene: list[tuple[_Model, _Node]], low: Ints, high: Ints) -> Ints:
    cells = np.zeros(high - low, dtype=np.uint8)
    for model, node in scene:
        cells[tuple((_in_scene(model.voxels[:, :3].astype(np.int64), model, node) - low).T)] = model.voxels[:, 3]
    return cells


def _default_palette() -> list[list[int]]:
    """The web-safe colours but black, then ramps of red, green, blue and grey through the shades between."""
    cube = [list(colour) for colour in product(range(255, -1, -51), repeat=3)][:-1]
    shades = [shade for shade in range(238, 0, -17) if shade % 51]
    tints = ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1))
    return cube + [[shade * part for part in tint] for tint in tints for shade in shades]
