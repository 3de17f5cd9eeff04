import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from sandbox.analysis.diagnosis.health import Health, health
from sandbox.analysis.errors import errors
from sandbox.analysis.neuron import formulas
from sandbox.analysis.pictures.components import principal_directions
from sandbox.analysis.pictures.curves import decades
from sandbox.analysis.pictures.diagram import diagram_data
from sandbox.analysis.pictures.hidden import HiddenSpace, hidden_map
from sandbox.analysis.pictures.landscape import thinned
from sandbox.analysis.pictures.region import region
from sandbox.analysis.pictures.slices import input_plane
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.places import Node
from sandbox.engine.running.inference import layer_outputs
from tests.helpers import built_in, case, drawn_points, from_json, states, trained

SQUARE = {"x": [[-1, -1], [1, 1]], "y": [0, 1]}


def draw(picture, state, *arguments):
    return picture(Snapshot(state), input_plane(state.data), *arguments)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "step"])
def test_the_boundary_lies_where_the_sum_is_zero(activation):
    state = from_json([{"weights": [[1], [2]], "biases": [-0.5], "activation": activation}], SQUARE)
    points = drawn_points(draw(region, state).boundary)
    assert len(points) > 50
    assert_allclose(points @ [1, 2], 0.5, atol=1e-5)


def test_the_boundary_of_many_classes_lies_where_the_best_two_tie():
    state = trained(built_in("blobs", [], recipe={"classes": 4}), 200)
    picture = draw(region, state)
    scores = np.sort(layer_outputs(state.network, drawn_points(picture.boundary))[0])
    assert set(np.unique(picture.shading.classes)) == {0, 1, 2, 3}
    assert np.quantile(scores[:, -1] - scores[:, -2], 0.95) < 1e-4


def test_a_slice_holds_the_other_inputs_at_their_mean():
    data = case("deep-tanh").data
    (inputs,) = input_plane(data, (5, 2)).inputs_at(np.array([[7.0, 9.0]]))
    assert (inputs[5], inputs[2]) == (7, 9)
    assert_allclose(np.delete(inputs, [2, 5]), np.delete(data.x.mean(axis=0), [2, 5]))


def test_one_input_gives_the_fitted_curve():
    state = from_json(
        [{"weights": [[2]], "biases": [1], "activation": "linear"}], {"x": [0, 3], "y": [1, 7]}
    )
    (curve,) = draw(region, state).curves
    assert_allclose(curve[:, 1], 2 * curve[:, 0] + 1, atol=1e-5)


def test_xor_folds_its_positives_together_and_a_line_separates_them():
    picture = draw(hidden_map, case("xor-or-and"), HiddenSpace(0))
    assert picture.axis_names == [("OR",), ("AND",)]
    assert picture.scatter.crowd.tolist() == [1, 2, 2, 1]
    assert picture.scatter.leader.tolist() == [0, 1, 1, 3]
    assert len(picture.boundary)
    assert_allclose(drawn_points(picture.boundary) @ [1, -1], 0.5, atol=1e-9)


def test_no_line_is_drawn_where_it_would_not_be_exact():
    picture = draw(hidden_map, case("xor-learned"), HiddenSpace(0, (0, 1)))
    assert (picture.shading, len(picture.boundary)) == (None, 0)


@pytest.mark.parametrize("width", [5, 200])
def test_principal_components_match_the_singular_vectors(width):
    random = np.random.default_rng(1)
    values = random.standard_normal((300, width)) * 0.6 ** np.arange(width)
    values -= values.mean(axis=0)
    _, singular, directions = np.linalg.svd(values, full_matrices=False)
    basis, shares = principal_directions(values)
    assert_allclose(np.abs(basis @ directions[:2].T), np.eye(2), atol=1e-6)
    assert_allclose(shares, singular[:2] ** 2 / (singular**2).sum())


def test_principal_components_do_not_flip_between_frames():
    cloud = np.random.default_rng(0).standard_normal((200, 3)) * [3, 1, 0.1]
    previous = principal_directions(cloud)[0]
    for angle in np.linspace(0, 2 * np.pi, 80):
        cos, sin = np.cos(angle), np.sin(angle)
        basis = principal_directions(
            cloud @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], 2, previous
        )[0]
        assert ((basis * previous).sum(axis=1) > 0.99).all()
        previous = basis


@given(states)
def test_what_the_edges_carry_adds_up_to_each_sum(state):
    picture = draw(diagram_data, state, 8, "values", tuple(state.data.x[0]))
    for numbers, sums in zip(
        picture.numbers, [layer.sums.T for layer in Snapshot(state).shown], strict=True
    ):
        assert_allclose(numbers.sum(axis=0), sums[:, 0], atol=1e-12)


def test_dead_and_saturated_neurons_are_found():
    hidden = {
        "weights": [[1, 1, 30, 1], [1, 1, 30, 1]],
        "biases": [-9, 0, 0, 0],
        "activation": ["relu", "relu", "tanh", "tanh"],
    }
    found = health(Snapshot(from_json([hidden, {"units": 1, "activation": "sigmoid"}], SQUARE)))
    assert (found.dead, found.saturated) == ({Node(0, 0)}, {Node(0, 2)})
    assert found.describe() == "1 dead and 1 saturated neurons."


def test_a_flat_loss_is_not_stretched_into_a_plunge():
    floor, top = decades(np.array([0.6932, 0.6931]))
    assert top - floor >= 1


def test_a_formula_has_the_real_numbers_and_names():
    assert (
        formulas(case("xor-or-and"), Node(1, 0))[0] == "p = sigmoid(20.00·OR − 20.00·AND − 10.00)"
    )


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_one_row_outside_the_plotted_sample_keeps_a_neuron_alive(activation):
    hidden = {"weights": [[1]], "biases": [-9], "activation": activation}
    layers, x = [hidden, {"units": 1, "activation": "sigmoid"}], [0] * 5000
    stuck = Snapshot(from_json(layers, {"x": x, "y": x}))
    row = min(set(range(5000)) - set(stuck.shown_rows.tolist()))
    data = {"x": [*x[:row], 9.5, *x[row + 1 :]], "y": x}
    assert health(Snapshot(from_json(layers, data))) == Health() != health(stuck)
    assert health(Snapshot(from_json(layers, data | {"held_out": [row]}))) == health(stuck)


def test_predicted_against_actual_shows_only_the_rows_that_were_chosen():
    snapshot = Snapshot(built_in("curve"))
    for held_out, rows in (
        (True, snapshot.data.held_out_rows),
        (False, snapshot.data.training_rows),
    ):
        assert errors(snapshot, held_out).scatter.rows.tolist() == rows.tolist()


@pytest.mark.parametrize("length", [0, 1, 2, 7, 1000])
def test_a_thinned_path_keeps_its_ends(length):
    path = list(range(length))
    kept = thinned(path, 5)
    assert (kept[:1], kept[-1:]) == (path[:1], path[-1:]) and len(kept) <= 5
