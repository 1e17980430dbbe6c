"""The command's arguments. Blender's command line shares the kinds of value and the exit statuses."""

from __future__ import annotations

import argparse
import math
from pathlib import Path

from .. import __version__
from ..errors import GaveUp, InputError, Unsatisfiable, WfcError
from ..formats.tilesets import read_side
from ..solver.search import ORDERS

EXIT_STATUSES = "Exit status: 0 done, 2 bad input or usage, 3 no answer exists, 4 out of time."
OUTPUTS = (".vox", ".png", ".csv", ".json", ".npy")
_LARGEST = 2**31 - 1


def exit_status(error: WfcError) -> int:
    return 3 if isinstance(error, Unsatisfiable) else 4 if isinstance(error, GaveUp) else 2


def positive(text: str) -> int:
    return seed(text, least=1)


def seed(text: str, least: int = -_LARGEST) -> int:
    try:
        if least <= int(text) <= _LARGEST:
            return int(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {least:,} to {_LARGEST:,}")


def seconds(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds, such as 30 or 0.5")


def file_ending(text: str, *suffixes: str) -> Path:
    if Path(text).suffix.lower() not in suffixes:
        raise argparse.ArgumentTypeError(f"'{text}' must end in {' or '.join(suffixes)}")
    return Path(text).expanduser()


def parser() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(prog="wfc", description="Wave Function Collapse.", epilog=EXIT_STATUSES)
    command.add_argument("--version", action="version", version=f"wfc {__version__}")
    commands = command.add_subparsers(dest="command", required=True)
    generate, check = (
        commands.add_parser(name, help=text, description=text, epilog=EXIT_STATUSES, allow_abbrev=False)
        for name, text in (
            ("generate", "Fill a grid from a tile set, or from samples."),
            ("check", "List what looks wrong with a tile set, and solve nothing."),
        )
    )
    generate.add_argument(
        "--out",
        required=True,
        type=lambda text: None if text == "-" else file_ending(text, *OUTPUTS),
        help=f"a file ending in {', '.join(OUTPUTS)}; or - for JSON on standard output",
    )
    generate.add_argument("--seed", type=seed, default=0, help="the same seed gives the same result (default: 0)")
    generate.add_argument("--order", type=str.lower, choices=ORDERS, default="auto", help="which cell is decided next")
    generate.add_argument("--time-limit", type=seconds, default=60, metavar="SECONDS", help="default: 60; 0 is none")
    generate.add_argument("--quiet", action="store_true", help="no progress bar, and no closing line")
    for each in (generate, check):
        _add_problem_arguments(each)
    return command


def _add_problem_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="a .json tile set, and/or .vox, .png or .csv samples")
    add("--size", type=positive, nargs=3, metavar=("X", "Y", "Z"), help="the grid, in cells")
    add("--n", type=_window, metavar="N", help="use the overlapping model, with patterns of N cells a side, or 3x3x2")
    add("--rotations", type=positive, metavar="R", help="1, 2 or 4 turns (default: 1 for samples, or the tile set's)")
    add("--mirror", action="store_true", default=None, help="allow mirror images too")
    add("--wrap", type=_axes, default=False, metavar="AXES", help="the axes on which the output wraps, such as xy")
    add("--wrap-samples", type=_axes, default=False, metavar="AXES", help="the axes on which the samples wrap")
    add("--ground", action="store_true", help="keep what is at the bottom of the samples at the bottom")
    add("--add-sockets", action="store_true", help="with samples and a tile set: allow what its sockets allow, too")
    for flag, metavar, text in (
        ("--border", "SIDE=TILES", "fill a side with these tiles, as in top=air; write a minus as --border=-x=wall"),
        ("--socket", "SIDE=SOCKET", "what the outside presents at a side"),
    ):
        add(flag, type=_at_side, action="append", default=[], metavar=metavar, help=text)
    add("--anchor", nargs=4, action="append", default=[], metavar=("X", "Y", "Z", "TILE"), help="pin a cell to a tile")


def _window(text: str) -> int | list[int]:
    sizes = [positive(part) for part in text.lower().replace(",", "x").split("x")]
    return sizes[0] if len(sizes) == 1 else sizes


def _axes(text: str) -> tuple[bool, ...]:
    if not set(text.lower()) <= set("xyz, "):
        raise argparse.ArgumentTypeError(f"'{text}' must be some of the letters x, y and z")
    return tuple(axis in text.lower() for axis in "xyz")


def _at_side(text: str) -> tuple[str, str]:
    side, _, value = text.partition("=")
    if not value.strip():
        raise argparse.ArgumentTypeError(f"'{text}' must be a side, = and a value, as in top=air")
    try:
        return read_side(side), value
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
