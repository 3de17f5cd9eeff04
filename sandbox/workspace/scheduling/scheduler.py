"""Decides what each frame does: how many steps, which pictures, and when the next one is due.

A frame is one job on the worker, its result shown, and the window painted. This class has no
threads and no clock of its own, so it can be tested directly.
"""

import math
from dataclasses import replace
from typing import Any, Protocol

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.running.trainer import Trainer
from sandbox.engine.state import State
from sandbox.workspace.scheduling.ahead import Ahead
from sandbox.workspace.scheduling.backlog import Backlog
from sandbox.workspace.scheduling.budget import EVERY_FRAME, FRAME_SECONDS, FrameBudget
from sandbox.workspace.scheduling.jobs import Job, Request, Result
from sandbox.workspace.scheduling.pace import Pace
from sandbox.workspace.scheduling.task import Task
from sandbox.workspace.view import ViewState
from sandbox.workspace.workspace import Workspace

# During a drag, panels that missed their turn catch up after this long without a move.
CATCH_UP_SECONDS = 0.03
# Once training has fallen behind on this many frames, a second process takes it over.
LATE_FRAMES = 6


class Client(Protocol):
    # When panels must take turns in a drag, how often its own comes. `EVERY_FRAME` needs no turn.
    urgency: float
    # In a long run, the seconds for which it keeps what it shows, because words need reading.
    reading_seconds: float

    def isVisible(self) -> bool: ...

    def request(self, state: State, view: ViewState) -> Request | None:
        """What the worker should work out. Called before every job."""

    def present(self, picture: Any, state: State) -> None:
        """Show what was requested. `state` is what it shows, and may be a frame behind."""


class Scheduler:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.pace = workspace, Pace()
        self.is_always_fine = self.wants_frame = False
        self._budget, self.ahead = FrameBudget(), Ahead()
        self._backlog = Backlog()
        # What it has just finished; and the workspace with its revision, as the last frame left it.
        self._measured: Snapshot | None = None
        self._left: object = None
        # In a row, that had no time for all their steps.
        self._late_frames = 0
        # Each client, with how overdue it is; and what each is showing.
        self._clients: dict[Client, float] = {}
        self._drawn: dict[Client, tuple[State, Request, bool]] = {}
        self._shown_at: dict[Client, float] = {}
        self._snapshot: Snapshot | None = None
        self._trainer: Trainer | None = None
        self._wants_fine = self._may_lag = False
        self._frame_workspace, self._began, self._training_seconds = workspace, 0.0, 0.0

    def attach(self, client: Client) -> None:
        self._clients[client] = 0.0

    def ask_for_frame(self, fine: bool = False, afresh: bool = False) -> None:
        """`afresh` shows every picture again, even one that has not changed."""
        self.wants_frame, self._wants_fine = True, fine
        if afresh:
            self._drawn.clear()

    def begin_frame(self, view: ViewState, now: float) -> Job | None:
        """None if there is nothing to do."""
        workspace = self._frame_workspace = self.workspace
        self._began, self._training_seconds = now, 0.0
        job = workspace.next_job(self.pace.due(now))
        # The last frame of a run draws everything, so only a long one may skip anything.
        is_running = job.steps > 0 and workspace.is_on_long_run
        leaves_marks = is_running and not job.goal and workspace.timeline.may_leave_a_mark
        self._notice_changes()
        job = replace(
            job,
            fine=(self._wants_fine or self.is_always_fine) and not job.steps,
            skip_evaluation=leaves_marks
            or (is_running and self._budget.should_skip_evaluation(job.state, now)),
            leaves_marks=leaves_marks,
            measuring=self._backlog.go_on(
                workspace.timeline, leaves_marks and self._budget.is_measurement_due(now)
            ),
            measured=self._measured,
            seconds=self._budget.training_seconds(is_counted=not workspace.is_playing),
            snapshot=self._snapshot,
            trainer=self._trainer,
        )
        if is_running and self._late_frames >= LATE_FRAMES and self.ahead.can_train(job.state):
            job = replace(job, ahead=self.ahead, seconds=self._budget.drawing_seconds)
        requests = self._requests(job, view, is_running)
        self.wants_frame = self._wants_fine = False
        self._may_lag = bool(requests)
        is_needed = job.steps or requests or job.measuring or not workspace.timeline.now.metrics
        return replace(job, requests=requests) if is_needed else None

    def commit(self, result: Result, now: float) -> bool:
        """Says whether the result counts. If not, an edit has overtaken it."""
        job, workspace = result.job, self.workspace
        self._notice_changes()
        self._training_seconds = result.training_seconds if job.steps else 0.0
        if workspace is not self._frame_workspace or not workspace.commit(result):
            self.wants_frame = True
            return False
        self._snapshot, self._trainer = result.snapshot, result.trainer
        if job.steps:
            self.pace.pay(made := result.state.step - job.state.step)
            self._late_frames = self._late_frames + 1 if made < job.steps else 0
            # Once a run ends, estimates give way to exact figures.
            self.wants_frame |= not workspace.runs
        if result.measuring_seconds:
            self._budget.note_measurement(result.measuring_seconds, now)
        self._measured = None
        if job.measuring:
            self._take_measurement(job.measuring, now)
        self._left = workspace, workspace.revision
        return True

    def present(self, result: Result) -> None:
        for client in (each for each in self._clients if each in result.pictures):
            request, state = result.job.requests[client], result.state
            self._drawn[client] = (state, request, result.job.fine)
            self._shown_at[client] = self._began
            if result.snapshot.is_estimate:
                del self._drawn[client]
                if request.is_exact and result.job.measured:
                    state = result.job.measured.state
            client.present(result.pictures[client], state)

    def end_frame(self, now: float) -> float | None:
        """Once the window has painted: the seconds until the next frame, or None if none is due."""
        workspace = self.workspace
        if self._training_seconds:
            self._budget.note_frame(now - self._began, self._training_seconds)
        elif workspace.is_in_gesture and self._may_lag:
            self._budget.note_drag_frame(now - self._began)
        if self.wants_frame or (workspace.wants_training and workspace.runs[0].steps_left):
            return 0.0
        if workspace.is_in_gesture and self._may_lag:
            return CATCH_UP_SECONDS
        if workspace.wants_training:
            return max(self.pace.wait(now), self._began + FRAME_SECONDS - now - 0.001)
        return None

    def _notice_changes(self) -> None:
        """After anything but training, what was measured before says nothing of the present."""
        if self._left != (self.workspace, self.workspace.revision):
            self._backlog.is_of_present_run, self._measured = False, None

    def _take_measurement(self, task: Task, now: float) -> None:
        workspace = self.workspace
        self.wants_frame |= not workspace.runs
        if snapshot := self._backlog.take_result():
            workspace.amend(timeline=workspace.timeline.measured(snapshot.state, snapshot.metrics))
            self._budget.note_measurement(task.seconds, now)
            self._measured = snapshot if self._backlog.is_of_present_run else None
            # The curves have a new point, and the findings new evidence.
            self._drawn.clear()
            self._shown_at.clear()

    def _requests(self, job: Job, view: ViewState, is_running: bool) -> dict[Any, Request]:
        requests: dict[Any, Request] = {}
        turns = self._budget.drag_turns if self.workspace.is_in_gesture else len(self._clients)
        for client in sorted(self._clients, key=self._clients.__getitem__, reverse=True):
            self._clients[client] += client.urgency
            needs_turn = client.urgency != EVERY_FRAME
            if (needs_turn and not turns) or not client.isVisible():
                continue
            shown_at = self._shown_at.get(client, -math.inf)
            if is_running and self._began < shown_at + client.reading_seconds:
                continue
            request = client.request(job.state, view)
            if not request:
                continue
            up_to_date = [(job.state, request, True), (job.state, request, job.fine)]
            if job.steps or self._drawn.get(client) not in up_to_date:
                requests[client], self._clients[client] = request, 0.0
                turns -= int(needs_turn)
        return requests
