"""What the ground is covered with at a point, in a plain word: from its material's name, or else from its colour."""

from __future__ import annotations

import colorsys
from collections.abc import Mapping, Sequence

import numpy as np

from ...base.arrays import Floats, Ints
from ...geometry.rays import seen_from_above
from ...geometry.surface import Paint, Surface
from ..words import words_of

_SYNONYMS = {
    "water": "water sea ocean lake river stream pond lava",
    "tarmac": "tarmac asphalt tar road street",
    "snow": "snow ice winter",
    "grass": "grass lawn meadow foliage leaves leaf leafs moss",
    "sand": "sand beach desert",
    "dirt": "dirt earth soil mud path gravel",
    "stone": "stone rock pavement sidewalk concrete cobble cobblestone",
    "wood": "wood plank planks bark",
}
"""The earlier cover wins, so `snowRoad` is tarmac."""
COVERS = tuple(_SYNONYMS)
WATER, TARMAC, SNOW, GRASS, SAND, DIRT, STONE, WOOD = range(len(COVERS))
NOTHING = -1

_ONE_SHADE = 0.09
"""Colours this near are shades of one, as along a gradient in an atlas. Lightness counts for less than hue."""
_LIGHTNESS = 0.35
_MOST_SHADES = 64
_PROBES = np.array([(x, y) for x in np.linspace(-0.33, 0.33, 5) for y in np.linspace(-0.33, 0.33, 5)])


def cover_named(name: str) -> int:
    words = set(words_of(name))
    return next((cover for cover, each in enumerate(_SYNONYMS.values()) if words & set(each.split())), NOTHING)


class Covers:
    """A kit's colours, sorted into covers by the commonest shade of each. The surfaces are seated, in cell widths."""

    def __init__(self, surfaces: Mapping[str, Surface], palette: Sequence[Paint]) -> None:
        self._palette = palette
        # A lone material is an atlas, whatever it is called.
        self._named = np.array([cover_named(paint.name) if len(palette) > 1 else NOTHING for paint in palette])
        colours, areas = [np.full((1, 3), 0.8)], [np.zeros(1)]
        for surface in surfaces.values():
            unnamed = np.flatnonzero(self._named[surface.paints] == NOTHING)
            colours.append(self._colours(surface, unnamed, np.full((len(unnamed), 3), 1 / 3)))
            areas.append(np.abs(surface.normals[unnamed, 2]))
        self._shades = _commonest_shades(np.concatenate(colours), np.concatenate(areas))
        self._covers = np.array([_cover_coloured(*shade) for shade in self._shades])
        self._name_shades(surfaces)

    def at(self, surface: Surface, triangles: Ints, points: Floats) -> Ints:
        """For `points[n, 2]`, each of which is seen from above on one of the surface's `triangles[n]`."""
        covers: Ints = self._named[surface.paints[triangles]]
        if (unnamed := covers == NOTHING).any():
            covers[unnamed] = self._covers[self._shades_at(surface, triangles[unnamed], points[unnamed])]
        return covers

    def _shades_at(self, surface: Surface, triangles: Ints, points: Floats) -> Ints:
        u, v = (surface.triangles[triangles, :, :2] - points[:, None]).T
        shares = (u[[1, 2, 0]] * v[[2, 0, 1]] - u[[2, 0, 1]] * v[[1, 2, 0]]).T
        colours = self._colours(surface, triangles, shares / shares.sum(axis=1, keepdims=True))
        shades: Ints = _apart(colours[:, None], self._shades).argmin(axis=1)
        return shades

    def _name_shades(self, surfaces: Mapping[str, Surface]) -> None:
        """A tile of one shade that is called snow says what that shade is, unless it is plainly green or blue."""
        votes = np.zeros((len(self._shades), len(COVERS)))
        for name, surface in surfaces.items():
            if (cover := cover_named(name)) not in (NOTHING, TARMAC, WOOD):
                triangles = seen_from_above(surface, _PROBES)[1]
                if (triangles >= 0).all() and (self._named[surface.paints[triangles]] == NOTHING).all():
                    shades = self._shades_at(surface, triangles, _PROBES)
                    votes[shades[0], cover] += (shades == shades[0]).all()
        sure = np.isin(self._covers, (GRASS, WATER))
        self._covers = np.where(votes.any(axis=1) & ~sure, votes.argmax(axis=1), self._covers)

    def _colours(self, surface: Surface, triangles: Ints, shares: Floats) -> Floats:
        colours, paints = np.zeros((len(triangles), 3)), surface.paints[triangles]
        for number in np.unique(paints):
            own = paints == number
            uvs = None if surface.uvs is None else (surface.uvs[triangles[own]] * shares[own, :, None]).sum(axis=1)
            colours[own] = self._palette[number].colours_at(uvs)
        return colours


def _apart(first: Floats, second: Floats) -> Floats:
    lights = [each.max(axis=-1, keepdims=True) + 0.05 for each in (first, second)]
    tints = np.abs(first / lights[0] - second / lights[1]).max(axis=-1)
    apart: Floats = np.hypot(tints / 2, _LIGHTNESS * (lights[0] - lights[1])[..., 0])
    return apart


def _commonest_shades(colours: Floats, areas: Floats) -> Floats:
    _, first, number = np.unique(np.rint(colours * 31) @ (1024, 32, 1), return_index=True, return_inverse=True)
    shades, left = list[Floats](), colours[first[np.argsort(-np.bincount(number, areas), kind="stable")]]
    while len(left) and len(shades) < _MOST_SHADES:
        shades.append(left[0])
        left = left[_apart(left, left[0]) > _ONE_SHADE]
    return np.array(shades)


def _cover_coloured(red: float, green: float, blue: float) -> int:
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    degrees = 360 * hue
    if 178 <= degrees < 250 and saturation > (0.12 if value > 0.93 else 0.35):
        return WATER
    if 52 <= degrees < 178 and saturation > 0.15:
        return GRASS
    if (degrees < 52 or degrees > 340) and saturation > 0.15:
        return SAND if value > 0.8 and saturation < 0.5 else DIRT
    return TARMAC if value < 0.5 else STONE if value < 0.9 else SNOW
