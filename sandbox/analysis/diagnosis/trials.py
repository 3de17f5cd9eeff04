"""Training a changed copy of a run for a while, to see what the change does.

How long a trial is follows from a model of its cost, never from the clock, so it always ends alike.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.evidence.of_data import trains_in_sorted_order
from sandbox.analysis.diagnosis.yardsticks import Standing, baseline_loss, majority
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array
from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Letters
from sandbox.engine.losses import LOSSES
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.running.objective import Metrics
from sandbox.engine.running.trainer import Trainer
from sandbox.engine.state import State
from sandbox.engine.targets import targets
from sandbox.work import Work

# In microseconds, by `step_cost`: of one trial, and of a step before its batch is cut down.
TRIAL_COST, MOST_STEP_COST = 160_000, 170
# A network with more parameters is expected to take a while, and gets this many times as long.
QUICK_SIZE, LONGER = 2500, 6
FEWEST_STEPS, MOST_STEPS, LEAST_BATCH = 300, 5000, 64
MOST_TRAINING_ROWS, MOST_HELD_OUT_ROWS, LEAST_HELD_OUT_ROWS = 1000, 300, 10
MORE_IF_SORTED = 20
READINGS, SLICE_SECONDS = 14, 0.005
# A trial ends early, once it has been good and below this share of the baseline twice running.
CLEARLY_GOOD = 0.05


class Reading(NamedTuple):
    # Since the trial began.
    steps: int
    # In the units of the run that is being explained.
    loss: float
    standing: Standing
    # As `Standing.misses`, if enough rows are held out to tell.
    held_out: float | None


class Course(NamedTuple):
    """How one trial went."""

    readings: list[Reading]
    # Where it ended, with its own history.
    last: Case

    @property
    def end(self) -> Reading:
        """The worse of the last two, for a loss that jumps about may be low by luck."""
        return max(self.readings[-2:], key=lambda each: each.loss)

    @property
    def curve(self) -> Array:
        return np.array([(each.steps, each.loss) for each in self.readings])


class Bench:
    """The rows, the batch and the number of steps that all trials of one run have in common."""

    def __init__(self, state: State) -> None:
        self.data = _sample(state)
        batch = min(state.batch_size, len(self.data.training_rows))
        while batch > LEAST_BATCH and step_cost(state, batch) > MOST_STEP_COST:
            batch = max(LEAST_BATCH, 2 ** ((batch - 1).bit_length() - 1))
        self.batch, self._original = batch, state
        is_large = state.network.parameters.size > QUICK_SIZE or state.data.kind
        self._budget = TRIAL_COST * (LONGER if is_large else 1)
        self.start = self._cut_down(state)
        self.steps = self._steps_for(state)
        # In whole trials.
        self.work_done = 0.0

    @property
    def note(self) -> str:
        """What the trials left out, if anything."""
        rows, whole = len(self.data.training_rows), len(self._original.data.training_rows)
        parts = [f"{rows:,} of the {whole:,} training rows"] * (rows < whole)
        parts += [f"batches of {self.batch:,}"] * (
            self.batch < min(self._original.batch_size, rows)
        )
        return f"The trials used {' and '.join(parts)}." if parts else ""

    def run(self, state: State) -> Work[Course]:
        state, readings, history = (
            self._cut_down(state),
            list[Reading](),
            list[tuple[int, Metrics]](),
        )
        trainer, steps = Trainer(state), min(self.steps, self._steps_for(state))
        # Closer together at first, where more happens.
        marks = np.unique(np.round(np.linspace(0, 1, READINGS) ** 1.7 * steps).astype(int))
        for mark in (state.step + marks).tolist():
            while trainer.step < mark and trainer.can_go_on:
                trainer.advance(mark - trainer.step, SLICE_SECONDS)
                yield (trainer.step - state.step) / steps
            reached = trainer.checkpoint()
            snapshot = Snapshot(reached.state, reached.evaluation)
            readings.append(self._reading(snapshot, reached.state.step - state.step))
            history.append((reached.state.step, reached.metrics))
            recent = [each.standing for each in readings[-2:]]
            is_done = len(readings) > 2 and all(s.is_good and s.loss < CLEARLY_GOOD for s in recent)
            if reached.diverged or is_done:
                break
        whole = self._cost(self.start, self.steps, READINGS)
        self.work_done += self._cost(state, readings[-1].steps, len(readings)) / max(
            whole, self._budget
        )
        return Course(readings, Case(snapshot, history, reached.diverged))

    def _cost(self, state: State, steps: int, readings: int) -> float:
        return steps * step_cost(state, self.batch) + readings * step_cost(state, len(self.data))

    def _steps_for(self, state: State) -> int:
        affordable = (self._budget - self._cost(state, 0, READINGS)) / step_cost(state, self.batch)
        return int(min(max(round(affordable, -2), FEWEST_STEPS), MOST_STEPS))

    def _cut_down(self, state: State) -> State:
        training = replace(state.training, stop_at_loss=None, patience=None)
        if (share := self.batch / state.batch_size) < 1:
            training = replace(training, batch_size=self.batch, shuffle=True)
            if training.reduction == "sum":
                # A sum over fewer rows is smaller, and the steps must not be.
                rate = training.learning_rate / (
                    1 if OPTIMISERS[training.optimizer].is_adaptive else share
                )
                training = replace(
                    training, learning_rate=rate, l2=training.l2 * share, l1=training.l1 * share
                )
        return replace(state, data=self.data, training=training)

    @np.errstate(all="ignore")
    def _reading(self, snapshot: Snapshot, steps: int) -> Reading:
        data, start = self.data, self.start
        loss, held_out = self._loss(snapshot, held_out=False), None
        if len(data.held_out_rows) >= LEAST_HELD_OUT_ROWS:
            if (accuracy := snapshot.held_out_accuracy) is not None:
                held_out = (1 - accuracy) / (1 - majority(data, held_out=True).share or 1)
            else:
                held_out = self._loss(snapshot, held_out=True) / (baseline_loss(start) or 1)
        standing = Standing.of(start, loss, snapshot.accuracy)
        if start.training.reduction == "sum":
            loss *= len(self._original.data.training_rows) / len(data.training_rows)
        return Reading(steps, loss, standing, held_out)

    def _loss(self, snapshot: Snapshot, held_out: bool) -> float:
        """A trial may scale the targets, or have another loss. It is judged by the run's own."""
        start, (rows, outputs) = self.start, snapshot.counted(held_out)
        count = len(self.data.training_rows) if start.training.reduction == "sum" else 1
        # These are worked from the sums, which only the trial's own figures have.
        if LOSSES[start.training.loss].cancels_slope:
            loss = (snapshot.metrics.held_out_loss if held_out else snapshot.metrics.loss) or 0.0
            loss *= count / len(rows) if count > 1 else 1
        else:
            encoding, layer = start.network.encoding, start.network.outputs
            said, wanted = (
                encoding.encode_targets(each) for each in (outputs, targets(self.data, layer)[rows])
            )
            loss = (
                count
                * float(LOSSES[start.training.loss].terms(layer, said, said, wanted).sum())
                / len(rows)
            )
        return loss if np.isfinite(loss) else np.inf


def step_cost(state: State, batch: int) -> float:
    """About how many microseconds a step takes."""
    network, slots = state.network, len(OPTIMISERS[state.training.optimizer].slots)
    size = network.parameters.size
    # SiLU and sine work out a function on the way back as well.
    effort = 2 if network.layers[0][0].activation in ("silu", "sin") else 1
    overhead = 4 + (2 + effort) * len(network.layers) + slots * (3 + 0.003 * size) + 0.002 * size
    return overhead + batch * (0.0003 * size + 0.008 * effort * sum(network.widths))


def _sample(state: State) -> Dataset:
    data = state.data
    # Few rows of text are learnt by heart, and what that gains does not carry over.
    times = LONGER if isinstance(data.kind, Letters) else 1
    if trains_in_sorted_order(state):
        # Sorted rows do their harm in long runs of one class, which a sample would cut short.
        times = MORE_IF_SORTED
    limits = {False: times * MOST_TRAINING_ROWS, True: times * MOST_HELD_OUT_ROWS}
    if len(data.training_rows) <= 2 * limits[False] and len(data) <= 3 * limits[False]:
        return data
    random = np.random.RandomState(0)
    parts = (
        random.permutation(np.flatnonzero(data.held_out == part))[:most]
        for part, most in limits.items()
    )
    return data.rows(np.sort(np.concatenate(list(parts))))
