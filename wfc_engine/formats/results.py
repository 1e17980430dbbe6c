"""A solved grid as JSON, for a game or a script to place tiles from."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

import numpy as np

from ..base.arrays import Cell, Ints, variants_in
from ..base.colours import Colour, colour_of
from ..base.errors import InputError
from ..grid.grid import Grid
from ..rotation.group import Rotation
from ..tiles.borders import require_same_cells
from ..tiles.names import Mention
from ..tiles.spans import ONE_CELL, ORIGIN
from ..tiles.tileset import TileSet
from .documents import parsed, require_format

FORMAT, FORMAT_VERSION = "wfc-result", 1


def result_json(kit: TileSet, grid: Grid, cells: Ints, details: Mapping[str, object]) -> str:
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
    document = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "conventions": (
            "cells[x][y][z] is a place in variants, or -1 for no cell. Z is up. A variant is its tile with x negated "
            "if mirror is set, then turned clockwise, as seen from above, by turn degrees. Place nothing for one that "
            "is invisible: a tile with a span is visible only in the cell of its origin, and turns about that cell."
        ),
        "size": grid.shape,
        "cell": grid.cell,
        "periodic": grid.periodic,
        **details,
        "variants": variants,
        "cells": cells.tolist(),
    }
    entries = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in document.items())
    return "{\n" + ",\n".join(entries) + "\n}\n"


def read_result(text: str, kit: TileSet) -> tuple[Grid, Ints]:
    """The cells are in `kit`'s numbers, whatever those were when the file was written."""
    document = parsed(text)
    if not isinstance(document, dict) or ("format" not in document and "cells" not in document):
        raise InputError("It is not a result. Name a .json that Export or --out has written.")
    require_format(document, FORMAT, FORMAT_VERSION, "a result")
    try:
        cells = np.array(document["cells"])
        entries = [
            (each["tile"], Rotation(each["turn"], each["mirror"]), tuple(each.get("part", ORIGIN)))
            for each in document["variants"]
        ]
        sound = cells.ndim == 3 and cells.dtype.kind == "i" and cells.min() >= -1 and cells.max() < len(entries)
    except (KeyError, TypeError, ValueError):
        sound = False
    if not sound or not all(isinstance(tile, str) and list(map(type, part)) == [int] * 3 for tile, _, part in entries):
        raise InputError("Its 'cells' or its 'variants' are damaged. Export it again.")
    grid = Grid(cells.shape, document.get("periodic", False), cell=document.get("cell", "square"))
    require_same_cells(kit, grid)
    numbers = np.full(len(entries) + 1, -1, dtype=np.int32)
    for used in variants_in(cells):
        numbers[used] = variant_number(kit, *entries[used])
    return grid, numbers[cells]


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
