"""A street corner in voxels, from which the overlapping model learns a town."""

from __future__ import annotations

import numpy as np

from wfc_engine import Border
from wfc_engine.base.arrays import Ints
from wfc_engine.base.colours import colour_of, to_linear
from wfc_engine.interface import mesh_voxels

from .kit import Example, Model, Paint, Piece

_VOXEL = 0.5
_VERGE = Border(tiles="air, Lawn, Pavement, Street")
_COLOURS = {
    "Lawn": "#7fb356",
    "Street": "#5d6470",
    "Pavement": "#c9c4b8",
    "Plaster": "#f1e3c6",
    "Brick": "#b9654a",
    "Window": "#4d7fa8",
    "Red Roof": "#cf4f38",
    "Slate Roof": "#4f5f7d",
    "Trunk": "#75503a",
    "Leaves": "#3f8a48",
    "Pond": "#4fa8d6",
}
LAWN, STREET, PAVEMENT, PLASTER, BRICK, WINDOW, RED_ROOF, SLATE_ROOF, TRUNK, LEAVES, POND = range(len(_COLOURS))


def example() -> Example:
    voxels = _street_corner()
    points, corners, values = mesh_voxels(voxels)
    paints = [Paint(name, tuple(to_linear(np.array(colour_of(code)[:3])).tolist())) for name, code in _COLOURS.items()]
    faces = list(map(tuple, corners.tolist()))
    model = Model(
        list(map(tuple, (points * _VOXEL).tolist())), faces, [paints[n] for n in values], [False] * len(faces)
    )
    return Example(
        "Voxel Town",
        pieces=[Piece("Street Corner", {}, model)],
        settings={"source": "MESH", "size": (60, 60, 12), "cell_size": (_VOXEL,) * 3, "ground": True, "seed": 3},
        borders={"+z": Border(tiles="air"), **dict.fromkeys(("-x", "+x", "-y", "+y"), _VERGE)},
        sample={"resolution": len(voxels), "periodic": (True, True, False)},
    )


def _street_corner() -> Ints:
    """Little is left open, since the town is as empty as its sample."""
    voxels = np.full((28, 28, 11), -1)
    voxels[:, :, 0] = PAVEMENT
    voxels[4:, 4:, 0] = LAWN
    voxels[1:3, :, 0] = voxels[:, 1:3, 0] = STREET
    for x, y, storeys, wall, roof in (
        (5, 5, 2, PLASTER, RED_ROOF),
        (13, 5, 1, PLASTER, RED_ROOF),
        (20, 20, 3, BRICK, SLATE_ROOF),
        (5, 13, 2, BRICK, SLATE_ROOF),
        (5, 21, 1, BRICK, SLATE_ROOF),
        (20, 5, 2, PLASTER, RED_ROOF),
    ):
        _house(voxels, x, y, 7 if storeys > 1 else 5, 7 if y != 21 else 5, storeys, wall, roof)
    for x, y in ((14, 14), (18, 14), (22, 14), (26, 14), (14, 18), (14, 22), (14, 26), (18, 18)):
        voxels[x, y, 1:3] = TRUNK
        voxels[x - 1 : x + 2, y - 1 : y + 2, 3:5] = voxels[x, y, 5] = LEAVES
    voxels[21:27, 16:18, 0] = POND
    return voxels


def _house(voxels: Ints, x: int, y: int, width: int, depth: int, storeys: int, wall: int, roof: int) -> None:
    eaves = 1 + 2 * storeys
    body = voxels[x : x + width, y : y + depth, 1:eaves]
    body[...] = wall
    body[1::2, [0, -1], 1::2] = body[[0, -1], 1::2, 1::2] = WINDOW
    for rise in range(3):
        voxels[x + rise : x + width - rise, y + rise : y + depth - rise, eaves + rise] = roof
