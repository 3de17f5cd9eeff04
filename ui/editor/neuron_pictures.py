"""For pictures and letters: a neuron's weights to paint on, and what excites it most."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from sandbox.analysis import names
from sandbox.analysis.neuron import CloseUp
from sandbox.arrays import Mask, clip_for_drawing
from sandbox.editing.weights import set_weights
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.notation import significant
from ui.control.controller import Controller
from ui.plots.gallery import Gallery
from ui.plots.glyphs import fitted, paint_frame, paint_signed
from ui.widgets.controls import Tabs, small_button
from ui.widgets.drag import Drag
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text, describe, show_tip

BRUSHES = {
    "1": ("+", "Paint positive weights: ink there counts for this neuron"),
    "-1": ("−", "Paint negative weights: ink there counts against it"),
    "0": ("0", "Paint weights of 0"),
}
# The brush reaches this share of the picture's height, and paints no weight weaker than the second.
REACH, LEAST_WEIGHT = 0.05, 0.5
# A sheet of letters is drawn no flatter than this.
FLATTEST = 3


class WeightSheet(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller, self.node, self.sign = controller, Node(0, 0), 1
        self._drag, self._last, self._weight = Drag(self), QPointF(), 0.0
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(56, 40)
        describe(self, "Its weights, as a picture", "Paint on them to make a detector by hand")

    @property
    def shape(self) -> tuple[int, int]:
        data = self.controller.state.data
        return data.kind.sheet(data.inputs) if data.kind else (1, data.inputs)

    @property
    def box(self) -> QRectF:
        rows, columns = self.shape
        return fitted(
            QRectF(self.rect()).adjusted(1, 1, -1, -1), (max(rows, columns // FLATTEST), columns)
        )

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        state = self.controller.state
        if state.data.kind and state.network.has(self.node):
            weights = clip_for_drawing(state.network.blocks[0][:BIAS, self.node.unit])
            paint_signed(
                painter, self.box, weights.reshape(self.shape) / max(np.abs(weights).max(), 1e-3)
            )
            paint_frame(painter, self.box)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QHelpEvent)
            and (under := self._swept(QPointF(event.pos()), QPointF(event.pos()), reach=0)).any()
        ):
            state, edge = self.controller.state, Edge(*self.node, int(under.argmax()))
            return show_tip(
                self,
                event,
                f"{names.edge_name(state, edge)}: {significant(state.network.weight(edge))}",
                "Paint to change it.",
            )
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.box.contains(event.position()):
            self._drag.begin()
            self.controller.hold(self._drag)
            weights = self.controller.state.network.blocks[0][:BIAS, self.node.unit]
            self._last, self._weight = (
                event.position(),
                max(float(np.abs(weights).max()), LEAST_WEIGHT),
            )
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag.is_active:
            self.set(self._swept(self._last, event.position()), self.sign * self._weight)
            self._last = event.position()

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._drag.end()

    def set(self, sources: Mask, value: float) -> None:
        self.controller.edit(
            "paint weights", partial(set_weights, node=self.node, sources=sources, value=value)
        )

    def _swept(self, start: QPointF, end: QPointF, reach: float = REACH) -> Mask:
        box, shape = self.box, np.array(self.shape)
        ends = [
            np.array((point - box.topLeft()).toTuple())[::-1] / (box.height(), box.width())
            for point in (start, end)
        ]
        path = np.linspace(ends[0], ends[1], 40) * shape
        away = np.indices(self.shape).reshape(2, -1).T[:, None] + 0.5 - path
        is_under = np.abs(away).max(axis=-1) <= 0.5
        return np.asarray((is_under | (reach * shape[0] >= np.hypot(*away.T).T)).any(axis=1))


class NeuronPictures(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.sheet, self.gallery = (
            WeightSheet(controller),
            Gallery("What excites it most", 34, lines=1),
        )
        self.gallery.picked.connect(lambda picked: controller.set_view(row=picked))
        self.brush = Tabs("Brush", BRUSHES)
        self.brush.picked.connect(self._take_brush)
        self.wipe = small_button("Wipe", "Set all its weights to 0", self._wipe)
        self.tools = holding(row(self.brush, self.wipe, 1, spacing=2))
        self._weights = holding(column((self.sheet, 1), self.tools, spacing=2))
        self.title = Text(role="quiet", room="")
        self.favourites = holding(column(self.title, (self.gallery, 1), spacing=2))
        self.setLayout(row((self._weights, 1), (self.favourites, 1)))

    def show_neuron(self, state: State, node: Node, found: CloseUp | None) -> None:
        self._weights.setVisible(node.layer == 0)
        if found and found.rows_on_show:
            among = f"of {found.rows_on_show:,}"
            self.title.set_text(
                f"What excites it most, {among}", f"Its best {among}", "Its best", ""
            )
        self.sheet.node = node
        self.sheet.update()
        liked = found.favourites if found and found.node == node else ()
        liked = tuple((row, value) for row, value in liked if row < len(state.data))
        self.gallery.show_rows(
            state.data,
            [row for row, _ in liked],
            lambda at: [significant(round(liked[at][1], 2), 2)],
        )

    def _take_brush(self, key: str) -> None:
        self.sheet.sign = int(key)

    def _wipe(self) -> None:
        self.sheet.set(np.ones(self.sheet.shape, bool).ravel(), 0.0)
