"""Output as one mesh, or as one for each chunk of the grid."""

from __future__ import annotations

from collections.abc import Sequence

from wfc_engine.arrays import Floats
from wfc_engine.limits import MAX_MEMORY, require_at_most

from ..meshes.arrays import MeshArrays, joined

_BYTES_PER_CORNER = 200


def in_one(copies: Sequence[tuple[MeshArrays, Floats]]) -> MeshArrays:
    """Each mesh at each of its `[n, 3]` offsets."""
    require_room(sum(mesh.count("CORNER") * len(offsets) for mesh, offsets in copies))
    return joined([mesh.repeated(offsets) for mesh, offsets in copies])


def require_room(corners: int) -> None:
    size = _BYTES_PER_CORNER * corners
    require_at_most(size >> 20, MAX_MEMORY >> 20, "MB for one mesh", "Use instances, which glTF can hold too.")
