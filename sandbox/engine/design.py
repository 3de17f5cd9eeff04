"""Sensible networks for given data."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sandbox.arrays import Array
from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Letters
from sandbox.data.noise import unexplained_share
from sandbox.engine.encoding import AS_GIVEN
from sandbox.engine.initialisation import Init
from sandbox.engine.network import Layer, Network, Neuron
from sandbox.engine.places import check_size, join
from sandbox.engine.state import OptimiserState, State, Training
from sandbox.engine.targets import why_not_cross_entropy

FEW_ROWS = 64
LEAST_DECAY, MOST_DECAY, DECAY_FOR_NOISE = 0.001, 0.1, 10


def output_layer(data: Dataset) -> Layer:
    if len(data.classes) > 2:
        return (Neuron("softmax"),) * len(data.classes)
    return (Neuron("sigmoid"),) if data.classes else (Neuron("linear"),) * data.y.shape[1]


def natural_loss(data: Dataset, outputs: Layer) -> str:
    fits = data.classes and not why_not_cross_entropy(data, outputs)
    return "cross_entropy" if fits else "squared_error"


def new_state(
    data: Dataset, hidden: Sequence[int], activation: str = "tanh", init: Init | None = None
) -> State:
    """An untrained network with these hidden widths, and ends that fit the data."""
    init = init or Init()
    outputs = output_layer(data)
    widths = [data.inputs, *hidden, len(outputs)]
    check_size(widths)
    layers = [*((Neuron(activation),) * width for width in hidden), outputs]
    network = Network.from_blocks(layers, init.draw(pairwise(widths)))
    return State(network, data, Training(natural_loss(data, outputs)), init)


def built_in_state(data: Dataset, hidden: Sequence[int] | None = None, seed: int = 0) -> State:
    state = new_state(data, (8, 8) if hidden is None else hidden, init=Init(seed=seed))
    return replace(state, training=replace(state.training, optimizer="adam", learning_rate=0.01))


def state_for(
    data: Dataset, hidden: Sequence[int] | None = None, seed: int = 0, scale: bool = True
) -> State:
    """For real data of any kind. Pixels and letters lie between 0 and 1, and need no scaling."""
    if data.kind is None:
        return table_state(data, hidden, seed, scale)
    state = new_state(data, (64,) if hidden is None else hidden, "relu", Init(seed=seed))
    is_text = isinstance(data.kind, Letters)
    training = Training(
        natural_loss(data, state.network.outputs),
        optimizer="adam",
        learning_rate=0.005 if is_text else 0.003,
        l2=0.0 if is_text else 0.001,
        batch_size=64 if is_text else 32,
    )
    return replace(state, training=training)


def table_state(
    data: Dataset, hidden: Sequence[int] | None = None, seed: int = 0, scale: bool = True
) -> State:
    """With the scaling and settings under which ordinary tables train well."""
    rows, hidden = len(data.training_rows), (16,) if hidden is None else hidden
    # With nothing held out, the table is there to be fitted exactly, often by very few neurons.
    is_exact = not len(data.held_out_rows) and rows <= FEW_ROWS
    state = new_state(data, hidden, "tanh" if is_exact else "relu", Init(seed=seed))
    are_bits = data.has_bit_targets
    if are_bits:
        outputs = tuple(Neuron("sigmoid", name[:20]) for name in data.named_targets)
        layers = (*state.network.layers[:-1], outputs)
        state = replace(state, network=replace(state.network, layers=layers))
    is_regression = not (data.classes or are_bits)
    training = Training(
        loss="squared_error" if is_regression else "cross_entropy",
        optimizer="adam",
        # Measured quantities are noisier than labels, and a slower fit follows the noise less.
        learning_rate=0.003 if is_regression and hidden and not is_exact else 0.01,
        l2=0.0 if is_exact or (is_regression and not hidden) else _decay(data, is_regression),
        batch_size=32 if rows > FEW_ROWS else None,
    )
    state = replace(state, training=training)
    return scaled(state) if scale else state


def _decay(data: Dataset, is_regression: bool) -> float:
    """More for a regression that is noisy and has few rows for each input."""
    rows = data.training_rows
    most = DECAY_FOR_NOISE * data.inputs / len(rows)
    if not is_regression or most < 3 * LEAST_DECAY:
        return LEAST_DECAY
    encoding = AS_GIVEN.scaled_for(data, outputs_are_linear=True)
    noise = unexplained_share(encoding.encode(data.x[rows]), encoding.encode_targets(data.y[rows]))
    return float(f"{np.clip(most * noise**2, LEAST_DECAY, MOST_DECAY):.1g}")


def scaled(state: State) -> State:
    network = state.network
    is_linear = all(neuron.activation == "linear" for neuron in network.outputs)
    encoding = network.encoding.scaled_for(state.data, is_linear)
    return replace(state, network=replace(network, encoding=encoding))


def starting_parameters(state: State, seed: int) -> Array:
    """Drawn from a seed, but for the locked and cut numbers, which stay as they are."""
    network = state.network
    drawn = join(replace(state.init, seed=seed).draw(pairwise(network.widths)))
    return np.where(network.locked | network.cut, network.parameters, drawn)


def is_as_drawn(state: State) -> bool:
    """Whether its weights are still those that its seed gives."""
    return np.array_equal(state.network.parameters, starting_parameters(state, state.init.seed))


def at_step_zero(state: State, parameters: Array) -> State:
    old = state.network
    has_moved = (
        (state.step > 0) & old.locked if state.start is None else old.parameters != state.start
    )
    pretrained = state.pretrained or bool(
        (has_moved & (parameters == old.parameters) & ~old.cut).any()
    )
    return replace(
        state,
        network=replace(old, parameters=parameters),
        step=0,
        start=None,
        optimiser_state=OptimiserState(),
        best=None,
        pretrained=pretrained,
        rows_seen=state.rows_seen if pretrained else None,
    )


def restarted(state: State, seed: int) -> State:
    pretrained = state.pretrained and bool(state.network.locked.any())
    reseeded = replace(state, init=replace(state.init, seed=seed), pretrained=pretrained)
    return at_step_zero(reseeded, starting_parameters(state, seed))
