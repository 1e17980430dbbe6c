"""Rows of pictures, each with room for a button under it."""

from collections.abc import Iterator, Sequence

from bpy.types import Object, UILayout

from .thumbnails import draw_thumbnail

_SCALE = 3.0
_LETTERS = 11
WIDTH = 72
"""Of one picture with its button, in pixels."""


def picture_grid(layout: UILayout, pieces: Sequence[Object], columns: int) -> Iterator[tuple[Object, UILayout, str]]:
    """Each piece, where its button goes, and a short name for it."""
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=False)
    for piece in pieces:
        cell = grid.column(align=True)
        draw_thumbnail(cell.box(), piece, _SCALE)
        yield piece, cell, _short(piece.name)
    for _ in range(-len(pieces) % columns):
        grid.label(text="")


def _short(name: str) -> str:
    """Blender would cut off the end, which is what tells a kit's pieces apart."""
    name = name.partition("(")[0].strip() or name
    return name if len(name) <= _LETTERS else f"\u2026{name[1 - _LETTERS :]}"
