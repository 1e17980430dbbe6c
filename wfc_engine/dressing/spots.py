"""Proposes a pose for each prop that is wanted in a cell, as its `wfc_spot` and `wfc_facing` say."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Bools, Floats, Ints
from ..base.chance import chance
from ..grid.cell_shape import cell_shape
from .footprint import reach
from .lanes import find_lanes, keep_right
from .props import Prop, Rule
from .site import Poses, Site, heading

_GAP = 0.06
"""Of a cell's width, between a prop and what it stands beside."""
_SIGHT = 0.65
"""In cells: how far a prop that may stand anywhere looks for what it stands beside."""
_NEXT_CELL = 1.2
"""In cells: from the middle of one cell to past that of the next."""
_FACING_TURNS = {"toward": 0.0, "away": math.pi, "along": math.pi / 2}


@dataclass(frozen=True)
class Wanted:
    """Props of one batch, each with a cell."""

    site: Site
    batch: Sequence[Prop]
    picks: Ints
    """Places in `batch`."""
    keys: Ints
    """`[n, 3]`: x, y and a slot."""
    seed: int
    attempt: int

    @property
    def rule(self) -> Rule:
        return self.batch[0].rule

    def draw(self, purpose: str) -> Floats:
        return chance(self.seed, f"{self.rule} {purpose} {self.attempt}", self.keys)

    def each(self, value_of: Callable[[Prop], ArrayLike]) -> Floats:
        picked, places = np.unique(self.picks, return_inverse=True)
        return np.asarray(np.array([value_of(self.batch[number]) for number in picked])[places])

    @cached_property
    def fronts(self) -> Floats:
        return self.each(lambda prop: prop.front)

    @cached_property
    def middles(self) -> Floats:
        return self.site.ground.space.pivots(self.keys)[:, :2]


def sides_of(site: Site) -> tuple[Floats, Floats, Floats]:
    """For each side of a cell: the angle that it looks along, its distance from the middle, and its length."""
    space = site.ground.space
    ends = np.array([space.face_corners(side)[:2, :2] for side in range(cell_shape(space.cell).sides)])
    middles = ends.mean(axis=1) @ (1, 1j)
    return np.angle(middles), np.abs(middles), np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)


def propose(wanted: Wanted) -> tuple[Poses, Bools]:
    """And which of the poses are worth fitting."""
    least, most = wanted.each(lambda prop: prop.scale).T
    scale = least + (most - least) * wanted.draw("scale")
    at, yaw, found = _SPOTS[wanted.rule.spot](wanted, scale)
    return Poses(at, yaw + math.radians(wanted.rule.turn) * (2 * wanted.draw("turn") - 1), scale), found


def _anywhere(wanted: Wanted, scale: Floats) -> tuple[Floats, Floats, Bools]:
    at, rule, unit = wanted.middles + _jitter(wanted, wanted.rule.offset), wanted.rule, wanted.site.unit
    angles = np.linspace(0, math.tau, 8, endpoint=False)
    nearest, distance = _nearest(wanted, at, angles, _SIGHT * unit)
    yaw, found = _yaw(wanted, angles[nearest]), np.isfinite(distance)
    if rule.beside:
        gap = _reach(wanted, scale, angles[nearest] - yaw) + unit * _GAP * (1 + 2 * wanted.draw("gap"))
        at = at + np.where(found, distance - gap, 0)[:, None] * heading(angles[nearest])
    return at, yaw, found


def _middle(wanted: Wanted, scale: Floats) -> tuple[Floats, Floats, Bools]:
    angles, depths, lengths = sides_of(wanted.site)
    side, distance = _nearest(wanted, wanted.middles, angles, _NEXT_CELL * wanted.site.unit)
    yaw, toward = _yaw(wanted, angles[side]), angles[side]
    if wanted.attempt and wanted.rule.facing != "any":
        # A piece that fills a hexagon fits only in the turns that a tile has.
        yaw = np.rint(yaw / (step := math.tau / len(angles)) + 0.01 * (-1) ** wanted.attempt) * step
    at = wanted.middles + _jitter(wanted, wanted.rule.offset * (wanted.attempt == 0))
    if len(angles) == 4:
        # One that is larger than its cell grows backwards, and to one side.
        for turn, room in ((0, depths[side]), (math.pi / 2, lengths[side] / 2)):
            excess = _reach(wanted, scale, toward + turn - yaw) - room
            at = at - np.where(excess > 0.005 * room, excess, 0)[:, None] * heading(toward + turn)
    return at, yaw, np.isfinite(distance)


def _side(wanted: Wanted, scale: Floats) -> tuple[Floats, Floats, Bools]:
    """First right up to what it stands beside, and failing that at the side of its own cell."""
    (angles, depths, lengths), unit = sides_of(wanted.site), wanted.site.unit
    side, distance = _nearest(wanted, wanted.middles, angles, _NEXT_CELL * unit)
    yaw, toward, found = _yaw(wanted, angles[side]), angles[side], np.isfinite(distance)
    limit = np.minimum(distance, depths[side]) if wanted.attempt or not wanted.rule.beside else distance
    forward = np.where(found, limit, 0) - _reach(wanted, scale, toward - yaw) - _GAP * unit * max(wanted.attempt, 1)
    along = wanted.rule.offset * lengths[side] * (wanted.draw("along") - 0.5)
    at = wanted.middles + forward[:, None] * heading(toward) + along[:, None] * heading(toward + math.pi / 2)
    return at, yaw, found


def _run(wanted: Wanted, scale: Floats) -> tuple[Floats, Floats, Bools]:
    """A slot is a side of the cell, and a place along that side."""
    (angles, depths, lengths), site = sides_of(wanted.site), wanted.site
    place, side = np.divmod(wanted.keys[:, 2], len(angles))
    toward, length = angles[side], wanted.each(lambda prop: prop.breadth * prop.scale[1])
    counts = np.maximum(lengths[side] / length + 0.1, 1).astype(np.intp)
    yaw, found = _yaw(wanted, toward), place < counts
    forward = depths[side] - _reach(wanted, scale, toward - yaw) - _GAP * site.unit / 2
    along = ((place + 0.5) / counts - 0.5) * lengths[side]
    if wanted.rule.beside:
        starts = wanted.middles + (depths[side] - 2 * _GAP * site.unit)[:, None] * heading(toward)
        found &= np.isfinite(site.distances(wanted.rule.beside, starts, toward[:, None], 0.55 * site.unit)[:, 0])
    at = wanted.middles + forward[:, None] * heading(toward) + along[:, None] * heading(toward + math.pi / 2)
    return at, yaw, found


def _lane(wanted: Wanted, scale: Floats) -> tuple[Floats, Floats, Bools]:
    ground = wanted.site.ground
    road, starts = ground.named(wanted.rule.on), wanted.middles + _jitter(wanted, 1)
    at, angles, widths = find_lanes(ground, road, starts)
    angles = angles + math.pi * (wanted.draw("way") < 0.5)
    at = keep_right(at, angles, widths, wanted.each(lambda prop: prop.breadth) * scale)
    return at, angles - wanted.fronts, (widths > 0) & road[ground.label[ground.pixels(starts)]]


def _nearest(wanted: Wanted, points: Floats, angles: Floats, sight: float) -> tuple[Ints, Floats]:
    """Along which angle lies what the prop stands beside, and how far. If it names nothing, any angle will do."""
    if not wanted.rule.beside:
        return (wanted.draw("side") * len(angles)).astype(np.intp), np.zeros(len(points))
    distances = wanted.site.distances(wanted.rule.beside, points, angles, sight)
    return distances.argmin(axis=1), distances.min(axis=1)


def _yaw(wanted: Wanted, toward: Floats) -> Floats:
    facing, sides = wanted.rule.facing, cell_shape(wanted.site.ground.space.cell).sides
    if facing in _FACING_TURNS:
        return toward + _FACING_TURNS[facing] - wanted.fronts
    turns = wanted.draw("yaw")
    return math.tau * (np.floor(turns * sides) / sides if facing == "grid" else turns)


def _reach(wanted: Wanted, scale: Floats, angles: Floats) -> Floats:
    return reach(wanted.each(lambda prop: prop.footprint.body), angles) * scale


def _jitter(wanted: Wanted, share: float) -> Floats:
    strides = wanted.site.ground.space.pivots(np.array([[2, 2, 0]]))[0, :2] / 2
    return np.asarray(share * strides * (np.column_stack([wanted.draw("x"), wanted.draw("y")]) - 0.5))


_SPOTS: dict[str, Callable[[Wanted, Floats], tuple[Floats, Floats, Bools]]] = {
    "anywhere": _anywhere,
    "middle": _middle,
    "side": _side,
    "run": _run,
    "lane": _lane,
}
