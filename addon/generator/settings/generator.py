"""A generator's own settings. Enum items are numbered, since the numbers are what is saved."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

from wfc_engine.interface import cell_shape, tag_name

from .constraints import ConstraintSettings, PathSettings
from .detect import DetectSettings
from .endless import EndlessSettings
from .guides import GuideSettings, SculptSettings
from .level import LevelSettings
from .parts import Anchor, BestSeedSettings, BorderSettings, EntranceSettings, SampleSettings, ZoneSettings, has_volume

_PANEL_ONLY: set[Any] = {"HIDDEN"}
"""For what only the panel uses. It is not public, and `--set` does not offer it."""
_TURNS = {
    1: ("None", "Tiles stand as they are drawn"),
    2: ("Half", "Tiles may also be turned by 180 degrees"),
    3: ("Thirds", "Tiles may be turned in steps of 120 degrees"),
    4: ("Quarters", "Tiles may be turned in steps of 90 degrees"),
    6: ("Sixths", "Tiles may be turned in steps of 60 degrees"),
}
# Blender keeps no copy of the strings that a callback returns, so the lists must live on.
_TURN_ITEMS = {
    cell: [(str(count), *_TURNS[count], count) for count in cell_shape(cell).turn_counts]
    for cell in ("SQUARE", "HEX_FLAT", "HEX_POINTY")
}
_BRUSH_TURN_ITEMS = {
    count: [
        ("ANY", "Any", "Leave the turn to the solver", 0),
        *(
            (str(angle), f"{angle}°", "Turned clockwise by this much", angle + 1)
            for angle in range(0, 360, 360 // count)
        ),
    ]
    for count in range(1, 7)
}


def _redraw(_: object, context: bpy.types.Context) -> None:
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()


def _fit_turns_to_cell(settings: Any, context: bpy.types.Context) -> None:
    counts = cell_shape(settings.cell).turn_counts
    if settings.rotations not in counts:
        settings.rotations = counts[-1]
    _redraw(settings, context)


def _offer_a_sample(settings: Any, _: bpy.types.Context) -> None:
    if settings.source != "TAGS" and not settings.samples:
        settings.samples.add()
        settings.model = "ADJACENT" if settings.source == "ARRANGED" else "OVERLAPPING"


def _could_be_a_tile(settings: Any, obj: bpy.types.Object) -> bool:
    return obj.name in settings.tiles.all_objects if settings.tiles else any(map(tag_name, obj.keys()))


class GeneratorSettings(bpy.types.PropertyGroup):
    tiles: PointerProperty(
        name="Tiles",
        description="The collection that holds the tiles, child collections included. Empty: every tagged object",
        type=bpy.types.Collection,
    )
    size: IntVectorProperty(
        name="Size",
        description="Cells along X, Y and Z",
        default=(10, 10, 1),
        min=1,
        soft_max=256,
        subtype="XYZ",
        update=_redraw,
    )
    cell_size: FloatVectorProperty(
        name="Cell Size",
        description="A cell's size along X, Y and Z. On hexagons, X is the distance across the flat sides",
        default=(2, 2, 2),
        min=1e-4,
        subtype="XYZ_LENGTH",
        update=_redraw,
    )
    cell: EnumProperty(
        name="Shape",
        description="The shape of a cell, seen from above",
        items=[
            ("SQUARE", "Square", "Four sides", 0),
            ("HEX_FLAT", "Hexagon, Flat Top", "Six sides, one of them facing +Y", 1),
            ("HEX_POINTY", "Hexagon, Pointy Top", "Six sides, with a corner towards +Y", 2),
        ],
        update=_fit_turns_to_cell,
    )
    origin: EnumProperty(
        name="Origin",
        description="Where a tile's origin lies in its cell",
        items=[
            ("BOTTOM", "Bottom", "At the centre of the cell's floor", 0),
            ("CENTER", "Center", "At the centre of the cell", 1),
            ("CORNER", "Corner", "At the cell's corner of least X, Y and Z", 2),
        ],
        update=_redraw,
    )
    seed: IntProperty(name="Seed", description="The same seed gives the same result")
    order: EnumProperty(
        name="Order",
        description="Which cell is decided next",
        items=[
            ("AUTO", "Natural", "No grain, and the same look at every size. Changes tack if it gets stuck", 0),
            ("SWEEP", "Fast", "From one side to the other. The fastest, but it can leave a diagonal grain", 1),
            ("ENTROPY", "Lowest Entropy", "The classic: always the cell whose tile is the most certain", 2),
            ("FEWEST", "Fewest Options", "Always the cell with the fewest tiles left", 3),
        ],
    )
    periodic: BoolVectorProperty(
        name="Wrap",
        description="Make the two ends of this axis fit together, so that the result can be repeated",
        size=3,
        subtype="XYZ",
    )
    time_limit: FloatProperty(
        name="Time Limit",
        description="Give up after this many seconds. 0 is no limit",
        default=60,
        min=0,
        subtype="TIME_ABSOLUTE",
    )
    rotations: IntProperty(
        name="Turns",
        description="In how many directions a tile may face: 1, 2 or 4, and on hexagons 1, 2, 3 or 6",
        default=4,
        min=1,
        max=6,
    )
    turns_menu: EnumProperty(
        name="Turns",
        description="How tiles may be turned about the vertical axis",
        items=lambda self, _: _TURN_ITEMS[self.cell],
        get=lambda self: self.rotations,
        set=lambda self, value: setattr(self, "rotations", value),
        options=_PANEL_ONLY,
    )
    mirror: BoolProperty(name="Mirrors", description="Tiles may also be placed as their mirror images")
    geomorph_base: IntProperty(
        name="Base",
        description="The base of geomorph codes: 2, 4, 8 or 32. 0 takes the least that fits all codes",
        min=0,
        max=32,
    )
    sealed: BoolProperty(
        name="Sealed Border",
        description="Let no geomorph's port lead off the map, but at entrances. A side's own border comes first",
        default=True,
    )
    entrances: CollectionProperty(name="Entrances", description="Openings in the sealed border", type=EntranceSettings)
    output: EnumProperty(
        name="Output",
        description="What the result is made of",
        items=[
            ("AUTO", "Auto", "Objects for a small result, instances for a large one", 0),
            ("OBJECTS", "Objects", "One object for each tile, with linked meshes. Easy to edit, slow in bulk", 1),
            ("INSTANCES", "Instances", "One object that instances the tiles with Geometry Nodes. The lightest", 2),
            ("MESH", "One Mesh", "All the tiles joined in one mesh", 3),
        ],
    )
    part_faces: BoolProperty(
        name="Part Doubled Faces",
        description="In the copies, move apart by a hair the faces that lie on one another, which Cycles draws black",
    )
    weld: BoolProperty(name="Weld Seams", description="In one mesh, join the vertices at which two tiles meet")
    drop_hidden: BoolProperty(
        name="Drop Hidden Faces", description="In one mesh, leave out the faces that a neighboring tile covers"
    )
    chunk_size: IntProperty(
        name="Chunk Size",
        description="Split the one mesh into pieces of this many cells a side. 0 keeps it whole",
        min=0,
        soft_max=64,
    )
    detect: PointerProperty(name="Detect", description="How Detect looks at the kit", type=DetectSettings)
    level: PointerProperty(name="Level", description="The kind of level, and its options", type=LevelSettings)
    surface: PointerProperty(
        name="Surface",
        description="A mesh of quads to use as the grid. Each face is a column of cells, and the tiles bend to fit",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type == "MESH" and "_wfc_made" not in obj,
        update=_redraw,
    )
    cuts: IntProperty(
        name="Cuts",
        description="On a Surface, cut each tile so many times each way, so that long faces bend",
        min=0,
        max=15,
    )
    endless: PointerProperty(name="Endless", description="A world with no sides", type=EndlessSettings)
    border_top: PointerProperty(name="Top", description="The border at +Z", type=BorderSettings)
    border_bottom: PointerProperty(name="Bottom", description="The border at -Z", type=BorderSettings)
    border_x_min: PointerProperty(name="-X", description="The border at -X", type=BorderSettings)
    border_x_max: PointerProperty(name="+X", description="The border at +X", type=BorderSettings)
    border_y_min: PointerProperty(name="-Y", description="The border at -Y", type=BorderSettings)
    border_y_max: PointerProperty(name="+Y", description="The border at +Y", type=BorderSettings)

    source: EnumProperty(
        name="Source",
        description="Where the rules come from",
        items=[
            ("TAGS", "Tagged Tiles", "From the tiles' sockets and lists", 0),
            ("ARRANGED", "Arranged Tiles", "Learned from copies of tiles that you have arranged on a grid", 1),
            ("MESH", "Mesh as Voxels", "Learned from any mesh, as voxels in its colors", 2),
            ("VOX", "Voxel or Map File", "Learned from a MagicaVoxel .vox, a Tiled .tmx or a .csv file", 3),
            ("IMAGE", "Image", "Learned from a small picture with few colors", 4),
        ],
        update=_offer_a_sample,
    )
    samples: CollectionProperty(name="Samples", description="The examples to learn from", type=SampleSettings)
    model: EnumProperty(
        name="Model",
        description="What is learned from the samples",
        items=[
            ("OVERLAPPING", "Patterns", "The overlapping model: every small window of the result is in a sample", 0),
            ("ADJACENT", "Pairs", "The adjacent model: tiles touch only as they do in a sample. Best for meshes", 1),
        ],
    )
    pattern_size: IntVectorProperty(
        name="Pattern Size",
        description="The window, in cells. Larger is more like the sample, and slower. Z is 1 for flat samples",
        default=(3, 3, 3),
        min=1,
        soft_max=5,
        subtype="XYZ",
    )
    ground: BoolProperty(
        name="Ground", description="Keep what is at the bottom of the samples at the bottom. In an image that is -Y"
    )
    cut_off: BoolProperty(
        name="Cut Off", description="Let the buildings of a large sample run into the grid's sides and top"
    )
    add_sockets: BoolProperty(
        name="Add Sockets", description="Allow every pair that the tiles' sockets allow, as well as the learned ones"
    )

    anchors: CollectionProperty(name="Anchors", description="Cells that are pinned to a tile, or ban one", type=Anchor)
    guides: CollectionProperty(name="Guides", description="Sketches that the tiles follow", type=GuideSettings)
    sculpt: PointerProperty(name="Sculpt", description="What was sculpted, and the brush", type=SculptSettings)
    auto_update: BoolProperty(
        name="Auto Update", description="Solve again when a guide or a setting changes, keeping what still fits"
    )
    show_unmet: BoolProperty(
        name="Show Unmet Wishes",
        description="Mark the cells that could not follow a guide",
        default=True,
        update=_redraw,
    )
    zones: CollectionProperty(name="Zones", description="Volumes in which weights differ", type=ZoneSettings)
    constraints: CollectionProperty(
        name="Constraints", description="Promises about the whole result", type=ConstraintSettings
    )
    active_constraint: IntProperty(
        name="Constraint", description="The one whose settings are shown", min=0, options=_PANEL_ONLY
    )
    best: PointerProperty(name="Best Seed", description="For Find Best Seed", type=BestSeedSettings)
    paths: PointerProperty(name="Paths", description="For Show Regions and Show Route", type=PathSettings)
    shape: PointerProperty(
        name="Fill Shape",
        description="A closed mesh, or a cube or sphere Empty. Only the cells whose centres lie inside it are filled",
        type=bpy.types.Object,
        poll=has_volume,
    )
    on_contradiction: EnumProperty(
        name="On Contradiction",
        description="What the solver does when a cell has no tile left",
        items=[
            ("BACKTRACK", "Backtrack", "Undo the last choices, and repair around the cell", 0),
            ("RESTART", "Restart", "Start again from a clean grid. After 32 restarts it backtracks instead", 1),
        ],
    )

    delay: FloatProperty(
        name="Delay",
        description="Seconds between two steps of Auto. Short delays take many steps a frame, and 0 as many as fit",
        default=0.05,
        min=0,
        soft_max=1,
        step=1,
        precision=3,
    )
    show_entropy: BoolProperty(
        name="Entropy", description="Show how many options each undecided cell has left", update=_redraw
    )
    layer: IntProperty(name="Layer", description="The layer that is numbered and painted on", min=0)
    layer_slider: IntProperty(
        name="Layer",
        description="The layer that shows its numbers, and that the brush paints on. 0 is the bottom",
        min=0,
        get=lambda self: min(self.layer, self.size[2] - 1),
        set=lambda self, value: setattr(self, "layer", min(value, self.size[2] - 1)),
        update=_redraw,
        options=_PANEL_ONLY,
    )
    brush_tile: PointerProperty(
        name="Tile",
        description="The tile that the brush paints",
        type=bpy.types.Object,
        poll=_could_be_a_tile,
        options=_PANEL_ONLY,
    )
    brush_color: StringProperty(
        name="Color", description="What the brush paints, where tiles are not objects", options=_PANEL_ONLY
    )
    brush_turn: EnumProperty(
        name="Turn",
        description="How the painted tile is turned",
        items=lambda self, _: _BRUSH_TURN_ITEMS[self.rotations],
        options=_PANEL_ONLY,
    )
    brush_mirror: BoolProperty(name="Mirrored", description="Paint the tile's mirror image", options=_PANEL_ONLY)
    brush_ban: BoolProperty(
        name="Ban", description="Keep the tile out of the painted cells, rather than pin it there", options=_PANEL_ONLY
    )

    stored_result: StringProperty(name="Result", description="The solved grid, packed", options={"HIDDEN"})
