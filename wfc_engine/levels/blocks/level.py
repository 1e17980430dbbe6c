"""Structures of several heights, from pieces that stack."""

from __future__ import annotations

from ..level import Level


class Blocks(Level):
    pass
