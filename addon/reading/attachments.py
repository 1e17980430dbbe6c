"""A piece's colliders, levels of detail and markers: those that hang from it, and those that `wfc_part_of` gives it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np
from bpy.types import Object

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats
from wfc_engine.interface import ATTACHED, SQUARE, Names

from ..tags.properties import get_tag
from .geometry import Part, TileGeometry
from .parts import stated_role


class Attachments:
    def __init__(self, pieces: Mapping[str, Object], geometry: Callable[[str], TileGeometry]) -> None:
        self._pieces, self._geometry = pieces, geometry
        self._apart: dict[str, list[Object]] = defaultdict(list)
        names = Names(pieces, SQUARE)
        for obj in (obj for obj in pieces.values() if stated_role(obj) in ATTACHED):
            with suppress(InputError):
                text = str(get_tag(obj, "wfc_part_of"))
                for owner in [text] if text in pieces else [mention.tile for mention in names.read(text)]:
                    self._apart[owner].append(obj)

    def of(self, piece: str) -> list[Part]:
        hung = [part for part in self._geometry(piece).parts if part.role in ATTACHED]
        apart = [self._placed_on(piece, obj) for obj in self._apart.get(piece, ())]
        return hung + [part for part in apart if part.geometry.pieces or part.role == "marker"]

    def _placed_on(self, piece: str, obj: Object) -> Part:
        geometry, role = self._geometry(obj.name), stated_role(obj)
        at = np.array(obj.matrix_world) if role == "marker" else np.eye(4)
        offset = np.array(obj.matrix_world.translation - self._pieces[piece].matrix_world.translation)
        at[:3, 3] = offset if role == "marker" else _fitted(_box(geometry), _box(self._geometry(piece)), offset)
        return Part(role, at.astype(np.float64), geometry)


def _fitted(box: Floats, on: Floats, offset: Floats) -> Floats:
    """A shape may have been modelled on its piece, or elsewhere about an origin of its own: whichever fits better.
    One that misses its piece both ways was to be placed in the game engine, and is centred on it."""
    gap: Floats = on.mean(axis=0) - box.mean(axis=0)
    move = min(0 * offset, offset, key=lambda each: float(np.linalg.norm(gap - each)))
    return move if (np.abs(gap - move) <= (np.ptp(box, axis=0) + np.ptp(on, axis=0)) / 2.5).all() else gap


def _box(geometry: TileGeometry) -> Floats:
    points = np.concatenate([mesh.points for mesh in geometry.pieces] or [np.zeros((1, 3))])
    return np.array([points.min(axis=0), points.max(axis=0)])
