"""Grids to start from, mending a Surface, and bending the result again when its points move."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from wfc_engine import InputError, WfcError
from wfc_engine.base.errors import listing
from wfc_engine.interface import SurfaceSpace, starters

from ..generator import stored
from ..generator.objects import generators_in, select_only
from ..generator.settings import settings_of
from ..host.types import Context, the_context
from ..placing.output import BENT_TO, points_checksum
from ..reading.guides.shapes import segments_of
from ..reading.quad_grid import read_space, read_surface
from . import generation, reports
from .reports import Report

_PAUSE = 0.2

_moved: set[str] = set()


def add_grid(scene: Scene, generator: Object, kind: str, size: int, seed: int, curve: Object | None = None) -> Object:
    """An ordinary mesh, with faces about as wide as the generator's cells, which becomes its Surface."""
    settings = settings_of(generator)
    width = settings.cell_size[0]
    if kind != "STRIP":
        points, quads = (starters.ball if kind == "BALL" else starters.irregular_grid)(size, seed)
    elif curve is None:
        raise InputError("A strip follows a curve. Select one, and then press Add Grid.")
    else:
        segments = segments_of(scene, generator, curve) / width
        if not np.allclose(segments[1:, 0], segments[:-1, 1], atol=1e-4):
            raise InputError(f"'{curve.name}' has several splines. Separate them, and select one.")
        points, quads = starters.strip(np.concatenate([segments[:1, 0], segments[:, 1]]), size)
    mesh: Any = bpy.data.meshes.new(name := f"{generator.name[:48]} Surface")
    mesh.from_pydata((points * width).tolist(), [], quads.tolist())
    surface = bpy.data.objects.new(name, mesh)
    surface.parent, surface.display_type, surface.hide_render = generator, "WIRE", True
    scene.collection.objects.link(surface)
    settings.surface = surface
    return surface


def split_into_quads(scene: Scene, generator: Object) -> None:
    """By a modifier, so that the mesh itself stays as it is."""
    if not len(read_surface(scene, generator).others):
        raise InputError("The Surface is all quads already.")
    modifier: Any = settings_of(generator).surface.modifiers.new("Quads", "SUBSURF")
    modifier.subdivision_type, modifier.levels, modifier.render_levels = "SIMPLE", 1, 1


def select_faults(context: Context, generator: Object) -> str:
    """Returns what is wrong, or nothing."""
    read, surface = read_surface(context.scene, generator), settings_of(generator).surface
    faults, mesh = read.faults(), surface.data
    said = " ".join(f"These faces {fault}: {listing(faces.tolist())}." for fault, faces in faults.items())
    if faults and len(mesh.polygons) != len(read.slots):
        raise InputError(f"{said} Its modifiers make those faces, so apply them first.")
    if faults:
        chosen = [mesh.polygons[face] for faces in faults.values() for face in faces.tolist()]
        points, edges = {p for face in chosen for p in face.vertices}, {e for face in chosen for e in face.edge_keys}
        mesh.vertices.foreach_set("select", [point.index in points for point in mesh.vertices])
        mesh.edges.foreach_set("select", [edge.key in edges for edge in mesh.edges])
        mesh.polygons.foreach_set("select", [False] * len(mesh.polygons))
        for face in chosen:
            face.select = True
        select_only(context, surface)
    return said


def bend_again(scene: Scene, generator: Object) -> None:
    job = generation.with_result_seed(generator, generation.begin(scene, generator))
    if not isinstance(job.space, SurfaceSpace):
        raise InputError(f"'{generator.name}' has no Surface. Pick a mesh, or press Add Grid.")
    generation.show(scene, generator, job, stored.load(generator, job.kit, job.space))


def notice(scene: Scene, depsgraph: Depsgraph) -> None:
    """It works from a timer, since a handler may not change the scene."""
    if bpy.app.background or scene != the_context().scene:
        return
    changed = {
        each.id.original
        for each in depsgraph.updates
        if each.id and (each.is_updated_geometry or each.is_updated_transform)
    }
    _moved.update(
        each.name for each in generators_in(scene) if each.get(BENT_TO) and settings_of(each).surface in changed
    )
    if _moved and not bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.register(catch_up, first_interval=_PAUSE)


def catch_up() -> float | None:
    """Waits until Edit Mode is left."""
    context = the_context()
    if context.mode != "OBJECT":
        return _PAUSE
    for generator in (each for each in generators_in(context.scene) if each.name in _moved and not each.library):
        try:
            if points_checksum(read_space(context.scene, generator)) != generator.get(BENT_TO):
                bend_again(context.scene, generator)
        except WfcError as error:
            reports.post(generator, Report.of(error))
    _moved.clear()
    return None


def stop() -> None:
    _moved.clear()
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)
