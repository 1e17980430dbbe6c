"""Correcting a kit in the browser, with the mouse."""

import bpy

from .stories import add_example, opened, replaced, sidebar_panels


def only(*labels):
    """Opens these panels, and hides all others."""
    panels = sidebar_panels()
    return replaced(panels, [opened(cls) for label in labels for cls in panels if cls.bl_label == label])


def pictured(window, addon, name):
    """A screenshot, once every thumbnail is made."""
    yield from window.screenshot(name)
    yield from window.until(lambda: not addon("ui.browser.thumbnails")._asked)
    return (yield from window.screenshot(name))


def story_the_browser_shows_pictures_and_changes_many_pieces(window, addon):
    yield from add_example(window, "HEX_ISLAND")
    state = bpy.context.window_manager.wfc_browser
    with only("Kit"):
        state.search = "no such piece"
        bare = yield from window.screenshot("browser_bare")
        state.search = "tile s"
        shown, left = (yield from pictured(window, addon, "browser_search")), window.region("UI").x
        green = [(each[:, left:, 1] > each[:, left:, 2] + 0.2).sum() for each in (bare, shown)]
        assert green[1] > green[0] + 500, "the coasts have no pictures"
        with window.within():
            bpy.ops.wfc.pick_pieces(group="tile")
        yield from window.press("wfc.set_weight")
        yield from window.key("RET")
        yield from window.until(lambda: bpy.data.objects["Sea"]["wfc_weight"] == 1, seconds=10)
        state.search = ""


def story_a_list_is_filled_from_pictures(window, addon):
    generator = yield from add_example(window, "HEX_ISLAND")
    border = generator.wfc.border_top
    yield from window.move(window.area.x + 400, window.area.y + 400)
    with window.within():
        bpy.ops.wfc.pick_tiles("INVOKE_DEFAULT", target="wfc.border_top.tiles")
    yield from pictured(window, addon, "picker")
    for down in range(80, 180, 20):  # Blender does not say where the buttons are
        yield from window.click(window.area.x + 440, window.area.y + 400 - down)
    yield from window.key("RET")
    yield from window.until(lambda: border.tiles, seconds=10)
    assert all(name in bpy.data.objects for name in border.tiles.split(", "))


def film_the_browser(window, addon):
    yield from add_example(window, "HEX_ISLAND")
    with window.within():
        bpy.ops.wfc.generate()
        for name in ("Oak", "Autumn Oak"):
            bpy.ops.wfc.pick_pieces(name=name)
        bpy.ops.wfc.open_group(group="prop")
    with only("Kit"):
        yield from pictured(window, addon, "browser")
