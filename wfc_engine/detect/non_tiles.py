"""Which of the pieces that fit a cell are still no tiles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..tiles.spans import ONE_CELL
from .measure.cell_plan import KitCell
from .measure.pieces import Piece, too_large
from .profiles.faces import Face, Kinds, pieces_of

_LARGE_KIT = 10


def sift(faces: Sequence[Face], cell: KitCell, wanted: set[Piece]) -> dict[Piece, str]:
    """Each with its reason. The user's word keeps the `wanted` ones in."""
    kinds, aside = Kinds(faces), {}
    showing: dict[Piece, list[Face]] = {face.piece: [] for face in faces}
    for face in faces:
        if len(face.profile) and (face.is_side or kinds.can_meet(kinds.of(face))):
            showing[face.piece].append(face)
    oversize = _oversize(kinds, showing)
    of_large = {kinds.of(face) for face in faces if not _is_small(face)}
    for piece, own in showing.items():
        if piece in oversize:
            aside[piece] = f"{too_large(piece.surface, cell)}, and fits no tile"
        elif not own:
            aside[piece] = "A prop: it reaches no side of its cell"
        elif of_large and of_large.isdisjoint(map(kinds.of, own)) and _is_stray(own):
            aside[piece] = "A prop: it is small, and fits no tile"
    aside = _misfits(kinds, set(aside), cell.flat) | (_groundless(kinds) if cell.flat else {}) | aside
    aside = {piece: why for piece, why in aside.items() if len(piece.surface)}
    # A kit that stacks needs one air tile, and a flat kit none.
    bare = sorted((piece for piece in showing if not len(piece.surface)), key=lambda piece: piece not in wanted)
    aside |= dict.fromkeys(bare[0 if cell.flat else 1 :], "A helper: an Empty with nothing in it")
    return {piece: why for piece, why in aside.items() if piece not in wanted}


def _is_small(face: Face) -> bool:
    return not len(face.surface) or bool(np.ptp(face.surface.box, axis=0)[:2].max() < 0.5)


def _is_stray(faces: list[Face]) -> bool:
    """A prop stands at its origin, which may be the cell's corner. Posts that stack end neatly at their faces."""
    return faces[0].cell.flat or any(face.outline.through.any() for face in faces if face.is_side)


def _oversize(kinds: Kinds, showing: Mapping[Piece, list[Face]]) -> set[Piece]:
    """A big piece is a tile if half of what it shows fits tiles: small ones, or big ones that do."""
    left = pieces_of(face for face in kinds.matches if face.span != ONE_CELL)
    while True:
        known = {kinds.of(face) for face in kinds.matches if face.piece not in left}
        fits = {piece: [kinds.of(face) in known for face in showing[piece]] for piece in left}
        fitting = {piece for piece, each in fits.items() if 2 * sum(each) >= max(len(each), 1)}
        if not fitting:
            return left
        left -= fitting


def _groundless(kinds: Kinds) -> dict[Piece, str]:
    """Fences, houses and paths that are meant to be put on top of a flat kit's tiles. They fit only one another."""
    open_sided = pieces_of(face for face in kinds.matches if not len(face.profile))
    main, *others = kinds.islands(through_air=False) or [set()]
    if len(main) < _LARGE_KIT or len(main & open_sided) > len(main) / 4:
        return {}
    loose = (piece for island in others if 2 * len(island & open_sided) > len(island) for piece in island)
    return dict.fromkeys(loose, "A prop: it has no ground of its own")


def _misfits(kinds: Kinds, props: set[Piece], flat: bool) -> dict[Piece, str]:
    """In 3D a piece that fits only itself may stand in the air, so it goes only if its whole group is like that."""
    islands = kinds.islands(through_air=False)
    if not islands or len(islands[0]) < _LARGE_KIT:
        return {}
    loners = set().union(*(island for island in islands if len(island) == 1))
    found = dict.fromkeys(loners if flat else (), "None of its sides fits another piece")
    groups: dict[str, list[Piece]] = defaultdict(list)
    for piece in pieces_of(kinds.matches):
        groups[piece.group].append(piece)
    for name, group in groups.items():
        if (
            name
            and 2 < len(group) < len(islands[0]) / 2
            and 2 * len((loners | props).intersection(group)) >= len(group)
        ):
            found |= dict.fromkeys(group, f"A helper: most of '{name}' fits nothing in the kit")
    return found


def cut_off_pieces(kinds: Kinds) -> set[str]:
    """Those that could only ever fill a whole layer by themselves, to the loss of the larger part of the kit."""
    sides = Kinds([face for face in kinds.matches if face.is_side and face.cell.flat])
    islands = sides.islands(through_air=True)
    return {piece.name for island in islands if len(island) < len(islands[0]) for piece in island}
