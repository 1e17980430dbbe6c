"""Constraints as a JSON tile set has them: a `type`, and the arguments of that class."""

from __future__ import annotations

import re
from dataclasses import MISSING, fields
from typing import Any

from ..base.errors import InputError, did_you_mean, listing
from ..constraints.constraint import Constraint
from ..constraints.count import Count
from ..constraints.height_range import HeightRange
from ..constraints.longest_run import LongestRun
from ..constraints.paths.connected import Connected
from ..constraints.paths.loops import Loops
from ..constraints.paths.no_loops import NoLoops
from ..constraints.paths.route_length import RouteLength
from ..constraints.paths.supported import Supported
from ..constraints.proximity import Proximity
from ..constraints.separation import Separation
from ..constraints.symmetry import Symmetry
from ..tiles.names import quoted
from .documents import plain_keys

TYPES: dict[str, Any] = {
    "connected": Connected,
    "no_loops": NoLoops,
    "loops": Loops,
    "supported": Supported,
    "count": Count,
    "separation": Separation,
    "proximity": Proximity,
    "route_length": RouteLength,
    "longest_run": LongestRun,
    "symmetry": Symmetry,
    "height_range": HeightRange,
}
TILE_LISTS = ("tiles", "stairs", "between", "others")
_EXAMPLE = '[{"type": "connected", "tiles": "Floor, Door"}]'


def read_entries(entries: object) -> tuple[Constraint, ...]:
    if entries is None:
        return ()
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f"'constraints' looks like {_EXAMPLE}.")
    found = []
    for number, entry in enumerate(entries, 1):
        try:
            found.append(read_entry(entry))
        except InputError as error:
            raise InputError(f"Constraint {number}: {error}") from None
    return tuple(found)


def read_entry(entry: dict[str, Any]) -> Constraint:
    given = plain_keys(entry)
    word = str(given.pop("type", ""))
    kind = next((kind for name, kind in TYPES.items() if _letters(name) == _letters(word)), None)
    if kind is None:
        hint = did_you_mean(word, TYPES) or f" Use {listing(TYPES, 12, last='or')}."
        raise InputError(f"'{word}' is not a 'type' of constraint.{hint}")
    known = {field.name: field.default for field in fields(kind)}
    for key in sorted(given.keys() - known.keys()):
        raise InputError(f"'{word}' has no '{key}'.{did_you_mean(key, known) or f' It has {listing(known)}.'}")
    for key in (key for key, default in known.items() if default is MISSING and key not in given):
        raise InputError(f"'{word}' needs '{key}'.")
    made: Constraint = kind(**given | {key: _names(key, given[key]) for key in TILE_LISTS if key in given})
    return made


def entry_of(constraint: Constraint) -> dict[str, Any]:
    """Without the arguments that are at their defaults."""
    word, kind = next(each for each in TYPES.items() if each[1] is type(constraint))
    stated = (field.name for field in fields(kind) if getattr(constraint, field.name) != field.default)
    return {"type": word} | {name: getattr(constraint, name) for name in stated}


def _names(key: str, tiles: object) -> str:
    """A variant's number would change with the tile set, so a file has only names."""
    if isinstance(tiles, list) and all(isinstance(name, str) for name in tiles):
        return ", ".join(name if re.search(r'["!]', name) else quoted(name.strip()) for name in tiles)
    if not isinstance(tiles, str):
        raise InputError(f"""'{key}' names tiles, as in "Door, Wall!90", and cannot be {tiles!r}.""")
    return tiles


def _letters(word: str) -> str:
    return "".join(filter(str.isalpha, word.lower()))
