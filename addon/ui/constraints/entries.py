"""The Constraints section of the generator's panel."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty
from bpy.types import Object, UILayout

from wfc_engine import InputError
from wfc_engine.interface import PORTS, quoted

from ...generator.settings import settings_of
from ...generator.settings.constraints import KIND_ITEMS
from ...host.types import Context, Operator, Panel, button
from ...reading.constraints import constraint_from, fields_of
from ...reading.source import read_source
from ...reading.tiles import tagged_objects
from ..base import GeneratorOperator, GeneratorSubPanel, paragraph
from ..lists import setting_field

_LABELS = {kind: label for kind, label, *_ in KIND_ITEMS}


class WFC_OT_add_constraint(GeneratorOperator, Operator):
    bl_idname = "wfc.add_constraint"
    bl_label = "Add Constraint"
    bl_description = "Add a promise about the whole result. It starts out with the tiles that are selected"

    kind: EnumProperty(name="Kind", description="What the constraint promises", items=KIND_ITEMS)

    def act(self, context: Context, generator: Object) -> None:
        settings, selected = settings_of(generator), set(context.view_layer.objects.selected)
        added = settings.constraints.add()
        settings.active_constraint = len(settings.constraints) - 1
        added.kind, added.mirror_x = self.kind, self.kind == "SYMMETRY"
        added.tiles = ", ".join(quoted(t.name) for t in tagged_objects(context.scene, generator) if t in selected)
        if self.kind in ("CONNECTED", "NO_LOOPS", "LOOPS", "ROUTE_LENGTH") and not added.tiles:
            with suppress(InputError):
                added.sockets = PORTS if read_source(context.scene, generator).kit.geomorphs else ""


class WFC_OT_remove_constraint(GeneratorOperator, Operator):
    bl_idname = "wfc.remove_constraint"
    bl_label = "Remove Constraint"
    bl_description = "Remove the constraint that is chosen in the list"

    index: IntProperty(name="Index", description="The constraint's place in the list, from 0", min=0)

    def act(self, context: Context, generator: Object) -> None:
        settings = settings_of(generator)
        if self.index >= len(settings.constraints):
            raise InputError(f"There is no constraint {self.index}: the list has {len(settings.constraints)}.")
        settings.constraints.remove(self.index)
        settings.active_constraint = max(min(settings.active_constraint, len(settings.constraints) - 1), 0)


class WFC_UL_constraints(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, owner: Any, active: Any
    ) -> None:
        about = "" if item.kind == "SYMMETRY" else item.tiles.strip() or item.sockets.strip()
        layout.use_property_split = False
        layout.prop(item, "enabled", text="")
        row = layout.row()
        row.active, row.alert = item.enabled, item.enabled and bool(_complaint(item))
        row.label(text=f"{_LABELS[item.kind]}{': ' * bool(about)}{about}", translate=False)


class WFC_PT_constraints(GeneratorSubPanel, Panel):
    bl_label = "Constraints"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings = settings_of(generator)
        count, active = len(settings.constraints), settings.active_constraint
        if count:
            rows = min(max(count, 2), 6)
            layout.template_list(
                "WFC_UL_constraints", "", settings, "constraints", settings, "active_constraint", rows=rows
            )
        else:
            paragraph(context, layout, "Promises about the whole result, such as that every room can be reached.")
        row = layout.row(align=True)
        row.operator_menu_enum("wfc.add_constraint", "kind", icon="ADD")
        if active < count:
            button(row, "wfc.remove_constraint", text="", icon="X").index = active
            _draw_fields(context, layout, settings.constraints[active])


def _draw_fields(context: Context, layout: UILayout, stored: Any) -> None:
    column = layout.column()
    column.active = stored.enabled
    if stored.kind == "SYMMETRY":
        row = column.row(align=True, heading="Mirror")
        for field in ("mirror_x", "mirror_y"):
            row.prop(stored, field, toggle=True)
    for field in fields_of(stored.kind).values():
        if field == "box":
            column.prop(stored, "volume")
        if (stored.kind, field) != ("SUPPORTED", "stair_tiles") or stored.stair_tiles:
            setting_field(column, stored, field)
    if complaint := _complaint(stored):
        paragraph(context, layout.box(), complaint, "ERROR")


def _complaint(stored: Any) -> str:
    try:
        constraint_from(stored)
    except InputError as error:
        return str(error)
    return ""


CLASSES = (WFC_OT_add_constraint, WFC_OT_remove_constraint, WFC_UL_constraints)
