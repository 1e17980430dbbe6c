"""Reads a tile set from any file that can hold one."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

import numpy as np

from ..base.arrays import Ints
from ..base.errors import InputError
from ..samples.patterns import turn_windows
from ..tiles.tileset import TileSet
from .files import blamed_on, read_bytes, read_text
from .png import read_pixels
from .tilesets import TileSetFile, read_tile_set
from .xml_tile_sets import read_xml_tile_set

TILE_SET_SUFFIXES = (".json", ".xml")


def read_tiles(path: str | PathLike[str], subset: str = "") -> TileSet:
    """From a JSON tile set, or from the original WFC's XML, which may have subsets."""
    with blamed_on(Path(path)):
        return stated_in(Path(path), subset)[0].compiled()


def stated_in(path: Path, subset: str = "") -> tuple[TileSetFile, dict[str, Path]]:
    """With each drawn tile's picture, if they are all there."""
    if path.suffix.lower() == ".xml":
        stated, pictures = read_xml_tile_set(path, subset)
        return stated, pictures if all(map(Path.is_file, pictures.values())) else {}
    if subset.strip():
        raise InputError("Only an .xml tile set has subsets. Leave the subset out.")
    return read_tile_set(read_text(path)), {}


def variant_pictures(tiles: TileSet, paths: dict[str, Path]) -> Ints:
    """`[variant, x, y, 4]`"""
    drawn: dict[str, Ints] = {}
    for tile, path in paths.items():
        with blamed_on(path):
            drawn[tile] = read_pixels(read_bytes(path))
            if drawn[tile].shape[:2] != (side := len(next(iter(drawn.values()))), side):
                raise InputError(f"The pictures of a tile set are squares of one size. Make this one {side} x {side}.")
    return np.array([turn_windows(drawn[pose.tile][None], pose.rotation)[0] for pose in tiles.poses])
