"""The `wfc` command. Data goes to files or standard output, and everything else to standard error."""

from __future__ import annotations

from collections.abc import Sequence

from .arguments import parser
from .commands import check_command, generate_command
from .streams import run_command
from .worlds import world_command


def main(arguments: Sequence[str] | None = None) -> int:
    def command() -> int:
        options = parser().parse_args(arguments)
        return {"generate": generate_command, "check": check_command, "world": world_command}[options.command](options)

    return run_command(command)
