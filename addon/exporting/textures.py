"""OBJ can only name its textures, and an imported kit's are often packed into the .blend."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object


@contextmanager
def unpacked_into(folder: Path, objects: list[Object]) -> Iterator[None]:
    """Writes the objects' packed images there, and lets each go by that file's name for the time being."""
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
