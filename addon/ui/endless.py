"""The Endless section."""

from pathlib import Path

import bpy
from bpy.props import IntVectorProperty
from bpy.types import Object, UILayout

from ..generating import endless, reports
from ..generating.live import runs
from ..generator.objects import current_generator
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel, path_property
from .base import GeneratorSubPanel
from .files import Browsing


class WFC_OT_import_region(Browsing, Operator):
    bl_idname = "wfc.import_region"
    bl_label = "Import Region"
    bl_description = "Place a region of a store that `wfc world` wrote, with this generator's tiles"

    directory: path_property("Store", "The .zarr folder", "DIR_PATH")
    offset: IntVectorProperty(name="Offset", description="From the store's first column", size=2, min=0, subtype="XYZ")
    size: IntVectorProperty(
        name="Size",
        description="In columns. It stops at the store's end",
        size=2,
        default=(64, 64),
        min=1,
        subtype="XYZ",
    )

    def act(self, context: Context, generator: Object) -> None:
        runs.end(generator.name)
        endless.import_region(context.scene, generator, Path(bpy.path.abspath(self.directory)), self.offset, self.size)
        reports.post(generator, None)


class WFC_PT_endless(GeneratorSubPanel, Panel):
    bl_label = "Endless"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self, context: Context) -> None:
        if generator := current_generator(context):
            self.layout.prop(settings_of(generator).endless, "enabled", text="")

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings, column = settings_of(generator).endless, layout.column()
        column.active = settings.enabled
        for name in ("follow", "distance", "chunk_size"):
            column.prop(settings, name)
        layout.operator("wfc.import_region", icon="IMPORT")


CLASSES = (WFC_OT_import_region,)
