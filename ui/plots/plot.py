"""A plot: pyqtgraph's view box between two axes.

The wheel zooms, and the middle button or Shift pans. The left button belongs to the panel's tools.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy, QStyleOptionGraphicsItem

from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Array
from ui import theme
from ui.plots.axes import Axis
from ui.plots.marks import Markers, View
from ui.plots.painting import pen
from ui.widgets.controls import small_button
from ui.widgets.drag import Drag
from ui.widgets.pinch import pinch
from ui.widgets.text import show_tip

M = TypeVar("M")
LEFT = Qt.MouseButton.LeftButton
# A zoom stays within these multiples of the whole picture's size.
NEAREST, FARTHEST = 1e-3, 30


class Plot(pg.GraphicsView):
    # These three carry the mouse's position in the plot's own pixels.
    pressed = Signal(QPointF)
    dragged = Signal(QPointF)
    hovered = Signal(object)
    # The box that the user has moved to, or None for the whole picture.
    zoomed = Signal(object)
    resized = Signal()

    def __init__(
        self, name: str, tick_room: str = "−0.5", has_tools: bool = False, is_ruled: bool = False
    ) -> None:
        self._is_built = False
        super().__init__()
        self.box = self._whole = self._unzoomed = Box(0, 1, 0, 1)
        self.notice, self.drag = "", Drag(self)
        self._zoom: Box | None = None
        self._tick_room, self._has_tools = tick_room, has_tools
        # Not a PlotWidget, whose menus and options would be most of the window's starting time.
        self.view_box = View()
        self.view_box.sigRangeChangedManually.connect(self._hear_zoom)
        self.across, self.up, self._grid = Axis("bottom"), Axis("left"), pg.GraphicsLayout()
        for item, place in ((self.up, (0, 0)), (self.view_box, (0, 1)), (self.across, (1, 1))):
            self._grid.addItem(item, *place)
        for axis in (self.across, self.up):
            axis.linkToView(self.view_box)
            # So that its grid lies under the marks.
            axis.setZValue(self.view_box.zValue() - 1)
        self.up.setGrid(255 if is_ruled else False)
        self._grid.setSpacing(0)
        self.setCentralItem(self._grid)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._notice = pg.TextItem(anchor=(0.5, 0.5))
        self._notice.setParentItem(self.view_box)
        self._notice.hide()
        self.fit = small_button(
            "Fit", "Show the whole plot (Ctrl+0)", lambda: self.zoomed.emit(None)
        )
        self.fit.setParent(self)
        self.fit.hide()

        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(110, 70)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)
        self.view_box.sigResized.connect(self._fit)
        self.view_box.sigResized.connect(lambda: self.resized.emit())
        self._is_built = True
        self._restyle()

    def add(self, item: M) -> M:
        self.view_box.addItem(item, ignoreBounds=True)
        return item

    def show_box(self, whole: Box) -> None:
        self._whole, self.box = whole, self._zoom or whole
        # A panel may draw its picture for the zoom, so `whole` is then no measure of it.
        self._unzoomed = self._unzoomed if self._zoom else whole
        if [list(self.box[:2]), list(self.box[2:])] != self.view_box.viewRange():
            self.view_box.setRange(xRange=self.box[:2], yRange=self.box[2:], padding=0)
            # Left until the plot is painted, this would have it painted a second time.
            self.view_box.prepareForPaint()
        self.show_notice("")

    def show_zoom(self, zoom: Box | None) -> None:
        if zoom != self._zoom:
            self._zoom, notice = zoom, self.notice
            self.fit.setVisible(zoom is not None)
            self.show_box(self._whole if zoom else self._unzoomed)
            self.show_notice(notice)

    def show_notice(self, notice: str) -> None:
        """Say why there is nothing to draw."""
        if notice != self.notice:
            self.notice = notice
            self._notice.setText(notice)
            self._notice.setVisible(bool(notice))
            self.view_box.childGroup.setVisible(not notice)
            for axis in (self.across, self.up):
                axis.setOpacity(0 if notice else 1)
        self._fit()

    def show_grabbable(self, is_grabbable: bool) -> None:
        shape = Qt.CursorShape
        self.viewport().setCursor(shape.OpenHandCursor if is_grabbable else shape.ArrowCursor)

    @property
    def area(self) -> QRectF:
        return QRectF(self.view_box.geometry())

    @property
    def aspect(self) -> float:
        return round(max(self.area.width(), 1) / max(self.area.height(), 1), 2)

    @property
    def pixel(self) -> Array:
        """How far one pixel to the right, and one down, goes in the data."""
        area = self.area
        return np.array(
            [self.box.width / max(area.width(), 1), -self.box.height / max(area.height(), 1)]
        )

    def to_point(self, x: float, y: float) -> QPointF:
        return QPointF(self.view_box.mapViewToScene(QPointF(x, y)))

    def to_data(self, pixel: QPointF) -> Array:
        return np.array(self.view_box.mapSceneToView(pixel).toTuple())

    def distances(self, points: Array, pixel: QPointF) -> Array:
        """In pixels, from the mouse to each point."""
        return np.asarray(np.hypot(*((points - self.to_data(pixel)) / self.pixel).T))

    def draw(self, painter: QPainter) -> None:
        """For a figure: item by item, with lines and markers as shapes in the painter's units."""
        self.scene().prepareForPaint()
        painter.setRenderHints(self.renderHints() | QPainter.RenderHint.Antialiasing)
        for item in _bottom_first(self._grid):
            if not (item.isVisible() and item.effectiveOpacity()):
                continue
            painter.save()
            if self.view_box.childGroup.isAncestorOf(item):
                painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
            if isinstance(item, pg.PlotCurveItem):
                (line := QPen(item.opts["pen"])).setCosmetic(False)
                painter.strokePath(item.sceneTransform().map(item.getPath()), line)
            elif isinstance(item, Markers):
                item.draw(painter)
            else:
                painter.setTransform(item.sceneTransform(), True)
                item.paint(painter, QStyleOptionGraphicsItem(), None)
            painter.restore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_panning = event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not self._has_tools
        if event.button() == LEFT and not is_panning:
            if self._is_over_marks(event):
                self.drag.begin()
                self.pressed.emit(event.position())
        elif event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.drag.is_active:
            self.dragged.emit(event.position())
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            self.hovered.emit(event.position() if self._is_over_marks(event) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self.drag.is_active:
            super().mouseReleaseEvent(event)
        elif event.button() == LEFT:
            self.drag.end()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.notice:
            axes = (
                a for a in (self.across, self.up) if a.geometry().contains(QPointF(event.pos()))
            )
            if axis := next(axes, None):
                return show_tip(self, event, axis.title, about=axis.title)
        if pinched := pinch(self, event):
            factor, about = pinched
            self.view_box.scaleBy((1 / factor, 1 / factor), self.view_box.mapSceneToView(about))
            self._hear_zoom()
            return True
        return bool(super().viewportEvent(event))

    def leaveEvent(self, _event: QEvent) -> None:
        self.hovered.emit(None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._is_built:
            # At once, so that what is asked for next already fits.
            self._grid.layout.activate()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._is_built:
            self._restyle()
        super().changeEvent(event)

    def _is_over_marks(self, event: QMouseEvent) -> bool:
        return not self.notice and self.area.contains(event.position())

    def _hear_zoom(self) -> None:
        across, up = self.view_box.viewRange()
        box = Box(*map(float, (*across, *up)))
        sizes = box.width / self._unzoomed.width, box.height / self._unzoomed.height
        if self.notice or min(sizes) < NEAREST or max(sizes) > FARTHEST:
            self.view_box.setRange(xRange=self.box[:2], yRange=self.box[2:], padding=0)
        else:
            self.zoomed.emit(box)

    def _fit(self) -> None:
        area = self.area
        self.across.fit(area.width())
        self.up.fit(area.height(), self._tick_room)
        if self.notice:
            self._notice.setPos(area.width() / 2, area.height() / 2)
        if self._zoom:
            left = round(area.right()) - self.fit.sizeHint().width() - 4
            self.fit.move(left, round(area.top()) + 4)

    def _restyle(self) -> None:
        look = theme.look
        self.setBackground(look.paper)
        # Room for half of a tick's label at the top and the right.
        self._grid.setContentsMargins(0, look.px(7), look.px(12), 0)
        self.view_box.setBorder(pen(look.border, is_cosmetic=True))
        self._notice.setColor(look.quiet)
        self._notice.setFont(theme.font(look.small))
        self._fit()


def _bottom_first(item: QGraphicsItem) -> Iterator[Any]:
    yield item
    for child in item.childItems():
        yield from _bottom_first(child)
