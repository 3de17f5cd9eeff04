"""A pad to draw on with the mouse, and beside it two small pictures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from sandbox.arrays import Array
from ui import theme
from ui.plots.glyphs import fitted, paint_frame, paint_glyph, paint_signed
from ui.plots.painting import draw_pill, draw_text, fitting, text_width
from ui.widgets.drag import Drag
from ui.widgets.text import describe

# Of the pad's width: the pen, and the room for the small pictures.
PEN, SIDE_SHARE = 0.06, 0.32


class Inset(NamedTuple):
    # Ever shorter.
    titles: Sequence[str]
    picture: Array
    is_signed: bool = False


class Pad(QWidget):
    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        # Each is points (x, y), from 0 to 1 across and down.
        self.strokes: list[list[tuple[float, float]]] = []
        # What it shows while it has no strokes.
        self.picture: Array = np.zeros((2, 2))
        # Ever shorter, if that picture is one of the data's.
        self.captions: Sequence[str] = ()
        self.insets: Sequence[Inset] = ()
        self._drag = Drag(self)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(120, 80)
        describe(self, "Drawing pad", "Draw with the left button. The right button clears it.")

    @property
    def box(self) -> QRectF:
        room = QRectF(1, 1, (1 - SIDE_SHARE) * self.width() - 8, self.height() - 2)
        box = fitted(room, self.picture.shape)
        # With the small pictures, it stands in the middle.
        box.moveLeft(
            max(1, (self.width() - box.width() - (self._inset_side + 8) * bool(self.insets)) / 2)
        )
        return box

    @property
    def _inset_side(self) -> float:
        return min(SIDE_SHARE * self.width(), self.height() / 2 - theme.look.px(17))

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look, box = theme.look, self.box
        paint_frame(painter, box, look.faint)
        if self.strokes:
            self._paint_strokes(painter, box)
        elif self.picture.any():
            paint_glyph(painter, box, self.picture)
            if self.captions:
                foot = QPointF(box.center().x(), box.bottom() - look.px(10))
                draw_pill(painter, fitting(self.captions, box.width() - 12), foot)
        else:
            draw_text(painter, "Draw here", box.center(), look.quiet)
        side, line, left = self._inset_side, look.px(16), box.right() + 8
        for at, (titles, picture, is_signed) in enumerate(self.insets):
            top = self.height() / 2 + (at - 1) * (side + line)
            room = self.width() - left
            title = fitting(titles, room)
            draw_text(
                painter,
                title,
                QPointF(left + max(side, text_width(title)) / 2, top + line / 2),
                look.quiet,
            )
            inset = fitted(QRectF(left, top + line, side - 1, side - 1), picture.shape)
            (paint_signed if is_signed else paint_glyph)(painter, inset, picture)
            paint_frame(painter, inset)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.box.contains(event.position()):
            self._drag.begin()
            self.strokes.append([])
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag.is_active and self.strokes:
            box = self.box
            x, y = np.clip(
                (event.position() - box.topLeft()).toTuple() / np.array(box.size().toTuple()), 0, 1
            ).tolist()
            self.strokes[-1].append((x, y))
            self.update()
            self.drawn.emit()

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._drag.end()

    def contextMenuEvent(self, _event: QEvent) -> None:
        self.clear()

    def clear(self) -> None:
        self.strokes = []
        self.drawn.emit()

    def _paint_strokes(self, painter: QPainter, box: QRectF) -> None:
        ink = QColor(theme.look.ink)
        painter.setPen(
            QPen(ink, PEN * box.width(), c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        )
        for stroke in self.strokes:
            points = [box.topLeft() + QPointF(x * box.width(), y * box.height()) for x, y in stroke]
            painter.drawPoint(points[0])
            painter.drawPolyline(points)
