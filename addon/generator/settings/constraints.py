"""One entry of a generator's constraints, and the settings of Show Regions and Show Route.

A setting whose name ends in `tiles` follows a tile's rename.
"""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, PointerProperty, StringProperty

from .parts import has_volume

KIND_ITEMS = [
    ("CONNECTED", "Connected", "The tiles form one region, or link some places such as a start and a goal", 0),
    ("NO_LOOPS", "No Loops", "The tiles form a tree: one route, and only one, between any two cells", 1),
    ("LOOPS", "Loops", "Two separate routes link the places", 2),
    ("SUPPORTED", "Supported", "Every one of the tiles is linked to the ground through others", 3),
    ("COUNT", "Count", "At least, at most or exactly so many of the tiles", 4),
    ("SEPARATION", "Separation", "The tiles keep a least distance from each other, or from some others", 5),
    ("LONGEST_RUN", "Longest Run", "At most so many of the tiles stand in a row", 6),
    ("SYMMETRY", "Symmetry", "The result is its own mirror image, or the same after a turn", 7),
    ("HEIGHT_RANGE", "Height Range", "The tiles stand only between two layers", 8),
    ("PROXIMITY", "Proximity", "Each of the tiles has one of some others within a greatest distance", 9),
    ("ROUTE_LENGTH", "Route Length", "Two places are linked, and by no route shorter than so many steps", 10),
]
_AMOUNT = "A number of tiles, or a share of the grid such as 30%. Empty: no limit"
_SOCKETS = "A step needs one of these sockets on both faces: road, bridge. For geomorphs: ports. Empty: just touching"
_STAIRS = "If you name tiles here, only they lead to the layer above them"


class ConstraintSettings(bpy.types.PropertyGroup):
    """Which fields count depends on the kind."""

    kind: EnumProperty(name="Kind", description="What the constraint promises", items=KIND_ITEMS)
    enabled: BoolProperty(name="Enabled", description="Keep this constraint when generating", default=True)
    tiles: StringProperty(name="Tiles", description="The tiles that it is about, with commas between: Floor, Door!90")
    sockets: StringProperty(name="Sockets", description=_SOCKETS)
    stair_tiles: StringProperty(name="Stairs", description=_STAIRS)
    between_tiles: StringProperty(
        name="Between", description="Link only these tiles, such as Start, Goal. Empty, with no cells: link everything"
    )
    cells: StringProperty(name="Cells", description="Link only these cells, as X Y Z from 0: 0 0 0, 9 4 0")
    least: StringProperty(name="At Least", description=_AMOUNT)
    most: StringProperty(name="At Most", description=_AMOUNT)
    other_tiles: StringProperty(name="Others", description="The tiles that the distance is to. Empty: each other")
    distance: IntProperty(name="Distance", description="In steps. Neighbors are 1 apart", default=3, min=1, soft_max=64)
    steps: IntProperty(name="Least Steps", description="No route between the places is shorter", default=20, min=1)
    volume: PointerProperty(
        name="Within",
        description="Count only inside this closed mesh, or cube or sphere Empty. Empty: everywhere",
        type=bpy.types.Object,
        poll=has_volume,
    )
    box: StringProperty(name="Or Box", description="Count only between two corner cells, as X Y Z from 0: 0 0 0, 9 4 0")
    run: IntProperty(name="Length", description="The most that may stand in a row", default=3, min=1, soft_max=64)
    along: StringProperty(name="Along", description="The axes, such as x y. On hexagons, sides 1 2 3. Empty: all")
    mirror_x: BoolProperty(name="X", description="The -X half mirrors the +X half")
    mirror_y: BoolProperty(name="Y", description="The -Y half mirrors the +Y half")
    turn: EnumProperty(
        name="Turn",
        description="The turn after which the result is the same",
        items=[
            ("0", "None", "No turn", 0),
            ("180", "Half", "By 180 degrees", 180),
            ("90", "Quarter", "By 90 degrees. For square cells, on a grid as wide as it is deep", 90),
            ("120", "Third", "By 120 degrees. For hexagons", 120),
            ("60", "Sixth", "By 60 degrees. For hexagons", 60),
        ],
    )
    lowest: IntProperty(name="Lowest", description="The lowest layer that they may stand in. 0 is the bottom", min=0)
    highest: IntProperty(
        name="Highest", description="The highest layer that they may stand in. -1 is the top", default=-1, min=-1
    )


class PathSettings(bpy.types.PropertyGroup):
    tiles: StringProperty(
        name="Walk On", description="The tiles to walk on. Empty, with no sockets: as the constraints say, or any tile"
    )
    sockets: StringProperty(name="Sockets", description=_SOCKETS)
    stair_tiles: StringProperty(name="Stairs", description=_STAIRS)
    one_layer: BoolProperty(name="One Layer", description="Color the regions of one layer only")
    start: IntVectorProperty(name="From", description="The cell where the route starts", min=0, subtype="XYZ")
    goal: IntVectorProperty(name="To", description="The cell where the route ends", min=0, subtype="XYZ")
    end_tiles: StringProperty(
        name="Between", description="Two tiles, such as Start, Goal: the route links the cells where they stand"
    )
