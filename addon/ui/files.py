"""Importing and exporting tile sets."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Event, Object, UILayout

from wfc_engine.base.errors import listing

from ..generating import generation, reports
from ..generating.live import runs
from ..host.types import Context, Operator, Panel, path_property
from ..kits import files
from ..kits.voxel_tiles import import_voxel_tiles
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode, Status


class Browsing(InObjectMode, GeneratorOperator):
    def invoke(self, context: Context, event: Event) -> Status:
        context.window_manager.fileselect_add(self)  # type: ignore[arg-type]
        return {"RUNNING_MODAL"}


class JsonFile(Browsing):
    filepath: path_property("File", "The JSON file", default="tiles.json")
    filter_glob: StringProperty(name="Filter", description="The files shown", default="*.json", options={"HIDDEN"})


class NewJsonFile(JsonFile):
    bl_options = set()

    check_existing: bpy.props.BoolProperty(
        name="Check Existing", description="Warn before replacing a file", default=True, options={"HIDDEN"}
    )

    def path(self) -> Path:
        return Path(bpy.path.abspath(bpy.path.ensure_ext(self.filepath, ".json")))


class WFC_OT_export_tile_set(NewJsonFile, Operator):
    bl_idname = "wfc.export_tile_set"
    bl_label = "Export Tile Set"
    bl_description = "Save the tiles' tags, the turns and the borders as JSON, for the wfc command or another file"

    def act(self, context: Context, generator: Object) -> None:
        path = self.path()
        self.say("INFO", f"Wrote {files.export_tile_set(context.scene, generator, path)} tiles to {path}")


class WFC_OT_import_tile_set(JsonFile, Operator):
    bl_idname = "wfc.import_tile_set"
    bl_label = "Import Tile Set"
    bl_description = "Give the tags of a JSON tile set, or the original WFC's XML, to the objects of the same names"

    filter_glob: StringProperty(
        name="Filter", description="The files shown", default="*.json;*.xml", options={"HIDDEN"}
    )
    subset: StringProperty(name="Subset", description="For an XML tile set, the name of one of its subsets")

    def act(self, context: Context, generator: Object) -> None:
        if missing := files.import_tile_set(
            context.scene, generator, Path(bpy.path.abspath(self.filepath)), self.subset
        ):
            self.say("WARNING", f"There was no object for {listing(missing)}, so each was added as an Empty.")


class WFC_OT_import_result(JsonFile, Operator):
    bl_idname = "wfc.import_result"
    bl_label = "Import Result"
    bl_description = "Place a JSON result, from Export or the wfc command, with this generator's tiles"

    def act(self, context: Context, generator: Object) -> None:
        runs.end(generator.name)
        generation.show_file(context.scene, generator, Path(bpy.path.abspath(self.filepath)))
        reports.post(generator, None)


class WFC_OT_import_vox_tiles(Browsing, Operator):
    bl_idname = "wfc.import_vox_tiles"
    bl_label = "Import .vox Tiles"
    bl_description = (
        "Make a tile of each .vox file in a folder, or of each model in one file, with sockets from its voxels"
    )

    directory: path_property("Folder", "A folder with a .vox file for each tile", "DIR_PATH")
    filename: StringProperty(
        name="File", description="One file in it, with a model for each tile", options={"SKIP_SAVE"}
    )

    def act(self, context: Context, generator: Object) -> None:
        count = import_voxel_tiles(context.scene, generator, Path(bpy.path.abspath(self.directory), self.filename))
        self.say("INFO", f"Imported {count} tiles")


class WFC_PT_files(GeneratorSubPanel, Panel):
    bl_label = "Files"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        column = layout.column(align=True)
        column.operator("wfc.import_vox_tiles", icon="FILE_FOLDER")
        column.operator("wfc.import_tile_set", icon="IMPORT")
        column.operator("wfc.export_tile_set", icon="EXPORT")
        column.operator("wfc.import_result", icon="IMPORT")


CLASSES = (WFC_OT_export_tile_set, WFC_OT_import_tile_set, WFC_OT_import_result, WFC_OT_import_vox_tiles)
