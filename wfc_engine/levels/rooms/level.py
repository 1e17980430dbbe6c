"""Dungeons and interiors, from floors and walls."""

from __future__ import annotations

from ..level import Level


class Rooms(Level):
    pass
