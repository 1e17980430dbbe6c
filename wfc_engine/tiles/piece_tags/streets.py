"""What a piece is to a town or a race track."""

from __future__ import annotations

from .values import Readers

READERS: Readers = {}
