"""Neurons that no longer pass a gradient."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, Mask
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.network import Layer, Node
from sandbox.engine.passes import feed_in_pieces

# Saturated: within this share of its range from either end, on every training row.
SATURATION_MARGIN = 0.01


@dataclass(frozen=True)
class Health:
    dead: frozenset[Node] = frozenset()
    saturated: frozenset[Node] = frozenset()

    def describe(self) -> str:
        counts = {"dead": len(self.dead), "saturated": len(self.saturated)}
        parts = [f"{count} {kind}" for kind, count in counts.items() if count]
        if not parts:
            return "No dead or saturated neurons."
        return f"{' and '.join(parts)} neuron{'s' if sum(counts.values()) > 1 else ''}."


@lru_cache(maxsize=1)
def health(snapshot: Snapshot) -> Health:
    """Of hidden neurons only: a confident output is no fault."""
    data, network = snapshot.data, snapshot.network
    if not len(data.training_rows):
        return Health()
    # The rows on show clear most neurons at no cost. Any that are left face all the others.
    shown = snapshot.shown
    is_training = ~data.held_out[snapshot.shown_rows]
    stuck = [
        _stuck(layer, values.compress(is_training, axis=1))
        for layer, values in zip(network.layers[:-1], shown.values, strict=False)
    ]
    if len(snapshot.shown_rows) < len(data) and any(map(np.any, stuck)):
        for rows, forward in feed_in_pieces(network, data.x):
            for layer, values, still in zip(network.layers, forward.values, stuck, strict=False):
                still &= _stuck(layer, values.compress(~data.held_out[rows], axis=1))
            if not any(map(np.any, stuck)):
                break
    nodes = {Node(at, int(unit)) for at, mask in enumerate(stuck) for unit in np.flatnonzero(mask)}
    saturated = frozenset(node for node in nodes if network.neuron(node).function.saturates)
    return Health(frozenset(nodes - saturated), saturated)


def _stuck(layer: Layer, values: Array) -> Mask:
    """Which neurons are dead or saturated on all these examples, which are a column each."""
    stuck = np.zeros(len(layer), bool)
    for function in {neuron.function for neuron in layer}:
        is_its = np.array([neuron.function is function for neuron in layer])
        if function is ACTIVATIONS["relu"]:
            stuck |= is_its & ~values.any(axis=1)
        elif function.saturates:
            middle, span = (function.high + function.low) / 2, function.high - function.low
            nearest = np.abs(values - middle).min(axis=1, initial=np.inf)
            stuck |= is_its & (nearest > span * (0.5 - SATURATION_MARGIN))
    return stuck
