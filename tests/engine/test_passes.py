import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.settings import set_training
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.losses import LOSSES
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.running.buffers import piece_size, replay
from sandbox.engine.running.inference import layer_outputs
from sandbox.engine.running.objective import Objective
from sandbox.engine.running.recording import record
from sandbox.engine.running.trainer import train
from sandbox.engine.step import differentiate, update
from tests.engine import textbook
from tests.helpers import built_in, from_json, seeds, smooth_states, states, with_parameters


@given(states)
def test_outputs_losses_and_gradients_match_the_textbook(state):
    snapshot, data, parameters = Snapshot(state), state.data, state.network.parameters
    assert_allclose(
        snapshot.outputs, textbook.outputs(state.network, parameters, data.x), atol=1e-12
    )
    assert snapshot.metrics.loss == pytest.approx(
        textbook.loss(state, parameters, data.training_rows)
    )
    held_out = textbook.loss(state, parameters, data.held_out_rows)
    assert snapshot.metrics.held_out_loss == pytest.approx(held_out)
    expected = textbook.gradient(state, parameters, data.training_rows)
    assert_allclose(snapshot.gradient, expected, rtol=1e-7, atol=1e-10)


@given(smooth_states)
def test_gradients_match_finite_differences(state):
    def loss(nudge):
        return Snapshot(with_parameters(state, state.network.parameters + nudge)).metrics.loss

    nudges = 1e-6 * np.eye(state.network.parameters.size)
    estimate = [(loss(nudge) - loss(-nudge)) / 2e-6 for nudge in nudges]
    assert_allclose(Snapshot(state).gradient, estimate, rtol=1e-5, atol=1e-6)


@given(states, seeds)
def test_weights_of_a_thousand_neither_warn_nor_give_nan(state, seed):
    signs = np.random.default_rng(seed).choice([-1000, 1000], state.network.parameters.size)
    snapshot = Snapshot(with_parameters(state, signs))
    assert np.isfinite([snapshot.metrics.loss, *snapshot.gradient, *snapshot.outputs.flat]).all()
    assert np.isfinite(train(snapshot.state, 3).state.network.parameters).all()


@pytest.mark.parametrize(
    ("layer", "y", "loss"),
    [
        ({"weights": [[1000]], "activation": "sigmoid"}, 0, 1000),
        ({"weights": [[1000]], "activation": "tanh"}, 0, 2000),
        ({"weights": [[1000, -1000, 0]], "activation": "softmax"}, 1, 2000),
    ],
)
def test_a_confident_mistake_costs_its_whole_score(layer, y, loss):
    state = from_json([layer], {"x": [[1]], "y": [y]}, loss="cross_entropy")
    assert Snapshot(state).metrics.loss == loss


@pytest.mark.parametrize(
    ("name", "value", "slope"), [("step", 1, 0), ("relu", 0, 0), ("leaky_relu", 0, 0.01)]
)
def test_conventions_at_zero(name, value, slope):
    z, activation = np.zeros(1), ACTIVATIONS[name]
    assert (activation.value(z), activation.slope(z, activation.value(z))) == (value, slope)


@pytest.mark.parametrize("scale", [1e-30, 1e-9, 1e-2, 1, 1e3])
def test_tanh_of_a_large_layer_is_accurate_at_any_scale(scale):
    z = scale * np.random.default_rng(0).standard_normal((40, 50))

    def formula(z, a):
        a[:] = np.tanh(z)

    with np.errstate(over="ignore"):
        replay(record(formula, z, a := np.empty_like(z)))
    assert_allclose(a, np.tanh(z), rtol=0, atol=min(1e-12 * scale, 5e-16))


@given(states)
def test_the_formulas_give_the_same_step_run_as_they_stand_or_replayed(state):
    state = set_training(state, batch_size=None)
    network, objective = state.network, Objective(state)
    buffers = objective.buffers(len(objective.training_table))
    buffers.examples[...] = objective.training_table
    groups = [group for layer in buffers.layers for group in layer.groups]
    slots = [0 * network.parameters for _ in OPTIMISERS[state.training.optimizer].slots]
    updates, arrays = np.zeros(()), (objective.parameters, objective.gradient)
    for _ in range(3):
        differentiate(buffers.layers, groups, buffers.targets, LOSSES[state.training.loss])
        update(network, state.training, state.batch_size, *arrays, [updates, *slots])
    assert_allclose(objective.parameters, train(state, 3).state.network.parameters, atol=1e-9)


@pytest.mark.parametrize(
    "formula",
    [
        lambda a, b: a - 2 * b,
        lambda a, b: (2 * b + 1) * (a + b),
        lambda a, b: (shared := np.exp(a)) * 2 / shared.sum(axis=-1, keepdims=True),
        lambda a, b: ((shared := b + 1) + 1) * shared - a,
        lambda a, b: np.tanh(2 * a),
    ],
)
def test_a_recorded_formula_may_read_what_it_assigns_to(formula):
    def assign(a, b):
        a[:] = formula(a, b)

    a, b = np.random.default_rng(0).standard_normal((2, 30, 30))
    expected = formula(a, b)
    replay(record(assign, a, b))
    assert_allclose(a, expected)


def test_many_rows_go_through_in_pieces_with_the_same_result():
    state = built_in("blobs", [3], recipe={"size": 50_000, "classes": 3}, shuffle=False)
    network, rows = state.network, state.data.training_rows
    assert len(rows) > 2 * piece_size(network)
    expected = textbook.outputs(network, network.parameters, state.data.x)
    assert_allclose(layer_outputs(network, state.data.x)[1], expected, atol=1e-12)
    assert_allclose(train(state, 1).state.network.parameters, textbook.train(state, 1), atol=1e-12)
