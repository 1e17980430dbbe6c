"""Renders a picture, with a camera and lights of its own where the scene has none."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector
from numpy.typing import NDArray

_THREE_QUARTER_VIEW = (math.radians(58), 0.0, math.radians(32))
_SUN_DIRECTION = (math.radians(48), 0.0, math.radians(-38))
_LENS, _SENSOR = 70.0, 36.0
_MARGIN = 1.04
_BACKDROP = (0.66, 0.77, 0.86, 1.0)
_SKY_LIGHT = (0.52, 0.62, 0.82, 1.0)
_SAMPLES = 12


def render_picture(
    scene: bpy.types.Scene,
    corners: NDArray[np.float64],
    path: str | Path,
    width: int = 1280,
    height: int = 800,
    top_view: bool = False,
) -> None:
    """Writes a PNG, and leaves the scene as it was. `corners[8, 3]` is the box to frame.

    A scene with a camera is rendered as it stands, at its own resolution.
    """
    with ExitStack() as undo:
        camera = scene.camera or next((each for each in scene.objects if each.type == "CAMERA"), None)
        if camera is None:
            camera = _add_camera(undo, scene, corners, width / height, top_view)
            _use_plain_output(undo, scene, width, height)
            # Cycles is an add-on, which the user may have turned off.
            if hasattr(scene, "cycles"):
                _light(undo, scene)
                _use_quick_cycles(undo, scene)
                if not top_view:
                    _zoom_to_silhouette(scene, camera)
            else:
                _override(undo, scene.render, engine="BLENDER_WORKBENCH")
        _render(scene, camera, Path(path))


def _render(scene: bpy.types.Scene, camera: Any, path: Path) -> None:
    with ExitStack() as undo:
        _override(undo, scene, camera=camera)
        _override(undo, scene.render, filepath=str(path.absolute()), use_file_extension=False)
        undo.enter_context(_png_output(scene))
        undo.callback(_remove_new_render_results, {image.name for image in bpy.data.images})
        bpy.ops.render.render(write_still=True, scene=scene.name)


def _zoom_to_silhouette(scene: Any, camera: Any) -> None:
    """A box's upper corners are mostly empty. A thumbnail shows what is really there, whatever it is made of."""
    with ExitStack() as undo:
        path = Path(undo.enter_context(TemporaryDirectory())) / "thumbnail.png"
        _override(undo, scene.render, film_transparent=True, resolution_percentage=20)
        _override(undo, scene.cycles, samples=2, use_denoising=False)
        _render(scene, camera, path)
        thumbnail: Any = bpy.data.images.load(str(path))
        undo.callback(bpy.data.images.remove, thumbnail)
        width, height = thumbnail.size
        covered = np.argwhere(np.array(thumbnail.pixels[:]).reshape(height, width, 4)[:, :, 3] > 0)[:, ::-1]
    if len(covered):
        size, low, high = np.array([width, height]), covered.min(axis=0), covered.max(axis=0) + 1
        zoom = float(np.clip((size / (high - low)).min() / _MARGIN**2, 1, 2))
        camera.data.lens *= zoom
        camera.data.shift_x, camera.data.shift_y = ((low + high - size) / 2 / width * zoom).tolist()


def _override(undo: ExitStack, owner: object, **values: object) -> None:
    """Settings that this version of Blender lacks are skipped."""
    for name, value in values.items():
        if hasattr(owner, name):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)


@contextmanager
def _png_output(scene: bpy.types.Scene) -> Iterator[None]:
    settings: Any = scene.render.image_settings
    # A change of format resets the settings that follow it here.
    names = [name for name in ("media_type", "file_format", "color_mode", "color_depth") if hasattr(settings, name)]
    before = {name: getattr(settings, name) for name in names}
    try:
        if "media_type" in before:
            settings.media_type = "IMAGE"
        settings.file_format = "PNG"
        settings.color_mode = "RGBA"
        yield
    finally:
        for name, value in before.items():
            if value and getattr(settings, name) != value:
                setattr(settings, name, value)


def _remove_new_render_results(known: set[str]) -> None:
    for image in list(bpy.data.images):
        if image.type == "RENDER_RESULT" and image.name not in known:
            bpy.data.images.remove(image)


def _add_object(undo: ExitStack, scene: bpy.types.Scene, data: Any, turn: tuple[float, float, float]) -> Any:
    added = bpy.data.objects.new(data.name, data)
    undo.callback(bpy.data.objects.remove, added)
    added.rotation_euler = Euler(turn)
    scene.collection.objects.link(added)
    return added


def _add_camera(
    undo: ExitStack, scene: bpy.types.Scene, corners: NDArray[np.float64], aspect: float, top_view: bool
) -> Any:
    lens = bpy.data.cameras.new("WFC Camera")
    undo.callback(bpy.data.cameras.remove, lens)
    lens.sensor_fit, lens.sensor_width, lens.lens = "HORIZONTAL", _SENSOR, _LENS
    camera = _add_object(undo, scene, lens, (0.0, 0.0, 0.0) if top_view else _THREE_QUARTER_VIEW)
    axes = np.array(camera.rotation_euler.to_matrix())
    seen = np.asarray(corners, dtype=np.float64) @ axes
    low, high = seen.min(axis=0), seen.max(axis=0)
    extent = max(float(np.linalg.norm(high - low)), 1e-3)
    if top_view:
        lens.type = "ORTHO"
        lens.ortho_scale = max(high[0] - low[0], (high[1] - low[1]) * aspect, 1e-3) * _MARGIN
        eye = np.array([*(low + high)[:2] / 2, high[2] + extent])
    else:
        eye = _nearest_eye(seen, np.array([1, 1 / aspect]) * _SENSOR / 2 / _LENS / _MARGIN)
    camera.location = Vector((axes @ eye).tolist())
    lens.clip_start, lens.clip_end = extent / 1000, extent * 100
    return camera


def _nearest_eye(seen: NDArray[np.float64], slopes: NDArray[np.float64]) -> NDArray[np.float64]:
    """The closest place, looking down -z, from which every point lies within these slopes in x and y."""
    spread = seen[:, 2:] * slopes
    most, least = (seen[:, :2] + spread).max(axis=0), (seen[:, :2] - spread).min(axis=0)
    return np.array([*(most + least) / 2, ((most - least) / 2 / slopes).max()])


def _light(undo: ExitStack, scene: bpy.types.Scene) -> None:
    if not any(each.type == "LIGHT" and not each.hide_render for each in scene.objects):
        sun: Any = bpy.data.lights.new("WFC Sun", "SUN")
        undo.callback(bpy.data.lights.remove, sun)
        sun.energy, sun.color, sun.angle = 2.6, (1.0, 0.92, 0.78), math.radians(4)
        _add_object(undo, scene, sun, _SUN_DIRECTION)
    world: Any = bpy.data.worlds.new("WFC Sky")
    undo.callback(bpy.data.worlds.remove, world)
    if world.node_tree is None:
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    nodes.clear()
    rays, mix, output = map(nodes.new, ("ShaderNodeLightPath", "ShaderNodeMixShader", "ShaderNodeOutputWorld"))
    links.new(rays.outputs["Is Camera Ray"], mix.inputs[0])
    for slot, colour, strength in ((1, _SKY_LIGHT, 0.6), (2, _BACKDROP, 1.0)):
        glow = nodes.new("ShaderNodeBackground")
        glow.inputs[0].default_value, glow.inputs[1].default_value = colour, strength
        links.new(glow.outputs[0], mix.inputs[slot])
    links.new(mix.outputs[0], output.inputs[0])
    # An even sky is found well enough by chance, which leaves every light sample for the sun.
    world.cycles.sampling_method = "NONE"
    _override(undo, scene, world=world)


def _use_plain_output(undo: ExitStack, scene: Any, width: int, height: int) -> None:
    _override(undo, scene.render, resolution_x=width, resolution_y=height, resolution_percentage=100)
    _override(undo, scene.render, pixel_aspect_x=1, pixel_aspect_y=1, use_border=False, film_transparent=False)
    _override(undo, scene.render, use_compositing=False, use_sequencer=False, use_persistent_data=False)
    _override(undo, scene.view_settings, look="None", view_transform="Standard", exposure=0, gamma=1)


def _use_quick_cycles(undo: ExitStack, scene: Any) -> None:
    _override(undo, scene.render, engine="CYCLES")
    denoise = bool(import_module("_cycles").with_openimagedenoise)
    _override(undo, scene.cycles, device="CPU", samples=_SAMPLES if denoise else 2 * _SAMPLES, use_denoising=denoise)
    _override(undo, scene.cycles, filter_width=1.2, denoising_prefilter="NONE", denoising_quality="BALANCED")
    _override(undo, scene.cycles, use_light_tree=False, use_adaptive_sampling=False)
    _override(
        undo, scene.cycles, max_bounces=3, diffuse_bounces=2, caustics_reflective=False, caustics_refractive=False
    )
