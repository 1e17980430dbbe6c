"""Multiplies nodes in a glTF file. Blender would need an object for each, and takes quadratic time over those."""

from __future__ import annotations

import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base.arrays import Floats

_JSON_BEGINS = 20


def with_copies(data: bytes, offsets: Mapping[str, Floats], name: str) -> bytes:
    """Each node that `offsets` names gives way to a copy at each of its `[n, 3]`, which have Z up.

    `data` is a .glb or a .gltf. The copies share the node's mesh, and are called `name` and a number.
    """
    binary = data[:4] == b"glTF"
    end = _JSON_BEGINS + struct.unpack_from("<I", data, 12)[0] if binary else len(data)
    document = json.loads(data[_JSON_BEGINS * binary : end])
    _multiply(document["nodes"], offsets, name)
    text = json.dumps(document, separators=(",", ":")).encode()
    if not binary:
        return text
    text += b" " * (-len(text) % 4)
    size = _JSON_BEGINS + len(text) + len(data) - end
    return struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text + data[end:]


def _multiply(nodes: list[dict[str, Any]], offsets: Mapping[str, Floats], name: str) -> None:
    made = 0
    for parent in list(nodes):
        for number in [child for child in parent.get("children", ()) if nodes[child].get("name") in offsets]:
            model = nodes[number]
            x, y, z = offsets[model["name"]].T
            places = (np.column_stack([x, z, -y]) + model.get("translation", 0)).round(6).tolist()
            copies = [model | {"name": f"{name} {made + n:05}", "translation": at} for n, at in enumerate(places)]
            made += len(copies)
            parent["children"] += range(len(nodes), len(nodes) + len(copies) - 1)
            nodes[number] = copies[0]
            nodes += copies[1:]
