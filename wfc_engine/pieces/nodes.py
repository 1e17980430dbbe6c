"""The nodes of an exported level, and the names by which game engines know what each is for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from ..base.arrays import Floats

EXTRAS = ("wfc_piece", "wfc_role", "wfc_cell")
UNREAL_PREFIX = re.compile(r"^(UCX|UBX|USP|UCP)_")
UNSEEN_HINTS = ("-colonly", "-convcolonly", "-navmesh", "-occonly")
"""Godot makes something of such a mesh, and does not show it."""

_HINT = re.compile(
    r"(.*?)(?:[-$](col|convcol|occ|rigid|noimp)|[-$_]((?:conv)?colonly|navmesh|occonly))(\.\d{3,})?", re.I
)


class Nodes(NamedTuple):
    """Nodes that show the same thing."""

    model: Any
    """A mesh or a lamp, in the host's own terms, or None."""
    names: Sequence[str]
    matrices: Floats
    """`[n, 4, 4]`, with Z up, each in its parent's space."""
    extras: Sequence[dict[str, Any]] = ()
    children: Sequence[Nodes] = ()
    """The n-th of each hangs from the n-th of these, or from the only one."""

    def family(self) -> Iterator[Nodes]:
        yield self
        for children in self.children:
            yield from children.family()

    def total(self) -> int:
        return sum(len(each.names) for each in self.family())


class Namer:
    """Gives each node a name of its own, since an importer would add a number after the hint."""

    def __init__(self, taken: Container[str] = (), for_unreal: bool = False, longest: int = 44) -> None:
        """`longest` is in bytes, and leaves room in Blender's 63 for a number, a hint or a prefix."""
        self._taken, self._for_unreal, self._longest = taken, for_unreal, longest
        self._numbers: dict[str, Iterator[int]] = defaultdict(count)

    def numbered(self, name: str, hint: str, copies: int) -> list[str]:
        stem = split_hint(name)[0].encode(errors="replace")[: self._longest].decode(errors="ignore")
        names = (f"{stem}_{number:04}{hint}" for number in self._numbers[stem])
        return list(islice((name for name in names if name not in self._taken), copies))

    def attached(self, name: str, role: str, owners: Sequence[str]) -> list[str]:
        """A collider keeps the custom that its name follows. One that follows none gets Godot's, or Unreal's."""
        prefix, hint = UNREAL_PREFIX.match(name), split_hint(name)[1]
        if role != "collider":
            return self.numbered(name, hint, len(owners))
        if prefix or (self._for_unreal and hint not in UNSEEN_HINTS):
            starts = [(prefix[0] if prefix else "UCX_") + owner for owner in owners]
            return [f"{start}_{next(self._numbers[start]):02}" for start in starts]
        return self.numbered(name, hint if hint in UNSEEN_HINTS else "-colonly", len(owners))


def split_hint(name: str) -> tuple[str, str]:
    """`Wall-col.001` gives `Wall.001` and Godot's import hint, `-col`, which works only at the very end of a name."""
    match = _HINT.fullmatch(name)
    return (match[1] + (match[4] or ""), f"-{(match[2] or match[3]).lower()}") if match else (name, "")
