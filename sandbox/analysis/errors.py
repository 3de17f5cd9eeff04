"""Where the network goes wrong: a confusion matrix, or predicted against actual."""

from dataclasses import dataclass

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.scatter import Scatter, scatter
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, Indexes, clip_for_drawing, norm
from sandbox.engine.targets import NO_CLASS


@dataclass(frozen=True)
class Fit:
    box: Box
    scatter: Scatter
    # The root of the mean squared error, in the target's units, on the rows chosen.
    typical_error: float | None


def errors(snapshot: Snapshot, held_out: bool, output: int = 0) -> Indexes | Fit:
    """The matrix has a row for each actual class and a column for each predicted one."""
    data = snapshot.data
    rows = data.held_out_rows if held_out else data.training_rows
    if count := len(data.classes):
        rows = rows[snapshot.predicted[rows] != NO_CLASS]
        pairs = data.labels[rows] * count + snapshot.predicted[rows]
        return np.bincount(pairs, minlength=count**2).reshape(count, count)
    pairs_of_numbers = clip_for_drawing(
        np.column_stack([data.y[:, output], snapshot.outputs[:, output]])
    )
    low, high = (np.full(2, ends[data.inputs + output]) for ends in data.bounds)
    box = Box.around(low, high)
    typical = norm(np.diff(pairs_of_numbers[rows])) / len(rows) ** 0.5 if len(rows) else None
    shown = snapshot.shown_rows
    chosen = data.held_out[shown] == held_out
    return Fit(box, scatter(snapshot, pairs_of_numbers[shown], box, output, chosen), typical)


def cell_strengths(counts: Indexes) -> Array:
    """From −1 to 1: by each count's share of its class, and negative for mistakes."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return np.where(counts, 0.28 + 0.72 * np.sqrt(shares), 0) * np.where(np.eye(len(counts)), 1, -1)
