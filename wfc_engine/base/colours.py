"""Tiles that are colours. Such a tile's name is its colour, as in `#4a7f2c`, and `air` is no colour at all."""

from __future__ import annotations

import colorsys
import re
import zlib

import numpy as np

from .arrays import Floats, Ints

Colour = tuple[int, int, int, int]
"""sRGB and alpha, from 0 to 255."""
Finish = tuple[tuple[str, str], ...]
"""The entries of a MagicaVoxel material, such as ("_type", "_emit")."""

_SEEN = np.array([0.8, 1.0, 0.6])
"""How much a difference in red, green and blue shows."""
AIR = "air"
_HEX = re.compile(r"#([0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


class Finished(tuple[int, int, int, int]):
    """A colour that glows, or is glass or metal. It equals the plain one, so that all else can take it for that."""

    finish: Finish = ()


def finished(colour: Colour, finish: Finish) -> Colour:
    if not finish:
        return colour
    made = Finished(colour)
    made.finish = finish
    return made


def finish_of(colour: Colour) -> Finish:
    return colour.finish if isinstance(colour, Finished) else ()


def reduced(colours: Ints, weights: Floats, count: int) -> Ints:
    """`[n, 3]`: for each sRGB colour, the nearest of at most `count`. Boxes are split, and then moved by k-means."""
    points, labels = colours * _SEEN, np.zeros(len(colours), dtype=np.intp)
    weights = np.sqrt(weights)  # or a small bright detail would be lost to the shades of a wall

    def means() -> Floats:
        totals = np.maximum(np.bincount(labels, weights), 1e-30)
        return np.column_stack([np.bincount(labels, weights * channel) / totals for channel in points.T])

    for new in range(1, count):
        centres = means()
        spreads = np.column_stack([np.bincount(labels, weights * gaps**2) for gaps in (points - centres[labels]).T])
        box, channel = np.unravel_index(spreads.argmax(), spreads.shape)
        if spreads[box, channel] < 1e-6:
            break
        labels[(labels == box) & (points[:, channel] > centres[box, channel])] = new
    for _ in range(4):
        centres = means()[np.unique(labels)]
        labels = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
    return np.array(np.rint(means() / _SEEN)[labels], dtype=np.uint8)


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
