"""Where a neuron stands in a network, and where its numbers lie in the flat parameter vector."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from sandbox import limits
from sandbox.arrays import AnyArray
from sandbox.errors import InputError

BIAS = -1


class Node(NamedTuple):
    """A neuron. Layers count from 0 at the first one with weights."""

    layer: int
    unit: int


class Edge(NamedTuple):
    """A weight: into a neuron, from `source` in the layer before, or from `BIAS`."""

    layer: int
    unit: int
    source: int

    @property
    def node(self) -> Node:
        return Node(self.layer, self.unit)


class Shape:
    """What follows from a network's widths alone."""

    # The number of inputs, then of neurons in each layer.
    widths: tuple[int, ...]

    @property
    def hidden_depth(self) -> int:
        return len(self.widths) - 2

    def split(self, flat: AnyArray) -> list[AnyArray]:
        """A view for each layer of anything whose last axis is laid out like the parameters."""
        blocks, start = [], 0
        for inputs, units in pairwise(self.widths):
            end = start + (inputs + 1) * units
            blocks.append(flat[..., start:end].reshape(*flat.shape[:-1], inputs + 1, units))
            start = end
        return cast(list[AnyArray], blocks)

    def nodes(self, layer: int) -> list[Node]:
        self.require(Node(layer, 0))
        return [Node(layer, unit) for unit in range(self.widths[layer + 1])]

    def incoming(self, node: Node) -> list[Edge]:
        """A neuron's weights, then its bias."""
        self.require(node)
        return [Edge(*node, source) for source in (*range(self.widths[node.layer]), BIAS)]

    def has(self, place: Node | Edge) -> bool:
        if not 0 <= place.layer <= self.hidden_depth:
            return False
        source = place.source if isinstance(place, Edge) else BIAS
        inputs, units = self.widths[place.layer : place.layer + 2]
        return 0 <= place.unit < units and BIAS <= source < inputs

    def require(self, place: Node | Edge) -> None:
        if not self.has(place):
            raise InputError("the network has no such neuron or weight")

    def index(self, edge: Edge) -> int:
        self.require(edge)
        inputs, units = self.widths[edge.layer : edge.layer + 2]
        row = edge.source % (inputs + 1)
        return parameter_count(self.widths[: edge.layer + 1]) + row * units + edge.unit

    def edge_at(self, index: int) -> Edge:
        """The opposite of `index`."""
        for layer, (inputs, units) in enumerate(pairwise(self.widths)):
            source, unit = divmod(index, units)
            if source <= inputs:
                return Edge(layer, unit, source if source < inputs else BIAS)
            index -= (inputs + 1) * units
        raise IndexError(index)


def join(blocks: Sequence[AnyArray]) -> AnyArray:
    """The opposite of `Shape.split`."""
    return cast(AnyArray, np.concatenate([block.ravel() for block in blocks]))


def parameter_count(widths: Sequence[int]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(widths))


def check_size(widths: Sequence[int]) -> None:
    """Refuse a shape past the limits, before anything is allocated for it."""
    limits.require(len(widths) - 1, limits.LAYERS, "layers")
    limits.require(max(widths), limits.UNITS, "units in a layer")
    limits.require(parameter_count(widths), limits.PARAMETERS, "parameters")
    if min(widths) < 1:
        raise InputError("a layer needs at least one neuron")
