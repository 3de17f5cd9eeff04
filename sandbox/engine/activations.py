"""Activation functions, each beside its slope. `z` is a neuron's sum, and `a` its value.

To add one, list it in `ACTIVATIONS`. The window, the files and the exports take it from there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, pi
from typing import Any

import numpy as np

from sandbox.arrays import Array

LEAK = 0.01


@dataclass(frozen=True, eq=False)
class Activation:
    label: str
    value: Callable[[Array], Any]
    slope: Callable[[Array, Array], Any]
    # The slope as the backprop walk-through writes it, if not as f′(z).
    slope_text: str = ""
    low: float = -inf
    high: float = inf
    # An output says "class 1" from the value `threshold` on, which it reaches at `deciding_sum`.
    threshold: float = 0.5
    deciding_sum: float = 0.0
    is_probability: bool = False
    saturates: bool = False  # it flattens out at both ends
    can_die: bool = False  # it is 0, with slope 0, for every negative sum
    has_crease: bool = False  # it is two straight pieces that meet at 0
    spans_layer: bool = False  # each value depends on every sum of its layer


def sigmoid(z: Array) -> Any:
    # exp(1000) overflows to inf, and 1 / (1 + inf) is the right answer, 0.
    return 1 / (1 + np.exp(-z))


def softmax(z: Array) -> Any:
    # Taking off the largest sum changes nothing but the risk of overflow.
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


# fmt: off
ACTIVATIONS = {
    "step": Activation("step", lambda z: z >= 0, lambda z, a: 0, low=0, high=1),
    "linear": Activation("linear", lambda z: z, lambda z, a: 1, deciding_sum=0.5),
    "sigmoid": Activation(
        "sigmoid", sigmoid, lambda z, a: a * (1 - a),
        "{a} × (1 − {a})", low=0, high=1, is_probability=True, saturates=True,
    ),
    "tanh": Activation(
        "tanh", np.tanh, lambda z, a: 1 - a**2,
        "1 − {a}²", low=-1, high=1, threshold=0, is_probability=True, saturates=True,
    ),
    "relu": Activation(
        "ReLU", lambda z: np.maximum(z, 0), lambda z, a: np.sign(a),
        low=0, deciding_sum=0.5, can_die=True, has_crease=True,
    ),
    "leaky_relu": Activation(
        "leaky ReLU", lambda z: np.maximum(z, LEAK * z), lambda z, a: np.maximum(np.sign(z), LEAK),
        deciding_sum=0.5, has_crease=True,
    ),
    "silu": Activation(
        "SiLU", lambda z: z * sigmoid(z), lambda z, a: a + sigmoid(z) * (1 - a),
        deciding_sum=0.7388350311316078,
    ),
    "sin": Activation(
        "sin", np.sin, lambda z, a: np.cos(z),
        "cos({z})", low=-1, high=1, deciding_sum=pi / 6,
    ),
    # Only for a whole output layer. Its slope here is that of a value against its own sum.
    "softmax": Activation(
        "softmax", softmax, lambda z, a: a * (1 - a),
        low=0, high=1, is_probability=True, spans_layer=True,
    ),
}
# fmt: on
NEURON_ACTIVATIONS = tuple(key for key, each in ACTIVATIONS.items() if not each.spans_layer)
SWITCHED_OFF = Activation("off", lambda z: 0, lambda z, a: 0)
