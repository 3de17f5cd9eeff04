"""Hidden space: the data as a hidden layer sees it."""

from typing import Self

from PySide6.QtCore import QPointF

from sandbox.analysis import names
from sandbox.analysis.pictures.hidden import HiddenMap, HiddenSpace, hidden_map, morph_caption
from sandbox.analysis.pictures.plane import input_plane
from sandbox.engine.places import Node
from sandbox.engine.state import State
from sandbox.workspace.scheduling.budget import PICTURE
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel, input_captions
from ui.plots.grabbing import NeuronLines
from ui.plots.legend import Legend, data_entries
from ui.plots.marks import Lines, Shade, Spot, Stroke
from ui.plots.plot import Plot
from ui.plots.points import Points
from ui.widgets.controls import Choice
from ui.widgets.layouts import holding, row
from ui.widgets.morph_slider import MorphSlider
from ui.widgets.text import Text


class HiddenPanel(Panel):
    urgency = PICTURE

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Hidden space")
        self.map: HiddenMap | None = None
        # None follows the last hidden layer, and takes principal components.
        self._layer: int | None = None
        self._axes: tuple[int, int] | None = None

        self.layer = Choice("Layer", "The hidden layer whose values are the coordinates", "compact")
        self.layer.picked.connect(self._choose_layer)
        self.header.addStretch()
        self.header.addWidget(self.layer)

        self.plot = Plot("Hidden space")
        self.shade, self.lines = self.plot.add(Shade()), self.plot.add(Lines())
        self.points, self.spot = self.plot.add(Points()), self.plot.add(Spot())
        self.output_line = self.plot.add(
            NeuronLines(controller, self.plot, always_with_handles=True)
        )
        self.plot.pressed.connect(self._press)
        self.plot.hovered.connect(self._point_out)
        self.legend = Legend()
        self.legend.setParent(self)
        self.legend.hide()
        self.morph = MorphSlider()
        self.morph.moved.connect(controller.redraw)
        self.share_hover(self.plot, self.points)

        self.across = Choice(
            "Across", "Principal components, or the neuron drawn across", "compact"
        )
        self.up = Choice("Up", "The neuron drawn up", "compact")
        self.across.picked.connect(lambda unit: self._choose_axes(unit, self.up.value))
        self.up.picked.connect(lambda unit: self._choose_axes(self.across.value, unit))
        self.axes_row = holding(row(Text("Axes", "quiet"), self.across, self.up, 1, spacing=4))
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.axes_row)
        self.body.addWidget(self.morph)
        controller.opened.connect(lambda: self._choose_layer(None))

    def become_figure(self, like: Self | None) -> None:
        super().become_figure(like)
        self._remove(self.layer, self.axes_row, self.morph)
        self.body.addWidget(self.legend)
        if like:
            self._layer, self._axes, self.map = like._layer, like._axes, like.map
            self.morph.set_share(like.morph.share)

    def request(self, state: State, view: ViewState) -> Request:
        space = self._space(state)
        return Request(
            hidden_map,
            (input_plane(state.data, view.axes), space, view.marked(state)),
            is_light=True,
        )

    def present(self, picture: HiddenMap | None, state: State) -> None:
        self.map, look = picture, theme.look
        self._show_choices(state)
        if picture is None:
            self.plot.show_notice("No hidden layer")
            return
        if self.is_figure:
            self.title.set_text(
                f"Hidden space, {self.morph.caption.text().removesuffix(': squash')}"
            )
            self.legend.show_entries(data_entries(state))
            self.legend.show()
        self.shade.show(picture.shading)
        grid = Stroke(picture.grid, theme.tint(look.quiet, 0.4), 1 / look.weight)
        self.lines.show(grid, Stroke(picture.boundary, look.ink, 1.6))
        self.points.scatter, self.points.captions = picture.scatter, input_captions(state)
        self.spot.point, self.output_line.lines = (
            picture.example,
            [] if self.is_figure else picture.lines,
        )
        self.plot.across.configure(picture.axis_names[0])
        self.plot.up.configure(picture.axis_names[1])
        self.plot.show_box(picture.box)

    def _space(self, state: State) -> HiddenSpace | None:
        last = state.network.hidden_depth - 1
        if last < 0:
            return None
        layer = last if self._layer is None else min(self._layer, last)
        width = len(state.network.layers[layer])
        axes = self._axes if self._axes and max(self._axes) < width else None
        progress = round(self.morph.share * (2 * layer + 2), 6)
        return HiddenSpace(layer, axes, progress, self.map.components if self.map else None)

    def _show_choices(self, state: State) -> None:
        space = self._space(state)
        self.layer.setVisible(space is not None)
        width = len(state.network.layers[space.layer]) if space else 0
        self.axes_row.setVisible(width > 2)
        self.morph.setVisible(space is not None)
        if space is None:
            return
        self.morph.stops = 2 * space.layer + 2
        self.morph.caption.set_text(morph_caption(space.progress or 0))
        layers = range(state.network.hidden_depth)
        self.layer.offer(((layer, f"Layer {layer + 1}") for layer in layers), space.layer)
        if width > 2:
            units = [(u, names.symbol(state, Node(space.layer, u))) for u in range(width)]
            across, up = space.axes or (None, None)
            self.across.offer([(None, "Principal components"), *units], across)
            self.up.offer(units, up)
            self.up.setVisible(space.axes is not None)

    def _choose_layer(self, layer: int | None) -> None:
        self._layer, self._axes, self.map = layer, None, None
        self.controller.redraw()

    def _choose_axes(self, across: int | None, up: int | None) -> None:
        if across is not None and up in (None, across):
            up = 0 if across else 1
        self._axes = None if across is None or up is None else (across, up)
        self.controller.repaint()

    def _point_out(self, pixel: QPointF | None) -> None:
        self.plot.show_grabbable(pixel is not None and self.output_line.grip_at(pixel) is not None)

    def _press(self, pixel: QPointF) -> None:
        picked = self.points.row_at(pixel, self.plot)
        grip = self.output_line.grip_at(pixel, handles_only=picked is not None)
        if not self.output_line.take(grip) and picked is not None:
            self.controller.set_view(row=picked, edge_mode="Values")
