"""Other data under a network that has already learnt something."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import sandbox
from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.editing.data import hold_out
from sandbox.editing.shape import set_data
from sandbox.editing.weights import new_weights, rewind, set_locked
from sandbox.engine.design import at_step_zero
from sandbox.engine.places import Edge
from tests.helpers import built_in, in_api, trained


def table():
    """With few different rows, so that equal ones are on both sides."""
    x = np.random.default_rng(0).integers(3, size=(90, 2))
    return sandbox.build(x, x.sum(axis=1) % 3, [4], held_out=0.3, scale=True, seed=4)._state


@given(st.lists(st.sampled_from([0, 0.1, 0.25, 0.3, 0.5, 0.8, "train"]), max_size=8))
def test_no_held_out_row_of_a_table_has_been_trained_on(moves):
    state, seen = new_weights(table(), 7), np.zeros(90, bool)
    for move in ["train", *moves]:
        if move == "train":
            state, seen = trained(state, 1), seen | ~state.data.held_out
        else:
            state = hold_out(state, move)
            seen &= state.step > 0
        assert not (seen & state.data.held_out).any()


RECIPE_CHANGES = [
    *({"name": name} for name in ("moons", "circles", "xor", "curve")),
    *({"held_out_share": share} for share in (0.1, 0.3, 0.5)),
    *({"size": size} for size in (20, 50)),
    {"extra": 10},
    {"seed": 1},
]


@given(st.lists(st.tuples(st.sampled_from(RECIPE_CHANGES), st.booleans()), max_size=8))
def test_no_held_out_row_of_built_in_data_has_been_trained_on(moves):
    state, seen = built_in(recipe={"size": 20, "noise": 0}), set()
    for change, trains in moves:
        if trains:
            state = trained(state, 1)
            seen |= {row.tobytes() for row in state.data.x[state.data.training_rows]}
        state = set_data(state, generate(replace(state.data.recipe, **change)))
        seen = seen if state.step else set()
        assert not seen & {row.tobytes() for row in state.data.x[state.data.held_out_rows]}


def test_a_smaller_share_keeps_the_run_and_its_answers():
    before = trained(new_weights(table(), 7), 20)
    after = hold_out(before, 0.1)
    assert (after.step, len(after.data.held_out_rows)) == (20, 9)
    assert_array_equal(*(in_api(s).outputs(before.data.x) for s in (before, after)))


def test_trained_numbers_that_a_rewind_would_keep_are_not_scored_on_their_own_rows():
    state = trained(table(), 5)
    locked = set_locked(state, [Edge(0, 0, 0)], True)
    handed_out = at_step_zero(state, state.network.parameters)
    for kept in (
        locked,
        rewind(locked),
        new_weights(locked, 1),
        trained(rewind(locked), 1),
        handed_out,
    ):
        with pytest.raises(sandbox.InputError, match="unlock them and draw new weights"):
            hold_out(kept, 0.5)
    assert len(hold_out(new_weights(handed_out, 1), 0.5).data.held_out_rows) == 45
    without_start = hold_out(replace(state, start=None), 0.5)
    assert_array_equal(without_start.network.parameters, table().network.parameters)


@pytest.mark.parametrize(("before", "after"), [(2, 3), (3, 2), (4, 3), (2, 5)])
def test_another_number_of_classes_keeps_the_odds_between_the_first_two(before, after):
    state = trained(built_in("blobs", recipe={"classes": before}), 200)
    changed = set_data(state, generate(Recipe("blobs", classes=after)))
    old, new = (in_api(s).probabilities(state.data.x) for s in (state, changed))
    assert_allclose(new[:, 1] / new[:, 0], old[:, 1] / old[:, 0])
