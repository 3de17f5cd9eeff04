"""Pens, text and colours, for what pyqtgraph does not draw: the diagram, legends and thumbnails."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from sandbox.analysis.pictures.shading import Shading
from sandbox.arrays import Array, Indexes
from ui import theme

Pixels = NDArray[np.uint32]
DASH, GAP = 4.0, 5.0


def pen(
    colour: str | QColor, width: float = 1.0, dashed: bool = False, is_cosmetic: bool = False
) -> QPen:
    """Square caps join wide segments up, and Qt draws them many times faster than round ones."""
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.SquareCap if width > 1 else Qt.PenCapStyle.FlatCap)
    made.setCosmetic(is_cosmetic)
    if dashed:
        made.setDashPattern([DASH / max(width, 1), GAP / max(width, 1)])
    return made


def draw_segments(painter: QPainter, segments: Array) -> None:
    """A row (x₁, y₁, x₂, y₂) each. Wide lines are much faster one by one than as one path."""
    if painter.pen().widthF() > 1:
        painter.drawLines([QLineF(*ends) for ends in segments.tolist()])
    elif len(segments):
        path = pg.arrayToQPath(*segments.reshape(-1, 2).T, "pairs", finiteCheck=False)
        painter.strokePath(path, painter.pen())


def text_box(text: str, centre: QPointF) -> QRectF:
    width, height = text_width(text), 1.2 * theme.look.small
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)


@lru_cache(maxsize=4096)
def _width(text: str, pixels: int) -> float:
    return _metrics(pixels).horizontalAdvance(text)


def text_width(text: str) -> float:
    return _width(text, theme.look.small)


def shortened(text: str, width: float) -> str:
    if text_width(text) <= width:
        return text
    return _metrics(theme.look.small).elidedText(text, Qt.TextElideMode.ElideRight, width)


def fitting(wordings: Sequence[str], width: float) -> str:
    """The first that fits; failing that, the last, shortened."""
    whole = (text for text in wordings if text_width(text) <= width)
    return next(whole, None) or shortened(wordings[-1], width)


def draw_text(painter: QPainter, text: str, centre: QPointF, colour: str) -> None:
    pixels = theme.look.small
    painter.setFont(theme.font(pixels))
    painter.setPen(_plain_pen(colour))
    left = centre.x() - _width(text, pixels) / 2
    painter.drawText(QPointF(left, round(centre.y() + _metrics(pixels).capHeight() / 2)), text)


def pill_box(text: str, centre: QPointF) -> QRectF:
    return text_box(text, centre).adjusted(-5, -1.5, 5, 1.5)


def draw_pill(painter: QPainter, text: str, centre: QPointF, outline: str | None = None) -> None:
    box = pill_box(text, centre)
    painter.setPen(QColor(outline or theme.look.border))
    painter.setBrush(QColor(theme.look.paper))
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    draw_text(painter, text, centre, theme.look.ink)


def signed_pixels(strength: Array, depth: float) -> Pixels:
    """Orange at −1, the paper's colour at 0, blue at 1. `depth` is how strong the ends are."""
    look = theme.look
    colours = _two_sided(look.paper, look.negative, look.positive, depth)
    return colours.take((strength * 127 + 127.5).astype(np.intp), mode="clip")


def shading_pixels(shading: Shading, depth: float) -> Pixels:
    if shading.classes is None:
        return signed_pixels(shading.strength, depth)
    return class_pixels(shading.strength, shading.classes, depth)


def class_pixels(strength: Array, classes: Indexes, depth: float) -> Pixels:
    """From the paper's colour at 0 to the class's at 1."""
    colours = tuple(map(theme.look.class_colour, range(int(classes.max()) + 1)))
    pixels: Pixels = scale(theme.look.paper, colours, depth)[
        classes, (strength * 127).astype(np.intp)
    ]
    return pixels


def to_image(pixels: Pixels) -> QImage:
    """`pixels` has its top row first."""
    pixels, (height, width) = np.ascontiguousarray(pixels), pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


@cache
def _two_sided(paper: str, negative: str, positive: str, depth: float) -> Pixels:
    down, up = scale(paper, (negative, positive), depth)
    return np.concatenate([down[:0:-1], up])


@cache
def scale(paper: str, colours: tuple[str, ...], depth: float) -> Pixels:
    """For each colour, 128 steps to it from the paper's."""
    start, *ends = (np.array(QColor(name).getRgb()) for name in (paper, *colours))
    steps = start + (np.array(ends) - start)[:, None] * np.linspace(0, depth, 128)[:, None]
    pixels: Pixels = (steps.round().astype(np.uint32) << [16, 8, 0, 24]).sum(axis=2).astype("u4")
    return pixels


@cache
def _plain_pen(colour: str) -> QPen:
    return QPen(QColor(colour))


@cache
def _metrics(pixels: int) -> QFontMetricsF:
    return QFontMetricsF(theme.font(pixels))
