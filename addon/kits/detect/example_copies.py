"""Finds which piece of the kit each object of an example is, though the two may have come from different files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any

import numpy as np
from bpy.types import Collection, Object

from wfc_engine.base.arrays import Floats
from wfc_engine.base.text import folded
from wfc_engine.detect.example.arrangement import Copy
from wfc_engine.grid.cell_space import transformed
from wfc_engine.pieces.forms import MIRROR_X

from ...placing.stamps import BAKED_FROM, BAKED_MIRRORED
from ...reading.copies import children_by_parent, likenesses, stem, turn_in, undo_stance
from ...reading.geomorphs import TILE_TYPES


def read_copies(example: Collection, pieces: list[Object], sides: int) -> list[Copy]:
    """Empties that only hold others are looked into, and lamps and cameras are left out."""
    objects = sorted(set(example.all_objects), key=lambda obj: obj.name)
    kit, inside = _Kit(pieces, objects), set(objects)

    def walk(obj: Object) -> Iterator[Copy]:
        piece = kit.piece_like(obj)
        if piece:
            poses = kit.poses(obj, piece)
            pose = next((each for each in poses if turn_in(each, sides)), poses[0])
            yield Copy(obj.name, piece.name, pose, turn_in(pose, sides))
        elif _has_shape(obj):
            yield Copy(obj.name, "", np.array(obj.matrix_world, dtype=np.float64), None)
        for child in () if piece and kit.children.get(piece) else kit.children.get(obj, ()):
            yield from walk(child) if child in inside else ()

    roots = (obj for obj in objects if obj.parent not in inside or obj not in kit.children.get(obj.parent, ()))
    return [copy for obj in roots for copy in walk(obj) if np.isfinite(copy.matrix).all()]


class _Kit:
    def __init__(self, pieces: list[Object], objects: list[Object]) -> None:
        self.children = children_by_parent()
        shaped = [piece for piece in pieces if any(map(_has_shape, self._family(piece)))]
        self._by_name = {piece.name: piece for piece in shaped}
        self._likeness, self._points = likenesses([*shaped, *objects]), cache(_points)
        self._by: dict[Hashable, list[Object]] = defaultdict(list)
        for piece in shaped:
            for key in (self._likeness[piece], folded(stem(piece)), self._size(piece)):
                self._by[key].append(piece)

    def piece_like(self, obj: Any) -> Object | None:
        """An exact copy comes first, then a mesh of the same shape, then the name alone."""
        if baked := self._baked_from(obj):
            return baked
        named = self._by[folded(stem(obj))]
        same = self._by[self._likeness[obj]] or [
            piece
            for piece in (self._by[self._size(obj)] if obj.type == "MESH" else ())
            if np.allclose(self._points(piece.data), self._points(obj.data), atol=1e-4 * max(obj.dimensions))
        ]
        ranked = sorted(same, key=lambda piece: (piece not in named, _paints(piece) != _paints(obj)))
        return next(iter(ranked or (named if any(map(_has_shape, self._family(obj))) else ())), None)

    def poses(self, obj: Any, piece: Object) -> list[Floats]:
        """From the piece to the object, the likelier first: an exporter may have applied the piece's own turn.

        The shapes are brought together, and not the origins, since Detect may have moved the piece's.
        """
        world, baked = np.array(obj.matrix_world, dtype=np.float64), self._baked_from(obj)
        poses = [world @ undo_stance(piece), world.copy()]
        if baked:
            poses = [world @ MIRROR_X if obj.data.get(BAKED_MIRRORED) else world]
        whole = bool(baked) or not (_has_shape(obj) and _has_shape(piece))
        theirs = self._middle(piece, whole) - np.array(piece.matrix_world.translation)
        for pose in poses:
            pose[:3, 3] = self._middle(obj, whole) - pose[:3, :3] @ theirs
        return poses

    def _baked_from(self, obj: Any) -> Object | None:
        return self._by_name.get(obj.data.get(BAKED_FROM, "")) if obj.data else None

    def _size(self, obj: Any) -> Hashable:
        return (len(obj.data.vertices), len(obj.data.polygons)) if obj.type == "MESH" else None

    def _family(self, obj: Object) -> Iterator[Object]:
        yield obj
        for child in self.children.get(obj, ()):
            yield from self._family(child)

    def _middle(self, obj: Object, with_children: bool) -> Floats:
        parts = filter(_has_shape, self._family(obj)) if with_children else [obj]
        corners = np.concatenate([transformed(part.matrix_world, np.array(part.bound_box)) for part in parts])
        middle: Floats = (corners.min(axis=0) + corners.max(axis=0)) / 2
        return middle


def _has_shape(obj: Object) -> bool:
    return bool(obj.instance_collection) if obj.type == "EMPTY" else obj.type in TILE_TYPES


def _points(mesh: Any) -> Floats:
    """From the first of them, so that the origin makes no difference."""
    mesh.vertices.foreach_get("co", points := np.empty(3 * len(mesh.vertices), dtype=np.float32))
    return np.asarray(points.reshape(-1, 3) - points[:3].reshape(-1, 3))


def _paints(obj: Object) -> list[str]:
    return [stem(slot.material) for slot in obj.material_slots if slot.material]
