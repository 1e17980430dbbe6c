"""How Detect looks at a kit."""

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from .level import LEVEL_ITEMS


class DetectSettings(bpy.types.PropertyGroup):
    level: EnumProperty(
        name="Level",
        description="What Detect sets the generator up to make",
        items=[
            ("AUTO", "Auto", "What the kit seems to be for", 0),
            *((*item[:3], item[3] + 1) for item in LEVEL_ITEMS),
        ],
    )
    method: EnumProperty(
        name="Method",
        description="How the shapes of two faces are compared",
        items=[
            ("AUTO", "Auto", "Edge Height for ground that lies side by side, and Outline for pieces that stack", 0),
            ("OUTLINE", "Outline", "By the whole curve in which the surface meets the face", 1),
            ("HEIGHT", "Edge Height", "By the ground along each side, seen from above. The kit is taken as flat", 2),
        ],
    )
    compare: EnumProperty(
        name="Compare",
        description="What must agree, besides the shape, for two faces to join",
        items=[
            ("AUTO", "Auto", "Materials, except where they would cut pieces off from the rest of the kit", 0),
            ("SHAPE", "Shape Only", "Faces of one shape join, whatever they are made of", 1),
            ("MATERIALS", "Materials", "Faces join only where their materials agree", 2),
            ("COLORS", "Texture Colors", "For kits that share one texture. A marking on an edge can part faces", 3),
        ],
    )
    keep_cell: BoolProperty(
        name="Keep Cell",
        description="Use the Cell Size, Shape and Origin that are set under Grid, and do not find them",
    )
    example: PointerProperty(
        name="Example",
        description="A collection in which copies of the kit's pieces are put together as they should be",
        type=bpy.types.Collection,
    )
    keep_sides: BoolProperty(
        name="Keep Unseen Sides", description="Sides whose shapes fit still join, though the example never shows it"
    )
    keep_ends: BoolProperty(
        name="Keep Unseen Stacking",
        description="Tops and bottoms whose shapes fit still join, though the example never shows it",
    )
    found: StringProperty(name="Found", description="What Detect last found, packed", options={"HIDDEN"})
