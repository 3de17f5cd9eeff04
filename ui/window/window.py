"""The main window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from sandbox.workspace.document import Document
from ui import theme
from ui.control.controller import Controller
from ui.control.files import Files
from ui.control.importing import contents, take
from ui.control.recovery import Recovery
from ui.control.tasks import TaskRunner
from ui.course.page_view import PageView
from ui.course.pane import CoursePane
from ui.export.exports import Exports
from ui.homework.draft_pane import DraftPane
from ui.homework.lecturer import Lecturer
from ui.panels.network import NetworkPanel
from ui.panels.table import TablePanel
from ui.widgets.layouts import column, holding, row
from ui.window.appearance import Appearance
from ui.window.arranging import Arranging
from ui.window.board import Board
from ui.window.menus import Menus
from ui.window.status import StatusLine
from ui.window.toolbar import Toolbar
from ui.window.welcome import Welcome

USUAL_SIZE = QSize(1440, 900)
# For the title bar and borders, whose size is not known before the window is shown.
FRAME_ROOM = QSize(8, 48)


class Window(QMainWindow):
    def __init__(
        self, document: Document, path: Path | None = None, seen: str | None = None
    ) -> None:
        """`seen` is the fingerprint that `path` had when `document` was read from it."""
        super().__init__()
        self.controller = controller = Controller(document, self)
        self.files = Files(controller, self, path, seen)
        self.toolbar, self.board = Toolbar(controller), Board(controller)
        self.files.shows_table = partial(self.board.panels.is_visible, TablePanel.key)
        self.status = StatusLine(controller, self.toolbar.others)
        self.exports = Exports(self.files, self.board)
        self.recovery = Recovery(self.files)
        self.course = CoursePane(controller, self.files)
        self.lecturer = Lecturer(self.files)
        self.draft = DraftPane(self.lecturer)
        self.toolbar.lessons.clicked.connect(self.course.toggle_list)
        self.toolbar.exercise.clicked.connect(lambda: controller.set_view(is_pane_folded=False))
        middle = row(self.course, self.draft, (self.board, 1), margin=theme.GAP)
        banners = self.recovery.banner, self.lecturer.banner
        self.setCentralWidget(
            holding(column(self.toolbar, *banners, (middle, 1), self.status, spacing=0))
        )
        self.page_view = PageView(self.toolbar, self.board)
        self.appearance, self.arranging = Appearance(self, controller), Arranging(self.board)
        self.welcome = Welcome(self, self.arranging, self.course)
        self.menus = Menus(
            self,
            self.exports,
            self.recovery,
            self.toolbar,
            self.appearance,
            self.arranging,
            self.course,
            self.lecturer,
        )
        self.menus.escaped.connect(self.welcome.hide)
        self.course.turned.connect(self.page_view.open_page)
        self.setAcceptDrops(True)
        self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize() - FRAME_ROOM))
        self.appearance.restore_geometry()
        QTimer.singleShot(0, self, self.board.panel(NetworkPanel).diagram.setFocus)
        controller.changed.connect(self._show_name)
        self.files.renamed.connect(self._show_name)
        controller.changed.emit()
        controller.view_changed.emit()
        for widget in (self, self.centralWidget()):
            widget.layout().activate()  # type: ignore[union-attr]
        self.board.arrange(while_hidden=True)
        # Last, because under a style sheet every move to a new parent styles a widget again.
        self.appearance.restyle()

    @property
    def is_idle(self) -> bool:
        tasks = self.findChildren(TaskRunner)
        is_busy = self.course.player.is_busy or any(runner.is_running for runner in tasks)
        return self.controller.frames.is_idle and self.board.is_settled and not is_busy

    def resizeEvent(self, _event: QEvent) -> None:
        for pane in (self.course, self.draft):
            pane.setMaximumWidth(max(285, round(0.27 * self.width())))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        # Later, so that a question does not hold up the program that it came from.
        QTimer.singleShot(0, self, partial(take, self.files, *contents(event.mimeData())))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.files.may_discard():
            self.appearance.save_geometry()
            self.arranging.save()
            self.recovery.close()
            self.controller.close()
        else:
            event.ignore()

    def _show_name(self) -> None:
        name, is_modified = self.files.name, self.files.is_unsaved
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – MLP Sandbox")
        self.setWindowModified(is_modified)
        shown = f"{name} (unsaved)" if is_modified else name
        self.status.file.set_text(shown, "")
