"""Notices a cell size or an origin that plainly does not suit the tiles."""

from __future__ import annotations

import numpy as np
from bpy.types import Object

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats
from wfc_engine.interface import ONE_CELL, SQUARE, CellSpace, Span, read_span, transformed

from ..tags.detect_record import was_measured_for
from ..tags.properties import get_tag
from .tiles import with_children

_SAMPLE = 64
# Real kits overhang their cells by up to a quarter, and hold many pieces that are smaller than one.
_TOO_LARGE, _TOO_SMALL = 1.45, 0.8


def tile_boxes(tiles: list[Object]) -> dict[Object, Floats]:
    """`[2, 3]` for each tile that has a shape: its least and greatest corner, about its origin, on the world's axes."""
    boxes = {}
    for tile, parts in with_children(tiles).items():
        solid = [part for part in parts if part.type in {"MESH", "CURVE", "FONT", "SURFACE"}]
        if solid:
            corners = np.concatenate([transformed(part.matrix_world, np.array(part.bound_box)) for part in solid])
            boxes[tile] = np.array([corners.min(axis=0), corners.max(axis=0)]) - np.array(tile.matrix_world)[:3, 3]
    return boxes


def span_of(tile: Object) -> Span:
    """How many cells the tile covers. A tag that cannot be read is reported elsewhere."""
    try:
        return read_span(str(get_tag(tile, "wfc_span", "1 1 1")), SQUARE)
    except InputError:
        return ONE_CELL


def misfits(tiles: list[Object], space: CellSpace) -> list[str]:
    sample = tiles[:: 1 + len(tiles) // _SAMPLE]
    if 2 * sum(was_measured_for(tile, space) for tile in sample) > len(sample):
        return []  # Detect looked closer than these boxes can
    boxes = np.array([_first_cell(box, span_of(tile), space) for tile, box in tile_boxes(sample).items()])
    if not len(boxes) or not np.isfinite(boxes).all():
        return []
    return _size_misfits(boxes, space) or _origin_misfits(boxes, space)


def _first_cell(box: Floats, span: Span, space: CellSpace) -> Floats:
    """A big tile's box, less its further cells."""
    return np.array([box[0], box[1] - (np.array(span) - 1) * space.size])


def _size_misfits(boxes: Floats, space: CellSpace) -> list[str]:
    extents, cell = boxes[:, 1] - boxes[:, 0], np.ptp(space.outline(), axis=0)
    footprints = (extents[:, :2] / cell).max(axis=1)
    warnings = []
    if np.median(footprints) > _TOO_LARGE or footprints.max() < _TOO_SMALL:
        x, y = np.percentile(extents[:, :2], 75, axis=0)
        effect = "overlap" if np.median(footprints) > _TOO_LARGE else "leave gaps"
        warnings.append(f"Tiles are about {x:.3g} x {y:.3g} across, so they will {effect}. Change the Cell Size.")
    heights = extents[:, 2] / space.size[2]
    if space.shape[2] > 1 and (np.median(heights) > _TOO_LARGE or heights.max() < _TOO_SMALL * 0.75):
        warnings.append(f"Tiles are up to {extents[:, 2].max():.3g} high. Change the Cell Size's Z to suit.")
    return warnings


def _origin_misfits(boxes: Floats, space: CellSpace) -> list[str]:
    cell = np.array([*np.ptp(space.outline(), axis=0), space.size[2]])
    boxes = boxes / cell
    spans = (boxes[:, 1, :2] - boxes[:, 0, :2]).min(axis=1)
    # Only tiles that cover their cell say where its middle is.
    middles = boxes[spans >= 0.9 * min(spans.max(), 1)].mean(axis=1)[:, :2]
    lowest, highest = np.percentile(boxes[:, 0, 2], 25), np.percentile(boxes[:, 1, 2], 75)
    if np.median(np.abs(middles - 0.5).max(axis=1)) < 0.15:
        likely = "CORNER"
    elif np.median(np.abs(middles).max(axis=1)) > 0.3:
        return ["The tiles' origins lie off their centres. Put each at the centre of its tile's floor."]
    elif abs(lowest + 0.5) < 0.05 and abs(highest - 0.5) < 0.05:
        likely = "CENTER"
    else:
        likely = "BOTTOM" if abs(lowest) < 0.05 or space.origin == "CORNER" else space.origin
    places = {"CORNER": "at a corner", "CENTER": "at their centres", "BOTTOM": "at the centre of their floors"}
    return (
        [] if likely == space.origin else [f"The tiles' origins are {places[likely]}. Set Origin to {likely.title()}."]
    )
