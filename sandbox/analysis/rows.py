"""A page of the table of examples."""

from typing import NamedTuple

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, Mask
from sandbox.engine.places import Node
from sandbox.engine.running.inference import feed
from sandbox.engine.state import State
from sandbox.engine.targets import decide


class Page(NamedTuple):
    first: int
    # A column for each neuron, layer by layer. Outputs are in the targets' own units.
    values: Array
    wrong: Mask
    # Of the training and of the held-out rows: how many are right, and of how many.
    tallies: list[tuple[int, int]]

    def is_wrong(self, row: int) -> bool:
        return 0 <= row - self.first < len(self.wrong) and bool(self.wrong[row - self.first])


def page(snapshot: Snapshot, first: int, count: int) -> Page:
    *hidden, output = feed(snapshot.network, snapshot.data.x[first : first + count])
    values = [*(layer.values for layer in hidden), snapshot.network.encoding.decode(output.values)]
    if not snapshot.data.classes:
        return Page(first, np.hstack(values), np.zeros(len(output.values), bool), [])
    labels, neurons = snapshot.data.labels, snapshot.network.outputs
    tallies = [
        (int(np.count_nonzero(decide(outputs, neurons) == labels[rows])), len(rows))
        for rows, outputs in map(snapshot.counted, (False, True))
    ]
    wrong = decide(output.values, neurons) != labels[first : first + count]
    return Page(first, np.hstack(values), wrong, tallies)


def neuron_columns(state: State) -> list[str]:
    layers = enumerate(state.network.layers)
    return [
        names.symbol(state, Node(at, unit)) for at, layer in layers for unit in range(len(layer))
    ]
