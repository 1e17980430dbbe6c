"""`wfc_sides`, `wfc_top` and `wfc_bottom`: from text to one socket for each outer face, and back."""

from __future__ import annotations

from collections.abc import Sequence

from ..base.errors import InputError
from ..grid.cell_shape import CellShape
from ..problem.sockets import Socket, read_one_socket, read_socket, socket_text, socket_words
from .spans import ONE_CELL, Span

SOCKET_TAGS = ("wfc_sides", "wfc_top", "wfc_bottom")


def read_sides(text: str, shape: CellShape, span: Span) -> tuple[Socket, ...]:
    """One label serves a whole layer, and one layer serves them all."""
    ring = span.ring(shape)
    layers = [socket_words(layer) for layer in (text.split("/") if span != ONE_CELL else [text])]
    if len(layers) == 1 and len(layers[0]) == ring * span.z:
        layers = [layers[0][start : start + ring] for start in range(0, ring * span.z, ring)]
    if len(layers) not in (1, span.z):
        raise InputError(f"'{text}' is {len(layers)} layers, and a tile of {span} has {span.z}. Put / between layers.")
    sockets: list[Socket] = []
    for words in layers:
        layer = [read_socket(word, shape, vertical=False) for word in words]
        if len(layer) not in (1, ring):
            raise _count_error(text if len(layers) == 1 else " ".join(words), len(layer), shape, span)
        sockets += layer * (ring // len(layer))
    return tuple(sockets) * (span.z // len(layers))


def read_end(text: str, shape: CellShape, span: Span) -> tuple[Socket, ...]:
    """A top or a bottom."""
    count = span.x * span.y
    if count == 1:
        return (read_one_socket(text, shape, vertical=True),)
    sockets = tuple(read_socket(word, shape, vertical=True) for word in socket_words(text.replace("/", " ")))
    if len(sockets) not in (1, count):
        raise InputError(
            f"'{text}' is {len(sockets)} sockets. A tile of {span} takes one for all, or {count}, x first."
        )
    return sockets * (count // len(sockets))


def sockets_text(sockets: Sequence[Socket], in_a_layer: int) -> str:
    words = [socket_text(socket) for socket in sockets]
    return " / ".join(" ".join(words[start : start + in_a_layer]) for start in range(0, len(words), in_a_layer))


def _count_error(text: str, count: int, shape: CellShape, span: Span) -> InputError:
    ring = span.ring(shape)
    if ring > shape.sides:
        order = f"clockwise from the -x end of its +Y side: {span.x}, {span.y}, {span.x} and {span.y} a side"
    else:
        order = f"clockwise: {', '.join(shape.side_names).upper()}"
    if span != ONE_CELL:
        return InputError(f"'{text}' is {count} sockets. A layer of a tile of {span} takes one, or {ring}, {order}.")
    big = " A big tile needs wfc_span." if count > ring and count % 2 == 0 and shape.sides == 4 else ""
    return InputError(
        f"'{text}' is {count} sockets. Give one for all sides, or {ring}, {order}. A label has no spaces.{big}"
    )
