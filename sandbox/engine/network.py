"""A dense network as an immutable value.

All weights and biases lie in one flat vector, so an optimiser moves them in one NumPy call and a
checkpoint is one copy. Each layer is a block of it: a row for each input, then a row of biases.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sandbox import limits
from sandbox.arrays import AnyArray, Array, Mask, freeze
from sandbox.engine.activations import ACTIVATIONS, SWITCHED_OFF, Activation
from sandbox.engine.encoding import AS_GIVEN, Encoding
from sandbox.errors import InputError

BIAS = -1


class Neuron(NamedTuple):
    activation: str
    name: str = ""
    # A hidden neuron that is switched off has the value 0, and keeps its numbers.
    off: bool = False

    @property
    def function(self) -> Activation:
        return SWITCHED_OFF if self.off else ACTIVATIONS[self.activation]


Layer = tuple[Neuron, ...]


class Node(NamedTuple):
    """Where a neuron stands. Layers count from 0 at the first one with weights."""

    layer: int
    unit: int


class Edge(NamedTuple):
    """Where a weight stands: into a neuron, from `source` in the layer below, or from `BIAS`."""

    layer: int
    unit: int
    source: int

    @property
    def node(self) -> Node:
        return Node(self.layer, self.unit)


@dataclass(frozen=True, eq=False)
class Network:
    inputs: int
    layers: tuple[Layer, ...]
    parameters: Array
    locked: Mask
    # A cut edge has weight 0. This keeps the weight to restore, and NaN for the edges not cut.
    cut_weights: Array
    # From the user's columns to the `inputs` numbers that the first layer sees.
    encoding: Encoding = AS_GIVEN

    def __post_init__(self) -> None:
        freeze(self.parameters, self.locked, self.cut_weights)

    @classmethod
    def from_blocks(cls, layers: Sequence[Layer], blocks: Sequence[Array]) -> "Network":
        parameters = join(blocks)
        locked, cut_weights = np.zeros(parameters.size, bool), np.full(parameters.size, np.nan)
        return cls(len(blocks[0]) - 1, tuple(layers), parameters, locked, cut_weights)

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """The number of inputs, then of neurons in each layer."""
        return (self.inputs, *map(len, self.layers))

    @property
    def outputs(self) -> Layer:
        return self.layers[-1]

    @property
    def hidden_depth(self) -> int:
        return len(self.layers) - 1

    @property
    def has_softmax(self) -> bool:
        return self.outputs[0].activation == "softmax"

    @property
    def cut(self) -> Mask:
        return ~np.isnan(self.cut_weights)

    @property
    def trainable(self) -> Mask:
        free = ~(self.locked | self.cut)
        for layer, (into, out_of) in zip(self.layers, pairwise(self.split(free)), strict=False):
            if off := [unit for unit, neuron in enumerate(layer) if neuron.off]:
                into[:, off] = out_of[off] = False
        return free

    @property
    def is_weight(self) -> Mask:
        """True for weights, false for biases."""
        mask = np.ones(self.parameters.size, bool)
        for block in self.split(mask):
            block[BIAS] = False
        return mask

    @cached_property
    def blocks(self) -> list[Array]:
        return self.split(self.parameters)

    def split(self, flat: AnyArray) -> list[AnyArray]:
        """A view for each layer of any vector that is laid out like the parameters."""
        blocks, start = [], 0
        for inputs, units in pairwise(self.widths):
            end = start + (inputs + 1) * units
            blocks.append(flat[start:end].reshape(inputs + 1, units, *flat.shape[1:]))
            start = end
        return blocks  # type: ignore[return-value]

    def has(self, place: Node | Edge) -> bool:
        if not (0 <= place.layer < len(self.layers)):
            return False
        source = place.source if isinstance(place, Edge) else BIAS
        inputs, units = self.widths[place.layer : place.layer + 2]
        return 0 <= place.unit < units and BIAS <= source < inputs

    def require(self, place: Node | Edge) -> None:
        if not self.has(place):
            raise InputError("the network has no such neuron or weight")

    def neuron(self, node: Node) -> Neuron:
        self.require(node)
        return self.layers[node.layer][node.unit]

    def index(self, edge: Edge) -> int:
        """Where an edge's number lies in the flat vector."""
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

    def weight(self, edge: Edge) -> float:
        return float(self.parameters[self.index(edge)])


def join(blocks: Sequence[AnyArray]) -> AnyArray:
    """The opposite of `Network.split`."""
    return np.concatenate([block.ravel() for block in blocks])  # type: ignore[return-value]


def parameter_count(widths: Sequence[int]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(widths))


def check_size(widths: Sequence[int]) -> None:
    """Refuse a shape past the limits, before anything is allocated for it."""
    limits.require(len(widths) - 1, limits.LAYERS, "layers")
    limits.require(max(widths), limits.UNITS, "units in a layer")
    limits.require(parameter_count(widths), limits.PARAMETERS, "parameters")
    if min(widths) < 1:
        raise InputError("a layer needs at least one neuron")
