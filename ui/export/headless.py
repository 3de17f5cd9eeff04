"""Pictures for the `export` command, drawn with no screen."""

import signal
import sys
from contextlib import closing
from typing import TypeVar

from PySide6.QtCore import QEvent, QEventLoop, QLoggingCategory, QTimer
from PySide6.QtWidgets import QApplication

from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.work import Work, finish
from sandbox.workspace.replay import replayed
from sandbox.workspace.timeline import Timeline
from ui import theme
from ui.app import prepare
from ui.export.figures import picture_file

T = TypeVar("T")
# An untrained project has no run to animate, so one is made.
USUAL_FILM_STEPS = 1000


def draw(
    state: State, suffix: str, panel: str | None, steps: int | None, of_morph: bool
) -> tuple[bytes, list[str]]:
    if of_morph and not state.network.hidden_depth:
        raise InputError("--morph needs a hidden layer")
    is_film = suffix == ".gif" and not of_morph
    timeline, notes = Timeline.starting_at(state), list[str]()
    if is_film or steps or panel in (None, "loss"):
        timeline, notes = replayed(state, steps or 0)
    if is_film and len(timeline.checkpoints) < 2:
        timeline, notes = replayed(state, USUAL_FILM_STEPS)
    if not QApplication.instance():
        # The screenless platform remarks on every window-manager feature that it lacks.
        QLoggingCategory.setFilterRules("default.warning=false")
        prepare(QApplication(["mlp-sandbox", "-platform", "offscreen"]))
        theme.apply(theme.LIGHT)
    return _finish_in_event_loop(picture_file(timeline, suffix, panel, of_morph))(), notes


def _finish_in_event_loop(work: Work[T]) -> T:
    """Qt prints an exception from inside its loop and goes on, so they are raised between turns."""
    failures: list[BaseException] = []

    def take_turn(_share: float) -> None:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if failures:
            raise failures[0]

    usual_hook, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: failures.append(error)
    usual_handler = signal.signal(signal.SIGINT, lambda *_: failures.append(KeyboardInterrupt()))
    heartbeat = QTimer(interval=1)
    heartbeat.start()
    try:
        with closing(work):
            return finish(work, take_turn)
    finally:
        heartbeat.stop()
        sys.excepthook = usual_hook
        signal.signal(signal.SIGINT, usual_handler)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
