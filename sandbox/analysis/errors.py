"""Where the network goes wrong: a confusion matrix, or predicted against actual."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.scatter import Scatter, scatter
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, Indexes, clip_for_drawing, norm
from sandbox.data.dataset import Dataset
from sandbox.engine.running.inference import answers
from sandbox.engine.targets import NO_CLASS, decide


class Fit(NamedTuple):
    box: Box
    scatter: Scatter
    # The root of the mean squared error, in the target's units, on the rows chosen.
    typical_error: float | None
    marked: Array | None
    is_estimate: bool


class Confusion(NamedTuple):
    # A row for each actual class, and a column for each predicted one.
    counts: Indexes
    marked: tuple[int, int] | None
    is_estimate: bool


def errors(
    snapshot: Snapshot, held_out: bool, output: int = 0, marked: int | None = None
) -> Confusion | Fit:
    """`marked` is a row to point out."""
    data, network = snapshot.data, snapshot.network
    rows, outputs = snapshot.counted(held_out)
    own = None if marked is None else answers(network, data.x[[marked]])
    if data.classes:
        counts = confusions(data, rows, decide(outputs, network.outputs))
        said = NO_CLASS if own is None else int(decide(own, network.outputs)[0])
        cell = None if said == NO_CLASS else (int(data.labels[marked]), said)
        return Confusion(counts, cell, snapshot.is_estimate)
    low, high = (np.full(2, ends[data.inputs + output]) for ends in data.bounds)
    box = Box.around(low, high)
    missed = clip_for_drawing(outputs[:, output]) - clip_for_drawing(data.y[rows, output])
    shown = snapshot.shown_rows
    places = np.column_stack([data.y[shown, output], snapshot.shown_outputs[:, output]])
    return Fit(
        box,
        scatter(snapshot, places, box, output, data.held_out[shown] == held_out),
        norm(missed) / len(rows) ** 0.5 if len(rows) else None,
        None if own is None else np.append(data.y[marked, output], own[0, output]),
        snapshot.is_estimate,
    )


def confusions(data: Dataset, rows: Indexes, predicted: Indexes) -> Indexes:
    count = len(data.classes)
    pairs = (data.labels[rows] * count + predicted)[predicted != NO_CLASS]
    return np.bincount(pairs, minlength=count**2).reshape(count, count)


@dataclass(frozen=True)
class Mistakes:
    # The most confident first, each with the class that it was taken for.
    rows: Indexes
    said: Indexes
    # How many rows were looked at.
    count: int
    held_out: bool
    is_estimate: bool


def mistakes(snapshot: Snapshot, held_out: bool, cell: tuple[int, int] | None) -> Mistakes:
    """With a `cell` of the confusion matrix, the rows in that, be they wrong or right."""
    rows, outputs = snapshot.counted(held_out)
    actual, said = snapshot.data.labels[rows], decide(outputs, snapshot.network.outputs)
    chosen = (
        (actual == cell[0]) & (said == cell[1]) if cell else (actual != said) & (said != NO_CLASS)
    )
    threshold = snapshot.network.outputs[0].function.threshold
    sureness = outputs.max(axis=1) if outputs.shape[1] > 1 else np.abs(outputs[:, 0] - threshold)
    order = np.flatnonzero(chosen)[np.argsort(-sureness[chosen], kind="stable")]
    return Mistakes(rows[order], said[order], len(rows), held_out, snapshot.is_estimate)


def cell_strengths(counts: Indexes) -> Array:
    """From −1 to 1: by each count's share of its class, and negative for mistakes."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return np.where(counts, 0.28 + 0.72 * np.sqrt(shares), 0) * np.where(np.eye(len(counts)), 1, -1)
