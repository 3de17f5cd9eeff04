"""Pictures of more than two inputs or neurons, held against the network's real answers."""

import numpy as np
import pytest

import sandbox
from sandbox.analysis.pictures.diagram import diagram_data
from sandbox.analysis.pictures.hidden import hidden_map
from sandbox.analysis.pictures.region import region
from sandbox.analysis.pictures.slices import input_plane
from sandbox.analysis.pictures.viewpoints import HiddenSpace
from sandbox.analysis.snapshot import Snapshot
from tests.helpers import built_in, case, drawn_points, from_json, in_api, trained

WIDE = [([3], "tanh"), ([8], "relu"), ([6, 60], "tanh")]


def last_layer(state, **options):
    space = HiddenSpace(state.network.hidden_depth - 1, **options)
    return hidden_map(Snapshot(state), input_plane(state.data), space)


def answers(state):
    return in_api(state).predict(state.data.x).astype(int)


@pytest.mark.parametrize(("hidden", "activation"), WIDE)
def test_two_classes_part_at_an_upright_line_however_wide_the_layer(hidden, activation):
    state = trained(built_in("circles", hidden, activation), 150)
    picture = last_layer(state)
    assert np.abs(drawn_points(picture.boundary)[:, 0]).max() < 1e-9
    assert ((picture.scatter.points[:, 0] >= 0) == answers(state)).all()
    assert picture.scatter.points[:, 1].std() > 0.01


@pytest.mark.parametrize(("hidden", "activation"), WIDE)
def test_three_classes_part_along_three_rays(hidden, activation):
    state = trained(built_in("spirals", hidden, activation, {"classes": 3}), 150)
    picture = last_layer(state)
    sums = np.column_stack([np.zeros(len(state.data)), picture.scatter.points])
    assert (sums.argmax(axis=1) == answers(state)).all()
    border = drawn_points(picture.boundary)
    ranked = np.sort(np.column_stack([np.zeros(len(border)), border]))
    assert np.median(ranked[:, 2] - ranked[:, 1]) < 1e-9


def test_four_classes_get_no_boundary_for_no_plane_holds_it():
    picture = last_layer(built_in("spirals", [8], recipe={"classes": 4}))
    assert (picture.shading, len(picture.boundary)) == (None, 0)


def test_the_plane_of_three_neurons_seen_edge_on_parts_the_classes():
    state = trained(built_in("circles", [3], learning_rate=0.5), 1500)
    cube = last_layer(state, turn=(0.0, 0.0)).cube
    across, _, deep = state.network.blocks[1][:3, 0] * (cube.high - cube.low)
    picture = last_layer(state, turn=(np.arctan2(deep, across), 0.0))
    ((start, *others),) = picture.faces
    run = max((corner - start for corner in others), key=np.linalg.norm)
    normal = np.array([run[1], -run[0]])
    assert np.abs((np.array(others) - start) @ normal).max() < 1e-9
    sides = (picture.scatter.points - start) @ normal > 0
    assert len(set(zip(sides, answers(state), strict=True))) == len(set(sides)) == 2


def test_the_printed_agreement_is_what_the_shading_shows():
    penguins = sandbox.new("penguins").train(1000)
    state = penguins._document.state
    (snapshot := Snapshot(state)).fine = True
    real = np.argmax(penguins.probabilities(penguins.x), axis=1)
    shares = {}
    for axes in ("best", (2, 3)):
        picture = region(snapshot, input_plane(state.data, axes))
        box, classes = picture.box, picture.shading.classes
        places = (picture.scatter.points - [box.left, box.bottom]) / [box.width, box.height]
        columns, rows = np.round(places * (len(classes) - 1)).astype(int).T
        shares[axes] = np.mean(classes[rows, columns] == real)
        assert picture.agreement == pytest.approx(shares[axes], abs=0.01)
    assert shares["best"] >= 0.95 > shares[2, 3]


def test_two_telling_columns_are_found_among_noise():
    x = np.random.default_rng(0).uniform(-1, 1, (400, 6))
    data = sandbox.build(x, (x[:, 1] * x[:, 4] > 0).astype(int))._document.state.data
    assert input_plane(data).axis_names == ("x₂", "x₅")


def test_values_are_the_examples_own_and_its_chances_add_up():
    penguins = sandbox.new("penguins").train(200)
    state, row = penguins._document.state, penguins.x[200]
    picture = diagram_data(Snapshot(state), input_plane(state.data), 32, "values", tuple(row))
    assert picture.chances == pytest.approx(penguins.probabilities([row])[0])
    assert (np.sign(picture.pictures[:4, 0, 0]) == np.sign(picture.values[0])).all()


def test_points_that_land_together_stay_in_their_place():
    scatter = last_layer(case("xor-relu")).scatter
    assert scatter.points.tolist() == [[0, 0], [1, 0], [1, 0], [2, 1]]
    assert scatter.crowd.tolist() == [1, 2, 2, 1]


def test_no_boundary_is_drawn_from_rounding():
    layers = [
        {"weights": [[0.1, 0.3], [0.7, 2.1]], "biases": [0.1, 0.3], "activation": "linear"},
        {"weights": [[3], [-1]], "biases": [0], "activation": "sigmoid"},
    ]
    state = from_json(layers, {"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 1, 1, 0]})
    for is_fine in (False, True):
        (snapshot := Snapshot(state)).fine = is_fine
        assert not len(region(snapshot, input_plane(state.data)).boundary)
