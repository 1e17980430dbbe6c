"""Where a prop or a building may stand, and how often."""

from __future__ import annotations

from .values import Readers

READERS: Readers = {}
