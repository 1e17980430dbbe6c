"""The overlay's pen, on the versions whose window cannot be tested. It draws off screen."""

import gpu
import numpy as np
import pytest
from mathutils import Matrix

pytestmark = [
    pytest.mark.every_blender,
    pytest.mark.skipif(not hasattr(gpu, "init"), reason="this Blender cannot draw without a window"),
]


def drawn(action):
    """`[y, x]`: where it left any colour on 64 x 64 pixels, with one unit to a pixel."""
    gpu.init()
    canvas = gpu.types.GPUOffScreen(64, 64)
    with canvas.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        frame = gpu.state.active_framebuffer_get()
        frame.clear(color=(0, 0, 0, 0))
        gpu.matrix.load_identity()
        gpu.matrix.load_projection_matrix(Matrix.Translation((-1, -1, 0)) @ Matrix.Scale(1 / 32, 4))
        action()
        pixels = np.array(frame.read_color(0, 0, 64, 64, 4, 0, "UBYTE").to_list())
    return pixels[..., :3].any(axis=2)


def test_each_kind_of_mark_lands_where_it_should(addon):
    pen, space = (
        addon("ui.drawing"),
        addon("wfc_engine.grid.cell_space").CellSpace((3, 3, 1), "square", (16, 16, 1), "BOTTOM"),
    )
    cell, white = np.array([[2, 2, 0]]), (1, 1, 1, 1)
    filled, framed = (
        drawn(lambda: pen.fills(space, cell, np.array([white]))),
        drawn(lambda: pen.frames(space, cell, white, 2)),
    )
    assert (filled[32, 32], filled[32, 20], framed[32, 32], framed[32, 24]) == (True, False, False, True)
    assert drawn(lambda: pen.floor_grid(space, 0, white))[16, 23:25].any()
    for text in (
        lambda: pen.numbers(np.array([108]), np.array([[32.0, 32.0]]), 14),
        lambda: pen.labels(["108"], np.array([[32.0, 32.0]]), 14),
    ):
        rows, columns = np.nonzero(drawn(text))
        np.testing.assert_allclose([rows.mean(), columns.mean(), np.ptp(columns)], [32, 32, 24], atol=4)
    assert drawn(lambda: pen.note(["a"], (0, 60)))[35, 25]
    pen.release()
