"""Chance that is a function of the seed and the place, so that a change in one cell alters no draw in another."""

from __future__ import annotations

import zlib
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats, Ints


def chance(seed: int, purpose: str, keys: ArrayLike) -> Floats:
    """`[...]` from 0 to below 1, for whole numbers `keys[..., k]` such as cells. Each purpose has draws of its own."""
    columns = np.asarray(keys).astype(np.int64).astype(np.uint64)
    state = _mixed(_mixed(np.array([seed % 2**64], np.uint64)) ^ np.uint64(zlib.crc32(purpose.encode())))
    for column in columns.reshape(-1, columns.shape[-1]).T:
        state = _mixed(state ^ column)
    return ((state >> np.uint64(11)) / 2.0**53).reshape(columns.shape[:-1])


def choose(draws: Floats, weights: ArrayLike) -> Ints:
    """For each draw, a place in `weights`, which is `[k]` or `[..., k]`. -1 where all of them are 0."""
    sums = np.cumsum(weights, axis=-1, dtype=np.float64)
    return np.where(sums[..., -1] > 0, (sums <= (draws * sums[..., -1])[..., None]).sum(axis=-1), -1)


def smooth_noise(seed: int, purpose: str, points: ArrayLike) -> Floats:
    """`[...]` from 0 to 1, for `points[..., k]`: value noise, with hills and hollows about 1 across."""
    at = np.asarray(points, dtype=np.float64)
    corner = np.floor(at)
    blend = (at - corner) ** 2 * (3 - 2 * (at - corner))
    noise = np.zeros(at.shape[:-1])
    for step in product((0, 1), repeat=at.shape[-1]):
        noise += chance(seed, purpose, corner + step) * np.where(step, blend, 1 - blend).prod(axis=-1)
    return noise


def _mixed(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One step of SplitMix64."""
    state = state + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))
