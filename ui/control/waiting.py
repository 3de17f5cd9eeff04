"""Waiting for work that the next line of code needs, while the window stays alive."""

from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from sandbox.errors import InputError
from sandbox.work import Work
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.widgets.dialogs import ask
from ui.widgets.text import paragraph

T = TypeVar("T")
# Shorter tasks show no dialog; clicks and keys are queued until they end.
PATIENCE_MILLISECONDS = 300


def wait_for(
    controller: Controller,
    parent: QWidget,
    doing: str,
    failure: str,
    work: Work[T],
    on_gui_thread: bool = False,
) -> T | None:
    """The work's result; or None if it was cancelled, or refused with a message to the user."""
    runner, loop = TaskRunner(controller, parent, on_gui_thread), QEventLoop()
    results, refusals = list[T](), list[InputError]()
    runner.finished.connect(results.append)
    runner.refused.connect(refusals.append)
    runner.ended.connect(loop.quit)
    runner.start(work)
    QTimer.singleShot(PATIENCE_MILLISECONDS, loop, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if runner.is_running:
        progress = QProgressDialog(parent, autoClose=False, autoReset=False, maximum=1000)
        progress.setLabel(paragraph(f"{doing}…"))
        progress.setWindowTitle("MLP Sandbox")
        progress.setWindowModality(Qt.WindowModality.WindowModal)
        progress.setMinimumWidth(320)
        progress.canceled.connect(runner.cancel)
        bar = progress.findChild(QProgressBar)
        assert bar
        bar.setTextVisible(False)
        # Until the work says how far it has come, the bar only shows that it is going on.
        bar.setMaximum(0)
        runner.progress.connect(partial(_show_share, bar))
        progress.show()
        loop.exec()
        progress.hide()
        progress.deleteLater()
    runner.deleteLater()
    if refusals:
        ask(parent, failure, str(refusals[0]))
    return results[0] if results else None


def _show_share(bar: QProgressBar, share: float) -> None:
    if share:
        bar.setMaximum(1000)
        bar.setValue(round(1000 * share))
