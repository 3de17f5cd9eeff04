"""What stands between the user's numbers and the network: scaling, then input features."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array, freeze
from sandbox.data.dataset import Dataset
from sandbox.errors import InputError


class FeatureKind(NamedTuple):
    # As a file spells it, and as the window shows it.
    spelling: str
    symbol: str
    compute: Callable[..., Array]


FEATURE_KINDS = {
    "plain": FeatureKind("x{}", "{}", lambda x: x),
    "square": FeatureKind("x{}^2", "{}²", np.square),
    "product": FeatureKind("x{}*x{}", "{}·{}", np.multiply),
    "sine": FeatureKind("sin(x{})", "sin {}", np.sin),
}


class Feature(NamedTuple):
    kind: str
    columns: tuple[int, ...]

    @property
    def spelling(self) -> str:
        return FEATURE_KINDS[self.kind].spelling.format(*(column + 1 for column in self.columns))

    @classmethod
    def parse(cls, text: str, columns: int) -> "Feature":
        plain = "".join(text.lower().split()).replace("**", "^").replace("²", "^2")
        numbers = tuple(int(number) - 1 for number in re.findall(r"x(\d{1,6})", plain))
        for kind, form in FEATURE_KINDS.items():
            if form.spelling == re.sub(r"x\d{1,6}", "x{}", plain):
                if not all(0 <= column < columns for column in numbers):
                    raise InputError(f'"{text[:40]}": the inputs are x1 to x{columns}')
                return cls(kind, numbers)
        raise InputError(f'"{text[:40]}" is not a feature; write x1, x1^2, x1*x2 or sin(x1)')


def features_for(columns: Sequence[int]) -> list[Feature]:
    """All that can be made of one or two columns."""
    return [
        Feature(kind, of)
        for kind in FEATURE_KINDS
        for of in combinations(columns, 2 if kind == "product" else 1)
    ]


@dataclass(frozen=True, eq=False)
class Scale:
    """(value − shift) / spread, for each column."""

    shift: Array
    spread: Array

    def __post_init__(self) -> None:
        freeze(self.shift, self.spread)

    @classmethod
    def fit(cls, rows: Array) -> "Scale":
        """To mean 0 and standard deviation 1. A constant column is only shifted."""
        if not len(rows):
            return cls(np.zeros(rows.shape[1]), np.ones(rows.shape[1]))
        # By a power of two, which is exact, and keeps huge values' squares from overflowing.
        size = np.ldexp(0.5, np.frexp(np.abs(rows).max(axis=0))[1])
        small = rows / size
        is_constant = rows.min(axis=0) == rows.max(axis=0)
        return cls(small.mean(axis=0) * size, np.where(is_constant, 1, small.std(axis=0) * size))


@dataclass(frozen=True, eq=False)
class Encoding:
    # None feeds every column in as it is.
    features: tuple[Feature, ...] | None = None
    inputs: Scale | None = None
    # Regression only. The network learns scaled targets, and its outputs are scaled back.
    targets: Scale | None = None

    @property
    def is_linear(self) -> bool:
        return all(feature.kind == "plain" for feature in self.features or ())

    @property
    def numbers(self) -> object:
        """Equal for two encodings that do the same."""
        scales = (scale for scale in (self.inputs, self.targets) if scale)
        return self.features, [(scale.shift.tolist(), scale.spread.tolist()) for scale in scales]

    def features_of(self, columns: int) -> tuple[Feature, ...]:
        return self.features or tuple(Feature("plain", (column,)) for column in range(columns))

    @np.errstate(all="ignore")
    def encode(self, x: Array) -> Array:
        if self.inputs:
            x = (x - self.inputs.shift) / self.inputs.spread
        if self.features is None:
            return x
        made = (FEATURE_KINDS[kind].compute(*x.T[list(columns)]) for kind, columns in self.features)
        return np.column_stack(list(made))

    @np.errstate(all="ignore")
    def encode_targets(self, y: Array) -> Array:
        return (y - self.targets.shift) / self.targets.spread if self.targets else y

    @np.errstate(all="ignore")
    def decode(self, outputs: Array) -> Array:
        return outputs * self.targets.spread + self.targets.shift if self.targets else outputs

    def scaled_for(self, data: Dataset, outputs_are_linear: bool) -> "Encoding":
        """Fitted on the training rows. The 0s and 1s that stand for text are left as they are."""
        fitted, is_text = Scale.fit(data.x[data.training_rows]), data.is_text
        inputs = Scale(np.where(is_text, 0, fitted.shift), np.where(is_text, 1, fitted.spread))
        scales_targets = outputs_are_linear and not data.classes
        targets = Scale.fit(data.y[data.training_rows]) if scales_targets else None
        return Encoding(self.features, inputs, targets)


AS_GIVEN = Encoding()
