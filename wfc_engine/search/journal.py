"""What a watcher of the search is told. Nobody pays for it unless someone watches."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.work import Work
from .wave import Cells


@dataclass
class Journal:
    watched: bool = False
    upcoming: int | None = None
    """Set only while the search waits before a choice: the slot that it will decide."""
    cells: Cells | None = None
    """The wave as the watcher should see it."""
    choice: int = 0
    changed: tuple[int, ...] = ()
    emptied: int | None = None

    def pause_before(self, slot: int) -> Work[None]:
        self.upcoming = slot
        yield
        self.upcoming = None

    def record(self, choice: int, changed: list[int], outcome: int) -> None:
        self.choice, self.changed, self.emptied = choice, tuple(changed), outcome if outcome >= 0 else None
