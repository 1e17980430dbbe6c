"""A generator's guides, and what was sculpted. Enum items are numbered, since the numbers are what is saved."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

GUIDE_KINDS: Any = [
    ("BLOCKOUT", "Blockout", "Closed meshes, or a terrain: the tiles take their shape", "MESH_CUBE", 0),
    ("CURVE", "Curve", "A road, a river or a wall runs along it", "CURVE_BEZCURVE", 1),
    ("IMAGE", "Image", "A painted map, or a height map", "IMAGE_DATA", 2),
    ("NOISE", "Noise", "Regions of a set size and share, such as lakes or an island", "FORCE_TURBULENCE", 3),
]
SCULPT_MODES: Any = [
    ("ADD", "Add", "Build in the cell", 0),
    ("REMOVE", "Remove", "Clear the cell", 1),
    ("PAINT", "Paint", "Wish for some tiles, or a socket, in the cell", 2),
    ("ERASE", "Erase", "Forget what was sculpted in the cell", 3),
]
WISH = "Tiles with commas between, such as road*, or else a socket"


def _keep_out_of_renders(guide: Any, _: bpy.types.Context) -> None:
    for obj in (guide.object, *guide.object.children_recursive) if guide.object else ():
        if not obj.library and not any(key.startswith(("wfc_", "_wfc_")) for key in dict(obj)):
            obj.hide_render, obj.show_in_front = True, guide.kind != "IMAGE"
            if guide.kind == "BLOCKOUT":
                obj.display_type = "WIRE"


class ColorWish(bpy.types.PropertyGroup):
    color: FloatVectorProperty(
        name="Color", description="A color of the picture", subtype="COLOR_GAMMA", size=3, min=0, max=1
    )
    wish: StringProperty(name="Wish", description=f"{WISH}. Empty leaves those cells free")


class GuideSettings(bpy.types.PropertyGroup):
    """Which fields count depends on the kind."""

    kind: EnumProperty(name="Kind", description="What sort of sketch it is", items=GUIDE_KINDS)
    object: PointerProperty(
        name="Object",
        description="The sketch, with its children. It stays editable, and is hidden from renders",
        type=bpy.types.Object,
        update=_keep_out_of_renders,
    )
    wish: StringProperty(name="Wish", description=WISH)
    strength: FloatProperty(
        name="Strength",
        description="A stronger guide outranks a weaker one. Below 1 it is followed more loosely, and 0 turns it off",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    is_height_map: BoolProperty(name="Height Map", description="Read the picture as heights: white is the grid's top")
    colors: CollectionProperty(name="Colors", description="What each color of the picture wishes for", type=ColorWish)
    share: FloatProperty(
        name="Share", description="How much of the map the regions cover", default=0.4, min=0, max=1, subtype="FACTOR"
    )
    region_size: FloatProperty(name="Size", description="Cells across one region", default=6, min=1, soft_max=50)
    island: FloatProperty(
        name="Island",
        description="1 gathers the regions in the middle, and -1 round the rim, as a sea round an island",
        min=-1,
        max=1,
        subtype="FACTOR",
    )


class Dab(bpy.types.PropertyGroup):
    cell: IntVectorProperty(name="Cell", description="The cell that was sculpted", size=3)
    mode: EnumProperty(name="Mode", description="What was done there", items=SCULPT_MODES[:3])
    wish: StringProperty(name="Wish", description="What was painted there")


class SculptSettings(bpy.types.PropertyGroup):
    dabs: CollectionProperty(name="Dabs", description="The cells that were sculpted, the latest last", type=Dab)
    has_begun: BoolProperty(name="Begun", description="The brush has been used here", options={"HIDDEN"})
    brush_mode: EnumProperty(name="Mode", description="What a click does", items=SCULPT_MODES, options={"HIDDEN"})
    brush_wish: StringProperty(name="Wish", description=WISH, options={"HIDDEN"})


def is_mass(guide: Any) -> bool:
    return bool(guide.kind == "BLOCKOUT" or (guide.kind == "IMAGE" and guide.is_height_map))


def has_mass(settings: Any) -> bool:
    """Whether the tiles' own shapes have to be measured."""
    return bool(settings.sculpt.dabs or settings.sculpt.has_begun) or any(map(is_mass, settings.guides))


def guide_objects(settings: Any) -> set[bpy.types.Object]:
    """Those of a generator's guides, with their children."""
    roots = [guide.object for guide in settings.guides if guide.object]
    return {obj for root in roots for obj in (root, *root.children_recursive)}


CLASSES = (ColorWish, GuideSettings, Dab, SculptSettings)
