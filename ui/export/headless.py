"""Pictures for the commands, drawn with no screen."""

import signal
import sys
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QEvent, QEventLoop, QLoggingCategory, QSize, QTimer
from PySide6.QtWidgets import QApplication

from sandbox.errors import InputError, choose
from sandbox.work import Work, finish
from sandbox.workspace.document import Document
from sandbox.workspace.layouts.areas import Layout, card
from sandbox.workspace.replay import replay, trained, with_history
from sandbox.workspace.view import ViewState
from ui import theme
from ui.app import prepare
from ui.export.figures import OVERVIEW, Order
from ui.export.films import picture_file
from ui.export.worksheet import printed
from ui.panels.panel import declared_panels, suited

T = TypeVar("T")
# An untrained project has no run to animate, so one is made.
USUAL_FILM_STEPS = 1000


def draw(
    document: Document,
    suffix: str,
    panel: str | None,
    steps: int | None,
    of_morph: bool,
    size: tuple[int, int] | None = None,
) -> tuple[bytes, list[str]]:
    timeline, notes = document.timeline, list[str]()
    known = [key for key, kind in declared_panels().items() if kind.is_in_file]
    panel = "hidden" if of_morph else panel and choose(panel, known, "panel")
    if panel and suited(Layout.around(panel), document.state.data).subject == "network" != panel:
        raise InputError(f'this data has no panel "{panel}"')
    if of_morph and not document.state.network.hidden_depth:
        raise InputError("--morph needs a hidden layer")
    if (suffix == ".gif" and not of_morph) or panel == "landscape":
        # A film and a path need the weights all along the run, which no file has.
        timeline, notes = finish(replay(timeline))
        is_new = not document.state.step or (notes and len(timeline.moments) == 1)
        timeline = trained(
            timeline, steps or (USUAL_FILM_STEPS if is_new and suffix == ".gif" else 0)
        )
    elif panel in (None, "loss"):
        timeline, notes = with_history(timeline, steps or 0)
    elif steps:
        timeline = trained(timeline, steps)
    _start_qt()
    document, area = replace(document, timeline=timeline), card(panel) if panel else OVERVIEW
    order = Order(
        document, ViewState(shows_lines=False), area, suffix, size and QSize(*size), of_morph
    )
    return _finish_in_event_loop(picture_file(order))(), notes


def print_worksheet(document: Document, markdown: str, with_answers: bool) -> bytes:
    _start_qt()
    return _finish_in_event_loop(printed(document, markdown, with_answers))


def _start_qt() -> None:
    if not QApplication.instance():
        # The screenless platform remarks on every window-manager feature that it lacks.
        QLoggingCategory.setFilterRules("default.warning=false")
        # On Windows that platform knows no system font, so names in other scripts would be boxes.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        prepare(QApplication(["mlp-sandbox", "-platform", platform]))
        theme.choose(theme.LIGHT)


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
