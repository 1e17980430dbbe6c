"""What a sketch asks for, as it is typed: some tiles, or a socket."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.errors import InputError, did_you_mean, listing
from ..base.text import folded
from ..base.work import finish
from ..grid.grid import Grid
from ..pieces.placements import Placed
from ..problem.requirements import Demand, Requirement
from ..problem.rules import Rules
from ..problem.validation import read_candidates
from ..samples.adjacent import AdjacentModel
from ..samples.model import SampleModel
from ..search.setup.prepare import prepare
from ..search.snapshot import options_anywhere
from ..search.wave import CONSISTENT
from ..tiles.names import Names
from ..tiles.tileset import TileSet

_EDGING = 0.7
"""How a region likes a wished tile that cannot fill it, such as a shore. That still meets the wish."""


@dataclass(frozen=True, eq=False)
class Wish:
    likes: Floats
    """`[variant]`: how well each fills a region. 0 for those that are not wished."""
    ends: Bools
    """`[variant, side]`: where a line of the wished tiles, such as a road, runs on into the next cell."""


@dataclass(frozen=True, eq=False)
class Palette:
    """What sketches on one grid can wish for."""

    tiles: TileSet
    grid: Grid
    rules: Rules
    """Over the variants of `tiles`: their own, or those that were learned."""
    given: Sequence[Requirement] = ()
    """The borders, which decide the layers that a tile can stand in."""
    pieces_of: Callable[[int], Sequence[Placed]] = lambda _: ()

    @staticmethod
    def of(tiles: TileSet, model: SampleModel | None, grid: Grid, given: Sequence[Requirement]) -> Palette:
        return Palette(tiles, grid, model.rules if isinstance(model, AdjacentModel) else tiles.rules, tuple(given))

    def wish(self, text: str) -> Wish:
        """A word that is both a tile and a socket wishes for all that has the socket, and likes that tile best."""
        if not text.strip():
            raise InputError(f"It names no tile. Type a wish, such as {self.suggestion()}.")
        on_side = self._sockets.get(folded(text))
        try:
            named = self._named(text)
        except InputError as error:
            if on_side is None:
                hint = did_you_mean(folded(text), self._sockets) or f" The sockets are {listing(self._sockets)}."
                raise InputError(f"{error} Nor is it a socket.{hint}" if self._sockets else str(error)) from None
            named = np.zeros(len(self.rules), dtype=np.bool_)
        likes = named * np.where(self.fillers | ~(named & self.fillers).any(), 1, _EDGING)
        if on_side is None:
            return Wish(likes, self._ends(named))
        share = on_side.mean(axis=1) / on_side.mean(axis=1).max()
        return Wish(np.maximum(likes, (share > 0) * (0.5 + share * (0.4 if named.any() else 0.5))), on_side)

    def suggestion(self, *words: str) -> str:
        """The first of `words` that is a socket or part of a tile's name, as a wish; or else some visible tile."""
        for word in words:
            if word in self._sockets:
                return word
            if any(word in folded(tile) for tile in self.tiles.tags):
                return f"*{word}*"
        shown = [pose.tile for pose, unseen in zip(self.tiles.poses, self.tiles.invisible, strict=True) if not unseen]
        return shown[-1] if shown else self.tiles.variants[0]

    def layer_for(self, wish: Wish, layer: float) -> int:
        """The layer nearest to that one in which the wish can be met. So a road drawn in the air lies on the ground."""
        best = (self._by_layer * wish.likes).max(axis=1)
        possible = np.flatnonzero(best >= best.max() / 2) if best.any() else np.arange(len(best))
        return int(possible[np.abs(possible - layer - 0.01).argmin()])

    @cached_property
    def fillers(self) -> Bools:
        """`[variant]`: those that can fill a plain by themselves, with no stripes, and are no crossing of roads."""
        crossings = [self._sockets[label].all(axis=1) for label in self._lines]
        return np.where(np.any(crossings, axis=0), False, self._alike_all_round)

    @cached_property
    def names(self) -> list[str]:
        """For each variant, its tile. One that a level made of a piece, as in `grass (level 2)`, goes by the piece."""
        return [
            max(
                (each.piece for each in self.pieces_of(variant) if pose.tile.startswith(each.piece)),
                key=len,
                default=pose.tile,
            )
            for variant, pose in enumerate(self.tiles.poses)
        ]

    def line_socket(self, variant: int) -> str:
        """The socket by which the variant runs on, if it is part of a line such as a road. Else empty."""
        return next((label for label in self._lines if self._sockets[label][variant].any()), "")

    @cached_property
    def _alike_all_round(self) -> Bools:
        sides = self.tiles.cell_shape.sides
        repeats = self.rules.table[: sides // 2].diagonal(axis1=1, axis2=2).all(axis=0)[self.rules.kind_of]
        even = [on_side.all(axis=1) | ~on_side.any(axis=1) for on_side in self._sockets.values()]
        flags: Bools = repeats & np.all(even, axis=0)
        return flags

    @cached_property
    def _lines(self) -> list[str]:
        """The sockets at the ends of a straight piece. Its verges lie opposite too, but more plain tiles have those."""
        half, sockets = self.tiles.cell_shape.sides // 2, self._sockets
        plainness = {label: ((on & self._alike_all_round[:, None]).sum(), on.sum()) for label, on in sockets.items()}

        def is_line(label: str, on: Bools) -> bool:
            straights = (on.sum(axis=1) == 2) & (on[:, :half] & on[:, half:]).any(axis=1)
            return any(plainness[other] > plainness[label] and sockets[other][straights].any() for other in sockets)

        return [label for label, on in sockets.items() if is_line(label, on)]

    def _named(self, text: str) -> Bools:
        mentions = Names([*self.tiles.tags, *self.names], self.tiles.cell_shape).read(text)
        named = np.isin(self.names, [each.tile for each in mentions if each.rotation is None])
        for mention in (each for each in mentions if each.tile in self.tiles.tags):
            named[self.tiles.numbers(mention)] = True
        if not named.any():
            raise InputError(f"No tile is named. Use {listing(self.tiles.tags, last='or')}.")
        return named

    def _ends(self, wished: Bools) -> Bools:
        """A line's ends are the sides that no plain ground may touch."""
        rules, shape = self.rules, self.tiles.cell_shape
        plain = rules.kind_of[self.fillers & ~wished]
        if not len(plain):
            plain = rules.kind_of[~wished]
        touches = np.stack([rules.across(shape, side)[:, plain].any(axis=1) for side in range(shape.sides)], axis=1)
        ends: Bools = wished[:, None] & ~touches[rules.kind_of]
        return ends

    @cached_property
    def _sockets(self) -> dict[str, Bools]:
        """For each label, `[variant, side]`: where it is."""
        sides, found = self.tiles.cell_shape.sides, dict[str, Bools]()
        for variant, sockets in enumerate(self.tiles.labels.sockets or ()):
            for side, socket in enumerate(sockets[:sides]):
                for label in sorted(each.name for each in socket):
                    if label not in found:
                        found[label] = np.zeros((len(self.rules), sides), dtype=np.bool_)
                    found[label][variant, side] = True
        return found

    @cached_property
    def _by_layer(self) -> Bools:
        """`[z, variant]`: what the borders and the rules leave somewhere in each layer."""
        grid, count = self.grid, len(self.rules)
        possible = np.ones((grid.shape[2], count), dtype=np.bool_)
        if grid.shape[2] > 1:
            demands = read_candidates([each for each in self.given if isinstance(each, Demand)], self.rules, grid)
            anything = Demand("", grid.inside, possible[0].copy())
            problem = finish(prepare(self.rules, grid, demands, merge=True, lifted=[anything]))
            for z in range(grid.shape[2]) if problem.emptied == CONSISTENT else ():
                options = options_anywhere(problem, grid.inside & (np.arange(grid.shape[2]) == z))
                possible[z] = np.isin(np.arange(count), problem.choices.variants_in(options))
        return possible
