"""The arguments of `wfc`."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .. import __version__
from ..base.errors import InputError, did_you_mean, listing
from ..base.text import folded
from ..search.strategy import ORDERS
from ..tiles.borders import read_side
from ..world.world import FURTHEST
from .batches import add_seed_arguments
from .values import EXIT_STATUSES, assignment, axes, file_ending, flag, positive, seconds, three, whole_number

OUTPUTS = (".vox", ".png", ".csv", ".tmx", ".json", ".npy")
STANDARD_OUTPUT = Path("-")

_SETTINGS: dict[str, tuple[str, Callable[[str], object]]] = {
    "seed": ("seed", whole_number),
    "size": ("size", lambda text: [positive(part) for part in three(text)]),
    "order": ("order", lambda text: text.strip().lower()),
    "periodic": ("wrap", axes),
    "time_limit": ("time_limit", seconds),
    "rotations": ("rotations", positive),
    "mirror": ("mirror", flag),
    "ground": ("ground", flag),
    "add_sockets": ("add_sockets", flag),
}
"""For each of a generator's settings that means something outside Blender: its option, and how it is read."""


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
        action="append",
        metavar="FILE",
        type=lambda text: STANDARD_OUTPUT if text == "-" else file_ending(text, *OUTPUTS),
        help=f"a file ending in {', '.join(OUTPUTS)}, or - for JSON on standard output; may be given more than once",
    )
    add_seed_arguments(generate)
    generate.add_argument("--order", type=str.lower, choices=ORDERS, default="auto", help="which cell is decided next")
    generate.add_argument("--time-limit", type=seconds, default=60, metavar="SECONDS", help="default: 60; 0 is none")
    generate.add_argument("--quiet", action="store_true", help="no progress bar, and no closing line")
    for each in (generate, check):
        _add_problem_arguments(each)
    text = "Write a region of an endless world to a Zarr store, on this machine's cores or a Dask cluster."
    _add_world_arguments(
        commands.add_parser("world", help=text, description=text, epilog=EXIT_STATUSES, allow_abbrev=False)
    )
    return command


def _add_world_arguments(command: argparse.ArgumentParser) -> None:
    add, place = command.add_argument, partial(whole_number, least=-FURTHEST, most=FURTHEST)
    add(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="a .json or .xml tile set, or samples to learn pairs from"
    )
    add("--from", dest="corner", type=place, nargs=2, default=(0, 0), metavar=("X", "Y"), help="the first column")
    add("--size", dest="extent", type=positive, nargs=2, required=True, metavar=("W", "D"), help="in columns")
    add("--height", type=positive, metavar="Z", help="default: 1, or 6 with a top and a bottom border")
    add("--seed", type=whole_number, default=0)
    add(
        "--out",
        type=lambda text: file_ending(text, ".zarr"),
        required=True,
        metavar="FOLDER.zarr",
        help="a second run completes it",
    )
    add(
        "--noise",
        nargs=3,
        action="append",
        default=[],
        metavar=("TILES", "SIZE", "SHARE"),
        help="wish for these in patches, as in water 40 0.3",
    )
    where = command.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="of a running `dask scheduler`, as in tcp://HOST:8786")
    where.add_argument("--workers", type=positive, metavar="N", help="processes on this machine; default: one a core")
    add("--quiet", action="store_true", help="no progress, and no closing line")
    _add_rule_arguments(command)
    command.set_defaults(size=None, n=None, cut_off=False, wrap=(True, True, False), guide=[], wish=[])


def _add_problem_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="a .json or .xml tile set; .vox, .png, .csv or .tmx samples",
    )
    add("--size", type=positive, nargs=3, metavar=("X", "Y", "Z"), help="the grid, in cells")
    add("--wrap", type=axes, default=False, metavar="AXES", help="the axes on which the output wraps, such as xy")
    add("--n", type=_window, metavar="N", help="use the overlapping model, with patterns of N cells a side, or 3x3x2")
    add("--cut-off", action="store_true", help="let the buildings of a large sample run into the sides and top")
    _add_rule_arguments(command)
    for option, kind, metavar, text in (
        ("--guide", Path, "FILE", "a .png or .vox sketch that the tiles follow; the first outranks the next"),
        ("--wish", _wish, "COLOUR=TILES", "what a colour of a guide stands for, as in '#3050ff=water*'"),
    ):
        add(option, type=kind, action="append", default=[], metavar=metavar, help=text)
    add("--set", action=_Set, type=assignment, metavar="NAME=VALUE", help=f"one of {', '.join(_SETTINGS)}")


def _add_rule_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--subset", default="", metavar="NAME", help="of an .xml tile set")
    add("--colours", "--colors", type=positive, metavar="N", help="reduce a .png sample to so many")
    add("--rotations", type=positive, metavar="R", help="1, 2 or 4 turns (default: 1 for samples, or the tile set's)")
    add("--mirror", action="store_true", default=None, help="allow mirror images too")
    add("--wrap-samples", type=axes, default=False, metavar="AXES", help="the axes on which the samples wrap")
    add("--ground", action="store_true", help="keep what is at the bottom of the samples at the bottom")
    add("--add-sockets", action="store_true", help="with samples and a tile set: allow what its sockets allow, too")
    for option, metavar, text in (
        ("--border", "SIDE=TILES", "fill a side with these tiles, as in top=air; write a minus as --border=-x=wall"),
        ("--socket", "SIDE=SOCKET", "what the outside presents at a side"),
    ):
        add(option, type=_at_side, action="append", default=[], metavar=metavar, help=text)
    add("--anchor", nargs=4, action="append", default=[], metavar=("X", "Y", "Z", "TILE"), help="pin a cell to a tile")


class _Set(argparse.Action):
    """`--set size=9,9,1` is `--size 9 9 1`, so that both commands take the same words."""

    def __call__(self, _: object, options: argparse.Namespace, given: Any, __: object = None) -> None:
        name, text = given
        if name not in _SETTINGS:
            hint = did_you_mean(name, _SETTINGS) or f" Outside Blender there are {listing(_SETTINGS, most=20)}."
            raise argparse.ArgumentError(self, f"there is no setting '{name}'.{hint}")
        option, read = _SETTINGS[name]
        try:
            setattr(options, option, read(text))
        except argparse.ArgumentTypeError as error:
            raise argparse.ArgumentError(self, f"for {name}, {error}") from None


def _window(text: str) -> int | list[int]:
    sizes = [positive(part) for part in text.lower().replace(",", "x").split("x")]
    return sizes[0] if len(sizes) == 1 else sizes


def _wish(text: str) -> tuple[str, str]:
    colour, equals, wish = text.partition("=")
    if not (equals and colour.strip()):
        raise argparse.ArgumentTypeError(f"'{text}' must be a colour, = and tiles or a socket, as in '#3050ff=water'")
    return re.sub(r"^(?=[0-9a-f]{6}$)", "#", folded(colour)), wish


def _at_side(text: str) -> tuple[str, str]:
    side, _, value = text.partition("=")
    if not value.strip():
        raise argparse.ArgumentTypeError(f"'{text}' must be a side, = and a value, as in top=air")
    try:
        return read_side(side), value
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
