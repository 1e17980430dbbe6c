"""Towns: one road net round blocks of buildings."""

from __future__ import annotations

from ..level import Level


class Town(Level):
    pass
