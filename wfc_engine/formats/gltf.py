"""Lays out the nodes of a glTF file. Blender would need an object for each, and takes quadratic time over those."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..pieces.forms import MIRROR_X, angles_and_scales
from ..pieces.nodes import Nodes

_JSON_BEGINS = 20
_LIGHTS = "KHR_lights_punctual"
_LAMP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
"""A lamp shines down in Blender, and forwards in glTF."""
_UNSEEN = {"name": "Collider", "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 0]}}

Json = dict[str, Any]


def with_nodes(data: bytes, root: Nodes, models: Mapping[Any, str], is_flat: Callable[[str], bool]) -> bytes:
    """A .glb or a .gltf with `root` in place of all its nodes. `models` names the old node that shows each model.

    A material whose name `is_flat` has its colour both in itself and in the vertices, and glTF would multiply the two.
    """
    binary = data[:4] == b"glTF"
    end = _JSON_BEGINS + struct.unpack_from("<I", data, 12)[0] if binary else len(data)
    document = json.loads(data[_JSON_BEGINS * binary : end])
    old = {node.get("name"): node for node in document.get("nodes", ())}
    shown = {model: _shown_by(old[name], document["nodes"]) for model, name in models.items() if name in old}
    nodes: list[Json] = []
    document["scenes"] = [{"name": root.names[0], "nodes": list(_add(root, shown, nodes))}]
    document["scene"], document["nodes"] = 0, nodes
    for primitive in (each for mesh in document.get("meshes", ()) for each in mesh["primitives"]):
        if "material" in primitive and is_flat(document["materials"][primitive["material"]].get("name", "")):
            primitive["attributes"].pop("COLOR_0", None)
    _hide_colliders(document)
    text = json.dumps(document, separators=(",", ":")).encode()
    if not binary:
        return text
    text += b" " * (-len(text) % 4)
    size = _JSON_BEGINS + len(text) + len(data) - end
    return struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text + data[end:]


def _hide_colliders(document: Json) -> None:
    """glTF has no hidden nodes, so a viewer that does not know the names would draw them."""
    colliders = (node for node in document["nodes"] if node.get("extras", {}).get("wfc_role") == "collider")
    if meshes := {node["mesh"] for node in colliders if "mesh" in node}:
        document.setdefault("materials", []).append(_UNSEEN)
        for primitive in (each for mesh in meshes for each in document["meshes"][mesh]["primitives"]):
            primitive["material"] = len(document["materials"]) - 1


def _shown_by(node: Json, nodes: Sequence[Json]) -> Json:
    """Some exporters put a lamp in a child."""
    for each in (node, *(nodes[child] for child in node.get("children", ()))):
        if _LIGHTS in each.get("extensions", ()):
            return {"extensions": {_LIGHTS: each["extensions"][_LIGHTS]}}
    return {"mesh": node["mesh"]} if "mesh" in node else {}


def _add(group: Nodes, shown: Mapping[Any, Json], nodes: list[Json]) -> range:
    """Returns their numbers."""
    content = shown.get(group.model, {})
    matrices = group.matrices @ _LAMP if "extensions" in content else group.matrices
    places = ((matrices[:, [0, 2, 1], 3] * (1, 1, -1)).round(6) + 0.0).tolist()
    fresh = [{"name": name, **content, "translation": at} for name, at in zip(group.names, places, strict=True)]
    for key, (values, usual) in _turns_and_scales(matrices).items():
        rows = np.flatnonzero((values != usual).any(axis=1))
        for row, value in zip(rows.tolist(), values[rows].tolist(), strict=True):
            fresh[row][key] = value
    for node, extras in zip(fresh, group.extras, strict=False):
        node["extras"] = extras
    numbers = range(len(nodes), len(nodes) + len(fresh))
    nodes += fresh
    for children in group.children:
        for row, number in enumerate(_add(children, shown, nodes)):
            fresh[row % len(fresh)].setdefault("children", []).append(number)
    return numbers


def _turns_and_scales(matrices: Floats) -> dict[str, tuple[Floats, tuple[int, ...]]]:
    """With Y up: each field's values, and the one that need not be written."""
    mirrored = np.linalg.det(matrices[:, :3, :3]) < 0
    angles, scales = angles_and_scales(np.where(mirrored[:, None, None], matrices @ MIRROR_X, matrices)[:, :3, :3])
    scales[mirrored, 0] *= -1
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles.T / 2), np.sin(angles.T / 2)
    x, y = sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz
    z, w = cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz
    return {
        "rotation": (np.column_stack([x, z, -y, w]).round(7) + 0.0, (0, 0, 0, 1)),
        "scale": (scales[:, [0, 2, 1]].round(5), (1, 1, 1)),
    }
