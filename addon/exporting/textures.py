"""The textures that are written beside a model."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import bpy
from bpy.types import Object

from wfc_engine import InputError


@contextmanager
def unpacked_into(folder: Path, objects: list[Object]) -> Iterator[None]:
    """Writes the objects' packed images there, and lets each go by that file's name for the time being.

    OBJ can only name its textures, and an imported kit's are often packed into the .blend.
    """
    materials = {slot.material for obj in objects for slot in obj.material_slots}
    nodes: list[Any] = [node for each in materials if each and each.node_tree for node in each.node_tree.nodes]
    images = {node.image for node in nodes if node.type == "TEX_IMAGE" and node.image and node.image.packed_file}
    with ExitStack() as undo:
        for image in images:
            data = image.packed_file.data
            suffix = (
                ".jpg" if data[:2] == b"\xff\xd8" else ".png" if data[1:4] == b"PNG" else Path(image.filepath).suffix
            )
            file = folder / (bpy.path.clean_name(image.name.removesuffix(suffix)) + suffix)
            while file.exists():
                file = file.with_stem(f"{file.stem}_")
            file.write_bytes(data)
            undo.callback(setattr, image, "filepath_raw", image.filepath_raw)
            image.filepath_raw = str(file)
        yield


def relink(model: Path, renamed: dict[str, str]) -> None:
    """Has a model name its textures, its .bin or its .mtl by their new paths."""
    if model.suffix == ".gltf":
        document = json.loads(model.read_bytes())
        for entry in (*document.get("images", ()), *document.get("buffers", ())):
            if new := renamed.get(unquote(entry.get("uri", ""))):
                entry["uri"] = quote(new)
        model.write_bytes(json.dumps(document).encode())
    elif model.suffix == ".obj":
        for file in (model, *model.parent.glob("*.mtl")):
            file.write_bytes(b"".join(_relinked(line, renamed) for line in file.read_bytes().splitlines(keepends=True)))
    else:
        _relink_usd(model, renamed)


def _relinked(line: bytes, renamed: dict[str, str]) -> bytes:
    for old, new in renamed.items() if line.startswith((b"mtllib", b"map_", b"bump", b"disp", b"refl")) else ():
        if line.rstrip().endswith(f" {old}".encode()):
            return new.encode().join(line.rsplit(old.encode(), 1))
    return line


def _relink_usd(model: Path, renamed: dict[str, str]) -> None:
    try:
        sdf, utilities = import_module("pxr.Sdf"), import_module("pxr.UsdUtils")
    except ImportError:
        raise InputError(f"A different '{next(iter(renamed))}' is there already. Export to another folder.") from None
    layer = sdf.Layer.OpenAsAnonymous(str(model))
    paths = {f"{start}{old}": f"./{new}" for old, new in renamed.items() for start in ("", "./")}
    utilities.ModifyAssetPaths(layer, lambda path: paths.get(path.replace("\\", "/"), path))
    layer.Export(str(model))
