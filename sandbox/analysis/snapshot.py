"""What several pictures of one state have in common, worked out once and only if asked for."""

from functools import cached_property, lru_cache

import numpy as np

from sandbox.arrays import Array, Indexes, Mask, norm
from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Letters
from sandbox.engine.encoding import Encoding
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import Layer
from sandbox.engine.passes import LayerRecord
from sandbox.engine.places import BIAS
from sandbox.engine.running.inference import feed
from sandbox.engine.running.objective import Evaluation, Metrics, Objective
from sandbox.engine.state import State
from sandbox.engine.step import penalty
from sandbox.engine.targets import decide, targets

# Plots show every row up to the first number, and a sample of the second beyond that. Examples
# that are drawn as themselves take more room, and fewer are sampled.
MOST_SHOWN, SAMPLE_ROWS, GRADIENT_ROWS = 2000, 1000, 128
# One input, as a plain value that can be compared.
Example = tuple[float, ...]


class Snapshot:
    """Its figures are exact: they come from every row."""

    is_estimate = False

    def __init__(self, state: State, evaluation: Evaluation | None = None) -> None:
        self.state = state
        self.network = state.network
        self.data = state.data
        self._evaluation = evaluation
        # Nothing is moving, so pictures may take their time.
        self.fine = False

    @property
    def evaluation(self) -> Evaluation:
        self._evaluation = self._evaluation or Objective(self.state).evaluate()
        return self._evaluation

    @property
    def metrics(self) -> Metrics:
        return self.evaluation.metrics

    @property
    def gradient(self) -> Array:
        return self.evaluation.gradient

    @cached_property
    def shown_rows(self) -> Indexes:
        """The rows that plots show: all of them, or a fixed sample of many."""
        return sample_rows(self.data)

    @cached_property
    def shown(self) -> list[LayerRecord]:
        """Every layer's sums and values on those rows."""
        precision = np.float32 if self.is_estimate else np.float64
        return feed(self.network, self.data.x[self.shown_rows], precision)

    @cached_property
    def shown_outputs(self) -> Array:
        return self.outputs[self.shown_rows]

    @cached_property
    def shown_predicted(self) -> Indexes:
        return decide(self.shown_outputs, self.network.outputs)

    @cached_property
    def shown_wrong(self) -> Mask:
        if not self.data.classes:
            return np.zeros(len(self.shown_rows), bool)
        return np.not_equal(self.shown_predicted, self.data.labels[self.shown_rows])

    @cached_property
    def outputs(self) -> Array:
        """For every row, in the targets' own units."""
        data, outputs = self.data, np.empty((len(self.data), len(self.network.outputs)))
        if len(data):
            in_order = np.concatenate([data.training_rows, data.held_out_rows])
            outputs[in_order] = np.vstack(self.evaluation.outputs)
        return self.network.encoding.decode(outputs)

    @cached_property
    def predicted(self) -> Indexes:
        return decide(self.outputs, self.network.outputs)

    @cached_property
    def wrong(self) -> Mask:
        if not self.data.classes:
            return np.zeros(len(self.data), bool)
        wrong: Mask = self.predicted != self.data.labels
        return wrong

    @property
    def accuracy(self) -> float | None:
        return self._accuracy(held_out=False)

    @property
    def held_out_accuracy(self) -> float | None:
        return self._accuracy(held_out=True)

    def counted(self, held_out: bool) -> tuple[Indexes, Array]:
        """The training or the held-out rows that figures come from, and their outputs."""
        rows = self.data.held_out_rows if held_out else self.data.training_rows
        return rows, self.outputs[rows]

    def _accuracy(self, held_out: bool) -> float | None:
        if not self.data.classes:
            return None
        rows, outputs = self.counted(held_out)
        if not len(rows):
            return None
        is_right = decide(outputs, self.network.outputs) == self.data.labels[rows]
        return int(np.count_nonzero(is_right)) / len(rows)


class Estimate(Snapshot):
    """For one of many frames of a large run, in which there is no time for every row.

    Losses and accuracies come from the rows on show, and the gradient from a few training rows.
    """

    is_estimate = True

    def __init__(self, state: State, gradient: Array) -> None:
        super().__init__(state)
        self._gradient = gradient

    @cached_property
    def shown_outputs(self) -> Array:
        return self.network.encoding.decode(self.shown[-1].values)

    @property
    def metrics(self) -> Metrics:
        return self._metrics

    @property
    def gradient(self) -> Array:
        return self._gradient

    def counted(self, held_out: bool) -> tuple[Indexes, Array]:
        chosen = self.data.held_out[self.shown_rows] == held_out
        return self.shown_rows[chosen], self.shown_outputs[chosen]

    @cached_property
    def _metrics(self) -> Metrics:
        network, training = self.network, self.state.training
        norms = tuple(norm(block[:BIAS]) for block in network.split(self.gradient))
        pull = penalty(network, training, network.parameters)
        return Metrics(self._loss(held_out=False), self._loss(held_out=True), norms, pull)

    def _loss(self, held_out: bool) -> float | None:
        data, network, output = self.data, self.network, self.shown[-1]
        chosen = data.held_out[self.shown_rows] == held_out
        if not chosen.any():
            return None
        wanted = _shown_targets(data, network.outputs, network.encoding)[chosen]
        sums, values = output.sums[chosen], output.values[chosen]
        terms = LOSSES[self.state.training.loss].terms(network.outputs, sums, values, wanted)
        whole = len(data.held_out_rows if held_out else data.training_rows)
        return (
            float(terms.sum())
            / len(wanted)
            * (whole if self.state.training.reduction == "sum" else 1)
        )


def estimated_gradient(objective: Objective) -> Array:
    objective.differentiate(few := few_rows(objective.training_table))
    return objective.gradient * objective.scale_up(len(few))


def few_rows(table: Array) -> Array:
    return table[:: max(1, len(table) // GRADIENT_ROWS)]


@lru_cache(maxsize=1)
def sample_rows(data: Dataset) -> Indexes:
    if len(data) <= MOST_SHOWN:
        return np.arange(len(data))
    count = SAMPLE_ROWS // (4 if data.reconstructs else 2 if data.kind else 1)
    rows = np.random.default_rng(0).choice(len(data), count, replace=False)
    # Chance alone would leave the rare letters out.
    return (
        np.union1d(rows, data.x.argmax(axis=0)) if isinstance(data.kind, Letters) else np.sort(rows)
    )


@lru_cache(maxsize=1)
def distinct_rows(data: Dataset) -> Indexes:
    """Positions among the rows on show, one for each different input, in a fixed random order."""
    firsts = {row.tobytes(): at for at, row in enumerate(data.x[sample_rows(data)])}
    return np.random.default_rng(0).permutation(np.fromiter(firsts.values(), np.intp))


@lru_cache(maxsize=1)
def _shown_targets(data: Dataset, outputs: Layer, encoding: Encoding) -> Array:
    return encoding.encode_targets(targets(data.rows(sample_rows(data)), outputs))
