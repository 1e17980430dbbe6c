"""A sample from tiles that were arranged by hand. The arrangement may stand anywhere, on the world's axes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping
from typing import Any

import numpy as np
from bpy.types import Object

from wfc_engine import Grid, InputError, Sample, TileSet
from wfc_engine.base.errors import tag_error
from wfc_engine.interface import ONE_CELL, CellSpace, Copy, Mention, Seated, arrange, cell_shape, is_tile

from ..tags.properties import RawTags
from .copies import likenesses, pieces_among, stem, turn_in, undo_stance
from .misfits import tile_boxes


class ArrangedCopies:
    def __init__(self, entry: Any, pieces: Mapping[Object, RawTags], space: CellSpace) -> None:
        objects = pieces_among(entry.collection.all_objects)
        if not objects:
            raise InputError(f"The collection '{entry.collection.name}' is empty. Arrange copies of your tiles in it.")
        likeness, alike = likenesses([*pieces, *objects]), defaultdict(list)
        for piece in pieces:
            alike[likeness[piece]].append(piece)
        self._entry = entry
        self._copies = [_as_copy(obj, alike[likeness[obj]], cell_shape(space.cell).sides) for obj in objects]
        boxes = {piece.name: box for piece, box in tile_boxes(list(pieces)).items()}
        props = {piece.name for piece, tags in pieces.items() if not is_tile(tags)}
        self.arrangement = arrange(self._copies, boxes, space, {}, props)

    def sample(self, kit: TileSet, props: Container[str], air: str) -> Sample:
        for tile in (tile for tile, span in kit.spans.items() if span != ONE_CELL):
            raise tag_error(tile, "wfc_span", "samples cannot hold big tiles. Use Learn from Example, or cut it up.")
        for copy in self._copies:
            if copy.name in self.arrangement.strays and copy.piece not in props:
                why = self.arrangement.strays[copy.name]
                raise _blame(copy.name, f"{why}. Give it a cell of its own and a whole turn, or correct the Cell Size")
        if not (tiles := self.arrangement.tiles):
            raise InputError(f"'{self._entry.collection.name}' holds only props. Put tiles under them.")
        cells = np.array([tile.cell for tile in tiles])
        low = cells.min(axis=0)
        if (stagger := kit.cell_shape.staggered_axis) is not None:
            low[stagger] -= low[stagger] % 2
        shape = Grid((cells.max(axis=0) - low + 1).tolist()).shape
        numbers = np.full(shape, kit.variants.index(air) if self._entry.gaps_are_air else -1, dtype=np.int32)
        numbers[tuple((cells - low).T)] = [_variant(tile, kit) for tile in tiles]
        return Sample(numbers, kit.variants, tuple(self._entry.periodic))


def _as_copy(obj: Object, alike: list[Object], sides: int) -> Copy:
    """Of the piece that it is named after; or of another that looks the same, if only that gives it a whole turn."""
    world = np.array(obj.matrix_world, dtype=np.float64)
    if not alike or not np.isfinite(world).all():
        raise _blame(obj.name, "it is a copy of no tile. Tag it, or take it out")
    poses = ((piece, world @ undo_stance(piece)) for piece in sorted(alike, key=lambda piece: stem(piece) != stem(obj)))
    copies = [Copy(obj.name, piece.name, pose, turn_in(pose, sides)) for piece, pose in poses]
    return next((copy for copy in copies if copy.turn), copies[0])


def _variant(tile: Seated, kit: TileSet) -> int:
    try:
        return kit.numbers(Mention(tile.piece, tile.turn))[0]
    except InputError as error:
        raise _blame(tile.name, str(error).rstrip(".")) from None


def _blame(name: str, problem: str) -> InputError:
    error = InputError(f"'{name}' cannot be learned from: {problem}.")
    error.tile = name
    return error
