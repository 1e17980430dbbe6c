"""Stacks every column from the ground up: a base, storeys, and a top, a cap or a roof."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance
from ...tiles.piece_tags.blocks import COVERS
from .choosing import Chooser, Sight, Spots
from .columns import Columns, beside
from .links import Link, find_links
from .outlines import cut_outlines, roof_sights
from .parts import STEPS
from .setting import Setter

_AT_FOOT = {"base": 0.0, "storey": 0.0, "middle": 12.0, "top": 40.0}
_ABOVE = {"middle": 0.0, "storey": 0.0, "base": 9.0, "top": 40.0}
_AT_TOP = {"top": 0.0, "storey": 5.0, "middle": 5.0, "base": 5.0}
"""What each kind of storey costs in each place, on the scale of the sides' costs. A top with a rim too many is
better than a bare storey, which would leave a pit in a deck."""
_PITCHED, _SPIRED = 0.5, 0.85
"""The shares of the narrow buildings and of the lone towers that get a pitched roof, where that is a choice."""
_LOFTY = 4
"""A building of more storeys has a flat roof."""


class Laid(NamedTuple):
    """Parts that have been set down."""

    parts: Ints
    cells: Ints
    heights: Floats
    sights: Ints


class Structure:
    def __init__(self, chooser: Chooser, columns: Columns, named: Ints, setter: Setter, seed: int) -> None:
        """`named[x, y, z]` is the part that the user has asked for, or -1."""
        self.chooser, self.columns, self.named, self.setter, self.seed = chooser, columns, named, setter, seed
        self.families = chooser.families
        used = [part for part in chooser.parts if part.weight]
        self.stacks = {part.stack for part in used}
        self.grounded = not self.stacks.isdisjoint(COVERS)
        """Buildings stand on the ground. Blocks that need no cover are the ground themselves."""
        faces = {face for part in used if part.stack == "top" for face in part.faces}
        kinds = self.stacks | (faces & {"stairs"}) | ({"gate"} if "door" in faces else set())
        # Between buildings a bridge would end at a parapet or a roof.
        self.links = find_links(columns, kinds - {"bridge"} if self.grounded else kinds, self.grounded, seed)
        self.linked = np.zeros(columns.heights.shape, np.bool_)
        """`[x, y]`: the columns that a link starts or ends in."""
        for link in self.links:
            for x, y in np.array([link.x, link.y]) + STEPS[link.side] * np.arange(-1, link.length + 2)[:, None]:
                self.linked[max(x, 0) : x + 1, max(y, 0) : y + 1] = True
        self.ramped = np.zeros_like(self.linked)
        """`[x, y]`: the columns that a ramp stands on."""
        for link in self.links:
            self.ramped[link.x, link.y] |= link.kind == "ramp"
        shares = np.arange(columns.solid.shape[2] + 1) / max(int(columns.heights.max()), 3)
        self.family = np.ceil(shares.clip(0, 1) ** 2 * len(self.families) - 1.2).clip(0, None).astype(np.intp)
        """For each height of a top. Later families lie higher, as snow does. The first has most of the range."""
        self.cuts, self.cut_from = cut_outlines(chooser, columns, self.grounded, self.linked, seed)
        self.levels = np.zeros(columns.heights.shape)
        """`[x, y]`: how high each column has been built, in cell widths."""
        self.laid: list[Laid] = []

    def build(self) -> None:
        solid = np.pad(self.columns.solid, ((0, 0), (0, 0), (0, 1)))
        for z in range(int(self.columns.heights.max())):
            self._layer(z, solid[:, :, z], solid[:, :, z] & ~solid[:, :, z + 1])
            # An overhang starts where the storeys beside it end, bands and all.
            going_on = solid[:, :, z] & solid[:, :, z + 1]
            level = np.median(self.levels[going_on]) if going_on.any() else (z + 1) * self.setter.storey
            self.levels[~solid[:, :, z] & (self.columns.heights > z)] = level
        for link in self.links:
            if link.kind == "ramp":
                self._ramp(link)

    def _layer(self, z: int, solid: Bools, last: Bools) -> None:
        storey = self.setter.storey
        sights = self._sights(z, solid, last)
        topped = last & ("top" in self.stacks)
        if self.grounded:
            # A tower takes a cover instead, be it square or round. A wall between two towers is no tower.
            lone = ~np.isin(
                sights,
                (Sight.LEVEL, Sight.DOOR, Sight.STAIRS) if z else (Sight.LEVEL, Sight.DOOR, Sight.STAIRS, Sight.WALL),
            ).any(axis=2)
            topped &= ~lone & (self.cut_from > z)
        else:
            # Turf shows where the block above has a corner cut off. But beneath a block or a ramp, its lip would
            # stick out of a cliff.
            topped |= solid & (self.cut_from == z + 1) & (self.columns.around.min(axis=2) > z)
            topped &= ~self.ramped
        # Storeys that are taller than their cell would leave the plan behind.
        due = solid & ((self.levels < (z + 0.65) * storey) | (self.named[:, :, z] >= 0))
        picks = np.full(solid.shape, -1)
        for where, stacks in ((due & topped, _AT_TOP), (due & ~topped, _ABOVE if z else _AT_FOOT)):
            own = z == 0 or not self.grounded
            picks[where] = self.chooser.choose(self._spots(where, z, sights, own), stacks, self.seed)[0]
        picks = np.where(self.named[:, :, z] >= 0, self.named[:, :, z], picks)
        self._lay(picks, z, sights)
        bare = (picks < 0) | (self.chooser.stacks[picks] != "top")
        if z == 0:
            banded = solid & bare & ~topped & (self.levels < 1.1 * storey)
            self._lay(self._picks(banded, z, sights, "band")[0], z, sights)
        self._cover(z, last & bare & ~(topped & due), sights)

    def _cover(self, z: int, where: Bools, sights: Ints) -> None:
        """A building is pitched only if every column of it has a roof that suits."""
        terraces = self.columns.terraces
        sights = np.where(sights > Sight.AIR, Sight.AIR, sights)
        roofs, costs = self._picks(where, z, roof_sights(self.columns, sights, self.seed), "roof")
        caps = self._picks(where, z, sights, "cap")[0]
        unsuited = np.isin(terraces, terraces[where & (costs > 1)])
        share = np.where(self.columns.areas == 1, _SPIRED, _PITCHED if z < _LOFTY else 0)
        wanted = chance(self.seed, "pitched", self.columns.styles[..., None]) < share
        self._lay(np.where((wanted & ~unsuited) | (caps < 0), roofs, caps), z, sights)

    def _sights(self, z: int, solid: Bools, last: Bools) -> Ints:
        """`[x, y, side]`"""
        columns = self.columns
        open_air = Sight.STREET if z == 0 and self.grounded else Sight.AIR
        sights = np.where(beside(columns.yards, False) & (z == 0) & self.grounded, Sight.YARD, open_air)
        sights = np.where(
            beside(solid, False), np.where(beside(last, False) & last[..., None], Sight.LEVEL, Sight.WALL), sights
        )
        if z == 0:
            self._front_doors(sights, solid)
            for link in self.links:
                if link.kind in ("gate", "stairs"):
                    sights[link.x, link.y, link.side] = Sight.DOOR if link.kind == "gate" else Sight.STAIRS
        return sights

    def _front_doors(self, sights: Ints, solid: Bools) -> None:
        """One for each building, where the kit's ground floors have doors."""
        if any(part.stack == "base" and "door" in part.faces for part in self.chooser.parts):
            spots = np.argwhere((sights == Sight.STREET) & solid[..., None])
            spots = spots[np.argsort(chance(self.seed, "door", spots))]
            first = np.unique(self.columns.terraces[spots[:, 0], spots[:, 1]], return_index=True)[1]
            sights[tuple(spots[first].T)] = Sight.DOOR

    def _spots(self, where: Bools, z: int, sights: Ints, own: bool = False) -> Spots:
        """With `own`, each cell has its own taste. Else a building has one, and like towers one for each storey."""
        columns, lone = self.columns, self.columns.areas == 1
        keys = np.stack([columns.styles, np.where(lone, z, -1), np.full_like(columns.styles, -1)], -1)
        if own:
            cells = np.concatenate([columns.places, np.full((*where.shape, 1), z)], axis=2)
            keys = np.where(lone[..., None] & self.grounded, keys, cells)
        cuts = self.cuts * (self.cut_from <= z)[..., None]
        return Spots(sights[where], cuts[where], np.full(where.sum(), self.family[z + 1]), keys[where])

    def _picks(self, where: Bools, z: int, sights: Ints, stack: str) -> tuple[Ints, Floats]:
        picks, costs = np.full(where.shape, -1), np.zeros(where.shape)
        picks[where], costs[where] = self.chooser.choose(self._spots(where, z, sights), {stack: 0.0}, self.seed)
        return picks, costs

    def _lay(self, picks: Ints, z: int, sights: Ints) -> None:
        where = picks >= 0
        cells = np.column_stack([np.argwhere(where), np.full(where.sum(), z)])
        laid = Laid(picks[where], cells, self.levels[where], sights[where])
        for number in np.unique(laid.parts):
            same = laid.parts == number
            self.setter.put(self.chooser.parts[number], cells[same], laid.heights[same])
        self.laid.append(laid)
        self.levels[where] += self.chooser.decks[laid.parts]

    def _ramp(self, link: Link) -> None:
        sights = np.roll([Sight.RIDGE, Sight.GABLE, Sight.EAVES, Sight.GABLE], link.side)[None]
        cell = np.array([[link.x, link.y, self.columns.heights[link.x, link.y]]])
        spot = Spots(sights, np.zeros((1, 4)), self.family[cell[:, 2]], cell)
        if (number := self.chooser.choose(spot, {"ramp": 0.0}, self.seed)[0][0]) >= 0:
            self.setter.put(self.chooser.parts[number], cell, self.levels[link.x, link.y])
