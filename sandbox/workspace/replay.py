"""A file holds no curve, but it holds the starting weights, and every step can be made again."""

import math
from dataclasses import replace

import numpy as np

from sandbox.editing.weights import rewind
from sandbox.engine.state import State
from sandbox.workspace.marks import next_point
from sandbox.workspace.scheduling import jobs
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.workspace import Workspace

EDITED = "The run was changed by hand on its way, so its earlier steps cannot be made again."


def replayed(state: State, more_steps: int = 0) -> tuple[Timeline, list[str]]:
    """The run up to `state` and `more_steps` past it; and a note if it has to start at `state`."""
    # An exercise binds the learner, not the drawing of a curve.
    state = replace(state, exercise=None)
    workspace, notes = Workspace(rewind(state)), []
    if state.step and len(state.data.training_rows):
        _train(workspace, state.step)
    reached = workspace.state
    if reached.step != state.step or not np.allclose(
        reached.network.parameters, state.network.parameters
    ):
        workspace, notes = Workspace(state), [EDITED]
    _train(workspace, more_steps)
    return workspace.timeline, notes


def _train(workspace: Workspace, steps: int) -> None:
    if steps:
        workspace.request_steps("replay", steps)
    while workspace.runs or not workspace.timeline.now.metrics:
        job = workspace.next_job(0)
        # From one point of the curve to the next, so that the clock has no say in where they are.
        steps = min(job.steps, next_point(job.state, job.state.step) - job.state.step)
        workspace.commit(jobs.run(replace(job, steps=steps, seconds=math.inf)))
