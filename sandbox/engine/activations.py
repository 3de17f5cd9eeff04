"""Activation functions, each beside its slope. To add one, list it in `ACTIVATIONS`.

`z` is a neuron's weighted sum and `a` its value. Results go into `out`, because at these sizes
making a new array costs more than the arithmetic. Callers silence overflow: exp(1000) is inf,
and 1 / (1 + inf) is the right answer, 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf, log, pi
from typing import Any, NamedTuple

import numpy as np
from numpy import (
    add,
    divide,
    exp,
    exp2,
    maximum,
    multiply,
    negative,
    reciprocal,
    sign,
    square,
    subtract,
)

from sandbox.arrays import Array

LEAK = 0.01
# NumPy converts a Python number on every call; these are converted once.
ZERO, TINY, ONE, TWO, MINUS_TWO_IN_BITS = map(np.array, (0.0, 1e-3, 1.0, 2.0, -2 / log(2)))
MANY = 560


class Code(NamedTuple):
    """How exports write an activation. `onnx` adds nodes to a graph, and names their result."""

    numpy: str
    slope: str
    torch: str
    onnx: Callable[[Any, str], str]


@dataclass(frozen=True, eq=False)
class Activation:
    label: str
    apply: Callable[[Array, Array], object]
    slope: Callable[[Array, Array, Array], object]
    code: Code
    low: float = -inf
    high: float = inf
    # An output at or above the threshold says "class 1".
    threshold: float = 0.5
    # The sum at which the value rises through the threshold.
    deciding_sum: float = 0.0
    saturates: bool = False
    # More calls than `apply`, but less time for each number.
    apply_to_many: Callable[[Array, Array], object] | None = None

    def call(self, z: Array, out: Array) -> Callable[[], object]:
        is_many = z.size >= MANY and z.dtype == np.float64
        return partial((is_many and self.apply_to_many) or self.apply, z, out)


def step(z: Array, out: Array) -> None:
    np.greater_equal(z, ZERO, out)


def no_slope(_z: Array, _a: Array, out: Array) -> None:
    out.fill(0)


def silence(_z: Array, out: Array) -> None:
    out.fill(0)


def linear(z: Array, out: Array) -> None:
    out[...] = z


def linear_slope(_z: Array, _a: Array, out: Array) -> None:
    out.fill(1)


def sigmoid(z: Array, out: Array) -> None:
    """1 / (1 + exp(−z))"""
    reciprocal(add(exp(negative(z, out), out), ONE, out), out)


def sigmoid_slope(_z: Array, a: Array, out: Array) -> None:
    """a·(1 − a)"""
    multiply(a, subtract(ONE, a, out), out)


def tanh_of_many(z: Array, out: Array) -> None:
    """2 / (1 + exp(−2z)) − 1"""
    # This is within 4e-16 of np.tanh, which is too coarse only for sums that are themselves tiny.
    is_tiny = np.less(np.abs(z, out), TINY)
    exp2(multiply(z, MINUS_TWO_IN_BITS, out), out)
    subtract(divide(TWO, add(out, ONE, out), out), ONE, out)
    np.tanh(z, out, where=is_tiny)


def tanh_slope(_z: Array, a: Array, out: Array) -> None:
    """1 − a²"""
    subtract(ONE, square(a, out), out)


def relu(z: Array, out: Array) -> None:
    maximum(z, ZERO, out=out)


def relu_slope(_z: Array, a: Array, out: Array) -> None:
    """1 where z > 0, else 0"""
    sign(a, out)


def leaky_relu(z: Array, out: Array) -> None:
    maximum(z, multiply(z, LEAK, out), out=out)


def leaky_relu_slope(z: Array, _a: Array, out: Array) -> None:
    """1 where z > 0, else the leak"""
    maximum(sign(z, out), LEAK, out=out)


def silu(z: Array, out: Array) -> None:
    """z·sigmoid(z)"""
    sigmoid(z, out)
    out *= z


def silu_slope(z: Array, a: Array, out: Array) -> None:
    """sigmoid(z)·(1 − a) + a"""
    sigmoid(z, out)
    out += a * (ONE - out)


def sin_slope(z: Array, _a: Array, out: Array) -> None:
    np.cos(z, out)


def softmax(z: Array, out: Array) -> None:
    """exp(z) / Σ exp(z), down each column. Taking off the largest z changes only the overflow."""
    exp(subtract(z, maximum.reduce(z), out), out)
    out /= add.reduce(out)


def softmax_gate(a: Array, error: Array, out: Array) -> None:
    """a·(error − Σ a·error): each value depends on every sum, so no single slope will do."""
    subtract(error, add.reduce(multiply(a, error, out)), out)
    out *= a


def _operator(name: str, **attributes: object) -> Callable[[Any, str], str]:
    return lambda graph, z: graph.add(name, z, **attributes)


_SIGMOID = "np.exp(-np.logaddexp(0, -z))"
ACTIVATIONS = {
    "step": Activation(
        "step",
        step,
        no_slope,
        Code(
            "1.0 * (z >= 0)",
            "0 * z",
            "0 * z + (z >= 0)",
            lambda graph, z: graph.add(
                "Cast", graph.add("GreaterOrEqual", z, graph.constant(0)), to=graph.element_type
            ),
        ),
        low=0,
        high=1,
    ),
    "linear": Activation(
        "linear",
        linear,
        linear_slope,
        Code("z", "np.ones_like(z)", "z", lambda _graph, z: z),
        deciding_sum=0.5,
    ),
    "sigmoid": Activation(
        "sigmoid",
        sigmoid,
        sigmoid_slope,
        Code(_SIGMOID, "a * (1 - a)", "torch.sigmoid(z)", _operator("Sigmoid")),
        low=0,
        high=1,
        saturates=True,
    ),
    "tanh": Activation(
        "tanh",
        np.tanh,
        tanh_slope,
        Code("np.tanh(z)", "1 - a**2", "torch.tanh(z)", _operator("Tanh")),
        low=-1,
        high=1,
        threshold=0,
        saturates=True,
        apply_to_many=tanh_of_many,
    ),
    "relu": Activation(
        "ReLU",
        relu,
        relu_slope,
        Code("np.maximum(z, 0)", "1.0 * (z > 0)", "torch.relu(z)", _operator("Relu")),
        low=0,
        deciding_sum=0.5,
    ),
    "leaky_relu": Activation(
        "leaky ReLU",
        leaky_relu,
        leaky_relu_slope,
        Code(
            f"np.maximum(z, {LEAK} * z)",
            f"np.where(z > 0, 1, {LEAK})",
            f"nn.functional.leaky_relu(z, {LEAK})",
            _operator("LeakyRelu", alpha=LEAK),
        ),
        deciding_sum=0.5,
    ),
    "silu": Activation(
        "SiLU",
        silu,
        silu_slope,
        Code(
            f"z * {_SIGMOID}",
            f"a + (1 - a) * {_SIGMOID}",
            "nn.functional.silu(z)",
            lambda graph, z: graph.add("Mul", z, graph.add("Sigmoid", z)),
        ),
        deciding_sum=0.7388350311316078,
    ),
    "sin": Activation(
        "sin",
        np.sin,
        sin_slope,
        Code("np.sin(z)", "np.cos(z)", "torch.sin(z)", _operator("Sin")),
        low=-1,
        high=1,
        deciding_sum=pi / 6,
    ),
    # Only for a whole output layer. Its slope here is that of a value against its own sum.
    "softmax": Activation(
        "softmax",
        softmax,
        sigmoid_slope,
        Code(
            "np.exp(z - np.logaddexp.reduce(z, 1, keepdims=True))",
            "a * (1 - a)",
            "torch.softmax(z, 1)",
            _operator("Softmax", axis=1),
        ),
        low=0,
        high=1,
    ),
}
NEURON_ACTIVATIONS = tuple(name for name in ACTIVATIONS if name != "softmax")
SWITCHED_OFF = Activation(
    "off",
    silence,
    no_slope,
    Code("0 * z", "0 * z", "0 * z", lambda graph, z: graph.add("Mul", z, graph.constant(0))),
)
