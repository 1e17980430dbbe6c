"""The kinds of value and the exit statuses that `wfc` and Blender's command line share."""

from __future__ import annotations

import math
import re
from argparse import ArgumentTypeError
from pathlib import Path

from ..base.errors import GaveUp, Unsatisfiable, WfcError, listing
from ..tiles.piece_tags.values import FLAGS

EXIT_STATUSES = "Exit status: 0 done, 2 bad input or usage, 3 no answer exists, 4 out of time."
_LARGEST = 2**31 - 1
_RANGE = re.compile(r"(-?\d+)(?:(?:\.{2,3}|[-\u2013\u2026])(-?\d+))?")


def exit_status(error: WfcError) -> int:
    return 3 if isinstance(error, Unsatisfiable) else 4 if isinstance(error, GaveUp) else 2


def whole_number(text: str, least: int = -_LARGEST, most: int = _LARGEST) -> int:
    try:
        if least <= int(text) <= most:
            return int(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' is not a whole number from {least:,} to {most:,}")


def positive(text: str) -> int:
    return whole_number(text, least=1)


def number(text: str, least: float, most: float = math.inf) -> float:
    try:
        if math.isfinite(value := float(text.replace(",", "."))) and least <= value <= most:
            return value
    except ValueError:
        pass
    bounds = f"of {least:g} or more" if most > 1e30 else f"from {least:g} to {most:g}"
    raise ArgumentTypeError(f"'{text}' is not a number {bounds}")


def seconds(text: str) -> float:
    try:
        return number(text, 0)
    except ArgumentTypeError:
        raise ArgumentTypeError(f"'{text}' is not a number of seconds, such as 30 or 0.5") from None


def flag(text: str) -> bool:
    if text.strip().lower() not in FLAGS:
        raise ArgumentTypeError(f"'{text}' is neither true nor false")
    return FLAGS[text.strip().lower()]


def three(text: str) -> list[str]:
    """The parts of `20,20,6`, `20 20 6`, `20x20x6` or `(20, 20, 6)`."""
    parts = re.split(r"[\s,;x]+", text.strip("()[] ").lower())
    if len(parts) != 3:
        raise ArgumentTypeError(f"'{text}' must be three values, for x, y and z, as in 20,20,6")
    return parts


def axes(text: str) -> tuple[bool, ...]:
    """Some of the letters, as in `xy`, or a flag for each."""
    if set(text.lower()) <= set("xyz, "):
        return tuple(axis in text.lower() for axis in "xyz")
    try:
        return tuple(map(flag, three(text)))
    except ArgumentTypeError:
        raise ArgumentTypeError(f"'{text}' must be some of the letters x, y and z") from None


def seed_ranges(text: str) -> list[range]:
    ranges = []
    for part in "".join(text.split()).split(","):
        match = _RANGE.fullmatch(part)
        if not match:
            raise ArgumentTypeError(f"'{text}' must be seeds or ranges of them, as in 1..100 or 3,7,20..29")
        first, last = whole_number(match[1]), whole_number(match[2] or match[1])
        if last < first:
            raise ArgumentTypeError(f"'{part}' runs backwards. Write {last}..{first}")
        ranges.append(range(first, last + 1))
    return ranges


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip()):
        raise ArgumentTypeError(f"'{text}' must be a setting, = and a value, as in mirror=true")
    return name.strip().lower().replace("-", "_"), value


def file_ending(text: str, *suffixes: str) -> Path:
    if Path(text).suffix.lower() not in suffixes:
        raise ArgumentTypeError(f"'{text}' must end in {listing(suffixes, most=20, last='or')}")
    return Path(text).expanduser()
