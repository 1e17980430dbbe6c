"""Tiles from MagicaVoxel: a folder with a file for each, or one file with a model for each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError, Sample, read_samples
from wfc_engine.base.arrays import Ints
from wfc_engine.base.colours import AIR, Colour, Finish, finish_of
from wfc_engine.base.errors import listing
from wfc_engine.interface import (
    TAGS_THAT_NAME_TILES,
    blamed_on,
    read_bytes,
    read_text,
    read_vox_models,
    renamed_in_list,
    renamed_in_tag,
    tag_voxel_tiles,
    with_listed_pairs,
)

from ..generator.settings import set_borders, settings_of
from ..host.meshes.transfer import write_mesh
from ..placing.voxel_mesh import voxel_mesh
from .lay_out import lay_out


def import_voxel_tiles(scene: Scene, generator: Object, source: Path) -> int:
    """With sockets from the voxels on their faces."""
    blocks, colours = _read_blocks(source)
    with blamed_on(source):
        kit = tag_voxel_tiles(blocks)
    if (listed := source.with_name(f"{source.name}.xml")).is_file():
        with blamed_on(listed):
            kit = with_listed_pairs(kit, read_text(listed))
        blocks = {name: blocks[name] for name in kit.tags}
    settings = settings_of(generator)
    width, _, height = next(iter(blocks.values())).shape
    cell, names = settings.cell_size[0], {}
    settings.tiles = bpy.data.collections.new(source.stem)
    scene.collection.children.link(settings.tiles)
    for name, block in blocks.items():
        arrays = voxel_mesh(block, colours, np.array([-cell / 2, -cell / 2, 0]), [cell / width] * 3)
        tile = bpy.data.objects.new(name, write_mesh(name, arrays) if len(arrays.points) else None)
        settings.tiles.objects.link(tile)
        names[name] = tile.name
    for name, tags in kit.tags.items():
        for key, value in tags.items():  # Blender numbers a name that is taken
            settings.tiles.objects[names[name]][key] = (
                renamed_in_tag(key, value, names.get) if key in TAGS_THAT_NAME_TILES else value
            )
    settings.source, settings.cell, settings.origin = "TAGS", "SQUARE", "BOTTOM"
    settings.rotations, settings.mirror = 4, True  # such sets seldom draw a piece for each hand
    settings.cell_size = (cell, cell, cell * height / width)
    settings.size[2] = max(settings.size[2], kit.layers) if kit.layers > 1 else 1
    set_borders(
        generator,
        {side: replace(each, tiles=renamed_in_list(each.tiles, names.get)) for side, each in kit.borders.items()},
    )
    lay_out(scene, generator)
    return len(blocks)


def _read_blocks(source: Path) -> tuple[dict[str, Ints], list[Colour]]:
    found = [source] if source.is_file() else sorted(source.glob("*"))
    if not (paths := [path for path in found if path.suffix.lower() == ".vox" and path.name[0] != "."]):
        others = listing([path.name for path in found], most=3) or "nothing"
        raise InputError(f"{source} has no .vox files: it holds {others}. Pick the folder that has one for each tile.")
    numbers: dict[tuple[Colour, Finish], int] = {}
    blocks: dict[str, Ints] = {}
    for name, sample in (each for path in paths for each in _tiles_in(path, alone=len(paths) == 1)):
        looks = [(colour, finish_of(colour)) for colour in sample.colours.values()]
        shared = [
            -1 if each == AIR else numbers.setdefault(look, len(numbers))
            for each, look in zip(sample.names, looks, strict=True)
        ]
        blocks[f"{name} {len(blocks) + 1}" if name in blocks else name] = np.array(shared, dtype=np.int32)[sample.cells]
    return blocks, [colour for colour, _ in numbers]


def _tiles_in(path: Path, alone: bool) -> Iterator[tuple[str, Sample]]:
    """Among other files, a scene is one tile, unless all its models are named and of one size."""
    with blamed_on(path):
        models = read_vox_models(read_bytes(path))
    alike = all(name for name, _ in models) and len({sample.cells.shape for _, sample in models}) == 1
    if len(models) > 1 and (alone or alike):
        yield from ((name or f"{path.stem} {number}", sample) for number, (name, sample) in enumerate(models, 1))
    else:
        yield path.stem, read_samples(path)[0]
