"""What the worker is asked to do. Running a job touches nothing that the window can see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

import numpy as np

from sandbox.analysis.snapshot import Estimate, Snapshot
from sandbox.engine.running.objective import Metrics
from sandbox.engine.running.trainer import Checkpoint, Trainer
from sandbox.engine.state import State
from sandbox.workspace.marks import is_mark, next_mark, next_point
from sandbox.workspace.timeline import Moment


class Request(NamedTuple):
    """A picture, as `draw(snapshot, *arguments)`. Equal requests of one state draw the same."""

    draw: Callable[..., object]
    arguments: tuple[object, ...] = ()
    # It cannot make do with an estimate, and waits for a frame that goes over every row.
    is_exact: bool = False


@dataclass(frozen=True)
class Job:
    state: State
    revision: int
    # Up to this many updates, and at least one of them, within about this long.
    steps: int = 0
    seconds: float = 0.01
    # The pictures wanted of the state that the job ends on.
    requests: Mapping[object, Request] = field(default_factory=dict)
    fine: bool = False
    # Skip measuring, which on large data costs many frames. The figures are then estimates.
    skip_evaluation: bool = False
    # The last job's, so that the same state is not measured, or its steps recorded, again.
    snapshot: Snapshot | None = None
    trainer: Trainer | None = None


@dataclass(frozen=True)
class Result:
    job: Job
    state: State
    snapshot: Snapshot
    metrics: Metrics | None
    moments: tuple[Moment, ...]
    diverged: bool
    stopped: str
    pictures: Mapping[object, object]
    training_seconds: float
    # How long the last measurement took, if one was made.
    measuring_seconds: float
    trainer: Trainer | None


class _Stretch(NamedTuple):
    moments: list[Moment]
    end: Checkpoint | None = None
    measuring_seconds: float = 0.0


def run(job: Job) -> Result:
    began, trainer = perf_counter(), None
    if job.steps:
        trainer = job.trainer.going_on_from(job.state) if job.trainer else Trainer(job.state)
    moments, end, measuring = _train(job, trainer) if trainer else _Stretch([])
    spent = perf_counter() - began
    state = (moments[-1].state if moments else None) or job.state
    if job.snapshot and job.snapshot.state is state and not job.snapshot.is_estimate:
        snapshot = job.snapshot
    elif trainer and not end:
        snapshot = Estimate(state, trainer.objective)
    else:
        snapshot = Snapshot(state, end.evaluation if end else None)
    snapshot.fine = job.fine
    # A diverging network must still be drawn, so overflow is no surprise here.
    with np.errstate(all="ignore"):
        pictures = {key: ask.draw(snapshot, *ask.arguments) for key, ask in job.requests.items()}
    metrics = None if snapshot.is_estimate else snapshot.metrics
    ending = (end.diverged, end.stopped) if end else (False, "")
    return Result(
        job, state, snapshot, metrics, tuple(moments), *ending, pictures, spent, measuring, trainer
    )


def _train(job: Job, trainer: Trainer) -> _Stretch:
    deadline = perf_counter() + job.seconds
    before, last_step = job.state.step, job.state.step + job.steps
    if job.skip_evaluation:
        trainer.advance(min(next_mark(job.state, before), last_step) - before, job.seconds)
        if (state := trainer.unmeasured()) and not is_mark(state):
            return _Stretch([Moment.reached(state)])
    moments: list[Moment] = []
    measuring_seconds = 0.0
    while True:
        if not job.skip_evaluation:
            stride = min(next_point(job.state, before), last_step) - before
            trainer.advance(stride, deadline - measuring_seconds - perf_counter())
        began = perf_counter()
        end = trainer.checkpoint()
        measuring_seconds = perf_counter() - began
        if trainer.step > before:
            moments.append(Moment.reached(end.state, end.metrics))
            before = trainer.step
        is_late = job.skip_evaluation or perf_counter() + 2 * measuring_seconds > deadline
        if is_late or end.diverged or end.stopped or trainer.step == last_step:
            return _Stretch(moments, end, measuring_seconds)
