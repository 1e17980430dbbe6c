"""Small kits of boxes, whose joins are known from how they are built."""

from itertools import product

import numpy as np

from wfc_engine.geometry.surface import Paint, Surface

PALETTE = [Paint(name) for name in ("Grass", "Asphalt", "Water", "Leaves")]
GRASS, ASPHALT, WATER, LEAVES = range(4)
_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def box(xs, ys, zs, paint=GRASS):
    corners = np.array(list(product(xs, ys, zs)), dtype=float)
    triangles = [corners[[a, b, c]] for w, x, y, z in _QUADS for a, b, c in ((w, x, y), (w, y, z))]
    return Surface(np.array(triangles), np.full(12, paint))


def joined(*surfaces):
    triangles = np.concatenate([np.zeros((0, 3, 3)), *(each.triangles for each in surfaces)])
    return Surface(triangles, np.concatenate([np.zeros(0, int), *(each.paints for each in surfaces)]))


def moved(surface, by=(0, 0, 0), scale=1, degrees=0, mirror=False):
    """Mirrored, turned clockwise, scaled and then shifted."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    triangles = surface.triangles[:, ::-1] * (-1, 1, 1) if mirror else surface.triangles
    return Surface(triangles @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) * scale + by, surface.paints)


def subdivided(surface):
    """The same surface from other triangles."""
    a, b, c = surface.triangles.transpose(1, 0, 2)
    on_edge = 0.37 * a + 0.63 * b
    halves = [np.stack(corners, axis=1) for corners in ((a, on_edge, c), (on_edge, b, c))]
    return Surface(np.concatenate(halves), np.tile(surface.paints, 2))


def ground(sides, *extras, depth=0.015):
    """`sides` runs clockwise from +Y: `.` is grass, `r` a sunken road and `w` water of the same shape."""
    steps, parts = [(-0.5, -0.2), (-0.2, 0.2), (0.2, 0.5)], []
    ways = dict(zip([(1, 2), (2, 1), (1, 0), (0, 1)], sides, strict=True)) | {(1, 1): max(sides)}
    for x, y in product(range(3), repeat=2):
        paint = {".": GRASS, "r": ASPHALT, "w": WATER}[ways.get((x, y), ".")]
        parts.append(box(steps[x], steps[y], (0, 0.1 - depth * (paint != GRASS)), paint))
    return joined(*parts, *extras)


TOWN_SIDES = {
    "lawn": "....",
    "tower": "....",
    "tree": "....",
    "straight": "r.r.",
    "lit": "r.r.",
    "bend": "rr..",
    "fork": "rrr.",
    "river": "w.w.",
    "source": "w...",
}


def town():
    extras = {
        "tower": [box((-0.3, 0.3), (-0.3, 0.2), (0.1, 2.6), ASPHALT)],
        "tree": [box((0.2, 0.3), (0, 0.1), (0.1, 0.4), LEAVES), box((0, 0.7), (-0.2, 0.3), (0.4, 0.7), LEAVES)],
        "lit": [box((0.42, 0.5), (-0.04, 0.04), (0.1, 0.5), ASPHALT)],
    }
    return {name: ground(sides, *extras.get(name, ())) for name, sides in TOWN_SIDES.items()}


def of_voxels(filled):
    """A cube 1 across, with its origin in the middle of its floor."""
    cuts = np.linspace(0, 1, len(filled) + 1)
    spots = [[cuts[at : at + 2] for at in cell] for cell in np.argwhere(filled)]
    return joined(*(box(x - 0.5, y - 0.5, z) for x, y, z in spots))
