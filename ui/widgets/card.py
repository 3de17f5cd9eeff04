"""The white sheet that each part of the window sits on."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ui import theme

MARGINS = (theme.PADDING, 7, theme.PADDING, 7)
# Of a lesson or an exercise, beside the panels.
PANE_WIDTH = 320


def paint_card(widget: QWidget, event: QPaintEvent) -> None:
    with QPainter(widget) as painter:
        inside = widget.rect().adjusted(theme.RADIUS, theme.RADIUS, -theme.RADIUS, -theme.RADIUS)
        if inside.contains(event.rect()):
            painter.fillRect(event.rect(), QColor(theme.look.paper))
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.look.rule))
        painter.setBrush(QColor(theme.look.paper))
        frame = QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.drawRoundedRect(frame, theme.RADIUS, theme.RADIUS)
