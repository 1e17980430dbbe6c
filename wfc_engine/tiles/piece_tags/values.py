"""Readers for the kinds of value that a piece's tags hold. Each raises InputError with the mend."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from ...base.errors import InputError, did_you_mean, listing
from ...base.text import folded
from ..names import read_mention, split_outside_quotes

Readers = dict[str, Callable[[str], Any]]
"""For each tag, what turns its text into a value."""

FLAGS = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(["0", "false", "no", "off"], False)
_DECIMAL = r"[-+]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"({_DECIMAL}) ?(?:to|\.{{2,3}}|[-\u2013\u2014]|,? ) ?({_DECIMAL})")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


def one_of(words: Sequence[str]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if (word := folded(text)) not in words:
            raise InputError(f"'{text}' is not {listing(words, most=30, last='or')}.{did_you_mean(word, words)}")
        return word

    return read


def flag(text: str) -> bool:
    if (word := re.sub(r"[.,]0+$", "", folded(text))) not in FLAGS:
        raise InputError(f"'{text}' is neither on nor off. Use 1 or 0.")
    return FLAGS[word]


def number(
    least: float = -math.inf, most: float = math.inf, whole: bool = False, what: str = ""
) -> Callable[[str], float]:
    """It may have a decimal comma."""

    def read(text: str) -> float:
        plain = folded(text).replace("\u2212", "-").removesuffix(".")
        if _THOUSANDS.fullmatch(plain):
            small, large = float(plain.replace(",", ".")), plain.replace(",", "")
            raise InputError(f"'{text}' could be {small:g} or {large}. Write it without the comma.")
        value = float(plain.replace(",", ".")) if re.fullmatch(_DECIMAL, plain) else math.nan
        if not (math.isfinite(value) and least <= value <= most) or (whole and value % 1):
            bounds = f" from {least:g} to {most:g}" if most < math.inf else f" of {least:g} or more"
            kind = f"{'whole ' * whole}number{bounds * (least > -math.inf)}"
            raise InputError(f"'{text}' is not a {what}. Use a {kind}." if what else f"'{text}' is not a {kind}.")
        return int(value) if whole else value

    return read


def between(read_end: Callable[[str], float]) -> Callable[[str], tuple[float, float]]:
    """`1 to 3`, `1-3` or `1..3`. One number is both ends."""

    def read(text: str) -> tuple[float, float]:
        ends = _RANGE.fullmatch(folded(text))
        least, most = map(read_end, ends.groups() if ends else (text, text))
        if least > most:
            raise InputError(f"'{text}' runs backwards. Write '{most:g} to {least:g}'.")
        return least, most

    return read


def name_list(text: str) -> tuple[str, ...]:
    """Names or words with commas between, quoted as in any list of tiles."""
    return tuple(read_mention(name).tile for name in split_outside_quotes(text, ",;\n\r") if name)
