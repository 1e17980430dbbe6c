"""Runs either command so that nothing which befalls its output ends in a traceback."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ..base.errors import WfcError
from ..base.limits import within_memory
from .values import exit_status

_BAD_INPUT, _INTERRUPTED = 2, 130
_BAR = 30


def run_command(command: Callable[[], int]) -> int:
    """Returns the exit status. Any error has gone to standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot hold most of the world's letters
    try:
        try:
            with within_memory():
                return command()
        finally:
            print(end="", flush=True)
    except SystemExit as stop:  # from argparse
        return int(stop.code or 0)
    except WfcError as error:
        return _failed(str(error), exit_status(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if error.filename:
            return _failed(f"Could not use {error.filename}: {error.strerror}.", _BAD_INPUT)
        _drop_unwritten_output()
        if isinstance(error, BrokenPipeError):
            return 0  # the reader has had enough
        return _failed(f"Could not write the output: {error.strerror}. Check the free space.", _BAD_INPUT)


@contextmanager
def progress_bar(wanted: bool) -> Iterator[Callable[[float], None] | None]:
    def draw(done: float) -> None:
        print(f"\r[{'#' * int(done * _BAR):{_BAR}}] {done:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield draw if wanted else None
    finally:
        if wanted:
            print(f"\r{'':{_BAR + 8}}\r", end="", file=sys.stderr, flush=True)


def _failed(message: str, status: int) -> int:
    with suppress(OSError):
        print(f"wfc: {message}", file=sys.stderr)
    return status


def _drop_unwritten_output() -> None:
    """Python would try to write it again as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
