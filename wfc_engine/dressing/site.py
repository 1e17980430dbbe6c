"""The ground with what stands on it so far. It says where a prop fits, and keeps any two apart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from .footprint import FOOT, points_within, reach
from .height_map import HeightMap
from .props import Prop
from .words import EDGE, named_in

_BUMP = 0.03
"""Of a cell's width: how uneven the ground under a foot may be."""
_DROP = 0.18
"""Of a cell's width: ground that lies further below is past an edge, and is beside nothing."""
_APRON = np.mgrid[0:0.35:9j, -0.15:0.15:9j].reshape(2, -1).T
"""In cells, from the middle of a building's front: the points that are kept clear."""


class Poses(NamedTuple):
    """Where each of some props might stand."""

    at: Floats
    """`[n, 2]`"""
    yaw: Floats
    scale: Floats

    def only(self, rows: Bools | Ints) -> Poses:
        return Poses(self.at[rows], self.yaw[rows], self.scale[rows])

    def spread(self, points: Floats) -> Floats:
        """`[n, k, 2]`: a prop's own `points[k, 2]` in each pose."""
        turned = (self.scale * np.exp(1j * self.yaw))[:, None] * (points @ (1, 1j))
        turned += (self.at @ (1, 1j))[:, None]
        return np.asarray(turned.view(np.float64).reshape(*turned.shape, 2))


class Standing(NamedTuple):
    prop: Prop
    cell: tuple[int, int, int]
    slot: int
    """Tells it from others of its cell."""
    at: tuple[float, float, float]
    yaw: float
    scale: float


class Site:
    def __init__(self, ground: HeightMap, props: Sequence[Prop]) -> None:
        self.ground, self.unit = ground, ground.unit
        self.standing: list[Standing] = []
        self._numbers = {prop: number for number, prop in enumerate(props, 1)}
        self._holder = np.zeros(len(ground.top), np.int32)
        """The number of the prop that is over each pixel, or 0."""
        self._for_buildings = ground.passages.copy()
        self._listed: dict[tuple[str, ...], tuple[Bools, Bools, bool]] = {}

    def fit(self, prop: Prop, poses: Poses, allowed: Bools) -> tuple[Ints, Floats, Ints]:
        """Of the poses in which the prop stands firmly on the `allowed` labels, and touches nothing: their numbers,
        the height of the ground, and the pixels that they cover."""
        ground, middles = self.ground, self.ground.pixels(poses.at)
        rows = np.flatnonzero(allowed[ground.label[middles]] & (self._holder[middles] == 0))
        if not len(rows):
            return rows, np.zeros(0), rows
        poses, (foot_points, body_points) = poses.only(rows), self._outlines(prop)
        foot = ground.pixels(poses.spread(foot_points))
        height, ankle = ground.top[foot].min(axis=1), FOOT * prop.footprint.height * poses.scale
        bump = 1.5 * ankle if "slope" in prop.rule.on else np.minimum(_BUMP * self.unit, 2.5 * ankle)
        bump = bump + 0.002 * self.unit
        firm = allowed[ground.label[foot]].all(axis=1) & (ground.peak[foot].max(axis=1) <= height + bump)
        if prop.rule.role != "building":
            firm &= ~self._for_buildings[foot].any(axis=1)
        body, clearance = ground.pixels(poses.only(firm).spread(body_points)), height + np.maximum(ankle, bump)
        fits = (ground.peak[body].max(axis=1) <= clearance[firm]) & ground.label[body].all(axis=1)
        fits &= ~self._holder[body].any(axis=1)
        return rows[firm][fits], height[firm][fits].astype(np.float64), body[fits]

    def put(self, standing: Standing, pixels: Ints) -> bool:
        """Unless something has come to stand there since it was fitted. The pieces of a run meet at their ends."""
        if standing.prop.rule.spot != "run" and self._holder[pixels].any():
            return False
        self._holder[pixels] = self._numbers[standing.prop]
        self.standing.append(standing)
        return True

    def clear_fronts(self, buildings: Sequence[Standing]) -> None:
        """So that no tree or fence comes between a building and the road that it faces."""
        if not buildings:
            return
        props, _, _, at, yaw, scale = zip(*buildings, strict=True)
        fronts, bodies = np.array([prop.front for prop in props]), np.array([prop.footprint.body for prop in props])
        ahead, scales = fronts + yaw, np.array(scale)
        doors = np.array(at)[:, :2] + (reach(bodies, fronts) * scales)[:, None] * heading(ahead)
        self._for_buildings[self.ground.pixels(Poses(doors, ahead, np.full(len(props), self.unit)).spread(_APRON))] = (
            True
        )

    def distances(self, listed: Sequence[str], points: Floats, angles: Floats, sight: float) -> Floats:
        """`[n, k]`: how far it is from `points[n, 2]` to something that is listed, along `angles[k]` or `[n, k]`.
        Infinite if that is past `sight`, or on another level."""
        ground, step = self.ground, float(self.ground.pitch.min())
        lengths = step * (0.5 + np.arange(math.ceil(sight / step)))
        pixels = ground.pixels(points[:, None, None] + lengths[:, None] * heading(angles)[..., None, :])
        heights, here = ground.top[pixels], ground.top[ground.pixels(points)][:, None, None]
        dropped = heights < here - _DROP * self.unit
        labels, holders, edge = self._named(tuple(listed))
        found = labels[ground.label[pixels]] | holders[self._holder[pixels]]
        found = found | dropped if edge else found & ~dropped
        return np.where(found.any(axis=-1), lengths[found.argmax(axis=-1)] - step / 2, np.inf)

    def _named(self, listed: tuple[str, ...]) -> tuple[Bools, Bools, bool]:
        """Whether a list names each label of the ground, each prop by its number, and the edge."""
        if listed not in self._listed:
            named = named_in(listed, {EDGE}.union(*(prop.words for prop in self._numbers)))
            props = [not named.isdisjoint(prop.words) for prop in self._numbers]
            self._listed[listed] = self.ground.named(listed), np.array([False, *props]), EDGE in named
        return self._listed[listed]

    def _outlines(self, prop: Prop) -> tuple[Floats, Floats]:
        """Points that cover the foot and the body."""
        pixel, footprint = float(self.ground.pitch.min()) / prop.scale[1], prop.footprint
        # What may stand anywhere keeps well clear. But a piece may fill its cell, though pixels straddle a
        # hexagon's sides, and fences meet end to end.
        snug = prop.rule.spot == "run" or (prop.rule.spot == "middle" and self.ground.space.cell != "square")
        inset = pixel * (0.9 if snug else -0.4 if prop.rule.spot == "anywhere" else 0.15)
        # However thin a trunk is, the pixels all round it say how low the ground is.
        foot = np.maximum(footprint.foot, 0 if snug else 0.55 * pixel + inset)
        return points_within(foot, 0.9 * pixel, inset), points_within(
            np.maximum(footprint.body, foot), 0.7 * pixel, inset
        )


def heading(angles: Floats) -> Floats:
    """`[..., 2]`: unit vectors."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)
