"""What plots draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from sandbox.analysis.pictures.shading import Shading
from sandbox.arrays import Array
from ui import theme
from ui.plots import painting
from ui.plots.plot import Mark, Plot

SHADE_DEPTH = 0.36


class Shade(Mark):
    def __init__(self) -> None:
        self.image: QImage | None = None

    def show(self, shading: Shading | None, depth: float = SHADE_DEPTH) -> None:
        self.image = None
        if shading:
            self.image = painting.to_image(painting.shading_pixels(shading, depth)[::-1])

    def paint(self, painter: QPainter, plot: Plot) -> None:
        if self.image:
            # The outermost samples lie on the box's edge, so half of each of those pixels is out.
            across, up = (
                plot.area.width() / (self.image.width() - 1) / 2,
                plot.area.height() / max(self.image.height() - 1, 1) / 2,
            )
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(plot.area.adjusted(-across, -up, across, up), self.image)
            painter.restore()


class Stroke(NamedTuple):
    segments: Array
    colour: str | QColor
    width: float = 1.0
    dashed: bool = False


class Lines(Mark):
    def __init__(self) -> None:
        self.strokes: Sequence[Stroke] = ()

    def show(self, *strokes: Stroke) -> None:
        self.strokes = strokes

    def paint(self, painter: QPainter, plot: Plot) -> None:
        for stroke in self.strokes:
            if len(stroke.segments):
                pixels = plot.to_pixels(stroke.segments)
                painter.setPen(painting.pen(stroke.colour, stroke.width * theme.look.weight))
                painting.draw_segments(
                    painter, painting.dashed(pixels) if stroke.dashed else pixels
                )


class Rules(Mark):
    """A faint line across the plot at each tick of the upright axis."""

    def paint(self, painter: QPainter, plot: Plot) -> None:
        painter.setPen(painting.pen(theme.look.rule))
        for value, _ in plot.up.ticks():
            y = round(plot.area.height() * (plot.box.top - value) / plot.box.height) + 0.5
            painter.drawLine(QLineF(0, y, plot.area.width(), y))


class Spot(Mark):
    """The input that is being sent through the network, or any other one place."""

    def __init__(self) -> None:
        self.point: Array | None = None

    def paint(self, painter: QPainter, plot: Plot) -> None:
        if self.point is None:
            return
        centre, reach = plot.to_point(*self.point.tolist()), 9 * theme.look.weight
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, width in ((theme.look.paper, 4.0), (theme.look.ink, 1.8)):
            painter.setPen(painting.pen(colour, width * theme.look.weight))
            painter.drawEllipse(centre, reach, reach)
            for arm in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
                painter.drawLine(centre + arm * (reach + 1), centre + arm * (reach + 5))


class Dots(Mark):
    def __init__(self) -> None:
        self.dots: Sequence[tuple[float, float, str]] = ()

    def paint(self, painter: QPainter, plot: Plot) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for x, y, colour in self.dots:
            if np.isfinite(y):
                painter.setBrush(QColor(colour))
                painter.drawEllipse(plot.to_point(x, y), *[3.5 * theme.look.weight] * 2)


class PairedBars(Mark):
    """For each place 0, 1, 2, ..., a solid and a hollow bar that grow from height 0."""

    def __init__(self) -> None:
        self.heights: Array = np.empty((0, 2))

    def paint(self, painter: QPainter, plot: Plot) -> None:
        look, level = theme.look, plot.to_point(0, 0).y()
        width = min(0.34 * plot.area.width() / plot.box.width, look.px(30))
        styles = [(look.gradient, look.gradient), (look.held_out, look.wash)]
        for place, pair in enumerate(self.heights.tolist()):
            for side, (height, (outline, fill)) in enumerate(zip(pair, styles, strict=True)):
                top = plot.to_point(place, height)
                painter.setPen(painting.pen(outline, 1.2))
                painter.setBrush(QColor(fill))
                painter.drawRect(
                    QRectF(top.x() + (side - 1) * width, level, width, top.y() - level)
                )
        if len(self.heights):
            painter.setPen(painting.pen(look.ink))
            painter.drawLine(QLineF(0, level, plot.area.width(), level))


class Bars(Mark):
    """Bars at 0, 1, 2, ..., from the bottom of the plot, labelled where there is room."""

    def __init__(self) -> None:
        self.heights: Array = np.empty(0)
        self.labels: Sequence[str] = ()
        # So that lines can be read across them.
        self.is_pale = False

    def paint(self, painter: QPainter, plot: Plot) -> None:
        look, floor = theme.look, plot.area.height()
        pitch = plot.area.width() / plot.box.width
        width = min(0.62 * pitch, look.px(60))
        tops = plot.to_pixels(np.column_stack([np.arange(len(self.heights)), self.heights]))
        for x, y in tops.tolist():
            painter.fillRect(
                QRectF(x - width / 2, y, width, floor - y),
                theme.tint(look.gradient, 0.3 if self.is_pale else 1),
            )
        if pitch < look.small:
            return
        is_level = max(map(painting.text_width, self.labels), default=0) + 4 <= pitch
        for (x, y), label in zip(tops.tolist(), self.labels, strict=True):
            half, y = painting.text_width(label) / 2 + 4, min(y, floor)
            if is_level:
                painting.draw_text(painter, label, QPointF(x, y - look.px(9)), look.ink)
                continue
            # Turned upright: over the bar if it fits there, else inside it.
            is_inside = y < 2 * half
            painter.save()
            painter.translate(x, y + half if is_inside else y - half)
            painter.rotate(-90)
            painting.draw_text(
                painter,
                label,
                QPointF(),
                look.paper if is_inside and not self.is_pale else look.ink,
            )
            painter.restore()
