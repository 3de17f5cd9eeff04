"""Losses. Each one's error is `factor · (output − target)`; arrays have a column an example."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.network import Layer


@dataclass(frozen=True)
class Loss:
    label: str
    # (output layer, sums, values, targets) -> each output's part of each example's loss
    terms: Callable[[Layer, Array, Array, Array], Array]
    factor: float
    # Cross-entropy's slope cancels the output's, so its error is already that of the sum.
    cancels_slope: bool = False


def cross_entropy(outputs: Layer, z: Array, _a: Array, target: Array) -> Array:
    """−Σ y·log p, worked from the sums so that a p which rounds to 0 or 1 does no harm."""
    if outputs[0].activation == "softmax":
        shifted = z - z.max(axis=0)
        terms: Array = target * (np.log(np.exp(shifted).sum(axis=0)) - shifted)
    else:
        # A tanh output stands for p = (1 + a) / 2, which is sigmoid(2z).
        low = np.reshape([neuron.function.low for neuron in outputs], (-1, *[1] * (z.ndim - 1)))
        z, y = z * (1 - low), (target - low) / (1 - low)
        terms = np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))
    return terms


def squared_error(_outputs: Layer, _z: Array, a: Array, target: Array) -> Array:
    return np.square(a - target)


def half_squared_error(outputs: Layer, z: Array, a: Array, target: Array) -> Array:
    return squared_error(outputs, z, a, target) / 2


LOSSES = {
    "cross_entropy": Loss("Cross-entropy", cross_entropy, factor=1.0, cancels_slope=True),
    "squared_error": Loss("Squared error", squared_error, factor=2.0),
    "half_squared_error": Loss("Half squared error", half_squared_error, factor=1.0),
}
