"""Measures a floor or a ceiling."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .seats import Seated, frames

_FLIP = np.diag([1.0, -1.0, -1.0, 1.0])


@dataclass(frozen=True, eq=False)
class Slab:
    """It lies about the origin, at its own height."""

    piece: Seated
    top: float
    """The height at which most of it is walked on."""
    cover: float
    """The share of its box that is near that height: no hole, pit or boulder."""
    bump: float
    """How far its highest point is above that height."""

    @property
    def width(self) -> float:
        return float(self.piece.size[0])


def measure_slab(piece: Seated) -> Slab:
    x, y, _ = piece.surface.box.mean(axis=0)
    piece = piece.about(x, y, 0)
    heights = piece.view(2, 1, 17)
    top = float(np.median(heights[np.isfinite(heights)])) if np.isfinite(heights).any() else 0.0
    cover = float((np.abs(heights - top) < 0.1 * piece.size[:2].max()).mean())
    return Slab(piece, top, cover, float(piece.surface.box[1, 2] - top))


def facing_down(piece: Seated) -> Seated:
    """As a ceiling, which hangs from the origin. Kits often model theirs face up, and a floor can serve too."""
    normals = piece.surface.normals[:, 2]
    piece = piece.moved(_FLIP) if (normals > 0).sum() >= (normals < 0).sum() else piece
    x, y, _ = piece.surface.box.mean(axis=0)
    return piece.moved(frames((-x, -y, -piece.surface.box[1, 2])))


def trim_turned(piece: Seated, to_corner: bool) -> Seated:
    """With its trim towards +Y, or towards the corner of +X and +Y. That is where one paint, or the detail, gathers."""
    surface = piece.surface
    centres, areas = surface.triangles.mean(axis=1)[:, :2], np.abs(surface.normals[:, 2]) + 1e-12
    paints = [surface.paints == paint for paint in np.unique(surface.paints)]
    leanings = [np.average(centres[each], axis=0, weights=areas[each]) for each in paints]
    x, y = max([*leanings, centres.mean(axis=0)], key=lambda leaning: float(np.hypot(*leaning)))
    return piece.turned(-round(np.arctan2(x, y) / (np.pi / 2) - to_corner / 2))
