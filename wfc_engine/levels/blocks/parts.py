"""The closed pieces of a stacking kit, each in every turn, with what the builder needs to know of its shape."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats
from ...geometry.rays import seen_from_above
from ...geometry.surface import Surface, matrix_of
from ...pieces.piece_set import PieceSet
from ...rotation.group import Rotation

LEVEL = 0.015
"""Of a cell's width: heights that differ by less are one."""
CUT = 0.12
"""Of a cell's width: a corner that lacks less is whole, and outlines that differ by less are one."""
STEPS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
"""Through each side."""
COURSE_PATCHES = ("pickup", "hazard")
"""The values of `wfc_patch` whose props the level lays along its course. Each serves as their `stack`."""
_DIAGONALS = STEPS + np.roll(STEPS, -1, axis=0)
"""Corner n lies between sides n and n + 1."""
_SPOTS = np.stack(np.meshgrid(*[np.linspace(-0.46, 0.46, 12)] * 2), axis=-1)
_ASTRAY = 0.4
"""Of a cell: a piece that sticks out further from every cell round its origin is centred instead."""


@dataclass(frozen=True, eq=False)
class Part:
    """A piece in one turn. Lengths are in cell widths."""

    name: str
    stack: str
    faces: tuple[str, ...]
    family: str
    terrain: str
    weight: float
    seat: Floats
    """The middle of its cell's floor, from its origin."""
    drawn: Surface
    """About its seat, and not turned."""
    deck: float
    """Where the next piece stands."""
    cuts: Floats
    turns: int = 0
    """Quarters, clockwise."""

    @cached_property
    def surface(self) -> Surface:
        return replace(self.drawn, triangles=self.drawn.triangles @ turning(self.turns).T)

    def turned(self, turns: int) -> Part:
        faces = self.faces[-turns:] + self.faces[:-turns]
        return replace(self, faces=faces, cuts=np.roll(self.cuts, turns), turns=turns)


def turning(turns: int) -> Floats:
    """`[3, 3]`, for column vectors."""
    return matrix_of(Rotation(90 * turns)).T


def read_parts(pieces: PieceSet) -> list[Part]:
    """Those with `wfc_stack`, and the props of a course, as they are drawn."""
    width, parts = pieces.space.size[0], []
    for name, tags in pieces.tags.items():
        patch = tags.piece.get("patch")
        stack = tags.piece.get("stack", patch if patch in COURSE_PATCHES else "")
        if not stack or not (surface := pieces.surfaces.get(name)):
            continue
        faces = tags.piece.get("faces", ("any",) * 4)
        seat = np.array(tags.piece["seat"]) if "seat" in tags.piece else seat_of(surface, width)
        drawn = surface.about(seat, width)
        # A wall that is half a cell thick lacks two corners, and still meets its neighbours.
        whole = not {"open", "stairs"}.isdisjoint(faces)
        cuts = np.zeros(4) if whole else corner_cuts(drawn, -1, np.inf if stack == "roof" else 0.05)
        deck = deck_of(drawn) if stack in ("top", "cap", "bridge") else float(drawn.box[1, 2])
        family, terrain = tags.piece.get("family", ""), tags.piece.get("terrain", "")
        weight = 1.0 if tags.weight is None else tags.weight
        parts.append(Part(name, stack, faces, family, terrain, weight, seat / width, drawn, deck, cuts))
    return parts


def in_every_turn(parts: Sequence[Part], rotations: int) -> list[Part]:
    return [part.turned(turns) for part in parts for turns in range(0, 4, 4 // rotations)]


def seat_of(surface: Surface, width: float) -> Floats:
    """The middle of the cell's floor, from the origin. An origin is believed at the middle or at any corner."""
    low, high = surface.box
    middles = np.array([(0, 0), *_DIAGONALS]) * width / 2
    beyond = np.maximum(middles - low[:2], high[:2] - middles) / width - 0.5
    best = int(beyond.clip(0, None).sum(axis=1).round(2).argmin())
    astray = (beyond[best] > _ASTRAY) | ((beyond[best] > LEVEL) & ((high - low)[:2] <= width))
    x, y = np.where(astray, (low + high)[:2] / 2, middles[best])
    # Eaves and turf hang a little below the floor.
    on_floor = -0.24 * width < low[2] < LEVEL * width and high[2] > -2 * low[2]
    return np.array([x, y, 0.0 if on_floor else low[2]])


def corner_cuts(surface: Surface, low: float, high: float) -> Floats:
    """`[4]`: how much is cut off each corner between two heights. It lies about its seat, in cell widths."""
    points = surface.triangles.reshape(-1, 3)
    points = points[(points[:, 2] >= low) & (points[:, 2] <= high), :2]
    cuts = 1 - (points @ _DIAGONALS.T).max(axis=0, initial=-1)
    return np.where(cuts > CUT, cuts, 0)


def deck_of(surface: Surface) -> float:
    """The height at which one stands on it: the lowest broad level near its top, or else its top."""
    top = float(surface.box[1, 2])
    heights = seen_from_above(surface, _SPOTS)[0]
    levels, counts = np.unique(heights[heights > top - 0.35].round(4), return_counts=True)
    return float(next(iter(levels[counts >= 0.1 * heights.size]), top))
