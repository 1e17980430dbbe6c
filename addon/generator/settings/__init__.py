"""`obj.wfc`: what a generator stores in the .blend."""

from collections.abc import Mapping

import bpy

from wfc_engine import Border, InputError

from . import guides, level
from .constraints import ConstraintSettings, PathSettings
from .detect import DetectSettings
from .endless import EndlessSettings
from .generator import GeneratorSettings
from .parts import Anchor, BestSeedSettings, BorderSettings, EntranceSettings, SampleSettings, ZoneSettings

BORDERS = {
    "+z": ("border_top", "Top"),
    "-z": ("border_bottom", "Bottom"),
    "-x": ("border_x_min", "-X"),
    "+x": ("border_x_max", "+X"),
    "-y": ("border_y_min", "-Y"),
    "+y": ("border_y_max", "+Y"),
}
"""For each side, its setting and its label."""


def settings_of(generator: bpy.types.Object) -> GeneratorSettings:
    settings: GeneratorSettings = generator.wfc  # type: ignore[attr-defined]
    return settings


def stand_ins(settings: GeneratorSettings) -> list[bpy.types.Object | None]:
    """The objects that only say where something is. They are neither pieces nor part of a picture."""
    return [settings.shape, settings.surface, *(each.volume for each in (*settings.zones, *settings.constraints))]


def get_borders(generator: bpy.types.Object) -> dict[str, Border]:
    found = {}
    for side, (setting, label) in BORDERS.items():
        border = getattr(settings_of(generator), setting)
        if border.mode != "FREE":
            field = border.mode.lower()
            if not getattr(border, field).strip():
                raise InputError(f"The {label} border names no {field}. Fill that in, or set the border to Free.")
            found[side] = Border(**{field: getattr(border, field)})
    return found


def set_borders(generator: bpy.types.Object, borders: Mapping[str, Border]) -> None:
    """The sides that are not named become free."""
    for side, (setting, _) in BORDERS.items():
        stored, border = getattr(settings_of(generator), setting), borders.get(side, Border())
        stored.socket, stored.tiles = border.socket, border.tiles
        stored.mode = "TILES" if border.tiles else "SOCKET" if border.socket else "FREE"


CLASSES = (
    BorderSettings,
    Anchor,
    BestSeedSettings,
    ZoneSettings,
    SampleSettings,
    EntranceSettings,
    DetectSettings,
    EndlessSettings,
    ConstraintSettings,
    PathSettings,
    *level.CLASSES,
    *guides.CLASSES,
    GeneratorSettings,
)
