"""A town kit and a racing kit of boxes, and a judge of levels that sees only the triangles that were placed."""

from collections import Counter
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from wfc_engine import Grid
from wfc_engine.detect.detection import Request
from wfc_engine.detect.levels import detect_level
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.geometry.surface import Paint, Surface
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.levels.kinds import LEVELS
from wfc_engine.pieces.piece_set import PieceSet
from wfc_engine.task import Task

from .box_kits import box, joined, moved

PALETTE = [Paint(name) for name in ("Grass", "Asphalt", "Concrete", "Brick", "Door", "Sand")]
GRASS, ASPHALT, CONCRETE, BRICK, DOOR, SAND = range(6)
SIZE = 4.0
"""Of a cell. The pieces are modelled 1 across, and then scaled."""
FINE = 6
"""Samples across a cell."""
WHOLE = (-0.5, 0.5)


def street(sides, *extras):
    """`sides` runs clockwise from +Y, and `r` is a sunken road."""
    steps, parts = [(-0.5, -0.3), (-0.3, 0.3), (0.3, 0.5)], []
    ways = dict(zip([(1, 2), (2, 1), (1, 0), (0, 1)], sides, strict=True)) | {(1, 1): "r"}
    for x, y in np.ndindex(3, 3):
        road = ways.get((x, y)) == "r"
        parts.append(box(steps[x], steps[y], (0, 0.03 if road else 0.06), ASPHALT if road else CONCRETE))
    return joined(*parts, *extras)


def house(height, width=0.8, floor=0.0):
    """Its door is on +X, where few kits have it."""
    door = box((0.4, 0.44), (-0.1, 0.1), (floor, floor + 0.3), DOOR)
    return joined(box((-0.4, 0.4), (-width / 2, width / 2), (floor, floor + height), BRICK), door)


def town_kit():
    paving, lawn = box(WHOLE, WHOLE, (0, 0.06), CONCRETE), box(WHOLE, WHOLE, (0, 0.07), GRASS)
    pieces = {
        "road_straight": street("r.r."),
        "road_lit": street(".r.r", box((-0.03, 0.03), (0.42, 0.48), (0.06, 0.6), BRICK)),
        "road_zebra": street("r.r.", box((-0.2, 0.2), (-0.1, 0.1), (0.03, 0.032), CONCRETE)),
        "road_bend": street(".rr."),
        "road_tee": street("rr.r"),
        "road_cross": street("rrrr"),
        "paving": paving,
        "fountain": joined(paving, box((-0.15, 0.15), (-0.15, 0.15), (0.06, 0.4), CONCRETE)),
        "lawn": lawn,
        "grove": joined(lawn, box((0.1, 0.58), (-0.2, 0.2), (0.3, 0.7), GRASS)),
        "building_low": joined(paving, house(0.5, floor=0.06)),
        "building_mid": joined(paving, house(1.1, floor=0.06)),
        "building_tall": joined(paving, house(2.4, floor=0.06)),
        "house_loose": moved(house(0.7), (3, -2, 0.4)),
        "house_wide": house(0.6, width=1.8),
    }
    return {name: moved(surface, (SIZE / 2, SIZE / 2, 0), SIZE) for name, surface in pieces.items()}


def ribbon(lefts, rights, bands=((0, 0.15, CONCRETE), (0.15, 0.85, ASPHALT), (0.85, 1, CONCRETE))):
    """Strips between two rows of points, with nothing beneath them or beside them."""
    lefts, rights, triangles, paints = np.array(lefts, float), np.array(rights, float), [], []
    for start, end, paint in bands:
        edges = zip(lefts + start * (rights - lefts), lefts + end * (rights - lefts), strict=True)
        for (a, b), (c, d) in pairwise(edges):
            triangles += [(a, b, d), (a, d, c)]
            paints += [paint] * 2
    return Surface(np.array(triangles), np.array(paints))


def straight(length, low=0.02, high=0.02, shift=0):
    return ribbon([(0, 0, low), (shift, length, high)], [(1, 0, low), (1 + shift, length, high)])


def ring(outer, inner, height=0.02, **bands):
    angles = np.linspace(0, np.pi / 2, 7)
    return ribbon(*([(-r * np.cos(a), r * np.sin(a), height) for a in angles] for r in (outer, inner)), **bands)


def racing_kit():
    """Origins lie anywhere, and the bends have no verge."""
    gantry = [box(xs, (0.9, 1.1), (0, 0.7), BRICK) for xs in ((-0.15, 0), (1, 1.15))]
    half = ribbon([(0, 0, 0.02), (0, 0.4, 0.02), (0.5, 2, 0.02)], [(1, 0, 0.02), (1, 0.4, 0.02), (1.5, 2, 0.02)])
    slip = ribbon([(0, 0.1, 0.019), (1, 2, 0.019)], [(1, 0.1, 0.019), (2, 2, 0.019)])
    pieces = {
        "grass": ribbon([(0, 0, 0), (0, 1, 0)], [(1, 0, 0), (1, 1, 0)], [(0, 1, GRASS)]),
        "roadStraight": straight(1),
        "roadLong": moved(straight(2), degrees=90),
        "roadStart": joined(straight(2), *gantry),
        "roadGrid": joined(straight(2), box((0.25, 0.45), (1.6, 1.65), (0.02, 0.021), CONCRETE)),
        "roadBendSmall": ring(1, 0),
        "roadBendLarge": moved(ring(2, 1), degrees=180),
        "roadBendHuge": ring(3, 2),
        "roadSwerve": half,
        "roadRamp": straight(2, high=0.52),
        "roadBridge": joined(straight(1, 0.52, 0.52), box((0, 1), (0, 1), (0.45, 0.5), BRICK)),
        "roadPitEntry": joined(slip, ribbon([(0, 0, 0.021), (0, 2, 0.021)], [(1, 0, 0.021), (1, 2, 0.021)])),
        "roadEnd": joined(straight(1), box((0, 1), (0.8, 1), (0, 0.03), CONCRETE)),
        "piece7": ring(2.2, 2, bands=[(0, 1, BRICK)]),
        "piece8": ring(3.5, 3, 0, bands=[(0, 1, SAND)]),
        "grandstand": house(0.8, 1),
        "garage": house(0.6, 1),
        "barrier": box((0, 1), (0, 0.1), (0, 0.15), BRICK),
        "raceCar": box((-0.4, 0.4), (-0.8, 0.8), (0, 0.4), DOOR),
    }
    shifts = np.random.default_rng(3).integers(-30, 30, (len(pieces), 3)) * (0.1, 0.1, 0) * SIZE
    return {name: moved(surface, by, SIZE) for (name, surface), by in zip(pieces.items(), shifts, strict=True)}


def detected(surfaces, level="AUTO", own=None):
    """What Detect finds, and the kit as it then is."""
    own = own or {}
    found = detect_level(Request([Piece(n, each, own.get(n, {})) for n, each in surfaces.items()], PALETTE, level))
    space = CellSpace((1, 1, 1), "square", found.cell.size, found.cell.origin)
    seated = {name: each.about(found.origins.get(name, 0)) for name, each in surfaces.items()}
    raw = {name: tags | own.get(name, {}) for name, tags in found.tags.items()}
    return found, PieceSet(raw, space, 4, found.settings.get("mirror", False), 0, seated, PALETTE)


@cache
def pieces_for(kind):
    return detected({"TOWN": town_kit, "TRACK": racing_kit}[kind]())[1]


def level_of(kind, pieces=None, **options):
    level = LEVELS[kind][0]
    return level(pieces or pieces_for(kind), level.Options(**options))


class Made:
    """A level, and what is seen of it from above."""

    def __init__(self, level, size=(16, 16), seed=0, given=(), mass=None, **grid):
        self.level, self.grid = level, Grid((*size, 1), **grid)
        self.cells = Task(level.tiles, None, self.grid, given, (), level, mass).solver(seed).run().cells
        placed = level.place(self.grid, self.cells, seed)
        self.placed = [(placed.names[n], matrix) for n, matrix in zip(placed.piece, placed.matrix, strict=True)]
        self.counts = Counter(name for name, _ in self.placed)

    def triangles(self, name, matrix, paint=None):
        """In cells, from the grid's corner."""
        surface = self.level.pieces.surfaces.get(name) or box(WHOLE, WHOLE, (0, 1))
        own = surface.triangles if paint is None else surface.triangles[surface.paints == paint]
        return (own @ matrix[:3, :3].T + matrix[:3, 3]) / self.level.space.size[0] + (0.5, 0.5, 0)

    def covered(self, paint=None, names=None, heights=(-1, 99)):
        """`[x, y]` samples: whether a triangle of that paint lies over each."""
        flags = np.zeros(np.multiply(self.grid.shape[:2], FINE), bool)
        for name, matrix in self.placed:
            if (names and name not in names) or not len(corners := self.triangles(name, matrix, paint)):
                continue
            corners = corners[
                np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2]) > 1e-9
            ]
            corners = corners[(corners[..., 2].max(axis=1) > heights[0]) & (corners[..., 2].min(axis=1) < heights[1])]
            if len(corners):
                low = np.floor(corners.min(axis=(0, 1))[:2] * FINE).astype(int).clip(0, flags.shape)
                high = np.ceil(corners.max(axis=(0, 1))[:2] * FINE).astype(int).clip(0, flags.shape)
                points = (np.moveaxis(np.indices(high - low), 0, -1) + low + (0.501, 0.497)) / FINE
                to = corners[..., :2] - points[:, :, None, None]
                turns = to[..., 0] * np.roll(to[..., 1], 1, -1) - to[..., 1] * np.roll(to[..., 0], 1, -1)
                flags[low[0] : high[0], low[1] : high[1]] |= ((turns > 0).all(-1) | (turns < 0).all(-1)).any(-1)
        return flags

    @cached_property
    def asphalt(self):
        return self.covered(ASPHALT)

    def roads(self):
        """`[x, y]` cells: whether there is asphalt in the middle of each."""
        return self.asphalt[FINE // 2 :: FINE, FINE // 2 :: FINE]


@cache
def usual(kind):
    return Made(level_of(kind))


def patches(flags):
    """The sizes of the patches that the flags make."""
    left, sizes = set(map(tuple, np.argwhere(flags).tolist())), []
    while left:
        found = [left.pop()]
        for x, y in found:
            near = left & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
            left -= near
            found += near
        sizes.append(len(found))
    return sorted(sizes)
