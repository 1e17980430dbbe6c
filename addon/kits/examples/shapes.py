"""Closed, outward-facing solids, and ways to move and combine them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from .kit import Model, Paint, Point

Pair = tuple[float, float]
Paints = Paint | Sequence[Paint]
"""One paint for all, or one for each edge of a profile."""


def paint(name: str, srgb: str, roughness: float = 0.85, metallic: float = 0.0) -> Paint:
    """`srgb` is six hex digits."""
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (byte / 255 for byte in bytes.fromhex(srgb))
    )
    return Paint(name, (red, green, blue), roughness, metallic)


def join(*models: Model) -> Model:
    whole = Model()
    for model in models:
        first = len(whole.vertices)
        whole.vertices += model.vertices
        whole.faces += [tuple(first + corner for corner in face) for face in model.faces]
        whole.paints += model.paints
        whole.smooth += model.smooth
    return whole


def moved(model: Model, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Model:
    return _mapped(model, lambda a, b, c: (a + x, b + y, c + z))


def placed(model: Model, x: float, y: float, z: float = 0.0, size: float = 1.0, turn: float = 0.0) -> Model:
    return moved(turned(scaled(model, size, size, size), turn), x, y, z)


def scaled(model: Model, x: float = 1.0, y: float = 1.0, z: float = 1.0) -> Model:
    return _mapped(model, lambda a, b, c: (a * x, b * y, c * z), flips=x * y * z < 0)


def turned(model: Model, degrees: float) -> Model:
    """Clockwise from above, as tiles turn."""
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return _mapped(model, lambda x, y, z: (x * cosine + y * sine, y * cosine - x * sine, z))


def tipped(model: Model, degrees: float = 90) -> Model:
    """About the x axis: a quarter turn lays the top towards -Y."""
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return _mapped(model, lambda x, y, z: (x, y * cosine - z * sine, y * sine + z * cosine))


def both_sides(model: Model) -> Model:
    return join(model, scaled(model, x=-1))


def around(model: Model, count: int, start: float = 0.0) -> Model:
    return join(*(turned(model, start + 360 * step / count) for step in range(count)))


def loft(rings: Sequence[Sequence[Point]], paint_of: Callable[[int, int], Paint], smooth: bool = False) -> Model:
    """Skins rings of equal length and caps the ends. `paint_of` takes a band's number and an edge's.

    Points that coincide are welded, so a ring may shrink to a ridge or a tip.
    """
    numbers: dict[Point, int] = {}
    loops = [
        [numbers.setdefault((round(x, 9), round(y, 9), round(z, 9)), len(numbers)) for x, y, z in ring]
        for ring in rings
    ]
    skin = [(loops[0][::-1], paint_of(0, 0), False), (loops[-1], paint_of(len(loops) - 2, 0), False)]
    for band, (near, far) in enumerate(pairwise(loops)):
        skin += [
            ([near[edge], near[after], far[after], far[edge]], paint_of(band, edge), smooth)
            for edge, after in pairwise([*range(len(near)), 0])
        ]
    model = Model(list(numbers))
    for corners, face_paint, face_smooth in skin:
        if len(face := tuple(dict.fromkeys(corners))) >= 3:
            model.faces.append(face)
            model.paints.append(face_paint)
            model.smooth.append(face_smooth)
    return _mapped(model, lambda x, y, z: (x, y, z), flips=volume(model) < 0)


def volume(model: Model) -> float:
    """Negative if the faces look inwards."""
    triangles = [(face[0], *edge) for face in model.faces for edge in pairwise(face[1:])]
    return float(np.linalg.det(np.array(model.vertices)[triangles]).sum() / 6)


def box(x: Pair, y: Pair, z: Pair, paints: Paint) -> Model:
    return prism([(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])], z, paints)


def block(width: float, depth: float, z: Pair, paints: Paint) -> Model:
    """A box centred on the z axis."""
    return box((-width / 2, width / 2), (-depth / 2, depth / 2), z, paints)


def prism(plan: Sequence[Pair], z: Pair, paints: Paint) -> Model:
    return loft([[(x, y, height) for x, y in plan] for height in z], lambda *_: paints)


def extruded(profile: Sequence[Pair], x: Pair, paints: Paints) -> Model:
    """A (y, z) outline, drawn along x."""
    return loft([[(end, y, z) for y, z in profile] for end in x], lambda _, edge: pick(paints, edge))


def panel(outline: Sequence[Pair], y: Pair, paints: Paints) -> Model:
    """An (x, z) outline, drawn along y."""
    return loft([[(x, end, z) for x, z in outline] for end in y], lambda _, edge: pick(paints, edge))


def lathe(profile: Sequence[Pair], sides: int, paints: Paints, smooth: bool = False) -> Model:
    """A (radius, z) line, spun about z. A radius is measured to the flats, and one flat faces -Y."""
    half = math.pi / sides
    spokes = [
        (math.sin(half * odd) / math.cos(half), -math.cos(half * odd) / math.cos(half))
        for odd in range(1, 2 * sides, 2)
    ]
    rings = [[(x * radius, y * radius, z) for x, y in spokes] for radius, z in profile]
    return loft(rings, lambda band, _: pick(paints, band), smooth)


def drum(radius: float, z: Pair, sides: int, paints: Paint) -> Model:
    return lathe([(radius, z[0]), (radius, z[1])], sides, paints)


def pick(paints: Paints, number: int) -> Paint:
    return paints if isinstance(paints, Paint) else paints[number]


def _mapped(model: Model, move: Callable[[float, float, float], Point], flips: bool = False) -> Model:
    faces = [face[::-1] for face in model.faces] if flips else list(model.faces)
    return Model([move(*vertex) for vertex in model.vertices], faces, list(model.paints), list(model.smooth))
