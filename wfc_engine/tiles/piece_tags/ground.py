"""What a ground tile is made of, and what lies beneath it."""

from __future__ import annotations

from .values import Readers

READERS: Readers = {}
