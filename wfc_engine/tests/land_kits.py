"""Small ground kits, on squares or hexagons, modelled with the habits of downloaded ones."""

import math
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from wfc_engine.geometry.surface import Paint, Surface

from .box_kits import box, joined, moved

COLOURS = {
    "grass": (0.4, 0.7, 0.3),
    "water": (0.2, 0.5, 0.9),
    "dirt": (0.55, 0.38, 0.22),
    "snow": (0.97, 0.97, 1.0),
    "leaves": (0.1, 0.45, 0.2),
    "stone": (0.7, 0.7, 0.7),
}
GRASS, WATER, DIRT, SNOW, LEAVES, STONE = range(6)
NAMED = [Paint(name, colour) for name, colour in COLOURS.items()]
UNNAMED = [Paint(f"Material.{number}", colour) for number, colour in enumerate(COLOURS.values())]
TOP, RISE, SUNK = 0.2, 0.35, 0.04
_COLUMNS, _RINGS = 8, 2


def tile(ways, high="", wet="", soil=GRASS, thick=True):
    """`ways` runs clockwise from the first side: `.`, `r` for a road and `w` for a river. `high` and `wet` are the
    numbers of corners, each at the start of its side. A tile that is not `thick` is a bare sheet."""
    sides, triangles, paints = len(ways), [], []
    angles = (np.arange(sides + 1) - 0.5) * 2 * math.pi / sides
    corners = np.column_stack([np.sin(angles), np.cos(angles)]) * 0.5 / math.cos(math.pi / sides)
    highs, wets = (np.array([str(corner % sides) in each for corner in range(sides + 1)]) for each in (high, wet))

    def at(side, column, ring):
        shares, out = np.array([_COLUMNS - column, column]) / _COLUMNS, ring / _RINGS
        height, wetness = (
            out * shares @ each[side : side + 2] + (1 - out) * each[:-1].mean() for each in (highs, wets)
        )
        sunk = wetness >= 0.5 or (ways[side] != "." and 3 <= column <= 5 and ring)
        return [*(out * shares @ corners[side : side + 2]), TOP + RISE * height - SUNK * sunk], shares @ wets[
            side : side + 2
        ]

    for side, column, ring in product(range(sides), range(_COLUMNS), range(_RINGS)):
        (a, _), (b, _), (c, wet_c), (d, wet_d) = (
            at(side, column + x, ring + y) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))
        )
        way = {"r": DIRT, "w": WATER}.get(ways[side] if 2 <= column < 6 else "")
        triangles += [(a, c, d), (a, b, c)]
        paints += [WATER if wet_c + wet_d > 1 else soil if way is None else way] * 2
        if thick and ring == _RINGS - 1:
            low_c, low_d = [*c[:2], 0], [*d[:2], 0]
            triangles += [(d, c, low_c), (d, low_c, low_d), (low_d, low_c, [0, 0, 0])]
            paints += [DIRT] * 3
    return Surface(np.array(triangles, dtype=float), np.array(paints))


def _patterns(sides, letter, counts):
    """One of each arrangement, whatever its turn."""
    drawn = (
        "".join(letter if n in chosen else "." for n in range(sides))
        for k in counts
        for chosen in combinations(range(sides), k)
    )
    return sorted({max(each[n:] + each[:n] for n in range(sides)) for each in drawn})


def tree(soil=GRASS):
    """Its crown hangs over one side."""
    return joined(
        tile("....", soil=soil),
        box((0.2, 0.3), (0, 0.1), (TOP, 0.5), DIRT),
        box((0, 0.6), (-0.2, 0.2), (0.5, 0.8), LEAVES),
    )


def square_kit(soil=GRASS, thick=True):
    drawn = {f"road {ways}": (ways,) for ways in _patterns(4, "r", (1, 2, 3, 4))}
    drawn |= {f"river {ways}": (ways,) for ways in _patterns(4, "w", (2,))}
    drawn |= {f"slope {high}": ("....", high) for high in ("0", "01", "012")}
    drawn |= {f"shore {wet}": ("....", "", wet) for wet in ("0", "01", "012", "0123")}
    drawn |= {"lawn": ("....",), "bridge": ("rwrw",), "ramp": ("r.r.", "01"), "rapids": ("w.w.", "01")}
    drawn |= {"mouth": ("..w.", "", "01")}
    names = {name: name.replace(".", "o") for name in drawn}
    return {names[name]: tile(*each, soil=soil, thick=thick) for name, each in drawn.items()}


def seasons_kit():
    """In grass and in snow, with a wood, a boulder and a block of earth."""
    grass, snow = square_kit() | {"wood": tree()}, square_kit(SNOW) | {"wood": tree(SNOW)}
    extras = {
        "earth": box((-0.5, 0.5), (-0.5, 0.5), (0, 0.175), DIRT),
        "rock": box((-0.1, 0.1), (-0.1, 0.1), (0, 0.1), DIRT),
    }
    return grass | {f"snow {name}": each for name, each in snow.items()} | extras


def paved_kit():
    """Its slopes are low, and it has a second set of roads in pavement."""
    paved = {f"town {n}": tile(ways, soil=STONE) for n, ways in enumerate(_patterns(4, "r", range(5)))}
    return {name: moved(each, scale=(1, 1, 0.5)) for name, each in (square_kit() | paved).items()}


def numbered_kit():
    """Three wide, with its origins at a corner, and no word in any name."""
    return {f"{n:03}": moved(each, (1.5, 1.5, 0), 3) for n, each in enumerate(square_kit().values())}


def hexagon_kit():
    """It has no mouth, no bridge and no slope, and its paths are thin strips to be laid on top."""
    kit = {f"river {ways}": tile(ways) for ways in _patterns(6, "w", (2,))}
    kit |= {f"coast {count}": tile("......", wet="012345"[:count]) for count in range(1, 7)}
    for ways in _patterns(6, "r", (1, 2, 3)):
        strip = box((-0.12, 0.12), (-0.05, 0.5), (0, 0.02), DIRT)
        kit[f"path {ways}"] = joined(*(moved(strip, degrees=60 * n) for n, way in enumerate(ways) if way == "r"))
    kit |= {
        f"meadow {n}": joined(tile("......"), box((0, 0.1), (0, 0.1), (TOP, TOP + n / 100), LEAVES)) for n in range(4)
    }
    return {name.replace(".", "o"): each for name, each in kit.items()}


def sheets_kit():
    """Its ground is bare sheets, and its cliffs are skins that need ground in their cell."""
    kit = {
        name: each for name, each in square_kit(thick=False).items() if not name.startswith(("slope", "ra", "bridge"))
    }
    north, east = box((-0.5, 0.5), (0.3, 0.5), (TOP, TOP + 0.5)), box((0.3, 0.5), (-0.5, 0.5), (TOP, TOP + 0.5))
    kit |= {
        "cliff": north,
        "cliff inner": joined(north, east),
        "cliff outer": box((0.3, 0.5), (0.3, 0.5), (TOP, TOP + 0.5)),
    }
    rails = [box((x, x + 0.05), (-0.5, 0.5), (TOP, TOP + 0.2), DIRT) for x in (-0.35, 0.3)]
    kit["bridge"] = joined(box((-0.3, 0.3), (-0.5, 0.5), (TOP, TOP + 0.05), DIRT), *rails)
    return kit | {"block": box((-0.5, 0.5), (-0.5, 0.5), (TOP, TOP + 0.5))}


def sloppy(surface, seed, noise=0.002):
    """A little narrow, with noise on its vertices and its faces wound either way."""
    rng = np.random.default_rng(seed)
    points, same = np.unique(surface.triangles.reshape(-1, 3).round(6), axis=0, return_inverse=True)
    points = points * (*[rng.choice([0.99, 1])] * 2, 1) + rng.uniform(-noise, noise, points.shape)
    triangles = points[same.ravel()].reshape(-1, 3, 3)
    return replace(surface, triangles=np.where(rng.random((len(triangles), 1, 1)) < 0.5, triangles, triangles[:, ::-1]))
