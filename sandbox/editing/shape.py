"""Edits that change the network's shape and keep every weight that still has a place."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sandbox.arrays import AnyArray, Array, with_item
from sandbox.data.dataset import Dataset
from sandbox.editing.held_out import unspoilt_for
from sandbox.editing.settings import set_training, with_fitting_loss
from sandbox.editing.weights import with_network
from sandbox.engine.design import is_as_drawn, output_layer, scaled
from sandbox.engine.encoding import AS_GIVEN, FEATURE_KINDS, Encoding, Feature
from sandbox.engine.network import Layer, Network, Neuron
from sandbox.engine.places import BIAS, Node, check_size, join
from sandbox.engine.state import State
from sandbox.errors import InputError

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
        optimiser_state = replace(
            state.optimiser_state, slots=tuple(carry(s, 0.0) for s in state.optimiser_state.slots)
        )
        start = None if state.start is None else carry(state.start, drawn)
        return replace(state, network=network, optimiser_state=optimiser_state, start=start)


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
    if state.data.kind:
        raise InputError("input features are for points, not for pictures or letters")
    chosen = set(state.network.encoding.features_of(state.data.inputs)) ^ {feature}
    if not chosen:
        raise InputError("the network needs at least one input")
    kinds, draft = list(FEATURE_KINDS), Draft(state)
    draft.pick_features(sorted(chosen, key=lambda f: (kinds.index(f.kind), f)), state.data.inputs)
    return draft.finish()


def set_data(state: State, data: Dataset) -> State:
    """Refit the input and output layers, and keep the network's answers as far as they can be."""
    state = unspoilt_for(state, data)
    network, old = state.network, state.data
    same_task = len(old.classes) == len(data.classes) and old.y.shape[1] == data.y.shape[1]
    same_inputs = old.inputs == data.inputs
    features = (network.encoding if same_inputs else AS_GIVEN).features_of(data.inputs)

    is_scaled = network.encoding.inputs and same_inputs
    keeps_scaling = is_scaled and _weights_need_scaling(state, data)

    if not same_task:
        state = _with_outputs_for(state, data)
    draft = Draft(state)
    draft.pick_features(features, data.inputs)
    draft.encoding = Encoding(draft.encoding.features)
    state = replace(draft.finish(), data=data)
    if keeps_scaling:
        targets = network.encoding.targets if same_task else None
        state = with_network(state, encoding=replace(network.encoding, targets=targets))
    elif network.encoding.inputs and old.columns == data.columns:
        # A table's scaling is not carried over to data of another kind.
        state = scaled(state)
    if same_task:
        return with_fitting_loss(state)
    return set_training(state, loss=None)


def _with_outputs_for(state: State, data: Dataset) -> State:
    """Where the outputs are scores for classes, each class keeps its own."""
    network, count = state.network, len(data.classes)
    outputs, width, last = output_layer(data), len(network.outputs), network.hidden_depth
    units = _first(len(outputs), of=width)
    if count == width > 1:
        outputs, units = (Neuron("softmax"),) * count, list(range(count))
    elif count == 2 and width > 1:
        # One output decides between two classes by how far the second's sum is above the first's.
        state, units = _with_output_block(state, lambda block: block - block[:, :1]), [1]
    elif count > 2 and len(state.data.classes) == 2 and width == 1:
        units = [NEW, 0, *[NEW] * (count - 2)]
    draft = Draft(state)
    draft.pick_units(last, units)
    draft.layers[last] = outputs
    if units[0] != NEW:
        return draft.finish()
    # The lone output spoke for class 1, against a sum of 0 for class 0.
    return _with_output_block(draft.finish(), lambda block: with_item(block, np.s_[:, 0], 0))


def _with_output_block(state: State, change: Callable[[Array], Array]) -> State:
    network = state.network

    def changed(parameters: Array) -> Array:
        *hidden, output = network.split(parameters)
        return np.where(network.cut, 0, join([*hidden, change(output)]))

    start = None if state.start is None else changed(state.start)
    return replace(with_network(state, parameters=changed(network.parameters)), start=start)


def _weights_need_scaling(state: State, data: Dataset) -> bool:
    """Whether fitting the scaling afresh to `data` would spoil what the weights have learnt."""
    old, network = state.data, state.network
    if state.step and np.array_equal(old.x, data.x):
        return True
    if is_as_drawn(state):
        return False
    # A scaling that was not fitted to the rows came with the weights, as an imported model's does.
    own, fitted = network.encoding.inputs, scaled(state).network.encoding.inputs
    assert own and fitted
    is_fitted = np.array_equal([own.shift, own.spread], [fitted.shift, fitted.spread])
    return not is_fitted and (old.columns == data.columns or not len(old))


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
