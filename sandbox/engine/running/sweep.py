"""One set-up trained afresh from many seeds. Small networks go through the passes together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from sandbox import limits
from sandbox.arrays import Array, Indexes
from sandbox.engine.design import restarted, starting_parameters
from sandbox.engine.running.batches import batches, shuffled_batches
from sandbox.engine.running.buffers import PIECE_VALUES
from sandbox.engine.running.descent import Descent
from sandbox.engine.running.objective import Objective
from sandbox.engine.running.trainer import Trainer, require_steps, require_training_rows
from sandbox.engine.state import State
from sandbox.engine.targets import decide
from sandbox.work import Work

CURVE_POINTS = 40
SLICE_SECONDS = 0.01
FEWEST_TOGETHER = 4
# Over many more rows than this, the curve would cost more than the training.
CURVE_ROWS = 1000


class Scores(NamedTuple):
    loss: float | None
    accuracy: float | None
    held_out_loss: float | None
    held_out_accuracy: float | None


@dataclass(frozen=True)
class SeedResult:
    """How one seed ended. Run alone, it ends the same but for rounding."""

    set_up: State
    seed: int
    step: int
    scores: Scores
    diverged: bool
    # A row for each point along the way: the step, and the loss on the `curve_rows`.
    curve: Array

    # What the sweep's `keep` made of its last state. The weights of all runs might not fit.
    kept: Any = None


# A run with its last parameters.
_End = tuple[SeedResult, Array]


def sweep(
    state: State, seeds: Sequence[int], steps: int, keep: Callable[[State], object] | None = None
) -> Work[list[SeedResult]]:
    """Gives the share that is done every few milliseconds, and returns a run for each seed."""
    require_training_rows(state)
    require_steps(steps)
    limits.require(len(seeds), limits.RUNS, "seeds")
    cost = sum(state.network.widths) * state.batch_size + state.network.parameters.size
    together = PIECE_VALUES // cost
    if (
        min(together, len(seeds)) < FEWEST_TOGETHER
        or state.training.stops_itself
        or state.drops_out
    ):
        together = 1
    marks = np.unique(np.linspace(0, steps, CURVE_POINTS + 1).round().astype(int)).tolist()
    runs: list[SeedResult] = []
    for first in range(0, len(seeds), together):
        group = seeds[first : first + together]
        work = _together(state, group, marks) if len(group) > 1 else _alone(state, group[0], marks)
        for progress in work:
            if isinstance(progress, int):
                done = first + len(group) * progress / max(steps, 1)
            else:
                run, parameters = progress
                end = replace(state, network=replace(state.network, parameters=parameters))
                runs.append(replace(run, kept=keep(end)) if keep else run)
                done = first + len(group)
            yield done / len(seeds)
    return runs


def _alone(state: State, seed: int, marks: list[int]) -> Iterator[int | _End]:
    trainer, curve = Trainer(restarted(state, seed)), []
    curve_loss = _curve_loss(trainer.objective)
    for mark in marks:
        while trainer.step < mark and trainer.can_go_on:
            trainer.advance(mark - trainer.step, SLICE_SECONDS)
            yield trainer.step
        if mark == marks[-1] or not (trainer.can_go_on and np.isfinite(loss := curve_loss())):
            break
        curve.append((trainer.step, loss))
    end = trainer.checkpoint()
    curve = [*(point for point in curve if point[0] < trainer.step), (trainer.step, curve_loss())]
    scores = Scores(*(None if s is None else float(s) for s in _scores(trainer.objective, state)))
    run = SeedResult(state, seed, trainer.step, scores, end.diverged, np.array(curve, float))
    yield run, end.state.network.parameters


def _together(state: State, seeds: Sequence[int], marks: list[int]) -> Iterator[int | _End]:
    objective = Objective(state, np.array([starting_parameters(state, seed) for seed in seeds]))
    descent, table = Descent(objective, state.training), objective.training_table
    shuffles = state.training.shuffle and state.steps_per_epoch > 1
    stream = shuffled_batches(state, table, seeds) if shuffles else None
    step, affordable, losses, curve_loss = 0, 1, [], _curve_loss(objective)
    for mark in marks:
        while step < mark:
            count, began = min(affordable, mark - step), perf_counter()
            if stream:
                descent.run(next(stream) for _ in range(count))
            else:
                descent.run(batches(state, table, step, count))
            affordable = max(1, int(SLICE_SECONDS * count / (perf_counter() - began + 1e-6)))
            yield (step := step + count)
        losses.append(curve_loss())
    scores = _scores(objective, state)
    vectors = np.column_stack([objective.parameters, *descent.slots, scores[0]])
    for index, seed in enumerate(seeds):
        if np.isfinite(vectors[index]).all():
            curve = np.column_stack([marks, [loss[index] for loss in losses]])
            own = Scores(*(None if score is None else float(score[index]) for score in scores))
            yield (
                SeedResult(state, seed, step, own, False, curve),
                objective.parameters[index].copy(),
            )
        else:
            # Runs never mix, so the others are unharmed. This one is replayed to find its end.
            for progress in _alone(state, seed, marks):
                yield step if isinstance(progress, int) else progress


def curve_rows(count: int) -> Indexes:
    """Positions among so many training rows: all of them, or a fixed sample of many."""
    if count <= 2 * CURVE_ROWS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, CURVE_ROWS, replace=False))


def _curve_loss(objective: Objective) -> Callable[[], Any]:
    table = objective.training_table[curve_rows(len(objective.training_table))]
    scale = objective.scale_up(len(table))
    return np.errstate(all="ignore")(lambda: objective.loss(table) * scale)


@np.errstate(all="ignore")
def _scores(objective: Objective, state: State) -> list[Any]:
    """In the order of `Scores`, each a number or an array over the runs."""
    data, scores = state.data, list[Any]()
    for table, rows in (
        (objective.training_table, data.training_rows),
        (objective.held_out_table, data.held_out_rows),
    ):
        outputs: list[Array] = []
        scores += [objective.loss(table, outputs) if len(rows) else None, None]
        if data.classes and len(rows):
            said = decide(np.concatenate(outputs, axis=-2), state.network.outputs)
            scores[-1] = (said == data.labels[rows]).mean(axis=-1)
    return scores
