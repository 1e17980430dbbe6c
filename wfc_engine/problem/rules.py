"""The table that every model compiles to, and all that the solver knows of tiles."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Bools, Floats, Ints, frozen
from ..base.errors import InputError
from ..base.limits import MAX_VARIANTS, require_at_most
from ..grid.cell_shape import CellShape
from ..rotation.group import Rotation
from ..rotation.tile_rotation import TileRotation
from .big_tiles import Parts
from .sockets import Socket

FEW_VARIANTS = 64
"""Up to here, merging variants that follow the same rules gains nothing."""


class TileSetLike(Protocol):
    """What a constraint asks of the tile set behind some rules."""

    @property
    def rotation(self) -> TileRotation: ...

    def select(self, names: str) -> Bools: ...

    def turned(self, rotation: Rotation) -> Ints: ...


@dataclass(frozen=True, eq=False)
class Labels:
    """What the variants stand for. The search needs none of it: it serves explanations and constraints."""

    names: Sequence[str]
    tiles: Sequence[str]
    """The tile that each variant is drawn from."""
    cell_shape: CellShape | None = None
    sockets: Sequence[tuple[Socket, ...]] | None = None
    """For each variant, the socket on each face. One inside a big tile is empty."""
    learned: bool = False
    """Whether the pairs come from samples, so that the sockets do not explain them."""
    parts: Parts | None = None
    """How the variants make up big tiles, if there are any."""
    tile_set: TileSetLike | None = None


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Rules:
    """`allowed[axis, a, b]`: variant b may sit one step along +axis from a. `weights[a]`: how often a is chosen.

    Variants that follow the same rules are one *kind*, and `table` is `allowed` for kinds.
    """

    table: Bools
    kind_of: Ints
    weights: Floats
    labels: Labels | None

    def __init__(self, allowed: ArrayLike, weights: ArrayLike | None = None) -> None:
        table = _read_table(allowed)
        checked = _read_weights(weights, table.shape[1])
        kind_of, firsts = _kinds(table)
        table = table.take(firsts, axis=1).take(firsts, axis=2) if len(firsts) < len(kind_of) else table.copy()
        vars(self).update(table=frozen(table), kind_of=kind_of, weights=checked, labels=None)

    @classmethod
    def of_kinds(cls, table: Bools, kind_of: Ints, weights: ArrayLike) -> Rules:
        """Rules for variants whose kinds are known, without the full table ever being made."""
        rules = cls(table)
        return rules.changed(kind_of=frozen(rules.kind_of[kind_of]), weights=_read_weights(weights, len(kind_of)))

    def changed(self, **values: object) -> Rules:
        """A copy with other weights or labels, which shares the table."""
        rules = object.__new__(Rules)
        vars(rules).update(vars(self), **values)
        return rules

    @property
    def cell_shape(self) -> CellShape | None:
        """None for a bare table, which suits any grid with as many axes."""
        return self.labels.cell_shape if self.labels else None

    @property
    def sockets(self) -> Sequence[tuple[Socket, ...]] | None:
        """Those that the table was made from."""
        return self.labels.sockets if self.labels and not self.labels.learned else None

    @property
    def parts(self) -> Parts | None:
        return self.labels.parts if self.labels else None

    @cached_property
    def leads(self) -> Bools | None:
        """With big tiles: the variants that count as a placed tile, which is one part of each big one."""
        return frozen(self.parts.lead == np.arange(len(self))) if self.parts else None

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def allowed(self) -> Bools:
        return frozen(self.table.take(self.kind_of, axis=1).take(self.kind_of, axis=2))

    def across(self, shape: CellShape, face: int) -> Bools:
        """`[a, b]`, for kinds: b may sit across that face of a."""
        axis, forward = shape.axis_of(face)
        table: Bools = self.table[axis]
        return table if forward else table.T

    def name(self, variant: int) -> str:
        return f"variant {variant}" if self.labels is None else self.labels.names[variant]

    def tile(self, variant: int) -> str:
        return self.name(variant) if self.labels is None else self.labels.tiles[variant]


def number_distinct(keys: Iterable[Hashable]) -> tuple[Ints, Ints]:
    """A number for each key, the same for equal keys; and where each number first occurs."""
    numbers: dict[Hashable, int] = {}
    labels = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
    return labels, np.unique(labels, return_index=True)[1]


def require_few_kinds(count: int) -> None:
    require_at_most(count, MAX_VARIANTS, "variants", "Use fewer tiles or turns, or declare symmetries.")


def _kinds(table: Bools) -> tuple[Ints, Ints]:
    count = table.shape[1]
    if count <= FEW_VARIANTS:
        return frozen(np.arange(count)), np.arange(count)
    labels = np.zeros(count, dtype=np.intp)
    for rows in (*table, *table.transpose(0, 2, 1)):
        packed = map(bytes, np.packbits(rows, axis=1))
        labels, firsts = number_distinct(zip(labels.tolist(), packed, strict=True))
        require_few_kinds(len(firsts))
        if len(firsts) == count:
            break
    return frozen(labels), firsts


def _read_table(allowed: ArrayLike) -> Bools:
    try:
        table = np.asarray(allowed)
    except ValueError:
        raise InputError("'allowed' must be a bool array [axes, variants, variants]; its rows differ.") from None
    if table.ndim != 3 or not 2 <= len(table) <= 4 or table.shape[1] != table.shape[2] or not table.size:
        raise InputError(
            f"'allowed' must have the shape (3, variants, variants), with 4 axes for hexagons, not {table.shape}."
        )
    if table.dtype.kind not in "biuf" or (table.dtype.kind == "f" and np.isnan(table).any()):
        raise InputError("'allowed' must hold only True and False.")
    return table.astype(np.bool_, copy=False)


def _read_weights(weights: ArrayLike | None, count: int) -> Floats:
    try:
        values = np.ones(count) if weights is None else np.array(weights, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError("'weights' must hold only numbers.") from None
    if values.shape != (count,):
        raise InputError(f"'weights' needs one number for each of the {count} variants, not the shape {values.shape}.")
    for variant in np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[:1]:
        raise InputError(f"Variant {variant} has the weight {values[variant]}. Use a finite number of 0 or more.")
    if not values.any():
        raise InputError("Every weight is 0, so nothing can be chosen. Give at least one tile a weight above 0.")
    return frozen(values)
