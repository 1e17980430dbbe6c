"""Readers for the kinds of value that a piece's tags hold. Each raises InputError with the mend."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...base.errors import InputError, did_you_mean, listing
from ...base.text import folded

Readers = dict[str, Callable[[str], Any]]
"""For each tag, what turns its text into a value."""


def one_of(words: Sequence[str]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if (word := folded(text)) not in words:
            raise InputError(f"'{text}' is not {listing(words, most=30, last='or')}.{did_you_mean(word, words)}")
        return word

    return read
