"""`--guide`: a picture or a .vox file, each of whose colours is a wish."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ..base.arrays import Ints
from ..base.colours import AIR, Colour
from ..base.errors import InputError, listing
from ..base.text import folded
from ..formats.files import blamed_on
from ..formats.results import variant_colours
from ..formats.samples import read_samples
from ..guides.regions import map_guide
from ..guides.wish import Palette, Wish
from ..problem.requirements import Guide
from ..samples.sample import Sample


def read_sketches(paths: Sequence[Path], wishes: Mapping[str, str]) -> dict[Path, Sample]:
    sketches = {path: read_samples(path)[0] for path in paths}
    colours = [folded(name) for sketch in sketches.values() for name in sketch.names]
    for colour in (colour for colour in wishes if colour not in colours):
        have = f"The guides have {listing(colours, most=12)}." if colours else "Name one with --guide."
        raise InputError(f"--wish names the colour {colour}, which no guide has. {have}")
    return sketches


def sketch_guide(
    path: Path, sketch: Sample, wishes: Mapping[str, str], palette: Palette, own: Sequence[Colour] | None
) -> Guide:
    """The sketch is stretched over the grid. `own` are the tiles' colours, if they were learned from samples."""
    grid, is_flat = palette.grid, sketch.cells.shape[2] == 1 and path.suffix.lower() != ".vox"
    with blamed_on(path):
        found = [_wish(name, sketch.colours[name], wishes, palette, own, is_flat) for name in sketch.names]
        if not any(found):
            raise InputError("It wishes for nothing. Say what a colour means, as in --wish '#3050ff=water'.")
    wished = [wish for wish in found if wish]
    label_of = np.array([*(wished.index(wish) if wish else -1 for wish in found), -1])
    labels, name = label_of[_stretched(sketch.cells, grid.shape)], f"the guide {path}"
    if is_flat:
        return map_guide(name, palette, labels[:, :, 0], wished)
    return Guide(name, labels, np.array([wish.likes for wish in wished]))


def _wish(
    name: str, colour: Colour, wishes: Mapping[str, str], palette: Palette, own: Sequence[Colour] | None, is_flat: bool
) -> Wish | None:
    if folded(name) in wishes:
        return palette.wish(text) if (text := wishes[folded(name)]).strip() else None
    if name == AIR and is_flat:
        return None
    if palette.tiles.names.find(name):
        return palette.wish(name)
    colours = np.array(variant_colours(palette.tiles, own))
    seen, apart = colours[:, 3] > 0, np.abs(colours - colour).sum(axis=1)
    if name == AIR or not apart.min():
        likes = ~seen if name == AIR else apart == 0
    elif own:
        likes = apart == apart[seen].min()
    elif is_flat:
        raise InputError(
            f"No tile is drawn in {name}. Say what it means, as in --wish '{name}={palette.suggestion()}'."
        )
    else:
        likes = seen
    return Wish(likes.astype(np.float64), np.zeros((len(likes), 0), dtype=np.bool_)) if likes.any() else None


def _stretched(cells: Ints, shape: tuple[int, ...]) -> Ints:
    nearest = (
        ((np.arange(new) + 0.5) * old / new).astype(np.intp) for old, new in zip(cells.shape, shape, strict=True)
    )
    return np.asarray(cells[np.ix_(*nearest)])
