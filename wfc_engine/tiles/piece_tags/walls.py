"""How a floor, a wall or a piece of furniture stands in a room."""

from __future__ import annotations

from .values import Readers

READERS: Readers = {}
