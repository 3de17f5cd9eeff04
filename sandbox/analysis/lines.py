"""Neurons as straight lines in a plot, and the weights that a moved line stands for."""

from dataclasses import dataclass, replace

import numpy as np

from sandbox.analysis.plane import Box
from sandbox.arrays import Array
from sandbox.engine.network import BIAS, Network, Node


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
        corners = box.grid(2, 2)[[0, 1, 3, 2]]
        heights = corners @ self.normal + self.offset
        following = np.roll(heights, -1)
        crossings = np.flatnonzero((heights >= 0) != (following >= 0))
        if len(crossings) != 2 or not np.isfinite(heights).all():
            return None
        crossings = crossings if heights[crossings[0]] >= 0 else crossings[::-1]
        shares = heights[crossings] / (heights - following)[crossings]
        sides = (np.roll(corners, -1, axis=0) - corners)[crossings]
        ends: Array = corners[crossings] + shares[:, None] * sides
        return ends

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


def neuron_lines(network: Network, layer: int, origin: Array, basis: Array) -> list[NeuronLine]:
    """A hidden neuron's line is where its sum is 0; a lone output's is where it decides."""
    block, lines = network.blocks[layer], []
    normals, offsets = (basis @ block[:BIAS]).T, origin @ block[:BIAS] + block[BIAS]
    for unit, neuron in enumerate(network.layers[layer]):
        decides = layer == network.hidden_depth and neuron.activation in (
            "linear",
            "relu",
            "leaky_relu",
        )
        level = neuron.function.threshold if decides else 0.0
        if not neuron.off and neuron.activation != "softmax":
            offset = float(offsets[unit]) - level
            lines.append(NeuronLine(Node(layer, unit), origin, basis, level, normals[unit], offset))
    return lines
