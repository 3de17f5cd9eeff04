"""A neuron's activation curve, its slope, and where the data falls."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.analysis.neuron import Response
from sandbox.arrays import Array
from sandbox.notation import significant
from ui import theme
from ui.plots import painting
from ui.widgets.text import describe


class ResponsePlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.response: Response | None = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        describe(
            self,
            "Activation curve",
            "The neuron's value (solid) and slope (dashed) against its sum. "
            "The bars show where the data's sums fall.",
        )

    def sizeHint(self) -> QSize:
        return QSize(theme.look.px(140), 100)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.look.px(86), 50)

    def show_response(self, response: Response) -> None:
        self.response = response
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        if not self.response:
            return
        look, response = theme.look, self.response
        frame = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -look.px(33) - 0.5)
        heights = np.concatenate([response.value[:, 1::2], response.slope[:, 1::2]])
        low, high = min(float(heights.min()), 0), max(float(heights.max()), 1)
        scale = np.array(
            [frame.width() / 2 / response.reach, -0.76 * frame.height() / (high - low)]
        )
        origin = np.array([frame.center().x(), 0.12 * frame.height() - high * scale[1]])

        def pixels(segments: Array) -> Array:
            return np.reshape(segments.reshape(-1, 2) * scale + origin, (-1, 4))

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(look.border))
        painter.drawRoundedRect(frame, 6, 6)
        self._paint_histogram(painter, frame, response.histogram)
        x, y = origin.round().tolist()
        painter.drawLine(QLineF(frame.left(), y + 0.5, frame.right(), y + 0.5))
        painter.drawLine(QLineF(x + 0.5, frame.top(), x + 0.5, frame.bottom()))
        painter.setPen(painting.pen(look.quiet, look.weight))
        painting.draw_segments(painter, painting.dashed(pixels(response.slope)))
        painter.setPen(painting.pen(look.ink, 1.7 * look.weight))
        painting.draw_segments(painter, pixels(response.value))
        self._paint_words(painter, frame, response.reach, high)

    def _paint_histogram(self, painter: QPainter, frame: QRectF, shares: Array) -> None:
        width, colour = frame.width() / len(shares), theme.tint(theme.look.faint, 0.5)
        for index in np.flatnonzero(shares).tolist():
            height = max(2, 0.25 * frame.height() * shares[index])
            bar = QRectF(index * width + 0.8, frame.bottom() - height, width - 0.6, height)
            painter.fillRect(bar, colour)

    def _paint_words(self, painter: QPainter, frame: QRectF, reach: float, high: float) -> None:
        look, middle = theme.look, frame.center().x()
        left, right, top = significant(-reach), significant(reach), significant(high, 2)
        key = "value, slope, data" if frame.width() > look.px(104) else "value, slope"
        under = frame.bottom() + look.px(10)
        words = [
            (left, painting.text_width(left) / 2, under),
            ("sum", middle, under),
            (right, frame.right() - painting.text_width(right) / 2, under),
            (top, 5 + painting.text_width(top) / 2, 0.12 * frame.height()),
            (key, middle, under + look.px(15)),
        ]
        for text, x, y in words:
            painting.draw_text(painter, text, QPointF(x, y), look.quiet)
