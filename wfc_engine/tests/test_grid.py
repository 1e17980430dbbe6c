"""One set of laws for every kind of cell."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wfc_engine import Grid, InputError
from wfc_engine.search.setup.layout import Layout

from .reference import CELLS, STEPS, Case
from .rule_tables import free, holed

every_cell = pytest.mark.parametrize("cell", CELLS)
laws = settings(max_examples=40, derandomize=True, deadline=None, database=None)
shapes = st.tuples(st.integers(1, 6), st.integers(1, 6), st.integers(1, 3))
layouts = given(shape=shapes, periodic=st.tuples(*[st.booleans()] * 3), masked=st.booleans())


def case_of(cell, shape, periodic, masked):
    stagger = CELLS.index(cell) - 1
    shape = tuple(n + n % 2 if axis == stagger and periodic[axis] else n for axis, n in enumerate(shape))
    return Case(free(1, len(STEPS[cell])), shape, periodic, cell, holed(shape, 0.25) if masked else None)


@every_cell
@laws
@layouts
def test_neighbours_are_those_of_the_reference_from_both_sides(cell, shape, periodic, masked):
    case = case_of(cell, shape, periodic, masked)
    grid = case.grid
    for face, seams in zip(grid.cell_shape.axis_faces, case.seams, strict=True):
        ahead = {case.cells[here]: case.cells[there] for here, there in seams.T}
        behind = {there: here for here, there in ahead.items()}
        for each in case.cells:
            assert grid.neighbour(each, face) == ahead.get(each)
            assert grid.neighbour(each, grid.cell_shape.opposite(face)) == behind.get(each)


@every_cell
@laws
@layouts
def test_arrays_and_slots_agree_with_neighbours(cell, shape, periodic, masked):
    case = case_of(cell, shape, periodic, masked)
    grid, layout = case.grid, Layout(case.grid)
    slots = np.where(case.inside, layout.view(np.arange(layout.size)), -1)
    in_use = set(slots[case.inside].tolist())
    for face in grid.cell_shape.faces:
        across, exposed = grid.across(slots, face, -1), grid.exposed(face)
        for each in case.cells:
            other = grid.neighbour(each, face)
            by_slot = dict(zip(layout.faces, layout.neighbours(layout.slot(each)), strict=True)).get(face)
            assert layout.cell(slots[each]) == each
            assert exposed[each] == (other is None)
            assert across[each] == (-1 if other is None else slots[other])
            assert by_slot not in in_use if other is None else by_slot == slots[other]


@every_cell
def test_a_neighbour_lies_one_cell_along_the_normal(cell):
    grid = Grid((5, 5, 3), cell=cell)
    for each in [(1, 1, 1), (2, 1, 1), (1, 2, 1), (2, 2, 1)]:
        for face in grid.cell_shape.faces:
            here, there = grid.positions([each, grid.neighbour(each, face)], (2, 2, 2))
            assert there - here == pytest.approx(2 * np.array(grid.cell_shape.normal(face)))


@every_cell
@laws
@layouts
def test_a_box_holds_each_near_cell_once(cell, shape, periodic, masked):
    case = case_of(cell, shape, periodic, False)
    layout = Layout(case.grid)
    centre, radius = case.cells[-1], 1 + masked

    def is_near(other):
        gaps = zip(np.abs(np.subtract(centre, other)), case.shape, periodic, strict=True)
        return all(gap <= radius or (wraps and length - gap <= radius) for gap, length, wraps in gaps)

    box = layout.box(layout.slot(centre), radius)
    assert sorted(map(layout.cell, box)) == list(filter(is_near, case.cells))
    assert layout.box_size(layout.slot(centre), radius) == len(box)


def test_a_flat_mask_holds_for_every_layer():
    grid = Grid((2, 2, 3), mask=[[True, False], [True, True]])
    assert grid.cell_count == 9
    assert (0, 1, 2) not in grid
    assert (1, 0, 2) in grid


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"shape": (0, 1, 1)}, "size"),
        ({"shape": (1.5, 1, 1)}, "size"),
        ({"shape": 5}, "size"),
        ({"shape": (1, 1, 1, 1)}, "size"),
        ({"shape": (4097, 4096, 1)}, "16,781,312 cells is past the limit of 16,777,216"),
        ({"periodic": "xy"}, "periodic"),
        ({"periodic": [[True], True]}, "periodic"),
        ({"mask": np.ones((2, 2, 2))}, "mask"),
        ({"cell": "hexflat"}, "Did you mean 'hex_flat'"),
        ({"cell": "hex_flat", "periodic": (True, False, False)}, "along x only when that size is even"),
        ({"cell": "hex_pointy", "periodic": (False, True, False)}, "along y only when that size is even"),
    ],
)
def test_bad_grids_are_refused(arguments, words):
    with pytest.raises(InputError, match=words):
        Grid(**{"shape": (3, 3, 1), **arguments})
