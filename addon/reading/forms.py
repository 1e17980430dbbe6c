"""A cheap summary of an object's shape, to notice that it has changed."""

from __future__ import annotations

from typing import Any

import numpy as np


def form_of(obj: Any) -> tuple[Any, ...]:
    points = np.empty(3 * len(obj.data.vertices) if obj.type == "MESH" else 0, dtype=np.float32)
    if len(points):
        obj.data.vertices.foreach_get("co", points)
    return obj.mode, np.array(obj.matrix_basis.to_3x3()).tobytes(), len(obj.modifiers), hash(points.tobytes())
