"""Writes a result in any of the formats that hold its cells alone."""

from __future__ import annotations

import io
from os import PathLike
from pathlib import Path

import numpy as np

from ..base.arrays import Cell, Ints
from ..base.errors import InputError, listing
from ..samples.model import SampleModel
from ..tiles.tileset import TileSet
from .csv_maps import can_hold, write_table
from .files import require_writable, whole
from .png import pillow, write_png
from .results import variant_colours
from .tmx import write_tmx
from .vox import require_room_in_vox, write_vox

CELL_FORMATS = (".vox", ".png", ".csv", ".tmx", ".npy")


def write_cells(path: str | PathLike[str], cells: Ints, source: SampleModel | TileSet) -> None:
    """As the file's ending says. `source` is the model or the tile set whose numbers the cells hold."""
    require_format_holds(file := Path(path), cells.shape, source)  # type: ignore[arg-type]
    require_writable(file)
    with whole(file) as draft:
        draft.write_bytes(_encoded(file, cells, source))


def require_format_holds(path: Path, shape: Cell, source: SampleModel | TileSet) -> None:
    suffix = path.suffix.lower()
    if suffix not in CELL_FORMATS:
        raise InputError(f"{path} must end in {listing(CELL_FORMATS, last='or')}.")
    if (suffix == ".png" and shape[2] > 1) or (suffix == ".csv" and not can_hold(shape)):
        layers = "one layer" + ", or three or more of several rows" * (suffix == ".csv")
        raise InputError(f"A {suffix} holds {layers}, and the grid has {shape[2]}. Use .vox, .json or .npy.")
    if suffix == ".tmx" and not (isinstance(source, SampleModel) and source.map):
        raise InputError("A .tmx uses the tile sets of the map that was learned from. Give a .tmx as the sample.")
    if suffix == ".png":
        pillow()
    if suffix == ".vox":
        require_room_in_vox(shape)


def _encoded(path: Path, cells: Ints, source: SampleModel | TileSet) -> bytes:
    tiles, model = (source, None) if isinstance(source, TileSet) else (source.tiles, source)
    match path.suffix.lower():
        case ".csv":
            return write_table(cells, tiles.variants)
        case ".tmx" if model and model.map:
            return write_tmx(cells, tiles.variants, model.map, path.parent)
        case ".npy":
            np.save(buffer := io.BytesIO(), cells)
            return buffer.getvalue()
    colours = variant_colours(tiles, model.colours if model else None)
    return (write_png if path.suffix.lower() == ".png" else write_vox)(cells, colours)
