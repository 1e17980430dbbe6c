"""Edits the anchors that a generator stores."""

from __future__ import annotations

from collections.abc import Sequence

from bpy.types import Object, Scene

from wfc_engine import InputError
from wfc_engine.base.arrays import Cell
from wfc_engine.interface import Mention, quoted

from ..generator.settings import settings_of
from ..generator.settings.parts import Anchor
from ..reading.quad_grid import read_space
from ..reading.source import has_colours, read_source


def set_anchors(scene: Scene, generator: Object, wishes: Sequence[tuple[Cell, str]], ban: bool = False) -> None:
    """Pins each cell to a tile such as `Door` or `Door!90`, or bans that tile there. A cell may have many bans."""
    source = read_source(scene, generator)
    kit, objects = source.kit, source.objects
    space, anchors = read_space(scene, generator), settings_of(generator).anchors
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
            same = (anchored_name(old), old.turn) == (new.tile, str(new.rotation or ""))
            if same or not (ban and old.ban):
                anchors.remove(index)
    for cell, mention in wanted.items():
        added = anchors.add()
        added.cell, added.turn, added.ban = cell, str(mention.rotation or ""), ban
        added.tile, added.color = (objects[mention.tile], "") if mention.tile in objects else (None, mention.tile)


def anchored_name(anchor: Anchor) -> str:
    return str(anchor.tile.name if anchor.tile else anchor.color)


def lift_anchors(generator: Object, cells: Sequence[Cell]) -> None:
    anchors, lifted = settings_of(generator).anchors, set(cells)
    for index in reversed(range(len(anchors))):
        if tuple(anchors[index].cell) in lifted:
            anchors.remove(index)


def brush_tile(generator: Object) -> str:
    """What the brush paints, as an anchor names it."""
    settings = settings_of(generator)
    if has_colours(generator):
        return quoted(settings.brush_color)
    name = quoted(held) if (held := _held(generator)) else ""
    free = settings.brush_turn in {"ANY", ""}
    return name if free else f"{name}!{'x' * settings.brush_mirror}{settings.brush_turn}"


def next_brush_tile(scene: Scene, generator: Object, step: int) -> None:
    """A step of 0 only makes sure that the brush holds one of the generator's tiles."""
    settings, source = settings_of(generator), read_source(scene, generator)
    # A prop is no tile. Colours have no objects, nor have the tiles of some levels' plans.
    names = [name for name in source.objects if name in source.kit.tags] or [*source.kit.tags]
    name = str(next_among(names, _held(generator), step))
    settings.brush_tile, settings.brush_color = (source.objects[name], "") if name in source.objects else (None, name)


def _held(generator: Object) -> str:
    settings = settings_of(generator)
    return str(settings.brush_tile.name if settings.brush_tile and not has_colours(generator) else settings.brush_color)


def next_among(items: Sequence[object], item: object, step: int) -> object:
    return items[(items.index(item) + step) % len(items)] if item in items else items[0]
