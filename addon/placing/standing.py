"""The result as it stands, after the user has moved, swapped, copied and deleted its objects."""

from __future__ import annotations

import math
import time
from functools import cache
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from wfc_engine.base.arrays import Bools, Ints
from wfc_engine.interface import ROLES, NewName, Placements

from ..generator import stored
from ..generator.settings import settings_of
from ..reading.job import Job
from . import ownership
from .instances import instanced_by, proxies_of
from .output import count_deleted, is_voxel_mesh
from .read_back import PlacedReader
from .records import Record, is_untouched, local_matrix, record_of, was_moved, was_reshaped, write_record
from .stamps import BAKED_FROM, PART, Stamps

_MANY_CELLS = 400
"""The edits to a larger grid are not counted again at every redraw, but in a tenth of the time at most."""

_counted: dict[tuple[str, int], tuple[float, int]] = {}


class Standing(NamedTuple):
    pieces: dict[Object, Record]
    """The objects that are one piece or part each, with what and where they are now."""
    combined: list[Object]
    """Those that instance or merge many."""


def standing(generator: Object, reader: PlacedReader) -> Standing:
    records = {obj: reader.record(obj) for obj in ownership.result_of(generator)}
    return Standing(
        {obj: each for obj, each in records.items() if each.piece}, [o for o in records if not records[o].piece]
    )


def as_placements(records: list[Record]) -> Placements:
    names = {name: number for number, name in enumerate(dict.fromkeys(each.piece for each in records))}
    return Placements(
        tuple(names),
        np.array([names[each.piece] for each in records], np.int32),
        np.array([each.matrix for each in records], np.float32).reshape(-1, 4, 4),
        np.array([ROLES.index(each.role) for each in records], np.int8),
        np.array([each.cell for each in records], np.int32).reshape(-1, 3),
    )


def combined_placements(generator: Object, job: Job, stamps: Stamps, objects: list[Object], cells: Ints) -> Placements:
    """What objects that hold many pieces show, in their own space. `cells` is the stored grid."""
    if is_voxel_mesh(generator, job) and not any(map(ownership.instancer_tree, objects)):
        return Placements.joined([])
    placed = stored.load_placements(generator) or stamps.present(job.task.place(cells, job.space, job.seed))
    edited = [obj for obj in objects if ownership.instancer_tree(obj) and was_reshaped(obj.data)]
    if not edited or not all(each.record for each in instanced_by(edited[0]) or ()):
        return placed
    bare = placed.of_pieces(set(placed.names) - set(stamps.solid(placed).pieces_used()))
    points = Placements.joined(each.placements() for each in instanced_by(edited[0]) or ())
    return Placements.joined([without_parts(points), bare])


def placements_now(generator: Object, job: Job, stamps: Stamps, now: Standing, cells: Ints) -> Placements:
    """Every piece in the generator's space."""
    found = [without_parts(as_placements(list(now.pieces.values())))]
    if now.combined:
        placed = combined_placements(generator, job, stamps, now.combined, cells)
        apart = ["marker"] if any(map(ownership.instancer_tree, now.combined)) else ["marker", "door", "part"]
        bodies = stamps.solid(placed)
        markers = bodies.only(bodies.role == ROLES.index("marker"))
        placed = Placements.joined([placed.only(~np.isin(placed.role, [ROLES.index(r) for r in apart])), markers])
        record = record_of(whole := now.combined[0])
        moved = len(now.combined) == 1 and record and was_moved(whole, record)
        found.append(placed.moved(local_matrix(whole)) if moved else placed)
    return Placements.joined(found)


def grid_now(generator: Object, job: Job, stamps: Stamps) -> tuple[Ints, Placements]:
    """The cells, with -1 where the tile has been deleted or moved away, and every piece."""
    reader = PlacedReader.of(generator, job)
    now, cells = standing(generator, reader), reader.cells()
    placed = placements_now(generator, job, stamps, now, reader.solved)
    if not (job.colours and now.combined and not len(placed)):
        vacant = _tiled(stamps.solid(job.task.place(cells, job.space, job.seed)), cells) & ~_tiled(placed, cells)
        cells = reader.whole(np.where(vacant, -1, cells))
    return cells, placed


def _tiled(placed: Placements, cells: Ints) -> Bools:
    at, found = placed.cell[placed.role == ROLES.index("tile")], np.zeros(cells.shape, dtype=np.bool_)
    found[tuple(at[((at >= 0) & (at < cells.shape)).all(axis=1)].T)] = True
    return found


def without_parts(placed: Placements) -> Placements:
    return placed.of_pieces(name for name in placed.names if PART not in name)


def rename_pieces(generator: Object, new_name: NewName) -> None:
    """In the marks on the result's objects and meshes."""

    def renamed(name: str) -> str:
        piece, between, part = name.partition(PART)
        return (new_name(piece) or piece) + between + part

    shown = ownership.result_of(generator)
    shown += [proxy for obj in shown if obj.modifiers for proxy in proxies_of(obj) or ()]
    for obj in shown:
        if (record := record_of(obj)) and record.piece and renamed(record.piece) != record.piece:
            write_record(obj, record._replace(piece=renamed(record.piece)))
    for mesh in {obj.data for obj in shown}:
        if mesh and (name := mesh.get(BAKED_FROM)) and renamed(name) != name:
            mesh[BAKED_FROM] = renamed(name)


def hand_edit_warning(generator: Object) -> str:
    """For the panel: what Generate would undo. Nothing if no object of the result was changed by hand."""
    key, began = (generator.name, hash(settings_of(generator).stored_result)), time.perf_counter()
    valid_until, count = _counted.get(key, (0.0, 0))
    if began >= valid_until:
        count, spent = _count_edited(generator), time.perf_counter() - began
        _counted.clear()
        if math.prod(settings_of(generator).size) > _MANY_CELLS or len(bpy.data.objects) > 2 * _MANY_CELLS:
            _counted[key] = began + 10 * spent, count
    what = f"{count:,} objects that were" if count > 1 else "1 object that was"
    return f"Generate will replace {what} edited by hand. To keep your edits, Reroll a part, or Bake." if count else ""


def _count_edited(generator: Object) -> int:
    output, reshaped = ownership.output_of(generator), cache(was_reshaped)
    records = {obj: record for obj in output if (record := record_of(obj))}
    edited = sum(not is_untouched(obj, record) or reshaped(obj.data) for obj, record in records.items())
    return edited + count_deleted(generator, output) if output else 0
