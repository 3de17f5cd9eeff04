"""Neurons that no longer pass a gradient."""

from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Mask
from sandbox.engine.network import Network
from sandbox.engine.passes import LayerRecord
from sandbox.engine.places import Node
from sandbox.engine.running.inference import feed_in_pieces

# Saturated: within this share of its range from either end, on every training row.
SATURATION_MARGIN = 0.01


class Health(NamedTuple):
    dead: frozenset[Node] = frozenset()
    saturated: frozenset[Node] = frozenset()
    # Every training row is right. A neuron that is sure of itself is then no fault.
    is_right: bool = False
    has_rows: bool = True

    def describe(self) -> str:
        if not self.has_rows:
            return "There are no rows to train on."
        if self.is_right and not self.dead:
            return "Every training row is right."
        counts = {"dead": len(self.dead), "saturated": len(self.saturated)}
        parts = [f"{count} {kind}" for kind, count in counts.items() if count]
        if not parts:
            return "No dead or saturated neurons."
        return f"{' and '.join(parts)} neuron{'s' if sum(counts.values()) > 1 else ''}."


@lru_cache(maxsize=1)
def health(snapshot: Snapshot) -> Health:
    """An output can be dead, but not saturated: a confident output is no fault."""
    data, network = snapshot.data, snapshot.network
    if not len(data.training_rows):
        return Health(has_rows=False)
    # The rows on show clear most neurons at no cost. Any that are left face all the others.
    is_training = ~data.held_out[snapshot.shown_rows]
    stuck = [_stuck(layer, is_training) for layer in snapshot.shown]
    stuck[-1] &= [neuron.function.can_die for neuron in network.outputs]
    if len(snapshot.shown_rows) < len(data) and any(map(np.any, stuck)):
        depth = max(at for at, mask in enumerate(stuck) if mask.any()) + 1
        early = Network.from_blocks(network.layers[:depth], network.blocks[:depth])
        for rows, layers in feed_in_pieces(replace(early, encoding=network.encoding), data.x):
            for layer, still in zip(layers, stuck, strict=False):
                still &= _stuck(layer, ~data.held_out[rows])
            if not any(map(np.any, stuck)):
                break
    nodes = {Node(at, int(unit)) for at, mask in enumerate(stuck) for unit in np.flatnonzero(mask)}
    dead = frozenset(node for node in nodes if not network.neuron(node).function.saturates)
    # Where nothing up to it may move, a neuron is steep on purpose and holds no learning up.
    fixed = len(list(takewhile(np.all, network.split(network.locked))))
    saturated = frozenset(node for node in nodes - dead if node.layer >= fixed)
    return Health(dead, saturated, snapshot.accuracy == 1)


def _stuck(layer: LayerRecord, rows: Mask) -> Mask:
    """Which of its neurons are dead or saturated on all those rows."""
    stuck = []
    for group in layer.groups:
        function, values = group.activation, group.values.T.compress(rows, axis=1)
        if function.saturates:
            middle, span = (function.high + function.low) / 2, function.high - function.low
            nearest = np.abs(values - middle).min(axis=1, initial=np.inf)
            stuck.append(nearest > span * (0.5 - SATURATION_MARGIN))
        else:
            stuck.append(~values.any(axis=1) & function.can_die)
    return np.concatenate(stuck)
