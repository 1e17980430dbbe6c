"""The list of constraints, and regions and routes in the viewport."""

import bpy

from . import stories


def story_constraints_regions_and_routes(window, addon):
    generator = yield from stories.add_example(window, "DUNGEON", size=(12, 9, 1), seed=3)
    shown, view = addon("ui.constraints.overlay").shown_for(generator), window.area.spaces.active.region_3d
    view.view_location, view.view_distance, view.view_rotation = (28, 16, 0), 54, (0.98, 0.2, 0, 0)
    for tile in generator.wfc.tiles.objects:
        tile["wfc_weight"] *= 8 ** tile["wfc_geomorph"].count("0")
    with stories.sections("Constraints"):
        yield from window.press("wfc.generate")
        yield from window.until(lambda: generator.children)
        yield from window.screenshot("constraints")
    generator.wfc.constraints[0].enabled = False
    with window.within():
        bpy.ops.wfc.generate()
    with stories.sections("Regions and Routes"):
        yield from window.press("wfc.show_regions")
        yield from window.until(lambda: shown.regions is not None)
        assert shown.regions.max() > 0
        yield from window.screenshot("regions")
        generator.wfc.constraints[0].enabled = True
        with window.within():
            bpy.ops.wfc.generate()
        yield from window.until(lambda: shown.regions.max() == 0)
        yield from window.press("wfc.show_regions")
        yield from window.press("wfc.show_route")
        yield from window.until(lambda: shown.route and shown.regions is None)
        pixels, route = (yield from window.screenshot("route")), shown.route
        x, y, _ = route[len(route) // 2]
        assert stories.shows(pixels, window, (4 * x, 4 * y, 0.2), (0.15, 0.92, 1.0))
        yield from window.press("wfc.pick_route")
        for x, y, _ in (route[2], route[0]):
            yield from window.click(*window.pixel_of((4 * x, 4 * y, 0)))
        yield from window.until(lambda: len(shown.route) == 3 and shown.route[0] == route[2])
        yield from window.press("wfc.show_route")
        yield from window.until(lambda: not shown.route)
