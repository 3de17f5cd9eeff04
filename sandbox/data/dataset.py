"""Examples with their targets, and which of them training may see."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from sandbox import limits
from sandbox.arrays import Array, Indexes, Mask, freeze
from sandbox.data.kinds import END, Kind, Letters
from sandbox.errors import InputError
from sandbox.notation import subscript

Examples = tuple[Array, Array | Indexes]
MOST_HELD_OUT = 0.9
MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class Recipe:
    """How built-in data was made, so that one ingredient can be changed."""

    name: str
    size: int = 200
    noise: float = 0.1
    held_out_share: float = 0.3
    seed: int = 0
    classes: int = 2
    # The share of training labels that are changed to a wrong class.
    label_noise: float = 0.0
    # More training points, which leave all the others as they are.
    extra: int = 0


class Column(NamedTuple):
    """One of the user's inputs. Text takes a column of `x`, of 0s and 1s, for each category."""

    name: str
    categories: tuple[str, ...] = ()
    # How its numbers were written. Empty where the table did not show it.
    decimal: str = ""
    unit: str = ""
    # The number or the category that stands in for a gap.
    fill: float | str | None = None
    # Spellings that mean a gap, besides the usual ones.
    missing: tuple[str, ...] = ()

    def gap(self) -> Array:
        """The inputs that its `fill` stands for."""
        if self.categories:
            return np.array([category == self.fill for category in self.categories], float)
        return np.array([self.fill], float)

    @property
    def names(self) -> list[str]:
        return [f"{self.name}: {category}" for category in self.categories] or [self.name]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A row for each example. With `classes`, the one column of `y` indexes them."""

    x: Array
    y: Array
    held_out: Mask
    classes: tuple[str, ...] = ()
    recipe: Recipe | None = None
    # Empty for inputs and targets that have no names.
    columns: tuple[Column, ...] = ()
    target_names: tuple[str, ...] = ()
    # Every column of the table that it came from, in order: "input", "target" or "unused".
    roles: tuple[tuple[str, str], ...] = ()
    # Of public data.
    name: str = ""
    credit: str = ""
    # None is points: numbers, or a table's columns.
    kind: Kind | None = None

    def __post_init__(self) -> None:
        limits.require(len(self.x), limits.ROWS, "rows")
        limits.require(self.x.size, limits.CELLS, "cells")
        limits.require(len(self.classes), limits.CLASSES, "classes")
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
    def named_columns(self) -> tuple[Column, ...]:
        numbers = [subscript(at + 1) for at in range(self.inputs)] if self.inputs > 1 else [""]
        return self.columns or tuple(Column(f"x{number}") for number in numbers)

    @cached_property
    def spans(self) -> list[slice]:
        """Where in a row of `x` each of `named_columns` lies."""
        ends = list(accumulate((len(column.names) for column in self.named_columns), initial=0))
        return [slice(*pair) for pair in pairwise(ends)]

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for column in self.named_columns for name in column.names)

    @cached_property
    def is_text(self) -> Mask:
        return np.array([bool(c.categories) for c in self.named_columns for _ in c.names])

    @cached_property
    def gaps(self) -> list[Array]:
        """For each of `named_columns`, the inputs for a gap; from the training rows if need be."""

        def gap(column: Column, span: slice) -> Array:
            if column.fill is not None:
                return column.gap()
            if not len(rows := self.x[self.training_rows, span]):
                return np.zeros(len(column.names)) if column.categories else column.gap()
            return np.asarray(rows.mean(axis=0) if column.categories else np.median(rows, axis=0))

        return list(map(gap, self.named_columns, self.spans))

    @property
    def all_gaps(self) -> Array | None:
        """A row of nothing but gaps, if this is a table that says how to fill them."""
        says = self.roles or any(column.fill is not None for column in self.columns)
        return np.concatenate(self.gaps) if says else None

    @property
    def has_bit_targets(self) -> bool:
        """Several, each 0 or 1, as a half adder has."""
        return self.y.shape[1] > 1 and bool(np.isin(self.y, (0, 1)).all())

    @property
    def named_targets(self) -> tuple[str, ...]:
        count = self.y.shape[1]
        numbered = [f"target {at + 1}" for at in range(count)] if count > 1 else ["target"]
        return self.target_names or tuple(numbered)

    @property
    def reconstructs(self) -> bool:
        return self.kind is not None and self.kind.reconstructs

    @cached_property
    def items(self) -> Indexes:
        """For each row, the number of the item that it is part of. Only text has longer items."""
        if not isinstance(self.kind, Letters):
            return np.arange(len(self))
        is_end = self.labels == self.classes.index(END)
        return np.asarray(np.cumsum(is_end) - is_end)

    def rows(self, kept: Mask | Indexes) -> "Dataset":
        x = self.x[kept]
        y = x if self.y is self.x else self.y[kept]
        return replace(self, x=x, y=y, held_out=self.held_out[kept], recipe=None)

    def has_same_rows(self, other: "Dataset") -> bool:
        pairs = zip(
            (self.x, self.y, self.held_out), (other.x, other.y, other.held_out), strict=True
        )
        return self is other or (
            self.classes == other.classes and all(np.array_equal(*pair) for pair in pairs)
        )

    def with_training_rows(self, count: int) -> "Dataset":
        """Only so many of them, the same ones each time, and all the held-out rows."""
        if count == len(self.training_rows):
            return self
        kept = self.held_out.copy()
        kept[np.random.RandomState(0).permutation(self.training_rows)[:count]] = True
        return self.rows(kept)

    def cell(self, row: int, column: int) -> str | float:
        """As the user gave it. `column` counts the named inputs, then the targets."""
        if column >= len(self.spans):
            target = self.y[row, column - len(self.spans)]
            return self.classes[int(target)] if self.classes else float(target)
        values, categories = self.x[row, self.spans[column]], self.named_columns[column].categories
        return categories[values.argmax()] if categories else float(values[0])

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
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and highest value of each input, then each target; ±1 without rows."""
        if not len(self):
            return -np.ones(self.inputs + self.y.shape[1]), np.ones(self.inputs + self.y.shape[1])
        low, high = (
            np.append(end(self.x, axis=0), end(self.y, axis=0)) for end in (np.min, np.max)
        )
        return low, high

    @cached_property
    def centre(self) -> Array:
        """The average example."""
        centre: Array = (self.x / max(len(self), 1)).sum(axis=0)
        return centre


def polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def numbered_classes(count: int) -> tuple[str, ...]:
    return tuple(str(label) for label in range(count))


def are_whole(numbers: Array) -> bool:
    return bool((numbers == np.round(numbers)).all())


def are_class_numbers(targets: Array) -> bool:
    """Whether numbers read as labels: 0 and 1, or a few whole numbers that keep coming up."""
    if not are_whole(targets):
        return False
    distinct = np.unique(targets).tolist()
    return set(distinct) <= {0, 1} or 2 <= len(distinct) <= min(
        MOST_NUMBERED_CLASSES, len(targets) / 2
    )


def _hold_out(groups: Indexes, share: float, seed: int, first: Mask) -> Mask:
    """Pick a share of the rows, the same share of each group, leaving each a training row."""
    order = np.random.RandomState(seed).permutation(len(groups))
    order = order[np.argsort(2 * groups[order] + ~first[order], kind="stable")]
    sizes = np.bincount(groups)
    # Rounding the running total, not each group, keeps the overall count right.
    taken = np.diff(np.round(np.cumsum(sizes) * share), prepend=0).astype(np.intp)
    rank = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    held_out = np.zeros(len(groups), bool)
    held_out[order] = rank < np.repeat(np.minimum(taken, sizes - 1), sizes)
    return held_out


def split(data: Dataset, share: float, seed: int = 0) -> Dataset:
    """With this share of its rows held out, and the classes' shares kept on both sides.

    Rows that are held out already come first, so a smaller share holds out no new ones.
    """
    if not 0 <= share <= MOST_HELD_OUT:
        raise InputError(f"the held-out share must be from 0 to {MOST_HELD_OUT:.0%}")
    groups = data.labels if data.classes else np.zeros(len(data), np.intp)
    if isinstance(data.kind, Letters) and len(data):
        # Whole items, or the network would have seen how each held-out one begins.
        firsts = np.flatnonzero(np.diff(data.items, prepend=-1))
        by_item = _hold_out(np.zeros_like(firsts), share, seed, data.held_out[firsts])
        return replace(data, held_out=by_item[data.items])
    held_out = _hold_out(groups, share, seed, data.held_out)
    if share * len(data) <= len(data.held_out_rows):
        held_out &= data.held_out
    return replace(data, held_out=held_out)
