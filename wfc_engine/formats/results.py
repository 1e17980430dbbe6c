"""A solved grid as JSON, for a game or a script to place tiles from."""

from __future__ import annotations

import json
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Cell, Ints, variants_in
from ..base.colours import Colour, colour_of
from ..base.errors import InputError, did_you_mean
from ..base.text import folded
from ..grid.grid import Grid
from ..grid.quad_grid import QuadGrid
from ..pieces.placements import Placements
from ..rotation.group import Rotation
from ..tiles.borders import require_same_cells
from ..tiles.names import Mention
from ..tiles.piece_tags.roles import ROLES
from ..tiles.spans import ONE_CELL, ORIGIN
from ..tiles.tileset import TileSet
from .documents import parsed, require_format

FORMAT, FORMAT_VERSION = "wfc-result", 2
MOST_PLACEMENTS = 250_000
"""More are not written out: they would take 40 MB, and follow from the cells."""


class Saved(NamedTuple):
    grid: Grid
    cells: Ints
    """In the kit's numbers, whatever those were when the file was written."""
    document: Mapping[str, Any]

    @property
    def seed(self) -> int | None:
        seed = self.document.get("seed")
        return int(seed) if isinstance(seed, int | float) and 0 <= seed < 2**31 else None

    def placements_for(self, size: Sequence[float], origin: str, pieces: Collection[str] | None) -> Placements | None:
        """None if there are none, or they are not for such cells, or the cells have been changed since."""
        document = self.document
        if "placements" not in document or document.get("cells_checksum") != _checksum(*_grid_in(document)):
            return None
        if document.get("origin") != origin or document.get("cell_size") != [round(length, 6) for length in size]:
            return None
        placed = _read_placements(document["placements"])
        known = placed.only(placed.role != ROLES.index("marker")).pieces_used() if pieces is not None else ()
        for name in (name for name in known if name not in (pieces or ()) and not name.startswith("#")):
            raise InputError(f"There is no piece '{name}'.{did_you_mean(name, pieces or ())}")
        return placed


def result_json(
    kit: TileSet, grid: Grid, cells: Ints, details: Mapping[str, object], placed: Placements | None = None
) -> str:
    """`details` are further entries, such as the seed and the cell size."""
    variants = [
        {
            "name": name,
            "tile": pose.tile,
            "turn": pose.rotation.degrees,
            "mirror": pose.rotation.mirror,
            "invisible": invisible,
            **({} if kit.spans[pose.tile] == ONE_CELL else {"span": kit.spans[pose.tile], "part": cell}),
        }
        for name, pose, cell, invisible in zip(kit.variants, kit.poses, kit.drawn_cells, kit.invisible, strict=True)
    ]
    document: dict[str, object] = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "conventions": (
            "cells[x][y][z] is a place in variants, or -1 for no cell. Z is up. A variant is its tile with x negated "
            "if mirror is set, then turned clockwise, as seen from above, by turn degrees. Place nothing for one that "
            "is invisible: a tile with a span is visible only in the cell of its origin, and turns about that cell. "
            "placements, where present, lists every piece instead: its matrix, by rows, takes it to the grid's space."
        ),
        "size": grid.shape,
        "cell": grid.cell,
        "periodic": grid.periodic,
        **(
            {"surface": {"points": grid.points.round(6).tolist(), "quads": grid.quads.tolist()}}
            if isinstance(grid, QuadGrid)
            else {}
        ),
        **details,
        "variants": variants,
        "cells": cells.tolist(),
    }
    entries = [f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in document.items()]
    if placed is not None:
        entries.append(f'"cells_checksum": {_checksum(cells, list(map(_variant_in, variants)))}')
        entries.append('"placements": [\n' + ",\n".join(_placement_lines(placed)) + "\n]")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def read_result(text: str, kit: TileSet) -> tuple[Grid, Ints]:
    """The cells are in `kit`'s numbers, whatever those were when the file was written."""
    return read_saved(text, kit)[:2]


def read_saved(text: str, kit: TileSet) -> Saved:
    document = parsed(text)
    if not isinstance(document, dict) or ("format" not in document and "cells" not in document):
        raise InputError("It is not a result. Name a .json that Export or --out has written.")
    require_format(document, FORMAT, FORMAT_VERSION, "a result")
    cells, entries = _grid_in(document)
    grid = Grid(cells.shape, document.get("periodic", False), cell=document.get("cell", "square"))
    if isinstance(surface := document.get("surface"), dict):
        grid = QuadGrid(surface.get("points", ()), surface.get("quads", ()), cells.shape[2])
    require_same_cells(kit, grid)
    numbers = np.full(len(entries) + 1, -1, dtype=np.int32)
    for used in variants_in(cells):
        numbers[used] = variant_number(kit, *entries[used])
    return Saved(grid, numbers[cells], document)


def _grid_in(document: Mapping[str, Any]) -> tuple[Ints, list[tuple[str, Rotation, Cell]]]:
    try:
        cells, entries = _whole_numbers(document["cells"]), list(map(_variant_in, document["variants"]))
        if cells.ndim == 3 and cells.min() >= -1 and cells.max() < len(entries):
            return cells, entries
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise InputError("Its 'cells' or its 'variants' are damaged. Export it again.")


def _variant_in(entry: Mapping[str, Any]) -> tuple[str, Rotation, Cell]:
    mirror = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}[
        folded(str(entry["mirror"]))
    ]
    if not isinstance(entry["tile"], str):
        raise TypeError
    turn, x, y, z = _whole_numbers([entry["turn"], *entry.get("part", ORIGIN)]).tolist()
    return entry["tile"], Rotation(turn, mirror), (x, y, z)


def _whole_numbers(values: Any) -> Ints:
    """Other programs write 3 as 3.0, or as text."""
    numbers = np.array(values)
    if numbers.dtype.kind not in "ifU" or (np.abs(numbers := numbers.astype(np.float64)) < 2**31).sum() < numbers.size:
        raise ValueError
    if (numbers % 1).any():
        raise ValueError
    return numbers.astype(np.int32)


def _checksum(cells: Ints, entries: Sequence[tuple[str, Rotation, Cell]]) -> int:
    names = json.dumps([(tile, str(rotation), list(part)) for tile, rotation, part in entries])
    return zlib.crc32(names.encode() + cells.astype("<i4").tobytes())


def _placement_lines(placed: Placements) -> Iterator[str]:
    """In an order of their own, so that the same placements give the same text."""
    matrices = placed.matrix.astype(np.float64).round(5) + 0.0
    ranks = np.argsort(np.argsort(placed.names, kind="stable"))[placed.piece]
    order = np.lexsort([*matrices.reshape(-1, 16).T, ranks, placed.role, *placed.cell.T[::-1]])
    columns = (each[order].tolist() for each in (placed.piece, placed.role, placed.cell, matrices))
    for piece, role, cell, matrix in zip(*columns, strict=True):
        entry = {"piece": placed.names[piece], "role": ROLES[role], "cell": cell, "matrix": matrix}
        yield json.dumps(entry, ensure_ascii=False)


def _read_placements(entries: Any) -> Placements:
    try:
        names = {name: n for n, name in enumerate(dict.fromkeys(each["piece"] for each in entries))}
        matrices = np.array([each["matrix"] for each in entries], dtype=np.float64).reshape(len(entries), 4, 4)
        if (np.abs(matrices) < 1e30).all() and all(isinstance(name, str) for name in names):
            return Placements(
                tuple(names),
                np.array([names[each["piece"]] for each in entries], dtype=np.int32),
                matrices.astype(np.float32),
                np.array([ROLES.index(each["role"]) for each in entries], dtype=np.int8),
                _whole_numbers([each["cell"] for each in entries]).reshape(len(entries), 3),
            )
    except (KeyError, TypeError, ValueError):
        pass
    raise InputError("Its 'placements' are damaged. Export it again, or delete them to place it by its cells.")


def variant_number(kit: TileSet, tile: str, rotation: Rotation, part: Cell = ORIGIN) -> int:
    mention = kit.names.resolve(Mention(tile, rotation))
    for number in kit.numbers_at(mention, part):
        return number
    raise InputError(f"'{mention.tile}' had another wfc_span when this result was made. Give it that span again.")


def variant_colours(kit: TileSet, own: Sequence[Colour] | None) -> list[Colour]:
    """For a picture or voxels. Tiles that have no colour of their own get one by their name."""
    colours = own or [colour_of(pose.tile) for pose in kit.poses]
    unseen = (kit.tags[pose.tile].invisible for pose in kit.poses)
    return [(0, 0, 0, 0) if invisible else colour for colour, invisible in zip(colours, unseen, strict=True)]
