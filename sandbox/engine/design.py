"""Sensible networks for given data."""

from collections.abc import Sequence
from itertools import pairwise

from sandbox.data.dataset import Dataset
from sandbox.engine.initialisation import Init
from sandbox.engine.network import Layer, Network, Neuron, check_size
from sandbox.engine.state import State, Training
from sandbox.engine.targets import why_not_cross_entropy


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
