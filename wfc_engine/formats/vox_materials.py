"""The materials of a MagicaVoxel file."""

from __future__ import annotations

import math
import struct
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from ..base.colours import AIR, Colour, Finish, finished, name_of
from .vox_chunks import Fields

_OLD_TYPES = {1: "_metal", 2: "_glass", 3: "_emit"}


class Shading(NamedTuple):
    """In the terms of a physically based shader."""

    emission: float = 0.0
    transmission: float = 0.0
    metallic: float = 0.0
    roughness: float = 0.8
    ior: float = 1.45


def read_finish(chunk: str, fields: Fields) -> Finish:
    """Nothing for a plain one, which keeps its other entries though they have no effect."""
    if chunk == "MATT":
        kind, (weight,) = _OLD_TYPES.get(fields.number()), struct.unpack("<f", fields.take(4))
        return (("_type", kind), ("_weight", f"{weight:g}")) if kind else ()
    entries = fields.pairs()
    return tuple(entries.items()) if entries.get("_type", "_diffuse") != "_diffuse" else ()


def shading_of(finish: Finish) -> Shading:
    entries = dict(finish)
    kind = entries.get("_type")

    def number(*keys: str, usual: float, most: float = 1.0) -> float:
        """Newer files name an amount after its type, and older ones call it a weight."""
        for text in filter(None, map(entries.get, keys)):
            try:
                return min(max(value, 0.0), most) if math.isfinite(value := float(text)) else usual
            except ValueError:
                continue
        return usual

    if kind == "_emit":
        return Shading(emission=number("_emit", "_weight", usual=1) * (1 + number("_flux", usual=0, most=4)) ** 2)
    if kind not in ("_glass", "_metal", "_blend"):
        return Shading()
    clear = number("_trans", "_alpha", *["_weight"] * (kind == "_glass"), usual=float(kind == "_glass"))
    metal = number("_metal", *["_weight"] * (kind == "_metal"), usual=float(kind == "_metal"))
    ior = max(number("_ri", usual=1 + number("_ior", usual=0.3, most=2), most=3), 1)
    return Shading(0.0, clear * (kind != "_metal"), metal * (kind != "_glass"), number("_rough", usual=0.1), ior)


def named_colours(
    palette: Sequence[Sequence[int]], finishes: Mapping[int, Finish], used: Container[int]
) -> tuple[list[str], dict[str, Colour]]:
    """A name for each place. Where one colour is used with two finishes, the second has its place in its name."""
    names, colours = [AIR], dict[str, Colour]()
    first_finish: dict[str, Finish] = {}
    for place, (red, green, blue) in enumerate(palette, 1):
        name, finish = name_of((red, green, blue, 255)), finishes.get(place, ())
        if place in used:
            name += f" {place}" * (first_finish.setdefault(name, finish) != finish)
            colours[name] = finished((red, green, blue, 255), finish)
        names.append(name)
    return names, colours
