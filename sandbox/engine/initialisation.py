"""Starting weights."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sandbox import limits
from sandbox.arrays import Array
from sandbox.errors import InputError

MOST_SCALE = 1_000_000
_local = threading.local()
SCHEMES = {
    "xavier": "Xavier",
    "he": "He",
    "normal": "Normal",
    "uniform": "Uniform",
    "zeros": "Zeros",
}


@dataclass(frozen=True)
class Init:
    scheme: str = "xavier"
    scale: float = 1.0
    seed: int = 0
    bias: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.scale <= MOST_SCALE:
            raise InputError(f"the scale of new weights must be from 0 to {MOST_SCALE:,}")
        if not abs(self.bias) <= MOST_SCALE:
            raise InputError(f"the bias of new neurons must be within ±{MOST_SCALE:,}")
        if not 0 <= self.seed <= limits.SEED:
            raise InputError(f"a seed must be from 0 to {limits.SEED:,}")

    def draw(self, shapes: Iterable[tuple[int, int]], salt: int | None = None) -> list[Array]:
        """A block for each (inputs, units). A `salt` gives other numbers."""
        # RandomState, so that a seed means what `np.random.seed` means in tutorials.
        if not hasattr(_local, "random"):
            # Making one takes twenty times as long as seeding it, and a sweep needs hundreds.
            _local.random = np.random.RandomState()
        (random := _local.random).seed(self.seed if salt is None else [self.seed, salt])
        return [
            np.vstack([self._weights(random, inputs, units), np.full(units, self.bias)])
            for inputs, units in shapes
        ]

    def _weights(self, random: "np.random.RandomState", inputs: int, units: int) -> Array:
        if self.scheme == "zeros":
            return np.zeros((inputs, units))
        if self.scheme == "uniform":
            return random.uniform(-self.scale, self.scale, (inputs, units))
        variance = {"normal": 1, "xavier": 2 / (inputs + units), "he": 2 / inputs}[self.scheme]
        weights: Array = random.standard_normal((inputs, units)) * (self.scale * variance**0.5)
        return weights
