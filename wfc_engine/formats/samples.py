"""Reads samples from any file that can hold them."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from ..base.errors import InputError
from ..samples.sample import Sample
from .csv_maps import read_table
from .files import blamed_on, read_bytes, read_text
from .png import read_png
from .vox import read_vox


def read_samples(path: str | PathLike[str]) -> list[Sample]:
    """From a .vox, .png or .csv file. Only a .vox can hold more than one."""
    file = Path(path)
    with blamed_on(file):
        match file.suffix.lower():
            case ".vox":
                return read_vox(read_bytes(file))
            case ".png":
                return [read_png(read_bytes(file))]
            case ".csv" | ".tsv" | ".txt":
                return [read_table(read_text(file))]
        raise InputError("A sample is a .vox, .png or .csv file, and a tile set a .json file. Save it as one of those.")
