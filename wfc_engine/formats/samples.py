"""Reads samples from any file that can hold them."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from ..base.errors import InputError
from ..samples.sample import Sample
from .csv_maps import read_table
from .files import blamed_on, read_bytes, read_text
from .png import read_png
from .tmx import read_tmx
from .vox import read_vox


def read_samples(path: str | PathLike[str], colours: int | None = None) -> list[Sample]:
    """From a .vox, .png, .csv or .tmx file. Only a .vox can hold more than one. A picture is reduced to `colours`."""
    file = Path(path)
    with blamed_on(file):
        match file.suffix.lower():
            case ".vox":
                return read_vox(read_bytes(file))
            case ".png":
                return [read_png(read_bytes(file), colours)]
            case ".tmx":
                return [read_tmx(read_text(file), file.parent)]
            case ".csv" | ".tsv" | ".txt":
                return [read_table(read_text(file))]
        raise InputError("A sample is a .vox, .png, .csv or .tmx file, and a tile set .json or .xml. Save it as one.")
