"""Tells a kit's floors, walls, doorways, doors, pillars and stairs by their shapes, with their names as evidence."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...geometry.rays import seen_from_above
from ...levels.walls.flight import measure_flight
from ...levels.walls.junction import measure_junction
from ...levels.walls.seats import Seated
from ...levels.walls.slab import measure_slab
from ...levels.walls.wall import Wall, measure_wall
from ..measure.pieces import Piece
from ..tagging import Written
from ..words import words_of
from . import vocabulary as words
from .module import Module, is_slab, size_of
from .vocabulary import material_of, says

Verdict = Written | str | None
"""A piece's tags, or why it is set aside, or None if it is no part of the building."""
ACCENT_WEIGHT = 0.2


class Structure:
    def __init__(self, pieces: Sequence[Piece], module: Module) -> None:
        self.module = module
        plain = [
            piece
            for piece in pieces
            if says(piece.name, words.WALL) and not says(piece.name, words.DOORWAY | words.DOOR)
        ]
        self.has_panels = module.is_named and not any(size_of(piece)[2] > 0.85 * module.height for piece in plain)
        """Whether its walls are half a storey high, and stand one on another."""
        self.walls = {piece: measure_wall(_seated(piece)) for piece in pieces if self._may_be_wall(piece)}
        straight = [wall for wall in self.walls.values() if self._has_length(wall, 1) and wall.stands != "block"]
        self.thickness = float(np.median([wall.thickness for wall in straight] or [module.length]))
        self.openings = [wall.opening for wall in self.walls.values() if wall.opening and wall.is_doorway]
        self.names_floors = any(says(piece.name, words.FLOOR) and is_slab(piece, module.length) for piece in pieces)

    def verdict(self, piece: Piece) -> Verdict:
        tests = (self._stairs, self._leaf, self._wall, self._slab, self._pillar)
        return next((verdict for test in tests if (verdict := test(piece)) is not None), None)

    def _may_be_wall(self, piece: Piece) -> bool:
        long, short, height = size_of(piece)
        tall = 0.85 < height / self.module.height < 1.15
        if says(piece.name, words.WALL) or not self.module.is_named:
            is_panel = self.has_panels and abs(2 * height / self.module.height - 1) < 0.05
            return bool((tall or is_panel) and long > 0.2 * self.module.length and not says(piece.name, words.HUNG))
        fills = tall and abs(long / self.module.length - 1) < 0.06
        if self.module.blocks:
            return bool(fills and short > 0.9 * long and says(piece.name, words.FILLER | words.DOOR | words.DOORWAY))
        return bool(fills and says(piece.name, words.DOOR | words.WINDOW | words.DOORWAY))

    def _has_length(self, wall: Wall, cells: float) -> bool:
        return abs(wall.length / self.module.length / cells - 1) < 0.06

    def _stairs(self, piece: Piece) -> Verdict:
        long, short, height = size_of(piece) / self.module.length
        is_named = says(piece.name, words.STAIRS)
        if not is_named and (self.module.is_named or min(short, height) < 0.45):
            return None
        if measure_flight(_seated(piece)) is None:
            return "Stairs that do not climb in one straight flight" if is_named else None
        return {"wfc_role": "stairs"} if long < 3.2 and short > 0.25 else "Stairs that are too large or too narrow"

    def _leaf(self, piece: Piece) -> Verdict:
        long, short, height = size_of(piece)
        if piece in self.walls and long > 0.9 * self.module.length:
            return None
        if short > 0.55 * long or not 0.4 < height / self.module.height < 1.15 or long > self.module.length:
            return None
        if says(piece.name, words.DOOR | words.DOORWAY) and not says(piece.name, ["doors"]):
            is_frame = measure_wall(_seated(piece)).cover < 0.4 and not says(piece.name, ("bars", "gate", "portcullis"))
            return "A door frame with no wall round it" if is_frame else {"wfc_role": "door", **_family(piece)}
        fills = (0.9 < long / hole.width < 1.2 and 0.9 < height / hole.top < 1.1 for hole in self.openings)
        return {"wfc_role": "door"} if not (self.module.is_named and _has_a_name(piece)) and any(fills) else None

    def _wall(self, piece: Piece) -> Verdict:
        if (wall := self.walls.get(piece)) is None:
            return "A wall that is not a storey high" if self._is_low_wall(piece) else None
        verdict = self._block(piece, wall) if self.module.blocks else self._thin(piece, wall)
        if isinstance(verdict, str):
            return verdict if self.module.is_named and not says(piece.name, words.PILLAR | words.LIGHT) else None
        return {**verdict, **({} if self.module.blocks else _family(piece))}

    def _is_low_wall(self, piece: Piece) -> bool:
        long, _, _ = size_of(piece)
        return (
            says(piece.name, words.WALL)
            and not says(piece.name, words.HUNG | words.LIGHT)
            and long > 0.45 * self.module.length
        )

    def _block(self, piece: Piece, wall: Wall) -> Written | str:
        if wall.stands != "block" or not self._has_length(wall, 1) or says(piece.name, words.ODD_WALL):
            return "A wall that does not fill its cell"
        if wall.is_doorway:
            return {"wfc_role": "doorway"}
        is_full = wall.cover > 0.85 and np.isfinite(wall.piece.view(2, 1, 8)).mean() > 0.9
        return {"wfc_role": "wall"} if is_full else "A wall with a gap in it"

    def _thin(self, piece: Piece, wall: Wall) -> Written | str:
        if junction := measure_junction(_seated(piece), self.thickness):
            if any(arm and abs(2 * arm / self.module.length - 1) > 0.1 for arm in junction.arms):
                return "A corner whose arms are not half a cell long"
            is_closed = all(np.isfinite(junction.piece.view(axis, 1)).mean() > 0.88 for axis in (0, 1))
            is_square = np.isfinite(seen_from_above(junction.piece.surface, (0, 0))[0])
            return {"wfc_role": "wall"} if is_closed and is_square else "A corner that is cut off, or has a gap in it"
        is_half = self._has_length(wall, 0.5)
        if wall.stands == "edge" and wall.piece.size[1] > self.thickness + 0.3 * self.module.length:
            return "A wall with a part that juts far out"
        if wall.stands == "block" or wall.thickness > 2 * self.thickness or not (is_half or self._has_length(wall, 1)):
            return "A wall that is neither a cell long nor half of one"
        if is_half and says(piece.name, ("end", "endcap", "cap")) and wall.cover > 0.8:
            return {"wfc_role": "wall", "wfc_trim": "end"}
        if wall.is_doorway and not is_half:
            return {"wfc_role": "doorway", **({"wfc_weight": 0.3} if wall.cover < 0.4 else {})}
        if not wall.is_whole or (wall.cover < 0.9 and not wall.opening) or (is_half and wall.opening):
            return "A wall that does not close its side"
        if says(piece.name, words.DOOR | {"doorway"}):
            return "Its door cannot be opened, since it is one piece with the wall"
        if wall.opening or says(piece.name, words.WINDOW):
            return {"wfc_role": "window", **({"wfc_rooms": "ruin"} if says(piece.name, ["broken"]) else {})}
        return {"wfc_role": "wall"}

    def _slab(self, piece: Piece) -> Verdict:
        is_ceiling, is_floor = says(piece.name, words.CEILING), says(piece.name, words.FLOOR)
        long, _, _ = size_of(piece)
        if not is_slab(piece, self.module.length):
            is_part = (
                is_ceiling or words_of(piece.name)[:1] in [(word,) for word in words.FLOOR]
            ) and long > 0.45 * self.module.length
            return "A floor or a roof that is not flat and square, or does not divide the cell" if is_part else None
        if not (is_ceiling or is_floor) and (self.names_floors or long < 0.45 * self.module.length):
            return None
        slab = measure_slab(_seated(piece))
        if slab.cover < 0.97 or slab.bump > 0.08 * self.module.height:
            return "A floor with a hole or an obstacle in it" if is_floor or is_ceiling else None
        trim = _trim(piece)
        if is_ceiling and not is_floor:
            return "A ceiling that continues a pattern" if trim else {"wfc_role": "ceiling"}
        tags = {"wfc_role": "floor", **_family(piece), **({"wfc_trim": trim} if trim else {})}
        return tags | ({"wfc_rooms": uses} if (uses := words.FLOOR_USES.get(material_of(piece.name))) else {})

    def _pillar(self, piece: Piece) -> Verdict:
        long, _, height = size_of(piece)
        is_named = says(piece.name, words.PILLAR)
        slender = long < (0.6 if is_named else 0.4) * min(height, self.module.length) and (
            is_named or not self.module.is_named
        )
        return {"wfc_role": "pillar"} if slender and 0.9 < height / self.module.height < 1.2 else None


def weigh_accents(found: dict[Piece, Written]) -> None:
    """In each family the plain pieces set the tone, and the others are accents."""
    sorts: dict[tuple[str, str, float], list[Piece]] = {}
    for piece, tags in found.items():
        role, (long, short, _) = tags["wfc_role"], size_of(piece)
        is_straight = role == "wall" and short < 0.55 * long
        if (role in ("floor", "pillar", "ceiling") or is_straight) and "wfc_trim" not in tags:
            sorts.setdefault((role, tags.get("wfc_family", ""), float(f"{long:.2g}") * is_straight), []).append(piece)
    for (role, _, _), alike in sorts.items():
        plain = sorted(alike, key=lambda piece: len(piece.surface))
        plain = [piece for piece in plain if not says(piece.name, words.ACCENT)] or plain
        plain = plain if role == "floor" else plain[:1]
        for piece in alike:
            # A family with many plain floors is to be little commoner for it.
            found[piece]["wfc_weight"] = round(max(0.5, 2 / max(2, len(plain))), 2) if piece in plain else ACCENT_WEIGHT


def _has_a_name(piece: Piece) -> bool:
    return any(word.isalpha() and word not in words.PREFIXES for word in words_of(piece.name))


def _seated(piece: Piece) -> Seated:
    return Seated.of(piece.name, piece.surface)


def _family(piece: Piece) -> Written:
    return {"wfc_family": material} if (material := material_of(piece.name)) else {}


def _trim(piece: Piece) -> str:
    if says(piece.name, ["corner"]):
        return "inner" if says(piece.name, ("inner", "inside")) else "corner"
    return "side" if says(piece.name, ("side", "sides", "edge", "border")) else ""
