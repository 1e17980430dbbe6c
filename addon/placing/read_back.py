"""Reads tiles back from a result made of objects, which the user may have swapped or turned by hand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
from bpy.types import ID, Object

from wfc_engine import Grid, InputError, TileSet
from wfc_engine.base.arrays import Cell, Floats, Ints
from wfc_engine.interface import MIRROR_X, Level, Mention, pose_matrix, stepped

from ..generator import stored
from ..generator.cell_space import space_of
from ..generator.objects import was_made
from ..generator.settings import settings_of
from ..reading.copies import turn_in, undo_stance
from ..reading.job import Job
from .ownership import PLACED, result_of
from .records import Record, local_matrix, record_of, was_moved
from .stamps import BAKED_FROM, BAKED_MIRRORED, PART


class PlacedReader:
    def __init__(
        self, generator: Object, kit: TileSet, objects: dict[str, Object], solved: Ints, level: Level | None = None
    ) -> None:
        """`solved` settles which tile is meant when several share a mesh."""
        self.solved, self._generator, self._kit, self._level = solved, generator, kit, level
        self._space = space_of(generator)
        self._grid = Grid(self._space.shape, tuple(settings_of(generator).periodic))
        self._by_mesh: dict[ID | None, list[Object]] = defaultdict(list)
        for piece in objects.values():
            self._by_mesh[piece.data].append(piece)

    @staticmethod
    def of(generator: Object, job: Job) -> PlacedReader:
        solved = stored.load(generator, job.kit, job.space)
        return PlacedReader(generator, job.kit, job.objects(), solved, job.task.level)

    def tiles_among(self, objects: Iterable[Object]) -> list[Object]:
        """Those that stand in one cell each: not the lamps, nor a result in one piece."""
        ours = (obj for obj in objects if obj.parent == self._generator and was_made(obj) and obj.type == "MESH")
        return [obj for obj in ours if obj.get(PLACED) is not None and self.record(obj).piece]

    def record(self, obj: Object) -> Record:
        """What the object is now, and where."""
        record = record_of(obj)
        if record and not (record.piece and self._differs(obj, record)):
            return record
        if record is None and obj.type != "MESH":
            return Record(f"{obj.type.title()}{PART}", "part", (0, 0, 0), local_matrix(obj), local_matrix(obj))
        if record is None and not any(self._origins(obj)):
            return Record.of_many()
        basis, origins = local_matrix(obj), dict(self._origins(obj))
        if record and (record.piece in origins or not origins):
            origins.setdefault(record.piece, np.linalg.pinv(record.basis) @ record.matrix)
        piece = record.piece if record and record.piece in origins else next(iter(origins))
        matrix = basis @ origins[piece]
        # A piece that is no tile goes with the cell that is as far from its old one as it has been moved.
        start = self._space.pivots(np.array([record.cell]))[0] - record.matrix[:3, 3] if record else 0
        cell, role = self._space.nearest(start + matrix[:3, 3]), record.role if record else "tile"
        if role == "tile":
            with suppress(InputError):
                cell = self._read_pose(obj)[2]
        return Record(piece, role, cell, matrix, basis)

    def read(self, obj: Object) -> tuple[Cell, int]:
        """The object's cell and variant. For a big tile, those of its lead."""
        record = record_of(obj)
        if record and not (self._differs(obj, record) and record.role == "tile" and record.piece in self._kit.tags):
            cell = self.record(obj).cell
            if self._space.holds(cell) and self.solved[cell] >= 0:
                return next(iter(self.cover(cell, int(self.solved[cell])).items()))
        return self._read_pose(obj)[:2]

    def cells(self) -> Ints:
        """The stored grid, with the tiles that were swapped, turned or copied by hand. A deleted one is still there."""
        cells, held, edited = self.solved.copy(), set(), []
        for obj in result_of(self._generator):
            if (record := record_of(obj)) is None or (record.role == "tile" and record.piece):
                if record and not self._differs(obj, record):
                    held.add(record.cell)
                elif obj.type == "MESH":
                    edited.append(obj)
        for obj in edited:
            with suppress(InputError):
                cell, variant, origin = self._read_pose(obj)
                if origin not in held and self.solved[cell] != variant:
                    for covered, part in self.cover(cell, variant).items():
                        cells[covered] = part
        return self.whole(cells)

    def whole(self, cells: Ints) -> Ints:
        """`cells`, less what is left of any big tile that lacks a part."""
        return self._kit.rules.parts.only_whole(cells, self._grid) if self._kit.rules.parts else cells

    def cover(self, cell: Cell, variant: int) -> dict[Cell, int]:
        """The variant in each cell that a tile covers, its lead first."""
        if (parts := self._kit.rules.parts) is None:
            return {cell: variant}
        variants, steps = parts.siblings(variant)
        cells, exist = stepped(self._grid, np.array(cell), steps)
        if not exist.all():
            raise InputError("it sticks out of the grid. Move it in")
        return {(x, y, z): part for (x, y, z), part in zip(cells.tolist(), variants.tolist(), strict=True)}

    def _differs(self, obj: Object, record: Record) -> bool:
        """Whether it was moved, or given the mesh of another piece or of its mirror image."""
        data = obj.data if obj.type == "MESH" else None
        pieces = (
            [_baked_from(obj)] if data and _baked_from(obj) else [each.name for each in self._by_mesh.get(data, ())]
        )
        if data and pieces and PART not in record.piece:
            mirrored = np.linalg.det(record.matrix) < 0
            if record.piece not in pieces or bool(data.get(BAKED_MIRRORED)) != mirrored:
                return True
        return was_moved(obj, record)

    def _read_pose(self, obj: Object) -> tuple[Cell, int, Cell]:
        """As `read`, from the object's mesh and matrix; and the cell of its origin."""
        problem, found = "its mesh is no tile's. Give it the mesh of a tile", []
        origins, record = list(self._origins(obj)), record_of(obj)
        if record and not origins:
            origins = [(record.piece, np.linalg.pinv(record.basis) @ record.matrix)]
        for tile, undo_bake in (each for each in origins if each[0] in self._kit.tags):
            pose = local_matrix(obj) @ undo_bake @ self._unseat(tile)
            turn = turn_in(pose, self._kit.cell_shape.sides)
            cell = self._space.nearest(pose[:3, 3] - pose[:3, :3] @ self._space.tile_offset)
            if turn is None or not self._space.holds(cell):
                problem = "it is tilted, scaled, turned by an odd angle or off the grid. Put it back in a cell"
                continue
            try:
                variant = self._kit.numbers_at(self._kit.names.resolve(Mention(tile, turn)))[0]
                found.append((*next(iter(self.cover(cell, variant).items())), cell))
            except InputError as error:
                problem = str(error).rstrip(".")
        if not found:
            raise InputError(f"'{obj.name}' cannot be read as a tile: {problem}.")
        return next((each for each in found if self.solved[each[0]] == each[1]), found[0])

    def _unseat(self, tile: str) -> Floats:
        """Takes back what a level does to seat a tile whose origin is not where its cell's is."""
        variant = self._kit.numbers_at(Mention(tile))[0]
        for piece, matrix, _ in self._level.pieces_of(variant) if self._level else ():
            if piece == tile:
                return np.linalg.pinv(matrix) @ pose_matrix(self._kit.poses[variant].rotation, self._space)
        return np.eye(4)

    def _origins(self, obj: Object) -> Iterator[tuple[str, Floats]]:
        """Each tile that the mesh may stand for, with the matrix from that tile as it is drawn to the mesh."""
        if obj.data and (name := _baked_from(obj)):
            yield name, MIRROR_X if obj.data.get(BAKED_MIRRORED) else np.eye(4)
        for tile in self._by_mesh.get(obj.data, ()) if obj.data else ():
            yield tile.name, undo_stance(tile)


def _baked_from(obj: Object) -> str:
    return str(obj.data.get(BAKED_FROM, "")) if obj.data else ""
