"""Parents and children."""

from __future__ import annotations

from collections.abc import Iterator

from bpy.types import Object


def ancestors(obj: Object) -> Iterator[Object]:
    while obj.parent:
        obj = obj.parent
        yield obj
