"""WFC Tiles: builds 3D scenes from tiles by Wave Function Collapse."""

bl_info = {
    "name": "WFC Tiles",
    "description": "Build 3D scenes from tiles by Wave Function Collapse",
    "author": "The WFC Tiles developers",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > WFC",
    "category": "Add Mesh",
}


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
