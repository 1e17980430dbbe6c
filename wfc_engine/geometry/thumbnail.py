"""A small picture of a piece, made without a graphics card."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats
from .rays import seen_from_above
from .surface import Paint, Surface

_TURN, _TILT = math.radians(30), math.radians(55)
_CAMERA = np.array([(1, 0, 0), (0, math.cos(_TILT), math.sin(_TILT)), (0, -math.sin(_TILT), math.cos(_TILT))]) @ [
    (math.cos(_TURN), math.sin(_TURN), 0),
    (-math.sin(_TURN), math.cos(_TURN), 0),
    (0, 0, 1),
]
"""It looks from above, from the front and a little from the right."""
_SUN = np.array([-0.35, 0.7, 0.62])
"""In the camera's space."""


def thumbnail(surface: Surface, palette: Sequence[Paint], size: int) -> Floats:
    """`[rows from the bottom, columns, 4]`: sRGB and alpha."""
    picture = np.zeros((size, size, 4))
    if not len(surface) or not np.isfinite(surface.triangles).all():
        return picture
    seen = Surface(surface.triangles @ _CAMERA.T, surface.paints)
    ticks = np.linspace(-0.53, 0.53, size) * np.ptp(seen.box, axis=0)[:2].max()
    triangles = seen_from_above(seen, np.stack(np.meshgrid(ticks, ticks), axis=-1) + seen.box.mean(axis=0)[:2])[1]
    colours = np.ones((len(surface), 4))
    for number in np.unique(surface.paints):
        own = surface.paints == number
        colours[own, :3] = palette[number].colours_at(None if surface.uvs is None else surface.uvs[own].mean(axis=1))
    # Each face is lit on the side that is seen, whichever way it is wound.
    normals = seen.normals * np.sign(seen.normals[:, 2:]) / np.linalg.norm(seen.normals, axis=1)[:, None].clip(1e-30)
    colours[:, :3] *= 0.55 + 0.45 * (normals @ _SUN).clip(0, 1)[:, None]
    picture[triangles >= 0] = colours[triangles[triangles >= 0]]
    return picture
