"""The command line: `blender --background scene.blend --python-expr "import bpy; bpy.ops.wfc.cli()" -- ...`."""

from __future__ import annotations

import argparse
import math
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import bpy
from bpy.types import Object

from wfc_engine import GaveUp, InputError, Unsatisfiable, WfcError

from . import exporting, generation
from .examples import EXAMPLES
from .generators import find_generator
from .hints import Context, the_context
from .kits import add_example
from .settings import settings_of

_STATUSES = {Unsatisfiable: 3, GaveUp: 4}
_BAD_INPUT = 2
_LARGEST_INT = 2**31 - 1


def main(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    try:
        options = _parser().parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        _run(the_context(), options)
    except WfcError as error:
        print(f"wfc: {error}", file=sys.stderr)
        return _STATUSES.get(type(error), _BAD_INPUT)
    return 0


def leave_blender(status: int) -> NoReturn:
    """Skips Blender's own shutdown, which can crash or hang when an operator begins it, and so lose the status."""
    sys.stdout.flush()
    sys.stderr.flush()
    if Path(bpy.app.tempdir).name.startswith("blender_"):
        shutil.rmtree(bpy.app.tempdir, ignore_errors=True)
    os._exit(status)


def _run(context: Context, options: argparse.Namespace) -> None:
    for path in filter(None, [*options.out, options.render]):
        _prepare_folder(path)
    generator, top_view = _generator(context, options)
    scene, settings = context.scene, settings_of(generator)
    for name in ("seed", "size", "time_limit"):
        if getattr(options, name) is not None:
            setattr(settings, name, getattr(options, name))
    job = generation.begin(scene, generator)
    if options.check:
        report = generation.check_tiles(scene, generator)
        print("\n  ".join([report.summary, *(finding.text for finding in report.findings)]))
        if any(finding.kind == "unsatisfiable" for finding in report.findings):
            raise Unsatisfiable("There is no answer.")
        return
    result = job.solver().run()
    report = generation.finish(scene, generator, job, result)
    context.view_layer.update()
    for finding in report.findings:
        print(f"wfc: warning: {finding.text}", file=sys.stderr)
    print(f"Generated {report.summary}, with seed {job.seed}.")
    # A .glb comes last, as it may have to place the result another way.
    for path in sorted(filter(None, [*options.out, options.render]), key=lambda path: path.suffix.lower() == ".glb"):
        match path.suffix.lower():
            case ".blend":
                exporting.save_blend(path)
            case ".json":
                exporting.save_json(path, job, result.cells)
            case ".png":
                exporting.save_render(path, scene, generator, top_view)
            case _:
                exporting.save_glb(path, context, generator, job, result.cells)
        print(f"Wrote {path}")


def _generator(context: Context, options: argparse.Namespace) -> tuple[Object, bool]:
    if not options.example:
        return find_generator(context, options.generator), False
    if not bpy.data.filepath and sorted(bpy.data.objects.keys()) == ["Camera", "Cube", "Light"]:
        bpy.data.batch_remove(list(bpy.data.objects))  # Blender's start-up scene, which would stand in the picture
    generator, example = add_example(context, options.example)
    return generator, example.top_view


def _prepare_folder(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Could not make the folder {path.parent}: {error.strerror}. Choose another.") from None
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Could not write {path}: it is a folder, or its folder is read-only. Choose another.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wfc",
        description="Runs a WFC Tiles generator, and saves the result.",
        epilog="Exit status: 0 done, 2 bad input or usage, 3 no answer exists, 4 out of time.",
        allow_abbrev=False,
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--generator", default="", metavar="NAME", help="the generator to run, if there are several")
    source.add_argument("--example", type=str.upper, choices=list(EXAMPLES), help="add this example, and run it")
    parser.add_argument("--seed", type=lambda text: _whole(text, -_LARGEST_INT), help="overrides the generator's seed")
    parser.add_argument("--size", type=lambda text: _whole(text, 1), nargs=3, metavar=("X", "Y", "Z"), help="in cells")
    parser.add_argument("--time-limit", type=_seconds, metavar="SECONDS", help="give up after this long; 0 never does")
    parser.add_argument(
        "--out",
        type=lambda text: _file(text, ".blend", ".glb", ".json"),
        action="append",
        default=[],
        metavar="FILE",
        help="save as .blend, .glb or .json; may be given more than once",
    )
    parser.add_argument("--render", type=lambda text: _file(text, ".png"), metavar="FILE.png", help="save a picture")
    parser.add_argument("--check", action="store_true", help="list what looks wrong with the tiles, and solve nothing")
    return parser


def _whole(text: str, least: int) -> int:
    try:
        if least <= int(text) <= _LARGEST_INT:
            return int(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {least:,} to {_LARGEST_INT:,}")


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds, such as 30 or 0.5")


def _file(text: str, *suffixes: str) -> Path:
    path = Path(bpy.path.abspath(text) if text.startswith("//") else text).expanduser().absolute()
    if path.suffix.lower() not in suffixes:
        raise argparse.ArgumentTypeError(f"'{text}' must end in {' or '.join(suffixes)}")
    return path
