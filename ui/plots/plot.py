"""A plot: axes, and marks that are made once and then updated."""

import math
from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from sandbox.analysis.plane import Box
from sandbox.arrays import Array
from ui import theme
from ui.plots.axes import Axis
from ui.plots.painting import draw_text, pen, shortened, text_width

M = TypeVar("M", bound="Mark")


class Mark:
    """Something drawn in a plot. It holds data coordinates and paints in pixels."""

    def paint(self, painter: QPainter, plot: "Plot") -> None:
        raise NotImplementedError


class Canvas(QGraphicsItem):
    """All of a plot's marks as one item, since every item costs Python calls on every frame."""

    def __init__(self, plot: "Plot") -> None:
        super().__init__()
        self.plot = plot
        self.area = QRectF()

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, *_: Any) -> None:
        plot, look = self.plot, theme.look
        painter.save()
        painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if plot.notice:
            notice = shortened(plot.notice, self.area.width() - 8)
            draw_text(painter, notice, self.area.center(), look.quiet)
        else:
            for mark in plot.marks:
                mark.paint(painter, plot)
        painter.setPen(pen(look.border))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self.area.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.restore()


class Plot(pg.PlotWidget):
    # Each carries the mouse's position in the plot's own pixels.
    pressed = Signal(QPointF)
    dragged = Signal(QPointF)
    released = Signal()
    hovered = Signal(object)
    resized = Signal()

    def __init__(self, name: str, tick_room: str = "−0.5") -> None:
        self.across, self.up = Axis("bottom"), Axis("left")
        self.marks: list[Mark] = []
        self.box = Box(0, 1, 0, 1)
        self.notice = ""
        # Drawn for export, without handles.
        self.is_figure = False
        self._tick_room = tick_room
        self._is_dragging = False
        self._canvas: Canvas | None = None
        super().__init__(axisItems={"bottom": self.across, "left": self.up}, enableMenu=False)
        self.hideButtons()
        self._view = self.getViewBox()
        self._view.setMouseEnabled(False, False)
        self._view.disableAutoRange()
        self._view.sigResized.connect(self._fit_canvas)
        self._canvas = Canvas(self)
        self._canvas.setParentItem(self._view)
        self.getPlotItem().layout.setContentsMargins(0, 6, 4, 0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(130, 90)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)
        self._restyle()

    def add(self, mark: M) -> M:
        self.marks.append(mark)
        return mark

    def show_box(self, box: Box) -> None:
        self.notice = ""
        self.across.setOpacity(1)
        self.up.setOpacity(1)
        if box != self.box:
            self.box = box
            self._view.setRange(xRange=box[:2], yRange=box[2:], padding=0)
        self._fit_ticks()
        self.refresh()

    def show_notice(self, notice: str) -> None:
        """Say why there is nothing to draw."""
        self.notice = notice
        self.across.setOpacity(0)
        self.up.setOpacity(0)
        self.refresh()

    def draw(self, painter: QPainter) -> None:
        """Item by item: through the scene, the SVG writer would clip the axes away."""
        for item in (self.across, self.up, self._canvas):
            if item and item.opacity():
                painter.save()
                painter.translate(item.scenePos())
                item.paint(painter)
                painter.restore()

    def show_grabbable(self, is_grabbable: bool) -> None:
        shape = Qt.CursorShape
        self.viewport().setCursor(shape.OpenHandCursor if is_grabbable else shape.ArrowCursor)

    def refresh(self) -> None:
        if self._canvas:
            self._canvas.update()

    @property
    def area(self) -> QRectF:
        return self._canvas.area if self._canvas else QRectF()

    @property
    def aspect(self) -> float:
        return round(max(self.area.width(), 1) / max(self.area.height(), 1), 2)

    def to_pixels(self, points: Array) -> Array:
        """Of points (x, y) or segments (x₁, y₁, x₂, y₂), a row each."""
        box, area = self.box, self.area
        scale = area.width() / box.width, -area.height() / box.height
        pixels = (points.reshape(-1, 2) - (box.left, box.top)) * scale
        # Qt's rasteriser misdraws coordinates much larger than this.
        return np.clip(pixels, -30_000, 30_000).reshape(points.shape)

    def to_point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(np.array([x, y])).tolist())

    def to_data(self, pixel: QPointF) -> Array:
        box, area = self.box, self.area
        x = box.left + box.width * pixel.x() / area.width()
        return np.array([x, box.top - box.height * pixel.y() / area.height()])

    def to_viewport(self, pixel: QPointF) -> QPointF:
        return pixel + self._view.scenePos()  # type: ignore[no-any-return]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._is_over_marks(event):
            self._is_dragging = True
            self.pressed.emit(self._pixel(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self.dragged.emit(self._pixel(event))
        else:
            self.hovered.emit(self._pixel(event) if self._is_over_marks(event) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()
        super().hideEvent(event)

    def leaveEvent(self, _event: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._canvas:
            # At once, so that what is asked for next already fits.
            self.getPlotItem().layout.activate()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._canvas:
            self._restyle()
        super().changeEvent(event)

    def _let_go(self) -> None:
        if self._is_dragging:
            self._is_dragging = False
            self.released.emit()

    def _pixel(self, event: QMouseEvent) -> QPointF:
        return event.position() - self.to_viewport(QPointF())

    def _is_over_marks(self, event: QMouseEvent) -> bool:
        return not self.notice and self.area.contains(self._pixel(event))

    def _fit_canvas(self) -> None:
        assert self._canvas
        self._canvas.prepareGeometryChange()
        self._canvas.area = QRectF(QPointF(), self._view.size())
        self.resized.emit()

    def _fit_ticks(self) -> None:
        """The usual room holds the plot still; longer labels get what they need."""
        labels = (self._tick_room, *(label for _, label in self.up.ticks()))
        width = 8 * math.ceil(max(map(text_width, labels)) / 8) + theme.look.px(19)
        if width != self.up.fixedWidth:
            self.up.setWidth(width)

    def _restyle(self) -> None:
        look = theme.look
        self.setBackground(look.paper)
        self._fit_ticks()
        self.across.setHeight(look.px(33))
