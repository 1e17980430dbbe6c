"""Adds tiles to a typed list and takes them out of it, and leaves all else as it was typed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress

from ...base.errors import InputError
from ...grid.cell_shape import SQUARE
from ..names import Mention, Names, quoted, read_mention, split_outside_quotes


def listed_in(text: str, tiles: Iterable[str]) -> set[str]:
    """Those that it names, but for one face alone."""
    names = Names(tiles, SQUARE)
    return {tile for entry in _parts(text)[0] for tile in _meant(entry, names)}


def with_listed(text: str, wanted: Mapping[str, bool]) -> str:
    """A wildcard stays for as long as all that it means is wanted."""
    names, (entries, for_faces) = Names(wanted, SQUARE), _parts(text)
    kept = [entry for entry in entries if all(wanted[tile] for tile in _meant(entry, names))]
    listed = {tile for entry in kept for tile in _meant(entry, names)}
    added = [quoted(tile) for tile, is_wanted in wanted.items() if is_wanted and tile not in listed]
    return "; ".join(filter(None, [", ".join(kept + added), *for_faces]))


def _parts(text: str) -> tuple[list[str], list[str]]:
    """The entries that hold for every side, and the clauses such as `+x: Door`."""
    clauses = [clause for clause in split_outside_quotes(text, ";\n\r") if clause]
    for_faces = [clause for clause in clauses if len(split_outside_quotes(clause, ":")) > 1]
    plain = (clause for clause in clauses if clause not in for_faces)
    return [entry for clause in plain for entry in split_outside_quotes(clause, ",") if entry], for_faces


def _meant(entry: str, names: Names) -> list[str]:
    with suppress(InputError):  # a terrain, say
        return [mention.tile for mention in names.expand(Mention(read_mention(entry).tile))]
    return []
