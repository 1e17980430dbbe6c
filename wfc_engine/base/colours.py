"""Tiles that are colours. Such a tile's name is its colour, as in `#4a7f2c`, and `air` is no colour at all."""

from __future__ import annotations

import colorsys
import re
import zlib

import numpy as np

from .arrays import Floats, Ints

Colour = tuple[int, int, int, int]
"""sRGB and alpha, from 0 to 255."""

AIR = "air"
_HEX = re.compile(r"#([0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


def name_of(colour: Colour) -> str:
    return AIR if colour[3] == 0 else "#" + bytes(colour[: 3 if colour[3] == 255 else 4]).hex()


def colour_of(name: str) -> Colour:
    """Any other name gets a colour of its own, always the same, so that any result can be drawn."""
    if name.casefold() == AIR:
        return (0, 0, 0, 0)
    if _HEX.fullmatch(name):
        red, green, blue, alpha = bytes.fromhex(f"{name[1:]}ff")[:4]
        return red, green, blue, alpha
    first, second, third, _ = zlib.crc32(name.encode(errors="replace")).to_bytes(4, "little")
    channels = colorsys.hsv_to_rgb(first / 256, 0.4 + second / 640, 0.6 + third / 640)
    red, green, blue = (round(255 * channel) for channel in channels)
    return red, green, blue, 255


def to_linear(srgb: Ints) -> Floats:
    shares = np.asarray(srgb) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Floats) -> Ints:
    shares = np.clip(linear, 0, 1)
    encoded = np.where(shares <= 0.0031308, shares * 12.92, 1.055 * shares ** (1 / 2.4) - 0.055)
    return np.array(np.rint(255 * encoded), dtype=np.uint8)
