"""Lays floors, ceilings and stairs."""

from __future__ import annotations

from functools import cache
from itertools import product

from ...base.arrays import Cell
from ..walls.seats import STEPS, Seated
from ..walls.slab import Slab, facing_down
from .floor_plan import OPEN, STAIRS, WELL, Stairs
from .kit import HAIR
from .masks import step
from .stock import Label, Stock
from .storeys import Storeys

_MOST_PARTS = 4
"""Along a cell's side. Smaller slabs are stretched."""
_ACCENTS = 0.3
"""The greatest share of a floor that is accents."""
_WEAR = {"ruin": 3, "store": 2, "corridor": 1.5, "shrine": 0.3, "vault": 0.5}
"""What that share is multiplied by."""


def lay_floors(storeys: Storeys) -> None:
    kit, use, draws = storeys.kit, storeys.plan.use, storeys.draws("floor", 4)
    mains = kit.floors.where(lambda _, tags: not tags.trim).main()

    @cache
    def set_of(main: Slab, purpose: str) -> tuple[Stock[Slab], dict[str, Slab]]:
        family = kit.floors.where(lambda _, tags: tags.family == kit.floors.label(main).family)
        accents = family.where(lambda slab, tags: not tags.trim and slab not in mains).for_use(purpose)
        trims = {
            tags.trim: slab
            for slab, tags in family.items
            if tags.trim and abs(slab.width - main.width) < 0.01 * kit.cell
        }
        return accents, trims

    @cache
    def plain_like(main: Slab, accent: Slab) -> Slab:
        """What fills the rest of a cell, round a small accent."""
        small = mains.of_family(kit.floors.label(main).family).where(
            lambda slab, _: abs(slab.width / accent.width - 1) < 0.01
        )
        return main if main in small else small.pick(0) if small else accent

    for room in storeys.rooms:
        accents, trims = set_of(room.floor, room.use)
        share = min(_ACCENTS, sum(tags.weight for _, tags in accents.items) / kit.floors.label(room.floor).weight)
        share *= _WEAR.get(room.use, 1) * (2 if kit.blocks else 1)  # their cells are small
        for cell in room.cells:
            if use[cell] == WELL or (kit.blocks and storeys.plan.door[cell] >= 0 and not storeys.thresholds[cell]):
                continue
            odd, which, where, turn = draws[cell[0]][cell[1]][cell[2]]
            asked = kit.floors.named(storeys.asked[cell]) if cell in storeys.asked else None
            main = asked.pick(0) if asked else room.floor
            accent = accents.pick(which) if odd < share and not asked else None
            plain = plain_like(main, accent) if accent else main
            count = _parts(storeys, plain.piece)
            for number, part in enumerate(product(range(count), repeat=2)):
                slab, facing = (accent, int(4 * turn)) if accent and number == int(where * count**2) else (plain, 0)
                if (
                    trims
                    and count > 1
                    and not asked
                    and (trim := _trim(storeys, cell, part, count))
                    and trim[0] in trims
                ):
                    slab, facing = trims[trim[0]], trim[1]
                _lay(storeys, slab.piece, "floor", cell, part, count, 0, facing)


def _parts(storeys: Storeys, piece: Seated) -> int:
    return min(_MOST_PARTS, max(1, round(storeys.kit.cell / piece.size[0])))


@cache
def _outer_sides(part: tuple[int, ...], count: int) -> list[int]:
    ends = part[1] == count - 1, part[0] == count - 1, not part[1], not part[0]
    return [side for side, is_end in enumerate(ends) if is_end]


def _trim(storeys: Storeys, cell: Cell, part: tuple[int, ...], count: int) -> tuple[str, int] | None:
    """The sort of trim that a part of a cell needs, and its turn."""
    sides = _outer_sides(part, count)
    walled = [side for side in sides if storeys.ways[side][cell] != OPEN]
    if len(walled) == 1:
        return "side", walled[0]
    if len(sides) < 2:
        return None
    first = 3 if sides == [0, 3] else sides[0]
    if walled:
        return "corner", first
    return ("inner", first) if storeys.ways[(first + 1) % 4][step(cell, first)] != OPEN else None


def _lay(
    storeys: Storeys, piece: Seated, role: str, cell: Cell, part: tuple[int, ...], count: int, z: float, turn: int
) -> None:
    """Between two skins a wall is hollow, so there the slab stops at the wall's foot."""
    kit = storeys.kit
    pitch = kit.cell / count
    middle, size = [(each + 0.5) * pitch - kit.cell / 2 for each in part], [pitch, pitch]
    for side in _outer_sides(part, count) if kit.skins else ():
        if storeys.ways[side][cell] != OPEN and (role == "ceiling" or side not in storeys.thresholds[cell]):
            inset = min(kit.foot, kit.offset) - HAIR * kit.height
            middle[1 - side % 2] -= sum(STEPS[side]) * inset / 2
            size[1 - side % 2] -= inset
    width, depth = size[:: -1 if turn % 2 else 1]
    storeys.site.add(
        piece, role, cell, (middle[0], middle[1], z), turn, (width / piece.size[0], depth / piece.size[1], 1)
    )


def hang_ceilings(storeys: Storeys) -> None:
    """Under another storey they are always hung, if the kit has its own, or if its floors have no underside."""
    kit, draws = storeys.kit, storeys.draws("ceiling", 2)
    stock = kit.ceilings or Stock(
        [(facing_down(max(kit.floors.items, key=lambda item: (item[1].weight, item[0].width))[0].piece), Label())]
    )
    mains = stock.main()
    accents = stock.where(lambda piece, _: piece not in mains)
    for room in storeys.rooms:
        main = mains.pick(storeys.dice("ceiling", room.cells[0])())
        count = _parts(storeys, main)
        for cell in (cell for cell in room.cells if _needs_ceiling(storeys, cell)):
            which, where = draws[cell[0]][cell[1]][cell[2]]
            for number, part in enumerate(product(range(count), repeat=2)):
                odd = accents and number == int(where * 2 * count**2)
                piece = accents.pick(which) if odd else main
                _lay(storeys, piece, "ceiling", cell, part, count, kit.height * (1 - 4 * HAIR) + kit.underside, 0)


def _needs_ceiling(storeys: Storeys, cell: Cell) -> bool:
    plan = storeys.plan
    if plan.use[cell] == STAIRS or (plan.blocks and plan.door[cell] >= 0 and storeys.kit.doorways):
        return False
    above = step(cell, 0, 0, up=1)
    return storeys.options.ceilings or bool(storeys.kit.lines_floors and plan.holds(above) and plan.use[above])


def lay_stairs(storeys: Storeys, stairs: Stairs) -> None:
    """A short flight is repeated, and all are scaled to meet both floors and both walls."""
    kit, flight = storeys.kit, storeys.kit.flight
    count, (x, y) = max(1, round(kit.height / flight.rise)), STEPS[stairs.side]
    run, rise = stairs.run * kit.cell / count, kit.height / count
    for number in range(count):
        # Stringers overlap from one flight to the next.
        width = kit.cell - kit.foot - 2 * HAIR * kit.height * (1 + number % 2)
        scale = width / flight.piece.size[0], run / flight.run, rise / flight.rise
        along = number * run - kit.cell / 2 + HAIR * kit.height
        at = x * along, y * along, kit.lift + number * rise - HAIR * kit.height / 2
        storeys.site.add(flight.piece, "stairs", stairs.first, at, stairs.side, scale)
