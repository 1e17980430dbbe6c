"""Everything that the add-on hooks into Blender."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import cli
from .editing import renames
from .generating import endless as following
from .generating import reports
from .generating import surfaces as bending
from .generating.live import runs
from .generator import settings
from .generator.cell_space import last_surfaces
from .generator.settings.generator import GeneratorSettings
from .placing import ownership
from .ui import (
    browser,
    constraints,
    counts,
    detect,
    endless,
    example,
    export,
    files,
    generate,
    generator_operators,
    geomorphs,
    grid_overlay,
    guides,
    report_panel,
    rework,
    rules,
    samples,
    sidebar,
    surfaces,
    tile_panel,
    variations,
)
from .ui.live import brush, controls

_CLASSES: tuple[Any, ...] = (
    *settings.CLASSES,
    *generator_operators.CLASSES,
    *generate.CLASSES,
    *samples.CLASSES,
    *constraints.CLASSES,
    *export.CLASSES,
    *variations.CLASSES,
    *counts.CLASSES,
    *detect.CLASSES,
    *example.CLASSES,
    *report_panel.CLASSES,
    *controls.CLASSES,
    *brush.CLASSES,
    *guides.CLASSES,
    *rework.CLASSES,
    *geomorphs.CLASSES,
    *files.CLASSES,
    *endless.CLASSES,
    *surfaces.CLASSES,
    *browser.CLASSES,
    *tile_panel.CLASSES,
    *rules.CLASSES,
    *sidebar.CLASSES,
)
_undo = ExitStack()


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
        _undo.callback(bpy.utils.unregister_class, cls)
    _attach(bpy.types.Object, "wfc", GeneratorSettings)
    _attach(bpy.types.Scene, "wfc_tile_editor", tile_panel.TileEditor)
    _attach(bpy.types.WindowManager, "wfc_browser", browser.BrowserState)
    _attach(bpy.types.WindowManager, "wfc_pairs", samples.PairList)
    bpy.types.Material.wfc_tiles = bpy.props.StringProperty(  # type: ignore[attr-defined]
        name="Tiles", description="On a Surface, faces with this material hold only these tiles in the bottom layer"
    )
    _undo.callback(delattr, bpy.types.Material, "wfc_tiles")
    _listen(bpy.app.handlers.load_pre, _forget_runs)
    _listen(bpy.app.handlers.undo_pre, _forget_runs)
    _listen(bpy.app.handlers.redo_pre, _forget_runs)
    _listen(bpy.app.handlers.depsgraph_update_post, runs.end_stale)
    _listen(bpy.app.handlers.depsgraph_update_post, renames.notice)
    _listen(bpy.app.handlers.depsgraph_update_post, ownership.notice_copies)
    _listen(bpy.app.handlers.load_pre, renames.forget)
    for handlers in (bpy.app.handlers.undo_pre, bpy.app.handlers.redo_pre):
        _listen(handlers, renames.let_go)
    for name in ("load_post", "save_pre", "undo_post", "redo_post"):
        _listen(getattr(bpy.app.handlers, name), renames.follow)
    for name in ("frame_change_post", "depsgraph_update_post"):
        _listen(getattr(bpy.app.handlers, name), following.follow)
    for name in ("load_post", "undo_post", "redo_post"):
        _listen(getattr(bpy.app.handlers, name), following.resume)
    _listen(bpy.app.handlers.load_pre, following.forget)
    _undo.callback(following.forget)
    _listen(bpy.app.handlers.depsgraph_update_post, bending.notice)
    _listen(bpy.app.handlers.load_pre, lambda *_: last_surfaces.clear())
    _undo.callback(bending.stop)
    _listen(bpy.app.handlers.load_pre, browser.forget_thumbnails)
    _undo.callback(browser.forget_thumbnails)
    renames.begin()
    _undo.callback(renames.forget)
    _undo.callback(_forget_runs)
    _undo.callback(brush.put_brush_down)
    _undo.enter_context(controls.following_the_mouse())
    _undo.enter_context(grid_overlay.drawing())
    _undo.enter_context(rules.hooks())
    _undo.enter_context(constraints.hooks())
    _undo.enter_context(guides.hooks())
    if hasattr(bpy.utils, "register_cli_command"):
        _undo.callback(bpy.utils.unregister_cli_command, bpy.utils.register_cli_command("wfc", cli.main))


def unregister() -> None:
    _undo.close()


def _attach(owner: type, name: str, group: type[bpy.types.PropertyGroup]) -> None:
    setattr(owner, name, bpy.props.PointerProperty(type=group))
    _undo.callback(delattr, owner, name)


def _listen(handlers: list[Any], handler: Callable[..., None]) -> None:
    handlers.append(persistent(handler))
    _undo.callback(handlers.remove, handler)


def _forget_runs(*_: object) -> None:
    runs.end_all()
    reports.forget_all()
