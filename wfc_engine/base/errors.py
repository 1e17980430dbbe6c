"""Every error that the engine raises."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .arrays import Cell, Ints


@dataclass(frozen=True)
class Finding:
    """One line of an explanation, with the tile or the cell that it is about."""

    kind: str
    text: str
    tile: str | None = None
    cell: Cell | None = None


class WfcError(Exception):
    """The base of every error. `findings` holds the details that follow the summary."""

    def __init__(self, summary: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(summary)
        self.summary = summary
        self.findings = tuple(findings)

    def __str__(self) -> str:
        return "\n  ".join([self.summary, *(finding.text for finding in self.findings)])


class InputError(WfcError, ValueError):
    """A tag, file or argument is wrong, or past a limit. `tile` is the tile at fault, if there is one."""

    tile: str | None = None


class Unsatisfiable(WfcError):
    """It is proved that no answer exists."""

    cell: Cell | None = None
    """Where the demands collide."""
    clash: tuple[str, ...] = ()
    """The names of a smallest set of anchors and borders that cannot all hold."""


class GaveUp(WfcError):
    """The time limit ran out."""

    def __init__(
        self, summary: str, findings: Iterable[Finding] = (), read_partial: Callable[[], Ints] | None = None
    ) -> None:
        super().__init__(summary, findings)
        self._read_partial = read_partial

    @cached_property
    def partial(self) -> Ints | None:
        """The cells decided so far, as in `Result.cells`, with -1 for the rest."""
        return self._read_partial() if self._read_partial else None

    def __reduce__(self) -> tuple[object, ...]:
        # It crosses to another process with the partial grid, and without the solver.
        return GaveUp, (self.summary, self.findings), {"partial": self.partial}


def tag_error(tile: str, tag: str, problem: object) -> InputError:
    error = InputError(f"Tile '{tile}', {tag}: {problem}")
    error.tile = tile
    return error


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    matches = difflib.get_close_matches(word.casefold()[:200], by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no known word is near."""
    match = closest(word, known)
    return "" if match is None else f" Did you mean '{match}'?"


def listing(words: Iterable[object], most: int = 6, last: str = "and") -> str:
    """'a, b and c', cut short after `most` words."""
    texts = [str(word) for word in words]
    if len(texts) > most + 1:
        texts[most:] = [f"{len(texts) - most} more"]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)
