"""One frame's worth of training, with its measurements."""

from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from sandbox.analysis.snapshot import Snapshot, estimated_gradient
from sandbox.arrays import Array
from sandbox.engine.running.objective import Evaluation
from sandbox.engine.running.trainer import Trainer
from sandbox.engine.state import State
from sandbox.exercises.goals import holds, last_steps
from sandbox.exercises.pages import Conditions
from sandbox.workspace.marks import is_mark, next_mark, next_point
from sandbox.workspace.timeline import Moment


class Allowance(NamedTuple):
    # Up to this many updates, and at least one of them, within about this long.
    steps: int
    seconds: float
    # Skip measuring, which on large data costs many frames. The figures are then estimates.
    skip_evaluation: bool
    # Even at a mark, which is then measured later.
    leaves_marks: bool = False


class Stretch(NamedTuple):
    moments: list[Moment]
    # Of its last state; or, if that was not measured, an estimate of its gradient.
    evaluation: Evaluation | None = None
    gradient: Array | None = None
    diverged: bool = False
    stopped: str = ""
    # How long the last measurement took, if one was made.
    measuring_seconds: float = 0.0

    def end(self, start: State) -> State:
        return (self.moments[-1].state if self.moments else None) or start


def train(trainer: Trainer, start: State, allowance: Allowance) -> Stretch:
    steps, seconds, skip_evaluation, leaves_marks = allowance
    deadline, before, last_step = perf_counter() + seconds, start.step, start.step + steps
    if skip_evaluation:
        trainer.advance(min(next_mark(start, before), last_step) - before, seconds)
        if (state := trainer.unmeasured()) and (leaves_marks or not is_mark(state)):
            moment = replace(Moment.reached(state), is_waiting=is_mark(state))
            return Stretch([moment], gradient=estimated_gradient(trainer.objective))
    moments: list[Moment] = []
    measuring_seconds = 0.0
    while True:
        if not skip_evaluation:
            stride = min(next_point(start, before), last_step) - before
            trainer.advance(stride, deadline - measuring_seconds - perf_counter())
        began = perf_counter()
        end = trainer.checkpoint()
        measuring_seconds = perf_counter() - began
        if trainer.step > before:
            moments.append(Moment.reached(end.state, end.metrics))
            before = trainer.step
        is_late = skip_evaluation or perf_counter() + 2 * measuring_seconds > deadline
        if is_late or end.diverged or end.stopped or trainer.step == last_step:
            return Stretch(
                moments, end.evaluation, None, end.diverged, end.stopped, measuring_seconds
            )


def up_to_goal(stretch: Stretch, goal: Conditions) -> Stretch:
    """Only marks are tried, and the goal's own steps, so that speed cannot change where it ends."""
    ends = last_steps(goal)
    for at, moment in enumerate(stretch.moments):
        if moment.state and (moment.is_mark or moment.step in ends.values()):
            is_last = moment is stretch.moments[-1]
            snapshot = Snapshot(moment.state, stretch.evaluation if is_last else None)
            if holds(snapshot, goal):
                reason = "Stopped at this page's goal."
            elif moment.step == ends.get("steps_at_most"):
                reason = "Stopped: the goal allows no more steps. Rewind to try again."
            else:
                continue
            return Stretch(stretch.moments[: at + 1], snapshot.evaluation, stopped=reason)
    return stretch
