"""One frame of the diagram for pictures or letters. First-layer neurons are their weights."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from sandbox.analysis.diagnosis.health import Health
from sandbox.analysis.pictures.diagram import DiagramData
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.notation import fixed
from sandbox.workspace.view import ViewState
from ui import theme
from ui.editor import headings as heads
from ui.editor.drawing import Target
from ui.editor.dropped import paint_dropped
from ui.editor.labels import Label
from ui.editor.sheet_arrangement import BAR_ROOM, SheetArrangement
from ui.plots import painting
from ui.plots.glyphs import class_colour, glyph_of, paint_frame, paint_glyph

# Into each layer after the first.
LINES, LEVELS = 26, 4
# A tile whose numbers are all below this share of its layer's largest looks pale.
PALE = 0.1
TILES_SHOW = {"weights": "weights", "gradients": "gradients", "values": "weights × inputs"}


def room_for_names(state: State, width: float) -> float:
    """To the right of the outputs: each one's name, unless it fits inside, and its probability."""
    if not (classes := state.data.classes):
        return 2
    names = max(map(painting.text_width, classes[:30])) + 5
    return min(names + painting.text_width("0.00") + 8, 0.25 * width)


class SheetDrawing:
    def __init__(
        self,
        state: State,
        picture: DiagramData,
        health: Health,
        arrangement: SheetArrangement,
        view: ViewState,
        area: QRectF,
        hidden: Collection[str],
    ) -> None:
        self.state, self.picture, self.arrangement = state, picture, arrangement
        self.view, self.area, self.health = view.within(state), area, health
        self.body = area.adjusted(0, theme.look.px(heads.HEIGHT - 6), 0, 0)
        self.headings = heads.offered_headings(state.network, arrangement, area.width(), hidden)
        unknown = [np.full(width, np.nan) for width in state.network.widths]
        self._values = [np.nan_to_num(clip_for_drawing(own)) for own in picture.values or unknown]
        self._carries = picture.mode == "weights" and not picture.stage
        self.labels = self._output_labels()

    @property
    def hint(self) -> str:
        shown = (
            "contributions" if self._carries or self.picture.mode == "values" else self.picture.mode
        )
        lines = f" Lines show the {LINES} largest {shown} into each layer." * (
            self.state.network.hidden_depth > 0
        )
        return f"Tiles are the first layer’s {TILES_SHOW[self.picture.mode]}.{lines}"

    def number_at(self, _point: QPointF) -> Edge | None:
        return None

    def target_at(self, point: QPointF) -> Target | None:
        node = self.arrangement.node_at(point) if self.body.contains(point) else None
        return heads.heading_at(self.headings, point) or node

    def paint(
        self,
        painter: QPainter,
        hovered: Target | None,
        with_buttons: bool = True,
        pulse: float = 1,
        is_moving: bool = False,
    ) -> None:
        network, look, last = self.state.network, theme.look, self.arrangement.reconstruction
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.save()
        painter.setClipRect(self.body, Qt.ClipOperation.IntersectClip)
        later = range(1, len(network.layers) - bool(last))
        self._paint_example(painter, self.arrangement.example, 0, self._values[0])
        if last:
            self._paint_example(painter, last, later.stop - 1, self._values[-1])
        for layer in later:
            self._paint_lines(painter, layer)
        self._paint_tiles(painter)
        for layer in later:
            self._paint_neurons(painter, layer)
        paint_dropped(painter, map(self.arrangement.box, self.picture.dropped))
        for node, colour in ((self.view.hovered, look.accent), (self.view.node, look.ink)):
            if node and node.layer >= 0:
                paint_frame(painter, self.arrangement.box(node), colour, 2.2 * look.weight)
        for label in self.labels:
            painting.draw_text(
                painter, label.text, label.box.center(), look.ink if label.is_pill else look.quiet
            )
        painter.restore()
        heads.paint_headings(painter, self.headings, hovered, with_buttons)

    def _paint_example(self, painter: QPainter, box: QRectF, layer: int, x: Array) -> None:
        """With a fan that stands for all the edges between it and a layer."""
        boxes = [self.arrangement.box(Node(layer, unit)) for unit in (0, -1)]
        heights = self.arrangement.centres[layer + 1][:, 1]
        is_input = box.left() < boxes[0].left()
        near, far = (
            (box.right(), boxes[0].left() - BAR_ROOM)
            if is_input
            else (box.left(), boxes[1].right())
        )
        reach = boxes[0].height() / 2
        corners = (
            (near, box.top()),
            (far, heights.min() - reach),
            (far, heights.max() + reach),
            (near, box.bottom()),
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.look.ground))
        painter.drawPolygon([QPointF(*corner) for corner in corners])
        if scale := self.state.network.encoding.inputs if is_input else None:
            x = x * scale.spread + scale.shift
        if self.picture.values and not (self.picture.stage and self.picture.stage.is_backward):
            paint_glyph(painter, box.adjusted(2, 2, -2, -2), glyph_of(self.state.data, x))
        paint_frame(painter, box, theme.look.faint)

    def _paint_lines(self, painter: QPainter, layer: int) -> None:
        numbers = clip_for_drawing(self.picture.numbers[layer][:BIAS])
        flat = (numbers * self._values[layer][:, None] if self._carries else numbers).ravel()
        sizes, look, places = np.abs(flat), theme.look, self.arrangement
        strongest = (
            np.argpartition(sizes, -LINES)[-LINES:] if len(flat) > LINES else np.arange(len(flat))
        )
        strongest = strongest[sizes[strongest] > 0]
        sources, units = np.divmod(strongest, numbers.shape[1])
        starts = places.centres[layer][sources] + (places.box(Node(layer - 1, 0)).width() / 2, 0)
        segments = np.hstack([starts, places.centres[layer + 1][units] - (places.side / 2, 0)])
        # A pen for each of a few strengths, with its sign.
        levels = np.ceil(LEVELS * sizes[strongest] / sizes.max()) * np.sign(flat[strongest])
        for level in np.unique(levels).tolist():
            share = abs(level) / LEVELS
            colour = theme.tint(look.sign_colour(level), 0.2 + 0.7 * share)
            painter.setPen(painting.pen(colour, (1 if share < 0.6 else 2.4 * share) * look.weight))
            painting.draw_segments(painter, segments[levels == level])

    def _paint_tiles(self, painter: QPainter) -> None:
        data, look = self.state.data, theme.look
        assert data.kind
        rows, columns = data.kind.sheet(data.inputs)
        numbers = clip_for_drawing(self.picture.numbers[0][:BIAS]).T.astype(np.float32, order="C")
        largest = np.abs(numbers).max(axis=1, keepdims=True)
        strengths = numbers / np.maximum(largest, max(PALE * largest.max(), 1e-30))
        strip = painting.to_image(painting.signed_pixels(strengths.reshape(-1, columns), 1.0))
        boxes = [self.arrangement.box(node) for node in self.state.network.nodes(0)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, boxes[0].width() < columns)
        for unit, (box, share) in enumerate(zip(boxes, self._shares(0), strict=True)):
            if self.area.intersects(box):
                painter.drawImage(box, strip.copy(0, unit * rows, columns, rows))
                bar = QRectF(box.left() - BAR_ROOM + 2, box.bottom(), 3, -abs(share) * box.height())
                painter.fillRect(
                    bar.normalized(), QColor(look.negative if share < 0 else look.gradient)
                )
        painter.setPen(QColor(look.border))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects(boxes)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_neurons(self, painter: QPainter, layer: int) -> None:
        look, data = theme.look, self.state.data
        is_output = layer == self.state.network.hidden_depth and bool(data.classes)
        names = data.classes[-len(self._values[-1]) :] if is_output else ()
        has_names = _are_short(names) and self.arrangement.side >= look.small
        for unit, share in enumerate(self._shares(layer)):
            box, colour = (
                self.arrangement.box(Node(layer, unit)),
                look.negative if share < 0 else look.gradient,
            )
            if is_output:
                colour = class_colour(data, unit + len(data.classes) - len(names))
            painter.setPen(painting.pen(colour if is_output and colour != look.ink else look.faint))
            painter.setBrush(_mixed(look.paper, colour, abs(share)))
            painter.drawEllipse(box)
            if is_output and has_names:
                painting.draw_text(
                    painter,
                    names[unit],
                    box.center(),
                    look.paper if abs(share) > 0.55 else look.ink,
                )

    def _shares(self, layer: int) -> list[float]:
        """Each neuron's value against 1, if it has that limit, or else against the largest."""
        values = self._values[layer + 1]
        is_bounded = (
            self.state.network.layers[layer][0].function.high == 1 and not self.picture.stage
        )
        shares: list[float] = np.clip(
            values / (1 if is_bounded else np.abs(values).max() or 1), -1, 1
        ).tolist()
        return shares

    def _output_labels(self) -> list[Label]:
        """Beside each output; or, where they stand too close for that, for the winner alone."""
        data, arrangement, values = self.state.data, self.arrangement, self._values[-1]
        if not data.classes:
            return []
        names, centres = data.classes[-len(values) :], arrangement.centres[-1]
        right = (
            max(
                arrangement.box(Node(len(arrangement.centres) - 2, unit)).right()
                for unit in (0, -1)
            )
            + 4
        )
        is_one_lane = centres[0, 0] == centres[-1, 0]
        is_roomy = is_one_lane and arrangement.pitches[-1] >= 1.1 * theme.look.small
        # Beside several lanes, a bare number would seem to be the last lane's.
        is_named = is_one_lane and _are_short(names) and arrangement.side >= theme.look.small
        is_known, best, labels = self.picture.chances is not None, int(values.argmax()), []
        if not self.state.network.hidden_depth:
            return [self._on_tile(unit, name, unit == best) for unit, name in enumerate(names)]
        for unit in range(len(values)) if is_roomy else [best] * is_known:
            figure = f" {fixed(_short_of_one(values[unit]))}" * is_known
            room = self.area.right() - right - painting.text_width(figure)
            text = (("" if is_named else painting.shortened(names[unit], room)) + figure).strip()
            centre = QPointF(right + painting.text_width(text) / 2, centres[unit, 1])
            labels.append(Label(text, painting.text_box(text, centre), unit == best))
        return [label for label in labels if label.text]

    def _on_tile(self, unit: int, name: str, is_best: bool) -> Label:
        box = self.arrangement.box(Node(0, unit))
        text = painting.shortened(name, box.width() - 4)
        centre = box.topLeft() + QPointF(painting.text_width(text) / 2 + 3, theme.look.px(9))
        return Label(text, painting.text_box(text, centre), is_best)


def _are_short(names: Collection[str]) -> bool:
    return all(len(name) == 1 for name in names)


def _short_of_one(chance: float) -> float:
    """Only certainty reads 1.00."""
    return min(chance, 0.99) if chance < 1 else chance


def _mixed(paper: str, colour: str, share: float) -> QColor:
    return QColor.fromRgb(int(painting.scale(paper, (colour,), 1.0)[0, round(127 * share)]))
