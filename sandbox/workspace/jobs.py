"""What the worker is asked to do. A job is a value, and running it touches nothing else."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.objective import Reading
from sandbox.engine.state import State
from sandbox.engine.training import Trainer
from sandbox.workspace.timeline import Moment

Request = Callable[[Snapshot], object]
POINTS_PER_CURVE = 100
# Past this many rows, a point on the curve costs so many steps that it waits for a quarter epoch.
MANY_ROWS = 2000


@dataclass(frozen=True)
class Job:
    state: State
    revision: int
    # Up to this many updates, and at least one of them, within about this long.
    steps: int = 0
    seconds: float = 0.01
    # The pictures wanted of the state that the job ends on.
    requests: Mapping[Hashable, Request] = field(default_factory=dict)
    fine: bool = False


@dataclass(frozen=True)
class Result:
    job: Job
    snapshot: Snapshot
    reading: Reading
    moments: tuple[Moment, ...]
    diverged: bool
    pictures: Mapping[Hashable, object]
    picture_seconds: float

    @property
    def state(self) -> State:
        return self.snapshot.state


def run(job: Job) -> Result:
    moments, diverged = _train(job) if job.steps else ([], False)
    began = perf_counter()
    snapshot = Snapshot((moments[-1].state if moments else None) or job.state, job.fine)
    # A diverging network must still be drawn, so overflow is no surprise here.
    with np.errstate(all="ignore"):
        pictures = {key: request(snapshot) for key, request in job.requests.items()}
    seconds = perf_counter() - began
    return Result(job, snapshot, snapshot.reading, tuple(moments), diverged, pictures, seconds)


def _train(job: Job) -> tuple[list[Moment], bool]:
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
        if checkpoint.diverged:
            return moments, True
    return moments, False
