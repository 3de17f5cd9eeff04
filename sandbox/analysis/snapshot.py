"""What several pictures of one state have in common, worked out once and only if asked for."""

from functools import cached_property, lru_cache

import numpy as np

from sandbox.arrays import Array, Indexes, Mask
from sandbox.data.dataset import Dataset
from sandbox.engine.passes import LayerRecord
from sandbox.engine.running.inference import feed
from sandbox.engine.running.objective import Evaluation, Metrics, Objective
from sandbox.engine.state import State
from sandbox.engine.targets import decide

SAMPLE_ROWS = 2000
# One input, as a plain value that can be compared.
Example = tuple[float, ...]


class Snapshot:
    def __init__(self, state: State, evaluation: Evaluation | None = None) -> None:
        self.state = state
        self.network = state.network
        self.data = state.data
        self._evaluation = evaluation
        # Nothing is moving, so pictures may take their time.
        self.fine = False
        # One of many frames of a large run: there is no time for a pass over every row.
        self.skip_evaluation = False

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
        precision = np.float32 if self.skip_evaluation else np.float64
        return feed(self.network, self.data.x[self.shown_rows], precision)

    @cached_property
    def shown_wrong(self) -> Mask:
        if not (self.skip_evaluation and self.data.classes):
            return self.wrong[self.shown_rows]
        said = decide(self.shown[-1].values, self.network.outputs)
        return np.not_equal(said, self.data.labels[self.shown_rows])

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
        return self._accuracy_on(self.data.training_rows)

    @property
    def held_out_accuracy(self) -> float | None:
        return self._accuracy_on(self.data.held_out_rows)

    def _accuracy_on(self, rows: Indexes) -> float | None:
        if not self.data.classes or not len(rows):
            return None
        return (len(rows) - int(np.count_nonzero(self.wrong[rows]))) / len(rows)


@lru_cache(maxsize=1)
def sample_rows(data: Dataset) -> Indexes:
    if len(data) <= SAMPLE_ROWS:
        return np.arange(len(data))
    return np.sort(np.random.default_rng(0).choice(len(data), SAMPLE_ROWS, replace=False))
