"""What a piece is to a house and its roof."""

from __future__ import annotations

from .values import Readers

READERS: Readers = {}
