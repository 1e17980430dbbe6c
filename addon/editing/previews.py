"""Copies of tiles, laid out to be looked at. They are marked as made, so nothing takes them for tiles or output."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Collection, Object, Scene
from mathutils import Matrix

from wfc_engine import InputError
from wfc_engine.base.arrays import Floats
from wfc_engine.interface import (
    CellSpace,
    Form,
    Mention,
    Pair,
    exact_name,
    face_word,
    fitting,
    is_allowed,
    pose_matrix,
    read_variant,
)

from ..generator.cell_space import space_of, world_corners
from ..generator.objects import generators_in
from ..placing import ownership
from ..placing.ownership import Batch
from ..placing.stamps import Stamps
from ..reading.geometry import TileShapes
from ..reading.misfits import tile_boxes
from ..reading.tiles import tagged_objects
from .edit_tags import Kit

TITLE, GENERATOR = "_wfc_layout", "_wfc_layout_of"
"""On the collection."""
CAPTION, CAPTION_AT, PAIR = "_wfc_caption", "_wfc_caption_at", "_wfc_pair"
"""On its objects. Each has a caption, if only an empty one."""

MOST_PAIRS = 400
_GAP = 0.8
"""Of a cell."""


class _Piece(NamedTuple):
    variant: int
    cell: Floats
    """The pivot of that variant's cell, within the exhibit."""
    caption: str = ""
    pair: Sequence[str] = ()


def show_variants(kit: Kit, tile: str) -> Floats:
    """Returns the least and the greatest corner of the lay-out, as `show_fits` does."""
    leads = kit.tiles.numbers_at(Mention(tile))
    exhibits = [[_Piece(lead, np.zeros(3), kit.tiles.variants[lead])] for lead in leads]
    return _lay_out(kit, f"Variants of {tile}", exhibits)


def show_fits(kit: Kit, tile: str, face: str) -> Floats:
    tiles, (variant, number) = kit.tiles, kit.face_of(tile, face)
    pairs, shape = fitting(tiles, variant, number), tiles.cell_shape
    where = f"{tiles.variants[variant]} on its {face_word(shape, number)}"
    if not pairs:
        raise InputError(f"Nothing fits {where}. Give another tile a socket that joins it, or loosen its lists.")
    step = space_of(kit.generator).pivots(np.array([shape.step(number)]))[0]
    exhibits = []
    for _, _, far in pairs[:MOST_PAIRS]:
        names = (exact_name(tiles, variant), shape.face_names[number], exact_name(tiles, far))
        exhibits.append([_Piece(variant, np.zeros(3), "", names), _Piece(far, step, tiles.variants[far], names)])
    more = f" (the first {MOST_PAIRS} of {len(pairs)})" if len(pairs) > MOST_PAIRS else ""
    return _lay_out(kit, f"What fits {where}{more}", exhibits)


def current(scene: Scene) -> Collection | None:
    return next((each for each in scene.collection.children if each.get(TITLE)), None)


def pair_shown_by(obj: Object) -> tuple[str, str, str] | None:
    """A tile, its face and the other tile, as the operators take them."""
    pair = obj.get(PAIR)
    return (pair["tile"], pair["face"], pair["other"]) if pair else None


def size_of(obj: Object) -> float:
    return float(np.max(np.array(obj.dimensions if obj.data else 2 * obj.scale)))


def drop_forbidden(kit: Kit) -> None:
    """Takes away the pairs that no longer fit. The rest stay where they are."""

    def still_fits(tile: str, face: str, other: str) -> bool:
        try:
            near, number = kit.face_of(tile, face)
            far = read_variant(kit.tiles, other, kit.tiles.cell_shape.opposite(number))[0]
        except InputError:
            return False
        return is_allowed(kit.tiles, Pair(near, number, far))

    if (home := current(kit.scene)) and home[GENERATOR] == kit.generator.name:
        pairs = {obj: pair_shown_by(obj) for obj in home.objects if ownership.is_ours(obj)}
        ownership.remove([obj for obj, pair in pairs.items() if pair and not still_fits(*pair)])
        ownership.remove_unused()


def clear(scene: Scene) -> None:
    """Anything of the user's that has strayed into the collection stays in the scene, and so does a copy."""
    shown = [obj for obj in scene.objects if obj.get(CAPTION) is not None]
    ours = set(ownership.release_copies(shown))
    homes = [each for each in scene.collection.children_recursive if each.get(TITLE)]
    for home in homes:
        if not ownership.is_ours(home):
            ownership.release(home)
            continue
        for obj in [obj for obj in home.objects if obj not in ours and len(obj.users_collection) == 1]:
            scene.collection.objects.link(obj)
        for child in (child for child in home.children if child.users == 1):
            scene.collection.children.link(child)
        bpy.data.collections.remove(home)
    ownership.remove(list(ours))
    ownership.remove_unused()


def _lay_out(kit: Kit, title: str, exhibits: list[list[_Piece]]) -> Floats:
    space = space_of(kit.generator)
    exhibits = [[_at_lead(kit, space, piece) for piece in pieces] for pieces in exhibits]
    boxes = np.array([_bounds([piece.cell + _box(kit, space, piece.variant) for piece in each]) for each in exhibits])
    pitch = (boxes[:, 1] - boxes[:, 0]).max(axis=0) + _GAP * space.size[0]
    columns = len(exhibits) if len(exhibits) <= 4 else max(4, math.ceil(math.sqrt(len(exhibits) * pitch[1] / pitch[0])))
    rows, places = np.divmod(np.arange(len(exhibits)), columns)
    corners = _free_corner(kit.scene, space) + np.column_stack([places, -1 - rows, 0 * rows]) * pitch
    shifts = corners - boxes[:, 0]
    stamps = Stamps(TileShapes(kit.scene), kit.objects)
    stamps.read(kit.tiles.poses[piece.variant].tile for pieces in exhibits for piece in pieces)
    clear(kit.scene)
    with Batch() as batch:
        home = batch.add(bpy.data.collections.new("WFC Lay-out"), "WFC Lay-out")
        home[TITLE], home[GENERATOR], home.hide_render = title, kit.generator.name, True
        kit.scene.collection.children.link(home)
        for shift, pieces in zip(shifts, exhibits, strict=True):
            for piece in pieces:
                name, box = f"WFC Lay-out {len(home.objects):03}", _box(kit, space, piece.variant)
                obj = batch.add(_copy(kit, name, piece, shift + piece.cell, box, stamps, batch), name)
                home.objects.link(obj)
    return _bounds(list(boxes + shifts[:, None]))


def _copy(kit: Kit, name: str, piece: _Piece, pivot: Floats, box: Floats, stamps: Stamps, batch: Batch) -> Object:
    """What has no mesh, such as air, is shown as the outline of its cells."""
    pose = kit.tiles.poses[piece.variant]
    if stamps.geometry(pose.tile).pieces and not kit.tiles.invisible[piece.variant]:
        mesh, own = stamps.stamp(form := Form(pose.tile, pose.rotation.mirror), batch)
        obj, matrix = bpy.data.objects.new(name, mesh), pose_matrix(pose.rotation, space_of(kit.generator))
        matrix = matrix @ form.matrix @ own
    else:
        obj, matrix = bpy.data.objects.new(name, None), np.diag([*np.ptp(box, axis=0) * 0.48, 1.0])
        obj.empty_display_type, matrix[:3, 3] = "CUBE", box.mean(axis=0)
    obj.matrix_basis = Matrix.Translation(pivot.tolist()) @ Matrix(matrix.tolist())
    obj.hide_render = True
    foot = np.array([box[:, 0].mean(), box[0, 1], box[0, 2]])
    obj[CAPTION], obj[CAPTION_AT] = piece.caption, (foot - matrix[:3, 3]).tolist()
    if piece.pair:
        obj[PAIR] = dict(zip(("tile", "face", "other"), piece.pair, strict=True))
    return obj


def _at_lead(kit: Kit, space: CellSpace, piece: _Piece) -> _Piece:
    """A big tile is placed by the cell of its origin."""
    if (parts := kit.tiles.rules.parts) is None:
        return piece
    variants, steps = parts.siblings(piece.variant)
    return piece._replace(variant=int(variants[0]), cell=piece.cell + space.pivots(steps[:1])[0])


def _box(kit: Kit, space: CellSpace, variant: int) -> Floats:
    """`[2, 3]`: the cells of the variant's tile, about its own cell's pivot."""
    parts, shape = kit.tiles.rules.parts, kit.tiles.cell_shape
    pivots = space.pivots(parts.siblings(variant)[1]) if parts else np.zeros((1, 3))
    return _bounds([pivots]) + _bounds([space.face_corners(shape.top), space.face_corners(shape.bottom)])


def _free_corner(scene: Scene, space: CellSpace) -> Floats:
    """On the -Y side of every grid and every kit."""
    taken = []
    for generator in generators_in(scene):
        tiles = list(tagged_objects(scene, generator))
        taken += [world_corners(generator), np.array([tile.matrix_world.translation for tile in tiles]).reshape(-1, 3)]
        taken += [box + np.array(tile.matrix_world.translation) for tile, box in tile_boxes(tiles).items()]
    corner: Floats = _bounds(taken)[0] - (0, 2 * space.size[0], 0)
    return corner


def _bounds(points: list[Floats]) -> Floats:
    every = np.concatenate(points)
    return np.array([np.nanmin(every, axis=0), np.nanmax(every, axis=0)])
