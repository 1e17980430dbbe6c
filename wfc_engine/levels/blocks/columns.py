"""A structure seen from above, as columns: their heights, and the terraces that they make."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Bools, Ints
from ...base.work import finish
from ...constraints.paths.components import flood
from ...grid.atlas import Atlas
from .parts import STEPS


def beside(values: NDArray[Any], outside: float | bool, reach: int = 1) -> NDArray[Any]:
    """`[x, y, ..., side]`: the value some cells away through each side."""
    x, y = values.shape[:2]
    padded = np.pad(values, [(reach, reach)] * 2 + [(0, 0)] * (values.ndim - 2), constant_values=outside)
    return np.stack([padded[i : i + x, j : j + y] for i, j in (STEPS + 1) * reach], axis=-1)


def patches(values: NDArray[Any]) -> Ints:
    """For each place, the flat number of the first of those that it is joined to by equal neighbours."""
    numbers, links = np.arange(values.size).reshape(values.shape), []
    for axis in range(values.ndim):
        each, value = np.moveaxis(numbers, axis, 0), np.moveaxis(values, axis, 0)
        links.append(np.stack([each[:-1], each[1:]])[:, value[:-1] == value[1:]])
    return finish(flood(values.size, np.concatenate(links, axis=1))).reshape(values.shape)


def heights_of(solid: Bools) -> Ints:
    heights: Ints = (solid * np.arange(1, solid.shape[2] + 1)).max(axis=2)
    return heights


def held_up(solid: Bools) -> Bools:
    """With all filled in beneath whatever is not joined to the ground."""
    parts = patches(solid)
    loose = solid & ~np.isin(parts, parts[:, :, 0])
    filled: Bools = solid | np.logical_or.accumulate(loose[:, :, ::-1], axis=2)[:, :, ::-1]
    return filled


@dataclass(frozen=True, eq=False)
class Columns:
    solid: Bools
    """`[x, y, z]`"""
    atlas: Atlas | None = None
    """If they are a mesh's, a terrace runs on from one of its charts to the next."""

    @cached_property
    def heights(self) -> Ints:
        return heights_of(self.solid)

    @cached_property
    def around(self) -> Ints:
        """`[x, y, side]`: the neighbours' heights."""
        return beside(self.heights, 0)

    @cached_property
    def terraces(self) -> Ints:
        """`[x, y]`: one number for each patch of columns of one height, which in a street is one building."""
        own = patches(self.heights)
        if self.atlas is None:
            return own
        ghosts = (self.atlas.faces >= 0) & ~self.atlas.own
        links = np.stack([own[ghosts], own[tuple(self.atlas.homes[self.atlas.faces[ghosts]].T)]])
        return finish(flood(own.size, links))[own]

    @cached_property
    def areas(self) -> Ints:
        """`[x, y]`: the number of columns in each one's terrace."""
        counted = self.terraces[self.atlas.own] if self.atlas else self.terraces.ravel()
        return np.bincount(counted, minlength=self.terraces.size)[self.terraces]

    @cached_property
    def styles(self) -> Ints:
        """`[x, y]`: one number for the columns that are built alike: a terrace, or all lone towers of one height."""
        return np.where(self.areas == 1, self.heights.size + self.heights, self.terraces)

    @cached_property
    def yards(self) -> Bools:
        """`[x, y]`: open ground that is closed in all round."""
        open_ground = patches(np.pad(self.heights > 0, 1))
        enclosed: Bools = (self.heights == 0) & (open_ground[1:-1, 1:-1] != 0)
        return enclosed

    @cached_property
    def places(self) -> Ints:
        """`[x, y, 2]`"""
        return np.moveaxis(np.indices(self.heights.shape), 0, -1)
