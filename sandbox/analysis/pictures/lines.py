"""Neurons as straight lines in a plot, and the weights that a moved line stands for."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.shading import ROUNDING
from sandbox.arrays import Array
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS, Node
from sandbox.engine.state import State


@dataclass(frozen=True, eq=False)
class NeuronLine:
    """Where a neuron's sum equals `level`, in a plot whose point p stands for origin + p @ basis.

    In the plot that is `normal · p + offset = 0`, and the normal points to the positive side.
    """

    node: Node
    origin: Array
    basis: Array
    level: float
    normal: Array
    offset: float

    def chord(self, box: Box) -> Array | None:
        """Its ends on the edge of the box, if it has any. The positive side is on the left."""
        corners = [
            (box.left, box.bottom),
            (box.right, box.bottom),
            (box.right, box.top),
            (box.left, box.top),
        ]
        across, up = self.normal.tolist()
        heights = [across * x + up * y + self.offset for x, y in corners]
        if max(map(abs, heights)) < ROUNDING:
            return None
        ends = {}
        for at in range(4):
            (x, y), (next_x, next_y), here, there = (
                corners[at - 1],
                corners[at],
                heights[at - 1],
                heights[at],
            )
            if (here >= 0 > there or here < 0 <= there) and math.isfinite(here - there):
                share = here / (here - there)
                ends[here >= 0] = x + share * (next_x - x), y + share * (next_y - y)
        return np.array([ends[True], ends[False]]) if len(ends) == 2 else None

    def shifted(self, by: Array) -> "NeuronLine":
        return replace(self, offset=self.offset - float(self.normal @ by))

    def through(self, start: Array, end: Array) -> "NeuronLine":
        """As steep as before, with the positive side on the left."""
        run_x, run_y = end - start
        if not (length := np.hypot(run_x, run_y)):
            return self
        normal = np.array([-run_y, run_x]) * (np.hypot(*self.normal) / length)
        return replace(self, normal=normal, offset=-float(normal @ start))

    def parameters(self, network: Network) -> Array:
        """The network's, with the least change that makes this the neuron's line."""
        network.require(self.node)
        parameters = network.parameters.copy()
        column = network.split(parameters)[self.node.layer][:, self.node.unit]
        change = self.normal - self.basis @ column[:BIAS]
        if np.abs(change).max() > 1e-12 * np.abs(self.normal).max():
            column[:BIAS] += np.linalg.pinv(self.basis) @ change
        column[BIAS] = self.offset + self.level - self.origin @ column[:BIAS]
        return parameters


def neuron_lines(state: State, layer: int, origin: Array, basis: Array) -> list[NeuronLine]:
    """A neuron's line is where its sum is 0; a lone output's is where it decides the class."""
    network = state.network
    decides = layer == network.hidden_depth and len(network.outputs) == 1 and state.data.classes
    block, lines = network.blocks[layer], []
    normals, offsets = (basis @ block[:BIAS]).T, origin @ block[:BIAS] + block[BIAS]
    for unit, neuron in enumerate(network.layers[layer]):
        level = neuron.function.deciding_sum if decides else 0.0
        if not neuron.off and not neuron.function.spans_layer:
            offset = float(offsets[unit]) - level
            lines.append(NeuronLine(Node(layer, unit), origin, basis, level, normals[unit], offset))
    return lines
