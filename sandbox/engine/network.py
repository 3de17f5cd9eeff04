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

from sandbox.arrays import Array, Mask, freeze
from sandbox.engine.activations import ACTIVATIONS, SWITCHED_OFF, Activation
from sandbox.engine.encoding import AS_GIVEN, Encoding
from sandbox.engine.places import BIAS, Edge, Node, Shape, join


class Neuron(NamedTuple):
    activation: str
    name: str = ""
    # A hidden neuron that is switched off has the value 0, and keeps its numbers.
    off: bool = False

    @property
    def function(self) -> Activation:
        return SWITCHED_OFF if self.off else ACTIVATIONS[self.activation]


Layer = tuple[Neuron, ...]


@dataclass(frozen=True, eq=False)
class Network(Shape):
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
    def widths(self) -> tuple[int, ...]:  # type: ignore[override]
        return (self.inputs, *map(len, self.layers))

    @property
    def outputs(self) -> Layer:
        return self.layers[-1]

    @property
    def has_softmax(self) -> bool:
        return self.outputs[0].function.spans_layer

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

    def neuron(self, node: Node) -> Neuron:
        self.require(node)
        return self.layers[node.layer][node.unit]

    def weight(self, edge: Edge) -> float:
        return float(self.parameters[self.index(edge)])
