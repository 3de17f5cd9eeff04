"""When the program itself goes wrong: training pauses, the work stays, and it says so."""

import platform
import traceback
from functools import partial
from types import TracebackType

from PySide6.QtCore import QTimer, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from sandbox import __version__
from sandbox.errors import NO_MEMORY, InputError
from ui.control.controller import Controller
from ui.widgets.controls import button
from ui.widgets.layouts import column, row
from ui.widgets.text import describe, paragraph


class CrashReporter:
    """Use as `sys.excepthook`. The worker's exceptions come here too, through the controller."""

    def __init__(self, controller: Controller, window: QWidget) -> None:
        self.controller, self.window = controller, window
        self.dialog: ReportDialog | None = None
        self._last = ""

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        report = "".join(traceback.format_exception(kind, error, trace))
        workspace = self.controller.workspace
        was_training, self._last, last = bool(workspace.runs), report, self._last
        workspace.stop()
        workspace.end_gesture()
        if isinstance(error, MemoryError):
            complain = partial(self.controller.complain, InputError(NO_MEMORY))
            QTimer.singleShot(0, self.window, complain)
            return
        # A fault in painting comes again with every repaint, so it is reported only once.
        if report != last or was_training:
            traceback.print_exception(kind, error, trace)
            # Later, because this may be the middle of a paint event.
            QTimer.singleShot(0, self.window, lambda: self._show(report))

    def _show(self, report: str) -> None:
        self.dialog = self.dialog or ReportDialog(self.window)
        versions = f"MLP Sandbox {__version__}, Python {platform.python_version()}, Qt {qVersion()}"
        self.dialog.report.setPlainText(f"{versions}, {platform.platform()}\n\n{report}")
        self.dialog.show()
        self.controller.changed.emit()


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self.report = QPlainTextEdit(readOnly=True)
        describe(self.report, "Report", "What went wrong, for whoever maintains the program")
        self.copy = button(
            "Copy the report", "Put the report on the clipboard", self._copy, "primary"
        )
        words = (
            "That is a fault in MLP Sandbox, not in what you did. "
            "Training is paused, and your work is still open and can be saved."
        )
        closing = row(1, self.copy, button("Close", "Go back to your work", self.close))
        self.setLayout(column(paragraph(words), (self.report, 1), closing, margin=16))
        self.resize(700, 420)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.report.toPlainText())
