"""The entrances in a geomorph map's sealed border."""

from bpy.types import Object

from ...generator.settings import settings_of
from ...generator.settings.parts import SIDE_ITEMS


def add_entrance(generator: Object, side: str = "", at: int | None = None) -> None:
    """With no `side` it takes one that has the fewest entrances, and with no `at` the middle of it."""
    entrances = settings_of(generator).entrances
    taken = [each.side for each in entrances]
    side = side or min((item[0] for item in SIDE_ITEMS), key=taken.count)
    entrance = entrances.add()
    entrance.side = side
    entrance.at = settings_of(generator).size["YX".index(side[1])] // 2 if at is None else at
