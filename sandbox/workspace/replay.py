"""Runs for the exports. A file has its curves but few weights; every step can be made again."""

import math
from dataclasses import replace

import numpy as np

from sandbox.editing.weights import rewind
from sandbox.work import Work, finish
from sandbox.workspace.document import Document
from sandbox.workspace.marks import next_point
from sandbox.workspace.scheduling import jobs
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.workspace import Workspace

REPLAYED = "The file has no history, so the run was made again from its starting weights."
EDITED = "The run was changed by hand on its way, so its earlier steps cannot be made again."


def with_history(timeline: Timeline, more_steps: int = 0) -> tuple[Timeline, list[str]]:
    """The saved run and `more_steps` past it, with a note if it had to be made again."""
    notes: list[str] = []
    if timeline.state.step and len(timeline.moments) == 1:
        timeline, notes = finish(replay(timeline))
        notes = notes or [REPLAYED]
    return trained(timeline, more_steps), notes


def replay(timeline: Timeline) -> Work[tuple[Timeline, list[str]]]:
    """The same run with weights all along it; or as it is, with a note, if it was edited."""
    state = timeline.state
    steps = state.step if len(state.data.training_rows) else 0
    again = yield from training(Timeline.starting_at(rewind(state)), steps)
    is_same = np.allclose(again.state.network.parameters, state.network.parameters)
    return (again, []) if is_same and again.state.step == state.step else (timeline, [EDITED])


def trained(timeline: Timeline, steps: int) -> Timeline:
    return finish(training(timeline, steps))


def training(timeline: Timeline, steps: int) -> Work[Timeline]:
    workspace, trainer = Workspace(Document(timeline.evaluated())), None
    if steps:
        workspace.request_steps("training", steps)
    while workspace.runs:
        job = workspace.next_job(0)
        # From one point of the curve to the next, so that they do not depend on timing.
        stride = min(job.steps, next_point(job.state, job.state.step) - job.state.step)
        result = jobs.run(replace(job, steps=stride, seconds=math.inf, trainer=trainer))
        workspace.commit(result)
        trainer = result.trainer
        yield (result.state.step - timeline.state.step) / steps
    return workspace.timeline
