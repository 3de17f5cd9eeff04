"""The commands that widgets, menus and lessons give, and the signals that follow from them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from sandbox.analysis.experiments import Experiment
from sandbox.arrays import Array
from sandbox.editing.weights import rewind
from sandbox.engine.losses import LOSSES
from sandbox.engine.state import Edit, State
from sandbox.errors import InputError
from sandbox.exercises.pages import Sweep
from sandbox.workspace.document import Document
from sandbox.workspace.scheduling.jobs import Result
from sandbox.workspace.scheduling.processes import Elsewhere
from sandbox.workspace.scheduling.scheduler import Scheduler
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.view import ViewState
from sandbox.workspace.workspace import Workspace
from ui.control.frames import FrameLoop
from ui.widgets.drag import Drag


class Controller(QObject):
    # The document, or what is playing, has changed. Pictures follow.
    changed = Signal()
    # Play has moved on, and nothing else has changed.
    stepped = Signal()
    view_changed = Signal()
    shown = Signal()
    opened = Signal()
    sweep_wanted = Signal(Sweep)
    # `experiment` has come or gone.
    swept = Signal()
    why_wanted = Signal()
    working_wanted = Signal()
    # A panel's key. Nothing asks for one but the user, or a page.
    panel_wanted = Signal(str)
    # A message for the user, and whether it is about something wrong.
    said = Signal(str, bool)

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.view = ViewState().within(document.state)
        # The last sweep that was finished.
        self.experiment: Experiment | None = None
        self.scheduler = Scheduler(Workspace(document))
        self.frames = FrameLoop(self.scheduler, lambda: self.view, self)
        self.frames.trained.connect(self._announce_training)
        self.frames.shown.connect(self.shown)
        self.frames.failed.connect(self._stop_after_fault)
        # Loading onnx holds the interpreter lock for half a second, so it is never loaded here.
        self.elsewhere = Elsewhere()
        self._run_is_announced = False

    @property
    def workspace(self) -> Workspace:
        return self.scheduler.workspace

    @property
    def document(self) -> Document:
        return self.workspace.document

    @property
    def state(self) -> State:
        return self.workspace.state

    def hides(self, control: str) -> bool:
        page = self.document.page
        return page is not None and control in page.hide

    def offers(self, control: str) -> bool:
        return self.view.shows(control) and not self.hides(control)

    def open(self, workspace: Workspace) -> None:
        self.workspace.stop()
        # It may come back, after a lesson, and the end of a drag would not reach it.
        self.workspace.end_gesture()
        self.scheduler.workspace = workspace
        self.set_experiment(None)
        self.view = self.view.for_another_document()
        self._after_change()
        self.repaint()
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
        before = self.state
        self.workspace.edit(label, change)
        # While points are drawn the plots hold still. Any other new data is shown whole.
        self._after_change(
            refit=self.state.data is not before.data and not self.workspace.is_in_gesture
        )
        if self.state.training.loss != before.training.loss:
            self.say(f"The loss is now {LOSSES[self.state.training.loss].label.lower()}.")

    def change_document(
        self, label: str, change: Callable[[Document], Document], is_typing: bool = False
    ) -> None:
        with self._changing():
            self.workspace.change_document(label, change, is_typing)
            self.repaint()

    def hold(self, drag: Drag) -> None:
        """For as long as the drag lasts, training is suspended and edits are one entry to undo."""
        self.workspace.begin_gesture()
        drag.ended.connect(self._let_go, Qt.ConnectionType.SingleShotConnection)

    def toggle_play(self) -> None:
        with self._changing():
            if self.workspace.is_playing:
                self.workspace.pause()
            elif self.workspace.is_on_long_run:
                self.workspace.stop()
            else:
                self.workspace.play()
                self.scheduler.pace.start(perf_counter())

    def step(self, steps: int = 1, label: str = "step") -> None:
        with self._changing():
            self.workspace.request_steps(label, steps)

    def stop(self) -> None:
        with self._changing():
            self.workspace.stop()

    def rewind(self) -> None:
        self.workspace.stop()
        self.edit("rewind", rewind)

    def travel(self, move: Callable[[Timeline], Timeline]) -> None:
        with self._changing():
            self.workspace.travel(move)

    def go_to_step(self, step: int) -> None:
        self.travel(lambda timeline: timeline.at(step))

    def go_to_best(self) -> None:
        if best := self.document.timeline.best():
            self.go_to_step(best.step)

    def pin(self) -> None:
        self.change_document("pin the run", Document.pinned)

    def unpin(self, index: int | None = None) -> None:
        self.change_document("unpin", lambda document: document.unpinned(index))

    def undo(self) -> None:
        with self._changing():
            self.workspace.undo()
            self.repaint()

    def redo(self) -> None:
        with self._changing():
            self.workspace.redo()
            self.repaint()

    def set_speed(self, speed: str) -> None:
        with self._changing():
            self.scheduler.pace.speed = speed
            self.scheduler.pace.start(perf_counter())

    def set_view(self, **changes: Any) -> None:
        view = self.view.changed(self.state, **changes)
        if view != self.view:
            self.view = view
            self.view_changed.emit()
            self.redraw()

    def set_experiment(self, experiment: Experiment | None) -> None:
        self.experiment = experiment
        self.swept.emit()

    def keep_components(self, components: Array | None) -> None:
        """They change on every frame, and need no new one."""
        self.view = replace(self.view, components=components)

    def say(self, message: str, is_problem: bool = False) -> None:
        self.said.emit(message, is_problem)

    def complain(self, error: InputError) -> None:
        self.say(error.sentence, is_problem=True)

    def redraw(self) -> None:
        """Ask every panel again what it wants to show."""
        self.frames.ask()

    def repaint(self) -> None:
        """Show every panel afresh, even one whose picture is the same."""
        self.frames.ask(afresh=True)

    def close(self) -> None:
        self.workspace.stop()
        self.frames.worker.close()
        self.scheduler.ahead.close()
        self.elsewhere.close()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        before = self.state.data
        try:
            yield
        except InputError as error:
            self.complain(error)
        else:
            data = self.state.data
            self._after_change(refit=(data.recipe, data.inputs) != (before.recipe, before.inputs))

    def _after_change(self, refit: bool = False) -> None:
        self._run_is_announced = False
        self.say("")
        self.set_view(zooms={} if refit else self.view.zooms)
        self.changed.emit()
        self.redraw()

    def _let_go(self) -> None:
        self.workspace.end_gesture()
        self.scheduler.pace.start(perf_counter())
        self.frames.refine_soon()
        self.redraw()

    def _announce_training(self, result: Result) -> None:
        if result.stopped:
            self.say(result.stopped)
        if self.workspace.is_on_long_run and self._run_is_announced:
            self.stepped.emit()
        else:
            self._run_is_announced = True
            self.changed.emit()

    def _stop_after_fault(self) -> None:
        self.workspace.stop()
        self.changed.emit()
