"""Edits the anchors that a generator stores."""

from __future__ import annotations

from collections.abc import Sequence

from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.arrays import Cell
from wfc_engine.tiles.names import Mention, quoted

from .cell_space import CellSpace
from .reading.tiles import read_tiles
from .settings import settings_of


def set_anchors(scene: Scene, generator: Object, wishes: Sequence[tuple[Cell, str]], ban: bool = False) -> None:
    """Pins each cell to a tile such as `Door` or `Door!90`, or bans that tile there. A cell may have many bans."""
    kit, objects = read_tiles(scene, generator)
    space, anchors = CellSpace.of(generator), settings_of(generator).anchors
    wanted: dict[Cell, Mention] = {}
    for cell, text in wishes:
        if not space.holds(cell):
            raise InputError(f"The grid has no cell {cell}: its size is {space.shape}, and cells count from 0.")
        mentions = kit.names.read(text)
        if len(mentions) != 1:
            raise InputError(f"An anchor names one tile, and '{text}' is {len(mentions)}.")
        kit.numbers(mentions[0])  # refuses a turn that the tile does not have
        wanted[cell] = mentions[0]
    for index, old in reversed(list(enumerate(anchors))):
        if new := wanted.get(tuple(old.cell)):
            same = (old.tile, old.turn) == (objects[new.tile], str(new.rotation or ""))
            if same or not (ban and old.ban):
                anchors.remove(index)
    for cell, mention in wanted.items():
        added = anchors.add()
        added.cell, added.tile, added.turn, added.ban = cell, objects[mention.tile], str(mention.rotation or ""), ban


def lift_anchors(generator: Object, cells: Sequence[Cell]) -> None:
    anchors, lifted = settings_of(generator).anchors, set(cells)
    for index in reversed(range(len(anchors))):
        if tuple(anchors[index].cell) in lifted:
            anchors.remove(index)


def brush_tile(generator: Object) -> str:
    """What the brush paints, as an anchor names it."""
    settings = settings_of(generator)
    name = quoted(settings.brush_tile.name) if settings.brush_tile else ""
    free = settings.brush_turn in {"ANY", ""}
    return name if free else f"{name}!{'x' * settings.brush_mirror}{settings.brush_turn}"
