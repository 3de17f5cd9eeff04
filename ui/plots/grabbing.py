"""Neurons' lines in a plot, to be dragged and turned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from sandbox.analysis.pictures.lines import NeuronLine
from sandbox.arrays import Array
from sandbox.editing.weights import move_to
from sandbox.engine.places import Node
from ui import theme
from ui.control.controller import Controller
from ui.plots import painting
from ui.plots.plot import Mark, Plot

# How far along a line its two handles sit.
HANDLES = np.array([[0.2], [0.8]])
HANDLE_RADIUS, LINE_REACH = 6.5, 5
TICK_SPACING, TICK_LENGTH = 34, 7


class Grip(NamedTuple):
    line: NeuronLine
    # Where the handles were, and which is held; None holds the line itself.
    handles: Array
    held: int | None
    start: Array


class NeuronLines(Mark):
    """Ticks stand on a line's positive side. The selected neuron's line has handles."""

    def __init__(
        self, controller: Controller, plot: Plot, always_with_handles: bool = False
    ) -> None:
        self.controller, self.plot = controller, plot
        self.lines: Sequence[NeuronLine] = ()
        self._always_with_handles = always_with_handles
        self._grip: Grip | None = None
        self._held_at: Array | None = None
        plot.dragged.connect(self._drag)
        plot.released.connect(self._let_go)

    @property
    def is_held(self) -> bool:
        return self._grip is not None

    def handles(self, line: NeuronLine) -> Array | None:
        """In the plot's coordinates. While one is dragged, both stay where the hand has them."""
        if self._grip and self._grip.line.node == line.node and self._held_at is not None:
            return self._held_at
        ends = line.chord(self.plot.box)
        return None if ends is None else ends[0] + HANDLES * (ends[1] - ends[0])

    def grip_at(self, pixel: QPointF, handles_only: bool = False) -> Grip | None:
        mouse, nearest = np.array([pixel.x(), pixel.y()]), float(LINE_REACH)
        found, start = None, self.plot.to_data(pixel)
        for line in self.lines:
            if (handles := self.handles(line)) is None:
                continue
            first, second = self.plot.to_pixels(handles) - mouse
            if self._has_handles(line.node):
                for held, offset in enumerate((first, second)):
                    if np.hypot(*offset) <= HANDLE_RADIUS * theme.look.weight + 3:
                        return Grip(line, handles, held, start)
            area = abs(first[0] * second[1] - first[1] * second[0])
            distance = area / (np.hypot(*(second - first)) or 1e-9)
            if distance <= nearest and not handles_only:
                found, nearest = Grip(line, handles, None, start), distance
        return found

    def take(self, grip: Grip | None) -> bool:
        if grip:
            self._grip = grip
            self.controller.begin_gesture()
            self.controller.set_view(selected=grip.line.node)
        return grip is not None

    def paint(self, painter: QPainter, plot: Plot) -> None:
        hovered = self.controller.view.hovered
        lit = [line for line in self.lines if self._has_handles(line.node) or line.node == hovered]
        self._paint_lines(painter, [line for line in self.lines if line not in lit], 0.5, 1)
        self._paint_lines(painter, lit, 1, theme.look.weight)
        painter.setPen(painting.pen(theme.look.ink, 2))
        painter.setBrush(QColor(theme.look.paper))
        for line in lit:
            if self._has_handles(line.node) and (handles := self.handles(line)) is not None:
                for x, y in handles.tolist():
                    painter.drawEllipse(
                        plot.to_point(x, y), *[HANDLE_RADIUS * theme.look.weight] * 2
                    )

    def _paint_lines(
        self, painter: QPainter, lines: list[NeuronLine], opacity: float, width: float
    ) -> None:
        chords = [ends.ravel() for line in lines if (ends := line.chord(self.plot.box)) is not None]
        if not chords:
            return
        look, segments, ticks = theme.look, self.plot.to_pixels(np.array(chords)), []
        for x1, y1, x2, y2 in segments.tolist():
            start, run = complex(x1, y1), complex(x2 - x1, y2 - y1)
            along = run / (abs(run) or 1)
            for distance in range(TICK_SPACING // 2, int(abs(run)), TICK_SPACING):
                foot = start + distance * along
                ticks.append((foot, foot - 1j * along * TICK_LENGTH * look.weight))
        dashes = painting.pen(theme.tint(look.ink, opacity), width)
        dashes.setDashPattern([4, 5])
        painter.setPen(dashes)
        painting.draw_segments(painter, segments)
        painter.setPen(painting.pen(theme.tint(look.positive, opacity), 2 * width * opacity))
        painting.draw_segments(painter, np.array(ticks, complex).view(float))

    def _has_handles(self, node: Node) -> bool:
        if self.plot.is_figure:
            return False
        return self._always_with_handles or node == self.controller.view.node

    def _drag(self, pixel: QPointF) -> None:
        if not (grip := self._grip):
            return
        moved = self.plot.to_data(pixel) - grip.start
        line = grip.line.shifted(moved)
        if grip.held is not None:
            self._held_at = handles = grip.handles.copy()
            handles[grip.held] += moved
            line = grip.line.through(*handles)
        self.controller.edit(
            "move a neuron's line",
            lambda state: move_to(state, line.parameters(state.network)),
        )

    def _let_go(self) -> None:
        if self._grip:
            self._grip = self._held_at = None
            self.controller.end_gesture()
            self.plot.refresh()
