"""The names by which game engines know what a node is for."""

from __future__ import annotations

import re

UNREAL_PREFIX = re.compile(r"^(UCX|UBX|USP|UCP)_")
UNSEEN_HINTS = ("-colonly", "-convcolonly", "-navmesh", "-occonly")
"""Godot makes something of such a mesh, and does not show it."""

_HINT = re.compile(
    r"(.*?)(?:[-$](col|convcol|occ|rigid|noimp)|[-$_]((?:conv)?colonly|navmesh|occonly))(\.\d{3,})?", re.I
)


def split_hint(name: str) -> tuple[str, str]:
    """`Wall-col.001` gives `Wall.001` and Godot's import hint, `-col`, which works only at the very end of a name."""
    match = _HINT.fullmatch(name)
    return (match[1] + (match[4] or ""), f"-{(match[2] or match[3]).lower()}") if match else (name, "")
