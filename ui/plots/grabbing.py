"""Neurons' lines in a plot, to be dragged and turned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from sandbox.analysis.pictures.lines import NeuronLine
from sandbox.analysis.pictures.shading import NO_LINES, separated
from sandbox.arrays import Array
from sandbox.editing.weights import move_to
from sandbox.engine.places import Node
from ui import theme
from ui.control.controller import Controller
from ui.plots.markers import handle_marker
from ui.plots.marks import Lines, Markers, Stroke
from ui.plots.plot import Plot

# How far along a line its two handles sit.
HANDLES = np.array([[0.2], [0.8]])
HANDLE_RADIUS, LINE_REACH = 7, 5
TICK_SPACING, TICK_LENGTH = 34, 7


class Grip(NamedTuple):
    line: NeuronLine
    # Where the handles were, and which is held; None holds the line itself.
    handles: Array
    held: int | None
    start: Array


class NeuronLines:
    """Ticks stand on a line's positive side. The selected neuron's line has handles."""

    def __init__(
        self, controller: Controller, plot: Plot, always_with_handles: bool = False
    ) -> None:
        self.controller, self.plot = controller, plot
        self.lines: Sequence[NeuronLine] = ()
        self.has_handles, self._always_with_handles = True, always_with_handles
        self._grip: Grip | None = None
        self._held_at: Array | None = None
        self._strokes, self._handles = plot.add(Lines()), plot.add(Markers())
        self._handles.setZValue(2)
        plot.dragged.connect(self._drag)
        plot.drag.ended.connect(self._let_go)

    @property
    def is_held(self) -> bool:
        return self._grip is not None

    def handles(self, line: NeuronLine) -> Array | None:
        """In the plot's coordinates. While one is dragged, both stay where the mouse put them."""
        if self._grip and self._grip.line.node == line.node and self._held_at is not None:
            return self._held_at
        ends = line.chord(self.plot.box)
        return None if ends is None else ends[0] + HANDLES * (ends[1] - ends[0])

    def grip_at(self, pixel: QPointF, handles_only: bool = False) -> Grip | None:
        found, nearest, start = None, float(LINE_REACH), self.plot.to_data(pixel)
        for line in self.lines:
            if (handles := self.handles(line)) is None:
                continue
            first, second = (handles - start) / self.plot.pixel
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
            self.controller.hold(self.plot.drag)
            self.controller.set_view(selected=grip.line.node)
        return grip is not None

    def show(self, lines: Sequence[NeuronLine]) -> None:
        self.lines, look, hovered = lines, theme.look, self.controller.view.hovered
        lit = [line for line in lines if self._has_handles(line.node) or line.node == hovered]
        dim = self._with_ticks([line for line in lines if line not in lit], 0.5, 1 / look.weight)
        self._strokes.show_strokes(*dim, *self._with_ticks(lit, 1, 1))
        pairs = (self.handles(line) for line in lit if self._has_handles(line.node))
        places = np.array([pair for pair in pairs if pair is not None])
        self._handles.show_markers(places, (handle_marker(),), HANDLE_RADIUS * look.weight)

    def _with_ticks(self, lines: list[NeuronLine], opacity: float, width: float) -> list[Stroke]:
        if not lines:
            return []
        chords = [ends for line in lines if (ends := line.chord(self.plot.box)) is not None]
        look, pixel, ticks = theme.look, self.plot.pixel, [NO_LINES]
        for start, end in chords:
            length = float(np.hypot(*(run := (end - start) / pixel))) or 1.0
            shares = np.arange(TICK_SPACING / 2, length, TICK_SPACING) / length
            feet = start + shares[:, None] * (end - start)
            tips = feet + np.array([run[1], -run[0]]) / length * TICK_LENGTH * look.weight * pixel
            ticks.append(np.hstack([feet, tips, feet * np.nan]).reshape(-1, 2))
        return [
            Stroke(separated(chords), theme.tint(look.ink, opacity), width, dashed=True),
            Stroke(np.vstack(ticks), theme.tint(look.positive, opacity), 2 * width * opacity),
        ]

    def _has_handles(self, node: Node) -> bool:
        return self.has_handles and (self._always_with_handles or node == self.controller.view.node)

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
            self.show(self.lines)
