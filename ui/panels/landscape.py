"""The loss over a plane through the present weights, with the path that training took."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QHideEvent, QShowEvent

from sandbox.analysis import names
from sandbox.analysis.pictures.landscape import Landscape, has_moved, landscapes
from sandbox.editing.weights import move_to
from sandbox.engine.network import Network
from sandbox.engine.places import Edge, Node
from sandbox.engine.state import State
from sandbox.notation import significant
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.panels.panel import Live
from ui.plots.marks import Lines, Markers, Shade, Stroke
from ui.widgets.controls import Choice
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import paragraph

# Of a larger network, the lists offer only the selected neuron's numbers.
MOST_LISTED = 300


class LandscapePanel(Live):
    key, label, tip, order = "landscape", "Landscape", "The loss around the present weights", 5
    uses_selection = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.landscape: Landscape | None = None
        self._edges: list[Edge] = []
        self._is_stale = False
        self._working_on: State | None = None
        self.tasks = TaskRunner(controller, self)
        self.tasks.progress.connect(self._show)
        self.tasks.ended.connect(self._refresh)

        self.plot = self.new_plot("Loss landscape", has_tools=True)
        self.shade, self.lines = self.plot.add(Shade()), self.plot.add(Lines())
        self.dots = self.plot.add(Markers())
        self.plot.pressed.connect(self._grab)
        self.plot.dragged.connect(self._move)
        self.mode = Choice("Plane", "What the loss is drawn over", "compact")
        self.mode.offer([(False, "Two weights"), (True, "Training path")], False)
        self.mode.picked.connect(self._start_again)
        self.axes = [
            Choice(name, f"The parameter drawn {name.lower()}", "compact")
            for name in ("Across", "Up")
        ]
        for position, choice in enumerate(self.axes):
            choice.picked.connect(
                lambda edge, position=position: self._choose(position, Edge(*edge))
            )
        self.note = paragraph(role="quiet")
        side = holding(column(self.mode, *self.axes, self.note, 1, spacing=4))
        self.setLayout(row((self.plot, 5), (side, 2)))
        controller.shown.connect(self._refresh)
        controller.view_changed.connect(self._offer)

    def showEvent(self, _event: QShowEvent) -> None:
        self._start_again()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.tasks.cancel()

    def _chosen(self, network: Network) -> tuple[Edge, Edge]:
        if len(self._edges) != 2 or not all(map(network.has, self._edges)):
            self._edges = network.incoming(self.controller.view.node or Node(0, 0))[:2]
        return self._edges[0], self._edges[1]

    def _choose(self, position: int, edge: Edge) -> None:
        if self._edges[1 - position] == edge:
            self._edges.reverse()
        self._edges[position] = edge
        self._start_again()

    def _offer(self) -> None:
        if not self.isVisible():
            return
        state, node = self.controller.state, self.controller.view.node
        network, chosen = state.network, self._chosen(state.network)
        if network.parameters.size <= MOST_LISTED:
            edges = list(map(network.edge_at, range(network.parameters.size)))
        else:
            edges = network.incoming(node or chosen[0].node)[-MOST_LISTED:]
        options = [(edge, names.weight_symbol(state, edge)) for edge in sorted({*edges, *chosen})]
        for choice, edge in zip(self.axes, chosen, strict=True):
            choice.offer(options, edge)
            choice.setVisible(not self.mode.value)

    def _start_again(self) -> None:
        self._is_stale = True
        self.zoom_to(None)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        workspace, shown = self.controller.workspace, self.landscape
        state, path = workspace.state, workspace.timeline.path()
        if not self._is_stale and shown and (self.plot.drag.is_active or shown.holds(state)):
            self._draw_path(state)
            return
        # While the weights move, one coarse picture after another; finer ones once they rest.
        has_drawn = shown and shown.state is self._working_on
        if (
            not self._is_stale
            and self.tasks.is_running
            and (state is self._working_on or not has_drawn)
        ):
            return
        self._is_stale = False
        self._offer()
        if not len(state.data.training_rows) or (self.mode.value and not has_moved(path)):
            self.landscape = None
            self.tasks.cancel()
            self.plot.show_notice("Train first, to have a path" if len(state.data) else "No data")
            self.note.clear()
            return
        self._working_on = state
        edges = None if self.mode.value else self._chosen(state.network)
        self.tasks.start(landscapes(state, path, edges, self.plot.aspect))

    def _show(self, landscape: Landscape) -> None:
        self.landscape, plane = landscape, landscape.plane
        self.shade.show_shading(landscape.shading, 0.75)
        self.plot.across.configure(plane.axis_names[0])
        self.plot.up.configure(plane.axis_names[1])
        self.plot.show_box(plane.box)
        low, high = (significant(float(pick(landscape.losses))) for pick in (np.min, np.max))
        self.note.setText(
            f"Loss {low} (deep blue) to {high}. {landscape.note} Click to move there."
        )
        self._draw_path(self.controller.state)

    def _draw_path(self, state: State) -> None:
        assert self.landscape
        look, shown = theme.look, self.landscape
        if state.network.widths == shown.state.network.widths:
            track = shown.track(self.controller.document.timeline.path())
            contours = Stroke(shown.contours, theme.tint(look.ink, 0.25), 1 / look.weight)
            self.lines.show_strokes(contours, Stroke(track, look.negative, 2))
            (x0, y0), (x1, y1) = track[[0, -1]]
            self.dots.show_dots([(x0, y0, look.negative), (x1, y1, look.ink)])

    def _grab(self, pixel: QPointF) -> None:
        self.controller.hold(self.plot.drag)
        self._move(pixel)

    def _move(self, pixel: QPointF) -> None:
        shown = self.landscape
        if shown and shown.state.network.widths == self.controller.state.network.widths:
            parameters = shown.plane.inputs_at(self.plot.to_data(pixel))
            self.controller.edit("move across the landscape", lambda s: move_to(s, parameters))
