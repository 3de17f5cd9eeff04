"""Optimisers, with the formulas and default constants of `torch.optim`.

Each turns the gradient, in place, into a direction. The update is then always the same:
parameters −= learning rate · direction.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.arrays import Array, freeze

MOMENTUM = 0.9
RMS_DECAY = 0.99
BETA_1, BETA_2 = 0.9, 0.999
EPSILON = 1e-8


@dataclass(frozen=True, eq=False)
class OptimiserState:
    """What an optimiser carries from step to step. Each slot is laid out like the parameters."""

    slots: tuple[Array, ...] = ()
    updates: int = 0

    def __post_init__(self) -> None:
        freeze(*self.slots)


@dataclass(frozen=True)
class Optimiser:
    label: str
    # (gradient, memory slots, number of this update from 1); None follows the gradient itself
    steer: Callable[[Array, Sequence[Array], int], None] | None
    slots: tuple[str, ...]
    usual_rate: float
    # For exported scripts: the lines that turn g into a direction, and the torch.optim call.
    numpy_code: str
    torch_code: str


def momentum(gradient: Array, slots: Sequence[Array], _update: int) -> None:
    (velocity,) = slots
    velocity *= MOMENTUM
    velocity += gradient
    gradient[...] = velocity


def rmsprop(gradient: Array, slots: Sequence[Array], _update: int) -> None:
    (mean_square,) = slots
    _blend(mean_square, np.square(gradient), RMS_DECAY)
    gradient /= np.sqrt(mean_square) + EPSILON


def adam(gradient: Array, slots: Sequence[Array], update: int) -> None:
    mean, mean_square = slots
    _blend(mean_square, np.square(gradient), BETA_2)
    _blend(mean, gradient, BETA_1)
    # Both averages start at 0; dividing by 1 − βᵗ makes up for that.
    spread = np.sqrt(mean_square / (1 - BETA_2**update)) + EPSILON
    np.divide(mean, 1 - BETA_1**update, gradient)
    gradient /= spread


def _blend(average: Array, scratch: Array, decay: float) -> None:
    """average = decay·average + (1 − decay)·scratch"""
    average *= decay
    scratch *= 1 - decay
    average += scratch


OPTIMISERS = {
    "sgd": Optimiser("Gradient descent", None, (), 0.1, "", "SGD(parameters, rate)"),
    "momentum": Optimiser(
        "Momentum",
        momentum,
        ("velocity",),
        0.03,
        f"g = velocity[i] = {MOMENTUM} * velocity[i] + g",
        f"SGD(parameters, rate, momentum={MOMENTUM})",
    ),
    "rmsprop": Optimiser(
        "RMSprop",
        rmsprop,
        ("mean_square",),
        0.01,
        f"mean_square[i] += (1 - {RMS_DECAY}) * (g**2 - mean_square[i])\n"
        f"g = g / (np.sqrt(mean_square[i]) + {EPSILON})",
        "RMSprop(parameters, rate)",
    ),
    "adam": Optimiser(
        "Adam",
        adam,
        ("mean", "mean_square"),
        0.01,
        f"mean[i] += (1 - {BETA_1}) * (g - mean[i])\n"
        f"mean_square[i] += (1 - {BETA_2}) * (g**2 - mean_square[i])\n"
        f"spread = np.sqrt(mean_square[i] / (1 - {BETA_2}**t)) + {EPSILON}\n"
        f"g = mean[i] / (1 - {BETA_1}**t) / spread",
        "Adam(parameters, rate)",
    ),
}
