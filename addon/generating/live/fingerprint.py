"""A cheap summary of all that a run depends on, to notice when it has gone stale."""

from __future__ import annotations

from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...generator.settings import BORDERS, settings_of
from ...reading.copies import arranged_objects
from ...reading.forms import form_of
from ...reading.tiles import tagged_objects, with_children
from ..anchors import anchored_name

_SETTINGS = ("cell", "origin", "seed", "order", "rotations", "mirror", "geomorph_base", "on_contradiction")


def fingerprint(scene: Scene, generator: Object) -> list[Any]:
    settings, tiles = settings_of(generator), tagged_objects(scene, generator)
    borders = [getattr(settings, name) for name, _ in BORDERS.values()]
    meshes = [each.object for each in settings.samples if settings.source == "MESH"]
    volumes = filter(None, [settings.shape, *(zone.volume for zone in settings.zones), *meshes])
    return [
        [getattr(settings, name) for name in _SETTINGS],
        [*settings.size, *settings.cell_size, *settings.periodic],
        [(border.mode, border.socket, border.tiles) for border in borders],
        [settings.source, settings.model, settings.ground, settings.add_sockets, *settings.pattern_size],
        [(s.path, s.image and s.image.name, s.resolution, s.gaps_are_air, *s.periodic) for s in settings.samples],
        [(obj.name, np.array(obj.matrix_basis).tobytes()) for obj in arranged_objects(generator)],
        [settings.sealed, *((each.side, each.at, each.layer, each.digit) for each in settings.entrances)],
        [values_of(each) for each in settings.constraints],
        [(zone.tiles, zone.factor) for zone in settings.zones],
        [(volume.name, np.array(volume.matrix_basis).tobytes(), form_of(volume)) for volume in volumes],
        [(tile.name, repr(tags)) for tile, tags in tiles.items()],
        [form_of(part) for parts in with_children(list(tiles)).values() for part in parts],
    ]


def anchor_list(generator: Object) -> set[tuple[Any, ...]]:
    anchors = settings_of(generator).anchors
    return {(tuple(each.cell), anchored_name(each), each.turn, each.ban) for each in anchors}


def values_of(group: Any) -> list[Any]:
    """For a group of plain settings."""
    fields = (field for field in group.bl_rna.properties if field.is_runtime)
    return [np.array(getattr(group, field.identifier)).tolist() for field in fields]
