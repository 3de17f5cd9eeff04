"""Edits that change the network's shape and keep every weight that still has a place."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sandbox.arrays import AnyArray, Array
from sandbox.data.dataset import Dataset
from sandbox.engine.design import natural_loss, output_layer, scaled
from sandbox.engine.encoding import AS_GIVEN, FEATURE_KINDS, Encoding, Feature
from sandbox.engine.network import BIAS, Layer, Network, Neuron, Node, check_size, join
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.workspace.edits import set_training, with_fitting_loss

NEW = -1


class Draft:
    """A shape under alteration. For each of its numbers, `origins` holds the old index or NEW."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.layers = list(state.network.layers)
        self.encoding = state.network.encoding
        self.origins = state.network.split(np.arange(state.network.parameters.size))

    @property
    def widths(self) -> list[int]:
        return [len(self.origins[0]) - 1, *map(len, self.layers)]

    def pick_units(self, layer: int, units: Sequence[int]) -> None:
        """Make a layer of these of its neurons. A NEW one is like the last."""
        check_size([*self.widths[: layer + 1], len(units), *self.widths[layer + 2 :]])
        old = self.layers[layer]
        fresh = Neuron(old[-1].activation)
        self.layers[layer] = tuple(fresh if unit == NEW else old[unit] for unit in units)
        self.origins[layer] = np.where(np.equal(units, NEW), NEW, self.origins[layer][:, units])
        if layer + 1 < len(self.layers):
            self.pick_sources(layer + 1, units)

    def pick_sources(self, layer: int, sources: Sequence[int]) -> None:
        block = self.origins[layer][[*sources, BIAS]]
        block[:BIAS][np.equal(sources, NEW)] = NEW
        self.origins[layer] = block

    def pick_features(self, features: Sequence[Feature], columns: int) -> None:
        check_size([max(len(features), 1), *self.widths[1:]])
        old = self.encoding.features_of(self.state.data.inputs)
        sources = {feature: index for index, feature in enumerate(old)}
        self.pick_sources(0, [sources.get(feature, NEW) for feature in features])
        is_plain = tuple(features) == AS_GIVEN.features_of(columns)
        self.encoding = replace(self.encoding, features=None if is_plain else tuple(features))

    def resize(self, layer: int, width: int) -> None:
        check_size([width])
        self.pick_units(layer, _first(width, of=len(self.layers[layer])))

    def resize_inputs(self, layer: int, count: int) -> None:
        self.pick_sources(layer, _first(count, of=len(self.origins[layer]) - 1))

    def insert_layer(self, layer: int, neurons: Layer) -> None:
        check_size([*self.widths[: layer + 1], len(neurons), *self.widths[layer + 1 :]])
        self.origins.insert(layer, np.full((self.widths[layer] + 1, len(neurons)), NEW))
        self.layers.insert(layer, neurons)
        self.resize_inputs(layer + 1, len(neurons))

    def remove_layer(self, layer: int) -> None:
        check_size([*self.widths[: layer + 1], *self.widths[layer + 2 :]])
        self.resize_inputs(layer + 1, self.widths[layer])
        del self.layers[layer], self.origins[layer]

    def finish(self, silent_from: Node | None = None) -> State:
        """Draw the new numbers. `silent_from` is a neuron whose outgoing weights start at 0."""
        state, old, origins = self.state, self.state.network, join(self.origins)
        # Salted with the weights, so that a new neuron is never the twin of an earlier new one.
        salt = int(old.parameters.view(np.uint32).sum()) % 2**32
        blocks = state.init.draw(pairwise(self.widths), salt)
        drawn = join(blocks)
        if silent_from:
            blocks[silent_from.layer + 1][silent_from.unit] = 0

        def carry(vector: AnyArray, fresh: Array | float) -> AnyArray:
            return np.where(origins == NEW, fresh, vector[origins])  # type: ignore[return-value]

        network = Network(
            self.widths[0],
            tuple(self.layers),
            carry(old.parameters, join(blocks)),
            carry(old.locked, False),
            carry(old.cut_weights, np.nan),
            self.encoding,
        )
        memory = replace(state.memory, slots=tuple(carry(s, 0.0) for s in state.memory.slots))
        start = None if state.start is None else carry(state.start, drawn)
        return replace(state, network=network, memory=memory, start=start)


def add_neuron(state: State, layer: int, after: int | None = None) -> State:
    """In a trained network it starts silent, so that what was learnt stays as it is."""
    units = list(range(_hidden_width(state, layer)))
    unit = len(units) if after is None else min(after + 1, len(units))
    units.insert(unit, NEW)
    draft = Draft(state)
    draft.pick_units(layer, units)
    return draft.finish(silent_from=Node(layer, unit) if state.step else None)


def remove_neuron(state: State, layer: int, unit: int | None = None) -> State:
    """The last one unless told which. A layer goes with its only neuron."""
    width = _hidden_width(state, layer)
    unit = width - 1 if unit is None else unit
    state.network.require(Node(layer, unit))
    if width == 1:
        return remove_layer(state, layer)
    draft = Draft(state)
    draft.pick_units(layer, [kept for kept in range(width) if kept != unit])
    return draft.finish()


def add_layer(state: State, before: int | None = None) -> State:
    """As wide as what feeds it, so that the next layer keeps all its weights."""
    network = state.network
    before = network.hidden_depth if before is None else before
    network.require(Node(before, 0))
    draft = Draft(state)
    draft.insert_layer(before, _hidden_layer(network, before, max(network.widths[before], 2)))
    return draft.finish()


def remove_layer(state: State, layer: int | None = None) -> State:
    layer = state.network.hidden_depth - 1 if layer is None else layer
    _hidden_width(state, layer)
    draft = Draft(state)
    draft.remove_layer(layer)
    return draft.finish()


def set_hidden_widths(state: State, widths: Sequence[int]) -> State:
    network = state.network
    if tuple(widths) == network.widths[1:-1]:
        return state
    check_size([network.inputs, *widths, len(network.outputs)])
    draft = Draft(state)
    for layer in reversed(range(len(widths), network.hidden_depth)):
        draft.remove_layer(layer)
    for layer, width in enumerate(widths):
        if layer < network.hidden_depth:
            draft.resize(layer, width)
        else:
            draft.insert_layer(layer, _hidden_layer(network, network.hidden_depth, width))
    return draft.finish()


def toggle_feature(state: State, feature: Feature) -> State:
    chosen = set(state.network.encoding.features_of(state.data.inputs)) ^ {feature}
    if not chosen:
        raise InputError("the network needs at least one input")
    kinds, draft = list(FEATURE_KINDS), Draft(state)
    draft.pick_features(sorted(chosen, key=lambda f: (kinds.index(f.kind), f)), state.data.inputs)
    return draft.finish()


def set_data(state: State, data: Dataset) -> State:
    """Refit the input and output layers. The output stays as it is if the task is the same."""
    network, old = state.network, state.data
    same_task = len(old.classes) == len(data.classes) and old.y.shape[1] == data.y.shape[1]
    outputs = network.outputs if same_task else output_layer(data)
    features = (network.encoding if old.inputs == data.inputs else AS_GIVEN).features_of(
        data.inputs
    )
    check_size([len(features), *network.widths[1:-1], len(outputs)])
    draft = Draft(state)
    draft.pick_features(features, data.inputs)
    draft.resize(network.hidden_depth, len(outputs))
    draft.layers[-1], draft.encoding = outputs, Encoding(draft.encoding.features)
    state = replace(draft.finish(), data=data)
    # A table's scaling is not carried over to data of another kind.
    if network.encoding.inputs and old.columns == data.columns:
        state = scaled(state)
    if same_task:
        return with_fitting_loss(state)
    return set_training(state, loss=natural_loss(data, outputs))


def _first(count: int, of: int) -> list[int]:
    return [index if index < of else NEW for index in range(count)]


def _hidden_width(state: State, layer: int) -> int:
    if not 0 <= layer < state.network.hidden_depth:
        raise InputError("only hidden layers can change size; the data decides the others")
    return len(state.network.layers[layer])


def _hidden_layer(network: Network, before: int, width: int) -> Layer:
    """Neurons like those of the nearest hidden layer."""
    nearest = network.layers[max(before - 1, 0)][-1]
    return (Neuron(nearest.activation if network.hidden_depth else "tanh"),) * width
