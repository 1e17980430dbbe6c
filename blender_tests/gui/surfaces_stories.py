"""Surfaces and endless worlds, in the window."""

import bpy
import numpy as np
from mathutils import Euler

from .guides_stories import dabs
from .stories import add_example, sections


def look_at(window, point, distance):
    view = window.area.spaces.active.region_3d
    view.view_location, view.view_distance = point, distance
    view.view_rotation = Euler((0.7, 0, 0.2)).to_quaternion()


def story_the_harbour_is_built_by_clicking_and_follows_its_surface(window, addon):
    generator = yield from add_example(window, "HARBOR")
    name, brush = generator.name, addon("ui.guides.sculpt").brush
    generator.wfc.tiles.hide_viewport = True
    face = min(generator.wfc.surface.data.polygons, key=lambda face: np.hypot(face.center.x - 3, face.center.y + 9))
    (x, y, _), number, built = face.center, face.index, len(dabs(name))
    look_at(window, (0, -2, 0), 48)

    def top():
        with window.within():
            return bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), (x, y, 99), (0, 0, -1))[1]

    with sections("Guides", "Surface"):
        yield from window.press("wfc.sculpt")
        yield from window.until(lambda: brush.generator)
        for layer in range(3):
            yield from window.click(*window.pixel_of(top()))
            yield from window.until(lambda layer=layer: len(dabs(name)) > built + layer)
        yield from window.screenshot("harbour")
        assert [cell for cell, _ in dabs(name)[built:]] == [(number, 0, layer) for layer in range(3)]
        yield from window.key("ESC")
        yield from window.until(lambda: not brush.generator)
    height, result = top().z, bpy.data.objects[name].wfc.stored_result
    assert height > 4.5
    bpy.data.objects[name].wfc.surface.location.z = 3
    yield from window.until(lambda: top().z > height + 2.9)
    assert bpy.data.objects[name].wfc.stored_result == result


def story_an_endless_world_follows_an_object(window, addon):
    generator = yield from add_example(window, "LADDER")
    walker, endless = bpy.data.objects.new("Walker", None), generator.wfc.endless
    bpy.context.scene.collection.objects.link(walker)
    endless.enabled, endless.follow, endless.distance, endless.chunk_size = True, walker, 12, 4

    def middle():
        (cloud,) = generator.children
        return np.mean([point.co.x for point in cloud.data.vertices])

    with sections("Endless"):
        yield from window.press("wfc.generate")
        yield from window.until(lambda: len(generator.children) == 1)
        walker.location.x = 100
        yield from window.until(lambda: middle() > 90)
        look_at(window, (100, 0, 0), 60)
        yield from window.screenshot("endless")
