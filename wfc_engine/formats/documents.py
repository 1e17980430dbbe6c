"""What the JSON formats share."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any

from ..base.errors import InputError
from ..base.limits import is_whole_number
from ..base.text import folded


def require_format(document: Mapping[str, Any], name: str, newest: int, what: str) -> None:
    if document.get("format", name) != name:
        raise InputError(f"Its format is {document['format']!r}, not '{name}'. Name {what} instead.")
    if (version := whole_number(document, "version", newest)) > newest:
        raise InputError(f"It is of version {version}, from a newer release. Update WFC Tiles to read it.")


def parsed(text: str) -> object:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, value in pairs:
            if key in entries and entries[key] != value:
                raise InputError(f"'{key}' stands twice, with different values. Rename or delete one.")
            entries[key] = value
        return entries

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(
            f"It is not valid JSON, at line {error.lineno}, column {error.colno}: {error.msg}. JSON has straight "
            "double quotes, no comments, and no comma before a closing bracket."
        ) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("It is nested too deeply, or holds too long a number.") from None


def plain_keys(entries: Mapping[str, Any], read: Callable[[str], str] | None = None) -> dict[str, Any]:
    """With the keys in their one spelling, or as `read` gives them. An entry that is null is left out."""
    found: dict[str, Any] = {}
    for key, value in entries.items():
        name = read(key) if read else plain_key(key)
        if value is not None and found.setdefault(name, value) != value:
            raise InputError(f"'{key}' is a second spelling of '{name}', with another value. Delete one.")
    return found


def plain_key(key: str) -> str:
    return folded(key).replace(" ", "_").replace("-", "_")


def whole_number(document: Mapping[str, Any], key: str, default: int) -> int:
    text = str(document.get(key, default)).strip().removesuffix(".0")
    if not is_whole_number(text):
        raise InputError(f"'{key}' is a whole number, such as {default}, not {document[key]!r}.")
    return int(text)
