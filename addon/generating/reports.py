"""What each generator last had to say. It is shown in the panel, and not saved."""

from __future__ import annotations

from dataclasses import dataclass

from bpy.types import Object

from wfc_engine import Finding, InputError, WfcError
from wfc_engine.base.arrays import Ints

from ..reading.job import Job


@dataclass(frozen=True)
class Report:
    summary: str
    findings: tuple[Finding, ...] = ()
    error: WfcError | None = None
    job: Job | None = None
    """The job that failed."""
    unmet: Ints | None = None
    """`[n, 3]`: the cells that could not follow the user's guides."""

    @staticmethod
    def of(error: WfcError, job: Job | None = None) -> Report:
        culprit = error.tile if isinstance(error, InputError) else None
        extra = (Finding("tag", f"Select '{culprit}'", tile=culprit),) if culprit else ()
        return Report(error.summary, (*error.findings, *extra), error, job)


_reports: dict[str, Report] = {}
progress: dict[str, float] = {}
"""The share done, for each generator that is at work."""


def post(generator: Object, report: Report | None) -> None:
    if report:
        _reports[generator.name] = report
    else:
        _reports.pop(generator.name, None)


def latest(generator: Object) -> Report | None:
    return _reports.get(generator.name)


def forget_all() -> None:
    _reports.clear()
    progress.clear()
