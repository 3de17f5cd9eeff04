import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from sandbox.analysis.pictures.region import region
from sandbox.analysis.pictures.slices import input_plane
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.scaling import set_scaling
from sandbox.editing.shape import toggle_feature
from sandbox.engine.encoding import Feature, features_for
from sandbox.engine.running.inference import feed
from sandbox.errors import InputError
from tests.helpers import built_in, decode, encode, from_json, same, trained


def test_scaling_is_fitted_on_training_rows_only():
    data = {"x": [0, 2, 100], "y": [0, 1, 1], "held_out": [2]}
    state = set_scaling(from_json([{"weights": [[1]], "activation": "sigmoid"}], data), True)
    assert Snapshot(state).shown[0].inputs.T[:-1].tolist() == [[-1, 1, 99]]
    saved = json.loads(encode(state))
    assert saved["network"]["scaling"] == {"inputs": {"shift": [1], "spread": [1]}}
    assert saved["data"]["x"] == [[0], [2], [100]]


def test_every_feature_computes_what_it_says_and_survives_saving():
    state = built_in(hidden=[])
    for feature in features_for([0, 1])[2:]:
        state = toggle_feature(state, feature)
    inputs = feed(state.network, np.array([[2.0, 3.0]]))[0].inputs[:, :-1].ravel()
    assert_allclose(inputs, [2, 3, 4, 9, 6, np.sin(2), np.sin(3)])
    assert_array_equal(state.network.blocks[0][:2], built_in(hidden=[]).network.blocks[0][:2])
    assert same(decode(encode(state)), state)
    with pytest.raises(InputError, match="inputs are x1 to x2"):
        Feature.parse("x1 * x3", 2)


def test_plots_of_a_scaled_network_are_in_the_users_units():
    data = {"x": [1000, 2000, 3000, 4000], "y": [5e5, 7e5, 9e5, 11e5]}
    state = from_json([{"units": 1, "activation": "linear"}], data, learning_rate=0.2)
    state = trained(set_scaling(state, True), 100)
    assert_allclose(Snapshot(state).outputs.ravel(), data["y"])
    (curve,) = region(Snapshot(state), input_plane(state.data)).curves
    assert_allclose(curve[:, 1], 200 * curve[:, 0] + 3e5, rtol=1e-5)


def test_a_neurons_line_allows_for_scaling():
    state = set_scaling(built_in(), True)
    plane = input_plane(state.data)
    ends = region(Snapshot(state), plane).lines[0].chord(plane.box)
    assert_allclose(feed(state.network, ends)[0].sums.T[0], 0, atol=1e-12)
