"""What the worker is asked to do. A job is a value, and running it touches nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

import numpy as np

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.objective import Reading
from sandbox.engine.state import State
from sandbox.engine.training import Checkpoint, Trainer
from sandbox.workspace.timeline import Moment

POINTS_PER_CURVE = 100
# Past this many rows, a point on the curve costs so many steps that it waits for a quarter epoch.
MANY_ROWS = 2000


class Request(NamedTuple):
    """A picture, as `draw(snapshot, *arguments)`. Equal requests of one state draw the same."""

    draw: Callable[..., object]
    arguments: tuple[object, ...] = ()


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
    # The last job's, so that another look at the same state does not measure it again.
    snapshot: Snapshot | None = None


@dataclass(frozen=True)
class Result:
    job: Job
    state: State
    snapshot: Snapshot
    reading: Reading
    moments: tuple[Moment, ...]
    diverged: bool
    stopped: str
    pictures: Mapping[object, object]
    training_seconds: float


def run(job: Job) -> Result:
    began = perf_counter()
    moments, end = _train(job) if job.steps else ([], None)
    spent = perf_counter() - began
    state = (moments[-1].state if moments else None) or job.state
    snapshot = job.snapshot if job.snapshot and job.snapshot.state is state else Snapshot(state)
    snapshot.fine = job.fine
    # A diverging network must still be drawn, so overflow is no surprise here.
    with np.errstate(all="ignore"):
        pictures = {key: draw(snapshot, *rest) for key, (draw, rest) in job.requests.items()}
    ending = (end.diverged, end.stopped) if end else (False, "")
    return Result(job, state, snapshot, snapshot.reading, tuple(moments), *ending, pictures, spent)


def _train(job: Job) -> tuple[list[Moment], Checkpoint]:
    deadline = perf_counter() + job.seconds
    trainer = Trainer(job.state)
    moments: list[Moment] = []
    end = job.state.step + job.steps
    least = job.state.steps_per_epoch // 4 if len(job.state.data) > MANY_ROWS else 0
    while trainer.step < end and (not moments or perf_counter() < deadline):
        before = trainer.step
        stride = max(1, least, before // POINTS_PER_CURVE)
        trainer.advance(min(stride, end - before), deadline - perf_counter())
        checkpoint = trainer.checkpoint()
        if trainer.step > before:
            moments.append(Moment(trainer.step, checkpoint.state, checkpoint.reading, trained=True))
        if checkpoint.diverged or checkpoint.stopped:
            break
    return moments, checkpoint
