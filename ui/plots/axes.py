"""Axes: few round ticks, and the name at the far end."""

import math
from functools import lru_cache
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.notation import significant, superscript
from ui import theme
from ui.plots.painting import draw_text, shortened, text_width

Ticks = list[tuple[float, str]]


@lru_cache(maxsize=64)
def round_ticks(low: float, high: float, most: float, whole: bool = False) -> Ticks:
    rough = (high - low) / max(most, 2.5)
    power = 10.0 ** math.floor(math.log10(rough))
    spacing = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    spacing = max(spacing, 1) if whole else spacing
    values = [n * spacing for n in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)]
    digits = max(2, math.ceil(math.log10(max(abs(low), abs(high)) / spacing + 1)))
    return [(value, _label(value, digits)) for value in values]


@lru_cache(maxsize=64)
def power_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis whose coordinate is the logarithm."""
    stride = math.ceil((high - low) / max(most, 1))
    powers = range(math.ceil(low / stride) * stride, math.floor(high) + 1, stride)
    is_short = low > -4 and high < 4
    return [(n, f"{10.0**n:g}" if is_short else f"10{superscript(n)}") for n in powers]


def _label(value: float, digits: int) -> str:
    for size, suffix in ((1e9, ""), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            scale = {"": 1, "M": 1e6, "k": 1e3}[suffix]
            return significant(value / scale, digits) + suffix
    return significant(value, digits)


class Axis(pg.AxisItem):
    """pyqtgraph lays it out and keeps its range; painting it here takes a tenth of the time."""

    def __init__(self, orientation: str) -> None:
        self.title = ""
        self.is_blank = False
        self.scale_kind = "linear"
        self.named_ticks: Ticks | None = None
        super().__init__(orientation)

    def configure(self, title: str, kind: str = "linear", ticks: Ticks | None = None) -> None:
        """`kind` is "linear", "whole" or "log"."""
        self.title, self.scale_kind, self.named_ticks = title, kind, ticks

    @property
    def content(self) -> object:
        return self.title, self.scale_kind, self.named_ticks, self.range

    def ticks(self) -> Ticks:
        if self.named_ticks is not None:
            return self.named_ticks
        size = self.size()
        upright = self.orientation == "left"
        most = size.height() / theme.look.px(36) if upright else size.width() / theme.look.px(52)
        low, high = self.range
        if self.scale_kind == "log":
            return power_ticks(low, high, most * 1.4)
        return round_ticks(low, high, most, whole=self.scale_kind == "whole")

    def boundingRect(self) -> QRectF:
        reach = theme.look.px(24)
        return QRectF(QPointF(), self.size()).adjusted(-reach, -reach, reach, reach)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.is_blank:
            return
        look, (low, high) = theme.look, self.range
        width, height = self.size().width(), self.size().height()
        shares = [((value - low) / (high - low), label) for value, label in self.ticks()]
        if self.orientation == "left":
            every = math.ceil(len(shares) * (look.small - 1) / max(height, 1))
            for share, label in shares[:: max(every, 1)]:
                place = QPointF(width - 5 - text_width(label) / 2, height * (1 - share))
                draw_text(painter, label, place, look.quiet)
            self._paint_upright_title(painter, height)
            return
        taken = -math.inf
        for share, label in shares:
            half = text_width(label) / 2
            centre = min(width * share, width + 3 - half)
            if centre - half > taken + 4:
                draw_text(painter, label, QPointF(centre, look.px(11)), look.quiet)
                taken = centre + half
        title = shortened(self.title, width)
        draw_text(painter, title, QPointF(width / 2, look.px(25)), look.quiet)

    def _paint_upright_title(self, painter: QPainter, height: float) -> None:
        painter.save()
        painter.translate(theme.look.px(7), height / 2)
        if text_width(self.title) > theme.look.px(15):
            painter.rotate(-90)
        draw_text(painter, shortened(self.title, height), QPointF(), theme.look.quiet)
        painter.restore()
