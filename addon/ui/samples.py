"""The panel for learning from samples."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty
from bpy.types import Object, PropertyGroup, UILayout, UIList

from wfc_engine import InputError
from wfc_engine.interface import cell_shape

from ..editing import learned_pairs
from ..generator.objects import current_generator
from ..generator.settings import settings_of
from ..host.libraries import is_local
from ..host.types import Context, Operator, Panel, button
from ..reading.source import SAMPLE_FIELDS
from .base import GeneratorOperator, GeneratorSubPanel, axis_toggles


def _get_forbidden(row: Any) -> bool:
    with suppress(InputError, KeyError):
        return learned_pairs.is_forbidden(bpy.data.objects[row.tile], row.face, row.other, cell_shape(row.cell))
    return False


def _set_forbidden(row: Any, forbidden: bool) -> None:
    with suppress(InputError, KeyError):
        learned_pairs.set_forbidden(bpy.data.objects[row.tile], row.face, row.other, cell_shape(row.cell), forbidden)


class PairRow(PropertyGroup):
    tile: StringProperty(name="Tile", description="The tile, as it is drawn")
    face: IntProperty(name="Face", description="The number of the face at which the other touches it")
    other: StringProperty(name="Other", description="The tile that touches it")
    cell: StringProperty(name="Cell", description="The shape of the cells")
    count: IntProperty(name="Count", description="How often the samples and their turns hold this pair")
    forbidden: BoolProperty(
        name="Forbid",
        description="Keep this pair apart, in every turn. It is written to the tile's wfc_never",
        get=_get_forbidden,
        set=_set_forbidden,
    )


class PairList(PropertyGroup):
    """On the window manager, since it is only a view."""

    generator: StringProperty(name="Generator", description="The generator whose pairs are listed")
    rows: CollectionProperty(name="Pairs", description="The learned pairs", type=PairRow)
    active: IntProperty(name="Pair", description="A tile, one of its faces, what touches it there, and how often")


class WFC_UL_pairs(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        row = layout.row(align=True)
        text = row.row()
        text.active = not item.forbidden
        text.label(text=item.name, translate=False)
        generator = current_generator(context)
        if generator and settings_of(generator).source == "ARRANGED" and item.tile in bpy.data.objects:
            row.enabled = is_local(bpy.data.objects[item.tile])
            row.prop(item, "forbidden", text="", icon="CANCEL" if item.forbidden else "CHECKMARK", emboss=False)


class WFC_OT_view_pairs(GeneratorOperator, Operator):
    bl_idname = "wfc.view_pairs"
    bl_label = "View Learned Pairs"
    bl_description = "List which tiles touch in the samples. With arranged tiles, a click forbids a pair"
    bl_options = set()

    def act(self, context: Context, generator: Object) -> None:
        found, cell = learned_pairs.learned_pairs(context.scene, generator), settings_of(generator).cell
        listed = _pair_list(context)
        listed.generator = generator.name
        listed.rows.clear()
        for tile, face, other, count in found:
            row = listed.rows.add()
            row.name = f"{tile}  {cell_shape(cell).face_names[face].upper()}  {other}  ({count})"
            row.tile, row.face, row.other, row.count, row.cell = tile, face, other, count, cell


class WFC_OT_add_sample(GeneratorOperator, Operator):
    bl_idname = "wfc.add_sample"
    bl_label = "Add Sample"
    bl_description = "Learn from one more sample, together with the others"

    def act(self, context: Context, generator: Object) -> None:
        settings_of(generator).samples.add()


class WFC_OT_remove_sample(GeneratorOperator, Operator):
    bl_idname = "wfc.remove_sample"
    bl_label = "Remove Sample"
    bl_description = "Stop learning from this sample. The sample itself is not deleted"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="The sample's place in the list", min=0)

    def act(self, context: Context, generator: Object) -> None:
        settings_of(generator).samples.remove(self.index)


class WFC_PT_samples(GeneratorSubPanel, Panel):
    bl_label = "Samples"

    @classmethod
    def poll(cls, context: Context) -> bool:
        generator = current_generator(context)
        return generator is not None and settings_of(generator).source != "TAGS"

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings = settings_of(generator)
        for index, entry in enumerate(settings.samples if settings.source in SAMPLE_FIELDS else ()):
            column = layout.box().column()
            row = column.row(align=True)
            row.prop(entry, SAMPLE_FIELDS[settings.source], text="")
            button(row, "wfc.remove_sample", text="", icon="REMOVE").index = index
            if settings.source == "IMAGE" and not entry.image:
                column.template_ID(entry, "image", open="image.open")
            if extra := {"MESH": "resolution", "ARRANGED": "gaps_are_air"}.get(settings.source):
                column.prop(entry, extra)
            if settings.source == "IMAGE":
                column.prop(entry, "reduce")
            if settings.source == "MESH" or (settings.source == "IMAGE" and entry.reduce):
                column.prop(entry, "palette_size")
            axis_toggles(column, entry, "periodic", "Wraps")
        layout.operator("wfc.add_sample", icon="ADD")
        column = layout.column()
        column.prop(settings, "model")
        if settings.model == "OVERLAPPING":
            sizes = column.column(align=True)
            sizes.use_property_split = False
            sizes.label(text="Pattern Size")
            sizes.row(align=True).prop(settings, "pattern_size", text="")
        elif settings.source == "ARRANGED":
            column.prop(settings, "add_sockets")
        column.prop(settings, "ground")
        if settings.model == "OVERLAPPING" and settings.source in ("MESH", "VOX"):
            column.prop(settings, "cut_off")
        layout.operator("wfc.view_pairs", icon="VIEWZOOM")
        if (listed := _pair_list(context)).generator == generator.name:
            layout.template_list("WFC_UL_pairs", "", listed, "rows", listed, "active", rows=6)


def _pair_list(context: Any) -> Any:
    return context.window_manager.wfc_pairs


CLASSES = (PairRow, PairList, WFC_UL_pairs, WFC_OT_view_pairs, WFC_OT_add_sample, WFC_OT_remove_sample)
