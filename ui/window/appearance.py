"""Light or dark, presentation mode, which panels show, and remembering the layout."""

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt
from PySide6.QtWidgets import QApplication, QMainWindow

from ui import theme
from ui.course.page_targets import PageTargets
from ui.panels.panel import Panel
from ui.window.board import Board

SCHEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
USUALLY_PRESENTED = {"network", "decision"}


class Appearance(QObject):
    def __init__(self, window: QMainWindow, board: Board, page_targets: PageTargets) -> None:
        super().__init__(window)
        self.window, self.board, self.page_targets = window, board, page_targets
        settings = QSettings()
        self.scheme = str(settings.value("scheme", "system")).lower()
        self.is_presenting = False
        self._was = (Qt.WindowState.WindowNoState, QByteArray())
        remembered = set(str(settings.value("presented", "")).split(",")) & set(board.cards)
        self.presented = remembered or USUALLY_PRESENTED
        self._splitters = {"rows": board, "top": board.rows[0], "bottom": board.rows[1]}
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    @property
    def look(self) -> theme.Look:
        look = {"light": theme.LIGHT, "dark": theme.DARK}.get(self.scheme) or theme.system_look()
        return theme.enlarged(look) if self.is_presenting else look

    def restyle(self) -> None:
        theme.apply(self.look)
        self.board.controller.repaint()

    def choose_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        self.restyle()

    def toggle_presented(self, name: str) -> None:
        self.presented = (self.presented ^ {name}) or self.presented
        QSettings().setValue("presented", ",".join(self.presented))
        self.arrange()

    def toggle_presenting(self) -> None:
        window, self.is_presenting = self.window, not self.is_presenting
        if self.is_presenting:
            self._was = (window.windowState(), window.saveGeometry())
        self.board.toggle_enlarged(None)
        self.arrange()
        self.restyle()
        window.setWindowState(
            Qt.WindowState.WindowFullScreen if self.is_presenting else self._was[0]
        )

    def escape(self) -> None:
        if self.board.enlarged:
            self.board.toggle_enlarged(None)
        elif self.is_presenting:
            self.toggle_presenting()

    def arrange(self) -> None:
        """A lesson's page always gets the panel that it is about."""
        hidden: set[Panel] = self.page_targets.refresh()
        if self.is_presenting:
            chosen = {card for name, card in self.board.cards.items() if name in self.presented}
            hidden |= set(self.board.cards.values()) - (
                self.page_targets.needed(chosen - hidden) or {self.board.cards["network"]}
            )
        self.board.leave_out(hidden)

    def restore_layout(self) -> None:
        settings = QSettings()
        if isinstance(geometry := settings.value("layout/window"), QByteArray):
            self.window.restoreGeometry(geometry)
        for name, splitter in self._splitters.items():
            if isinstance(sizes := settings.value(f"layout/{name}"), QByteArray):
                splitter.restoreState(sizes)

    def save_layout(self) -> None:
        settings = QSettings()
        settings.setValue(
            "layout/window", self._was[1] if self.is_presenting else self.window.saveGeometry()
        )
        if all(card.isVisible() for card in self.board.cards.values()):
            for name, splitter in self._splitters.items():
                settings.setValue(f"layout/{name}", splitter.saveState())
