"""The parts of a generator's settings of which it has several."""

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

from ...host.types import path_property

SIDE_ITEMS = [
    ("-Y", "-Y", "The side of least Y", 0),
    ("+Y", "+Y", "The side of greatest Y", 1),
    ("-X", "-X", "The side of least X", 2),
    ("+X", "+X", "The side of greatest X", 3),
]


def has_volume(_: object, obj: bpy.types.Object) -> bool:
    return obj.type in {"MESH", "EMPTY"}


class BorderSettings(bpy.types.PropertyGroup):
    mode: EnumProperty(
        name="Border",
        description="What happens at this side of the grid",
        items=[
            ("FREE", "Free", "Any tile may stand at this side", 0),
            ("SOCKET", "Socket", "The outside presents a socket, which tiles at this side must join", 1),
            ("TILES", "Tiles", "The outermost layer is filled with the tiles that you name", 2),
        ],
    )
    socket: StringProperty(name="Socket", description="The socket that the outside presents, such as air")
    tiles: StringProperty(name="Tiles", description="The tiles that fill this layer, with commas between: Ground, Pond")


class Anchor(bpy.types.PropertyGroup):
    cell: IntVectorProperty(name="Cell", description="The cell that the anchor holds", size=3)
    tile: PointerProperty(name="Tile", description="The tile that the anchor asks for", type=bpy.types.Object)
    color: StringProperty(name="Color", description="What it asks for, where tiles are colors and not objects")
    turn: StringProperty(name="Turn", description="The tile's turn, such as !90 or !x0. Empty leaves it free")
    ban: BoolProperty(name="Ban", description="Keep the tile out of the cell, rather than pin it there")


class ZoneSettings(bpy.types.PropertyGroup):
    volume: PointerProperty(
        name="Volume",
        description="A closed mesh, or a cube or sphere Empty. The zone is the cells inside it",
        type=bpy.types.Object,
        poll=has_volume,
    )
    tiles: StringProperty(name="Tiles", description="The tiles whose weight changes, with commas between")
    factor: FloatProperty(
        name="Factor",
        description="What their weights are multiplied by inside the zone. 0 keeps them out",
        default=5,
        min=0,
        soft_max=100,
    )


class SampleSettings(bpy.types.PropertyGroup):
    """Which field counts depends on the generator's source."""

    collection: PointerProperty(
        name="Arrangement",
        description="A collection of copies of tiles, standing on a grid of the generator's cell size",
        type=bpy.types.Collection,
    )
    gaps_are_air: BoolProperty(
        name="Gaps Are Air",
        description="Learn an empty cell as air. Otherwise it is a hole, which teaches nothing",
        default=True,
    )
    object: PointerProperty(name="Mesh", description="The object, with its children", type=bpy.types.Object)
    resolution: IntProperty(
        name="Resolution", description="Voxels along the mesh's longest side", default=24, min=1, max=256
    )
    path: path_property("File", "A MagicaVoxel .vox file, a Tiled .tmx map, or a .csv table")
    palette_size: IntProperty(
        name="Colors",
        description="How many colors a textured mesh or a picture is reduced to. 0 gives a mesh one for each material",
        default=12,
        min=0,
        max=255,
        soft_max=32,
    )
    reduce: BoolProperty(name="Reduce Colors", description="For a picture that has too many to learn from")
    image: PointerProperty(name="Image", description="Pixel art with few colors", type=bpy.types.Image)
    periodic: BoolVectorProperty(
        name="Wraps", description="The sample's two ends fit together along this axis", size=3, subtype="XYZ"
    )


class EntranceSettings(bpy.types.PropertyGroup):
    side: EnumProperty(name="Side", description="The side of the map that the entrance is on", items=SIDE_ITEMS)
    at: IntProperty(name="Cell", description="The cell's X or Y along that side, counted from 0", min=0)
    layer: IntProperty(name="Layer", description="The layer that the entrance is on. 0 is the bottom", min=0)
    digit: StringProperty(name="Digit", description="The digit that the tile must have there. Empty: any open side")


class BestSeedSettings(bpy.types.PropertyGroup):
    measure: EnumProperty(
        name="Best By",
        description="What makes one result better than another",
        items=[
            ("VARIETY", "Variety", "The most even mix of tiles", 0),
            ("MOST", "Most Of", "As many of some tiles as can be", 1),
            ("FEWEST", "Fewest Of", "As few of some tiles as can be", 2),
            ("LONGEST", "Longest Route", "Between the places that a constraint on paths names", 3),
            ("SHORTEST", "Shortest Route", "Between the places that a constraint on paths names", 4),
        ],
    )
    tiles: StringProperty(name="Tiles", description="The tiles to count, with commas between")
    seeds: IntProperty(name="Seeds", description="How many seeds to try", default=20, min=1, max=100_000, soft_max=200)
