"""Neurons that no longer pass a gradient."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Mask
from sandbox.engine.network import Node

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
    training = ~snapshot.data.held_out[snapshot.shown_rows]
    if not training.any():
        return Health()
    dead: set[Node] = set()
    saturated: set[Node] = set()
    for at, layer in enumerate(snapshot.network.layers[:-1]):
        values = snapshot.shown.values[at].compress(training, axis=1)
        for neuron in {neuron.function: neuron for neuron in layer if not neuron.off}.values():
            function = neuron.function
            stuck: Mask
            if neuron.activation == "relu":
                found, stuck = dead, np.count_nonzero(values, axis=1) == 0
            elif function.saturates:
                middle, span = (function.high + function.low) / 2, function.high - function.low
                nearest = np.abs(values - middle).min(axis=1)
                found, stuck = saturated, nearest > span * (0.5 - SATURATION_MARGIN)
            else:
                continue
            units = np.flatnonzero(stuck).tolist()
            found.update(Node(at, unit) for unit in units if layer[unit].function is function)
    return Health(frozenset(dead), frozenset(saturated))
