"""A result as glTF, FBX, OBJ or USD, through Blender's own exporters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Object, Scene

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats
from wfc_engine.base.limits import require_at_most
from wfc_engine.formats.files import whole_with_companions
from wfc_engine.formats.gltf import with_copies
from wfc_engine.pieces.forms import run_starts

from ..host.hierarchy import ancestors
from ..host.meshes.transfer import read_mesh, write_mesh
from ..host.types import the_context
from ..placing.instances import Instanced, instanced_by
from ..placing.one_mesh import in_one
from ..placing.output import add_copies, tile_stem
from ..placing.ownership import require_output
from ..reading.evaluation import evaluated
from .textures import relink, unpacked_into


class Exporter(NamedTuple):
    label: str
    operator: str
    options: dict[str, Any]
    """Those that this Blender does not have are left out."""


_GLTF = {"use_active_scene": True, "use_visible": True, "export_lights": True, "export_animations": False}
_USD = Exporter("USD", "wm.usd_export", {"evaluation_mode": "VIEWPORT", "export_custom_properties": False})
EXPORTERS = {
    ".glb": Exporter("glTF", "export_scene.gltf", _GLTF | {"export_format": "GLB"}),
    ".gltf": Exporter("glTF", "export_scene.gltf", _GLTF | {"export_format": "GLTF_SEPARATE"}),
    ".fbx": Exporter("FBX", "export_scene.fbx", {"path_mode": "COPY", "embed_textures": True, "bake_anim": False}),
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


def save_model(path: Path, scene: Scene, generator: Object) -> None:
    """The result as it stands, under the generator's Empty. Blender's exporters would drop instances."""
    require_exporter(suffix := path.suffix.lower())
    exporter, shown, offsets = EXPORTERS[suffix], [generator], dict[str, Floats]()
    with whole_with_companions(path, relink) as draft, _scratch() as scratch:
        for obj in require_output(generator):
            instanced = instanced_by(obj)
            if instanced is None:
                shown.append(obj)
            elif exporter.label == "glTF":
                shown += _models(obj, instanced, scratch, offsets)
            else:
                shown += _stand_ins(obj, instanced, scratch)
        # Applying modifiers would end the sharing of meshes, so it is asked for only if the user has added one.
        options = exporter.options | {"export_apply": any(obj.modifiers for obj in shown)}
        # The glTF exporter starts from objects that have no parent.
        above = list(ancestors(generator)) if exporter.label == "glTF" else []
        with _alone(scene, shown, above), unpacked_into(draft.parent, shown if exporter.label == "OBJ" else []):
            _export(exporter, draft, options)
        if offsets:
            draft.write_bytes(with_copies(draft.read_bytes(), offsets, tile_stem(generator)))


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


def _models(
    instancer: Object, instanced: list[Instanced], scratch: list[ID], offsets: dict[str, Floats]
) -> list[Object]:
    """One object for each pose, to be multiplied in the file."""
    count = sum(len(each.matrices) for each in instanced)
    require_at_most(count, _MOST_NODES, "tiles in a glTF", "Use a smaller grid.")
    runs = [Instanced(proxy, run) for proxy, at in instanced for run in np.split(at, run_starts(at[:, :3, :3])[1:-1])]
    scratch += (models := add_copies(instancer, [Instanced(proxy, at[:1]) for proxy, at in runs], "WFC Model"))
    axes = np.array(instancer.matrix_local)[:3, :3]
    offsets |= {model.name: (at - at[0])[:, :3, 3] @ axes.T for model, (_, at) in zip(models, runs, strict=True)}
    return models


def _stand_ins(instancer: Object, instanced: list[Instanced], scratch: list[ID]) -> list[Object]:
    if sum(len(each.matrices) for each in instanced) > _MOST_OBJECTS:
        mesh = write_mesh(instancer.name, in_one([(read_mesh(each.proxy), each.matrices) for each in instanced]))
        scratch += [proxy := bpy.data.objects.new(mesh.name, mesh), mesh]
        instanced = [Instanced(proxy, np.eye(4)[None])]
    objects = add_copies(instancer, instanced, tile_stem(instancer.parent or instancer))
    scratch += objects
    return objects


@contextmanager
def _scratch() -> Iterator[list[ID]]:
    blocks: list[ID] = []
    try:
        yield blocks
    finally:
        bpy.data.batch_remove(blocks)


@contextmanager
def _alone(scene: Scene, objects: list[Object], hidden: list[Object]) -> Iterator[None]:
    """Makes current a scene of these objects, so that what is selected, hidden or excluded does not count."""
    context = the_context()
    with ExitStack() as undo:
        stage: Any = undo.enter_context(evaluated(scene, objects + hidden, objects[0].name)).scene
        for obj in hidden:
            obj.hide_set(True, view_layer=stage.view_layers[0])
        for name in ("system", "scale_length"):
            setattr(stage.unit_settings, name, getattr(scene.unit_settings, name))
        for window in filter(None, [context.window]):
            undo.callback(setattr, window, "view_layer", window.view_layer)
            undo.callback(setattr, window, "scene", window.scene)
            window.scene = stage
        undo.enter_context(context.temp_override(scene=stage, view_layer=stage.view_layers[0]))
        yield
