"""One frame of the diagram: what is where, and how it is painted."""

from collections.abc import Collection
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from sandbox.analysis.diagnosis.health import Health
from sandbox.analysis.pictures.diagram import DiagramData
from sandbox.arrays import Indexes
from sandbox.engine.places import Edge, Node
from sandbox.engine.state import State
from sandbox.workspace.view import ViewState
from ui import theme
from ui.editor import headings as heads
from ui.editor.arrangement import Arrangement
from ui.editor.dropped import paint_dropped
from ui.editor.edges import MOST_DRAWN, Edges
from ui.editor.labels import edge_labels, node_labels
from ui.editor.outputs import class_labels, paint_class
from ui.plots import markers, painting

Target = heads.Heading | Node | Edge
ROUNDING = 0.19
HINTS = {
    "weights": "Drag a number to change it. Double-click one to type it.",
    "gradients": "Each edge shows ∂loss/∂weight. That is over all training rows.",
    "values": "One input, sent through. Click the decision region or the table for another.",
}


class Drawing:
    def __init__(
        self,
        state: State,
        picture: DiagramData,
        health: Health,
        arrangement: Arrangement,
        view: ViewState,
        area: QRectF,
        hidden: Collection[str],
    ) -> None:
        self.state, self.picture, self.arrangement = state, picture, arrangement
        self.view = view = view.within(state)
        self.area, self.health = area, health
        network, body = state.network, area.adjusted(0, theme.look.px(heads.HEIGHT - 6), 0, 0)
        self.body = body
        is_relative = picture.mode == "gradients"
        self.edges = Edges(network, picture.numbers, arrangement, view.selected, is_relative)
        self.headings = heads.offered_headings(network, arrangement, area.width(), hidden)
        self.classes = class_labels(state, picture, arrangement, body)
        self.labels = list(node_labels(state, picture, arrangement, body, view.node))
        taken = [*(label.box for label in self.labels), *arrangement.column_boxes]
        taken += [each.box for each in self.classes]
        self.labels += edge_labels(self.edges, picture.mode, view.selected, body, taken)

    @property
    def hint(self) -> str:
        if (row := self.picture.dropped_for) is not None:
            return f"Empty neurons are dropped. That is for row {row + 1:,}, in the next step."
        if self.edges.total > MOST_DRAWN:
            return (
                f"The strongest {self.edges.drawn:,} of {self.edges.total:,} edges. Scroll to zoom."
            )
        if self.picture.mode == "weights" and self.state.network.locked.all():
            return "Every number is locked."
        return HINTS[self.picture.mode]

    def number_at(self, point: QPointF) -> Edge | None:
        return next((label.edge for label in self.labels if label.box.contains(point)), None)

    def target_at(self, point: QPointF) -> Target | None:
        if heading := heads.heading_at(self.headings, point):
            return heading
        if not self.body.contains(point):
            return None
        return self.number_at(point) or self.arrangement.node_at(point) or self.edges.at(point)

    def paint(
        self,
        painter: QPainter,
        hovered: Target | None,
        with_buttons: bool = True,
        pulse: float = 1,
        is_moving: bool = False,
    ) -> None:
        look = theme.look
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.save()
        painter.setClipRect(self.body, Qt.ClipOperation.IntersectClip)
        self._paint_stage(painter)
        self.edges.paint(painter, is_moving)
        self._paint_pulses(painter, pulse)
        self._paint_neurons(painter)
        paint_dropped(painter, map(self.arrangement.box, self.picture.dropped))
        self._paint_rings(painter)
        for label in self.labels:
            is_live = label.edge is not None and label.edge in (hovered, self.view.selected)
            if label.is_pill:
                painting.draw_pill(
                    painter, label.text, label.box.center(), look.ink if is_live else None
                )
            else:
                colour = look.accent if is_live else look.quiet
                painting.draw_text(painter, label.text, label.box.center(), colour)
        for each in self.classes:
            paint_class(painter, each)
        painter.restore()
        heads.paint_headings(painter, self.headings, hovered, with_buttons)

    def _paint_stage(self, painter: QPainter) -> None:
        """A band behind the layer that the walk-through has reached."""
        if (stage := self.picture.stage) and not stage.is_everywhere:
            band = self.arrangement.column_boxes[stage.layer + 1]
            spread = 7 + min(14, self.arrangement.side / 3)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.look.wash))
            painter.drawRoundedRect(
                band.adjusted(-spread, -spread, spread, spread + 10) & self.body, 10, 10
            )

    def _paint_pulses(self, painter: QPainter, pulse: float) -> None:
        """Dots that run along the edges in use, forward or back. `pulse` goes from 0 to 1."""
        stage = self.picture.stage
        if stage and stage.edge_layer is not None and pulse < 1:
            bundle = self.edges.all if self.edges.is_curved else self.edges.near
            lines = bundle.segments[bundle.places[:, 0] == stage.edge_layer]
            places = self.edges.along(lines, np.array([1 - pulse if stage.is_backward else pulse]))
            dot = markers.Marker(theme.look.ink, theme.look.paper)
            for x, y in places[:, 0].tolist():
                markers.draw_marker(painter, dot, QPointF(x, y), 4.5 * theme.look.weight)

    def _paint_neurons(self, painter: QPainter) -> None:
        pictures, size = self.picture.pictures[:, ::-1], self.arrangement.side
        if pictures.shape[1] == 1:
            # One colour, but with enough pixels for round corners.
            pictures = np.broadcast_to(pictures, (len(pictures), *[min(round(size), 48)] * 2))
        count, side, _ = pictures.shape
        pixels = np.ascontiguousarray(painting.signed_pixels(pictures, 0.88))
        if self.state.data.classes and (outputs := len(self.state.network.outputs)) > 1:
            pixels[-outputs:] = painting.class_pixels(
                (pictures[-outputs:] + 1) / 2, np.arange(outputs)[:, None, None], 0.88
            )
        is_framed = count <= 40 or size > 2 * side
        if not is_framed:
            pixels.reshape(count, -1)[:, _frame(side)[0]] = QColor(theme.look.faint).rgba()
        pixels.reshape(count, -1)[:, _frame(side)[1]] = 0
        corners = (np.concatenate(self.arrangement.centres) - size / 2).tolist()
        boxes = [QRectF(x, y, size, size) for x, y in corners]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, side != size)
        strip = painting.to_image(pixels.reshape(-1, side))
        for at, box in enumerate(boxes):
            if self.area.intersects(box):
                # Cut out first, for an SVG would show the whole strip in each box.
                painter.drawImage(box, strip.copy(0, at * side, side, side))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_framed:
            painter.setPen(QPen(QColor(theme.look.faint), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for box in filter(self.area.intersects, boxes):
                painter.drawRoundedRect(box, ROUNDING * size, ROUNDING * size)

    def _paint_rings(self, painter: QPainter) -> None:
        look, health, side = theme.look, self.health, self.arrangement.side
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # A dead neuron is crossed out, and a saturated one has a dotted frame. In a network that
        # has every row right, neither is a cause for alarm.
        saturated, cross = ((), look.quiet) if health.is_right else (health.saturated, look.alert)
        if centres := [self.arrangement.centres[layer + 1][unit] for layer, unit in health.dead]:
            arms = np.array([[-1, -1, 1, 1], [-1, 1, 1, -1]]) * side / 4
            painter.setPen(painting.pen(cross, max(1, side / 20)))
            painting.draw_segments(painter, (np.tile(centres, 2)[:, None] + arms).reshape(-1, 4))
        rings = [
            *((node, look.alert, 1.6, Qt.PenStyle.DotLine) for node in saturated),
            (self.view.hovered, look.accent, 2, Qt.PenStyle.SolidLine),
            (self.view.node, look.ink, 2.6, Qt.PenStyle.SolidLine),
        ]
        for ringed, colour, width, style in rings:
            if ringed:
                painter.setPen(QPen(QColor(colour), min(width * look.weight, side / 6), style))
                box = self.arrangement.box(ringed)
                painter.drawRoundedRect(box, ROUNDING * side, ROUNDING * side)


@cache
def _frame(side: int) -> tuple[Indexes, Indexes]:
    """The pixels on the rim of a rounded square, or beyond it; and those beyond."""
    radius = ROUNDING * side
    beyond = np.maximum(np.abs(np.arange(side) + 0.5 - side / 2) - (side / 2 - radius), 0)
    distance = np.hypot(beyond[:, None], beyond)
    return np.flatnonzero(distance > radius - 1), np.flatnonzero(distance > radius)
