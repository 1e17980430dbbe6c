"""Which parts of a cut lie inside something. Kits are made of overlapping boxes, and of surfaces with no back."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Floats
from ...geometry.surface import Surface
from ..measure.cell_plan import FLUSH
from .profile import Points, Profile

_MOST_LINES = 300
_FAN = np.exp(1j * np.radians([-71, -37, 1, 38, 70]))
_SPOTS = np.array([complex(x, y) for x in (-0.21, 0.013, 0.19) for y in (-0.2, 0.007, 0.22)])


def united(profile: Profile) -> Profile:
    """Without what is buried where closed solids overlap or abut."""
    if not 4 < len(profile) <= _MOST_LINES:
        return profile
    pieces = _split_at_crossings(profile)
    rays = profile.lines - _just_outside(pieces)[0][:, None, None]
    winding = np.angle(rays[:, :, 1] * rays[:, :, 0].conj()).sum(axis=1) / (2 * np.pi)
    return pieces.only(winding < 0.9) if (winding >= 0.9).any() else profile


def exposed(profile: Profile) -> Profile:
    """Without what looks only at the backs of other lines, as a floor does where it runs on under a wall."""
    if not 1 < len(profile) <= _MOST_LINES:
        return profile
    pieces = _split_at_crossings(profile)
    eyes, outwards = _just_outside(pieces)
    looks, steps = (outwards[:, None] * _FAN)[:, :, None], np.diff(profile.lines)[:, 0]
    turn, apart = (looks.conj() * steps).imag, profile.lines[:, 0] - eyes[:, None, None]
    turn[np.abs(turn) < 1e-12] = np.nan
    distance, along = (apart.conj() * steps).imag / turn, (apart.conj() * looks).imag / turn
    distance = np.where((distance > 0) & (along >= 0) & (along <= 1), distance, np.inf)
    backs, fronts = (np.where(side, distance, np.inf).min(axis=2) for side in (turn > 0, turn < 0))
    hidden = ((backs < fronts).sum(axis=1) >= 2) & ~(fronts < backs).any(axis=1)
    # More than that is a mesh with its faces inside out.
    return pieces.only(~hidden) if 0 < pieces.lengths[hidden].sum() < pieces.lengths.sum() / 2 else profile


def lies_in_solid(surface: Surface, axes: Floats, centre: Floats) -> bool:
    """Whether, looking in through a face that nothing touches, one mostly sees the backs of things."""
    across, up, out = (surface.along(axis) - centre @ axis for axis in axes.T)
    near = np.all([(each.min(axis=0) < 0.25) & (each.max(axis=0) > -0.25) for each in (across, up)], axis=0)
    rays = (across + 1j * up).T[near] - _SPOTS[:, None, None]
    shares = (np.roll(rays, -1, axis=2).conj() * np.roll(rays, -2, axis=2)).imag
    total = shares.sum(axis=2)
    total[np.abs(total) < 1e-12] = np.nan
    depth = -(shares * out.T[near]).sum(axis=2) / total
    depth = np.where((shares * total[:, :, None] >= 0).all(axis=2) & (depth > -FLUSH), depth, np.inf)
    away = surface.normals[near] @ axes[:, 2] < 0
    backs, fronts = (np.where(side, depth, np.inf).min(axis=1, initial=np.inf) for side in (away, ~away))
    return bool((backs < fronts - FLUSH).mean() > 0.5)


def _just_outside(profile: Profile) -> tuple[Points, Points]:
    """A point beside the middle of each line, and the way out."""
    outwards = -1j * np.diff(profile.lines)[:, 0] / profile.lengths
    return profile.lines.mean(axis=1) + outwards * FLUSH / 5, outwards


def _split_at_crossings(profile: Profile) -> Profile:
    starts, steps = profile.lines[:, 0], profile.lines[:, 1] - profile.lines[:, 0]
    turn, apart = (steps.conj()[:, None] * steps).imag, starts - starts[:, None]
    turn[np.abs(turn) < 1e-9] = np.nan
    own, other = (apart.conj() * steps).imag / turn, (apart.conj() * steps[:, None]).imag / turn
    line, crosser = np.nonzero((own > 0) & (own < 1) & (np.abs(other - 0.5) <= 0.5 + 1e-3))
    every = np.arange(len(profile))
    # A line's number plus a share of its length sorts all the cuts at once.
    cuts = np.unique(np.concatenate([2 * every, 2 * every + 1, 2 * line + own[line, crosser]]))
    number = (cuts[:-1] // 2).astype(np.intp)
    start, end = cuts[:-1] - 2 * number, cuts[1:] - 2 * number
    real = (start < 1) & ((end - start) * profile.lengths[number] > FLUSH / 10)
    return profile.parts(number[real], start[real], end[real])
