"""The command line: `blender --background scene.blend --python-expr "import bpy; bpy.ops.wfc.cli()" -- ...`."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TextIO

import bpy
from bpy.types import Object

from wfc_engine import InputError, Unsatisfiable
from wfc_engine.interface import (
    EXIT_STATUSES,
    Make,
    add_seed_arguments,
    assignment,
    file_ending,
    narrow_to_best,
    positive,
    print_counts,
    require_file_names,
    run_command,
    run_many,
    run_one,
    seconds,
    values,
)

from .editing import renames
from .exporting import files, models
from .generating import counts, endless, generation
from .generating.reports import Report
from .generator.objects import find_generator
from .generator.settings import settings_of
from .generator.settings.overrides import override
from .host.types import Context, the_context
from .kits.examples import EXAMPLES
from .kits.lay_out import add_example
from .reading.geometry import TileShapes

_OUTPUTS = (".blend", *files.RESULT_SUFFIXES)
_GRIDS = (".json", ".vox", ".tmx")


def main(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    context = the_context()
    # `blender -c` leaves the context without a window, which crashes Blender as a scene is removed or exported.
    window = context.window or next(iter(context.window_manager.windows), None)
    with context.temp_override(window=window, scene=context.scene):
        return run_command(lambda: _run(context, _parser().parse_args(arguments)))


def leave_blender(status: int) -> NoReturn:
    """Skips Blender's own shutdown, which can crash or hang when an operator begins it, and so lose the status."""
    sys.stdout.flush()
    sys.stderr.flush()
    if Path(bpy.app.tempdir).name.startswith("blender_"):
        shutil.rmtree(bpy.app.tempdir, ignore_errors=True)
    os._exit(status)


def _run(context: Context, options: argparse.Namespace) -> int:
    patterns = list(filter(None, [*options.out, options.render]))
    require_file_names(patterns, None if options.best else options.seeds)
    for path in patterns:
        models.require_exporter(path.suffix.lower())
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    generator, top_view = _generator(context, options)
    renames.follow()
    _apply_settings(generator, options)
    renames.follow_copies(context.scene, generator)
    if options.check:
        return _check(context, generator)
    is_endless = options.chunk or settings_of(generator).endless.enabled
    make = (_endless_maker if is_endless else _maker)(context, generator, options, top_view)
    if options.seeds:
        with _standard_output_to_ourselves() as lines:
            return run_many(options.seeds, patterns, options.skip_existing, make, lines)
    if not run_one(
        settings_of(generator).seed if options.seed is None else options.seed, patterns, options.skip_existing, make
    ):
        print("Skipped: the files are there already.")
    return 0


def _maker(context: Context, generator: Object, options: argparse.Namespace, top_view: bool) -> Make:
    first, shapes = generation.begin(context.scene, generator), TileShapes(context.scene)
    narrow_to_best(options, first.task, lambda seed: replace(first, seed=seed).solver().run())

    def make(seed: int, paths: list[Path]) -> None:
        job = replace(first, seed=seed)
        result = job.solver().run()
        _announce(context, generator, generation.finish(context.scene, generator, job, result, shapes), seed)
        for path in paths:
            if path.suffix.lower() in _GRIDS:
                files.save_grid(path, job, result.cells)
            else:
                _save_scene(path, context, generator, top_view)
            print(f"Wrote {path}")
        if options.counts:
            print_counts(counts.of_result(context.scene, generator))

    return make


def _endless_maker(context: Context, generator: Object, options: argparse.Namespace, top_view: bool) -> Make:
    finite = [f"--{name}" for name in ("best", "counts") if getattr(options, name)]
    if finite := finite + [path.name for path in options.out if path.suffix.lower() in _GRIDS]:
        raise InputError(f"{finite[0]} needs a grid with sides. For the cells of a world, use `wfc world`.")

    def make(seed: int, paths: list[Path]) -> None:
        chunk = options.chunk and tuple(options.chunk)
        _announce(context, generator, endless.generate(context.scene, generator, seed, chunk), seed)
        for path in paths:
            _save_scene(path, context, generator, top_view)
            print(f"Wrote {path}")

    return make


def _apply_settings(generator: Object, options: argparse.Namespace) -> None:
    for name, text in options.set:
        override(generator, name, text)
    for name in ("seed", "size", "time_limit"):
        if getattr(options, name) is not None:
            setattr(settings_of(generator), name, getattr(options, name))


def _check(context: Context, generator: Object) -> int:
    report = generation.check_tiles(context.scene, generator)
    print("\n  ".join([report.summary, *(finding.text for finding in report.findings)]))
    if any(finding.kind == "unsatisfiable" for finding in report.findings):
        raise Unsatisfiable("There is no answer.")
    return 0


def _announce(context: Context, generator: Object, report: Report, seed: int) -> None:
    settings_of(generator).seed = seed
    context.view_layer.update()
    for finding in report.findings:
        print(f"wfc: warning: {finding.text}", file=sys.stderr)
    print(f"Generated {report.summary}, with seed {seed}.")


def _save_scene(path: Path, context: Context, generator: Object, top_view: bool) -> None:
    match path.suffix.lower():
        case ".blend":
            files.save_blend(path)
        case ".png":
            files.save_render(path, context.scene, generator, top_view)
        case _:
            models.save_model(path, context.scene, generator)


@contextmanager
def _standard_output_to_ourselves() -> Iterator[TextIO]:
    """Blender and its exporters chatter on standard output. Meanwhile all that goes to standard error."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w") as ours:
        os.dup2(2, 1)
        try:
            yield ours
        finally:
            sys.stdout.flush()
            os.dup2(ours.fileno(), 1)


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
    add_seed_arguments(parser)
    parser.add_argument(
        "--set",
        type=assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="override any of the generator's settings, as in mirror=true or border_top.tiles=Air",
    )
    parser.add_argument("--size", type=positive, nargs=3, metavar=("X", "Y", "Z"), help="in cells")
    parser.add_argument(
        "--chunk",
        type=lambda text: values.whole_number(text, -(2**20), 2**20),
        nargs=2,
        metavar=("X", "Y"),
        help="that chunk of the endless world alone, in its place",
    )
    parser.add_argument("--time-limit", type=seconds, metavar="SECONDS", help="give up after this long; 0 never does")
    parser.add_argument(
        "--out",
        type=lambda text: _file(text, *_OUTPUTS),
        action="append",
        default=[],
        metavar="FILE",
        help=f"save as {', '.join(_OUTPUTS)}; may be given more than once",
    )
    parser.add_argument("--render", type=lambda text: _file(text, ".png"), metavar="FILE.png", help="save a picture")
    parser.add_argument("--check", action="store_true", help="list what looks wrong with the tiles, and solve nothing")
    return parser


def _file(text: str, *suffixes: str) -> Path:
    return file_ending(bpy.path.abspath(text) if text.startswith("//") else text, *suffixes).absolute()
