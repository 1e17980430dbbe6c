"""What the constraints on paths have in common: which tiles are walked on, what a step needs, and what is linked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np

from ...base.arrays import Bools, Cell, Ints, to_bits
from ...base.errors import InputError, did_you_mean, listing
from ...grid.grid import Grid
from ...problem.rules import Rules
from ...problem.sockets import socket_words
from ..arguments import Tiles, cell_number, read_cells, select, tidied_tiles, tile_words
from ..board import Board
from ..constraint import BuiltIn, filled_board
from ..enforcer import ANY, Enforcer
from ..proposal import Proposal
from .network import Network
from .routes import nearest_two

PORTS = "ports"
"""In place of a socket's label: any open side of a geomorph."""
_OPEN_PORTS = re.compile(r"ports_0*1[01]*")


@dataclass(frozen=True)
class Walking(BuiltIn):
    title: ClassVar[str]

    tiles: Tiles | None = None
    _: KW_ONLY
    sockets: str = ""
    stairs: Tiles | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.sockets, str):
            raise InputError(f"'sockets' is a line of labels, such as 'road, bridge', not {self.sockets!r}.")
        vars(self).update(tiles=tidied_tiles(self.tiles), stairs=tidied_tiles(self.stairs))

    def __str__(self) -> str:
        return f"{self.title} ({'; '.join(filter(None, self._words())) or 'no tiles'})"

    def _words(self) -> list[str]:
        return [tile_words(self.tiles), self.sockets.strip() and f"by {self.sockets.strip()}"]

    def _also_walkable(self, board: Board) -> Bools:
        return np.zeros(len(board.rules), dtype=np.bool_)

    def _network(self, board: Board, on_ground: Bools | None = None) -> Network:
        rules, shape = board.rules, board.grid.cell_shape
        labels = [re.split("[<>!]", label)[0] for word in socket_words(self.sockets) for label in word.split("|")]
        doors = _doors(rules, labels) if labels else np.ones((len(shape.faces), len(rules)), dtype=np.bool_)
        walkable = doors.any(axis=0) if labels and self.tiles is None else select(board, self.tiles)
        walkable = walkable | self._also_walkable(board)
        if self.stairs is not None:
            doors[shape.top], doors[shape.bottom] = select(board, self.stairs), True
            walkable |= doors[shape.top]
        if rules.parts is not None:
            doors |= [rules.parts.goes_on(shape.step(face)) for face in shape.faces]
            walkable = (np.bincount(rules.parts.lead, walkable, len(rules)) > 0)[rules.parts.lead]
        return Network(board, walkable, doors, on_ground)


@dataclass(frozen=True, kw_only=True)
class Linking(Walking):
    """With neither `between` nor `cells`, every walkable cell is a *place* that has to be linked."""

    between: Tiles | None = None
    cells: Sequence[Cell] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(between=tidied_tiles(self.between), cells=read_cells(self.cells))

    def _words(self) -> list[str]:
        places = [*filter(None, [tile_words(self.between)]), *self.cells]
        return [*super()._words(), f"linking {listing(places)}" if places else ""]

    def _also_walkable(self, board: Board) -> Bools:
        return super()._also_walkable(board) if self.between is None else select(board, self.between)

    def _places(self, board: Board) -> tuple[Network, Bools | None, list[int]]:
        """The arguments of a `PathEnforcer`."""
        chosen = self._also_walkable(board) if self.between is not None or self.cells else None
        return self._network(board), chosen, [cell_number(board, cell) for cell in self.cells]

    def _steps_between_places(self, cells: Ints, rules: Rules, grid: Grid) -> int | None:
        """For the two that are nearest each other. None if no two are linked."""
        enforcer = PathEnforcer(*self._places(filled_board(cells, rules, grid)))
        route = nearest_two(enforcer.network, np.flatnonzero(enforcer.all_places()).tolist(), cells.size)[0]
        return len(route) - 1 if route else None


class PathEnforcer(Enforcer):
    """The places are the cells `pinned`, and those that hold one of `places`: by default, any walkable variant."""

    sees_all = True

    def __init__(self, network: Network, places: Bools | None = None, pinned: Sequence[int] = ()) -> None:
        self.network, self.pinned = network, frozenset(pinned)
        self.all_are_places = places is None
        self.places = network.walkable if places is None else np.append(places, False)
        self.place_bits = to_bits(self.places)
        super().__init__(network.board, (2 * network.kinds + self.places)[:-1])
        self.kind_of: list[int] = [*self.kinds.tolist(), 0]

    def restrict(self) -> Iterable[tuple[Ints, int]]:
        return [(np.array(sorted(self.pinned), dtype=np.intp), self.network.walkable_bits)]

    def is_place(self, cell: int) -> bool:
        kind = self.kind_of[self.board.tiles[cell]]
        return bool(kind & 1 or (kind and cell in self.pinned))

    def all_places(self) -> Bools:
        found: Bools = self.places[self.board.array]
        found[list(self.pinned)] = True
        return found

    def ends(self, proposal: Proposal) -> list[int]:
        """The cells that a proposal has to link: those that are sure to be places, and any named ones on the board."""
        others, may = ~self.place_bits, proposal.repairer.may
        standing = [] if self.all_are_places else np.flatnonzero(self.all_places()).tolist()
        sure = (cell for cell in self.board.inside.tolist() if not may(cell) & others)
        return list(dict.fromkeys([*sorted(self.pinned), *sure, *standing]))

    def likes(self, cell: int) -> int:
        """To keep every step that it has; or, if it is not walked on, to stay so."""
        network, tiles = self.network, self.board.tiles
        own = self.kind_of[tiles[cell]] >> 1
        if not own:
            return ~network.walkable_bits if self.all_are_places else ANY
        liked = network.walkable_bits
        for face, back, others in network.steps:
            if own >> face & self.kind_of[tiles[others[cell]]] >> back + 1 & 1:
                liked &= network.door_bits[face]
        return liked


def _doors(rules: Rules, labels: list[str]) -> Bools:
    """`[face, variant]`: whether its socket has one of the labels."""
    sockets = rules.labels.sockets if rules.labels else None
    if sockets is None:
        raise InputError("These rules have no sockets. Leave the sockets out, and name the tiles to walk on.")
    offered = {
        socket: {PORTS if _OPEN_PORTS.fullmatch(label.name) else label.name for label in socket}
        for socket in {socket for faces in sockets for socket in faces}
    }
    known = sorted({name for names in offered.values() for name in names if not name.startswith("ports_")})
    for label in labels:
        if label not in known:
            hint = did_you_mean(label, known) or f" They have {listing(known, most=10)}."
            raise InputError(f"No tile has the socket '{label}'.{hint}")
    is_door = {socket: not names.isdisjoint(labels) for socket, names in offered.items()}
    return np.array([[is_door[socket] for socket in faces] for faces in sockets]).T.copy()
