"""Landscapes: coasts, lakes, rivers and terraces, and roads that link the buildings."""

from __future__ import annotations

from ..level import Level


class Land(Level):
    pass
