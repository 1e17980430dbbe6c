"""A result as glTF, FBX, OBJ or USD, through Blender's own exporters."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Mesh, Object, Scene

from wfc_engine import InputError
from wfc_engine.base.limits import require_at_most
from wfc_engine.interface import Namer, Nodes, detail_level, split_hint, whole_with_companions, with_nodes

from ..host.meshes.transfer import read_mesh, write_mesh
from ..host.types import the_context
from ..placing.nodes import Copies, NodeMaker, as_objects
from ..placing.one_mesh import in_one
from ..placing.ownership import Batch
from ..placing.voxel_mesh import is_voxel_material
from ..reading.evaluation import as_rendered, evaluated
from .materials import stand_ins, with_stand_ins
from .textures import named_for, relink, unpacked_into


class Exporter(NamedTuple):
    label: str
    operator: str
    options: dict[str, Any]
    """Those that this Blender does not have are left out."""
    attachments: tuple[str, ...] = ()
    """The roles that it can hold without showing them."""


_GLTF = {"use_active_scene": True, "use_visible": True, "export_lights": True, "export_animations": False}
_FBX = {"path_mode": "COPY", "embed_textures": True, "bake_anim": False, "use_custom_props": True}
_USD = Exporter("USD", "wm.usd_export", {"evaluation_mode": "VIEWPORT", "export_custom_properties": False}, ("marker",))
EXPORTERS = {
    ".glb": Exporter("glTF", "export_scene.gltf", _GLTF | {"export_format": "GLB"}, ("collider", "marker")),
    ".gltf": Exporter("glTF", "export_scene.gltf", _GLTF | {"export_format": "GLTF_SEPARATE"}, ("collider", "marker")),
    ".fbx": Exporter("FBX", "export_scene.fbx", _FBX, ("collider", "marker", "lod")),
    ".obj": Exporter("OBJ", "wm.obj_export", {"path_mode": "COPY"}),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), _USD),
}
_MOST_OBJECTS = 5_000
_MOST_NODES = 2_000_000


def can_write(suffix: str) -> bool:
    try:
        _operator(EXPORTERS[suffix]).get_rna_type()
    except KeyError:
        return False
    return True


def require_exporter(suffix: str) -> None:
    if suffix in EXPORTERS and not can_write(suffix):
        label = EXPORTERS[suffix].label
        mend = "Use another format" if label == "USD" else f"Enable the {label} add-on in Preferences"
        raise InputError(f"This Blender cannot write {label}. {mend}.")


def save_model(path: Path, scene: Scene, generator: Object, collide: bool = False) -> None:
    """The result as it stands, under the generator's Empty. With `collide`, Godot gives every piece a collider."""
    require_exporter(suffix := path.suffix.lower())
    exporter = EXPORTERS[suffix]
    is_gltf = exporter.label == "glTF"
    namer = Namer(longest=255) if is_gltf else Namer(set(bpy.data.objects.keys()), for_unreal=True)
    with whole_with_companions(path, relink) as draft, Batch() as batch, _scratch() as scratch:
        maker = NodeMaker(scene, generator, batch, namer)
        groups, shown = maker.copies(), list[Object]()
        count = sum(len(each.matrices) for each in groups)
        require_at_most(count, _MOST_NODES, "pieces in one file", "Use a smaller grid.")
        if is_gltf or count <= _MOST_OBJECTS:
            groups = _as_rendered(scene, groups, scratch)
            children = [maker.nodes(each, exporter.attachments, collide and is_gltf) for each in groups]
            children = [each for each in children if each.model or each.children or exporter.attachments]
        else:
            shown = [obj for each in groups for obj in each.objects]
            children = _merged(generator, [each for each in groups if each.data and not each.objects], scratch)
        root = _sharing_materials(
            Nodes(None, [generator.name], np.array([generator.matrix_world]), (), children), scratch
        )
        if is_gltf:
            data = dict.fromkeys(each.model for each in root.family() if each.model)
            models = {each: bpy.data.objects.new(f"WFC Model {n:05}", each) for n, each in enumerate(data)}
            scratch += (shown := list(models.values()))
        else:
            shown += [generator, *_objects(root, generator, scratch)]
        unpacked = unpacked_into(draft.parent, shown if suffix == ".obj" else [])
        named = named_for(draft.parent.with_name("textures"), shown if exporter is _USD else [])
        with _alone(scene, shown, generator.name), unpacked, named:
            _export(exporter, draft, exporter.options)
        if is_gltf:
            names = {each: obj.name for each, obj in models.items()}
            draft.write_bytes(with_nodes(draft.read_bytes(), root, names, is_voxel_material))


@contextmanager
def as_os_errors() -> Iterator[None]:
    """Blender's operators raise RuntimeError when they cannot write."""
    try:
        yield
    except RuntimeError as error:
        lines = [line for line in str(error).strip().splitlines() if not line.startswith("Location:")]
        raise OSError(0, lines[-1].rstrip(".")) from None


def _export(exporter: Exporter, draft: Path, options: dict[str, Any]) -> None:
    operator = _operator(exporter)
    known = operator.get_rna_type().properties
    if bpy.app.version < (3, 5) and "bool" not in vars(np):
        vars(np)["bool"] = bool  # that glTF exporter was written for an older numpy than some Linux builds use
    with as_os_errors():
        operator(filepath=str(draft), **{name: value for name, value in options.items() if name in known})


def _operator(exporter: Exporter) -> Any:
    group, name = exporter.operator.split(".")
    return getattr(getattr(bpy.ops, group), name)


def _as_rendered(scene: Scene, groups: list[Copies], scratch: list[ID]) -> list[Copies]:
    """An object that the user has given modifiers or materials of its own gets a mesh that has them."""
    meshes = (each.objects[0] for each in groups if each.objects and isinstance(each.data, Mesh))
    changed = [obj for obj in meshes if obj.modifiers or any(slot.link == "OBJECT" for slot in obj.material_slots)]
    if not changed:
        return groups
    with as_rendered(changed), evaluated(scene, changed) as depsgraph:
        arrays = {obj: read_mesh(obj.evaluated_get(depsgraph)) for obj in changed}
    own = {obj: write_mesh(obj.name, each) for obj, each in arrays.items()}
    scratch += own.values()
    return [each._replace(data=own.get(each.objects[0], each.data)) if each.objects else each for each in groups]


def _merged(generator: Object, groups: list[Copies], scratch: list[ID]) -> list[Nodes]:
    """Instances that are too many to be objects."""
    if not groups:
        return []
    scratch += (holders := [bpy.data.objects.new(f"WFC Model {n:05}", each.data) for n, each in enumerate(groups)])
    arrays = in_one([(read_mesh(obj), each.matrices) for obj, each in zip(holders, groups, strict=True)])
    scratch.append(mesh := write_mesh(name := f"{generator.name[:48]} Tiles", arrays))
    return [Nodes(mesh, [name], np.eye(4)[None])]


def _sharing_materials(root: Nodes, scratch: list[ID]) -> Nodes:
    meshes = {each.model for each in root.family() if isinstance(each.model, Mesh)}
    replaced = stand_ins(material for mesh in meshes for material in mesh.materials if material)
    copies = {mesh: copy for mesh in meshes if (copy := with_stand_ins(mesh, replaced))}
    scratch += copies.values()

    def changed(nodes: Nodes) -> Nodes:
        return nodes._replace(model=copies.get(nodes.model, nodes.model), children=list(map(changed, nodes.children)))

    return changed(root)


def _objects(root: Nodes, generator: Object, scratch: list[ID]) -> list[Object]:
    """FBX holds only text and numbers, so a list is written as JSON."""
    made = []
    for nodes in map(_with_detail_group, root.children):
        for obj, extras in as_objects(nodes, [generator]):
            scratch.append(obj)
            made.append(obj)
            for key, value in extras.items():
                obj[key] = value if isinstance(value, str | int | float) else json.dumps(value)
    return made


def _with_detail_group(nodes: Nodes) -> Nodes:
    """Unity makes a group of the children of one node whose names end in `_LOD0`, `_LOD1` and so on."""
    levels = [each for each in nodes.children if each.extras[0]["wfc_role"] == "lod"]
    if not (levels and nodes.model):
        return nodes._replace(children=[each for each in nodes.children if each.extras[0]["wfc_role"] != "lod"])
    levels.sort(key=lambda each: detail_level(each.extras[0]["wfc_piece"]))
    body = Nodes(nodes.model, nodes.names, np.tile(np.eye(4), (len(nodes.names), 1, 1)))
    stems = [split_hint(name)[0] for name in nodes.names]
    named = [each._replace(names=[f"{stem}_LOD{n}" for stem in stems]) for n, each in enumerate([body, *levels])]
    others = [each for each in nodes.children if each.extras[0]["wfc_role"] != "lod"]
    return nodes._replace(model=None, children=named + others)


@contextmanager
def _scratch() -> Iterator[list[ID]]:
    blocks: list[ID] = []
    try:
        yield blocks
    finally:
        bpy.data.batch_remove(blocks)


@contextmanager
def _alone(scene: Scene, objects: list[Object], name: str) -> Iterator[None]:
    """Makes current a scene of these objects, so that what is selected, hidden or excluded does not count."""
    context = the_context()
    with ExitStack() as undo:
        stage: Any = undo.enter_context(evaluated(scene, objects, name)).scene
        for unit in ("system", "scale_length"):
            setattr(stage.unit_settings, unit, getattr(scene.unit_settings, unit))
        for window in filter(None, [context.window]):
            undo.callback(setattr, window, "view_layer", window.view_layer)
            undo.callback(setattr, window, "scene", window.scene)
            window.scene = stage
        undo.enter_context(context.temp_override(scene=stage, view_layer=stage.view_layers[0]))
        yield
