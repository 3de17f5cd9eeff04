"""The loss over a plane through the present weights, with the path that training took."""

from bisect import bisect

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QHideEvent, QShowEvent

from sandbox.analysis import names
from sandbox.analysis.pictures.landscape import Landscape, has_moved, landscapes, shares_landscape
from sandbox.arrays import Array, clip_for_drawing
from sandbox.editing.weights import move_to
from sandbox.engine.places import Edge, Node
from sandbox.engine.state import State
from sandbox.notation import counted, significant
from sandbox.workspace.pins import Pin, pin_names
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.panels.panel import Panel
from ui.plots.axes import briefer
from ui.plots.legend import Entry, Legend, note, pin_colours
from ui.plots.marks import Lines, Markers, Shade, Stroke
from ui.widgets.controls import Choice
from ui.widgets.layouts import WithSidebar
from ui.widgets.text import Text

# Of a larger network, the lists offer only the selected neuron's numbers.
MOST_LISTED = 300


class LandscapePanel(Panel):
    key, label, tip, order = "landscape", "Landscape", "The loss around the present weights", 11
    least, figure_size = (340, 190), (600, 560)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.landscape: Landscape | None = None
        # What the picture is, or is being, worked out for: the axes and the pins; and the state.
        self._asked: object = None
        self._offered: object = None
        self._working_on: State | None = None
        self._tracks: list[tuple[Pin, Array]] = []
        self.tasks = TaskRunner(controller, self)
        self.tasks.progress.connect(self._show)
        self.tasks.ended.connect(self._refresh)
        self.plot = self.new_plot("Loss landscape", has_tools=True)
        self.shade, self.lines = self.plot.add(Shade()), self.plot.add(Lines())
        self.dots = self.plot.add(Markers())
        self.plot.pressed.connect(self._grab)
        self.plot.dragged.connect(self._move)
        self.mode = Choice("Plane", "What the loss is drawn over", "compact")
        self.mode.picked.connect(self._choose_mode)
        self.axes = [
            Choice(name, f"The parameter drawn {name.lower()}", "compact")
            for name in ("Across", "Up")
        ]
        for position, choice in enumerate(self.axes):
            choice.picked.connect(
                lambda edge, position=position: self._choose(position, Edge(*edge))
            )
        self.note, self.legend = Text(role="quiet", room=""), Legend()
        controls = [self.optional("axes", choice) for choice in (self.mode, *self.axes)]
        self.body.addWidget(WithSidebar(self.plot, controls), 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.note)
        controller.shown.connect(self._refresh)
        controller.view_changed.connect(self._refresh)

    def showEvent(self, _event: QShowEvent) -> None:
        self._asked = None
        self._refresh()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.tasks.cancel()

    def _rivals(self, state: State) -> list[Pin]:
        """The pins whose paths lie on this landscape."""
        return [pin for pin in self.controller.document.pins if shares_landscape(pin.state, state)]

    def _edges(self, state: State) -> tuple[Edge, Edge] | None:
        """None for the plane of the paths, which a race of more than two parameters needs."""
        axes, network = self.controller.view.landscape_axes, state.network
        if isinstance(axes, tuple):
            return axes
        # One pixel's or letter's weight hardly moves the loss.
        if (
            axes == "paths"
            or state.data.kind
            or (self._rivals(state) and network.parameters.size > 2)
        ):
            return None
        first, second, *_ = network.incoming(Node(0, 0))
        return first, second

    def _choose_mode(self, of_paths: bool) -> None:
        state = self.controller.state
        edges = state.network.incoming(self.controller.view.node or Node(0, 0))
        if state.data.kind:
            edges = sorted(edges, key=lambda edge: -abs(state.network.weight(edge)))
        self.controller.set_view(landscape_axes="paths" if of_paths else tuple(edges[:2]))

    def _choose(self, position: int, edge: Edge) -> None:
        edges = list(self._edges(self.controller.state) or ())
        if edges[1 - position] == edge:
            edges.reverse()
        edges[position] = edge
        self.controller.set_view(landscape_axes=tuple(edges))

    def _offer(self, state: State, chosen: tuple[Edge, Edge] | None) -> None:
        self.mode.offer([(False, "Two weights"), (True, "Training path")], chosen is None)
        for choice in self.axes:
            choice.setVisible(chosen is not None)
        if chosen is None:
            return
        network = state.network
        if network.parameters.size <= MOST_LISTED:
            edges = list(map(network.edge_at, range(network.parameters.size)))
        else:
            edges = network.incoming(self.controller.view.node or chosen[0].node)[-MOST_LISTED:]
        options = [(edge, names.weight_symbol(state, edge)) for edge in sorted({*edges, *chosen})]
        for choice, edge in zip(self.axes, chosen, strict=True):
            choice.offer(options, edge)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        state, view, shown = self.controller.state, self.controller.view, self.landscape
        edges, rivals = self._edges(state), self._rivals(state)
        if (offered := (edges, state.network.layers, state.data, view.node)) != self._offered:
            self._offered = offered
            self._offer(state, edges)
        if shown and shown.state.network.widths != state.network.widths:
            shown = self._asked = None
            self._show_nothing("Working it out…")
        if shown:
            self._draw_paths(state)
        if (edges, rivals) == self._asked:
            if shown and (self.plot.drag.is_active or view.is_film or shown.holds(state)):
                return
            # While the weights move, one coarse picture after another; finer ones once they rest.
            has_drawn = shown and shown.state is self._working_on
            if self.tasks.is_running and (state is self._working_on or not has_drawn):
                return
        self._asked, self._working_on = (edges, rivals), state
        path, others = self.controller.document.timeline.path(), [pin.path for pin in rivals]
        has_path = any(has_moved([*each, path[-1]]) for each in (path, *map(list, others)))
        if len(state.data.training_rows) and (edges or has_path):
            self.tasks.start(landscapes(state, path, edges, self.plot.aspect, others))
            return
        self._show_nothing("Train first, to have a path" if len(state.data) else "No data")
        self.tasks.cancel()

    def _show_nothing(self, notice: str) -> None:
        self.landscape = None
        self.plot.show_notice(notice)
        self.note.set_text("")
        self.legend.show_entries([])

    def _show(self, landscape: Landscape) -> None:
        self.landscape, plane = landscape, landscape.plane
        self._tracks = [
            (pin, plane.project(clip_for_drawing(pin.path)))
            for pin in self._rivals(landscape.state)
        ]
        self.shade.show_shading(landscape.shading, 0.5)
        for axis, name in zip((self.plot.across, self.plot.up), plane.axis_names, strict=True):
            axis.configure([*briefer(name), name.partition("(")[0]])
        self.plot.show_box(plane.box)
        low, high = (significant(float(pick(landscape.losses))) for pick in (np.min, np.max))
        briefly = "From a sample of rows." if landscape.is_estimate else "A slice."
        scale = f"Loss {low} (blue) to {high}."
        notes = [f"{scale} {landscape.note}{end}" for end in (" Click to move there.", "")]
        self.note.set_text(*notes[self.is_figure :], f"{scale} {briefly}", scale, "")
        self._draw_paths(self.controller.state)

    def _draw_paths(self, state: State) -> None:
        assert self.landscape
        look, shown, document = theme.look, self.landscape, self.controller.document
        if state.network.widths != shown.state.network.widths:
            return
        *named, own_name = pin_names(document.pins, state)
        styles = dict(zip(document.pins, zip(named, pin_colours(), strict=False), strict=True))
        strokes = [Stroke(shown.contours, theme.tint(look.ink, 0.2), 1 / look.weight)]
        entries, dots = list[Entry](), []
        for pin, track in ((pin, track) for pin, track in self._tracks if pin in styles):
            # It runs beside the open one, and what lies ahead of it is pale.
            (name, colour), so_far = styles[pin], track[: max(1, bisect(pin.steps, state.step))]
            strokes += [Stroke(track, theme.tint(colour, 0.45), 1), Stroke(so_far, colour, 2)]
            entries.append(((colour, False), name))
            dots.append((so_far[-1, 0], so_far[-1, 1], colour))
        own, has_gaps = shown.track(document.timeline.path()), document.timeline.has_gaps
        self.lines.show_strokes(*strokes, Stroke(own, look.ink, 2, dashed=has_gaps))
        self.dots.show_dots([*dots, (own[-1, 0], own[-1, 1], look.ink)])
        entries.append(
            ((look.ink, has_gaps), own_name + ", straight between saved steps" * has_gaps)
        )
        if left_out := len(document.pins) + 1 - len(entries):
            entries.append(note(f"{counted(left_out, 'pin')} elsewhere"))
        self.legend.show_entries(entries)
        self.legend.setVisible(bool(document.pins) or has_gaps)

    def _grab(self, pixel: QPointF) -> None:
        self.controller.hold(self.plot.drag)
        self._move(pixel)

    def _move(self, pixel: QPointF) -> None:
        shown = self.landscape
        if shown and shown.state.network.widths == self.controller.state.network.widths:
            parameters = shown.plane.inputs_at(self.plot.to_data(pixel))
            self.controller.edit("move across the landscape", lambda s: move_to(s, parameters))
