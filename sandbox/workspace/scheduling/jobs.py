"""What the worker is asked to do. Running a job touches nothing that the window can see."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

import numpy as np

from sandbox.analysis.snapshot import Estimate, Snapshot
from sandbox.engine.running.objective import Metrics
from sandbox.engine.running.threads import LEAST_WORTH_SHARING, one_core
from sandbox.engine.running.trainer import Trainer
from sandbox.engine.state import State
from sandbox.exercises.pages import Conditions
from sandbox.workspace.scheduling.ahead import Ahead
from sandbox.workspace.scheduling.budget import MEASURING_SECONDS
from sandbox.workspace.scheduling.stretch import Allowance, Stretch, train, up_to_goal
from sandbox.workspace.scheduling.task import Task
from sandbox.workspace.timeline import Moment


class Request(NamedTuple):
    """A picture, as `draw(snapshot, *arguments)`. Equal requests of one state draw the same."""

    draw: Callable[..., object]
    arguments: tuple[object, ...] = ()
    # It cannot make do with an estimate, and waits until every row has been gone over.
    is_exact: bool = False


@dataclass(frozen=True)
class Job:
    state: State
    revision: int
    # With `skip_evaluation` and `leaves_marks`, its `Allowance`.
    steps: int = 0
    seconds: float = 0.01
    # The pictures wanted of the state that the job ends on.
    requests: Mapping[object, Request] = field(default_factory=dict)
    fine: bool = False
    skip_evaluation: bool = False
    leaves_marks: bool = False
    # A measurement from the backlog, to take a slice further; and one that has just been finished.
    measuring: Task | None = None
    measured: Snapshot | None = None
    # The last job's, so that the same state is not measured, or its steps recorded, again.
    snapshot: Snapshot | None = None
    trainer: Trainer | None = None
    # The process that is to train, if not this one.
    ahead: Ahead | None = None
    # Training ends at the first mark where these hold.
    goal: Conditions = field(default_factory=dict)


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


def run(job: Job) -> Result:
    with one_core() if job.steps and job.state.step_work < LEAST_WORTH_SHARING else nullcontext():
        return _run(job)


def _run(job: Job) -> Result:
    if job.measuring:
        job.measuring.advance(MEASURING_SECONDS)
    began = perf_counter()
    stretch, trainer = _train(job) if job.steps else (Stretch([]), None)
    stretch = up_to_goal(stretch, job.goal) if job.goal else stretch
    spent, state = perf_counter() - began, stretch.end(job.state)
    if job.snapshot and job.snapshot.state is state and not job.snapshot.is_estimate:
        snapshot = job.snapshot
    elif stretch.gradient is not None:
        snapshot = Estimate(state, stretch.gradient)
    else:
        snapshot = Snapshot(state, stretch.evaluation)
    snapshot.fine = job.fine
    exact = job.measured if snapshot.is_estimate else snapshot
    # A diverging network must still be drawn, so overflow is no surprise here.
    with np.errstate(all="ignore"):
        pictures = {
            key: ask.draw(exact if ask.is_exact else snapshot, *ask.arguments)
            for key, ask in job.requests.items()
            if exact or not ask.is_exact
        }
    metrics = None if snapshot.is_estimate else snapshot.metrics
    ending = stretch.diverged, stretch.stopped
    return Result(
        job,
        state,
        snapshot,
        metrics,
        tuple(stretch.moments),
        *ending,
        pictures,
        spent,
        stretch.measuring_seconds,
        trainer,
    )


def _train(job: Job) -> tuple[Stretch, Trainer | None]:
    allowance = Allowance(job.steps, job.seconds, job.skip_evaluation, job.leaves_marks)
    if job.ahead and (stretch := job.ahead.train(job.state, allowance)):
        return stretch, None
    trainer = job.trainer.going_on_from(job.state) if job.trainer else Trainer(job.state)
    return train(trainer, job.state, allowance), trainer
