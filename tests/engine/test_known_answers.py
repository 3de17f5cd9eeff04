"""Figures from textbooks and worked examples, to the digits that they are quoted with."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import new_weights, set_weight
from sandbox.engine.places import BIAS, Edge
from sandbox.engine.running.trainer import train
from tests.helpers import case, decode, encode, same, trained


def test_xor_from_or_and_and():
    snapshot = Snapshot(case("xor-or-and"))
    assert snapshot.shown[0].values.round(4).tolist() == [[0, 0], [1, 0], [1, 0], [1, 1]]
    assert snapshot.outputs.round(4).ravel().tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("bias", "right"), [(0, 2), (-2.000001, 2), (-2, 4), (-1.5, 4), (-1.000001, 4), (-1, 2)]
)
def test_xor_from_or_and_nand(bias, right):
    state = set_weight(case("xor-or-nand"), Edge(1, 0, BIAS), bias)
    assert Snapshot(state).accuracy == right / 4


@pytest.mark.parametrize(
    ("steps", "loss", "outputs"),
    [
        (0, 0.7195, [0.500, 0.462, 0.651, 0.626]),
        (99, 0.0902, [0.044, 0.898, 0.936, 0.132]),
        (499, 0.0054, [0.004, 0.992, 0.998, 0.008]),
        (2999, 0.0007, [0.001, 0.999, 1.000, 0.001]),
    ],
)
def test_xor_learned(steps, loss, outputs):
    snapshot = Snapshot(trained(case("xor-learned"), steps))
    assert round(snapshot.metrics.loss, 4) == loss
    assert snapshot.outputs.round(3).ravel().tolist() == outputs


def test_two_units_stall_from_some_seeds():
    state = case("xor-two-units")
    losses = [train(new_weights(state, seed), 3000).metrics.loss for seed in range(8)]
    assert [round(loss, 3) for loss in losses[:3]] == [0.347] * 3
    assert max(losses[3:]) < 0.002


@pytest.mark.parametrize(
    ("name", "norms", "ratio"),
    [
        ("deep-sigmoid", ["6.83e-03", "2.70e-01", "1.09e+01"], 1592.1),
        ("deep-tanh", ["5.35e+01", "2.87e+01", "1.74e+01"], 0.3),
        ("deep-relu", ["3.85e+02", "1.18e+03", "1.08e+03"], 2.8),
    ],
)
def test_gradients_through_eight_layers(name, norms, ratio):
    found = Snapshot(case(name)).metrics.gradient_norms
    assert [f"{found[layer - 1]:.2e}" for layer in (1, 4, 8)] == norms
    assert round(depth_ratio(found), 1) == ratio


@pytest.mark.parametrize(
    ("name", "steps", "accuracies"),
    [("moons-one-neuron", 2000, (0.871, 0.850)), ("moons-eight-units", 4000, (1.0, 0.983))],
)
def test_moons(name, steps, accuracies):
    snapshot = Snapshot(trained(case(name), steps))
    assert (len(snapshot.data.training_rows), len(snapshot.data.held_out_rows)) == (140, 60)
    assert (round(snapshot.accuracy, 3), round(snapshot.held_out_accuracy, 3)) == accuracies


def test_xor_from_two_relus():
    snapshot = Snapshot(case("xor-relu"))
    assert snapshot.shown[0].values.tolist() == [[0, 0], [1, 0], [1, 0], [2, 1]]
    assert (snapshot.metrics.loss, snapshot.accuracy) == (0, 1)


def test_one_step_by_hand():
    before = Snapshot(case("worked-2-2-2"))
    assert_allclose(before.outputs, [[0.75136507, 0.77292847]], rtol=0, atol=5e-9)
    assert round(before.metrics.loss, 9) == 0.298371109
    after = train(before.state, 1)
    expected = [[0.35891648, 0.51130127], [0.40866619, 0.56137012]]
    assert_allclose(after.state.network.blocks[1][:BIAS], expected, rtol=0, atol=5e-9)
    assert round(after.metrics.loss, 9) == 0.291027774


def test_divergence_stops_on_the_last_finite_state():
    state = case("diverges")
    assert [trained(state, n).network.parameters[0] for n in range(4)] == [1, -2, 4, -8]
    end = train(state, 100_000)
    assert end.diverged
    # The loss squares the weight, and 2⁵¹² squared is the first to overflow.
    assert (end.state.step, end.state.network.parameters[0]) == (511, -(2.0**511))
    assert np.isfinite(end.metrics.loss)
    assert same(decode(encode(end.state)), end.state)
