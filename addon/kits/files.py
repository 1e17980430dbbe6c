"""Tile sets to and from files: JSON, and the original WFC's XML with its pictures."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.interface import (
    TileSetFile,
    blamed_on,
    require_writable,
    stated_in,
    tag_name,
    whole,
)

from ..generator.cell_space import space_of
from ..generator.objects import was_made
from ..generator.settings import get_borders, set_borders, settings_of
from ..host.libraries import require_local
from ..placing.voxel_mesh import picture_material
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


def import_tile_set(scene: Scene, generator: Object, path: Path, subset: str = "") -> list[str]:
    """Gives the file's tags to the objects of the same names. Returns the tiles that had none, and are now Empties."""
    settings = settings_of(generator)
    with blamed_on(path):
        stated, pictures = stated_in(path, subset)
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
        found[name] = bpy.data.objects.new(name, _picture(name, pictures[name], generator) if pictures else None)
        home.objects.link(found[name])
    for name, tags in stated.tiles.items():
        for key in raw_tags(found[name]):
            del found[name][key]
        given = {key: value for key, value in tags.items() if tag_name(key) and value is not None}
        for key, value in (given or {"wfc_tile": 1}).items():
            found[name][key] = as_property(value)
    set_tile_settings(generator, stated)
    if pictures and missing:
        lay_out(scene, generator)
    return [] if pictures else missing


def _picture(name: str, path: Path, generator: Object) -> Any:
    """A square that fills the floor of a cell."""
    space, mesh = space_of(generator), cast(Any, bpy.data.meshes.new(name))
    corners = np.column_stack([space.outline(), np.full(4, space.floor)]) - space.tile_offset
    mesh.from_pydata(corners.tolist(), [], [range(4)])
    mesh.uv_layers.new().data.foreach_set("uv", (0, 0, 1, 0, 1, 1, 0, 1))
    mesh.materials.append(picture_material(name, bpy.data.images.load(str(path), check_existing=True)))
    return mesh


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
