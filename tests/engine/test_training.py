from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from sandbox.arrays import with_item
from sandbox.editing.settings import set_init, set_training
from sandbox.editing.weights import rewind
from sandbox.engine.initialisation import Init
from sandbox.engine.running.batches import batch_rows
from sandbox.engine.running.trainer import train
from sandbox.errors import InputError
from tests.engine import textbook
from tests.helpers import (
    built_in,
    decode,
    encode,
    from_json,
    load,
    same,
    save,
    smooth_states,
    states,
    trained,
)


@given(smooth_states)
def test_training_matches_the_textbook(state):
    state = set_training(state, shuffle=False)
    assert_allclose(trained(state, 7).network.parameters, textbook.train(state, 7), atol=1e-8)


@given(states, st.lists(st.integers(0, 9), max_size=5))
def test_pauses_and_saves_change_nothing(state, stretches):
    interrupted = state
    for steps in stretches:
        interrupted = decode(encode(trained(interrupted, steps)))
    assert same(interrupted, trained(state, sum(stretches)))


def test_ten_steps_saved_opened_and_ten_more_equal_twenty(tmp_path):
    state = built_in(optimizer="adam", batch_size=16)
    save(trained(state, 10), tmp_path / "half.json")
    assert same(trained(load(tmp_path / "half.json"), 10), trained(state, 20))


def test_rewinding_replays_the_same_run():
    first = trained(built_in(optimizer="adam", batch_size=16, learning_rate=0.01), 50)
    assert same(trained(rewind(first), 50), first)


@given(states)
def test_locked_numbers_never_move(state):
    locked = state.network.locked
    assert_array_equal(
        trained(state, 9).network.parameters[locked], state.network.parameters[locked]
    )


@given(states)
def test_held_out_rows_never_affect_training(state):
    data = replace(state.data, x=with_item(state.data.x, state.data.held_out, 1e308))
    changed = trained(replace(state, data=data), 6)
    assert_array_equal(changed.network.parameters, trained(state, 6).network.parameters)


def test_adam_moves_by_the_learning_rate_at_first():
    layer = {"weights": [[1]], "activation": "linear", "locked_biases": True}
    settings = {"loss": "half_squared_error", "optimizer": "adam", "learning_rate": 0.001}
    state = from_json([layer], {"x": [[1]], "y": [0.5]}, **settings)
    assert trained(state, 1).network.parameters[0] == pytest.approx(0.999, abs=1e-10)


def test_a_batch_larger_than_the_data_is_one_full_batch():
    large, full = trained(built_in(batch_size=10_000), 5), trained(built_in(), 5)
    assert large.steps_per_epoch == 1
    assert_array_equal(large.network.parameters, full.network.parameters)


def test_each_epoch_visits_every_row_once_in_a_new_order():
    state = built_in(batch_size=32)
    epochs = [[batch_rows(state, 5 * epoch + n) for n in range(5)] for epoch in (0, 1, 58, 59)]
    assert [len(batch) for batch in epochs[0]] == [32, 32, 32, 32, 12]
    orders = {tuple(np.concatenate(batches)) for batches in epochs}
    assert len(orders) == 4
    assert all(sorted(order) == list(range(140)) for order in orders)
    assert batch_rows(set_init(state, seed=1), 0).tolist() != epochs[0][0].tolist()


def test_divergence_stops_at_the_same_step_however_it_is_reached():
    state = built_in("curve", [4], "relu", learning_rate=0.1, l2=40, batch_size=7)
    whole, stepwise = train(state, 5000), train(state, 0)
    while not stepwise.diverged:
        stepwise = train(stepwise.state, 1)
    assert whole.diverged
    assert same(whole.state, stepwise.state)


def test_a_network_without_data_cannot_train():
    with pytest.raises(InputError, match="no training rows"):
        train(from_json([{"weights": [[1]], "activation": "linear"}]), 1)


@pytest.mark.parametrize(
    ("scheme", "spread"),
    [("normal", 1), ("uniform", 3**-0.5), ("xavier", 0.0707), ("he", 0.0816), ("zeros", 0)],
)
def test_starting_weights_have_the_stated_spread(scheme, spread):
    (block,) = Init(scheme, scale=2).draw([(300, 100)])
    assert block[:-1].std() == pytest.approx(2 * spread, rel=0.02)
    assert not block[-1].any()


def test_a_state_cannot_be_changed_in_place():
    state = trained(built_in(optimizer="adam"), 1)
    arrays = [
        state.network.parameters,
        *state.network.blocks,
        *state.optimiser_state.slots,
        state.data.x,
    ]
    assert not any(array.flags.writeable for array in arrays)
