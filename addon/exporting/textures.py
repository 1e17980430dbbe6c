"""The textures that are written beside a model."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote

import bpy
from bpy.types import Object

from wfc_engine import InputError
from wfc_engine.interface import free_name


@contextmanager
def unpacked_into(folder: Path, objects: list[Object]) -> Iterator[None]:
    """Writes the objects' packed images there, and lets each go by that file's name for the time being.

    OBJ can only name its textures, and an imported kit's are often packed into the .blend.
    """
    with ExitStack() as undo:
        for image in {node.image for node in _textures(objects) if node.image.packed_file}:
            name, data = _as_file(image)
            (file := folder / free_name(name, data, [folder])).write_bytes(data)
            undo.callback(setattr, image, "filepath_raw", image.filepath_raw)
            image.filepath_raw = str(file)
        yield


@contextmanager
def named_for(folder: Path, objects: list[Object]) -> Iterator[None]:
    """Meanwhile the objects' textures have names that no different file has there. A USD cannot be relinked later."""
    with ExitStack() as undo:
        spare = Path(undo.enter_context(TemporaryDirectory()))
        for node in _textures(objects):
            image, (name, data) = node.image, _as_file(node.image)
            if data and not image.is_dirty:
                (file := spare / free_name(name, data, [folder, spare])).write_bytes(data)
                copy: Any = bpy.data.images.load(str(file))
                undo.callback(bpy.data.images.remove, copy)
                copy.colorspace_settings.name, copy.alpha_mode = image.colorspace_settings.name, image.alpha_mode
                undo.callback(setattr, node, "image", image)
                node.image = copy
        yield


def _textures(objects: list[Object]) -> list[Any]:
    materials = {slot.material for obj in objects for slot in obj.material_slots}
    trees = [each.node_tree for each in sorted(filter(None, materials), key=lambda each: each.name) if each.node_tree]
    nodes: list[Any] = [node for tree in trees for node in tree.nodes]
    return [node for node in nodes if node.type == "TEX_IMAGE" and node.image]


def _as_file(image: Any) -> tuple[str, bytes]:
    """A name and the contents, which are empty if the image is in no file."""
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    if not image.packed_file:
        return path.name, path.read_bytes() if image.source == "FILE" and path.is_file() else b""
    data = image.packed_file.data
    suffix = ".jpg" if data[:2] == b"\xff\xd8" else ".png" if data[1:4] == b"PNG" else path.suffix
    return bpy.path.clean_name(image.name.removesuffix(suffix)) + suffix, data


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
        raise InputError(f"A different '{next(iter(renamed))}' is there already. Export to another folder.")


def _relinked(line: bytes, renamed: dict[str, str]) -> bytes:
    for old, new in renamed.items() if line.startswith((b"mtllib", b"map_", b"bump", b"disp", b"refl")) else ():
        if line.rstrip().endswith(f" {old}".encode()):
            return new.encode().join(line.rsplit(old.encode(), 1))
    return line
