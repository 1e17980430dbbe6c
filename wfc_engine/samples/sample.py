"""An example to learn from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Ints, frozen
from ..base.colours import Colour, colour_of, name_of, reduced
from ..base.errors import InputError
from ..grid.grid import Grid

MAX_COLOURS = 256


class TiledMap(NamedTuple):
    cell: str
    attributes: dict[str, str]
    tile_sets: list[str]
    """As XML, with absolute paths."""
    layers: list[str]


class Sample:
    """`cells[x, y, z]` are places in `names`, or the names themselves. -1 or "" is a hole, which teaches nothing.

    `colours` gives a tile a colour that its name does not state.
    """

    def __init__(
        self,
        cells: ArrayLike,
        names: Sequence[str] | None = None,
        periodic: Sequence[bool] | bool = False,
        colours: Mapping[str, Colour] | None = None,
    ) -> None:
        try:
            values = np.asarray(cells)
        except ValueError:
            raise InputError("A sample's rows must all be as long as each other.") from None
        if values.ndim not in (2, 3) or not values.size or values.dtype.kind not in "biuU":
            raise InputError("A sample is a 2D or 3D array of whole numbers or of names, indexed [x, y, z].")
        box = Grid(values.shape, periodic)
        distinct, places = _distinct(values.reshape(box.shape))
        if names is not None and (values.dtype.kind == "U" or int(distinct[-1]) >= len(names)):
            raise InputError(f"A sample with {len(names)} names must hold numbers from -1 to {len(names) - 1}.")
        found = [_name(value, names) for value in distinct]
        self.names = [name for name in dict.fromkeys(found) if name]
        """Only those that occur."""
        if not self.names:
            raise InputError("The sample is all holes. Put some tiles in it.")
        numbers = {name: number for number, name in enumerate(self.names)}
        self.cells = frozen(np.array([numbers.get(name, -1) for name in found], dtype=np.int32)[places])
        self.periodic = box.periodic
        self.map: TiledMap | None = None
        """Where it was read from a Tiled map: what is needed to write another like it."""
        self.colours = {name: (colours or {}).get(name) or colour_of(name) for name in self.names}

    @staticmethod
    def of_pixels(pixels: Ints, colours: int | None = None) -> Sample:
        """From `[x, y, 4]` or `[x, y, z, 4]` bytes of RGBA, reduced to so many `colours`. What is clear is air."""
        pixels = pixels if colours is None else _with_palette(pixels, colours)
        packed = np.ascontiguousarray(pixels, dtype=np.uint8).view("<u4")[..., 0] * (pixels[..., 3] > 0)
        # A glance at some of the pixels turns a photograph away at once.
        for seen in (packed.ravel()[:: 1 + packed.size // 65536], packed):
            distinct = np.unique(seen)
            if len(distinct) > MAX_COLOURS:
                raise InputError(
                    f"It has {'' if seen.size == packed.size else 'at least '}{len(distinct):,} colours, and the limit "
                    f"is {MAX_COLOURS}. Use small pixel art, or reduce its colours: Reduce Colors, or --colours 8."
                )
        names = [name_of(tuple(colour)) for colour in distinct.astype("<u4").view(np.uint8).reshape(-1, 4).tolist()]
        return Sample(distinct.searchsorted(packed), names)

    def wrapped(self, periodic: Sequence[bool] | bool) -> Sample:
        sample = Sample(self.cells, self.names, periodic, self.colours)
        sample.map = self.map
        return sample


def _with_palette(pixels: Ints, count: int) -> Ints:
    if not (isinstance(count, int) and 1 <= count < MAX_COLOURS):
        raise InputError(f"A palette has 1 to {MAX_COLOURS - 1} colours, not {count!r}.")
    solid, result = pixels[..., 3] >= 128, np.zeros(pixels.shape, dtype=np.uint8)
    if solid.any():
        rgb = pixels[solid][:, :3]
        _, places, counts = np.unique(
            (rgb >> 3).astype(np.int32) @ (1024, 32, 1), return_inverse=True, return_counts=True
        )
        means = np.column_stack([np.bincount(places, channel) / counts for channel in rgb.T])
        result[solid] = np.insert(reduced(means, counts.astype(np.float64), count), 3, 255, axis=1)[places]
    return result


def _distinct(values: Ints) -> tuple[list[int | str], Ints]:
    if values.dtype.kind != "U" and -1 <= int(values.min()) <= int(values.max()) < 2**16:
        shifted = values.astype(np.int32) + 1
        present = np.bincount(shifted.ravel()) > 0
        return (np.flatnonzero(present) - 1).tolist(), (np.cumsum(present) - 1)[shifted]
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.tolist(), places.reshape(values.shape)


def _name(value: int | str, names: Sequence[str] | None) -> str:
    if isinstance(value, str):
        return value
    return "" if value < 0 else str(value) if names is None else str(names[value])
