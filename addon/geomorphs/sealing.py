# mypy: disable-error-code="valid-type"
"""`obj.wfc_sealing`: whether a generator's geomorph map is sealed, and where its entrances are."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Object

from ..reading.geomorphs import sealing_of
from ..settings import settings_of

SIDE_ITEMS = [
    ("-Y", "-Y", "The side of least Y", 0),
    ("+Y", "+Y", "The side of greatest Y", 1),
    ("-X", "-X", "The side of least X", 2),
    ("+X", "+X", "The side of greatest X", 3),
]


class EntranceSettings(bpy.types.PropertyGroup):
    side: EnumProperty(name="Side", description="The side of the map that the entrance is on", items=SIDE_ITEMS)
    at: IntProperty(name="Cell", description="The cell's X or Y along that side, counted from 0", min=0)
    layer: IntProperty(name="Layer", description="The layer that the entrance is on. 0 is the bottom", min=0)
    digit: StringProperty(name="Digit", description="The digit that the tile must have there. Empty: any open side")


class Sealing(bpy.types.PropertyGroup):
    sealed: BoolProperty(
        name="Sealed Border",
        description="Let no port lead off the map, except at entrances. A side with a border of its own keeps that",
        default=True,
    )
    entrances: CollectionProperty(name="Entrances", description="Openings in the sealed border", type=EntranceSettings)

    @classmethod
    def register(cls) -> None:
        owner: Any = bpy.types.Object
        owner.wfc_sealing = PointerProperty(type=cls)

    @classmethod
    def unregister(cls) -> None:
        owner: Any = bpy.types.Object
        del owner.wfc_sealing


def add_entrance(generator: Object, side: str = "", at: int | None = None) -> None:
    """With no `side` it takes one that has the fewest entrances, and with no `at` the middle of it."""
    entrances = sealing_of(generator).entrances
    taken = [each.side for each in entrances]
    side = side or min((item[0] for item in SIDE_ITEMS), key=taken.count)
    entrance = entrances.add()
    entrance.side = side
    entrance.at = settings_of(generator).size["YX".index(side[1])] // 2 if at is None else at


CLASSES = (EntranceSettings, Sealing)
