"""A page of the table of examples."""

from dataclasses import dataclass

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, Mask
from sandbox.engine.network import Node
from sandbox.engine.passes import feed
from sandbox.engine.state import State


@dataclass(frozen=True)
class Page:
    first: int
    # A column for each neuron, layer by layer. Outputs are in the targets' own units.
    values: Array
    # For every row, on this page or not.
    wrong: Mask


def page(snapshot: Snapshot, first: int, count: int) -> Page:
    forward = feed(snapshot.network, snapshot.data.x[first : first + count])
    outputs = snapshot.network.encoding.decode(forward.values[-1].T).T
    return Page(first, np.vstack([*forward.values[:-1], outputs]).T, snapshot.wrong)


def neuron_columns(state: State) -> list[str]:
    layers = enumerate(state.network.layers)
    return [
        names.symbol(state, Node(at, unit)) for at, layer in layers for unit in range(len(layer))
    ]
