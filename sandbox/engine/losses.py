"""Losses, each beside its error. `a` is what the outputs give, and `y` what they should."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.network import Layer


class Loss(NamedTuple):
    label: str
    # (output layer, z, a, y) -> each output's part of each example's loss
    terms: Callable[[Layer, Array, Array, Array], Any]
    # (a, y) -> ∂loss/∂a; or, where the output's slope cancels, ∂loss/∂z
    error: Callable[[Any, Any], Any]
    cancels_slope: bool = False


def cross_entropy(outputs: Layer, z: Array, a: Array, y: Array) -> Any:
    """−y·ln p, worked from the sums so that a p which rounds to 0 or 1 does no harm."""
    if outputs[0].function.spans_layer:
        z = z - z.max(axis=-1, keepdims=True)
        return y * (np.log(np.exp(z).sum(axis=-1, keepdims=True)) - z)
    if (low := np.array([neuron.function.low for neuron in outputs])).any():
        # A tanh output stands for p = (1 + a) / 2, which is sigmoid(2z).
        z, y = z * (1 - low), (y - low) / (1 - low)
    return np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))


LOSSES = {
    "cross_entropy": Loss("Cross-entropy", cross_entropy, lambda a, y: a - y, cancels_slope=True),
    "squared_error": Loss(
        "Squared error", lambda _, z, a, y: (a - y) ** 2, lambda a, y: 2 * (a - y)
    ),
    "half_squared_error": Loss(
        "Half squared error", lambda _, z, a, y: (a - y) ** 2 / 2, lambda a, y: a - y
    ),
    # For step outputs: how far a wrong answer's sum lies on the wrong side of 0.
    "perceptron": Loss(
        "Perceptron loss", lambda _, z, a, y: (a - y) * z, lambda a, y: a - y, cancels_slope=True
    ),
}
