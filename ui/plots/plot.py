"""A plot: axes, and marks that are made once and then updated."""

import math
from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QSizePolicy

from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Array
from ui import theme
from ui.plots.axes import Axis
from ui.plots.painting import draw_text, pen, shortened, text_width
from ui.widgets.drag import Drag

M = TypeVar("M", bound="Mark")
# Qt's rasteriser misdraws coordinates much larger than this.
FARTHEST_PIXEL = 30_000.0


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


class Plot(pg.GraphicsView):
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
        self._canvas: Canvas | None = None
        super().__init__()
        self._drag = Drag(self)
        self._drag.ended.connect(self.released)
        # Not a PlotWidget, whose menus and options would be most of the window's starting time.
        self._grid, self._view = pg.GraphicsLayout(), pg.GraphicsWidget()
        self._view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for item, place in ((self.up, (0, 0)), (self._view, (0, 1)), (self.across, (1, 1))):
            self._grid.addItem(item, *place)
        self._grid.setSpacing(0)
        self._grid.setContentsMargins(0, 6, 4, 0)
        self.setCentralItem(self._grid)
        # Left to itself, each view would flush the window on its own.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self._axes_shown: object = None
        self._view.geometryChanged.connect(self._fit_canvas)
        self._canvas = Canvas(self)
        self._canvas.setParentItem(self._view)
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
        self.notice, self.box = "", box
        self.across.range, self.up.range = box[:2], box[2:]
        self.refresh()

    def show_notice(self, notice: str) -> None:
        """Say why there is nothing to draw."""
        self.notice = notice
        self.refresh()

    def draw(self, painter: QPainter) -> None:
        """Item by item: through the scene, the SVG writer would clip the axes away."""
        for item in (self.across, self.up, self._canvas):
            if item:
                painter.save()
                painter.translate(item.scenePos())
                item.paint(painter)
                painter.restore()

    def show_grabbable(self, is_grabbable: bool) -> None:
        shape = Qt.CursorShape
        self.viewport().setCursor(shape.OpenHandCursor if is_grabbable else shape.ArrowCursor)

    def refresh(self) -> None:
        axes = (self.notice, self.across.content, self.up.content)
        if axes == self._axes_shown:
            self.viewport().update(self._canvas_rect())
            return
        self._axes_shown = axes
        self.across.is_blank = self.up.is_blank = bool(self.notice)
        self._fit_ticks()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._canvas and self._canvas_rect().contains(event.rect())):
            super().paintEvent(event)
            return
        # On most frames only the marks have moved, and the scene need not be walked.
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.look.paper))
            painter.translate(self._view.scenePos())
            self._canvas.paint(painter)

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
        # Column by column, because NumPy is slow across rows as short as two.
        pixels = np.empty(points.shape)
        pixels[..., 0::2] = (points[..., 0::2] - box.left) * scale[0]
        pixels[..., 1::2] = (points[..., 1::2] - box.top) * scale[1]
        return np.maximum(
            np.minimum(pixels, FARTHEST_PIXEL, out=pixels), -FARTHEST_PIXEL, out=pixels
        )

    def to_point(self, x: float, y: float) -> QPointF:
        box, area = self.box, self.area
        pixel = (
            (x - box.left) * area.width() / box.width,
            (box.top - y) * area.height() / box.height,
        )
        return QPointF(*(min(max(part, -FARTHEST_PIXEL), FARTHEST_PIXEL) for part in pixel))

    def to_data(self, pixel: QPointF) -> Array:
        box, area = self.box, self.area
        x = box.left + box.width * pixel.x() / area.width()
        return np.array([x, box.top - box.height * pixel.y() / area.height()])

    def to_viewport(self, pixel: QPointF) -> QPointF:
        return pixel + self._view.scenePos()  # type: ignore[no-any-return]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._is_over_marks(event):
            self._drag.begin()
            self.pressed.emit(self._pixel(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag.is_active:
            self.dragged.emit(self._pixel(event))
        else:
            self.hovered.emit(self._pixel(event) if self._is_over_marks(event) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag.end()

    def leaveEvent(self, _event: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._canvas:
            # At once, so that what is asked for next already fits.
            self._grid.layout.activate()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._canvas:
            self._restyle()
        super().changeEvent(event)

    def _canvas_rect(self) -> QRect:
        return self.area.translated(self.to_viewport(QPointF())).toRect()

    def _pixel(self, event: QMouseEvent) -> QPointF:
        return event.position() - self.to_viewport(QPointF())

    def _is_over_marks(self, event: QMouseEvent) -> bool:
        return not self.notice and self.area.contains(self._pixel(event))

    def _fit_canvas(self) -> None:
        assert self._canvas
        self._canvas.prepareGeometryChange()
        self._canvas.area = QRectF(QPointF(), self._view.size())
        self.viewport().update()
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
        self.viewport().update()
