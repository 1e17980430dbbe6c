"""Picks out the pieces of a kit that has no tags yet, however its importer has nested them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from bpy.types import Object, Scene

from wfc_engine.base.arrays import Floats
from wfc_engine.interface import ATTACHED, is_switched_off, transformed, words_of

from ...generator.objects import generators_in, is_generator, was_made
from ...generator.settings import settings_of, stand_ins
from ...generator.settings.guides import guide_objects
from ...host.libraries import why_not_local
from ...reading.copies import is_loose_part
from ...reading.geomorphs import TILE_TYPES
from ...reading.parts import roles_in, stated_role
from ...tags.detect_record import own_tags
from .loose_parts import find_loose_parts


class Candidates:
    """`pieces` may be tiles. `helpers` cannot, each for its reason."""

    def __init__(self, scene: Scene, generator: Object) -> None:
        self.pool = _pool(scene, generator)
        self.pieces: list[Object] = []
        self.helpers: dict[Object, str] = {}
        self._children: dict[Object | None, list[Object]] = defaultdict(list)
        pooled = set(self.pool)
        for obj in self.pool:
            self._children[obj.parent if obj.parent in pooled else None].append(obj)
        self._stems = Counter(words_of(obj.name) for obj in self.pool)
        self._any_renders = any(_has_shape(obj) and not obj.hide_render for obj in self.pool)
        self._sort(self._children[None])
        for piece in list(self.pieces):
            roles = roles_in(list(self._family(piece)))
            self.pieces += [child for child in self._children[piece] if roles[child] == (child, "door")]
        self.parts = find_loose_parts({obj: self._box(obj) for obj in self.pieces if self._shapes(obj)})
        """Objects that belong to a piece without hanging from it, each with that piece."""
        self.pieces = [obj for obj in self.pieces if obj not in self.parts and not is_loose_part(own_tags(obj))]

    def part_tags(self, obj: Object) -> dict[str, str]:
        return {"wfc_part_of": self.parts[obj].name} if obj in self.parts else {}

    def _sort(self, siblings: list[Object]) -> None:
        shaped = [obj for obj in siblings if self._shapes(obj)]
        footprints = {obj: np.ptp(self._box(obj), axis=0)[:2] for obj in shaped}
        widths = np.array([size.max() for size in footprints.values() if size.min() > 0.8 * size.max()])
        for obj in siblings:
            tags = own_tags(obj)
            if tags and not is_switched_off(tags):
                self.pieces.append(obj)
            elif self._is_group(obj, len(shaped) == 1, widths):
                self._sort(self._children[obj])
            elif reason := self._why_helper(obj):
                self.helpers[obj] = reason
            elif obj.type in TILE_TYPES or self._shapes(obj):
                self.pieces.append(obj)

    def _why_helper(self, obj: Object) -> str:
        if is_switched_off(own_tags(obj)):
            return "Switched off with wfc_tile"
        if why := why_not_local(obj):
            return f"It is {why}, so its tags would be lost. Make it local"
        shapes = self._shapes(obj)
        if shapes and all(part.display_type in {"WIRE", "BOUNDS"} for part in shapes):
            return "A helper: it is shown as wire"
        if shapes and self._any_renders and all(part.hide_render for part in shapes):
            return "A helper: it is hidden from renders"
        return ""

    def _is_group(self, obj: Object, alone: bool, widths: Floats) -> bool:
        """Whether the object holds several pieces, rather than the parts of one. `widths` are its square siblings'."""
        below = [part for part in self._family(obj) if part != obj]
        apart = [part for part in below if not _has_shape(obj) or stated_role(part) not in (*ATTACHED, "door", "part")]
        if any((tags := own_tags(part)) and not is_switched_off(tags) for part in apart):
            return True
        if _has_shape(obj) or not self._shapes(obj):
            return bool(below) and not _has_shape(obj)
        children = list(self._topmost_shapes(obj))
        boxes = np.array([self._box(child) for child in children])
        whole = np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
        width, origin = float(np.ptp(whole, axis=0)[:2].max()) or 1.0, np.array(obj.matrix_world.translation)
        if len(children) == 1:
            if self._stems[words_of(obj.name)] > 1 == self._stems[words_of(children[0].name)]:
                return True  # an exporter's wrapper, since all have one name
            # A mere wrapper, unless it is what marks the piece's origin.
            apart = np.abs(np.array(children[0].matrix_world.translation) - origin).max() > 0.001 * width
            return not apart or bool((np.abs(origin - whole.mean(axis=0))[:2] > width).any())
        like_its_siblings = (np.abs(widths - width) < 0.01 * width).sum() >= 3
        spread = width > 1.5 * np.ptp(boxes, axis=1)[:, :2].max() and not like_its_siblings
        footprints = Counter(tuple(np.rint(np.append(box[0], box[1, :2]) / width * 50)) for box in boxes)
        return bool(alone or spread or max(footprints.values()) >= max(3, len(children) / 5))

    def _family(self, obj: Object) -> Iterator[Object]:
        yield obj
        for child in self._children[obj]:
            yield from self._family(child)

    def _topmost_shapes(self, obj: Object) -> Iterator[Object]:
        for child in self._children[obj]:
            yield from [child] if _has_shape(child) else self._topmost_shapes(child)

    def _shapes(self, obj: Object) -> list[Object]:
        return list(filter(_has_shape, self._family(obj)))

    def _box(self, obj: Object) -> Floats:
        corners = np.concatenate([transformed(p.matrix_world, np.array(p.bound_box)) for p in self._shapes(obj)])
        return np.array([corners.min(axis=0), corners.max(axis=0)])


def _has_shape(obj: Object) -> bool:
    return bool(obj.instance_collection) if obj.type == "EMPTY" else obj.type in TILE_TYPES


def _pool(scene: Scene, generator: Object) -> list[Object]:
    """With no collection, all in the scene that no generator has another use for."""
    collection, in_use = settings_of(generator).tiles, set()
    for settings in map(settings_of, generators_in(scene)):
        in_use |= {*stand_ins(settings), *(s.object for s in settings.samples)}
        in_use |= guide_objects(settings)
        in_use.update(settings.detect.example.all_objects if settings.detect.example else ())
        if collection is None and settings.tiles:
            in_use.update(settings.tiles.all_objects)
    objects = collection.all_objects if collection else scene.objects
    free = (obj for obj in objects if not (was_made(obj) or is_generator(obj) or obj in in_use))
    return sorted(free, key=lambda obj: obj.name)
