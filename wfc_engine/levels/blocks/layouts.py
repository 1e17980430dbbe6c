"""The large shape of a structure: a height in storeys for each column, with masses, a skyline and open space."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count, pairwise, product
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.chance import chance
from ...grid.grid import Grid
from ...guides.noise import noise
from .columns import Columns, beside, patches

Box = tuple[slice, slice]
Fits = Callable[[Ints], bool]
"""Whether the kit can build columns of these heights."""


class _Pile(NamedTuple):
    """One kind of box in a citadel. Each pair is a least and a most."""

    width: tuple[int, int]
    length: tuple[int, int]
    storeys: tuple[int, int]
    to_a_column: float
    highest_foot: float
    """As a share of the top, in the middle of the town."""


_PILES = (
    _Pile((3, 4), (4, 6), (1, 1), 0.014, 0),
    _Pile((2, 3), (3, 5), (1, 1), 0.018, 0.6),
    _Pile((1, 1), (1, 2), (3, 4), 0.02, 0.9),
    _Pile((1, 2), (1, 3), (2, 3), 0.04, 0.7),
    _Pile((1, 1), (1, 4), (1, 2), 0.05, 0.7),
)
_TRIES = 50
"""For each box that is wanted."""
_LARGE_WARD = 20
_PLATFORM_PITCH, _COURSE_STOREYS = 5, 4
"""Gaps stay short enough for a bridge, and cliffs low enough to see past."""


class Site:
    """A plot to build on, and a stream of chance."""

    def __init__(self, width: int, depth: int, top: int, seed: int, open_share: float, fits: Fits, posts: int) -> None:
        self.top, self.seed, self.open_share, self.fits = top, seed, open_share, fits
        self.posts = posts
        """1 where a box takes a column more than it is wide, as a fence has a post more than it has rails. Else 0."""
        self.heights: Ints = np.zeros((width, depth), np.intp)
        self.grid = Grid((width, depth, 1))
        self._draws = (draw for n in count() for draw in chance(seed, "layout", [(n, k) for k in range(256)]).tolist())

    def draw(self) -> float:
        return float(next(self._draws))

    def between(self, least: int, most: int) -> int:
        return least + int(self.draw() * (max(most, least) - least + 1))

    def noise(self, size: float, island: float = 0, stream: int = 0) -> Floats:
        return noise(self.grid, self.seed, size, island, stream)

    def split(self, box: Box, longest: int, shortest: int, gap: int = 0) -> Iterator[Box]:
        """Cuts a box across its longer side, again and again, leaving a gap at each cut."""
        axis = int(_size(box)[1] > _size(box)[0])
        start, stop = box[axis].start, box[axis].stop
        if stop - start <= longest or stop - start < 2 * shortest + gap:
            yield box
            return
        at = self.between(start + shortest, stop - shortest - gap)
        for part in (slice(start, at), slice(at + gap, stop)):
            yield from self.split((box[0], part) if axis else (part, box[1]), longest, shortest, gap)

    def within(self, margin: int) -> Box:
        """A small plot has no room for a margin."""
        x, y = (slice(edge := min(margin, max(length - 3, 0) // 2), length - edge) for length in self.heights.shape)
        return x, y


def terraces(site: Site) -> Ints:
    """An island that rises in broad steps, with a chasm to be bridged."""
    width, depth = site.heights.shape
    land, relief = site.noise(4, 0.6), site.noise(4, 0.1, stream=1)
    steps, shore = min(site.top, 5), 0.7 * site.open_share
    for plot in site.split(site.within(0), 3, 2):
        if (inland := (land[plot].mean() - shore) / (1 - shore)) > 0:
            rise = inland**0.6 * (0.25 + 0.85 * relief[plot].mean() ** 1.3)
            site.heights[plot] = 1 + min(int(rise * steps), steps - 1)
    parts = patches(site.heights > 0)
    site.heights[parts != np.bincount(parts[site.heights > 0], minlength=1).argmax()] = 0
    if min(width, depth) >= 10:
        parted = site.heights.copy()
        _cut_chasm(site, parted if site.draw() < 0.5 else parted.T)
        return parted if site.fits(parted) else site.heights
    return site.heights


def _cut_chasm(site: Site, heights: Ints) -> None:
    """Across the island, where it leaves no sliver and has the most level banks."""

    def banks(x: int) -> float:
        level = (heights[x - 2 : x + 3] == heights[x]).all(axis=0) & (heights[x] > 0)
        return float(level.sum() * (1 + site.draw()))

    scores = {x: banks(x) for x in range(len(heights) // 4, len(heights) - len(heights) // 4)}
    if scores[x := max(scores, key=scores.__getitem__)] >= 3:
        heights[x] = 0


def course(site: Site) -> Ints:
    """Platforms in a line that winds to and fro, and climbs as it goes."""
    heights = site.heights if site.draw() < 0.5 else site.heights.T[:, ::-1]
    across, along = (_platform_spans(length) for length in heights.shape)
    first = site.between(0, 1)
    plots = [(x, y) for row, y in enumerate(along) for x in across[:: 1 if (row + first) % 2 else -1]]
    storeys = 1 + ((np.arange(len(plots)) + site.draw()) * min(site.top, _COURSE_STOREYS) / len(plots)).astype(int)
    storeys = np.minimum(storeys, 1 + np.arange(len(plots)))
    middles = np.array([[(part.start + part.stop) // 2 for part in plot] for plot in plots])
    for plot, middle, height in zip(plots, middles, storeys, strict=True):
        platform = heights[tuple(_trimmed(site, *each) for each in zip(plot, middle, strict=True))]
        platform[:] = height
        if min(platform.shape) > 3:
            platform[-site.between(0, 1), -site.between(0, 1)] -= 1  # a ledge, which breaks up the cliff
    bridged = site.fits(site.heights)
    for start, end, low, high in zip(middles, middles[1:], storeys, storeys[1:], strict=False):
        if high > low or not bridged:
            neck = heights[tuple(map(slice, np.minimum(start, end), np.maximum(start, end) + 1))]
            neck[neck == 0] = low
    return site.heights


def _platform_spans(length: int) -> list[slice]:
    """With a gap of one between each two."""
    edges = np.linspace(0, length + 1, max((length + 1) // _PLATFORM_PITCH, 1) + 1).round().astype(int).tolist()
    return [slice(start, stop - 1) for start, stop in pairwise(edges)]


def _trimmed(site: Site, span: slice, middle: int) -> slice:
    """Each end may lose a column, but not the middle one or those beside it."""
    start = span.start + (site.draw() < site.open_share and span.start < middle - 1)
    return slice(start, span.stop - (site.draw() < site.open_share and span.stop > middle + 2))


def streets(site: Site) -> Ints:
    """Blocks of houses two deep between streets, with squares, and towers in the middle of the town."""
    downtown = site.noise(6, 0.45)
    blocks = [rows for block in site.split(site.within(1), 7, 4, gap=2) for rows in site.split(block, 7, 2, gap=1)]
    lots = [lot for block in blocks for lot in site.split(block, 3, 2)]
    # The streets themselves are about a third of the ground.
    built = max(1, round(len(lots) * min(1, 1.4 * (1 - site.open_share))))
    for lot in sorted(lots, key=lambda lot: site.draw())[:built]:
        height = 1 + round((site.top - 1) * (downtown[lot].mean() ** 2.5 * (0.45 + 0.55 * site.draw()) + 0.1))
        near = site.heights[tuple(slice(max(part.start - 1, 0), part.stop + 1) for part in lot)]
        # Neighbours of one height would be one building.
        heights = sorted(range(1, site.top + 1), key=lambda each: (each in near, abs(each - height - 0.1)))
        site.heights[lot] = heights[0]
        if min(_size(lot)) == 3 and site.heights[lot].max() > 2:
            _step_back(site, lot)
    return site.heights


def _step_back(site: Site, lot: Box) -> None:
    x, y = (part.start + site.between(0, 1) for part in lot)
    height = site.heights[lot].max()
    site.heights[lot] = max(1, height - site.between(2, 3))
    site.heights[x : x + 2, y : y + 2] = height


def fortress(site: Site) -> Ints:
    """A curtain wall with towers at its corners and beside its gate, round a yard with a keep."""
    _ward(site, site.within(2 if min(site.heights.shape) > 13 else 1))
    _pavilions(site, Columns(site.heights[..., None] > 0).yards)
    return np.minimum(site.heights, site.top)


def _ward(site: Site, box: Box) -> None:
    """A large one holds another, and the innermost the keep."""
    ward = np.zeros(site.heights.shape, np.bool_)
    ward[box] = True
    large = min(_size(box)) >= _LARGE_WARD
    # A small ward has one notch at most, and at the back, so that its gate is not crowded by towers.
    for flips in product((1, -1), repeat=2) if large else [(1 if site.draw() < 0.5 else -1, -1)]:
        if min(_size(box)) >= 10 and site.draw() < 0.5:
            x, y = (site.between(2, length // (6 if large else 4)) for length in _size(box))
            ward[box][:: flips[0], :: flips[1]][:x, :y] = False
    yard = _shrunk(ward)
    wall = ward & ~yard
    runs = beside(wall, False)
    straight = wall & ((runs[..., 0] & runs[..., 2]) | (runs[..., 1] & runs[..., 3]))
    site.heights[wall] = 1
    site.heights[wall & ~straight & (beside(ward, False).sum(axis=2) < 4)] = site.between(2, 3)
    _gatehouse(site, straight, box)
    if large:
        _ward(site, (_middle_half(box[0]), _middle_half(box[1])))
    else:
        _keep(site, _shrunk(yard))


def _middle_half(part: slice) -> slice:
    quarter = (part.stop - part.start) // 4
    return slice(part.start + quarter, part.stop - quarter)


def _gatehouse(site: Site, straight: Bools, box: Box) -> None:
    """Two towers in the longest wall that looks to -Y, and others along each long wall."""
    stretches = patches(straight)
    cells = [np.argwhere(stretches == each) for each in np.unique(stretches[straight])]
    gate = max(cells, key=lambda each: len(each) * (1 + 9 * (each[:, 1] == box[1].start).all()), default=None)
    for stretch in cells:
        middle = len(stretch) // 2
        if stretch is gate and len(stretch) >= 5:
            site.heights[tuple(stretch[[middle - 1, middle + 1]].T)] = 2
        elif len(stretch) >= 7:
            site.heights[tuple(stretch[np.linspace(0, len(stretch), 3 + len(stretch) // 12).astype(int)[1:-1]].T)] = 2


def _keep(site: Site, room: Bools) -> None:
    """A hall with turrets at its corners and a great tower, as far from the gate as there is room."""
    side = max(3, round(room.sum() ** 0.5 * (1 - site.open_share) * 0.85))
    for size in range(side, 0, -1):
        spots = np.argwhere(np.lib.stride_tricks.sliding_window_view(room, (min(size, *room.shape),) * 2).all((2, 3)))
        if len(spots):
            x, y = spots[np.argsort(-spots[:, 1], kind="stable")[site.between(0, len(spots) // 2)]]
            keep = site.heights[x : x + size, y : y + size]
            # It rises ring by ring, since a kit of walls has no piece for the middle of a deck.
            for ring in range((size + 1) // 2):
                keep[ring : size - ring, ring : size - ring] = 2 + ring
            keep[:: max(size - 1, 1), :: max(size - 1, 1)] = 3
            core = slice((size - 1) // 2, size // 2 + 1)
            keep[core, core] = max(keep.max() + 1, site.between(4, 5))
            return


def _pavilions(site: Site, yard: Bools) -> None:
    """Small buildings in pairs, to either hand of the way from the gate, each with a walk all round."""
    aside = np.abs(np.arange(len(yard)) - (len(yard) - 1) / 2)[:, None] > 2
    for _ in range(round((1 - site.open_share) * yard.sum() / 60)):
        free = _shrunk(yard & (site.heights == 0)) & aside
        if len(spots := np.argwhere(free & free[::-1])):
            x, y = spots[site.between(0, len(spots) - 1)]
            site.heights[[x, -1 - x], y] = 1


def citadel(site: Site) -> Ints:
    """Terraces piled on one another, then houses, then towers. A large plot is built district by district."""
    middle = site.noise(7, 0.4)
    for district in site.split(site.within(0), 18, 8, gap=2):
        heights = site.heights[district]
        for pile in _PILES:
            wanted = max(1, round(pile.to_a_column * heights.size))
            for _ in range(_TRIES * wanted):
                sides = (pile.width, pile.length)[:: 1 if site.draw() < 0.5 else -1]
                box = tuple(_stretch(site, length, *side) for length, side in zip(heights.shape, sides, strict=True))
                piled, foot = heights.copy(), int(heights[box].max())
                piled[box] = min(foot + site.between(*pile.storeys), site.top)
                low = foot <= pile.highest_foot * site.top * middle[district][box].mean()
                room = (piled > 0).mean() <= 1 - site.open_share or not heights.any()
                if low and room and heights[box].min() >= foot - 1 and site.fits(piled):
                    heights[:], wanted = piled, wanted - 1
                if not wanted:
                    break
    return site.heights


def _stretch(site: Site, length: int, least: int, most: int) -> slice:
    size = min(site.between(least, most) + site.posts, length)
    start = site.between(0, length - size)
    return slice(start, start + size)


def _shrunk(flags: Bools) -> Bools:
    """Without those that touch the outside, even at a corner."""
    across = flags & beside(flags, False)[..., 1::2].all(axis=2)
    inner: Bools = across & beside(across, False)[..., ::2].all(axis=2)
    return inner


def _size(box: Box) -> tuple[int, int]:
    return box[0].stop - box[0].start, box[1].stop - box[1].start


_LAYOUTS = {"TERRACES": terraces, "STREETS": streets, "FORTRESS": fortress, "CITADEL": citadel, "COURSE": course}


class Layout(NamedTuple):
    kind: str
    open_share: float
    seed: int

    def heights(self, width: int, depth: int, top: int, fits: Fits, posts: int = 0) -> Ints:
        """`[x, y]`, none above `top`."""
        site = Site(width, depth, top, self.seed, self.open_share, fits, posts)
        return _LAYOUTS[self.kind](site)
