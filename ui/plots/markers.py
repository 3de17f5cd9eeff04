"""The markers of examples. Classes differ in shape as well as colour; held-out ones are hollow."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from sandbox.arrays import Array, Indexes
from ui import theme
from ui.plots.painting import draw_tiles, is_raster, signed_pixels

# Corners and turn, in half steps, of each class's polygon. No corners is a circle.
SHAPES = [(4, 1), (0, 0), (3, 0), (4, 0), (3, 1), (5, 0), (6, 0), (5, 1), (6, 1), (8, 1)]
# Regression targets are drawn in this many colours.
LEVELS = 15


class Marker(NamedTuple):
    fill: str
    outline: str
    shape: tuple[int, int] = (0, 0)
    size: float = 1.0
    line: float = 1.0


def class_marker(label: int, held_out: bool = False) -> Marker:
    look, shape = theme.look, SHAPES[label % len(SHAPES)]
    colour = look.class_colour(label)
    if held_out:
        return Marker(look.paper, colour, shape, size=0.85, line=1.4)
    return Marker(colour, look.paper, shape, line=0.8)


def level_marker(level: int, held_out: bool = False) -> Marker:
    strength = np.array([2 * level / (LEVELS - 1) - 1])
    colour = QColor.fromRgb(int(signed_pixels(strength, 1.0)[0])).name()
    return Marker(
        colour,
        theme.look.ink if held_out else theme.look.quiet,
        SHAPES[3 if held_out else 1],
        line=0.7,
    )


def wrong_marker(is_pale: bool = False) -> Marker:
    return Marker(
        "transparent", theme.look.quiet if is_pale else theme.look.ink, size=1.85, line=1.1
    )


def draw_marker(painter: QPainter, marker: Marker, centre: QPointF, radius: float) -> None:
    painter.setPen(QPen(QColor(marker.outline), marker.line * max(1, radius / 4.5)))
    painter.setBrush(QColor(marker.fill))
    radius *= marker.size
    corners, turn = marker.shape
    if not corners:
        painter.drawEllipse(centre, radius, radius)
        return
    # As much area as the circle has.
    reach = radius * math.sqrt(2 * math.pi / (corners * math.sin(2 * math.pi / corners)))
    angles = [math.pi * (2 * corner + turn) / corners for corner in range(corners)]
    points = [centre + QPointF(math.sin(angle), -math.cos(angle)) * reach for angle in angles]
    painter.drawPolygon(QPolygonF(points))


def draw_markers(
    painter: QPainter, markers: tuple[Marker, ...], which: Indexes, centres: Array, radius: float
) -> None:
    if not is_raster(painter):
        # A vector figure gets shapes, not stamps.
        for index, (x, y) in zip(which.tolist(), centres.tolist(), strict=True):
            draw_marker(painter, markers[index], QPointF(x, y), radius)
        return
    density = painter.deviceTransform().m11()
    sheet = _sheet(markers, radius, density)
    side = sheet.height()
    corners = np.column_stack([which * side, np.zeros(len(which))])
    # On whole pixels the stamps are copied, not resampled: sharper, and faster.
    snapped = np.round(centres * density) / density
    draw_tiles(painter, sheet, snapped, corners, side, side / density)


@cache
def _sheet(markers: tuple[Marker, ...], radius: float, density: float) -> QPixmap:
    side = 2 * math.ceil((radius * max(1.6, *(m.size for m in markers)) + 1.5) * density)
    sheet = QPixmap(side * len(markers), side)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(density, density)
        for index, marker in enumerate(markers):
            draw_marker(painter, marker, QPointF(index + 0.5, 0.5) * (side / density), radius)
    return sheet
