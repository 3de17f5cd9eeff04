"""Arrays onto a QPainter, many items to a call."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen, QPixmap

from sandbox.analysis.pictures.shading import Shading
from sandbox.arrays import Array
from ui import theme

Pixels = NDArray[np.uint32]
DASH, DASH_PERIOD = 5.0, 9.0

_lines = PrimitiveArray(QLineF, 4)
_fragments = PrimitiveArray(QPainter.PixmapFragment, 10)


def pen(colour: str | QColor, width: float = 1.0) -> QPen:
    """Square caps join wide segments up, and Qt draws them many times faster than round ones."""
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.SquareCap if width > 1 else Qt.PenCapStyle.FlatCap)
    return made


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def draw_segments(painter: QPainter, segments: Array) -> None:
    if len(segments):
        _lines.resize(len(segments))
        _lines.ndarray()[...] = segments
        painter.drawLines(*_lines.drawargs())


def dashed(segments: Array) -> Array:
    """Dashes that run on from one segment to the next, as Qt's own do not."""
    lengths = np.hypot(*(segments[:, 2:] - segments[:, :2]).T)
    ends = np.cumsum(lengths)
    starts = np.arange(0, min(lengths.sum(), 1e5), DASH_PERIOD)
    along = np.minimum(starts[:, None] + [0, DASH - 1], ends[-1:].sum())
    which = np.searchsorted(ends, along)
    back = ((ends[which] - along) / np.maximum(lengths[which], 1e-9))[..., None]
    dashes = (segments[which, 2:] * (1 - back) + segments[which, :2] * back).reshape(-1, 4)
    kept: Array = dashes[np.hypot(*(dashes[:, 2:] - dashes[:, :2]).T) <= DASH]
    return kept


def draw_tiles(
    painter: QPainter, sheet: QPixmap, centres: Array, corners: Array, side: int, size: float
) -> None:
    """Draw squares of a sheet, `side` pixels from each of `corners`, `size` wide at `centres`."""
    if not is_raster(painter):
        # The SVG writer would put the whole sheet in place of each square.
        for (x, y), (left, top) in zip(
            (centres - size / 2).tolist(), corners.astype(int).tolist(), strict=True
        ):
            painter.drawImage(QRectF(x, y, size, size), sheet.copy(left, top, side, side).toImage())
    elif len(centres):
        _fragments.resize(len(centres))
        fields = _fragments.ndarray()
        fields[:, :2], fields[:, 2:4] = centres, corners
        fields[:, 4:] = side, side, size / side, size / side, 0, 1
        first, count = _fragments.drawargs()
        painter.drawPixmapFragments(first, count, sheet)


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


def draw_text(painter: QPainter, text: str, centre: QPointF, colour: str) -> None:
    metrics = _metrics(theme.look.small)
    painter.setFont(theme.font(theme.look.small))
    painter.setPen(QColor(colour))
    left = centre.x() - text_width(text) / 2
    painter.drawText(QPointF(left, round(centre.y() + metrics.capHeight() / 2)), text)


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
    colours = tuple(map(theme.look.class_colour, range(int(shading.classes.max()) + 1)))
    level = (shading.strength * 127).astype(np.intp)
    pixels: Pixels = _scale(theme.look.paper, colours, depth)[shading.classes, level]
    return pixels


def to_image(pixels: Pixels, is_opaque: bool = True) -> QImage:
    """`pixels` has its top row first."""
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape
    kind = QImage.Format.Format_RGB32 if is_opaque else QImage.Format.Format_ARGB32_Premultiplied
    return QImage(pixels.data, width, height, kind).copy()


@cache
def _two_sided(paper: str, negative: str, positive: str, depth: float) -> Pixels:
    scale = _scale(paper, (negative, positive), depth)
    return np.concatenate([scale[0, :0:-1], scale[1]])


@cache
def _scale(paper: str, colours: tuple[str, ...], depth: float) -> Pixels:
    """For each colour, 128 steps to it from the paper's."""
    start, *ends = (np.array(QColor(name).getRgb()) for name in (paper, *colours))
    steps = start + (np.array(ends) - start)[:, None] * np.linspace(0, depth, 128)[:, None]
    pixels: Pixels = (steps.round().astype(np.uint32) << [16, 8, 0, 24]).sum(axis=2).astype("u4")
    return pixels


@cache
def _metrics(pixels: int) -> QFontMetricsF:
    return QFontMetricsF(theme.font(pixels))
