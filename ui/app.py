"""Starts Qt and shows the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from resources import FOLDER, example_files
from sandbox.formats import project
from sandbox.workspace.document import Document
from ui import theme
from ui.dialogs.crash_report import CrashReporter
from ui.window.window import Window


def prepare(application: QApplication) -> None:
    # Painting gives up the interpreter lock many times, and waits this long for a busy worker.
    sys.setswitchinterval(0.0005)
    application.setOrganizationName("mlp-sandbox")
    application.setApplicationName("mlp-sandbox")
    application.setWindowIcon(QIcon(str(FOLDER / "icons" / "app.svg")))
    # The one style that takes a style sheet the same way on every platform.
    application.setStyle("Fusion")
    theme.choose(theme.system_look())


def run_window(document: Document | None, path: Path | None, seen: str | None = None) -> int:
    # Qt's event loop would otherwise swallow Ctrl+C in the terminal.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(["mlp-sandbox"])
    prepare(application)
    window = Window(document or project.load(example_files()[0]), path if document else None, seen)
    sys.excepthook = CrashReporter(window.controller, window)
    if path and not document:
        QTimer.singleShot(0, window, lambda: window.files.open(path))
    window.recovery.announce()
    window.show()
    window.controller.frames.show_at_once()
    if not (document or path):
        window.welcome.offer_once()
    # What exists by now lives to the end; leaving it out keeps collections shorter than a frame.
    gc.freeze()
    gc.enable()
    return application.exec()
