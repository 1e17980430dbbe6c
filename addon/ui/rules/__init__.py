"""Seeing and correcting the rules."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..grid_overlay import drawn_by
from . import clicking, mesh_check, operators, overlay, panel, state

CLASSES = (state.RulesView, *operators.CLASSES, *clicking.CLASSES, *panel.CLASSES)


@contextmanager
def hooks() -> Iterator[None]:
    setattr(bpy.types.WindowManager, state.NAME, bpy.props.PointerProperty(type=state.RulesView))
    try:
        with drawn_by(overlay.draw_patches, overlay.draw_labels):
            yield
    finally:
        mesh_check.stop()
        state.pointer.put_down()
        delattr(bpy.types.WindowManager, state.NAME)
