"""Houses and villages, from walls and roofs."""

from __future__ import annotations

from ..level import Level


class Houses(Level):
    pass
