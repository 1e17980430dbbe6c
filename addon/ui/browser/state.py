"""What the browser shows and what is picked in it. None of it is saved."""

from typing import Any, cast

from bpy.props import StringProperty
from bpy.types import PropertyGroup

from ...host.types import Context

picked: set[str] = set()
"""By name. The scene's own selection would not do, since a kit is often hidden."""


class BrowserState(PropertyGroup):
    search: StringProperty(
        name="Search", description="Show pieces by name, role or family", options={"TEXTEDIT_UPDATE"}
    )
    group: StringProperty(name="Group", description="The group that is open")


def state_of(context: Context) -> BrowserState:
    return cast(BrowserState, cast(Any, context.window_manager).wfc_browser)
