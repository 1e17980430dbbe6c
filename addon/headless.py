"""The command line: `blender --background scene.blend --python-expr "import bpy; bpy.ops.wfc.cli()" -- ...`."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import bpy
from bpy.types import Object

from wfc_engine import Unsatisfiable, WfcError
from wfc_engine.cli.arguments import EXIT_STATUSES, exit_status, file_ending, positive, seconds, seed
from wfc_engine.formats.files import require_writable

from . import exporting, generation
from .examples import EXAMPLES
from .generators import find_generator
from .hints import Context, the_context
from .kits import add_example
from .settings import settings_of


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
        return exit_status(error)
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
        require_writable(path)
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
            case ".vox":
                exporting.save_vox(path, job, result.cells)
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wfc",
        description="Runs a WFC Tiles generator, and saves the result.",
        epilog=EXIT_STATUSES,
        allow_abbrev=False,
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--generator", default="", metavar="NAME", help="the generator to run, if there are several")
    source.add_argument("--example", type=str.upper, choices=list(EXAMPLES), help="add this example, and run it")
    parser.add_argument("--seed", type=seed, help="overrides the generator's seed")
    parser.add_argument("--size", type=positive, nargs=3, metavar=("X", "Y", "Z"), help="in cells")
    parser.add_argument("--time-limit", type=seconds, metavar="SECONDS", help="give up after this long; 0 never does")
    parser.add_argument(
        "--out",
        type=lambda text: _file(text, ".blend", ".glb", ".json", ".vox"),
        action="append",
        default=[],
        metavar="FILE",
        help="save as .blend, .glb, .json or .vox; may be given more than once",
    )
    parser.add_argument("--render", type=lambda text: _file(text, ".png"), metavar="FILE.png", help="save a picture")
    parser.add_argument("--check", action="store_true", help="list what looks wrong with the tiles, and solve nothing")
    return parser


def _file(text: str, *suffixes: str) -> Path:
    return file_ending(bpy.path.abspath(text) if text.startswith("//") else text, *suffixes).absolute()
