"""The `wfc` command. Data goes to files or standard output, and everything else to standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from ..base.errors import WfcError
from ..base.limits import within_memory
from .arguments import parser
from .commands import check_command, generate_command
from .values import exit_status

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = parser().parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        with within_memory():
            return (generate_command if options.command == "generate" else check_command)(options)
    except WfcError as error:
        print(f"wfc: {error}", file=sys.stderr)
        return exit_status(error)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader has had enough
    return 0
