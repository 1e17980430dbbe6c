"""Turns and mirrors as 2 x 2 matrices, for checkers that share nothing with the engine."""

import math
import re

import numpy as np


def matrix(degrees, mirror=False):
    """Negates x if `mirror`, then turns clockwise."""
    angle = -math.radians(degrees)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    return turn @ np.diag([-1.0 if mirror else 1.0, 1.0])


def key(array):
    return tuple(np.rint(np.ravel(array) * 1000).astype(int).tolist())


def moves(turns, mirror=True):
    """Every (degrees, mirror), plain turns first."""
    return [(360 // turns * step, flip) for flip in (False, True)[: 1 + mirror] for step in range(turns)]


def suffix(degrees, mirror):
    return f"!{'x' if mirror else ''}{degrees}"


def drawn_and_matrix(name):
    tile, flip, degrees = re.fullmatch(r"([^!]+)(?:!(x?)(\d+))?", name).groups()
    return tile, matrix(int(degrees or 0), bool(flip))


def looks_alike(tiles, facts, turns):
    """Maps (tile, key of a matrix) to a number that is the same for all that the facts make look the same."""
    everything = [matrix(*move) for move in moves(turns)]
    looks = {(tile, key(each)): 0 for tile in tiles for each in everything}
    looks = {state: number for number, state in enumerate(looks)}
    for source, move, target in facts:
        for after in everything:
            kept, dropped = looks[source, key(after @ matrix(*move))], looks[target, key(after)]
            looks = {state: kept if number == dropped else number for state, number in looks.items()}
    return looks
