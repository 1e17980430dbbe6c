"""Tells what each piece of track is: a straight, a bend, a ramp, a bridge, the start or part of the pits."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...tiles.piece_tags.streets import FRONTS
from ..measure.pieces import Piece, Seat
from ..tagging import Written
from .lanes import Lane
from .tiling import Ground, says
from .track_pieces import Mouth, Seated, Surveyor

_SAME_HEIGHT = 0.03
_GANTRY = 0.35
"""In cells: the least height of one."""
_SELDOM = 0.15
"""The weight of a piece that does what a plainer one does, such as a straight with a bump."""
_SIDES = list(FRONTS)


@dataclass(frozen=True, eq=False)
class _Track:
    seat: Seated
    mouths: list[Mouth]

    @property
    def fit(self) -> float:
        """How well the seat suits it."""
        return round(sum(mouth.likeness**2 for mouth in self.mouths), 1)

    @property
    def low(self) -> float:
        return min(mouth.height for mouth in self.mouths)

    @property
    def rise(self) -> float:
        return max(mouth.height for mouth in self.mouths) - self.low

    @property
    def thickness(self) -> float:
        return float(self.low - self.seat.surface.box[0, 2])

    @property
    def sides(self) -> list[int]:
        return sorted({mouth.side for mouth in self.mouths})

    @property
    def is_through(self) -> bool:
        return len(self.sides) == 2 and self.sides[1] - self.sides[0] == 2

    @property
    def is_straight(self) -> bool:
        return self.is_through and self.seat.span[self.sides[0]] == 1


class TrackTiles:
    """`tiles` are the pieces that a circuit can use, and `aside` the other pieces of track."""

    def __init__(self, surveyor: Surveyor, plain: Seated, road: Lane, unit: float, verge: str) -> None:
        self._surveyor, self._plain, self._road = surveyor, plain, road
        tracks = [track for seats in surveyor.seats.values() if (track := self._best_seat(seats))]
        self._thickness = road.height - plain.surface.box[0, 2]
        self._rise = _bridge_height(tracks, road)
        self.aside = {track.seat.piece.name: why for track in tracks if (why := self._unfit(track))}
        tracks = [track for track in tracks if track.seat.piece.name not in self.aside]
        tags = {track: self._tags(track) for track in tracks}
        _settle_start(tags)
        weights = self._weights(tags)
        self.tiles: dict[Piece, Ground] = {
            track.seat.piece: Ground(self._seat(track, unit), self._labels(track, verge), weights[track], tags[track])
            for track in tracks
        }

    def _weights(self, tags: dict[_Track, Written]) -> dict[_Track, float]:
        """Of the pieces that do the same, the plainest is common. An odd bend or ramp is rarer than an odd straight."""
        alike, weights = defaultdict(list), dict[_Track, float]()
        for track, own in tags.items():
            shape = sorted(track.seat.span), len(track.mouths), track.is_through, track.rise > _SAME_HEIGHT
            halves = any(mouth.place % 1 for mouth in track.mouths)
            alike[str((shape, halves, self._is_raised(track), own.get("wfc_feature")))].append(track)
        for group in alike.values():
            level_straight = group[0].is_straight and group[0].rise < _SAME_HEIGHT
            weights |= dict.fromkeys(group, _SELDOM if level_straight else _SELDOM / 4) | {
                min(group, key=_plainness): 1.0
            }
        return weights

    def _best_seat(self, seats: list[Seated]) -> _Track | None:
        track = max((_Track(seat, seat.mouths(self._road)) for seat in seats), key=lambda each: each.fit)
        facing = [mouth for mouth in track.mouths if (mouth.side + 2) % 4 in track.sides]
        if says(track.seat.piece, "pit") and len(facing) > 1:  # its side lies open to the garages
            track = _Track(track.seat, facing)
        is_track = len(track.mouths) > 1 or (track.mouths and says(track.seat.piece, "road track"))
        return track if is_track else None

    def _is_raised(self, track: _Track) -> bool:
        by_origin = self._rise and abs(track.low - self._road.height - self._rise) < _SAME_HEIGHT
        thick = track.thickness - self._thickness
        named = thick > _SAME_HEIGHT and says(track.seat.piece, "bridge raised elevated")
        return bool(by_origin or named or (self._rise and abs(thick - self._rise) < _SAME_HEIGHT))

    def _unfit(self, track: _Track) -> str:
        if track.seat.piece.own:
            return ""
        if len(track.mouths) < 2:
            return "A dead end: a circuit has none"
        whole = not any(mouth.place % 1 for mouth in track.mouths)
        if len(track.mouths) > 2 and not (len(track.mouths) == 3 and track.is_through and whole):
            return "A junction: a circuit has none"
        if track.rise > _SAME_HEIGHT and abs(track.rise - self._rise) > _SAME_HEIGHT:
            return "A ramp to a height that no bridge has"
        return "A bridge with no ramp to it" if self._is_raised(track) and not self._rise else ""

    def _seat(self, track: _Track, unit: float) -> Seat:
        lift = track.low - self._road.height - self._rise * self._is_raised(track)
        return Seat(
            (track.seat.corner + np.array([0.5, 0.5, lift * (abs(lift) > _SAME_HEIGHT)])) * unit, track.seat.span
        )

    def _labels(self, track: _Track, verge: str) -> list[str]:
        sides = [[verge] * track.seat.span[side % 2] for side in range(4)]
        for side, place, height, _ in track.mouths:
            high = self._is_raised(track) or height - track.low > _SAME_HEIGHT
            for cell in {int(place), int(place + 0.5)}:
                sides[side][cell] = "track" + "_high" * high + "_half" * bool(place % 1)
        return [label for side in sides for label in side]

    def _tags(self, track: _Track) -> Written:
        piece, raised = track.seat.piece, self._is_raised(track)
        tags: Written = {"wfc_terrain": "bridge" if raised else "track"}
        if len(track.mouths) == 3 and (
            says(piece, "pit") or sorted(track.seat.span[:2])[0] == track.seat.span[track.sides[0]] == 2
        ):
            tags["wfc_feature"] = "pit_entry"
        elif not track.is_straight or track.rise > _SAME_HEIGHT:
            return tags
        elif raised:
            tags |= {"wfc_feature": "span"} if track.thickness < self._rise / 2 else {}
        elif says(piece, "pit"):
            tags["wfc_feature"] = "pit_stop" if says(piece, "garage stop box") else "pit_lane"
            verges = {lane.cover for lane in self._plain.lanes.values()} - {self._road.cover}
            bare = [
                side for side in range(4) if side not in track.sides and track.seat.lanes[side, 0].cover not in verges
            ]
            tags |= {"wfc_front": _SIDES[bare[0]]} if len(bare) == 1 else {}
        else:
            feature = "grid" if says(piece, "grid position slot") else "start" if says(piece, "start finish") else ""
            tags |= {"wfc_feature": feature} if feature else {}
            if (front := self._pointed(track)) or feature:
                tags["wfc_front"] = front or _SIDES[track.sides[0]]
        return tags

    def _pointed(self, track: _Track) -> str:
        """The end that its markings point to: an arrow is heaviest at its head, and a grid's box is closed in front."""
        axis = 1 - track.sides[0]
        along = np.arange(0.01, track.seat.span[axis], 0.02)
        points = np.stack(np.meshgrid(np.linspace(0.22, 0.78, 24), along), axis=-1)[..., :: 2 * axis - 1]
        marks = (self._surveyor.seen(track.seat.surface, points).covers != self._road.cover).sum(axis=1)
        lean = np.average(along, weights=marks) - along[marks > 0][[0, -1]].mean() if marks.any() else 0
        return "" if abs(lean) < 0.005 else _SIDES[track.sides[int(lean < 0)]]


def _bridge_height(tracks: list[_Track], road: Lane) -> float:
    """The commonest rise of a ramp, or 0. A deck that lies at about that height already gives it exactly."""
    rises = [track.rise for track in tracks if track.rise > 3 * _SAME_HEIGHT]
    rise = max(rises, key=lambda each: (np.isclose(rises, each, atol=_SAME_HEIGHT).sum(), each), default=0.0)
    decks = (track.low - road.height for track in tracks if rises and track.rise < _SAME_HEIGHT)
    return next((deck for deck in decks if abs(deck - rise) < _SAME_HEIGHT), rise)


def _settle_start(tags: dict[_Track, Written]) -> None:
    """Where no name says so, the start is the straight with a gantry over it."""
    level = [each for each in tags if each.is_straight and each.rise < _SAME_HEIGHT]
    spanned = [each for each in level if each.seat.surface.box[1, 2] - each.low > _GANTRY]
    if spanned and not any(own.get("wfc_feature") == "start" for own in tags.values()):
        tags[spanned[0]] |= {"wfc_feature": "start", "wfc_front": _SIDES[spanned[0].sides[0]]}


def _plainness(track: _Track) -> float:
    """The least is the best of its kind: the roundest bend, the most solid ramp or bridge, the barest straight."""
    flat, upright = (float(np.abs(track.seat.surface.normals[:, axes]).sum()) for axes in (2, slice(2)))
    if track.rise > _SAME_HEIGHT or track.thickness > 0.3:
        return -round(upright, 0) - len(track.seat.surface) / 1e6
    return len(track.seat.surface) if track.is_through else flat
