"""The markers of examples. Classes differ in shape as well as colour; held-out ones are hollow."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import (
    QBrush,
    QColor,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
)

from ui import theme
from ui.plots.painting import pen, signed_pixels

# Corners and turn, in half steps, of each class's polygon. No corners is a circle.
SHAPES = [(4, 1), (0, 0), (3, 0), (4, 0), (3, 1), (5, 0), (6, 0), (5, 1), (6, 1), (8, 1)]
# A circle with four arms. No symbol reaches further than this many radii from its centre.
SIGHT, REACH = (0, 1), 1.6
# Four arrows, for something that can be dragged.
ARROWS = (0, 2)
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


def wrong_marker() -> Marker:
    return Marker("transparent", theme.look.ink, size=1.85, line=1.1)


def handle_marker() -> Marker:
    return Marker(theme.look.ink, theme.look.paper, ARROWS, line=0.7)


@cache
def style(marker: Marker, radius: float) -> tuple[QPainterPath, float, QPen, QBrush]:
    """As a scatter plot takes it: a symbol in a unit box, that box's size, a pen and a brush."""
    outline = pen(marker.outline, marker.line * max(1, radius / 4.5), is_cosmetic=True)
    return (
        _symbol(marker.shape),
        REACH * 2 * radius * marker.size,
        outline,
        QBrush(QColor(marker.fill)),
    )


def draw_marker(painter: QPainter, marker: Marker, centre: QPointF, radius: float) -> None:
    symbol, size, outline, brush = style(marker, radius)
    (outline := QPen(outline)).setCosmetic(False)
    painter.setPen(outline)
    painter.setBrush(brush)
    painter.drawPath(QTransform(size, 0, 0, size, centre.x(), centre.y()).map(symbol))


@cache
def _symbol(shape: tuple[int, int]) -> QPainterPath:
    (corners, turn), radius, path = shape, 0.5 / REACH, QPainterPath()
    if corners:
        # As much area as the circle has.
        reach = radius * math.sqrt(2 * math.pi / (corners * math.sin(2 * math.pi / corners)))
        angles = (math.pi * (2 * corner + turn) / corners for corner in range(corners))
        path.addPolygon([QPointF(math.sin(angle), -math.cos(angle)) * reach for angle in angles])
        path.closeSubpath()
        return path
    if shape == ARROWS:
        arrow = [(-2, 2), (-2, 5.5), (-4.6, 5.5), (0, 10), (4.6, 5.5), (2, 5.5)]
        outline = (
            complex(*corner) / 20 * (-1j) ** quarter for quarter in range(4) for corner in arrow
        )
        path.addPolygon([QPointF(point.real, point.imag) for point in outline])
        path.closeSubpath()
        return path
    path.addEllipse(QPointF(), radius, radius)
    for arm in (
        (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)) if shape == SIGHT else ()
    ):
        path.moveTo(arm * radius)
        path.lineTo(arm * 0.5)
    return path
