"""A page of the table of examples."""

from dataclasses import dataclass

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, Mask
from sandbox.engine.places import Node
from sandbox.engine.running.inference import feed
from sandbox.engine.state import State


@dataclass(frozen=True)
class Page:
    first: int
    # A column for each neuron, layer by layer. Outputs are in the targets' own units.
    values: Array
    # For every row, on this page or not.
    wrong: Mask


def page(snapshot: Snapshot, first: int, count: int) -> Page:
    *hidden, output = feed(snapshot.network, snapshot.data.x[first : first + count])
    values = [*(layer.values for layer in hidden), snapshot.network.encoding.decode(output.values)]
    return Page(first, np.hstack(values), snapshot.wrong)


def neuron_columns(state: State) -> list[str]:
    layers = enumerate(state.network.layers)
    return [
        names.symbol(state, Node(at, unit)) for at, layer in layers for unit in range(len(layer))
    ]
