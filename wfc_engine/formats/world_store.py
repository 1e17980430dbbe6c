"""A region of a world as a Zarr (version 2) array: a folder with one zlib file for each finished chunk."""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ..base.arrays import Ints
from ..base.errors import InputError, listing
from ..base.limits import MAX_CELLS, require_at_most
from ..grid.grid import Grid
from .documents import parsed, require_format
from .files import blamed_on, read_bytes, read_text, require_writable, whole

_FORMAT, _VERSION = "wfc-world", 1
_MOST_CHUNKS = 2**24
_DIFFERENCES = {
    "release": "another release",
    "seed": "another seed",
    "shape": "a region of another size",
    "corner": "a region with another corner",
}


@dataclass(frozen=True)
class Contents:
    release: str
    fingerprint: str
    seed: int
    cell: str
    corner: list[int]
    shape: list[int]
    chunk_side: int
    variants: list[str]

    @property
    def dtype(self) -> str:
        return "<i2" if len(self.variants) < 2**15 else "<i4"

    def packed(self, cells: Ints) -> bytes:
        """A chunk's file. Zarr pads those at the far edges."""
        padded = np.full((self.chunk_side, self.chunk_side, self.shape[2]), -1, dtype=self.dtype)
        padded[: cells.shape[0], : cells.shape[1]] = cells
        return zlib.compress(padded.tobytes(), 1)

    def region_of(self, chunk: tuple[int, int]) -> tuple[list[int], list[int]]:
        """Its corner in the world, and its size."""
        starts = [at * self.chunk_side for at in chunk]
        size = [min(self.chunk_side, length - start) for length, start in zip(self.shape, starts, strict=False)]
        return [first + start for first, start in zip(self.corner, starts, strict=True)], size


class WorldStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        with blamed_on(path):
            if not (path / ".zattrs").is_file():
                raise InputError("It is no store of a world. Name a folder that `wfc world` wrote, or a new one.")
            self.contents = _read_contents(parsed(read_text(path / ".zattrs")))

    @staticmethod
    def for_writing(path: Path, contents: Contents) -> WorldStore:
        """A new one, or one that was begun with the same contents."""
        counts = [-(-length // contents.chunk_side) for length in contents.shape[:2]]
        require_at_most(math.prod(counts), _MOST_CHUNKS, "chunks", "Write the region in parts.")
        if not path.exists() or (path.is_dir() and all(each.name.startswith(".wfc-") for each in path.iterdir())):
            require_writable(path / ".zattrs")
            _write_json(path / ".zattrs", {"format": _FORMAT, "version": _VERSION, **asdict(contents)})
        store = WorldStore(path)
        if store.contents != contents:
            kinds = [text for name, text in _DIFFERENCES.items() if vars(store.contents)[name] != vars(contents)[name]]
            what = listing(kinds) or "other rules, borders, anchors or noise"
            raise InputError(f"{path} was begun with {what}. Give --out another name, or delete it.")
        array: dict[str, Any] = {
            "shape": contents.shape,
            "chunks": [contents.chunk_side] * 2 + contents.shape[2:],
            "order": "C",
        }
        array |= {"dtype": contents.dtype, "compressor": {"id": "zlib", "level": 1}, "filters": None}
        _write_json(path / ".zarray", {"zarr_format": 2, "fill_value": -1, **array})
        return store

    def chunks(self) -> Iterator[tuple[int, int]]:
        x, y = (range(-(-length // self.contents.chunk_side)) for length in self.contents.shape[:2])
        return product(x, y)

    def has(self, chunk: tuple[int, int]) -> bool:
        file = self._file(chunk)
        return file.is_file() and file.stat().st_size > 0

    def write(self, chunk: tuple[int, int], packed: bytes) -> None:
        with whole(self._file(chunk)) as draft:
            draft.write_bytes(packed)

    def region(self, corner: Sequence[int], size: Sequence[int]) -> Ints:
        """`[x, y, z]`, from a corner in the world's own coordinates."""
        held, side = self.contents, self.contents.chunk_side
        cells = np.empty(Grid((*size, held.shape[2])).shape, dtype=np.int32)
        start = np.subtract(corner, held.corner)
        end = start + size
        if start.min() < 0 or (end > held.shape[:2]).any():
            has = f"{held.shape[0]:,} x {held.shape[1]:,} columns from {tuple(held.corner)}"
            raise InputError(f"{self.path} holds {has}. Ask for a region inside that.")
        for chunk in product(*map(range, (start // side).tolist(), (-(-end // side)).tolist())):
            first = np.multiply(chunk, side)
            low, high = np.maximum(first, start), np.minimum(first + side, end)
            part = self._read((chunk[0], chunk[1]))[tuple(map(slice, low - first, high - first))]
            cells[tuple(map(slice, low - start, high - start))] = part
        if not 0 <= cells.min() <= cells.max() < len(held.variants):
            raise InputError(f"{self.path} holds numbers that are no tile's. Delete it, and write it again.")
        return cells

    def _read(self, chunk: tuple[int, int]) -> Ints:
        held, file = self.contents, self._file(chunk)
        shape = (held.chunk_side, held.chunk_side, held.shape[2])
        with blamed_on(file):
            if not self.has(chunk):
                raise InputError("That chunk is not written yet. Run `wfc world` again to complete the store.")
            packed = read_bytes(file)
            try:
                data = zlib.decompressobj().decompress(packed, 4 * math.prod(shape) + 4)
                return np.frombuffer(data, held.dtype).reshape(shape)
            except (zlib.error, ValueError):
                raise InputError("It is damaged. Delete that file, and run `wfc world` again.") from None

    def _file(self, chunk: tuple[int, int]) -> Path:
        return self.path / f"{chunk[0]}.{chunk[1]}.0"


def _read_contents(document: Any) -> Contents:
    damaged = InputError("Its .zattrs is not that of a world. Name a folder that `wfc world` wrote, or a new one.")
    if not isinstance(document, dict):
        raise damaged
    require_format(document, _FORMAT, _VERSION, "a folder that `wfc world` wrote")
    try:
        held = Contents(**{name: document[name] for name in Contents.__annotations__})
        numbers = [*held.shape, held.chunk_side, *held.corner, held.seed]
    except (KeyError, TypeError):
        raise damaged from None
    if (len(held.shape), len(held.corner), set(map(type, numbers))) != (3, 2, {int}) or min(numbers[:4]) < 1:
        raise damaged
    if not isinstance(held.variants, list) or set(map(type, held.variants)) != {str}:
        raise damaged
    require_at_most(held.chunk_side**2 * held.shape[2], MAX_CELLS, "cells in a chunk", "Write the store again.")
    return held


def _write_json(path: Path, document: dict[str, Any]) -> None:
    with whole(path) as draft:
        draft.write_text(json.dumps(document, indent=1), encoding="utf-8")
