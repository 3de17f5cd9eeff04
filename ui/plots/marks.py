"""pyqtgraph's items, fed with the analysis' arrays and styled with the theme."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsPolygonItem

from sandbox.analysis.pictures.shading import Shading
from sandbox.arrays import Array, Indexes
from ui import theme
from ui.plots import markers, painting
from ui.plots.markers import Marker

FEW_MARKERS = 3


class Shade(pg.ImageItem):
    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")

    def show_shading(self, shading: Shading | None, depth: float = 0.36) -> None:
        self.setVisible(shading is not None)
        if shading:
            box, (rows, columns) = shading.box, shading.strength.shape
            # The outermost samples lie on the box's edge, so half of each of those pixels is out.
            across, up = box.width / (columns - 1) / 2, box.height / max(rows - 1, 1) / 2
            area = QRectF(box.left, box.bottom, box.width, box.height)
            self.show_pixels(
                painting.shading_pixels(shading, depth), area.adjusted(-across, -up, across, up)
            )

    def show_pixels(self, pixels: painting.Pixels, area: QRectF) -> None:
        colours = np.ascontiguousarray(pixels)[..., None].view(np.uint8)[..., [2, 1, 0]]
        self.setImage(np.ascontiguousarray(colours), autoLevels=False, levels=None, rect=area)


class View(pg.ViewBox):
    """Its range is always given, and never found from the data."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.shown = QRectF(self.viewRect())
        self.sigRangeChanged.connect(self._note_range)

    def _note_range(self) -> None:
        self.shown = QRectF(self.viewRect())


class FillsView:
    """Its bounds are the view's. Finding them from the data costs as much as drawing it."""

    getViewBox: Callable[[], Any]

    def boundingRect(self) -> QRectF:
        view = self.getViewBox()
        return view.shown if isinstance(view, View) else QRectF()

    def viewRect(self) -> QRectF:
        """With room for markers whose centres lie just outside."""
        shown = self.boundingRect()
        return shown.adjusted(-shown.width(), -shown.height(), shown.width(), shown.height())

    def pixelVectors(self) -> tuple[None, None]:
        """pyqtgraph wants them only to pad the bounds."""
        return None, None

    def informViewBoundsChanged(self) -> None:
        """The view never follows its items."""


class Stroke(NamedTuple):
    # Rows of (x, y). A row of NaN ends a line.
    points: Array
    colour: str | QColor
    width: float = 1.0
    dashed: bool = False


class Curve(FillsView, pg.PlotCurveItem):
    def __init__(self) -> None:
        super().__init__(connect="finite", antialias=True)
        self._style: object = None

    def show_stroke(self, stroke: Stroke) -> None:
        points, colour, width, dashed = stroke
        if (style := (colour, width * theme.look.weight, dashed)) != self._style:
            self._style, line = style, painting.pen(*style, is_cosmetic=True)
            self.setPen(line)
            # Qt draws a wide line far faster in separate pieces, but restarts its dashes in each.
            self.setSegmentedLineMode("on" if line.widthF() > 1 and not dashed else "off")
        self.setData(*points.T)


class Pool(pg.ItemGroup):
    """As many items of a kind as a picture needs. They are made once and then used again."""

    def __init__(self, make: Callable[[], Any]) -> None:
        super().__init__()
        self._make, self._items = make, list[Any]()

    def take(self, count: int) -> list[Any]:
        while len(self._items) < count:
            self._items.append(self._make())
            self.addItem(self._items[-1])
        for at, item in enumerate(self._items):
            item.setVisible(at < count)
        return self._items[:count]


class Lines(Pool):
    def __init__(self) -> None:
        super().__init__(Curve)
        self.strokes: Sequence[Stroke] = ()

    def show_strokes(self, *strokes: Stroke) -> None:
        self.strokes, drawn = strokes, [stroke for stroke in strokes if len(stroke.points)]
        for item, stroke in zip(self.take(len(drawn)), drawn, strict=True):
            item.show_stroke(stroke)


class Faces(Pool):
    """Flat, half-clear polygons."""

    def __init__(self) -> None:
        super().__init__(QGraphicsPolygonItem)

    def show_faces(self, faces: Sequence[Array], colour: str) -> None:
        for item, corners in zip(self.take(len(faces)), faces, strict=True):
            item.setPolygon([QPointF(x, y) for x, y in corners.tolist()])
            item.setBrush(theme.tint(colour, 0.16))
            item.setPen(painting.pen(colour, 1.4 * theme.look.weight, is_cosmetic=True))


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: str
    # Of its place: −1 is left or above, 1 is right or below, and 0 is on it.
    side: tuple[int, int] = (0, 0)
    is_upright: bool = False


class Labels(FillsView, pg.GraphicsObject):
    """Words at places in the data. One item paints them all, far faster than an item each."""

    def __init__(self, is_backed: bool = False) -> None:
        """Words that are `is_backed` lie on patches of paper, over any line that crosses them."""
        super().__init__()
        self.labels: Sequence[Label] = []
        self.is_backed = is_backed
        self.setZValue(is_backed)
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)

    def show_labels(self, labels: Sequence[Label]) -> None:
        if labels != self.labels:
            self.labels = labels
            self.setFlag(self.GraphicsItemFlag.ItemHasNoContents, not labels)
            self.update()

    def boxes(self) -> list[QRectF]:
        """In the plot's pixels."""
        boxes = []
        for label in self.labels:
            across, down = label.side
            box = painting.text_box(label.text, QPointF())
            box = box.transposed() if label.is_upright else box
            away = QPointF(across * (box.width() / 2 + 4), down * (box.height() / 2 + 4))
            box.moveCenter(self.mapToScene(QPointF(label.x, label.y)) + away)
            boxes.append(box)
        return boxes

    def paint(self, painter: QPainter, *_options: Any) -> None:
        pixels = self.sceneTransform().inverted()[0] * painter.transform()
        for label, box in zip(self.labels, self.boxes(), strict=True):
            painter.setTransform(pixels)
            if self.is_backed:
                painter.fillRect(box.adjusted(-2, 0, 2, 0), theme.tint(theme.look.paper, 0.85))
            painter.translate(box.center().toPoint())
            painter.rotate(-90 * label.is_upright)
            painting.draw_text(painter, label.text, QPointF(), label.colour)


class Markers(FillsView, pg.ScatterPlotItem):
    def __init__(self) -> None:
        super().__init__(antialias=True)
        self.places: Array = np.empty((0, 2))
        self._kinds: Sequence[Marker] = ()
        self._which: Indexes = np.empty(0, np.intp)
        self._radius = 0.0
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)

    def show_markers(
        self,
        places: ArrayLike,
        kinds: Sequence[Marker],
        radius: float,
        which: Indexes | None = None,
    ) -> None:
        """`which` gives each place its kind; without it, all have the first."""
        places = np.reshape(places, (-1, 2)).astype(float)
        which = np.zeros(len(places), np.intp) if which is None else which
        is_same = (kinds, radius) == (self._kinds, self._radius) and np.array_equal(
            which, self._which
        )
        if is_same and np.array_equal(places, self.places):
            return
        self.places, self._kinds, self._which, self._radius = places, kinds, which, radius
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents, not len(places))
        if is_same:
            # Styling the points again would take several times as long as drawing them.
            self.data["x"], self.data["y"] = places.T
            self.update()
            return
        styles = [markers.style(kind, radius) for kind in kinds]
        each = {
            name: styles[0][part] if len(kinds) == 1 else [styles[at][part] for at in which]
            for part, name in enumerate(("symbol", "size", "pen", "brush"))
        }
        self.setData(*places.T, **each) if len(places) else self.clear()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        # A cached picture of it is only of what was in view.
        self.update()

    def paint(self, painter: QPainter, *options: Any) -> None:
        """Getting ready to stamp markers takes as long as drawing several."""
        if len(self.places) > FEW_MARKERS:
            super().paint(painter, *options)
        else:
            painter.setTransform(self.sceneTransform().inverted()[0], True)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        near = self.viewRect()
        for at, (x, y) in zip(self._which.tolist(), self.places.tolist(), strict=True):
            if near.contains(x, y) and math.isfinite(x + y):
                centre = self.mapToScene(QPointF(x, y))
                markers.draw_marker(painter, self._kinds[at], centre, self._radius)

    def show_dots(self, dots: Sequence[tuple[float, float, str]]) -> None:
        shown = [dot for dot in dots if np.isfinite(dot[1])]
        kinds = [Marker(colour, "transparent") for *_, colour in shown]
        self.show_markers(
            [dot[:2] for dot in shown], kinds, 3.5 * theme.look.weight, np.arange(len(kinds))
        )

    def show_ring(self, place: ArrayLike | None) -> None:
        """Around the input that is being sent through the network, or any other one place."""
        look = theme.look
        kinds = [
            Marker("transparent", colour, markers.SIGHT, line=width)
            for colour, width in ((look.paper, 2), (look.ink, 0.9))
        ]
        places = [] if place is None else [place, place]
        self.show_markers(np.array(places), kinds, 9 * look.weight, np.arange(len(places)))


class Bars(FillsView, pg.BarGraphItem):
    def __init__(self) -> None:
        super().__init__(x=[0], height=[0], width=1)
        self.heights: Array = np.empty(0)

    def show_bars(
        self, places: Array, heights: Array, base: float, width: float, fill: Any, outline: str = ""
    ) -> None:
        self.heights = heights
        self.setVisible(len(heights) > 0)
        if len(heights):
            line = painting.pen(outline or "transparent", is_cosmetic=True)
            self.setOpts(
                x=places, y0=base, height=heights - base, width=width, brush=fill, pen=line
            )
