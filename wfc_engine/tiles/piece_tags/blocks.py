"""How a piece stacks."""

from __future__ import annotations

from .values import Readers

READERS: Readers = {}
