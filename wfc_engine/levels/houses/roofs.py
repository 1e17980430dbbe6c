"""Roofs a house: slopes that climb a row at a time, hips or gables at the ends, and valleys where wings meet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .house import House
from .kit import HouseKit, RoofFamily
from .site import Column, Seated, Site, beside
from .wings import Wing, wings_of

_WIDEST_GABLE = 4
_HIPPED, _DORMERS = 0.1, 0.4


class _Part(NamedTuple):
    """What one wing wants in one column."""

    form: str
    side: int
    row: int
    """How many rises it stands above the eaves."""
    gables: tuple[int, ...] = ()
    """The sides on which the roof ends in a wall."""


def build_roofs(site: Site, kit: HouseKit, house: House, gable_wall: Seated, is_tower: bool) -> None:
    if not kit.roofs:
        return
    family = max(kit.roofs, key=lambda each: each.rise) if is_tower else site.pick(kit.roofs, "roof family", *house.key)
    for number, top in enumerate(sorted(set(house.heights.values()), reverse=True)):
        columns = {column for column, height in house.heights.items() if height == top}
        higher = {column for column, height in house.heights.items() if height > top}
        parts: dict[Column, list[_Part]] = defaultdict(list)
        for wing in wings_of(columns, higher, lean_tos=family.closed):
            tower = (wing.length == 1 == wing.width and not wing.joined) or (is_tower and not number)
            wants_hips = tower or wing.width > _WIDEST_GABLE or site.draw("hips", *house.key) < _HIPPED
            hipped = "hip" in family.pieces and (wants_hips or not family.closed)
            for column, part in _parts(wing, hipped):
                parts[column].append(part)
        plain = [column for column, found in parts.items() if [part.form for part in found] == ["slope"]]
        chimney = (
            site.pick(plain, "chimney", *house.key, top)
            if plain and len(columns) >= 4 and is_tower <= number < 2
            else None
        )
        for column, found in parts.items():
            cell = (*column, top - 1)
            for part in _merged(found, family):
                roof = _Roof(site, family, cell, part.row)
                dormer = (
                    column != chimney
                    and column in plain
                    and not (part.row or part.gables)
                    and beside(column, part.side) not in house.heights
                )
                roof.cover(part, dormer and sum(column) % 2 == 0 and site.draw("dormers", *house.key) < 2 * _DORMERS)
                for side in part.gables if part.row else ():
                    site.put(gable_wall, cell, side, (0, 0, 1), (1, 1, part.row * family.rise))
            if column == chimney and (stacks := kit.fixtures.get("chimney")):
                stack = min(stacks, key=lambda piece: piece.size[2])
                foot = (found[0].row + 0.65 - stack.size[1] / 2) * family.rise
                site.put(stack, cell, found[0].side, (0, -0.15, 1 + foot))


def _parts(wing: Wing, hipped: bool) -> Iterator[tuple[Column, _Part]]:
    ahead, right, back, left = ((wing.side + turn) % 4 for turn in range(4))
    for along in range(wing.length):
        ends = {ahead: wing.length - 1 - along} | ({} if wing.joined else {back: along})
        gables = tuple(side for side, steps in ends.items() if not steps and (wing.lean_to or not hipped))
        for across in range(wing.width):
            eaves = {right: wing.width - 1 - across} | ({} if wing.lean_to else {left: across})
            eaves |= ends if hipped and not wing.lean_to else {}
            row = min(eaves.values())
            yield wing.at(along, across), _Part(*_form({side for side in eaves if eaves[side] == row}), row, gables)


def _form(falls: set[int]) -> tuple[str, int]:
    """The piece that falls towards just these sides, and the side that it faces."""
    first = next((side for side in falls if (side - 1) % 4 not in falls), 0)
    if len(falls) == 2 and (first + 2) % 4 in falls:
        return "ridge", (first + 1) % 4
    return ("slope", "hip", "ridge_end", "point")[len(falls) - 1], (first + (len(falls) == 3)) % 4


def _merged(parts: list[_Part], family: RoofFamily) -> list[_Part]:
    """Without those that lie under another. Two slopes at right angles are a valley."""
    top = max(part.row for part in parts)
    parts = list({part[:2]: part for part in parts if part.row == top}.values())
    slopes = {part.side for part in parts if part.form == "slope"}
    parts = [part for part in parts if part.form != "hip" or slopes.isdisjoint({part.side, (part.side + 1) % 4})]
    for side in slopes if "valley" in family.pieces and len(parts) == 2 else ():
        if (side + 1) % 4 in slopes:
            return [_Part("valley", side, top, tuple(each for part in parts for each in part.gables))]
    return parts


class _Roof(NamedTuple):
    site: Site
    family: RoofFamily
    cell: tuple[int, int, int]
    row: int

    def cover(self, part: _Part, dormer: bool) -> None:
        """With the kit's piece of that form, or with slopes and hips of half the size."""
        family, form, side = self.family, part.form, part.side
        if "slope" not in family.pieces:
            self._put("flat", 0)
        elif form == "slope":
            hands = [1 if (each - side) % 4 == 1 else -1 for each in part.gables]
            if len(hands) == 1 and family.verges:
                piece, flip = (
                    (family.verges[hands[0]], 1) if hands[0] in family.verges else (family.verges[-hands[0]], -1)
                )
                self.site.put(piece, self.cell, side, (0, 0, 1 + self.row * family.rise), (flip, 1, 1))
            else:
                self._put("dormer" if dormer and "dormer" in family.pieces else form, side)
        elif form in ("hip", "valley") or (form in family.pieces and not self.row):
            self._put("gable" if form == "ridge" and len(part.gables) == 2 and "gable" in family.pieces else form, side)
        elif form == "ridge" and family.cap:
            self.site.put(family.cap, self.cell, side, (0, 0, 1 + self.row * family.rise))
        elif form == "ridge":
            for turn in (1, 3):
                self._put("slope", side + turn, (0, 0.25), (1, 0.5, 0.5))
        else:
            for turn in range(4):
                is_hip = form == "point" or turn in (0, 3)
                self._put(
                    *(
                        ("hip", side + turn, (0.25, 0.25))
                        if is_hip
                        else ("slope", side + 2 * turn - 1, (0.75 - turn / 2, 0.25))
                    ),
                    (0.5, 0.5, 0.5),
                )

    def _put(
        self, form: str, side: int, shift: tuple[float, float] = (0, 0), scale: tuple[float, ...] = (1, 1, 1)
    ) -> None:
        piece = self.site.pick(self.family.pieces[form], "roof", *self.cell)
        self.site.put(piece, self.cell, side, (*shift, 1 + self.row * self.family.rise), scale)
