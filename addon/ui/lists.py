"""The field for a list of tiles."""

from typing import Any

from bpy.types import Object, UILayout

from ..host.types import button


def list_field(
    layout: UILayout, owner: Any, name: str, tag: str = "", generator: Object | None = None, **looks: Any
) -> None:
    """A generator's setting, or the active piece's `tag`, with the button that fills it from the kit's pictures."""
    row = layout.row(align=True)
    row.prop(owner, name, **looks)
    if generator := generator if tag else owner.id_data:
        picker = button(row, "wfc.pick_tiles", text="", icon="IMGDISPLAY")
        picker.target, picker.generator = tag or owner.path_from_id(name), generator.name


def setting_field(layout: UILayout, owner: Any, name: str) -> None:
    """Every setting that lists tiles has a name that ends in `tiles`, or is a guide's wish."""
    if name.endswith(("tiles", "wish")):
        list_field(layout, owner, name)
    else:
        layout.prop(owner, name)
