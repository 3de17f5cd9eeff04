import numpy as np
import pytest
from numpy.testing import assert_allclose

from sandbox.analysis.pictures.hidden import HiddenSpace, hidden_map
from sandbox.analysis.pictures.landscape import SIDES, landscapes
from sandbox.analysis.pictures.region import region
from sandbox.analysis.pictures.slices import input_plane
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.shape import remove_neuron
from sandbox.editing.weights import move_to, toggle_off
from sandbox.engine.activations import NEURON_ACTIVATIONS
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.running.inference import feed
from tests.helpers import (
    built_in,
    case,
    decode,
    drawn_points,
    encode,
    from_json,
    in_api,
    random_state,
    same,
    trained,
    with_parameters,
)


@pytest.mark.parametrize("name", ["xor-relu", "deep-tanh"])
def test_a_line_goes_where_it_is_put_with_its_positive_side_on_the_left(name):
    state = case(name)
    plane = input_plane(state.data, (0, 1))
    start, end = np.array([0.1, 0.2]), np.array([0.9, 0.4])
    line = region(Snapshot(state), plane).lines[1].through(start, end)
    moved = move_to(state, line.parameters(state.network))
    sums = feed(moved.network, plane.inputs_at(np.array([start, end, [0.5, 0.9]])))[0].sums.T[1]
    assert_allclose(sums[:2], 0, atol=1e-12)
    assert sums[2] > 0
    assert np.count_nonzero(moved.network.parameters != state.network.parameters) == 3
    first, second = line.chord(plane.box)
    assert first[0] < second[0]


def test_the_morph_stops_at_the_inputs_the_sums_and_the_values():
    snapshot = Snapshot(case("xor-relu"))

    def points(progress):
        view = HiddenSpace(0, progress=progress)
        return hidden_map(snapshot, input_plane(snapshot.data), view).scatter.points.tolist()

    assert points(0) == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert points(1) == [[0, -1], [1, 0], [1, 0], [2, 1]]
    assert points(1.5) == [[0, -0.5], [1, 0], [1, 0], [2, 1]]
    assert points(2) == points(None) == [[0, 0], [1, 0], [1, 0], [2, 1]]


def test_creases_lie_where_a_relu_switches_on():
    state = case("xor-relu")
    creases = region(Snapshot(state), input_plane(state.data), with_pieces=True).creases
    assert set(drawn_points(creases).sum(axis=1).round(9)) == {0, 1}


def test_the_pieces_of_a_curve_add_up_to_it():
    state = trained(built_in("curve", [6], "relu"), 50)
    pieces = region(Snapshot(state), input_plane(state.data), with_pieces=True).contributions
    total = sum(piece[:, 1] for piece in pieces) + state.network.blocks[1][BIAS]
    assert_allclose(total, feed(state.network, pieces[0][:, :1])[-1].values.T[0], atol=1e-12)


def test_a_neuron_switched_off_acts_as_if_removed_and_comes_back_unchanged():
    state, node = built_in(l2=0.1), Node(0, 2)
    off = decode(encode(toggle_off(state, node)))
    without = trained(remove_neuron(state, *node), 9)
    assert_allclose(Snapshot(trained(off, 9)).outputs, Snapshot(without).outputs, atol=1e-12)
    assert trained(off, 9).network.weight(Edge(1, 0, 2)) == state.network.weight(Edge(1, 0, 2))
    assert same(toggle_off(off, node), state)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("edges", [(Edge(0, 0, 0), Edge(0, 0, BIAS)), None])
def test_the_landscape_is_the_true_loss_coarse_first(seed, edges):
    start = random_state(seed)
    run = [trained(start, steps) for steps in (0, 5, 10)]
    path, state = [each.network.parameters for each in run], run[-1]
    with np.errstate(all="ignore"):
        found = [landscape for landscape in landscapes(state, path, edges, 1.0) if landscape]
    assert tuple(len(landscape.losses) for landscape in found) == SIDES
    landscape, plane = found[0], found[0].plane
    assert landscape.holds(state)
    for index in (0, 20, 168):
        there = with_parameters(state, plane.inputs_at(plane.box.grid(13, 13)[index]))
        assert landscape.losses.flat[index] == pytest.approx(Snapshot(there).metrics.loss)
    if edges is None:
        # Three points always lie in a plane.
        assert all(map(landscape.holds, run))


@pytest.mark.parametrize("activation", NEURON_ACTIVATIONS)
def test_a_lone_outputs_line_is_where_its_class_changes(activation):
    layer = {"weights": [[0.6], [0.3]], "biases": [0.1], "activation": activation}
    state = from_json([layer], {"x": [[-2, -2], [2, 2]], "y": [0, 1]})
    plane = input_plane(state.data)
    (line,) = region(Snapshot(state), plane).lines
    middle = line.chord(plane.box).mean(axis=0)
    sides = [middle - 1e-9 * line.normal, middle + 1e-9 * line.normal]
    assert in_api(state).predict(sides).tolist() == [0, 1]
