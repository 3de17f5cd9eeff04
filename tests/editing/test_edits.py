import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from sandbox.analysis.snapshot import Snapshot
from sandbox.data.dataset import Recipe
from sandbox.data.generators import KINDS, generate
from sandbox.editing.settings import set_init, set_training
from sandbox.editing.shape import (
    add_layer,
    add_neuron,
    remove_layer,
    remove_neuron,
    set_data,
    set_hidden_widths,
)
from sandbox.editing.weights import (
    new_weights,
    next_weights,
    rename,
    rewind,
    set_activation,
    set_hidden_activation,
    set_layer_activation,
    set_weight,
    toggle_cut,
)
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.errors import InputError
from tests.helpers import built_in, case, decode, encode, same, states, trained


@pytest.fixture
def state():
    return trained(built_in(optimizer="adam", learning_rate=0.01), 20)


@pytest.mark.parametrize(
    "change",
    [
        lambda s: set_activation(s, Node(0, 1), "relu"),
        lambda s: set_layer_activation(s, 2, "linear"),
        lambda s: set_hidden_activation(s, "sin"),
        lambda s: set_training(s, batch_size=3, l2=0.1, optimizer="sgd"),
        lambda s: set_init(s, scheme="he"),
        lambda s: rename(s, Node(0, 0), "left"),
        lambda s: set_data(s, generate(Recipe("circles"))),
    ],
)
def test_no_setting_throws_weights_away(state, change):
    changed = change(state)
    assert not same(changed, state)
    assert_array_equal(changed.network.parameters, state.network.parameters)


def test_a_neuron_added_after_training_keeps_the_weights_and_the_answers(state):
    grown = add_neuron(state, 0, after=1)
    old, new = state.network.blocks, grown.network.blocks
    assert_array_equal(np.delete(new[0], 2, axis=1), old[0])
    assert_array_equal(np.delete(new[1], 2, axis=0), old[1])
    assert_allclose(Snapshot(grown).outputs, Snapshot(state).outputs, atol=1e-14)
    assert trained(grown, 5).network.blocks[1][2].all()
    assert same(remove_neuron(grown, 0, 2), state)


def test_new_neurons_are_not_twins():
    state = built_in(hidden=[2])
    for _ in range(3):
        state = remove_neuron(add_neuron(state, 0), 0, 0)
    assert len(set(state.network.blocks[0][0])) == 2


def test_a_layer_comes_and_goes_without_touching_the_others(state):
    deeper = add_layer(state, before=1)
    assert deeper.network.widths == (2, 4, 4, 2, 1)
    assert same(remove_layer(deeper, 1), state)


def test_the_ends_cannot_be_resized_and_limits_hold(state):
    for change in (
        lambda: add_neuron(state, 2),
        lambda: remove_layer(built_in(hidden=[])),
        lambda: set_hidden_widths(state, [4, 0]),
        lambda: set_hidden_widths(state, [10**9]),
        lambda: set_weight(state, Edge(7, 0, 0), 1),
    ):
        with pytest.raises(InputError):
            change()


@given(states, st.sampled_from(list(KINDS)), st.lists(st.integers(1, 5), max_size=3))
def test_any_network_refits_to_any_data_and_shape(state, name, widths):
    state = trained(state, 2)
    refitted = set_data(state, generate(Recipe(name, size=20, classes=3)))
    pairs = list(zip(state.network.blocks, refitted.network.blocks, strict=True))
    # Between one output and several, classes keep their answers instead; see test_new_data.py.
    is_recoded = refitted.data.classes and (pairs[-1][0].shape[1] == 1) != (
        pairs[-1][1].shape[1] == 1
    )
    for old, new in pairs[:-1] if is_recoded else pairs:
        rows, units = min(len(old), len(new)) - 1, min(old.shape[1], new.shape[1])
        assert_array_equal(new[[*range(rows), BIAS], :units], old[[*range(rows), BIAS], :units])
    reshaped = set_hidden_widths(refitted, widths)
    assert reshaped.network.widths[1:-1] == tuple(widths)
    assert trained(decode(encode(reshaped)), 1).step == 3


def test_a_cut_edge_stays_cut_and_comes_back_as_it_was(state):
    edge = Edge(1, 0, 2)
    cut = trained(toggle_cut(state, edge), 30)
    assert cut.network.weight(edge) == next_weights(cut).network.weight(edge) == 0
    assert toggle_cut(cut, edge).network.weight(edge) == state.network.weight(edge)


def test_rewinding_keeps_later_settings_and_shape(state):
    changed = set_training(add_neuron(state, 1), learning_rate=0.5)
    rewound = rewind(decode(encode(changed)))
    assert (rewound.step, rewound.training.learning_rate) == (0, 0.5)
    assert rewound.network.widths == (2, 4, 3, 1)
    assert_array_equal(rewound.network.blocks[0], built_in().network.blocks[0])


def test_new_weights_leave_locked_numbers_alone():
    state = case("xor-or-nand")
    assert_array_equal(new_weights(state, 5).network.parameters, state.network.parameters)


def test_the_loss_follows_an_output_that_is_no_probability(state):
    linear = set_activation(state, Node(2, 0), "linear")
    assert linear.training.loss == "squared_error"
    with pytest.raises(InputError, match="cross-entropy needs"):
        set_training(linear, loss="cross_entropy")
