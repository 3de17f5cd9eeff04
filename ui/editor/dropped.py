"""How both drawings of the network show the neurons that dropout leaves out."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ui import theme


def paint_dropped(painter: QPainter, boxes: Iterable[QRectF]) -> None:
    """As empty places."""
    painter.setPen(QPen(QColor(theme.look.quiet), theme.look.weight, Qt.PenStyle.DashLine))
    painter.setBrush(QColor(theme.look.paper))
    for box in boxes:
        painter.drawRect(box)
