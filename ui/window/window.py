"""The main window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from sandbox.data.tables.source import from_text
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.formats.importing import from_pasted
from ui import theme
from ui.control.controller import Controller
from ui.control.files import Document
from ui.control.recovery import Recovery
from ui.control.tasks import TaskRunner
from ui.course.page_targets import PageTargets
from ui.course.pane import CoursePane
from ui.export.exports import Exports
from ui.widgets.layouts import column, holding, row
from ui.window.appearance import Appearance
from ui.window.board import Board
from ui.window.menus import Menus
from ui.window.status import StatusLine
from ui.window.toolbar import Toolbar

USUAL_SIZE = QSize(1440, 900)
# For the title bar and borders, whose size is not known before the window is shown.
FRAME_ROOM = QSize(8, 48)


class Window(QMainWindow):
    def __init__(self, state: State, path: Path | None = None, seen: str | None = None) -> None:
        """`seen` is the fingerprint that `path` had when `state` was read from it."""
        super().__init__()
        self.controller = controller = Controller(state, self)
        self.document = Document(controller, self, path, seen)
        self.toolbar, self.board = Toolbar(controller), Board(controller)
        self.status = StatusLine(controller)
        self.exports = Exports(self.document, self.board)
        self.recovery = Recovery(self.document)
        self.course = CoursePane(controller, self.board, self.document)
        self.toolbar.lessons.clicked.connect(self.course.toggle_list)
        middle = row(self.course, (self.board, 1), margin=theme.GAP)
        self.setCentralWidget(
            holding(column(self.toolbar, self.recovery.banner, (middle, 1), self.status, spacing=0))
        )
        self.page_targets = PageTargets(controller, self.toolbar, self.board)
        self.appearance = Appearance(self, self.board, self.page_targets)
        self.menus = Menus(self)
        self.course.turned.connect(self.appearance.arrange)
        self.setAcceptDrops(True)
        self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize() - FRAME_ROOM))
        self.appearance.restore_layout()
        self.board.network.diagram.setFocus()
        controller.changed.connect(self._show_name)
        self.document.renamed.connect(self._show_name)
        controller.changed.emit()

    @property
    def is_idle(self) -> bool:
        tasks = self.findChildren(TaskRunner)
        is_busy = self.course.player.is_busy or any(runner.is_running for runner in tasks)
        return self.controller.is_idle and not is_busy

    def resizeEvent(self, _event: QEvent) -> None:
        self.course.setMaximumWidth(round(0.29 * self.width()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        # Later, so that a question does not hold up the program that it came from.
        QTimer.singleShot(0, self, partial(self._take, *_contents(event.mimeData())))

    def paste(self) -> None:
        if content := QApplication.clipboard().mimeData():
            self._take(*_contents(content))

    def _take(self, path: Path | None, text: str) -> None:
        """What was dropped or pasted: a file, a project, a link, rows for the table, or a table."""
        try:
            if path:
                self.document.open(path)
            elif not text.strip():
                self.controller.say("There is nothing to paste.")
            elif found := from_pasted(text):
                self.document.bring_in(*found)
            elif not (self.board.table.isVisible() and self.board.table.paste(text)):
                self.document.open_table("Pasted table", lambda _sheet: from_text(text))
        except InputError as error:
            self.controller.complain(error)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.may_discard():
            self.appearance.save_layout()
            self.recovery.close()
            self.controller.close()
        else:
            event.ignore()

    def _show_name(self) -> None:
        name, is_modified = self.document.name, self.controller.workspace.is_modified
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – MLP Sandbox")
        self.setWindowModified(is_modified)
        self.status.file.set_text(name + " (unsaved)" * is_modified)


def _contents(content: QMimeData) -> tuple[Path | None, str]:
    files = (Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile())
    return next(files, None), content.text()
