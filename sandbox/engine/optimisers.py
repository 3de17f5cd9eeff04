"""Optimisers, with the formulas and default constants of `torch.optim`.

Each turns the gradient `g` into a direction. Its slots carry over from step to step and are laid
out like the parameters; `t` is the number of updates that they have seen.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array

MOMENTUM = 0.9
RMS_DECAY = 0.99
BETA_1, BETA_2 = 0.9, 0.999
EPSILON = 1e-8


class Optimiser(NamedTuple):
    label: str
    direction: Callable[..., Array]
    slots: tuple[str, ...]
    usual_rate: float
    # The size of its steps does not depend on the size of the gradient.
    is_adaptive: bool = False


def gradient_descent(g: Array, t: Array) -> Array:
    return g


def momentum(g: Array, t: Array, velocity: Array) -> Array:
    velocity[:] = MOMENTUM * velocity + g
    return velocity


def rmsprop(g: Array, t: Array, mean_square: Array) -> Array:
    mean_square[:] = RMS_DECAY * mean_square + (1 - RMS_DECAY) * g**2
    return g / (np.sqrt(mean_square) + EPSILON)


def adam(g: Array, t: Array, mean: Array, mean_square: Array) -> Array:
    t[...] = t + 1
    mean[:] = BETA_1 * mean + (1 - BETA_1) * g
    mean_square[:] = BETA_2 * mean_square + (1 - BETA_2) * g**2
    # Both averages start at 0; dividing by 1 − βᵗ makes up for that.
    return mean / (1 - BETA_1**t) / (np.sqrt(mean_square / (1 - BETA_2**t)) + EPSILON)


OPTIMISERS = {
    "sgd": Optimiser("Gradient descent", gradient_descent, (), 0.1),
    "momentum": Optimiser("Momentum", momentum, ("velocity",), 0.03),
    "rmsprop": Optimiser("RMSprop", rmsprop, ("mean_square",), 0.01, is_adaptive=True),
    "adam": Optimiser("Adam", adam, ("mean", "mean_square"), 0.01, is_adaptive=True),
}
