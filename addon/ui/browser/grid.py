"""Rows of pictures, each with room for a button under it."""

import os
import re
from collections.abc import Iterator, Sequence

from bpy.types import Object, UILayout

from .thumbnails import draw_thumbnail

_SCALE = 3.0
WIDTH = 72
"""Of one picture with its button, in pixels."""


def picture_grid(layout: UILayout, pieces: Sequence[Object], columns: int) -> Iterator[tuple[Object, UILayout, str]]:
    """Each piece, where its button goes, and a short name for it."""
    shared = os.path.commonprefix([piece.name for piece in pieces])  # noqa: RUF071 (they are no paths)
    start = len(re.sub(r"[^\W_]*$", "", shared)) if len(pieces) > 1 else 0
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=False)
    for piece in pieces:
        cell = grid.column(align=True)
        draw_thumbnail(cell.box(), piece, _SCALE)
        yield piece, cell, piece.name[start:] or piece.name
    for _ in range(-len(pieces) % columns):
        grid.label(text="")
