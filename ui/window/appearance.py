"""Light or dark, presentation mode, and the window's place on the screen."""

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QApplication, QMainWindow

from ui import theme
from ui.control.controller import Controller

SCHEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class Appearance(QObject):
    presenting_changed = Signal(bool)

    def __init__(self, window: QMainWindow, controller: Controller) -> None:
        super().__init__(window)
        self.window, self.controller = window, controller
        self.scheme = str(QSettings().value("scheme", "system")).lower()
        self.is_presenting = False
        self._was = (Qt.WindowState.WindowNoState, QByteArray())
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    @property
    def look(self) -> theme.Look:
        look = {"light": theme.LIGHT, "dark": theme.DARK}.get(self.scheme) or theme.system_look()
        return theme.enlarged(look) if self.is_presenting else look

    def restyle(self) -> None:
        theme.choose(self.look)
        theme.dress(self.window)
        self.controller.repaint()

    def choose_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        self.restyle()

    def toggle_presenting(self) -> None:
        window, self.is_presenting = self.window, not self.is_presenting
        if self.is_presenting:
            self._was = (window.windowState(), window.saveGeometry())
        self.presenting_changed.emit(self.is_presenting)
        self.restyle()
        window.setWindowState(
            Qt.WindowState.WindowFullScreen if self.is_presenting else self._was[0]
        )

    def escape(self) -> None:
        if self.controller.view.enlarged:
            self.controller.set_view(enlarged=None)
        elif self.is_presenting:
            self.toggle_presenting()

    def restore_geometry(self) -> None:
        if isinstance(geometry := QSettings().value("layout/window"), QByteArray):
            self.window.restoreGeometry(geometry)

    def save_geometry(self) -> None:
        geometry = self._was[1] if self.is_presenting else self.window.saveGeometry()
        QSettings().setValue("layout/window", geometry)
