"""Edits that keep the network's shape. Each is a function from a state to a new state."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from sandbox import limits
from sandbox.arrays import Array, Mask, with_item
from sandbox.editing.settings import with_fitting_loss
from sandbox.engine.design import at_step_zero, restarted
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.errors import InputError


def with_network(state: State, **changes: Any) -> State:
    return replace(state, network=replace(state.network, **changes))


def set_weight(state: State, edge: Edge, value: float) -> State:
    """Giving a cut edge a weight restores it. A lock stops only training, not the user."""
    network = state.network
    index = network.index(edge)
    if network.parameters[index] == value:
        return state
    return with_network(
        state,
        parameters=with_item(network.parameters, index, value),
        cut_weights=with_item(network.cut_weights, index, np.nan),
    )


def nudged(value: float, notches: float) -> float:
    """A notch is 0.1, or ten times that for each digit that a value has past 25."""
    notch = 0.1 * 10.0 ** math.ceil(math.log10(max(abs(value) / 25, 1)))
    return min(max(round(value + notches * notch, 9), -1e308), 1e308)


def nudge(state: State, edge: Edge, by: int) -> State:
    return set_weight(state, edge, nudged(state.network.weight(edge), by))


def set_locked(state: State, edges: Iterable[Edge], locked: bool) -> State:
    indexes = [state.network.index(edge) for edge in edges]
    return with_network(state, locked=with_item(state.network.locked, indexes, locked))


def toggle_cut(state: State, edge: Edge) -> State:
    network = state.network
    index = network.index(edge)
    if network.cut[index]:
        weight, kept = network.cut_weights[index], np.nan
    else:
        weight, kept = 0.0, network.parameters[index]
    return with_network(
        state,
        parameters=with_item(network.parameters, index, weight),
        cut_weights=with_item(network.cut_weights, index, kept),
    )


def rename(state: State, node: Node, name: str) -> State:
    return _change_neurons(state, [node], name=name.strip())


def toggle_off(state: State, node: Node) -> State:
    if node.layer == state.network.hidden_depth:
        raise InputError("only hidden neurons can be switched off")
    return _change_neurons(state, [node], off=not state.network.neuron(node).off)


def move_to(state: State, parameters: Array) -> State:
    """Take on these parameters, except where they are locked or cut."""
    network = state.network
    moved = np.where(network.locked | network.cut, network.parameters, parameters)
    if np.array_equal(moved, network.parameters) and not np.array_equal(moved, parameters):
        raise InputError("those numbers are locked")
    return with_network(state, parameters=moved)


def set_weights(state: State, node: Node, sources: Mask, value: float) -> State:
    """Of those into one neuron, as a brush does. Locked and cut ones stay."""
    state.network.require(node)
    parameters = state.network.parameters.copy()
    state.network.split(parameters)[node.layer][:BIAS, node.unit][sources] = value
    return (
        state
        if np.array_equal(parameters, state.network.parameters)
        else move_to(state, parameters)
    )


def set_activation(state: State, node: Node, activation: str) -> State:
    """Softmax comes and goes for a whole layer at once."""
    if "softmax" in (activation, state.network.neuron(node).activation):
        return set_layer_activation(state, node.layer, activation)
    return with_fitting_loss(_change_neurons(state, [node], activation=activation))


def set_layer_activation(state: State, layer: int, activation: str) -> State:
    network = state.network
    if activation == "softmax" and not allows_softmax(network, layer):
        raise InputError("softmax is for a whole output layer of two or more units")
    return with_fitting_loss(_change_neurons(state, network.nodes(layer), activation=activation))


def set_hidden_activation(state: State, activation: str) -> State:
    network = state.network
    if not network.hidden_depth:
        raise InputError("there is no hidden layer; click the output neuron to change its own")
    hidden = [node for layer in range(network.hidden_depth) for node in network.nodes(layer)]
    return _change_neurons(state, hidden, activation=activation)


def rewind(state: State) -> State:
    """Back to the starting weights, with today's shape, settings, and locked and cut numbers."""
    network = state.network
    if state.start is None:
        return at_step_zero(state, network.parameters) if state.step else state
    return at_step_zero(
        state, np.where(network.locked | network.cut, network.parameters, state.start)
    )


def new_weights(state: State, seed: int) -> State:
    return restarted(state, seed)


def next_weights(state: State) -> State:
    return new_weights(state, (state.init.seed + 1) % (limits.SEED + 1))


def allows_softmax(network: Network, layer: int) -> bool:
    return layer == network.hidden_depth and len(network.outputs) > 1


def _change_neurons(state: State, chosen: Iterable[Node], **changes: Any) -> State:
    layers = [list(layer) for layer in state.network.layers]
    for node in chosen:
        layers[node.layer][node.unit] = state.network.neuron(node)._replace(**changes)
    changed = tuple(map(tuple, layers))
    return state if changed == state.network.layers else with_network(state, layers=changed)
