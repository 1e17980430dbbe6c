"""A painted map: its few colours, and the tiles that each looks like."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, Ints
from ..tiles.names import quoted
from .wish import Palette

MOST_COLOURS = 12
_SAME_PAINT = 0.22
"""Colours nearer than this in sRGB are one paint."""
_LEAST_SHARE = 0.004
"""Of the picture. A rarer colour is the soft edge of a stroke."""
_VIVID = 0.25
"""From this saturation on, only the hue counts: people paint in purer colours than kits have."""
_AS_GOOD, _CANNOT_FILL = 0.04, 0.25


def main_colours(pixels: Floats) -> Floats:
    """`[n, 3]` of `pixels[..., 4]`, the commonest first. Clear pixels have none."""
    left = pixels[pixels[..., 3] >= 0.5][:, :3]
    least, found = _LEAST_SHARE * len(left), list[Floats]()
    while len(left) and len(found) < MOST_COLOURS:
        bins = np.rint(left * 15).astype(np.intp) @ (256, 16, 1)
        commonest = left[bins == np.bincount(bins).argmax()]
        if found and len(commonest) < least:
            break
        found.append(np.median(commonest, axis=0))
        left = left[np.linalg.norm(left - found[-1], axis=1) > _SAME_PAINT]
    return np.array(found).reshape(-1, 3)


def colour_of_each_cell(samples: Floats, colours: Floats) -> Ints:
    """`[x, y]`: the colour that most of `samples[x, y, i, j, 4]` are nearest to. -1 where most are clear."""
    nearest = np.stack([np.linalg.norm(samples[..., :3] - colour, axis=-1) for colour in colours]).argmin(axis=0)
    nearest[samples[..., 3] < 0.5] = -1
    votes: Ints = np.stack([(nearest == number).sum(axis=(2, 3)) for number in range(-1, len(colours))])
    return np.asarray(votes.argmax(axis=0) - 1)


def guess_wish(colour: Floats, looks: Floats, palette: Palette) -> str:
    """The tiles that look most like that colour from above. `looks[variant, 3]` is NaN for those that are not seen."""
    unlike = np.linalg.norm(_as_painted(looks) - _as_painted(colour[None]), axis=1)
    unlike = np.where(np.isnan(unlike), np.inf, unlike + _CANNOT_FILL * ~palette.fillers)
    alike = [n for n in np.argsort(unlike, kind="stable").tolist() if unlike[n] < unlike.min() + _AS_GOOD]
    return ", ".join(dict.fromkeys(quoted(palette.tiles.poses[variant].tile) for variant in alike))


def _as_painted(colours: Floats) -> Floats:
    """`[n, 3]`: lightness, and a point on the hue circle, or inside it for a greyish colour."""
    red, green, blue = colours.T
    hue = np.column_stack([red - (green + blue) / 2, (green - blue) * 3**0.5 / 2])
    chroma = np.linalg.norm(hue, axis=1, keepdims=True)
    return np.column_stack([colours.mean(axis=1), hue / np.maximum(chroma, _VIVID) / 2])
