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
_BEST_COMPRESSION = 1032
"""Deflate can do no better."""


def pillow() -> Any:
    try:
        from PIL import Image
    except ImportError:
        raise InputError("PNG files need Pillow. Install it with: pip install pillow") from None
    return Image


def read_png(data: bytes) -> Sample:
    if not data.startswith(_SIGNATURE) or len(data) < 26:
        raise InputError("It is not a PNG file, whatever its name says. Save it as PNG from an image editor.")
    width, height, depth, kind = struct.unpack_from(">2I2B", data, 16)
    require_at_most(width * height, MAX_CELLS, "pixels", "A sample is small pixel art, often under 64 x 64.")
    if width * height * depth * {2: 3, 4: 2, 6: 4}.get(kind, 1) // 8 > len(data) * _BEST_COMPRESSION:
        raise InputError(f"It is cut off or damaged: {len(data)} bytes cannot hold {width} x {height} pixels.")
    images = pillow()
    try:
        with images.open(io.BytesIO(data), formats=["PNG"]) as image:
            pixels = _deep_grey(image) if image.mode.startswith("I") else np.asarray(image.convert("RGBA"))
    except (OSError, ValueError, SyntaxError, EOFError, struct.error):
        raise InputError("It is cut off or damaged. Save it again from an image editor.") from None
    return Sample.of_pixels(pixels[::-1].transpose(1, 0, 2))


def write_png(cells: Ints, colours: Sequence[Colour]) -> bytes:
    pixels = np.array([*colours, (0, 0, 0, 0)], dtype=np.uint8)[cells[:, ::-1, 0].T]
    buffer = io.BytesIO()
    pillow().fromarray(np.ascontiguousarray(pixels)).save(buffer, "PNG")
    return buffer.getvalue()


def _deep_grey(image: Any) -> Ints:
    """Pillow would clip 16 bits of grey to 8, rather than scale them."""
    values = np.asarray(image).astype(np.int32)
    alpha = np.where(values == image.info.get("transparency", -1), 0, 255)
    return np.stack([values >> 8] * 3 + [alpha], axis=2).astype(np.uint8)
