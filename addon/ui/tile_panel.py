"""The panel that tags objects, and edits the active tile's tags."""

from typing import Any, cast

from bpy.props import BoolProperty, FloatProperty, StringProperty
from bpy.types import Object, PropertyGroup, UILayout

from wfc_engine import InputError, TileSet
from wfc_engine.interface import ONE_CELL, SQUARE, CellShape, cell_shape, is_tile, meaning, read_tags

from ..editing import previews
from ..editing.edit_tags import generator_with
from ..generator.objects import is_generator
from ..generator.settings import settings_of
from ..host.hierarchy import ancestors
from ..host.libraries import MAKE_LOCAL, why_not_local
from ..host.types import Context, Operator, Panel, button
from ..reading.tiles import read_tiles
from ..tags.properties import (
    can_be_tagged,
    get_tag,
    is_tagged,
    raw_tags,
    set_side,
    set_tag,
    sides_of,
    tag_objects,
    untag_objects,
)
from .base import SidebarPanel, Status, paragraph
from .lists import list_field
from .piece_fields import PIECE_FIELDS, active_piece, draw_piece_tags, menu_tag, read_tag, text_tag
from .rules import mesh_check

_SYMMETRIES = {
    "F": ("F: None", "Every turn and mirror looks different"),
    "N": ("N: Half Turn", "A half turn leaves it unchanged"),
    "cyclic": ("Cyclic: Quarter Turn", "A quarter turn leaves it unchanged, but a mirror does not"),
    "T": ("T: Left-Right", "Mirroring X leaves it unchanged"),
    "E": ("E: Front-Back", "Mirroring Y leaves it unchanged"),
    "L": ("L: Corner", "It is the same either side of the diagonal through +X +Y"),
    "Q": ("Q: Other Corner", "It is the same either side of the diagonal through -X +Y"),
    "I": ("I: Straight", "Mirroring X or Y leaves it unchanged"),
    "\\": ("\\: Diagonal", "It is the same either side of both diagonals"),
    "X": ("X: Full", "Every turn and mirror leaves it unchanged"),
}
_TREATMENTS = {
    "generated": ("Turned Copy", "Place a turned copy of the tile"),
    "unchanged": ("Unchanged", "Use the tile as it is drawn"),
    "missing": ("Missing", "There is no such tile"),
}


def _side_tag(count: int, side: int) -> Any:
    return StringProperty(
        name="Side",
        description=(
            "This side's socket, by the world's axes. Equal labels join. 'wall>' joins only 'wall<', "
            "and 'sand|grass' joins either (wfc_sides)"
        ),
        get=lambda _: (sides_of(active_piece(), count) or [""] * count)[side],
        set=lambda _, text: set_side(active_piece(), count, side, text),
    )


class TileEditor(PropertyGroup):
    """It stores nothing: each field reads and writes a tag of the active object."""

    weight: FloatProperty(
        name="Weight",
        description="How often the tile is chosen. 0: only where an anchor or a border asks for it (wfc_weight)",
        min=0,
        soft_max=100,
        precision=3,
        get=lambda _: read_tag("wfc_weight", 1.0),
        set=lambda _, weight: set_tag(active_piece(), "wfc_weight", float(f"{weight:.6g}")),
    )
    sides: text_tag("wfc_sides", "Sides", "The side sockets, clockwise from +Y. A big tile has / between its layers")
    top: text_tag("wfc_top", "Top", "The top socket. 'stair!0' joins only a bottom that faces the same way", "air")
    bottom: text_tag(
        "wfc_bottom", "Bottom", "The bottom socket. 'stair!0' joins only a top that faces the same way", "air"
    )
    span: text_tag("wfc_span", "Span", "The cells that it covers along x, y and z, from its origin's", "1 1 1")
    geomorph: text_tag("wfc_geomorph", "Geomorph", "An edge code such as 0303, in place of the side sockets")
    neighbors: text_tag("wfc_neighbors", "Neighbors", "Only these tiles may touch it: 'water, sand' or '+z: Roof'")
    never: text_tag("wfc_never", "Never", "These tiles may not touch it: '+x: Door, Balcony; -z: Roof'")
    becomes: text_tag("wfc_becomes", "Becomes", "Drawn tiles that stand for this one when turned: '!90: Corner SE'")
    symmetry: menu_tag("wfc_symmetry", "Symmetry", "Which turns look the same", _SYMMETRIES)
    treatment: menu_tag("wfc_treatment", "Other Turns", "What any other turn gives", _TREATMENTS)
    invisible: BoolProperty(
        name="Invisible",
        description="The tile takes part, but nothing is placed for it (wfc_invisible)",
        get=lambda _: read_tag("wfc_invisible", False),
        set=lambda _, hidden: set_tag(active_piece(), "wfc_invisible", 1 if hidden else None),
    )


TileEditor.__annotations__.update(
    {f"side_{side}_of_{count}": _side_tag(count, side) for count in (4, 6) for side in range(count)} | PIECE_FIELDS
)


class WFC_OT_tag_selected(Operator):
    bl_idname = "wfc.tag_selected"
    bl_label = "Tag Selected"
    bl_description = "Make each selected object a tile, with its children. An Empty with no children is air"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> Status:
        try:
            if not (count := tag_objects(context.selected_objects)):
                raise InputError("Select the meshes that are to be tiles first.")
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.report({"INFO"}, f"{count} tile{'s' * (count > 1)} tagged")
        return {"FINISHED"}


class WFC_OT_untag_selected(Operator):
    bl_idname = "wfc.untag_selected"
    bl_label = "Untag"
    bl_description = "Stop using the selected objects as tiles. Their sockets are kept for later"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> Status:
        try:
            untag_objects(context.selected_objects)
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class WFC_PT_tile(SidebarPanel, Panel):
    bl_label = "Tile"

    def draw(self, context: Context) -> None:
        layout, tile = self.layout, active_piece()
        row = layout.row(align=True)
        row.operator("wfc.tag_selected")
        row.operator("wfc.untag_selected")
        scene = context.scene
        generator = generator_with(scene, tile)
        whole = next(filter(is_tagged, ancestors(tile)), None) if tile else None
        if whole:
            paragraph(context, layout, f"This is part of the tile '{whole.name}'.")
        elif tile is None or is_generator(tile) or not (generator or is_tagged(tile)):
            paragraph(context, layout, "Select a piece of the kit to edit its tags.")
        else:
            layout.label(text=tile.name, icon="MESH_CUBE", translate=False)
            if why := why_not_local(tile):
                paragraph(context, layout.box(), f"It is {why}. {MAKE_LOCAL}", "LINKED")
            shape = cell_shape(settings_of(generator).cell) if generator else SQUARE
            editor, kit = cast(Any, scene).wfc_tile_editor, _draw_meaning(context, layout, tile, generator, shape)
            column = layout.column()
            column.use_property_split, column.use_property_decorate, column.enabled = True, False, can_be_tagged(tile)
            draw_piece_tags(column, editor, tile, generator)
            if is_tile(raw_tags(tile)):
                _draw_tags(column, editor, tile, shape, kit, generator)
            layout.operator("wfc.apply_tag", icon="DUPLICATE")


def _draw_tags(
    layout: UILayout, editor: TileEditor, tile: Object, shape: CellShape, kit: TileSet | None, generator: Object | None
) -> None:
    layout.separator()
    if kit and (giver := _sockets_from(kit, tile)):
        layout.label(text=f"Sockets as {giver}, turned", icon="LINKED", translate=False)
    else:
        span = kit.spans[tile.name] if kit else read_tag("wfc_span", ONE_CELL)
        _draw_sockets(layout.column(align=True), editor, tile, shape, big=span != ONE_CELL)
    layout.separator()
    for name in ("span", "weight", "neighbors", "never", "symmetry", "becomes", "treatment", "invisible"):
        if name in ("neighbors", "never"):
            list_field(layout, editor, name, f"wfc_{name}", generator)
        elif name != "symmetry" or shape.sides == 4 or get_tag(tile, "wfc_symmetry"):
            layout.prop(editor, name)


def _draw_sockets(layout: UILayout, editor: TileEditor, tile: Object, shape: CellShape, big: bool) -> None:
    if get_tag(tile, "wfc_geomorph") != "":
        layout.prop(editor, "geomorph")
    elif sides_of(tile, shape.sides) and not big:
        for side, name in enumerate(shape.side_names):
            layout.prop(editor, f"side_{side}_of_{shape.sides}", text=f"Side {name.upper()}")
    else:
        layout.prop(editor, "sides")
    layout.prop(editor, "top")
    layout.prop(editor, "bottom")


def _sockets_from(kit: TileSet, tile: Object) -> str | None:
    """The tile from which a turned copy inherits all its sockets. Its own fields would show air, which is untrue."""
    family = {kin: kit.tags[kin] for kin in kit.rotation.family(tile.name).poses}
    stating = [kin for kin, tags in family.items() if tags.sides or tags.top or tags.bottom]
    return stating[0] if stating and tile.name not in stating else None


def _draw_meaning(
    context: Context, layout: UILayout, tile: Object, generator: Object | None, shape: CellShape
) -> TileSet | None:
    try:
        read_tags(tile.name, raw_tags(tile), shape)
        if not is_tile(raw_tags(tile)):
            return None
        if generator:
            kit = read_tiles(context.scene, generator)[0]
        else:
            own = {key: value for key, value in raw_tags(tile).items() if "neighbo" not in key and "never" not in key}
            kit = TileSet({tile.name: own})
    except InputError as error:
        box = layout.box()
        box.alert = True
        paragraph(context, box, str(error), "ERROR")
        return None
    if tile.name not in kit.tags:
        return None
    layout = layout.box()
    paragraph(context, layout, meaning(kit, tile.name), "MOD_MIRROR", margin=10)
    if generator:
        if warning := mesh_check.warning(generator, kit, tile):
            alert = layout.column()
            alert.alert = True
            paragraph(context, alert, warning, "ERROR", margin=10)
        if settings_of(generator).source == "TAGS":
            row = layout.row(align=True)
            button(row, "wfc.show_variants").generator = generator.name
            if previews.current(context.scene):
                row.operator("wfc.clear_layout", text="", icon="X")
    return kit


CLASSES = (TileEditor, WFC_OT_tag_selected, WFC_OT_untag_selected)
