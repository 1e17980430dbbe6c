"""PNG files, by way of Pillow. A picture lies flat, with its top row at the greatest y."""

from __future__ import annotations

import io
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..base.arrays import Ints
from ..base.colours import Colour
from ..base.errors import InputError
from ..base.limits import MAX_CELLS, require_at_most
from ..samples.sample import Sample

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_INTERLACED = 28
"""The place of the header's byte that says so."""
_GREY, _RGB = 0, 2
"""The kinds of PNG in which one colour, the key, may stand for clear."""
_BEST_COMPRESSION = 1032
"""Deflate can do no better."""


def pillow() -> Any:
    try:
        from PIL import Image
    except ImportError:
        raise InputError("PNG files need Pillow. Install it with: pip install pillow") from None
    return Image


def read_png(data: bytes, colours: int | None = None) -> Sample:
    return Sample.of_pixels(read_pixels(data), colours)


def read_pixels(data: bytes) -> Ints:
    """`[x, y, 4]`"""
    if not data.startswith(_SIGNATURE) or len(data) < 26:
        raise InputError("It is not a PNG file, whatever its name says. Save it as PNG from an image editor.")
    width, height, depth, kind = struct.unpack_from(">2I2B", data, 16)
    require_at_most(width * height, MAX_CELLS, "pixels", "A sample is small pixel art, often under 64 x 64.")
    if width * height * depth * {2: 3, 4: 2, 6: 4}.get(kind, 1) // 8 > len(data) * _BEST_COMPRESSION:
        raise InputError(f"It is cut off or damaged: {len(data)} bytes cannot hold {width} x {height} pixels.")
    images = pillow()
    try:
        with images.open(io.BytesIO(data), formats=["PNG"]) as image:
            pixels = _deep_grey(image) if image.mode.startswith("I") else np.array(image.convert("RGBA"))
            if kind in (_GREY, _RGB) and (key := _chunks(data, b"tRNS")):
                levels = _deep_colours(data, image) if (kind, depth) == (_RGB, 16) else _levels(image, kind, depth)
                pixels[..., 3] = 255 * (levels != np.frombuffer(key, ">u2")).any(axis=2)
    except (OSError, ValueError, SyntaxError, EOFError, struct.error):
        raise InputError("It is cut off or damaged. Save it again from an image editor.") from None
    return pixels[::-1].transpose(1, 0, 2)


def write_png(cells: Ints, colours: Sequence[Colour]) -> bytes:
    return write_pictures(cells, np.array(colours, dtype=np.uint8)[:, None, None])


def write_pictures(cells: Ints, pictures: Ints) -> bytes:
    """`pictures[variant, x, y, 4]`, side by side as the cells are."""
    require_at_most(cells.size * pictures[0, :, :, 0].size, 16 * MAX_CELLS, "pixels", "Use a smaller grid.")
    blocks = np.concatenate([pictures, 0 * pictures[:1]])[cells[:, :, 0]].transpose(1, 3, 0, 2, 4)
    pixels = blocks.reshape(blocks.shape[0] * blocks.shape[1], -1, 4)[::-1]
    buffer = io.BytesIO()
    pillow().fromarray(np.ascontiguousarray(pixels)).save(buffer, "PNG")
    return buffer.getvalue()


def _deep_grey(image: Any) -> Ints:
    """Pillow would clip 16 bits of grey to 8, rather than scale them."""
    grey = np.asarray(image).astype(np.int32) >> 8
    return np.array(np.stack([grey, grey, grey, np.full_like(grey, 255)], axis=2), dtype=np.uint8)


def _levels(image: Any, kind: int, depth: int) -> Ints:
    """`[y, x, channel]` as the file has them. Pillow scales them to 8 bits, but not the key."""
    levels: Ints = np.asarray(image) if kind == _RGB or depth == 16 else np.asarray(image.convert("L")) >> (8 - depth)
    return levels.reshape(image.height, image.width, -1)


def _deep_colours(data: bytes, image: Any) -> Ints:
    """As `_levels`. Pillow keeps only the high byte of 16, so the low one is decoded apart."""
    low = pillow().frombytes("RGB", image.size, _chunks(data, b"IDAT"), "zip", "RGB;16L", data[_INTERLACED])
    levels: Ints = np.asarray(image).astype(np.int32) << 8 | np.asarray(low)
    return levels


def _chunks(data: bytes, name: bytes) -> bytes:
    """The contents of all that have this name."""
    found, at = [], len(_SIGNATURE)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        found += [data[at + 8 : at + 8 + length]] if kind == name else []
        at += length + 12
    return b"".join(found)
