"""Clues in the data, as the network gets it."""

from functools import lru_cache

import numpy as np

from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.evidence.clue import FAULT, FLAW, HINT, SIGN, Clue
from sandbox.analysis.snapshot import sample_rows
from sandbox.arrays import Array
from sandbox.data.dataset import Dataset
from sandbox.engine.encoding import Encoding, Scale
from sandbox.engine.network import Layer
from sandbox.engine.state import State
from sandbox.engine.targets import targets
from sandbox.notation import counted, significant


def output_range(case: Case) -> Clue | None:
    if case.data.classes:
        return None
    outputs = case.network.outputs
    wanted = _wanted(case.data, outputs, case.network.encoding)
    low, high = np.array([(n.function.low, n.function.high) for n in outputs]).T
    missed = ((wanted - np.clip(wanted, low, high)) ** 2).mean(axis=0)
    if case.network.has_softmax and not np.allclose(wanted.sum(axis=1), 1):
        return Clue("Softmax outputs add up to 1, and the targets do not.", FAULT)
    if missed.sum() <= 0.01 * wanted.var(axis=0).sum():
        return None
    at = int(missed.argmax())
    own, label = wanted[:, at], outputs[at].function.label
    if low[at] - own.min() > own.max() - high[at]:
        reach = f"down to {significant(own.min())}", f"below {significant(low[at])}"
    else:
        reach = f"up to {significant(own.max())}", f"above {significant(high[at])}"
    return Clue(f"The targets go {reach[0]}, and a {label} output cannot go {reach[1]}.", FAULT)


def unscaled_inputs(case: Case) -> Clue | None:
    return _badly_scaled(case.data, case.network.outputs, case.network.encoding)


def trains_in_sorted_order(state: State) -> bool:
    return not state.training.shuffle and state.steps_per_epoch >= 2 and _are_sorted(state.data)


def row_order(case: Case) -> Clue | None:
    if not trains_in_sorted_order(case.state):
        return None
    size = case.state.batch_size
    return Clue(
        f"The rows are in the order of their targets, and batches of {size} are not shuffled.", SIGN
    )


def outliers(case: Case) -> Clue | None:
    data = case.data
    if data.classes or data.kind or len(y := data.y[sample_rows(data), 0]) < 20:
        return None
    low, high = np.quantile(y, [0.1, 0.9])
    away = np.maximum(y - high, low - y)
    if high == low or not (count := int(np.count_nonzero(away > 30 * (high - low)))):
        return None
    usual = f"{significant(low)} to {significant(high)}"
    text = (
        f"Most targets are from {usual}, but {count} as far out as "
        f"{significant(y[away.argmax()])} outweigh them."
    )
    return Clue(text, FAULT)


def contradictions(data: Dataset) -> str:
    """No network can cure these."""
    rows = data.training_rows
    inputs, examples = data.x[rows], np.hstack([data.x[rows], data.y[rows]])
    count = len(np.unique(examples, axis=0)) - len(np.unique(inputs, axis=0))
    return f"In {counted(count, 'case')}, rows with the same inputs have different targets." * bool(
        count
    )


@lru_cache(maxsize=1)
def _are_sorted(data: Dataset) -> bool:
    """Neighbours' targets then differ far less than those of any two rows."""
    y = data.y[data.training_rows, 0]
    return bool(np.mean(np.diff(y) ** 2) < 0.2 * y.var())


@lru_cache(maxsize=2)
def _wanted(data: Dataset, outputs: Layer, encoding: Encoding) -> Array:
    """The targets of a sample of the rows, as the network sees them."""
    return encoding.encode_targets(targets(data, outputs)[sample_rows(data)])


@lru_cache(maxsize=2)
def _badly_scaled(data: Dataset, outputs: Layer, encoding: Encoding) -> Clue | None:
    if encoding.inputs or data.kind:
        return None
    x, wanted = data.x[sample_rows(data)], _wanted(data, outputs, encoding)
    scale = Scale.fit(x)
    sizes = np.hypot(scale.shift, scale.spread * (np.ptp(x, axis=0) > 0))

    def runs(name: str, column: Array, weight: int) -> Clue:
        digits = 3 if np.ptp(column) > 0.01 * np.abs(column).max() else 6
        ends = significant(column.min(), digits), significant(column.max(), digits)
        return Clue("{} runs from {} to {}, and is not scaled.".format(name, *ends), weight)

    def of_input(at: int, weight: int) -> Clue:
        return runs(f"The input {data.input_names[at]}", x[:, at], weight)

    if sizes.max() > 20:
        return of_input(int(sizes.argmax()), FLAW)
    target_sizes = np.sqrt((wanted**2).mean(axis=0))
    is_linear = all(neuron.activation == "linear" for neuron in outputs)
    varies = not data.classes and np.ptp(wanted, axis=0).any()
    if is_linear and varies and not 0.02 < target_sizes.max() < 20:
        return runs("The target", wanted[:, target_sizes.argmax()], SIGN)
    if sizes.max() > 5 or (np.abs(scale.shift) > 3 * scale.spread).any():
        return of_input(int(sizes.argmax()), HINT)
    if scale.spread.min() < 0.05:
        return of_input(int(scale.spread.argmin()), SIGN if sizes.max() < 0.05 else HINT)
    return None
