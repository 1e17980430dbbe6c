"""Small kits of floors and walls, one for each way in which walls stand. Lengths and origins are awkward on purpose."""

from wfc_engine.detect.detection import Request
from wfc_engine.detect.levels import detect_level
from wfc_engine.detect.measure.pieces import Piece
from wfc_engine.geometry.surface import Surface
from wfc_engine.grid.cell_space import CellSpace
from wfc_engine.levels.rooms.level import Rooms
from wfc_engine.pieces.piece_set import PieceSet

from .box_kits import PALETTE, box, joined, moved


def wall(ys, length=2.5, height=2.4, hole=None):
    """`hole` is half its width, its sill and its lintel."""
    if hole is None:
        return box((-length / 2, length / 2), ys, (0, height))
    half, sill, lintel = hole
    sides = [box((-length / 2, -half), ys, (0, height)), box((half, length / 2), ys, (0, height))]
    return joined(*sides, box((-half, half), ys, (lintel, height)), *[box((-half, half), ys, (0, sill))] * bool(sill))


def front_of(surface):
    """Only the faces that look towards -Y."""
    facing = surface.normals[:, 1] < 0
    return Surface(surface.triangles[facing], surface.paints[facing])


def stairs(width, run, rise, steps=8):
    return joined(
        *(box((0, width), (run * n / steps, run * (n + 1) / steps), (0, rise * (n + 1) / steps)) for n in range(steps))
    )


def furniture(storey=2.4):
    table = joined(box((-0.7, 0.7), (-0.4, 0.4), (0.62, 0.7)), box((-0.1, 0.1), (-0.1, 0.1), (0, 0.62)))
    pieces = {
        "barrel": box((-0.3, 0.3), (-0.3, 0.3), (0, 0.8)),
        "crate": box((0, 0.7), (0, 0.7), (0, 0.7)),
        "chest": box((-0.4, 0.4), (-0.25, 0.25), (0, 0.5)),
        "bed": joined(box((-0.4, 0.4), (-0.8, 0.8), (0, 0.4)), box((-0.4, 0.4), (-0.9, -0.8), (0, 0.8))),
        "table": table,
        "stool": box((-0.2, 0.2), (-0.2, 0.2), (0, 0.4)),
        "bottle": box((-0.05, 0.05), (-0.05, 0.05), (0, 0.25)),
        "banner": box((-0.3, 0.3), (-0.02, 0.02), (-0.9, 0)),
    }
    return {name: moved(each, scale=storey / 2.4) for name, each in pieces.items()}


def on_edges():
    """With corner pieces and no half wall, floors of two sizes, and a doorway that was left turned."""
    ys = (-0.15, 0.15)
    post, arm = box(ys, ys, (0, 2.4)), box((0.15, 1.25), ys, (0, 2.4))
    return furniture() | {
        "wall": wall(ys),
        "wall_wood": joined(wall(ys), box((-0.2, 0.2), (-0.18, 0.18), (0.5, 0.6))),
        "wall_corner": joined(post, arm, moved(arm, degrees=90)),
        "wall_tee": joined(post, *(moved(arm, degrees=each) for each in (0, 90, 180))),
        "wall_doorway": moved(wall(ys, hole=(0.55, 0, 1.9)), (1, 2, 0), degrees=90),
        "wall_window": wall(ys, hole=(0.4, 1, 1.8)),
        "door": box((0, 1.1), (-0.04, 0.04), (0, 1.9)),
        "pillar": box((-0.25, 0.25), (-0.25, 0.25), (0, 2.4)),
        "floor": box((0, 2.5), (0, 2.5), (-0.2, 0)),
        "floor_wood_small": box((0, 1.25), (0, 1.25), (-0.2, 0)),
        "stairs": moved(stairs(2, 2.5, 2.4), degrees=270),
    }


def inside_cells():
    """Thin walls against the cell's -X side, with nothing for their corners."""
    walls = {"wall": None, "wallDoorway": (0.55, 0, 1.9), "wallWindow": (0.4, 1, 1.8)}
    pieces = {name: moved(wall((-1.25, -1.1), hole=hole), degrees=90) for name, hole in walls.items()}
    return furniture() | pieces | {"floor": box((-1.25, 1.25), (-1.25, 1.25), (0, 0.05)), "stairs": stairs(1, 3.6, 2.4)}


def skins():
    """Walls with one face, two floors long, whose doorway comes in two halves. The stairs are a third of a storey."""
    bare = front_of(wall((0, 0.1), hole=(0.55, 0, 1.9)))
    lining = [box((x, x + 0.05), (-0.02, 0.6), (0, 1.9)) for x in (-0.55, 0.5)]
    return furniture() | {
        "Wall": front_of(wall((0, 0.1))),
        "Door_Wall_A": joined(bare, *lining),
        "Door_Wall_B": bare,
        "Column": box((-0.2, 0.2), (-0.2, 0.2), (0, 2.4)),
        "FloorTile": box((-0.625, 0.625), (-0.625, 0.625), (0, 0.04)),
        "RoofTile": box((-0.625, 0.625), (-0.625, 0.625), (0, 0.03)),
        "Staircase": moved(stairs(2.2, 1.6, 0.8, 4), (0, -1.6, -0.8)),
    }


def blocks():
    """Walls that fill the cell. One has a single finished side."""
    core, stud = box((-0.45, 0.45), (-0.45, 0.45), (0, 1)), box((-0.1, 0.1), (-0.5, -0.45), (0.2, 0.5))
    bare = box((-0.5, 0.5), (-0.45, 0.5), (0, 1))
    return furniture(1) | {
        "wall": joined(
            core, *(moved(joined(stud, box((0.45, 0.5), (0.45, 0.5), (0, 1))), degrees=90 * n) for n in range(4))
        ),
        "wall-face": joined(bare, stud),
        "wall-opening": wall((-0.5, 0.5), 1, 1, (0.35, 0, 0.75)),
        "floor": box((-0.5, 0.5), (-0.5, 0.5), (-0.01, 0)),
        "stairs": stairs(1, 1, 0.9),
    }


KITS = {"edge": on_edges, "inside": inside_cells, "skin": skins, "block": blocks}


def detected(surfaces, level="AUTO", own=None):
    pieces = [Piece(name, surface, (own or {}).get(name, {})) for name, surface in surfaces.items()]
    return detect_level(Request(pieces, PALETTE, level))


def level_of(surfaces, own=None, **options):
    found = detected(surfaces, "ROOMS", own)
    tags = {name: {**tags, **(own or {}).get(name, {})} for name, tags in found.tags.items()}
    space = CellSpace((1, 1, 1), "square", found.cell.size, "BOTTOM")
    return Rooms(PieceSet(tags, space, surfaces=surfaces, palette=PALETTE), Rooms.Options(**options))
