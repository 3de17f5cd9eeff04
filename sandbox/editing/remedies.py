"""The edits that findings offer as cures."""

import math

from sandbox.editing.settings import set_init, set_training
from sandbox.editing.shape import set_hidden_widths
from sandbox.editing.weights import new_weights, rewind, set_activation
from sandbox.engine.places import Node
from sandbox.engine.state import Edit, State


def lower_rate(state: State) -> State:
    rate = float(f"{state.training.learning_rate / 10:.6g}")
    return rewind(set_training(state, learning_rate=rate))


def lower_penalty(state: State) -> State:
    l2 = float(f"{0.001 / state.training.learning_rate:.1g}")
    return rewind(set_training(state, l2=l2))


def swap(old: str, new: str) -> Edit:
    def change(state: State) -> State:
        layers = state.network.layers if old == "step" else state.network.layers[:-1]
        for at, layer in enumerate(layers):
            for unit, neuron in enumerate(layer):
                if neuron.activation == old:
                    state = set_activation(state, Node(at, unit), new)
        return state

    return change


def redraw(state: State) -> State:
    """At the scale that keeps signals the same size from layer to layer."""
    first = state.network.layers[0][0]
    bends = first.activation != "linear" and math.isinf(first.function.high)
    state = set_init(state, scheme="he" if bends else "xavier", scale=1.0)
    return new_weights(state, state.init.seed)


def widen(state: State) -> State:
    widths = [max(8, 2 * width) for width in state.network.widths[1:-1]] or [8]
    return redraw(set_hidden_widths(state, widths))


def redraw_with_tanh(state: State) -> State:
    return redraw(swap("sigmoid", "tanh")(state))
