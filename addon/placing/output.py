"""Replaces a generator's output. All that can fail is done before the old one is touched."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Mesh, Object, Scene

from wfc_engine.base.arrays import Cell, Ints
from wfc_engine.interface import RIGID, ROLES, CellSpace, Form, Placements, SurfaceSpace, poses_of, stood

from ..generator.settings import settings_of
from ..host.meshes.arrays import MeshArrays
from ..host.meshes.transfer import write_mesh
from ..host.types import the_context
from ..reading.job import Job
from ..reading.looks import USUAL_LOOK, Look
from . import ownership
from .bent import bent_pieces
from .instances import make_instancer, set_points
from .objects import Item, exchange, separate, write_records
from .one_mesh import Merging, merged_pieces, merged_voxels
from .ownership import Batch
from .records import Record, note_shape
from .stamps import Parts, Stamps, with_parts

BENT_TO = "_wfc_bent_to"
"""On a generator whose output is bent: a checksum of the Surface's points."""
FOLLOWING = "_wfc_following"
"""On a generator whose output is part of an endless world."""
_AUTO_OBJECTS = 2_000
_OBJECT_COUNT = "_wfc_objects"
"""On a generator: how many its output would have, had the user deleted none."""


def is_voxel_mesh(generator: Object, job: Job) -> bool:
    """Such an output is made straight from the grid."""
    return bool(job.colours) and settings_of(generator).output in ("AUTO", "MESH")


def method_for(generator: Object, job: Job, stamps: Stamps, placed: Placements) -> str:
    if is_voxel_mesh(generator, job) or isinstance(job.space, SurfaceSpace):
        return "MESH"
    if (method := str(settings_of(generator).output)) != "AUTO":
        return method
    return "OBJECTS" if len(stamps.solid(placed)) <= _AUTO_OBJECTS else "INSTANCES"


def place(scene: Scene, generator: Object, job: Job, cells: Ints, stamps: Stamps, placed: Placements) -> str:
    """Returns the method used, which is the generator's unless that is AUTO."""
    method = method_for(generator, job, stamps, placed)
    with Batch() as batch:
        if isinstance(job.space, SurfaceSpace):
            items = _on_a_surface(generator, job, cells, stamps, placed, job.space, batch)
        else:
            many, apart = split(stamps, stamps.with_parts(placed), method)
            items = [*combined(generator, job, cells, stamps, many, method, batch), *separate(stamps, apart, batch)]
        objects = _replace_all(scene, generator, items)
    write_records(objects, items)
    if isinstance(job.space, SurfaceSpace):
        generator[BENT_TO] = points_checksum(job.space)
    return method


def points_checksum(space: CellSpace) -> str:
    return str(zlib.crc32((space.grid.points.round(4) + 0.0).tobytes())) if isinstance(space, SurfaceSpace) else ""


def _on_a_surface(
    generator: Object, job: Job, cells: Ints, stamps: Stamps, placed: Placements, space: SurfaceSpace, batch: Batch
) -> list[Item]:
    """Tiles are bent into one mesh. Props and buildings stay rigid, as instances."""
    is_rigid, items = np.isin(placed.role, RIGID), []
    bending, lamps = split(stamps, stamps.with_parts(placed.only(~is_rigid)), "INSTANCES")
    rigid, apart = split(stamps, stamps.with_parts(stood(space, placed.only(is_rigid))), "INSTANCES")
    for number, ((look, hint), names) in enumerate(_by_kind(stamps, bending).items(), 1):
        title = f"{generator.name[:40]} Bent Result{f' {number}' * (number > 1)}{hint}"
        arrays = bent_pieces(stamps, bending.of_pieces(names), space, settings_of(generator).cuts)
        note_shape(mesh := batch.add(write_mesh(title, arrays), title))
        items.append(Item(mesh, Record.of_many(), look, title))
    items += combined(generator, job, cells, stamps, rigid, "INSTANCES", batch) if len(rigid) else []
    return [*items, *separate(stamps, Placements.joined([stood(space, lamps), apart]), batch)]


def split(stamps: Stamps, placed: Placements, method: str) -> tuple[Placements, Placements]:
    """Those that are instanced or merged, and those that are objects: lamps and markers, and in one mesh what moves."""
    if method == "OBJECTS":
        return Placements.joined([]), placed
    solid = stamps.solid(placed)
    bare = placed.of_pieces(set(placed.pieces_used()) - set(solid.pieces_used()))
    lamps = np.array([stamps.geometry(name).light is not None for name in bare.names], dtype=np.bool_)
    apart = bare.only(lamps[bare.piece] | (bare.role == ROLES.index("marker")))
    moves = np.isin(solid.role, [ROLES.index("door"), ROLES.index("part")]) if method == "MESH" else None
    return (solid, apart) if moves is None else (solid.only(~moves), Placements.joined([solid.only(moves), apart]))


def combined(
    generator: Object, job: Job, cells: Ints, stamps: Stamps, placed: Placements, method: str, batch: Batch
) -> list[Item]:
    """The objects that hold many pieces."""
    items, name = [], _result_name(generator)
    if method == "INSTANCES":
        poses, points = poses_of(placed), batch.add(bpy.data.meshes.new(name), name)
        tree = make_instancer(generator.name, stamps, poses.forms, batch)
        set_points(points, placed, poses, poses.forms)
        items.append(Item(points, Record.of_many(), name=name, tree=tree))
    elif method == "MESH":
        for title, look, arrays in _merged(generator, job, cells, stamps, placed):
            items.append(Item(batch.add(write_mesh(title, arrays), title), Record.of_many(), look, title))
    for item in items:
        note_shape(cast(Mesh, item.data))
    return items


def count_deleted(generator: Object, output: list[Object]) -> int:
    return max(0, int(generator.get(_OBJECT_COUNT, 0)) - len(output))


def count_objects(generator: Object, more: int) -> None:
    generator[_OBJECT_COUNT] = generator.get(_OBJECT_COUNT, 0) + more


def clear(generator: Object) -> None:
    _replace_all(the_context().scene, generator, [])
    ownership.remove(ownership.variations_of(generator))
    ownership.remove_unused()


class Preview:
    """Shows a grid that keeps changing as instances, since moving points costs next to nothing. It outlives an undo."""

    def __init__(self) -> None:
        self._forms: list[Form] = []
        self._parts: Parts = {}
        self._blank: set[str] = set()
        """The pieces that have no mesh."""

    def show(self, scene: Scene, generator: Object, job: Job, cells: Ints) -> None:
        placed = job.task.place(cells, job.space, job.seed)
        if isinstance(job.space, SurfaceSpace):  # bent tiles are no instances
            place(scene, generator, job, cells, Stamps.of(scene, job, generator), placed)
        else:
            self.show_placed(scene, generator, job, placed)

    def show_placed(self, scene: Scene, generator: Object, job: Job, placed: Placements) -> None:
        cloud: Any = next(filter(ownership.instancer_tree, ownership.output_of(generator)), None)
        if not (cloud and cloud.data.users == 1 and self._forms and self._knows(placed)):
            cloud = self._begin(scene, generator, job, placed)
        solid = with_parts(placed, self._parts).of_pieces(form.piece for form in self._forms)
        set_points(cloud.data, solid, poses_of(solid), self._forms)

    def _knows(self, placed: Placements) -> bool:
        if not self._parts.keys() >= set(placed.pieces_used()):
            return False
        unknown = set(poses_of(with_parts(placed, self._parts)).forms).difference(self._forms)
        return all(form.piece in self._blank for form in unknown)

    def _begin(self, scene: Scene, generator: Object, job: Job, placed: Placements) -> Object:
        """With every form that is likely to come, so that the kit is seldom read again."""
        stamps, name = Stamps.of(scene, job, generator), _result_name(generator)
        likely = [*(Form(pose.tile, pose.rotation.mirror) for pose in job.kit.poses), *map(Form, job.libraries)]
        self._parts = stamps.parts({*self._parts, *placed.pieces_used(), *(form.piece for form in likely)})
        likely += [Form(part.piece, form.mirrored) for form in likely for part, _ in self._parts[form.piece]]
        forms = list(dict.fromkeys([*self._forms, *likely, *poses_of(with_parts(placed, self._parts)).forms]))
        self._blank = {form.piece for form in forms if not stamps.geometry(form.piece).pieces}
        self._forms = [form for form in forms if form.piece not in self._blank]
        with Batch() as batch:
            tree = make_instancer(generator.name, stamps, self._forms, batch)
            items = [Item(batch.add(bpy.data.meshes.new(name), name), Record.of_many(), name=name, tree=tree)]
            objects = _replace_all(scene, generator, items)
        write_records(objects, items)
        return objects[0]


def _result_name(generator: Object) -> str:
    return f"{generator.name[:48]} Result"


def _merged(
    generator: Object, job: Job, cells: Ints, stamps: Stamps, placed: Placements
) -> Iterator[tuple[str, Look, MeshArrays]]:
    """Pieces that differ in look, or in what a game engine is to make of them, cannot share an object."""
    settings, kinds = settings_of(generator), _by_kind(stamps, placed)
    merging = Merging(settings.weld, settings.drop_hidden, settings.chunk_size)

    def title(chunk: Cell) -> str:
        return (
            f"{generator.name[:36]} Chunk {'_'.join(map(str, chunk))}"
            if merging.chunk_size
            else _result_name(generator)
        )

    if job.colours:
        yield from ((title(at), USUAL_LOOK, mesh) for at, mesh in merged_voxels(job.colours, job.space, cells, merging))
    for (look, hint), names in kinds.items():
        number = [each for each, same in kinds if same == hint].index(look)
        for at, mesh in merged_pieces(stamps, placed.of_pieces(names), job.kit.rules, job.space, cells, merging):
            yield f"{title(at)}{f' {number + 1}' if number else ''}{hint}", look, mesh


def _by_kind(stamps: Stamps, placed: Placements) -> dict[tuple[Look, str], list[str]]:
    kinds = defaultdict(list)
    for name in placed.pieces_used():
        kinds[stamps.geometry(name).look, stamps.geometry(name).hint].append(name)
    return kinds


def _replace_all(scene: Scene, generator: Object, items: list[Item]) -> list[Object]:
    ownership.note_owner(generator)
    generator.pop(FOLLOWING, None)
    generator.pop(BENT_TO, None)
    old, layer = ownership.release_copies(ownership.result_of(generator)), the_context().view_layer
    if layer and layer.objects.active in old and generator.name in layer.objects:
        layer.objects.active = generator  # or the panel would lose it
    objects = exchange(scene, generator, old, items)
    generator[_OBJECT_COUNT] = len(objects)
    return objects
