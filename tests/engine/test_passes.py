import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.passes import layer_outputs, piece_size
from sandbox.engine.running.trainer import train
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
    z, (a, found) = np.zeros(1), np.empty((2, 1))
    ACTIVATIONS[name].apply(z, a)
    ACTIVATIONS[name].slope(z, a, found)
    assert (a[0], found[0]) == (value, slope)


@pytest.mark.parametrize("scale", [1e-30, 1e-9, 1e-2, 1, 1e3])
def test_tanh_of_a_large_layer_is_accurate_at_any_scale(scale):
    z = scale * np.random.default_rng(0).standard_normal((40, 50))
    with np.errstate(over="ignore"):
        ACTIVATIONS["tanh"].call(z, a := np.empty_like(z))()
    assert_allclose(a, np.tanh(z), rtol=0, atol=min(1e-12 * scale, 5e-16))


def test_many_rows_go_through_in_pieces_with_the_same_result():
    state = built_in("blobs", [3], recipe={"size": 50_000, "classes": 3}, shuffle=False)
    network, rows = state.network, state.data.training_rows
    assert len(rows) > 2 * piece_size(network)
    expected = textbook.outputs(network, network.parameters, state.data.x)
    assert_allclose(layer_outputs(network, state.data.x)[1], expected, atol=1e-12)
    assert_allclose(train(state, 1).state.network.parameters, textbook.train(state, 1), atol=1e-12)
