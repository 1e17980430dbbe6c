"""Places a result that was only partly solved again. All that is kept stays exactly as the user has left it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from wfc_engine import Grid, InputError
from wfc_engine.base.arrays import Bools, Ints
from wfc_engine.interface import Changes, Placements

from ..generator import stored
from ..generator.settings import settings_of
from ..reading.job import Job
from . import output, ownership
from .objects import MAX_OBJECTS, Item, exchange, separate, write_records
from .ownership import Batch
from .read_back import PlacedReader
from .records import is_untouched, noted_shape, record_of, state_of, was_reshaped, write_record
from .stamps import Stamps
from .standing import Standing, as_placements, combined_placements, placements_now, standing


def rework(
    scene: Scene, generator: Object, job: Job, cells: Ints, stamps: Stamps, region: Bools
) -> tuple[str, Placements]:
    """`region` is what was solved again. Returns the method used, and the placements that are shown."""
    reader = PlacedReader.of(generator, job)
    now, before = standing(generator, reader), reader.cells()
    region = region | (before != cells)
    new = Placements.joined([]) if output.is_voxel_mesh(generator, job) else job.task.place(cells, job.space, job.seed)
    old = _as_before(generator, job, before) if len(new) else new
    new, old = stamps.present(new), stamps.present(old)
    shrunk = bool(np.greater(stored.seed_and_size(generator)[1], cells.shape).any())
    changes, method = Changes(stamps.with_parts(old), stamps.with_parts(new), region, shrunk), _method_of(now)
    wanted = output.method_for(generator, job, stamps, new)
    if method == "OBJECTS" and settings_of(generator).output == "AUTO" and not job.colours and len(new) <= MAX_OBJECTS:
        wanted = method
    placed = new
    if len(new) and method and (now.combined or wanted != method):
        if wanted == method:
            kept = combined_placements(generator, job, stamps, now.combined, reader.solved)
        else:
            kept = placements_now(generator, job, stamps, now, reader.solved)
        placed = Placements.joined([kept.only(~changes.touch(kept)), new.only(changes.touch(new))])
    if wanted != method:
        return output.place(scene, generator, job, cells, stamps, placed), placed
    ownership.note_owner(generator)
    stamps.share({obj.data for obj in now.pieces if isinstance(obj.data, bpy.types.Mesh)})
    with Batch() as batch:
        many, _ = output.split(stamps, stamps.with_parts(placed), method)
        _, apart = output.split(stamps, stamps.with_parts(new), method)
        leaving, staying = _sorted_out(now, changes, before != reader.solved)
        fresh = changes.touch(apart) & (changes.in_region(apart) | ~changes.among(apart, staying))
        items = separate(stamps, apart.only(fresh), batch)
        refills, more, emptied = _paired(
            now.combined, output.combined(generator, job, cells, stamps, many, method, batch)
        )
        objects = _exchange_selected(scene, generator, now, leaving + emptied, items := more + items)
        unedited = [obj for obj in refills if (record := record_of(obj)) and record.state == state_of(obj)]
        for obj, item in refills.items():
            _refill(obj, item)
    write_records(objects, items)
    for obj in unedited:
        write_record(obj, refills[obj].record._replace(state=state_of(obj)))
    return method, placed


def _as_before(generator: Object, job: Job, cells: Ints) -> Placements:
    """On the grid as it was, whose rim may have had walls."""
    x, y, z = np.minimum(stored.seed_and_size(generator)[1], cells.shape).tolist()
    grid = Grid((x, y, z), job.grid.periodic, job.grid.inside[:x, :y, :z], job.grid.cell)
    task = job.task if grid.shape == job.grid.shape else replace(job.task, grid=grid)
    return task.place(cells[:x, :y, :z], job.space, job.seed)


def _method_of(now: Standing) -> str:
    ours = [obj for obj in now.combined if ownership.is_ours(obj)] or now.combined
    if not ours:
        return "OBJECTS" if now.pieces else ""
    return "INSTANCES" if any(map(ownership.instancer_tree, ours)) else "MESH"


def _sorted_out(now: Standing, changes: Changes, swapped: Bools) -> tuple[list[Object], Placements]:
    """The objects that make way; and where those were placed that stay only because the user has edited them."""
    placed, leaving, staying = as_placements(list(now.pieces.values())), [], []
    chosen, touched = changes.in_region(placed).tolist(), changes.touch(placed).tolist()
    covered = {(x, y, z) for x, y, z in np.argwhere(swapped).tolist()}
    for obj, is_chosen, is_touched in zip(now.pieces, chosen, touched, strict=True):
        record = record_of(obj)
        if record and not is_chosen and not (ownership.is_ours(obj) and is_untouched(obj, record)):
            staying.append(record)
        elif is_touched or (record and record.role == "tile" and record.cell in covered):
            leaving.append(obj)
    return leaving, as_placements(staying)


def _paired(old: list[Object], items: list[Item]) -> tuple[dict[Object, Item], list[Item], list[Object]]:
    """The objects that get another mesh, the items that have no object, and the objects that have no item."""
    left = [obj for obj in old if ownership.is_ours(obj)]
    refills, more = {}, []
    for item in items:
        # The generator may have been renamed.
        ending = " " + item.name.rpartition(" ")[2]
        obj: Any = next((obj for obj in left if obj.name.split(".0")[0].endswith(ending)), None)
        if obj is None:
            more.append(item)
            continue
        left.remove(obj)
        if item.tree or not was_reshaped(obj.data):
            refills[obj] = item
        elif noted_shape(obj.data) != noted_shape(item.data):  # type: ignore[arg-type]
            raise InputError(
                f"The mesh of '{obj.name}' was edited by hand, and would be made again. Rename it to keep it apart, "
                "or set Output to Objects before you edit."
            )
    return refills, more, left


def _refill(obj: Any, item: Item) -> None:
    obj.data = item.data
    for modifier in obj.modifiers if item.tree else ():
        if getattr(modifier, "node_group", None) == ownership.instancer_tree(obj):
            modifier.node_group = item.tree
            break


def _exchange_selected(
    scene: Scene, generator: Object, now: Standing, leaving: list[Object], items: list[Item]
) -> list[Object]:
    """The new objects are selected where the old ones were, so that Reroll can be pressed again."""
    layer: Any = bpy.context.view_layer
    selected = set(layer.objects.selected)
    cells = {tuple(now.pieces[obj].cell) for obj in leaving if obj in selected and obj in now.pieces}
    ours = ownership.release_copies(leaving)
    if layer.objects.active in ours and generator.name in layer.objects:
        layer.objects.active = generator
    objects = exchange(scene, generator, ours, items)
    output.count_objects(generator, len(objects) - len(ours))
    if cells:
        layer.update()
        shown = set(layer.objects)
        for obj, item in zip(objects, items, strict=True):
            if item.record.piece and tuple(item.record.cell) in cells and obj in shown:
                obj.select_set(True)
    return objects
