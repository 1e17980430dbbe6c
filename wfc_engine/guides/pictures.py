"""A painted map: its few colours, and the tiles that each looks like."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, Ints
from ..tiles.names import quoted
from .wish import Palette

MOST_COLOURS = 12
_SAME_PAINT = 0.22
"""Colours nearer than this in sRGB are one paint."""
_VIVID = 0.18
"""From this saturation on, only the hue counts: people paint in purer colours than kits have."""
_AS_GOOD, _CANNOT_FILL, _UNLIKE = 0.04, 0.08, 0.55
"""Distances in which black is 0.7 from white, and a hue is 1 from its opposite."""
_RARE = 0.2
"""A tile with less than this share of a like one's weight is not guessed."""


def main_colours(samples: Floats) -> Floats:
    """`[n, 3]` of `samples[x, y, i, j, 4]`, the commonest first. One that covers half of no cell is a soft edge."""
    colours, left, found = samples[..., :3], samples[..., 3] >= 0.5, list[Floats]()
    bins = np.rint(colours * 15).astype(np.intp) @ (256, 16, 1)
    for _ in range(3 * MOST_COLOURS):
        if not left.any() or len(found) == MOST_COLOURS:
            break
        colour = np.median(colours[left & (bins == np.bincount(bins[left]).argmax())], axis=0)
        painted = left & (np.linalg.norm(colours - colour, axis=-1) <= _SAME_PAINT)
        if not found or painted.mean(axis=(2, 3)).max() >= 0.5:
            found.append(colour)
        left = left & ~painted
    return np.array(found).reshape(-1, 3)


def colour_of_each_cell(samples: Floats, colours: Floats) -> Ints:
    """`[x, y]`: the colour that most of `samples[x, y, i, j, 4]` are nearest to. -1 where most are clear."""
    nearest = np.stack([np.linalg.norm(samples[..., :3] - colour, axis=-1) for colour in colours]).argmin(axis=0)
    nearest[samples[..., 3] < 0.5] = -1
    votes: Ints = np.stack([(nearest == number).sum(axis=(2, 3)) for number in range(-1, len(colours))])
    return np.asarray(votes.argmax(axis=0) - 1)


def guess_wish(colour: Floats, looks: Floats, palette: Palette) -> str:
    """The tiles that look most like that colour from above, or their socket if they make a line. Empty if none is near.

    `looks[variant, i, j, 3]` are the colours on a lattice, and NaN where nothing is seen.
    """
    apart = np.nan_to_num(np.linalg.norm(_as_painted(looks) - _as_painted(colour), axis=-1), nan=1)
    lines, weights = [palette.line_socket(variant) for variant in range(len(looks))], palette.rules.weights
    # A road or a river is known by its middle, and not by its verges.
    middle = slice(looks.shape[1] // 4, looks.shape[1] - looks.shape[1] // 4)
    unlike = np.where(
        np.array(lines, dtype=np.bool_), apart[:, middle, middle].mean(axis=(1, 2)), apart.mean(axis=(1, 2))
    )
    unlike = np.where(weights > 0, unlike + _CANNOT_FILL * ~palette.fillers, np.inf)
    best = int(unlike.argmin())
    if unlike[best] > _UNLIKE:
        return ""
    if lines[best]:
        return lines[best]
    alike = (unlike < unlike[best] + _AS_GOOD) & (palette.fillers == palette.fillers[best])
    alike &= weights >= _RARE * weights[alike].max()
    return ", ".join(dict.fromkeys(quoted(palette.names[variant]) for variant in np.flatnonzero(alike)))


def _as_painted(colours: Floats) -> Floats:
    """`[..., 3]`: lightness, and a point on the hue circle, or inside it for a greyish colour."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    hue = np.stack([red - (green + blue) / 2, (green - blue) * 3**0.5 / 2], axis=-1)
    chroma = np.linalg.norm(hue, axis=-1, keepdims=True)
    return np.concatenate([0.7 * colours.mean(axis=-1, keepdims=True), hue / np.maximum(chroma, _VIVID) / 2], axis=-1)
