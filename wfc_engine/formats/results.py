"""A solved grid as JSON, for a game or a script to place tiles from."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from ..arrays import Ints
from ..colours import Colour, colour_of
from ..grid import Grid
from ..tiles.spans import ONE_CELL
from ..tiles.tileset import TileSet

FORMAT_VERSION = 1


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
        "format": "wfc-result",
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


def variant_colours(kit: TileSet, own: Sequence[Colour] | None) -> list[Colour]:
    """For a picture or voxels. Tiles that have no colour of their own get one by their name."""
    colours = own or [colour_of(pose.tile) for pose in kit.poses]
    unseen = (kit.tags[pose.tile].invisible for pose in kit.poses)
    return [(0, 0, 0, 0) if invisible else colour for colour, invisible in zip(colours, unseen, strict=True)]
