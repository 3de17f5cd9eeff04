import numpy as np
import pytest

from sandbox.analysis.diagnosis.findings import diagnose
from sandbox.analysis.flow import gains
from sandbox.analysis.snapshot import Snapshot
from sandbox.data.generators import OFFERED
from sandbox.editing.settings import set_init
from sandbox.editing.weights import new_weights
from sandbox.engine.running.trainer import train
from tests.helpers import built_in, case, history_of, with_parameters


def findings(state, steps=0):
    end = train(state, steps)
    return diagnose(Snapshot(end.state), history_of(state, end), end.diverged)


def drawn(state, scheme, scale):
    return new_weights(set_init(state, scheme=scheme, scale=scale), 0)


def with_biases(state, bias):
    network = state.network
    return with_parameters(state, np.where(network.is_weight, network.parameters, bias))


ILL = {
    "learning_rate": (lambda: case("diverges"), 2000, "diverged at learning rate 3"),
    "penalty": (lambda: built_in(learning_rate=1, l2=2.5), 5000, "rate 1 × decay 2.5 is above 2"),
    "step_units": (lambda: case("xor-or-nand"), 1, "slope is 0"),
    "identical_units": (lambda: drawn(built_in(), "zeros", 1), 100, "4 neurons of layer 1"),
    "linear_layers": (lambda: built_in("circles", activation="linear"), 100, "3 layers add up"),
    "dead_units": (lambda: with_biases(built_in(activation="relu"), -9), 10, "4 of the 4"),
    "saturated_units": (lambda: with_biases(built_in(), 9), 10, "100% of its values"),
    "vanishing": (lambda: case("deep-sigmoid"), 0, "1592 times smaller"),
    "exploding": (
        lambda: drawn(built_in(hidden=[16] * 8, activation="relu"), "normal", 2),
        0,
        "times larger",
    ),
    "stall": (lambda: case("xor-two-units"), 1200, "hardly fallen"),
}


@pytest.mark.parametrize("kind", ILL)
def test_the_evidence_of_each_fault_is_found_without_a_trial(kind):
    make, steps, evidence = ILL[kind]
    first = findings(make(), steps)[0]
    assert (first.kind, evidence in first.text) == (kind, True), first


def test_a_run_that_is_blowing_up_is_caught_before_it_overflows():
    (finding,) = findings(case("diverges"), 10)
    assert "is diverging" in finding.text


def test_overfitting_names_the_best_step():
    recipe = {"size": 100, "noise": 0.45, "held_out_share": 0.6}
    state = built_in(hidden=[32, 32], recipe=recipe, optimizer="adam", learning_rate=0.01)
    (finding,) = findings(state, 2000)
    assert finding.kind == "overfitting"
    assert 0 < finding.step < 1000


@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize("name", OFFERED)
def test_healthy_runs_raise_nothing_at_any_time(name, activation):
    state = built_in(
        name, [16, 16], activation, {"size": 400}, optimizer="adam", learning_rate=0.01
    )
    history = []
    for steps in (0, 1, 9, 40, 150, 300, 500, 500):
        end = train(state, steps)
        state = end.state
        history.append((state.step, end.metrics))
        assert diagnose(Snapshot(state), history) == []


@pytest.mark.parametrize(
    "name", ["xor-or-and", "xor-relu", "xor-learned", "worked-2-2-2", "moons-eight-units"]
)
def test_networks_that_work_raise_nothing(name):
    assert findings(case(name)) == findings(case(name), 3000) == []


def test_the_factors_multiply_to_the_drop_through_eight_sigmoids():
    found = gains(Snapshot(case("deep-sigmoid")))
    assert 1 / np.prod(found.overall) == pytest.approx(1592.1, abs=0.05)
    assert (found.slopes < 0.25).all()
    assert (found.weights > 1).all()


def test_the_factors_of_a_chain_are_its_weights_and_slopes():
    state = built_in("curve", [1, 1], "linear")
    found = gains(Snapshot(with_parameters(state, [2, 0, 3, 0, -5, 0])))
    assert (found.weights.tolist(), found.slopes.tolist()) == (pytest.approx([3, 5]), [1, 1])
