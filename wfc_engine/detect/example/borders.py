"""What an example shows to the outside. It may end all round, as an island does, or be cut from something larger."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from ...base.arrays import Bools
from ...problem.sockets import Label, Socket, partner
from .faces import Faces
from .gaps import Gaps
from .layout import Layout


class Outside(NamedTuple):
    """The labels that the outside presents. None for the sides of an example that is cut off."""

    sides: set[Label] | None
    top: set[Label]
    bottom: set[Label]
    ground: Label
    """For the bottoms that only ever stand on the example's floor."""


class _Showing(NamedTuple):
    socket: Socket
    known: bool
    """Whether the example also shows such a face against something."""


def close_borders(layout: Layout, faces: Faces, gaps: Gaps) -> Outside:
    """Also settles the faces that are only ever seen from outside."""
    shape, seen, ends = layout.grid.cell_shape, faces.seen_kinds(), faces.merges[True]
    rings, top, bottom = defaultdict[int, list[_Showing]](list), list[_Showing](), list[_Showing]()
    for (cell, side), showing in layout.faces.items():
        if (other := layout.grid.neighbour(cell, side)) is None or gaps.outside[other]:
            face, socket = faces.shown(showing)
            listed = top if side == shape.top else bottom if side == shape.bottom else rings[cell[2]]
            listed.append(_Showing(socket, faces.kind(face) in seen or face.socket is face.before))
    rim = _rim(layout, gaps)
    for gap in gaps.kinds:
        cells, (side_label, end_label) = gaps.cells(gap), (frozenset([label]) for label in gap.own)
        for layer in (cells & rim).any(axis=(0, 1)).nonzero()[0].tolist():
            rings[layer].append(_Showing(side_label, True))
        top += [_Showing(end_label, True)] * bool(cells[..., -1].any())
        bottom += [_Showing(end_label, True)] * bool(cells[..., 0].any())

    air, ground = gaps.kinds[0], ends.fresh(plain=True)
    for each in bottom:
        if not each.known:
            ends.join(each.socket, frozenset([ground]))
    if _all_join(top, air.labels(True), faces, True):
        _settle(top, air.own[True], faces, True)
        top.append(_Showing(frozenset([air.own[True]]), True))
    beyond = {layer: _beyond(ring, air.labels(False), air.own[False], faces) for layer, ring in rings.items()}
    is_closed = None not in beyond.values()
    for layer, label in beyond.items():
        if is_closed and label:
            _settle(rings[layer], label, faces, False)
    round_about = _presented([each for ring in rings.values() for each in ring], faces, False) if is_closed else None
    return Outside(round_about, _presented(top, faces, True), _presented(bottom, faces, True), ground)


def _rim(layout: Layout, gaps: Gaps) -> Bools:
    inside, grid = ~gaps.outside, layout.grid
    rim = ~inside
    for side in range(grid.cell_shape.sides):
        rim |= ~grid.across(inside, side, False)
    return rim


def _beyond(ring: list[_Showing], airy: set[Label], air: Label, faces: Faces) -> Label | None:
    """The one label that a layer shows all round, if there is one."""
    if _all_join(ring, airy, faces, False):
        return air
    first = next(min(partner(each.socket), key=str) for each in ring if each.known)
    return first if _all_join(ring, {first, first.partner()}, faces, False) else None


def _all_join(showing: list[_Showing], labels: set[Label], faces: Faces, vertical: bool) -> bool:
    find = faces.merges[vertical].find
    fitting = {find(label.partner()) for label in labels}
    return all(not fitting.isdisjoint(map(find, each.socket)) for each in showing if each.known)


def _settle(showing: list[_Showing], label: Label, faces: Faces, vertical: bool) -> None:
    for each in showing:
        if not each.known:
            faces.merges[vertical].join(each.socket, frozenset([label]))


def _presented(showing: list[_Showing], faces: Faces, vertical: bool) -> set[Label]:
    return {label.turned(move) for each in showing for label in each.socket for move in faces.merges[vertical].moves}
