"""Race tracks: one closed circuit."""

from __future__ import annotations

from ..level import Level


class Track(Level):
    pass
