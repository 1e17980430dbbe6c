"""Blender's types as an operator or a panel meets them. Its stubs allow None for much that is always there."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import bpy

__all__ = ["Context", "Operator", "Panel", "button", "path_property", "the_context"]

if TYPE_CHECKING:

    class Context:
        scene: bpy.types.Scene
        view_layer: bpy.types.ViewLayer
        window_manager: bpy.types.WindowManager
        region: bpy.types.Region

        def __getattr__(self, name: str) -> Any: ...

    class Operator:
        def report(self, level: set[str], message: str) -> None: ...

    class Panel:
        layout: bpy.types.UILayout

else:
    from bpy.types import Context, Operator, Panel


def the_context() -> Context:
    return cast(Context, bpy.context)


def path_property(name: str, description: str, subtype: Any = "FILE_PATH", default: str = "") -> Any:
    """It may begin with `//`, of which Blender warns from 4.5 unless it is told so."""
    options: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()
    return bpy.props.StringProperty(
        name=name, description=description, subtype=subtype, default=default, options=options
    )


def button(layout: bpy.types.UILayout, operator: str, **looks: Any) -> Any:
    """Draws an operator's button, and returns its arguments to be filled in."""
    return layout.operator(operator, **looks)
