"""Fills a list of tiles from their pictures, in place of typing names."""

import math
from typing import Any, cast

from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty
from bpy.types import Event, Object, PropertyGroup

from wfc_engine import InputError
from wfc_engine.interface import listed_in, with_listed

from ...host.types import Context, Operator
from ...kits.catalogue import ASIDE, OFF, Entry, catalogue
from ...tags.properties import get_tag, set_tag
from ..base import GeneratorOperator, Status
from ..rules.operators import text_argument
from .grid import WIDTH, picture_grid
from .thumbnails import make_thumbnails

_COLUMNS, _ROWS = 8, 3


class WFCListedPiece(PropertyGroup):
    listed: BoolProperty(name="Listed", description="Whether the piece is in the list")


class WFC_OT_pick_tiles(GeneratorOperator, Operator):
    bl_idname = "wfc.pick_tiles"
    bl_label = "Pick Tiles"
    bl_description = "Fill this list from the kit's pictures"
    bl_options = {"UNDO", "INTERNAL"}

    target: text_argument("Target", "The path of a generator's setting, or a tag of the active piece")
    choices: CollectionProperty(name="Choices", description="The kit", type=WFCListedPiece, options={"SKIP_SAVE"})
    search: StringProperty(
        name="Search", description="Show pieces by name, role or family", options={"SKIP_SAVE", "TEXTEDIT_UPDATE"}
    )
    page: IntProperty(name="Page", description="The page that is shown", default=1, min=1, options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> Status:
        return self.guarded(context, self._open)

    def check(self, _: Context) -> bool:
        """Any change draws the dialog again."""
        return True

    def draw(self, context: Context) -> None:
        layout, entries = cast(Any, self).layout, self._offered(context, context.scene.objects[self.generator])
        shown = [each.obj for each in entries if each.matches(self.search) and each.obj.name in self.choices]
        pages = max(math.ceil(len(shown) / (_COLUMNS * _ROWS)), 1)
        row = layout.row()
        row.prop(self, "search", text="", icon="VIEWZOOM")
        if pages > 1:
            row.prop(self, "page", text=f"Page, of {pages}")
        first = (min(self.page, pages) - 1) * _COLUMNS * _ROWS
        for piece, cell, text in picture_grid(layout, shown[first : first + _COLUMNS * _ROWS], _COLUMNS):
            cell.prop(self.choices[piece.name], "listed", text=text, toggle=True, translate=False)

    def act(self, context: Context, generator: Object) -> None:
        text = with_listed(self._text(context, generator), {each.name: each.listed for each in self.choices})
        if self.target.startswith("wfc_"):
            set_tag(cast(Object, context.view_layer.objects.active), self.target, text)
        else:
            path, _, name = self.target.rpartition(".")
            setattr(generator.path_resolve(path), name, text)

    def _open(self, context: Context, generator: Object) -> Status:
        self.generator = generator.name
        pieces = [each.obj for each in self._offered(context, generator)]
        names = [piece.name for piece in pieces]
        make_thumbnails(pieces)
        listed = listed_in(self._text(context, generator), names)
        for name in names:
            choice = self.choices.add()
            choice.name, choice.listed = name, name in listed
        return context.window_manager.invoke_props_dialog(self, width=_COLUMNS * (WIDTH + 24))  # type: ignore[arg-type]

    def _offered(self, context: Context, generator: Object) -> list[Entry]:
        """Props may be named only in the tags of dressing."""
        entries = (each for each in catalogue(context.scene, generator) if each.group not in (OFF, ASIDE))
        return [each for each in entries if self.target in ("wfc_on", "wfc_beside") or each.group == "tile"]

    def _text(self, context: Context, generator: Object) -> str:
        if self.target.startswith("wfc_") and (piece := context.view_layer.objects.active):
            return str(get_tag(piece, self.target))
        try:
            if self.target.startswith("wfc.") and isinstance(text := generator.path_resolve(self.target), str):
                return text
        except ValueError:
            pass
        raise InputError(f"'{self.target}' is no list of tiles. Press the button beside one.")


CLASSES = (WFCListedPiece, WFC_OT_pick_tiles)
