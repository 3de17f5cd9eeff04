"""Joins the window to the workspace: gestures go in as edits, and pictures come back.

One cycle is a job on the worker, its result shown, and the window painted. The worker rests while
the window paints, because the two share the interpreter lock.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, Protocol

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import rewind
from sandbox.engine.state import Edit, State
from sandbox.errors import InputError
from sandbox.workspace.scheduling import jobs
from sandbox.workspace.scheduling.budget import EVERY_FRAME, FRAME_SECONDS, FrameBudget
from sandbox.workspace.scheduling.jobs import Job, Request, Result
from sandbox.workspace.scheduling.pace import Pace
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.view import ViewState
from sandbox.workspace.workspace import Workspace
from ui.control.worker import Worker

# Finer pictures are drawn once nothing has moved for this long.
SETTLE_MILLISECONDS, CATCH_UP_MILLISECONDS = 250, 30
# Lower than that of a repaint, so that the event arrives after the window has painted.
AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


class View(Protocol):
    # When views must take turns, how often its own comes. `EVERY_FRAME` needs no turn.
    urgency: float

    def isVisible(self) -> bool: ...

    def request(self, state: State, view: ViewState) -> Request | None:
        """What the worker should work out. Called before every job."""

    def present(self, picture: Any, state: State) -> None:
        """Show what was requested. `state` is what it shows, and may be a frame behind."""


class Controller(QObject):
    # The state, the timeline or what is playing has changed. Pictures follow.
    changed = Signal()
    # Play has moved on, and nothing else has changed.
    stepped = Signal()
    view_changed = Signal()
    shown = Signal()
    opened = Signal()
    # A message for the user, and whether it is about something wrong.
    said = Signal(str, bool)

    def __init__(self, state: State, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workspace = Workspace(state)
        self.view = ViewState()
        self.pace = Pace()
        self.is_always_fine = False
        # Each view, with how overdue it is.
        self._panels: dict[View, float] = {}
        self._drawn: dict[View, tuple[State, Request, bool]] = {}
        self._snapshot: Snapshot | None = None
        self.worker = Worker(self)
        self._in_cycle = self._wants_cycle = self._wants_fine = self._closed = False
        self._budget = FrameBudget()
        self._run_is_announced = self._may_lag = False
        self._cycle_began = self._training_seconds = 0.0
        self._next_frame = self._timer(self._start_cycle)
        self._settle = self._timer(self._refine)

    @property
    def state(self) -> State:
        return self.workspace.state

    @property
    def is_idle(self) -> bool:
        return not (self._in_cycle or self._wants_cycle or self.workspace.wants_training)

    def attach(self, panel: View) -> None:
        self._panels[panel] = 0.0

    def open(self, workspace: Workspace) -> None:
        self.workspace.stop()
        # It may come back, after a lesson, and the end of a drag would not reach it.
        self.workspace.end_gesture()
        self.workspace, self.view = workspace, ViewState()
        self._drawn.clear()
        self.say("")
        self._after_change()
        self.opened.emit()
        self.view_changed.emit()

    def edit(self, label: str, change: Edit) -> None:
        """Apply an edit, or say in the status line why not."""
        try:
            self.attempt(label, change)
        except InputError as error:
            self.changed.emit()
            self.complain(error)

    def attempt(self, label: str, change: Edit) -> None:
        loss, exercise = self.state.training.loss, self.state.exercise
        self.workspace.edit(label, change)
        self.say("")
        self._after_change()
        if self.state.training.loss != loss and self.state.exercise is exercise:
            self.say(f"The loss is now {self.state.training.loss.replace('_', ' ')}.")

    def begin_gesture(self) -> None:
        self.workspace.begin_gesture()

    def end_gesture(self) -> None:
        self.workspace.end_gesture()
        self.pace.start(perf_counter())
        self._settle.start(SETTLE_MILLISECONDS)
        self.redraw()

    def toggle_play(self) -> None:
        with self._changing():
            if self.workspace.is_playing:
                self.workspace.pause()
            elif self.workspace.is_on_long_run:
                self.workspace.stop()
            else:
                self.workspace.play()
                self.pace.start(perf_counter())

    def step(self, steps: int = 1, label: str = "step") -> None:
        with self._changing():
            self.workspace.request_steps(label, steps)

    def stop(self) -> None:
        with self._changing():
            self.workspace.stop()

    def rewind(self) -> None:
        with self._changing():
            self.workspace.stop()
            self.workspace.edit("rewind", rewind)

    def travel(self, move: Callable[[Timeline], Timeline]) -> None:
        with self._changing():
            self.workspace.travel(move)

    def pin(self) -> None:
        with self._changing():
            self.workspace.pin()
        self.repaint()

    def unpin(self, index: int | None = None) -> None:
        """All of them, unless told which."""
        del self.workspace.pins[slice(None) if index is None else slice(index, index + 1)]
        self.repaint()

    def undo(self) -> None:
        with self._changing():
            self.workspace.undo()

    def redo(self) -> None:
        with self._changing():
            self.workspace.redo()

    def set_speed(self, speed: str) -> None:
        with self._changing():
            self.pace.speed = speed
            self.pace.start(perf_counter())

    def set_view(self, **changes: Any) -> None:
        view = replace(self.view, **changes).within(self.state)
        if view != self.view:
            self.view = view
            self.view_changed.emit()
            self.redraw()

    def say(self, message: str, is_problem: bool = False) -> None:
        self.said.emit(message, is_problem)

    def complain(self, error: InputError) -> None:
        self.say(error.sentence, is_problem=True)

    def redraw(self) -> None:
        """Ask every view again what it wants to show."""
        self._wants_cycle, self._wants_fine = True, False
        if not self._in_cycle:
            self._next_frame.start(0)

    def repaint(self) -> None:
        """Show every view afresh, even one whose picture is the same."""
        self._drawn.clear()
        self.redraw()

    def close(self) -> None:
        self._closed = True
        self.workspace.stop()
        self.worker.close()

    def customEvent(self, _event: QEvent) -> None:
        now = perf_counter()
        if self._training_seconds:
            self._budget.note_frame(now - self._cycle_began, self._training_seconds)
        elif self.workspace.is_in_gesture:
            self._budget.note_drag_frame(now - self._cycle_began)
        self._end_cycle(now)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.complain(error)
        else:
            self.say("")
            self._after_change()

    def _after_change(self) -> None:
        self._run_is_announced = False
        self.set_view()
        self.changed.emit()
        self.redraw()

    def _start_cycle(self) -> None:
        if self._in_cycle or self._closed:
            return
        self._cycle_began = now = perf_counter()
        job = self.workspace.next_job(self.pace.due(now))
        # The last frame of a run draws everything, so only a long one can cut corners.
        is_running = job.steps > 0 and self.workspace.is_on_long_run
        job = replace(
            job,
            fine=(self._wants_fine or self.is_always_fine) and not job.steps,
            skip_evaluation=is_running and self._budget.should_skip_evaluation(job.state, now),
            seconds=self._budget.training_seconds,
            snapshot=self._snapshot,
        )
        requests = self._requests(job, is_running and not self._wants_cycle)
        self._wants_cycle = self._wants_fine = False
        self._may_lag = bool(requests)
        if not (job.steps or requests or not self.workspace.timeline.now.metrics):
            self._end_cycle(now)
            return
        self._in_cycle = True
        work = partial(jobs.run, replace(job, requests=requests))
        self.worker.submit(work, partial(self._show, self.workspace))

    def _requests(self, job: Job, in_turns: bool) -> dict[Any, Request]:
        requests: dict[Any, Request] = {}
        is_catching_up = (
            not job.skip_evaluation and self._snapshot and self._snapshot.skip_evaluation
        )
        turns = self._budget.take_turns() if in_turns and not is_catching_up else len(self._panels)
        if self.workspace.is_in_gesture:
            turns = self._budget.drag_turns
        for panel in sorted(self._panels, key=self._panels.__getitem__, reverse=True):
            self._panels[panel] += panel.urgency
            leads = panel.urgency == EVERY_FRAME
            if not ((leads or turns) and panel.isVisible()):
                continue
            request = panel.request(job.state, self.view)
            if not request or (job.skip_evaluation and not request.is_light):
                continue
            up_to_date = [(job.state, request, True), (job.state, request, job.fine)]
            if job.steps or self._drawn.get(panel) not in up_to_date:
                requests[panel], self._panels[panel] = request, 0.0
                turns -= not leads
        return requests

    def _show(self, workspace: Workspace, future: Future[Result]) -> None:
        # Posted first, so that the cycle ends even if showing it fails.
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), AFTER_PAINTING)
        if future.exception():
            self.workspace.stop()
            self.changed.emit()
        result = future.result()
        job = result.job
        self._training_seconds = result.training_seconds if job.steps else 0
        if workspace is not self.workspace or not workspace.commit(result):
            self._wants_cycle = True
            return
        self._snapshot = result.snapshot
        if result.stopped:
            self.say(result.stopped)
        if job.steps:
            self._note_training(result)
        for panel in self._panels:
            if panel in result.pictures:
                self._drawn[panel] = (result.state, job.requests[panel], job.fine)
                if result.snapshot.skip_evaluation:
                    del self._drawn[panel]
                panel.present(result.pictures[panel], result.state)
        if not job.fine and not workspace.runs:
            self._settle.start(SETTLE_MILLISECONDS)
        self.shown.emit()

    def _note_training(self, result: Result) -> None:
        self.pace.pay(result.state.step - result.job.state.step)
        if result.measuring_seconds:
            self._budget.note_measurement(result.measuring_seconds, perf_counter())
        if self.workspace.is_on_long_run and self._run_is_announced:
            self.stepped.emit()
            return
        self._run_is_announced = True
        # Views that missed their turn catch up, and the status line learns how the run ended.
        self._wants_cycle |= not self.workspace.runs
        self.changed.emit()

    def _end_cycle(self, now: float) -> None:
        self._in_cycle = False
        workspace = self.workspace
        if self._wants_cycle or (workspace.wants_training and workspace.runs[0].steps_left):
            self._next_frame.start(0)
        elif workspace.is_in_gesture and self._may_lag:
            self._next_frame.start(CATCH_UP_MILLISECONDS)
        elif workspace.wants_training:
            wait = max(self.pace.wait(now), self._cycle_began + FRAME_SECONDS - now - 0.001)
            self._next_frame.start(round(wait * 1000))

    def _refine(self) -> None:
        if self.is_idle and not self.workspace.is_in_gesture:
            self.redraw()
            self._wants_fine = True

    def _timer(self, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(slot)
        return timer
