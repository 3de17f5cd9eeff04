"""An example drawn as itself: a picture, or its letters."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from sandbox.arrays import Array, Indexes
from sandbox.data.dataset import Dataset
from ui import theme
from ui.plots import painting
from ui.plots.marks import FillsView

Glyph = Array | str
# With more classes than there are colours, a colour would mislead.
MOST_COLOURED = 10
# So many are drawn larger, and all of them.
FEW = 60


def glyph_of(data: Dataset, x: Array) -> Glyph:
    assert data.kind
    return data.kind.glyph(x, data.classes)


def class_colour(data: Dataset, label: int) -> str:
    return (
        theme.look.class_colour(label) if 0 < len(data.classes) <= MOST_COLOURED else theme.look.ink
    )


def ink_image(picture: Array, colour: str) -> QImage:
    """Clear where there is no ink."""
    levels = (np.clip(np.nan_to_num(picture), 0, 1) * 255).astype(np.intp)
    return painting.to_image(_inks(colour).take(levels))


@cache
def _inks(colour: str) -> painting.Pixels:
    channels = (np.linspace(0, 1, 256)[:, None] * np.array(QColor(colour).getRgb())).astype(
        np.uint32
    )
    pixels: painting.Pixels = (channels << [16, 8, 0, 24]).sum(axis=1).astype(np.uint32)
    return pixels


def fitted(box: QRectF, shape: tuple[int, ...]) -> QRectF:
    """The largest box with the proportions of so many rows and columns, in the middle of `box`."""
    cell = min(box.height() / shape[0], box.width() / shape[1])
    (inner := QRectF(0, 0, cell * shape[1], cell * shape[0])).moveCenter(box.center())
    return inner


def paint_frame(painter: QPainter, box: QRectF, colour: str = "", width: float = 1) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(painting.pen(colour or theme.look.border, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 3, 3)


def paint_glyph(painter: QPainter, box: QRectF, glyph: Glyph, colour: str = "") -> None:
    """Large pictures show their pixels."""
    colour = colour or theme.look.ink
    if isinstance(glyph, str):
        size = min(0.6 * box.height(), 1.4 * box.width() / max(len(glyph), 2))
        painter.setFont(theme.font(max(round(size), 6), bold=True))
        painter.setPen(QColor(colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, glyph)
    else:
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, box.height() < 2 * len(glyph)
        )
        painter.drawImage(fitted(box, glyph.shape), ink_image(glyph, colour))


def paint_signed(painter: QPainter, box: QRectF, strength: Array) -> None:
    """A number for each input, from −1 to 1."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(box, painting.to_image(painting.signed_pixels(strength, 1.0)))


class Glyphs(FillsView, pg.GraphicsObject):
    """Examples at their places in a plot, in their classes' colours."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[int] = ()
        self._places: Array = np.empty((0, 2))
        self._sprites: dict[int, QPixmap] = {}
        self._made_for: object = None
        self._crowding = 1.0
        self._data: Dataset | None = None

    def show_rows(self, data: Dataset, rows: Indexes, places: Array) -> None:
        if (data, theme.look) != self._made_for:
            self._made_for, self._sprites = (data, theme.look), {}
        self._data, self.rows, self._places = data, rows.tolist(), places
        # Coloured ones can still be told apart where they overlap.
        self._crowding = 0.4 if 0 < len(data.classes) <= MOST_COLOURED else 0.7
        if len(data) and isinstance(glyph_of(data, data.x[0]), str):
            self._crowding = 1.1
        self.update()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        if not self.rows:
            return
        to_pixels = self.sceneTransform()
        painter.setTransform(to_pixels.inverted()[0] * painter.transform())
        scaled = self._places * (to_pixels.m11(), to_pixels.m22()) + (
            to_pixels.dx(),
            to_pixels.dy(),
        )
        size = (
            self._sprites.get(self.rows[0]) or self._sprite(self.rows[0])
        ).deviceIndependentSize()
        centres, chosen = np.clip(scaled, -9999, 9999), np.arange(len(self.rows))
        if len(chosen) > FEW:
            # A heap of them cannot be read, so most of a heap are only dots.
            painter.setPen(painting.pen(theme.look.faint, 2))
            painter.drawPoints([QPointF(*each) for each in centres.tolist()])
            chosen = _apart(centres / size.toTuple() / self._crowding)
        corners = np.round(centres[chosen] - np.divide(size.toTuple(), 2)).astype(int).tolist()
        for at, (x, y) in zip(chosen.tolist(), corners, strict=True):
            painter.drawPixmap(
                x, y, self._sprites.get(self.rows[at]) or self._sprite(self.rows[at])
            )

    def _sprite(self, row: int) -> QPixmap:
        data = self._data
        assert data is not None
        glyph, ratio = glyph_of(data, data.x[row]), self.getViewWidget().devicePixelRatioF()
        side = theme.look.px(20 if len(self.rows) > FEW else 30)
        box = QRectF(
            0, 0, side * (0.45 * max(len(glyph), 2) if isinstance(glyph, str) else 1), side
        )
        sprite = self._sprites[row] = QPixmap((box.size() * ratio).toSize())
        sprite.setDevicePixelRatio(ratio)
        sprite.fill(Qt.GlobalColor.transparent)
        with QPainter(sprite) as painter:
            paint_glyph(painter, box, glyph, class_colour(data, int(data.labels[row])))
        return sprite


def _apart(places: Array) -> Indexes:
    """The first in each square of side 1, unless it is as close as that to an earlier one."""
    firsts = np.sort(np.unique(np.floor(places) @ (1, 1e5), return_index=True)[1])
    across, down = (np.abs(own[:, None] - own) < 1 for own in places[firsts].T.astype(np.float32))
    is_close, kept = across & down, np.ones(len(firsts), bool)
    for at in range(len(firsts)):
        if kept[at]:
            kept[at + 1 :] &= ~is_close[at, at + 1 :]
    return firsts[kept]
