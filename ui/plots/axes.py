"""pyqtgraph's axis, with few ticks and with numbers as the rest of the window writes them."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.notation import significant, superscript
from ui import theme
from ui.plots.painting import draw_text, fitting, pen, text_box, text_width

Ticks = list[tuple[float, str]]


class Axis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        self.wordings: Sequence[str] = ("",)
        self.kind = "linear"
        self._named: Ticks | None = None
        self._shown: object = None
        self._sized_for: object = None
        self._ticks: tuple[object, Ticks] = None, []
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        for item in (self, self.label):
            item.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self.setStyle(tickLength=0, hideOverlappingLabels=False)

    @property
    def title(self) -> str:
        return self.wordings[0]

    def configure(
        self, title: str | Sequence[str], kind: str = "linear", ticks: Ticks | None = None
    ) -> None:
        """`kind` is "linear", "whole", or "log" where the coordinate is the logarithm.

        Of several titles, the first that fits is shown.
        """
        if (kind, ticks) != (self.kind, self._named):
            self.kind, self._named = kind, ticks
            self._shown = None
        self.wordings = (title,) if isinstance(title, str) else tuple(title)

    def fit(self, length: float, room: str = "") -> None:
        """To the look and to its length. An upright axis keeps at least the width of `room`."""
        look = theme.look
        # A title may reach a little past the ends of its axis.
        title = fitting(self.wordings, length + look.px(14))
        if (shown := (title, round(length), look)) != self._shown:
            self._shown = shown
            self.update()
            self.label.setFont(theme.font(look.small))
            self.setLabel(escape(shown[0]), color=look.quiet)
            # Only this centres the new label.
            self.resizeEvent()
        if (sized_for := (shown, self.kind, self._named, *self.range)) == self._sized_for:
            return
        self._sized_for = sized_for
        if self.orientation == "bottom":
            if self.fixedHeight != look.px(34):
                self.setHeight(look.px(34))
            return
        widest = max(map(text_width, [room, *(label for _, label in self.ticks(length))]))
        if (width := 8 * math.ceil(widest / 8) + look.px(21)) != self.fixedWidth:
            self.setWidth(width)

    def boundingRect(self) -> QRectF:
        """The numbers at the ends stick out, and a grid reaches across the view."""
        reach = theme.look.px(16)
        if self.orientation == "bottom":
            return QRectF(self.rect().adjusted(-reach, 0, reach, 0))
        across = 0 if self.grid is False else self.linkedView().size().width()
        return QRectF(self.rect().adjusted(0, -reach, across, reach))

    def tick_boxes(self) -> list[tuple[str, QRectF]]:
        """Each tick's number or name, and where it stands."""
        (low, high), size = self.range, self.size()
        is_upright = self.orientation == "left"
        length, boxes = size.height() if is_upright else size.width(), []
        for value, text in self.ticks(length):
            along = (value - low) / (high - low) * length
            centre = QPointF(along, 4 + 0.6 * theme.look.small)
            if is_upright:
                centre = QPointF(size.width() - 5 - text_width(text) / 2, length - along)
            if -0.5 <= along <= length + 0.5:
                box = text_box(text, centre)
                # The last may have to step back from the plot's edge.
                over = self.mapRectToScene(box).right() - self.getViewWidget().width()
                boxes.append((text, box.translated(-max(over, 0), 0)))
        return boxes

    def paint(self, painter: QPainter, *_options: Any) -> None:
        """pyqtgraph's own takes a millisecond, and an axis may change on every frame."""
        for text, box in self.tick_boxes():
            draw_text(painter, text, box.center(), theme.look.quiet)
            if self.grid is not False:
                left, height = self.size().width(), round(box.center().y()) + 0.5
                painter.setPen(pen(theme.look.rule))
                painter.drawLine(QLineF(left, height, left + self.linkedView().width(), height))

    def ticks(self, length: float) -> Ticks:
        if (ticks_for := (length, self.kind, self._named, theme.look, *self.range)) != self._ticks[
            0
        ]:
            self._ticks = ticks_for, self._find_ticks(length)
        return self._ticks[1]

    def _find_ticks(self, length: float) -> Ticks:
        if self._named is not None:
            return self._thinned(self._named, length)
        ((spacing, values),) = self.tickValues(self.range[0], self.range[1], max(length, 1))
        return self._thinned(
            list(zip(values, self.tickStrings(values, 1, spacing), strict=True)), length
        )

    def labelString(self) -> str:
        """Without the space that pyqtgraph leaves for a unit."""
        return str(super().labelString()).replace(" </span>", "</span>")

    def tickValues(self, low: float, high: float, length: float) -> list[tuple[float, list[float]]]:
        has_decades = high // 1 + -low // 1 >= 1 and high - low > 1.01
        if self.kind != "log" or has_decades or abs(low) > 300:
            return list(super().tickValues(low, high, length))
        # With hardly a decade in view, round numbers stand between the powers of ten.
        powers = range(math.floor(low), math.floor(high) + 1)
        values = [n + math.log10(m) for n in powers for m in (1, 2, 5)]
        if len(values := [value for value in values if low <= value <= high]) < 2:
            step = self._spacing(10**low, 10**high, length)
            multiples = range(math.ceil(10**low / step), math.floor(10**high / step) + 1)
            values = [math.log10(n * step) for n in multiples]
        return [(0, values)]

    def tickSpacing(self, low: float, high: float, length: float) -> list[tuple[float, float]]:
        spacing = self._spacing(low, high, length)
        return [(spacing if self.kind == "linear" else max(spacing, 1), 0)]

    def tickStrings(self, values: list[float], _scale: Any, spacing: float) -> list[str]:
        largest = max(map(abs, values), default=0)
        if self.kind != "log":
            digits = _digits(largest, spacing)
            return [_short(round(value / spacing) * spacing, digits) for value in values]
        if not spacing:
            return [significant(10.0**value, 7) for value in values]
        return [f"{10.0**n:g}" if largest < 4 else f"10{superscript(round(n))}" for n in values]

    def _spacing(self, low: float, high: float, length: float) -> float:
        room = max(52, 9 * _digits(max(-low, high), (high - low) / 10) + 20)
        if self.orientation == "left":
            room = 26 if self.kind == "log" else 36
        rough = (high - low) / max(length / theme.look.px(room), 2.5)
        power = 10.0 ** math.floor(math.log10(rough))
        spacings = [power * factor for factor in (0.5, 1, 2, 5, 10)]
        # The first that leaves enough room, unless a single tick would leave the scale unknown.
        widest = max(each for each in spacings if high // each + -low // each >= 1)
        return min(widest, next(each for each in spacings if each >= rough))

    def _thinned(self, ticks: Ticks, length: float) -> Ticks:
        if self.orientation == "left":
            needed: float = 1.2 * theme.look.small * len(ticks)
        else:
            needed = sum(text_width(text) * 1.25 + 2 for _, text in ticks)
        # From the end, so that the last, which is often the output, keeps its name.
        return ticks[:: -max(1, math.ceil(needed / max(length, 1)))]


def _digits(largest: float, spacing: float) -> int:
    """As many as tell neighbouring ticks apart."""
    return max(2, math.floor(math.log10(largest or 1)) - math.floor(math.log10(spacing)) + 1)


def _short(value: float, digits: int) -> str:
    if 1e4 <= abs(value) < 1e9:
        size, suffix = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k")
        return significant(value / size, digits) + suffix
    return significant(value, digits)


def briefer(title: str) -> list[str]:
    """The title; then without what it has in brackets; then with ever fewer words."""
    words = title.partition(" (")[0].split(" ")
    return [title, *(" ".join(words[:count]) for count in range(len(words), 0, -1))]
