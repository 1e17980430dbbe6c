"""CSV files: one tile's name in each field. The first row is the greatest y, as on a map."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Ints, tally
from ..base.errors import InputError
from ..base.limits import MAX_CELLS, MAX_VARIANTS, require_at_most
from ..base.text import folded
from ..samples.sample import Sample

# A spreadsheet would run such a field as a formula, unless an apostrophe comes first. A negative number is harmless.
_FORMULA = re.compile(r"'*(?:[=+@\t\r]|-(?![0-9]+$))")
_LEAST_LAYERS = 3
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)


def read_table(text: str) -> Sample:
    """An empty field is a hole. Empty rows are passed over, and so are empty columns at either side."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    stated = _SEPARATOR_LINE.match(text)
    separator = stated[1] if stated else max(",;\t|", key=re.sub(r'"[^"]*"', "", text[:65536]).count)
    require_at_most(text.count(separator) + text.count("\n"), 2 * MAX_CELLS, "fields", "Use a smaller sample.")
    reader = csv.reader(
        io.StringIO(text[stated.end() if stated else 0 :]), delimiter=separator, skipinitialspace=True, strict=True
    )
    numbers, rows = {"": -1}, {}
    try:
        for fields in reader:
            row = [numbers.setdefault(_unguarded(field.strip()), len(numbers) - 1) for field in fields]
            require_at_most(len(numbers) - 1, MAX_VARIANTS, "different names", "Each field names one of a few tiles.")
            if max(row, default=-1) >= 0:
                rows[reader.line_num + bool(stated)] = row
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num} cannot be read: {error}. Check its double quotes.") from None
    if not rows:
        raise InputError("It is empty. Write a tile's name in each field.")
    cells = _respelt(_rectangle(rows), list(numbers)[1:])
    _refuse_a_heading(cells, min(rows))
    _refuse_a_stray_stop(cells, list(numbers)[1:], list(rows))
    filled = np.flatnonzero((cells >= 0).any(axis=0))
    _refuse_a_column_of_labels(cells, [filled[0], filled[-1]])
    layers = cells[:, filled[0] : filled[-1] + 1].reshape(_layer_count(list(rows)), -1, filled[-1] + 1 - filled[0])
    return Sample(layers[:, ::-1].T, list(numbers)[1:])


def write_table(cells: Ints, names: Sequence[str]) -> bytes:
    fields = np.array([*(f"'{name}" if _FORMULA.match(name) else name for name in names), ""], dtype=object)
    text = io.StringIO()
    for number, layer in enumerate(fields[cells[:, ::-1].T].tolist()):
        csv.writer(text).writerows([[]] * (number > 0) + layer)
    # Without the mark, Excel misreads anything but ASCII.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def can_hold(shape: Sequence[int]) -> bool:
    """Whether a table of that shape would be read back with its layers."""
    return shape[2] == 1 or (shape[2] >= _LEAST_LAYERS and shape[1] > 1)


def _layer_count(lines: list[int]) -> int:
    """Equal blocks of several rows, with empty lines between, are layers from the bottom up."""
    sizes = np.diff(np.flatnonzero(np.diff(lines, prepend=-1, append=lines[-1] + 2) > 1))
    return len(sizes) if sizes.min() == sizes.max() and can_hold((1, sizes[0], len(sizes))) else 1


def _unguarded(field: str) -> str:
    return field[1:] if field.startswith("'") and _FORMULA.match(field) else field


def _rectangle(rows: dict[int, list[int]]) -> Ints:
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    for line, row in rows.items():
        if len(row) < width or max(row[width:], default=-1) >= 0:
            raise InputError(
                f"Line {line} has {len(row)} field{'s' * (len(row) > 1)}, and most have {width}. Make every row as "
                "long, with an empty field for a hole, and remove any title or note."
            )
    return np.array([row[:width] for row in rows.values()], dtype=np.int32)


def _respelt(cells: Ints, names: list[str]) -> Ints:
    """Names that differ only in case, spacing or Unicode form become the commonest of them."""
    counts = tally(cells, len(names))
    usual: dict[str, int] = {}
    for number in np.argsort(-counts, kind="stable").tolist():
        usual.setdefault(folded(names[number]), number)
    return np.array([*(usual[folded(name)] for name in names), -1], dtype=np.int32).take(cells)


def _refuse_a_heading(cells: Ints, line: int) -> None:
    counts = np.bincount(cells[cells >= 0])
    if (counts[cells[0][cells[0] >= 0]] == 1).all() and counts[counts > 1].sum() > counts.sum() / 2:
        raise InputError(
            f"Line {line} looks like a title or a header, since none of its names comes again. Remove it: every row "
            "is a row of the map. If it is one, use one of its names twice."
        )


def _refuse_a_stray_stop(cells: Ints, names: list[str], lines: list[int]) -> None:
    counts = {folded(name): count for name, count in zip(names, tally(cells, len(names)), strict=True) if count}
    for number, name in enumerate(names):
        meant = folded(name).removesuffix(".")
        if counts[folded(name)] == 1 < counts.get(meant, 0) and meant[-1].isalnum():
            line = lines[np.argwhere(cells == number)[0, 0]]
            raise InputError(f"Line {line} has '{name}', and the rest '{meant}'. Delete the full stop, or rename it.")


def _refuse_a_column_of_labels(cells: Ints, columns: list[int]) -> None:
    """Row numbers, or remarks under a heading. A wall down one side is neither: its first name comes again."""
    counts = np.bincount(cells[cells >= 0])
    for column in columns if len(cells) > 2 and counts[counts > 1].sum() > counts.sum() / 2 else ():
        own = cells[:, column][cells[:, column] >= 0]
        apart = not np.isin(np.delete(cells, column, axis=1), own).any() and columns[1] - columns[0] > 1
        if apart and len(own) > 1 and counts[own[0]] == 1 and (counts[own[-1]] > 1 or (counts[own] == 1).all()):
            raise InputError(
                f"Column {column + 1} looks like labels or remarks, since no other has any of its names. Remove it: "
                "every column is a column of the map. If it is one, use its first name twice."
            )
