"""From an example to tags and settings, from start to finish."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any

import numpy as np

from ...base.errors import InputError, Unsatisfiable, listing
from ...grid.cell_shape import cell_shape
from ...grid.cell_space import CellSpace
from ...grid.grid import Grid
from ...pieces.piece_set import PieceSet
from ...tiles.borders import Border, borders
from ...tiles.editing.pairs import is_allowed
from ...tiles.socket_tags import SOCKET_TAGS
from ...tiles.spans import ONE_CELL, Span
from ...tiles.tags import is_tile
from ..measure.cell_plan import OVERHANG
from ..tagging import Written
from .arrangement import Arrangement, Copy, arrange, with_layer_height
from .layout import Layout
from .props import prop_tags
from .sightings import sightings
from .sockets import teach_sockets
from .terraces import flattened, is_terraced
from .weights import fit_weights

_TRIAL_WIDTH = 12
"""In cells. It is even, as hexagons like it."""


@dataclass(frozen=True)
class Example:
    copies: Sequence[Copy]
    kit: PieceSet
    """Every piece, with its surface, and with the tags that it has now, if any."""
    own: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The tags that the user set, which stay."""
    keep: tuple[bool, bool] = (False, False)
    """For sides, and for tops and bottoms: whether what joins now still does, though the example never shows it."""
    gap_names: Sequence[str] = ("Air", "Inside")
    """What to call the air, and then any other kinds of empty cell."""


@dataclass(frozen=True)
class Lesson:
    tags: dict[str, Written]
    """All of each piece's, and of each new invisible tile's."""
    kit: PieceSet
    """With those tags, and with the turns, mirrors and height of cell that the example has."""
    borders: dict[str, Border]
    layers: int
    arrangement: Arrangement
    notes: list[str]


def learn(example: Example) -> Lesson:
    boxes = {piece: surface.box for piece, surface in example.kit.surfaces.items() if len(surface)}
    space = with_layer_height(example.copies, boxes, example.kit.space)
    props = [piece for piece, tags in example.own.items() if not is_tile(tags)]
    spans = {piece: _spans(piece, example, space) for piece in example.kit.raw}
    arrangement = arrange(example.copies, boxes, space, spans, props)
    notes = []
    if is_terraced(arrangement, example.kit.tags):
        arrangement, space = flattened(arrangement, cell_shape(space.cell)), example.kit.space
        notes.append("The example's terraces were learned as one layer. To have terraces, let Detect set up Land.")
    layout = Layout(arrangement, cell_shape(space.cell))
    tags = _with_roles(example, arrangement)
    kit = _with_poses(replace(example.kit, raw=tags, space=space), arrangement)
    layers = layout.grid.shape[2]
    keep = example.keep[0], example.keep[1] or layers == 1
    spare = (name for n in count(2) if (name := f"Inside {n}") not in (*example.kit.raw, *example.gap_names))
    taught = teach_sockets(layout, kit.tile_set(), example.own, keep, chain(example.gap_names, spare))
    for piece, sockets in taught.tags.items():
        tags[piece] = (tags[piece] if piece not in taught.gaps and piece in tags else {}) | sockets
        tags[piece] |= example.own.get(piece, {})
    lesson = Lesson(tags, replace(kit, raw=tags), taught.borders, layers, arrangement, notes)
    _weigh(lesson, Counter(each.piece for each in arrangement.tiles) + Counter(taught.gaps), example, all(keep))
    lesson.notes.extend(_remarks(lesson, layout))
    return lesson


def _spans(piece: str, example: Example, space: CellSpace) -> list[Span]:
    """The piece's own first. Unless the user set that, a smaller one follows, as for a tile with a tall spire."""
    span = example.kit.tags[piece].span or ONE_CELL
    if not {"wfc_span", *SOCKET_TAGS}.isdisjoint(example.own.get(piece, ())):
        return [span]
    if not example.kit.raw[piece] and example.kit.surfaces.get(piece) and space.cell == "square":
        reach = (example.kit.surfaces[piece].box[1] + space.tile_offset)[:2] / space.size[:2] + 0.5
        span = Span(*np.ceil(reach - OVERHANG).clip(1, 8).astype(int).tolist())
    return [span, span._replace(z=1), ONE_CELL]


def _with_roles(example: Example, arrangement: Arrangement) -> dict[str, Written]:
    """The pieces' tags, with a tile or a prop made of each that is one in the example."""
    tags = {piece: dict(raw) for piece, raw in example.kit.raw.items() if raw}
    changed = prop_tags([arrangement], example.kit.surfaces)
    for piece, span in arrangement.spans.items():
        if not is_tile(tags.get(piece) or {"wfc_tile": 0}) or span != (example.kit.tags[piece].span or ONE_CELL):
            changed[piece] = {"wfc_tile": 1} | ({"wfc_span": " ".join(map(str, span))} if span != ONE_CELL else {})
    for piece, raw in tags.items():
        # A family cannot hold a prop, nor tiles of two sizes.
        if any(other in changed for _, other in example.kit.tags[piece].becomes):
            del raw["wfc_becomes"]
    return {piece: raw | dict(example.own.get(piece, {})) for piece, raw in (tags | changed).items()}


def _with_poses(kit: PieceSet, arrangement: Arrangement) -> PieceSet:
    """With more turns, or with mirrors, if a tile of the example has no variant without them."""
    poses, counts = {(each.piece, each.turn) for each in arrangement.tiles}, cell_shape(kit.space.cell).turn_counts
    for mirror, turns in (
        (kit.mirror, kit.rotations),
        (kit.mirror, counts[-1]),
        (True, kit.rotations),
        (True, counts[-1]),
    ):
        kit = replace(kit, rotations=turns, mirror=mirror)
        rotation = kit.tile_set().rotation
        if all(rotation.variant(*pose) or rotation.treatment(pose[0]) != "generated" for pose in poses):
            break
    return kit


def _weigh(lesson: Lesson, counts: Counter[str], example: Example, keeps_the_rest: bool) -> None:
    """A tile that the example lacks is left out, unless it keeps its sockets: then it is as rare as can be seen."""
    kit = lesson.kit.tile_set()
    heads = {tile: next(iter(kit.rotation.family(tile).poses)) for tile in kit.tags}
    rest = {head: 0.5 for head in heads.values() if keeps_the_rest and not kit.tags[head].invisible}
    shown = Counter(heads[tile] for tile in counts.elements())
    grid = Grid((_TRIAL_WIDTH, _TRIAL_WIDTH, lesson.layers), cell=kit.cell_shape.name)
    try:
        weights = fit_weights(kit, rest | dict(shown), grid, borders(kit, grid, lesson.borders))
    except (Unsatisfiable, InputError):
        weights = rest | dict(shown)
        lesson.notes.append(
            f"The example's joins cannot fill a grid of {_TRIAL_WIDTH} x {_TRIAL_WIDTH}. Show more of them, with room "
            "round what is built, or keep the unseen joins."
        )
    weighed = {heads[tile] for tile in heads if "wfc_weight" in example.own.get(tile, ())}
    for tile, head in heads.items():
        if "wfc_weight" not in example.own.get(tile, ()):
            lesson.tags[tile].pop("wfc_weight", None)
            lesson.tags[tile] |= {"wfc_weight": weights.get(tile, 0)} if tile == head and head not in weighed else {}


def _remarks(lesson: Lesson, layout: Layout) -> list[str]:
    kit = lesson.kit.tile_set()
    notes = []
    if refused := [names for pair, names in sightings(layout, kit) if not is_allowed(kit, pair)]:
        notes.append(
            f"Your own tags keep apart {len(refused):,} of the example's pairs, such as '{refused[0][0]}' and "
            f"'{refused[0][1]}'. Delete those tags to let the example decide."
        )
    if unused := [tile for tile, tags in kit.tags.items() if tags.weight == 0 and not tags.invisible]:
        notes.append(f"Not in the example, and so given a weight of 0: {listing(map(repr, unused), most=3)}.")
    return notes
