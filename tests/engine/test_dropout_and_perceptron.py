from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal

from sandbox.analysis.backprop.arithmetic import Arithmetic
from sandbox.analysis.backprop.marking import mark
from sandbox.analysis.backprop.trace import stages, trace
from sandbox.analysis.diagnosis.findings import diagnose
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.settings import set_training
from sandbox.editing.weights import set_activation
from sandbox.engine.places import Edge, Node
from sandbox.engine.running.dropout import keeps
from sandbox.engine.running.trainer import train
from sandbox.errors import InputError
from sandbox.formats.scripts.writing import script
from tests.engine import textbook
from tests.helpers import (
    built_in,
    calculate,
    decode,
    encode,
    from_json,
    in_api,
    run_script,
    same,
    smooth_states,
    trained,
)


def perceptron(gate):
    layers = [{"weights": [[0], [0]], "biases": [0], "activation": "step"}]
    data = {"recipe": {"name": gate}}
    return from_json(layers, data, loss="perceptron", learning_rate=1, batch_size=1, shuffle=False)


def by_rosenblatts_rule(state, steps):
    w = np.zeros(3)
    for step in range(steps):
        x, y = np.append(state.data.x[step % 4], 1), state.data.y[step % 4, 0]
        if (w @ x >= 0) != y:
            w += x if y else -x
    return w


@pytest.mark.parametrize("gate", ["and", "or", "nand", "xor"])
def test_batches_of_one_are_the_perceptron_rule(gate):
    state = perceptron(gate)
    for steps in (1, 2, 7, 40):
        assert_array_equal(
            trained(state, steps).network.parameters, by_rosenblatts_rule(state, steps)
        )
    end = Snapshot(trained(state, 400))
    assert (end.accuracy == 1, bool(diagnose(end))) == (gate != "xor", gate == "xor")
    exported = run_script(script(state, "numpy"))
    exported.train(7)
    assert_array_equal(np.append(exported.WEIGHTS, exported.BIASES), by_rosenblatts_rule(state, 7))


def test_the_perceptron_loss_is_for_step_outputs_alone():
    with pytest.raises(InputError, match="needs a step output"):
        set_training(built_in(), loss="perceptron")
    assert set_activation(perceptron("and"), Node(0, 0), "sigmoid").training.loss == "cross_entropy"


@settings(max_examples=25, deadline=None)
@given(smooth_states)
def test_dropout_descends_the_loss_of_the_thinned_network(state):
    state = set_training(state, dropout=0.4, shuffle=False)
    expected = textbook.train(state, 7, islice(keeps(state), 7) if state.drops_out else None)
    assert_allclose(trained(state, 7).network.parameters, expected, rtol=1e-7, atol=1e-9)


def test_a_batch_that_goes_through_in_pieces_drops_the_same_values():
    state = built_in(hidden=[300, 2], recipe={"size": 700}, dropout=0.3)
    worked = trace(state, whole_batch=True)
    index = state.network.index(Edge(1, 0, 5))
    nudged = state.network.parameters + 1e-30j * (np.arange(worked.gradient.size) == index)
    slope = textbook.loss(state, nudged, state.data.training_rows, next(keeps(state))).imag / 1e-30
    moved = (state.network.parameters - trained(state, 1).network.parameters)[index]
    assert (worked.gradient[index], moved / 0.1) == pytest.approx((slope, slope))


def test_each_example_and_step_draws_its_own_and_the_rest_are_scaled_up():
    first, second = islice(keeps(built_in(hidden=[50, 50], dropout=0.2)), 2)
    assert (np.unique(first).tolist(), (first == 0).mean()) == ([0, 1.25], pytest.approx(0.2, 0.05))
    assert len({row.tobytes() for row in np.vstack([first, second])}) == 2 * len(first)


@pytest.mark.parametrize("batch_size", [None, 32])
def test_it_resumes_exactly_and_reported_numbers_drop_nothing(batch_size):
    state = built_in(hidden=[8, 8], dropout=0.5, batch_size=batch_size, optimizer="adam")
    end = trained(state, 23)
    assert same(trained(decode(encode(trained(state, 9))), 14), end)
    plain = replace(end, training=replace(end.training, dropout=0))
    assert Snapshot(end).metrics == Snapshot(plain).metrics == train(state, 23).metrics
    assert not same(trained(plain, 1), trained(end, 1))


def test_the_exported_script_drops_in_training_only():
    state = built_in(hidden=[40], dropout=0.5)
    exported = run_script(script(state, "numpy"))
    assert_allclose(exported.predict(state.data.x), Snapshot(state).outputs)
    *_, of_outputs, _, _ = exported.gradients(exported.X[:1], exported.Y[:1])
    whole = trace(set_training(state, dropout=0), state.data.training_rows[0]).layers
    kept = of_outputs[:, 0] != 0
    assert 8 < kept.sum() < 32
    assert np.ptp(of_outputs[kept, 0] / whole[0].values[0, kept]) < 1e-9


@pytest.mark.parametrize(
    "state", [trained(perceptron("xor"), 5), trained(built_in(dropout=0.3, batch_size=3), 2)]
)
@pytest.mark.parametrize("whole_batch", [False, True])
def test_the_worked_step_adds_up_and_is_the_step_that_is_made(state, whole_batch):
    worked = trace(state, None, whole_batch)
    arithmetic = Arithmetic(worked, 12, 64)
    lines = [
        line
        for stage in stages(state)
        for node in arithmetic.nodes(stage)
        for line in arithmetic.lines(stage, node)
    ]
    for line in lines:
        assert calculate(line.working) == pytest.approx(line.value, abs=1e-8), line
    entries = {line.key: f"{line.value:.4f}" for line in lines}
    assert mark(worked, entries, 4).wrong is None
    assert mark(worked, entries | {lines[-1].key: f"{lines[-1].value + 2}"}, 4).wrong


def test_explain_judges_a_perceptron_by_its_mistakes_and_names_too_much_dropout():
    assert in_api(perceptron("and")).explain().findings == ()
    found = in_api(perceptron("xor")).explain()
    assert found.findings[0].kind == "too_small"
    assert found.remedied.train(1000).inspect().accuracy == 1
    thin = built_in("circles", [8], dropout=0.9, optimizer="adam", learning_rate=0.01)
    assert in_api(thin).train(1000).explain().findings[0].kind == "dropout"
