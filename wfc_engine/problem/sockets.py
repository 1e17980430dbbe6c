"""Sockets: what a face offers, how that turns, and what it joins."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from ..base.errors import InputError
from ..base.text import folded
from ..grid.cell_shape import CellShape
from ..rotation.group import Rotation, require_fit

_OTHER_HAND = {"": "", ">": "<", "<": ">"}
_LABEL = re.compile(r"(?!['\u2018])([^\s<>!|,;:/\[\]\"\u201c\u201d]+)([<>]?)(!.*)?")
_LOOSE_SPACE = re.compile(r"\s*([|!])\s*|\s+([<>])")


@dataclass(frozen=True)
class Label:
    """`road`; `wall>` on a side; `stair!90` on a top or bottom."""

    name: str
    hand: str = ""
    orientation: Rotation | None = None

    def __str__(self) -> str:
        return f"{self.name}{self.hand}{self.orientation or ''}"

    def partner(self) -> Label:
        return Label(self.name, _OTHER_HAND[self.hand], self.orientation)

    def turned(self, rotation: Rotation) -> Label:
        hand = _OTHER_HAND[self.hand] if rotation.mirror else self.hand
        return Label(self.name, hand, self.orientation and self.orientation.then(rotation))


Socket = frozenset[Label]
"""Joins whatever any of its labels joins."""

AIR: Socket = frozenset([Label("air")])


def socket_text(socket: Socket) -> str:
    return "|".join(sorted(map(str, socket)))


@lru_cache(maxsize=4096)
def partner(socket: Socket) -> Socket:
    return frozenset(label.partner() for label in socket)


@lru_cache(maxsize=4096)
def turned(socket: Socket, rotation: Rotation) -> Socket:
    return _shared(frozenset(label.turned(rotation) for label in socket))


@lru_cache(maxsize=4096)
def _shared(socket: Socket) -> Socket:
    """One instance for equal sockets, which look-ups then find without comparing labels."""
    return socket


def joins(first: Socket, second: Socket) -> bool:
    return not partner(first).isdisjoint(second)


@cache
def ports_socket(bits: str) -> Socket:
    """The socket of a geomorph's side. Ports that read differently backwards are a one-handed profile."""
    least = min(bits, bits[::-1])
    hand = "" if bits == bits[::-1] else ">" if bits == least else "<"
    return _shared(frozenset([Label(f"ports_{least}", hand)]))


def socket_words(text: str) -> list[str]:
    """Splits a list of sockets, however it is spaced, cased or punctuated."""
    tight = _LOOSE_SPACE.sub(lambda match: match[1] or match[2], folded(text))
    return tight.replace(",", " ").replace(";", " ").split()


def read_socket(word: str, shape: CellShape, vertical: bool) -> Socket:
    return frozenset(_read_label(part, word, shape, vertical) for part in word.split("|"))


def read_one_socket(text: str, shape: CellShape, vertical: bool) -> Socket:
    words = socket_words(text)
    if len(words) != 1:
        raise InputError(
            f"'{text}' is {len(words)} sockets where one belongs. A label has no spaces; 'a|b' joins either a or b."
        )
    return read_socket(words[0], shape, vertical)


def _read_label(text: str, word: str, shape: CellShape, vertical: bool) -> Label:
    match = _LABEL.fullmatch(text)
    if not match or not text.isprintable() or match[1].endswith("."):
        raise InputError(f"'{word}' is not a socket. Write a bare label, such as road, wall>, stair!90 or sand|grass.")
    name, hand, suffix = match.groups()
    if hand and vertical:
        raise InputError(f"'{text}': < and > are for sides. On a top or bottom, give a turn, as in {name}!0.")
    if suffix and not vertical:
        raise InputError(f"'{text}': a turn is for tops and bottoms. On a side, write {name}> and {name}<.")
    return Label(name, hand, require_fit(Rotation.parse(suffix), shape) if suffix else None)
