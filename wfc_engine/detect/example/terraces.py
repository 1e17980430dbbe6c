"""Ground that an example has at several heights, with nothing or with odd filler beneath, is learned from above.

As layers it would teach that ground may float.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ...grid.cell_shape import CellShape
from ...problem.sockets import AIR
from ...tiles.tags import Tags
from .arrangement import Arrangement, Seated

_AFLOAT = 0.25
"""The share of columns that begin above the lowest layer, from which an example is no stack."""


def is_terraced(arrangement: Arrangement, tags: Mapping[str, Tags]) -> bool:
    """Its tiles' shapes show no way to stack, and it does not stand on its lowest layer."""
    ends = (socket for piece in arrangement.spans for socket in (*(tags[piece].top or ()), *(tags[piece].bottom or ())))
    lowest = {tile.cell[:2]: tile.cell[2] for tile in sorted(arrangement.tiles, key=lambda tile: -tile.cell[2])}
    floor = min(lowest.values(), default=0)
    afloat = sum(z > floor for z in lowest.values())
    is_tagged = any(tags[piece].sides for piece in arrangement.spans)
    return is_tagged and all(socket == AIR for socket in ends) and afloat > _AFLOAT * len(lowest)


def flattened(arrangement: Arrangement, shape: CellShape) -> Arrangement:
    """The top of each column, but for the pieces that are only found at a step, such as slopes."""
    tops = {
        tile.cell_of(part)[:2]: tile
        for tile in sorted(arrangement.tiles, key=lambda tile: tile.cell[2])
        for part in arrangement.spans[tile.piece].cells()
    }

    def is_level(x: int, y: int, tile: Seated) -> bool:
        odd = shape.staggered_axis is not None and (x, y)[shape.staggered_axis] % 2 == 1
        around = (tops.get((x + dx, y + dy), tile) for dx, dy in shape.side_steps[odd])
        return all(other.cell[2] == tile.cell[2] for other in around)

    level = {tile.piece for column, tile in tops.items() if is_level(*column, tile)}
    kept = [tile for tile in dict.fromkeys(tops.values()) if tile.piece in level]
    props = {
        piece: [each for each in rests if each.ground.piece in level] for piece, rests in arrangement.props.items()
    }
    return replace(
        arrangement,
        tiles=[tile._replace(cell=(*tile.cell[:2], 0), terrace=tile.cell[2]) for tile in kept],
        spans={piece: span._replace(z=1) for piece, span in arrangement.spans.items() if piece in level},
        props={piece: rests for piece, rests in props.items() if rests},
        doubtful={(x, y, 0) for x, y in (*tops, *(cell[:2] for cell in arrangement.doubtful))},
    )
