"""A cheap summary of an object's shape, to notice that it has changed."""

from __future__ import annotations

from typing import Any

import numpy as np


def form_of(obj: Any) -> tuple[Any, ...]:
    points = _coordinates(obj.data.vertices) if obj.type == "MESH" else _splines(obj.data) if obj.type == "CURVE" else 0
    return obj.mode, np.array(obj.matrix_basis.to_3x3()).tobytes(), len(obj.modifiers), points


def _splines(curve: Any) -> tuple[Any, ...]:
    return tuple(
        (
            *(spline.type, spline.use_cyclic_u, spline.use_endpoint_u, _coordinates(spline.points, width=4)),
            *(_coordinates(spline.bezier_points, name) for name in ("co", "handle_left", "handle_right")),
        )
        for spline in curve.splines
    )


def _coordinates(items: Any, name: str = "co", width: int = 3) -> int:
    values = np.empty(width * len(items), dtype=np.float32)
    if len(values):
        items.foreach_get(name, values)
    return hash(values.tobytes())
