"""Declares a level's options once. The add-on makes its settings and its panel from these fields."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import Any


def option(
    default: float | str,
    label: str,
    text: str,
    least: float = 0,
    most: float = 1,
    choices: Mapping[str, str] | None = None,
) -> Any:
    """A flag, a number or a text, by the type of `default`. `choices` describes each word that a text may be.

    A choice is stored by its place, so add new ones at the end.
    """
    return field(default=default, metadata={"label": label, "text": text, "range": (least, most), "choices": choices})
