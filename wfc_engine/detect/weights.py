"""Weights under which an untuned kit gives a sensible first result.

With equal weights a map is all junctions and bends, since most pieces are. So weight goes by a piece's role.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from .measure.pieces import Piece
from .profiles.faces import Face, Kind, Kinds
from .profiles.matching import SAME
from .profiles.profile import UNPAINTED

_SHARES = {"ground": 10.0, "field": 0.5, "straight": 2.0, "junction": 0.7, "bend": 0.15}
"""For all the pieces in a role together. All but the ground's grow with the number of roads, rivers and shores."""
_BARE = 6
"""How much commoner bare ground is than ground with something on it."""
_CUT_OFF = 0.001


def weigh(kinds: Kinds, cut_off: set[str]) -> dict[Piece, float]:
    sides: dict[Piece, list[Face]] = {}
    for face in kinds.matches:
        if face.is_side:
            sides.setdefault(face.piece, []).append(face)
    flat = next(iter(kinds.matches)).cell.flat
    weights = _by_role(sides, kinds) if flat else {p: 1 if len(p.surface) else max(1, len(sides) / 4) for p in sides}
    return {piece: _CUT_OFF if piece.name in cut_off else float(f"{weight:.2g}") for piece, weight in weights.items()}


def _by_role(sides: Mapping[Piece, Sequence[Face]], kinds: Kinds) -> dict[Piece, float]:
    level = [kind for kind in kinds.members if len(kinds.profile(kind)) and _is_level(kinds.members[kind][0])]
    uniform = {kinds.of(faces[0]) for faces in sides.values() if len(set(map(kinds.of, faces))) == 1}
    grounds = [kind for kind in level if kind in uniform]
    if not grounds or len(kinds.members) == 1:
        return dict.fromkeys(sides, 1.0)
    ground = max(grounds, key=lambda kind: len(kinds.members[kind]))
    roles = {piece: _role(list(map(kinds.of, faces)), ground, grounds) for piece, faces in sides.items()}
    parts = {piece: _BARE if roles[piece] == "ground" and _is_bare(faces) else 1 for piece, faces in sides.items()}
    totals: Counter[str] = Counter()
    for piece, role in roles.items():
        totals[role] += parts[piece]
    features = max(1, len(kinds.members) - len(grounds)) ** 0.5
    shares = {role: share * (1 if role == "ground" else features) for role, share in _SHARES.items()}
    return {piece: shares[role] * parts[piece] / totals[role] for piece, role in roles.items()}


def _role(sides: list[Kind], ground: Kind, grounds: list[Kind]) -> str:
    """Plain ground, a field of another kind such as a lake, or a part of a road or a shore. An end is a bend."""
    if len(set(sides)) == 1 and sides[0] in grounds:
        return "ground" if sides[0] == ground else "field"
    features = [number for number, kind in enumerate(sides) if kind not in grounds]
    if len(features) > 2:
        return "junction"
    return "straight" if features and 2 * (features[-1] - features[0]) == len(sides) else "bend"


def _is_level(face: Face) -> bool:
    lines = face.profile.lines
    upward = lines.imag[np.diff(lines.real)[:, 0] < -SAME]
    whole = -np.diff(lines.real).clip(None, 0).sum() > 1.8 * face.cell.half_side
    plain = len(set(face.profile.paints) - {UNPAINTED}) <= 1
    return bool(whole and plain and upward.size and np.ptp(upward) <= SAME)


def _is_bare(faces: Sequence[Face]) -> bool:
    """Whether the piece is made only of what shows at its edges."""
    return set(np.unique(faces[0].surface.paints)) <= {paint for face in faces for paint in face.outline.paints}
