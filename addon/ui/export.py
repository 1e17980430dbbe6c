"""The output's panel, and the ways out of Blender."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty
from bpy.types import Event, Object, UILayout

from wfc_engine import InputError
from wfc_engine.base.errors import listing
from wfc_engine.interface import require_writable

from ..exporting.files import RESULT_SUFFIXES, save_as_it_stands
from ..generating import baking, reports
from ..generating.live import runs
from ..generating.reports import Report
from ..generator.settings import settings_of
from ..host.types import Context, Operator, Panel, path_property
from ..placing.ownership import has_instances, require_output
from ..reading.source import has_colours
from .base import GeneratorOperator, GeneratorSubPanel, InObjectMode, Status, paragraph
from .files import Browsing

_FORMATS = [
    ("GLB", "glTF (.glb)", "For Godot, Unreal, Unity and the web. The copies of a tile share one mesh"),
    ("GLTF", "glTF (.gltf)", "The same, with the meshes and textures in files of their own"),
    ("FBX", "FBX (.fbx)", "For Unity and Unreal"),
    ("OBJ", "Wavefront (.obj)", "For almost any program"),
    ("USDC", "USD (.usdc)", "Universal Scene Description, if this Blender has it"),
    ("JSON", "Grid (.json)", "Each cell's tile and each piece's matrix, for a game to place its own prefabs"),
    ("VOX", "MagicaVoxel (.vox)", "One voxel for each cell"),
    ("TMX", "Tiled Map (.tmx)", "With the tile sets of the map that was learned from"),
]


class WFC_OT_export(Browsing, Operator):
    bl_idname = "wfc.export"
    bl_label = "Export"
    bl_description = "Save the result for a game engine: as glTF, FBX, OBJ or USD, or as a JSON list of its cells"
    bl_options = set()

    filepath: path_property("File", "Its ending says the format")
    format: EnumProperty(name="Format", description="The format, where the file's name has no ending", items=_FORMATS)
    collision: BoolProperty(
        name="Collision for Godot",
        description="In a glTF, end with -col the name of each piece that has no collider and is no prop",
    )
    check_existing: BoolProperty(
        name="Check Existing", description="Warn before replacing a file", default=True, options={"HIDDEN"}
    )

    def invoke(self, context: Context, event: Event) -> Status:
        return self.guarded(context, lambda _, generator: self._browse(context, event, generator))

    def _browse(self, context: Context, event: Event, generator: Object) -> Status:
        require_output(generator)
        self.filepath = self.filepath or f"{bpy.path.clean_name(generator.name)}.{self.format.lower()}"
        self._chosen = self.format
        return Browsing.invoke(self, context, event)

    def check(self, _: Context) -> bool:
        """In the file browser, picking a format changes the name's ending."""
        path, before = Path(self.filepath), self.filepath
        known = path.suffix.lower() in RESULT_SUFFIXES
        if path.name and not self.filepath.endswith(("/", "\\")) and (self.format != self._chosen or not known):
            self.filepath = f"{before.removesuffix(path.suffix) if known else before}.{self.format.lower()}"
        self._chosen = self.format
        return bool(self.filepath != before)

    def act(self, context: Context, generator: Object) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        if path.name and not path.suffix and not path.is_dir():
            path = path.with_suffix(f".{self.format.lower()}")
        if path.suffix.lower() not in RESULT_SUFFIXES:
            raise InputError(f"'{self.filepath}' must end in {listing(RESULT_SUFFIXES, most=20, last='or')}.")
        require_writable(path)
        context.view_layer.update()
        save_as_it_stands(path, context.scene, generator, self.collision)
        reports.post(generator, Report(f"Wrote {path.name}"))
        self.say("INFO", f"Wrote {path}")


class WFC_OT_bake(InObjectMode, GeneratorOperator, Operator):
    bl_idname = "wfc.bake"
    bl_label = "Bake"
    bl_description = "Turn the result into plain objects, which Generate and Clear then leave alone"

    def act(self, context: Context, generator: Object) -> None:
        runs.end(generator.name)
        context.view_layer.update()
        count = len(baking.bake(context.scene, generator))
        reports.post(generator, Report(f"Baked {count:,} object{'s' * (count != 1)}"))


class WFC_PT_output(GeneratorSubPanel, Panel):
    bl_label = "Output"

    def draw_for(self, context: Context, layout: UILayout, generator: Object) -> None:
        settings, column = settings_of(generator), layout.column()
        column.prop(settings, "output")
        if settings.output == "MESH" or (settings.output == "AUTO" and has_colours(generator)):
            for name in ("chunk_size",) if has_colours(generator) else ("weld", "drop_hidden", "chunk_size"):
                column.prop(settings, name)
        if not has_colours(generator):
            column.prop(settings, "part_faces")
        row = layout.row(align=True)
        row.enabled = bool(settings.stored_result)
        row.operator("wfc.export", icon="EXPORT")
        row.operator("wfc.bake", icon="OUTLINER_OB_MESH")
        if settings.output == "INSTANCES" or has_instances(generator):
            paragraph(
                context, layout, "Blender's own exporters drop instances. Use this Export, or Bake first.", "INFO"
            )


CLASSES = (WFC_OT_export, WFC_OT_bake)
