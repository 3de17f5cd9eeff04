"""To the right of the output neurons: the class of each, and one example's probabilities."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from sandbox.analysis import names
from sandbox.analysis.pictures.diagram import DiagramData
from sandbox.engine.state import State
from sandbox.notation import percent
from ui import theme
from ui.editor.arrangement import Arrangement
from ui.plots import markers
from ui.plots.painting import draw_text, shortened, text_width

LINE, MARKER = 15, 13
# Of the diagram's width.
MOST_ROOM = 0.27


class ClassLabel(NamedTuple):
    label: int
    name: str
    box: QRectF
    chance: float | None = None
    # Under the name, or else behind it.
    bar: QRectF | None = None


def room_for_classes(state: State, width: float) -> float:
    px, classes = theme.look.px, range(min(len(state.data.classes), 30))
    widest = max((text_width(names.class_name(state, label)) for label in classes), default=0)
    return (
        min(max(widest + px(MARKER), text_width("100.0%")) + 8, MOST_ROOM * width) if classes else 0
    )


def class_labels(
    state: State, picture: DiagramData, arrangement: Arrangement, area: QRectF
) -> list[ClassLabel]:
    centres, line, chances = arrangement.centres[-1], theme.look.px(LINE), picture.chances
    if not state.data.classes:
        return []
    heights, pitch = dict(enumerate(centres[:, 1].tolist())), arrangement.pitches[-1]
    if len(centres) == 1:
        # A lone output is the probability of class 1, and the rest is that of class 0.
        apart = 0 if chances is None else 1.2 * line
        heights = {1: heights[0] - apart} | ({0: heights[0] + apart} if apart else {})
    elif pitch < 0.8 * line or centres[0, 0] != centres[-1, 0]:
        heights = {} if chances is None else {int(np.argmax(chances)): area.center().y()}
        pitch = area.height()
    left = float(centres[-1, 0]) + arrangement.side / 2 + 6
    width, labels = min(area.right() - left, room_for_classes(state, area.width()) - 6), []
    for label, y in heights.items():
        name = shortened(names.class_name(state, label), width - theme.look.px(MARKER))
        box = QRectF(left, y - line / 2, width, line)
        if chances is None:
            labels.append(ClassLabel(label, name, box))
        else:
            apart = line / 2 if pitch >= 2 * line + 2 else 0
            above, under = box.translated(0, -apart), box.translated(0, apart)
            labels.append(ClassLabel(label, name, above, float(chances[label]), under))
    return [each for each in labels if area.contains(each.box.center())]


def paint_class(painter: QPainter, shown: ClassLabel) -> None:
    look, box, bar = theme.look, shown.box, shown.bar
    if bar and shown.chance is not None and np.isfinite(shown.chance):
        painter.fillRect(bar, QColor(look.ground))
        filled = bar.adjusted(0, 0, (shown.chance - 1) * bar.width(), 0)
        painter.fillRect(filled, theme.tint(look.class_colour(shown.label), 0.5))
        # As one that is not certain never reads 100%, so its rival never reads 0%.
        figure = percent(max(shown.chance, 0.001) if shown.chance else 0)
        taken = look.px(MARKER) + text_width(shown.name) + 4 if bar == box else 0
        if taken + text_width(figure) <= bar.width():
            centre = QPointF(bar.right() - text_width(figure) / 2 - 1, bar.center().y())
            draw_text(painter, figure, centre, look.ink)
    start = QPointF(box.left(), box.center().y())
    marker = markers.class_marker(shown.label)
    markers.draw_marker(painter, marker, start + QPointF(look.px(5), 0), look.px(4))
    centre = start + QPointF(look.px(MARKER) + text_width(shown.name) / 2, 0)
    draw_text(painter, shown.name, centre, look.ink)
