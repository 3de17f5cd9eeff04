"""A ring around the control or panel that a page is about."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRegion
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from ui import theme

WIDTH = 3


class Spotlight(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.target: QWidget | None = None
        self._watched: list[QWidget] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def point_at(self, target: QWidget | None) -> None:
        if target is self.target:
            return
        # A card is deleted when the layout changes.
        for widget in filter(isValid, self._watched):
            widget.removeEventFilter(self)
        self.target, self._watched = target, []
        while target is not None:
            self._watched.append(target)
            target.installEventFilter(self)
            target = target.parentWidget()
        self._follow()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        kind = QEvent.Type
        if event.type() in (kind.Move, kind.Resize, kind.Show, kind.Hide):
            self._follow()
        return False

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.look.held_out), WIDTH - 0.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 9, 9)

    def _follow(self) -> None:
        target = self.target if self.target and isValid(self.target) else None
        self.setVisible(target is not None and target.isVisible())
        if target:
            box = QRect(target.mapTo(self.window(), QPoint()), target.size())
            self.setGeometry(box.adjusted(-WIDTH, -WIDTH, WIDTH, WIDTH))
            # Only the ring, so that what moves inside it does not have to repaint it.
            self.setMask(QRegion(self.rect()) - QRegion(self.rect().adjusted(7, 7, -7, -7)))
            self.raise_()
