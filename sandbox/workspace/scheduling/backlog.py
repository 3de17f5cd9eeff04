"""Measurements that would freeze the pictures of a large run. They are made a slice a frame."""

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.running.objective import Objective
from sandbox.engine.state import State
from sandbox.work import Work
from sandbox.workspace.scheduling.task import Task
from sandbox.workspace.timeline import Timeline


class Backlog:
    def __init__(self) -> None:
        self.task: Task | None = None
        # Training alone leads from the state that is being measured to the present one.
        self.is_of_present_run = False

    def go_on(self, timeline: Timeline, wants_present: bool) -> Task | None:
        """The marks come first, from the oldest."""
        waiting = timeline.waiting or [timeline.now] * (wants_present and not timeline.now.metrics)
        if not self.task and waiting and (state := waiting[0].state):
            self.task = Task(measuring(state))
            self.is_of_present_run = waiting[0] in timeline.present_run
        return self.task

    def take_result(self) -> Snapshot | None:
        if not (self.task and self.task.is_done):
            return None
        snapshot: Snapshot = self.task.result
        self.task = None
        return snapshot


def measuring(state: State) -> Work[Snapshot]:
    return Snapshot(state, (yield from Objective(state).evaluating()))


def caught_up(timeline: Timeline) -> Work[Timeline]:
    """With every mark measured, as a file needs for its curves and its best step."""
    for moment in timeline.waiting:
        assert moment.state
        snapshot = yield from measuring(moment.state)
        timeline = timeline.measured(snapshot.state, snapshot.metrics)
    return timeline
