"""A drag with the left button, which always comes to an end."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

WATCH_MILLISECONDS = 50


class Drag(QObject):
    """A menu or a dialog that opens in mid-drag takes the release that the widget is waiting for.

    Training waits while a drag lasts, so this also ends it when it can no longer be going on.
    """

    ended = Signal()

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._watch = QTimer(self, interval=WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._end_if_lost)

    @property
    def is_active(self) -> bool:
        return self._watch.isActive()

    def begin(self) -> None:
        self._watch.start()

    def end(self) -> None:
        if self.is_active:
            self._watch.stop()
            self.ended.emit()

    def _end_if_lost(self) -> None:
        is_held = QApplication.mouseButtons() & Qt.MouseButton.LeftButton
        is_covered = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if is_covered or not (is_held and self._widget.isVisible() and self._widget.isEnabled()):
            self.end()
