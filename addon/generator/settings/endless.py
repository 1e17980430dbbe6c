"""The settings of an endless generator."""

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, PointerProperty


class EndlessSettings(bpy.types.PropertyGroup):
    enabled: BoolProperty(
        name="Endless", description="Generate fills the chunks round an object, and goes on doing so as that moves"
    )
    follow: PointerProperty(
        name="Follow", description="The object to stay round. Empty: the scene's camera", type=bpy.types.Object
    )
    distance: FloatProperty(
        name="Distance",
        description="Chunks this near to it, seen from above, are filled",
        default=60,
        min=0,
        subtype="DISTANCE",
    )
    chunk_size: IntProperty(
        name="Chunk Size",
        description="The side of a chunk, in cells. On hexagons an odd one counts as the next even one",
        default=16,
        min=2,
        max=1024,
        soft_max=64,
    )
