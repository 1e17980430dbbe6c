"""Replaces a generator's output. All that can fail is done before the old one is touched."""

from __future__ import annotations

from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, NodesModifier, NodeTree, Object, Scene
from mathutils import Matrix

from wfc_engine.base.arrays import Ints
from wfc_engine.base.limits import require_at_most
from wfc_engine.pieces.forms import MIRROR_X, Form, grouped, is_sheared, poses_of
from wfc_engine.pieces.placements import Placements
from wfc_engine.tiles.piece_tags.roles import ROLES

from ..generator.objects import mark_as_made
from ..generator.settings import settings_of
from ..host.meshes.transfer import write_mesh
from ..reading.geometry import TileShapes
from ..reading.job import Job
from . import ownership
from .instances import Instanced, make_instancer, set_points
from .one_mesh import Merging, merged_pieces, merged_voxels
from .ownership import Batch
from .stamps import Stamp, Stamps

MAX_OBJECTS = 50_000
_AUTO_OBJECTS = 2_000


def require_few_objects(count: int, mend: str = "Set Output to Instances or One Mesh.") -> None:
    require_at_most(count, MAX_OBJECTS, "separate objects", mend)


def place(scene: Scene, generator: Object, job: Job, cells: Ints, shapes: TileShapes | None = None) -> str:
    """Returns the method used, which is the generator's unless that is AUTO."""
    settings, stamps = settings_of(generator), stamps_for(scene, job, shapes)
    method, name = "MESH" if job.colours and settings.output == "AUTO" else settings.output, result_name(generator)
    meshed_voxels = job.colours if method == "MESH" else None
    placed = Placements.joined([]) if meshed_voxels else job.task.place(cells, job.space, job.seed)
    solid = stamps.solid(placed := stamps.with_parts(placed))
    if method == "AUTO":
        method = "OBJECTS" if len(solid) <= _AUTO_OBJECTS else "INSTANCES"
    extras = _lamps_and_markers(stamps, placed, len(solid) * (method == "OBJECTS"))
    with Batch() as batch:
        tree, names = None, [name]
        if method == "OBJECTS":
            bodies, names = _bodies(stamps, solid, batch), []
        elif method == "INSTANCES":
            poses, points = poses_of(solid), batch.add(bpy.data.meshes.new(name), name)
            tree = make_instancer(generator.name, stamps, poses.forms, batch)
            set_points(points, solid, poses, poses.forms)
            bodies = [Stamp(points, np.eye(4))]
        else:
            merging, bodies, names = Merging(settings.weld, settings.drop_hidden, settings.chunk_size), [], []
            for (x, y, z), arrays in (
                merged_voxels(meshed_voxels, job.space, cells, merging)
                if meshed_voxels
                else merged_pieces(stamps, solid, job.kit.rules, job.space, cells, merging)
            ):
                names.append(f"{generator.name[:40]} Chunk {x}_{y}_{z}" if merging.chunk_size else name)
                bodies.append(Stamp(batch.add(write_mesh(names[-1], arrays), names[-1]), np.eye(4)))
        objects = _swap(scene, generator, bodies + extras, tree)
    _name(objects, names + [_tile_name(generator, number) for number in range(len(names), len(objects))])
    return method


class Preview:
    """Shows a grid that keeps changing as instances, since moving points costs next to nothing. It outlives an undo."""

    def __init__(self) -> None:
        self._forms: list[Form] = []
        self._blank: set[str] = set()
        """The pieces that have no mesh."""

    def show(self, scene: Scene, generator: Object, job: Job, cells: Ints) -> None:
        placed = job.task.place(cells, job.space, job.seed)
        cloud = next(filter(ownership.instancer_tree, ownership.output_of(generator)), None) if self._forms else None
        if cloud is None or any(form.piece not in self._blank for form in {*poses_of(placed).forms} - {*self._forms}):
            cloud = self._begin(scene, generator, job, poses_of(placed).forms)
        solid = placed.of_pieces(form.piece for form in self._forms)
        set_points(cast(Mesh, cloud.data), solid, poses_of(solid), self._forms)

    def _begin(self, scene: Scene, generator: Object, job: Job, needed: list[Form]) -> Object:
        """With every form that is likely to come, so that the kit is seldom read again."""
        stamps, name = stamps_for(scene, job), result_name(generator)
        likely = [*(Form(pose.tile, pose.rotation.mirror) for pose in job.kit.poses), *map(Form, job.libraries)]
        forms = list(dict.fromkeys([*self._forms, *likely, *needed]))
        stamps.read(form.piece for form in forms)
        self._blank |= {form.piece for form in forms if not stamps.geometry(form.piece).pieces}
        self._forms = [form for form in forms if form.piece not in self._blank]
        with Batch() as batch:
            tree = make_instancer(generator.name, stamps, self._forms, batch)
            objects = _swap(scene, generator, [Stamp(batch.add(bpy.data.meshes.new(name), name), np.eye(4))], tree)
        _name(objects, [name])
        return objects[0]


def stamps_for(scene: Scene, job: Job, shapes: TileShapes | None = None) -> Stamps:
    return Stamps(shapes or TileShapes(scene), job.objects(), job.space if job.colours else None)


def result_name(generator: Object) -> str:
    return f"{generator.name} Result"


def clear(generator: Object) -> None:
    old = ownership.output_of(generator)
    ownership.spare_the_users(generator, old)
    ownership.remove(old)
    ownership.remove(ownership.variations_of(generator))
    ownership.remove_unused()


def add_copies(instancer: Object, instanced: list[Instanced], name: str) -> list[Object]:
    """A plain object for each instance, beside the instancer under its parent, and in no collection yet."""
    copies: list[Object] = []
    for each in instanced:
        for matrix in each.matrices.tolist():
            copies.append(copy := bpy.data.objects.new(f"{name} {len(copies):05}", each.proxy.data))
            copy.parent, copy.matrix_basis = instancer.parent, instancer.matrix_local @ Matrix(matrix)
    return copies


def tile_stem(generator: Object) -> str:
    return f"{generator.name[:40]} Tile"


def _bodies(stamps: Stamps, solid: Placements, batch: Batch) -> list[Stamp]:
    """In the order of their cells."""
    solid = solid.only(np.lexsort(solid.cell.T[::-1]))
    poses, matrices = poses_of(solid), solid.matrix.astype(np.float64)
    matrices[:, :3, :3] = poses.spread(poses.axes)
    bodies = {}
    for number, rows in grouped(poses.spread(poses.form)).items():
        data, matrix = stamps.mesh(poses.forms[number], batch)
        if is_sheared((matrices[rows] @ matrix)[:, :3, :3]).any():
            data, matrix = stamps.mesh(poses.forms[number], batch, bake=True)
        bodies |= {row: Stamp(data, matrices[row] @ matrix) for row in rows.tolist()}
    return [bodies[row] for row in range(len(solid))]


def _lamps_and_markers(stamps: Stamps, placed: Placements, others: int) -> list[Stamp]:
    """They are objects in every output. `others` counts the other objects."""
    lights = {name: stamps.geometry(name).lights for name in placed.pieces_used()}
    lit = placed.of_pieces(name for name in lights if lights[name])
    markers = placed.only(placed.role == ROLES.index("marker"))
    markers = markers.of_pieces(name for name in lights if not stamps.geometry(name).pieces)
    lamps = [lights[lit.names[piece]] for piece in lit.piece.tolist()]
    require_few_objects(others + len(markers) + sum(map(len, lamps)))
    found = [Stamp(light, matrix @ at) for some, matrix in zip(lamps, lit.matrix, strict=True) for light, at in some]
    found += [Stamp(None, matrix) for matrix in markers.matrix]
    return [Stamp(data, at @ MIRROR_X if np.linalg.det(at) < 0 else at) for data, at in found]


def _swap(scene: Scene, generator: Object, placed: list[Stamp], tree: NodeTree | None) -> list[Object]:
    """Old objects are used again, since Blender takes quadratic time to remove them."""
    old = ownership.output_of(generator)
    ownership.spare_the_users(generator, old)
    spare = {kind: [obj for obj in reversed(old) if obj.type == kind] for kind in ("MESH", "LIGHT", "EMPTY")}
    home = ownership.home_for(scene, generator, old) if placed else scene.collection
    objects, in_scene = [], set(scene.objects)
    for number, (data, matrix) in enumerate(placed):
        kind = "MESH" if isinstance(data, bpy.types.Mesh) else "LIGHT" if data else "EMPTY"
        if spare[kind]:
            obj = spare[kind].pop()
            _reset(obj)
            obj.data = data
        else:
            obj = bpy.data.objects.new(_tile_name(generator, number), data)
            mark_as_made(obj)
            obj.parent = generator
        if obj not in in_scene:
            home.objects.link(obj)
        obj.matrix_basis = Matrix(matrix.tolist())
        obj[ownership.SERIAL] = number
        objects.append(obj)
    if tree:
        cast(NodesModifier, objects[0].modifiers.new("WFC Tiles", "NODES")).node_group = tree
    kept = set(objects)
    ownership.remove([obj for obj in old if obj not in kept])
    return objects


def _tile_name(generator: Object, number: int) -> str:
    """Ascending and padded, or Blender takes quadratic time to find a place for each name."""
    return f"{tile_stem(generator)} {number:05}"


def _name(objects: list[Object], names: list[str]) -> None:
    """Twice, since an object that is used again may hold the name that another is to get."""
    misnamed = {
        obj: name for obj, name in zip(objects, names, strict=True) if not f"{obj.name}.".startswith(f"{name}.")
    }
    ownership.rename({obj: f"{name}.000" for obj, name in misnamed.items()})
    ownership.rename(misnamed)


def _reset(obj: Object) -> None:
    """Takes back what the user may have done to a tile of the old result."""
    for stack in (obj.modifiers, obj.constraints):
        if stack:
            stack.clear()
    for slot in obj.material_slots:
        if slot.link == "OBJECT":
            slot.material, slot.link = None, "DATA"
    if obj.animation_data:
        obj.animation_data_clear()
    if obj.hide_viewport or obj.hide_render:
        obj.hide_viewport = obj.hide_render = False
    if obj.hide_get():
        obj.hide_set(False)
    obj.matrix_parent_inverse.identity()
