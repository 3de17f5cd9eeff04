"""Examples with their targets, and which of them training may see."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sandbox.arrays import Array, Indexes, Mask, freeze
from sandbox.notation import subscript


@dataclass(frozen=True)
class Recipe:
    """How built-in data was made, so that one ingredient can be changed."""

    name: str
    size: int = 200
    noise: float = 0.1
    held_out_share: float = 0.3
    seed: int = 0
    classes: int = 2


@dataclass(frozen=True, eq=False)
class Dataset:
    """A row for each example. With `classes`, the one column of `y` indexes them."""

    x: Array
    y: Array
    held_out: Mask
    classes: tuple[str, ...] = ()
    recipe: Recipe | None = None

    def __post_init__(self) -> None:
        freeze(self.x, self.y, self.held_out)

    def __len__(self) -> int:
        return len(self.x)

    @classmethod
    def empty(cls, inputs: int, targets: int, classes: tuple[str, ...] = ()) -> "Dataset":
        return cls(np.empty((0, inputs)), np.empty((0, targets)), np.empty(0, bool), classes)

    @property
    def inputs(self) -> int:
        return int(self.x.shape[1])

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        if self.inputs == 1:
            return ("x",)
        return tuple(f"x{subscript(column + 1)}" for column in range(self.inputs))

    @cached_property
    def labels(self) -> Indexes:
        return self.y[:, 0].astype(np.intp)

    @cached_property
    def training_rows(self) -> Indexes:
        return np.flatnonzero(~self.held_out)

    @cached_property
    def held_out_rows(self) -> Indexes:
        return np.flatnonzero(self.held_out)

    @cached_property
    def extent(self) -> tuple[Array, Array]:
        """The lowest and the highest value of each input; ±1 when there are no rows."""
        if not len(self):
            return -np.ones(self.inputs), np.ones(self.inputs)
        return self.x.min(axis=0), self.x.max(axis=0)

    @cached_property
    def centre(self) -> Array:
        """The average example."""
        centre: Array = (self.x / max(len(self), 1)).sum(axis=0)
        return centre


def numbered_classes(count: int) -> tuple[str, ...]:
    return tuple(str(label) for label in range(count))


def hold_out(groups: Indexes, share: float, seed: int) -> Mask:
    """Pick a share of the rows, the same share of each group, leaving each a training row."""
    order = np.random.RandomState(seed).permutation(len(groups))
    order = order[np.argsort(groups[order], kind="stable")]
    sizes = np.bincount(groups)
    # Rounding the running total, not each group, keeps the overall count right.
    taken = np.diff(np.round(np.cumsum(sizes) * share), prepend=0).astype(np.intp)
    rank = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    held_out = np.zeros(len(groups), bool)
    held_out[order] = rank < np.repeat(np.minimum(taken, sizes - 1), sizes)
    return held_out
