"""Small stacking kits, modelled as awkwardly as real ones: odd origins, overhangs, mixed heights, and mere numbers."""

from itertools import product

import numpy as np

from wfc_engine.geometry.surface import Paint, Surface

from .box_kits import box, joined, moved

PALETTE = [Paint(name) for name in ("Dirt", "Grass", "Snow", "Glass")]
BODY, GRASS, SNOW, GLASS = range(4)
UNIT = (0, 1)


def wedge(height, paint=BODY):
    """In the unit square, rising towards +X."""
    triangles = box(UNIT, UNIT, (0, height), paint).triangles.copy()
    triangles[..., 2] *= triangles[..., 0]
    return Surface(triangles, np.full(len(triangles), paint))


def spire(height):
    triangles = box(UNIT, UNIT, (0, height)).triangles.copy()
    triangles[triangles[..., 2] > 0, :2] = 0.5
    return Surface(triangles, np.zeros(len(triangles), int))


def without(surface, axis, at):
    """With no face in that plane."""
    kept = (surface.triangles[..., axis] != at).any(axis=1)
    return Surface(surface.triangles[kept], surface.paints[kept])


def landscape():
    """Corner origins, and turf that hangs over."""

    def turf(paint):
        return joined(box(UNIT, UNIT, (0, 0.85)), box((-0.1, 1.1), (-0.1, 1.1), (0.85, 1), paint))

    rungs = [box((0.05, 0.1), (0.3, 0.7), (z, z + 0.05)) for z in (0, 0.3, 0.6, 0.95)]
    return {
        "block": turf(GRASS),
        "blockSnow": turf(SNOW),
        "blockDirt": box(UNIT, UNIT, UNIT),
        "blockHollow": without(box(UNIT, UNIT, UNIT), 0, 0),
        "blockHalf": box(UNIT, UNIT, (0, 0.5)),
        "blockSlope": moved(wedge(1, GRASS), degrees=90),
        "ladder": joined(*rungs, box((0.05, 0.1), (0.45, 0.55), UNIT)),
        "bridge": box(UNIT, UNIT, (0.6, 0.7)),
        "fence": box((0.9, 0.95), UNIT, (0, 0.3)),
    }


def facades():
    """Numbered, with storeys 0.6 high whose fronts look to -X, and frames that come apart from them."""

    def storey(left, right, low, high):
        sides = [box((0, 0.1), ys, zs) for ys, zs in (((0, left), (0, 0.6)), ((right, 1), (0, 0.6)))]
        lintels = [box((0, 0.1), (left, right), zs) for zs in ((0, low), (high, 0.6)) if zs[1] > zs[0]]
        return joined(box((0.1, 1), UNIT, (0, 0.6)), *sides, *lintels)

    def cap(*rims):
        spans = {0: (UNIT, (0.9, 1)), 1: ((0.9, 1), (0.1, 0.9)), 2: (UNIT, (0, 0.1)), 3: ((0, 0.1), (0.1, 0.9))}
        return joined(box(UNIT, UNIT, (0, 0.1)), *(box(*spans[side], (0.1, 0.2)) for side in rims))

    pieces = [
        box(UNIT, UNIT, (0, 0.6)),
        storey(0.3, 0.7, 0.2, 0.5),
        moved(storey(0.2, 0.8, 0.2, 0.5), degrees=180),
        storey(0.35, 0.65, 0, 0.45),
        *(cap(*rims) for rims in ((), (0,), (0, 1), (0, 2), (0, 1, 2, 3))),
        wedge(0.5),
        box((0, 0.05), (0, 0.4), (0, 0.3), GLASS),
        *(storey(0.25, 0.75, 0.1 * n, 0.5) for n in range(4)),
    ]
    return {f"part_{number:03}": piece for number, piece in enumerate(pieces)}


def castle():
    """10 across, with walls that are taller than a storey, and origins at different corners."""
    merlons = [box((0, 0.1), UNIT, (1.15, 1.3)), box((0.9, 1), UNIT, (1.15, 1.3))]
    piers = [box((0, 0.5), ys, (0, 0.7)) for ys in ((0, 0.25), (0.75, 1))]
    steps = [box((0.5, 0.95), (n / 10, (n + 1) / 10), (0, 0.115 * (n + 1))) for n in range(10)]
    pieces = {
        "wall": joined(box(UNIT, UNIT, (0, 1.15)), *merlons),
        "wallCorner": joined(box(UNIT, UNIT, (0, 1.15)), merlons[0], box((0.1, 1), (0, 0.1), (1.15, 1.3))),
        "wallHalf": joined(box(UNIT, UNIT, (0, 1.15)), merlons[0]),
        "wallGate": joined(*piers, box((0, 0.5), UNIT, (0.7, 1.15)), merlons[0]),
        "wallStairs": joined(box((0, 0.5), UNIT, (0, 1.15)), merlons[0], *steps),
        "towerBase": moved(box(UNIT, UNIT, UNIT), degrees=180),
        "towerMid": box((0.04, 0.96), (0.1, 1.02), UNIT),
        "towerMidB": box((0.02, 0.98), (0.02, 0.98), UNIT),
        "towerRoof": moved(spire(1.2), degrees=90),
        "flag": joined(box((-0.02, 0.02), (-0.02, 0.02), (0, 0.7)), box((0, 0.01), (0.02, 0.4), (0.5, 0.7))),
        "banner": box((0, 0.04), (-0.3, 0.3), (-0.7, 0)),
    }
    return {name: moved(piece, scale=10) for name, piece in pieces.items()}


CASES = {
    "floor": "1111 0000",
    "edge": "1100 0000",
    "edge corner": "1000 0000",
    "edge nook": "1110 0000",
    "wall": "1100 1100",
    "corner": "1000 1000",
    "nook": "1110 1110",
    "foot": "1111 1100",
    "foot corner": "1111 1000",
    "foot nook": "1111 1110",
    "flush": "1100 1000",
    "abutting": "1110 1100",
}


def shell(flags):
    """The open skin round the solid corners of a cell 1 across, about its middle. Floors lie low, at -0.3."""
    cuts, solid = [(-0.5, 0, 0.5), (-0.5, 0, 0.5), (-0.5, -0.3, 0.5)], np.zeros((2, 2, 2), bool)
    for digit, (z, (x, y)) in zip(flags.replace(" ", ""), product((0, 1), ((0, 1), (1, 1), (1, 0), (0, 0)))):  # noqa: B905
        solid[x, y, z] = digit == "1"
    faces = []
    for at in np.argwhere(solid):
        triangles = box(*(cut[n : n + 2] for cut, n in zip(cuts, at, strict=True))).triangles
        for axis in range(3):
            if not solid[tuple(at ^ (np.arange(3) == axis))]:
                faces.append(triangles[(triangles[..., axis] == cuts[axis][1]).all(axis=1)])
    return Surface(np.concatenate(faces), np.zeros(2 * len(faces), int))


def modules():
    """Numbered, 2 across, with their origins in the middle."""
    steps = [box((-0.3, 0.3), (n / 16 - 0.44, n / 16 - 0.3775), (-0.3, (n + 1) * 0.8 / 7 - 0.3)) for n in range(7)]
    shells = [*map(shell, CASES.values()), joined(shell(CASES["foot"]), *steps)]
    return {f"m{number}": moved(each, scale=2, degrees=90 * number) for number, each in enumerate(shells)}
