"""Makes the pictures in docs/images: renders of the examples, and crops of the window's screenshots."""

from __future__ import annotations

import importlib
import tempfile
from pathlib import Path

from PIL import Image

from . import sandbox

ROOT = Path(__file__).resolve().parent.parent
IMAGES, SCREENSHOTS = ROOT / "docs/images", ROOT / "dist/screenshots"
VIEWPORT = (0, 52, 1155, 905)
CROPS = {"castle": "panel", "tile": "tile_panel", "samples": "samples_panel", "fits_hexagons": "fits"}
CROPS |= {"sockets_hexagons": "sockets"}
CROPS |= {name: name for name in ("browser", "brush", "clash", "detected", "constraints", "regions", "variations")}


def shrunk(picture: Image.Image, width: int) -> Image.Image:
    return picture.convert("RGB").resize((width, width * picture.height // picture.width), Image.Resampling.LANCZOS)


def render_examples() -> None:
    module = sandbox.install()
    bpy, headless = importlib.import_module("bpy"), importlib.import_module(f"{module}.cli")
    for kit in importlib.import_module(f"{module}.kits.examples").EXAMPLES:
        bpy.ops.wm.read_homefile(use_empty=True)
        with tempfile.TemporaryDirectory() as folder:
            if headless.main(["--example", kit, "--render", f"{folder}/render.png"]):
                raise SystemExit(f"{kit} could not be rendered.")
            shrunk(Image.open(f"{folder}/render.png"), 1100).save(IMAGES / f"{kit.lower()}.jpg", quality=88)


def render_fly_over() -> None:
    """Three frames of the manual's own script."""
    bpy = importlib.import_module("bpy")
    bpy.ops.wm.read_homefile(use_empty=True)
    exec((ROOT / "docs/worlds.md").read_text(encoding="utf-8").split("```python")[1].split("```")[0], {})
    scene, sheet = bpy.context.scene, Image.new("RGB", (1800, 400))
    bpy.ops.object.light_add(type="SUN", rotation=(0.7, -0.35, 0.1))
    bpy.context.object.data.energy, scene.world = 3, bpy.data.worlds.new("Sky")
    scene.world.color, scene.view_settings.view_transform = (0.3, 0.36, 0.46), "Standard"
    scene.render.engine, scene.cycles.samples, scene.render.resolution_x, scene.render.resolution_y = (
        "CYCLES",
        6,
        596,
        400,
    )
    with tempfile.TemporaryDirectory() as folder:
        for place, frame in enumerate((1, 100, 200)):
            scene.frame_start = scene.frame_end = frame
            scene.render.filepath = f"{folder}/"
            bpy.ops.render.render(animation=True)
            sheet.paste(Image.open(f"{folder}/{frame:04}.png"), (602 * place, 0))
    sheet.save(IMAGES / "fly_over.jpg", quality=88)


def crop_screenshots() -> None:
    for shot, name in CROPS.items():
        Image.open(SCREENSHOTS / f"{shot}.png").convert("RGB").crop(VIEWPORT).save(IMAGES / f"{name}.jpg", quality=88)
    animate("frames", "live.gif")
    animate("sculpt_frames", "sculpt.gif")


def animate(folder: str, name: str) -> None:
    frames = [shrunk(Image.open(path).crop(VIEWPORT), 760) for path in sorted(SCREENSHOTS.glob(f"{folder}/*.png"))]
    first, *rest = (frame.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE) for frame in frames)
    durations = [450] * len(rest) + [2000]
    first.save(IMAGES / name, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    crop_screenshots()
    render_examples()
    render_fly_over()
    sandbox.leave(0)
