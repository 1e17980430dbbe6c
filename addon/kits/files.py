"""Tile sets to and from files: JSON, and folders of .vox files."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Border, InputError, read_samples
from wfc_engine.base.arrays import Ints
from wfc_engine.base.colours import AIR, Colour
from wfc_engine.base.errors import listing
from wfc_engine.interface import (
    TileSetFile,
    VoxelKit,
    blamed_on,
    quoted,
    read_text,
    read_tile_set,
    require_writable,
    tag_name,
    tag_voxel_tiles,
    whole,
)

from ..generator.objects import was_made
from ..generator.settings import get_borders, set_borders, settings_of
from ..host.libraries import require_local
from ..host.meshes.transfer import write_mesh
from ..placing.voxel_mesh import voxel_mesh
from ..reading.constraints import get_constraints, set_constraints
from ..reading.tiles import read_tiles, tagged_objects
from ..tags.properties import RawTags, can_be_tagged, raw_tags
from .lay_out import lay_out

_SETTINGS = ("rotations", "mirror", "geomorph_base")


def export_tile_set(scene: Scene, generator: Object, path: Path) -> int:
    read_tiles(scene, generator)  # a file that could not be read back is not written
    tiles = {tile.name: tags for tile, tags in tagged_objects(scene, generator).items()}
    stated = tile_set_file(generator, tiles)
    require_writable(path)
    with whole(path) as draft:
        draft.write_text(stated.text(), encoding="utf-8")
    return len(tiles)


def import_tile_set(scene: Scene, generator: Object, path: Path) -> list[str]:
    """Gives the file's tags to the objects of the same names. Returns the tiles that had none, and are now Empties."""
    settings = settings_of(generator)
    with blamed_on(path):
        stated = read_tile_set(read_text(path))
        names = list(dict.fromkeys([*stated.tiles, *stated.compiled().tags]))
        home = settings.tiles or scene.collection
        found = {obj.name: obj for obj in home.all_objects if not was_made(obj)}
        require_local(*(found.get(name, home) for name in names))
        for name in names:
            if (name in found and not can_be_tagged(found[name])) or (name not in found and name in bpy.data.objects):
                raise InputError(f"The object '{name}' cannot take its tags. Make it local, in '{home.name}'.")
            if name not in found and len(name.encode(errors="replace")) > 63:
                raise InputError(f"The name '{name}' is too long for an object. Shorten it.")
    missing = [name for name in names if name not in found]
    for name in missing:
        found[name] = bpy.data.objects.new(name, None)
        home.objects.link(found[name])
    for name, tags in stated.tiles.items():
        for key in raw_tags(found[name]):
            del found[name][key]
        given = {key: value for key, value in tags.items() if tag_name(key) and value is not None}
        for key, value in (given or {"wfc_tile": 1}).items():
            found[name][key] = as_property(value)
    set_tile_settings(generator, stated)
    return missing


def tile_set_file(generator: Object, tiles: Mapping[str, RawTags]) -> TileSetFile:
    settings = settings_of(generator)
    values = {name: getattr(settings, name) for name in _SETTINGS}
    values |= {"borders": get_borders(generator), "constraints": get_constraints(generator)}
    return TileSetFile(tiles, cell=settings.cell.lower(), **values)


def set_tile_settings(generator: Object, stated: TileSetFile) -> None:
    settings = settings_of(generator)
    settings.source, settings.cell = "TAGS", stated.cell.upper()
    for name in _SETTINGS:
        setattr(settings, name, getattr(stated, name))
    if stated.borders:
        set_borders(generator, stated.borders)
    if stated.constraints:
        set_constraints(generator, stated.constraints)


def as_property(value: Any) -> Any:
    """Blender's whole numbers have 32 bits."""
    return str(value) if isinstance(value, int) and abs(value) >= 2**31 else value


def import_voxel_tiles(scene: Scene, generator: Object, folder: Path) -> int:
    """One tile for each .vox file, with sockets from the voxels on its faces."""
    blocks, colours = _read_blocks(folder)
    with blamed_on(folder):
        kit = tag_voxel_tiles(blocks)
    settings = settings_of(generator)
    width, _, height = next(iter(blocks.values())).shape
    cell = settings.cell_size[0]
    settings.tiles = bpy.data.collections.new(folder.name)
    scene.collection.children.link(settings.tiles)
    floors = []
    for name, block in blocks.items():
        arrays = voxel_mesh(block, colours, np.array([-cell / 2, -cell / 2, 0]), [cell / width] * 3)
        tile = bpy.data.objects.new(name, write_mesh(name, arrays) if len(arrays.points) else None)
        settings.tiles.objects.link(tile)
        for key, value in kit.tags[name].items():
            tile[key] = value
        floors += [quoted(tile.name)] * (name in kit.floors)
    settings.source, settings.cell, settings.origin = "TAGS", "SQUARE", "BOTTOM"
    settings.rotations, settings.mirror = 4, True  # such sets seldom draw a piece for each hand
    settings.cell_size = (cell, cell, cell * height / width)
    if floors:
        settings.size[2] = max(settings.size[2], 5)
        set_borders(generator, {"-z": Border(tiles=", ".join(floors))} | _open_air(kit))
    lay_out(scene, generator)
    return len(blocks)


def _open_air(kit: VoxelKit) -> dict[str, Border]:
    """Borders that let nothing be cut off, if the kit has a tile of air."""
    if not any(each["wfc_top"] == "air" and set(each["wfc_sides"].split()) == {"air"} for each in kit.tags.values()):
        return {}
    edges = sorted({"air", *(word for floor in kit.floors for word in kit.tags[floor]["wfc_sides"].split())})
    return {"+z": Border(socket="air")} | dict.fromkeys(("-x", "+x", "-y", "+y"), Border(socket="|".join(edges)))


def _read_blocks(folder: Path) -> tuple[dict[str, Ints], list[Colour]]:
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() == ".vox" and path.name[0] != ".")
    if not paths:
        others = listing(sorted(path.name for path in folder.glob("*")), most=3) or "nothing"
        raise InputError(f"{folder} has no .vox files: it holds {others}. Pick the folder that has one for each tile.")
    numbers: dict[Colour, int] = {}
    blocks = {}
    for path in paths:
        sample = read_samples(path)[0]
        shared = [
            -1 if name == AIR else numbers.setdefault(sample.colours[name], len(numbers)) for name in sample.names
        ]
        blocks[path.stem] = np.array(shared, dtype=np.int32)[sample.cells]
    return blocks, list(numbers)
