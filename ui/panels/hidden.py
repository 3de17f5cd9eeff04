"""Hidden space: the data as a hidden layer sees it."""

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from sandbox.analysis import names
from sandbox.analysis.pictures.hidden import HiddenMap, HiddenSpace, hidden_map, morph_caption
from sandbox.analysis.pictures.plane import input_plane
from sandbox.engine.state import State
from sandbox.workspace.scheduling.budget import PICTURE
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel, input_captions
from ui.plots.grabbing import NeuronLines
from ui.plots.legend import Legend, data_entries
from ui.plots.marks import Lines, Markers, Shade, Stroke
from ui.plots.points import Points
from ui.widgets.controls import Choice
from ui.widgets.layouts import holding, row
from ui.widgets.morph_slider import MorphSlider
from ui.widgets.text import Text


class HiddenPanel(Panel):
    key, label, order, urgency = "hidden", "Hidden space", 3, PICTURE
    page_name, figure_size, figure_cell = "hidden_panel", (540, 560), (0, 2, 1)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.map: HiddenMap | None = None
        self.layer = Choice("Layer", "The hidden layer whose values are the coordinates", "compact")
        self.layer.picked.connect(
            lambda layer: controller.set_view(hidden_layer=layer, hidden_axes=None, components=None)
        )
        self.header.addStretch()
        self.header.addWidget(self.layer)

        self.plot = plot = self.new_plot(self.label, has_tools=True)
        self.shade, self.lines, self.points = plot.add(Shade()), plot.add(Lines()), Points(plot)
        self.spot = plot.add(Markers())
        self.output_line = NeuronLines(controller, plot, always_with_handles=True)
        plot.pressed.connect(self._press)
        plot.hovered.connect(self._point_out)
        self.share_hover(self.points)

        self.legend, self.morph = Legend(), MorphSlider()
        self.morph.moved.connect(lambda share: controller.set_view(morph=share))
        self.follow_view(lambda view: self.morph.show_share(view.morph))
        self.across = Choice(
            "Across", "Principal components, or the neuron drawn across", "compact"
        )
        self.up = Choice("Up", "The neuron drawn up", "compact")
        self.across.picked.connect(lambda unit: self._choose_axes(unit, self.up.value))
        self.up.picked.connect(lambda unit: self._choose_axes(self.across.value, unit))
        self.axes_row = holding(row(Text("Axes", "quiet"), self.across, self.up, 1, spacing=4))
        self.body.addWidget(plot, 1)
        for widget in (self.axes_row, self.morph, self.legend):
            self.body.addWidget(widget)
        self.legend.hide()

    def targets(self) -> dict[str, QWidget]:
        return super().targets() | {"morph": self.morph}

    def become_figure(self) -> None:
        super().become_figure()
        self._remove(self.layer, self.axes_row, self.morph)

    def request(self, state: State, view: ViewState) -> Request:
        arguments = input_plane(state.data, view.axes), view.hidden_space(state), view.marked(state)
        return Request(hidden_map, arguments, is_light=True)

    def present(self, picture: HiddenMap | None, state: State) -> None:
        self.map, look, space = picture, theme.look, self.controller.view.hidden_space(state)
        self._show_choices(state, space)
        if picture is None or space is None:
            self.plot.show_notice("No hidden layer")
            return
        self.controller.keep_components(picture.components)
        if self.is_figure:
            is_whole = self.controller.view.morph == 1
            place = f"layer {space.layer + 1}" if is_whole else morph_caption(space.progress or 0)
            self.title.set_text(f"{self.label}, {place}")
            self.legend.show_entries(data_entries(state))
            self.legend.show()
        self.plot.across.configure(picture.axis_names[0])
        self.plot.up.configure(picture.axis_names[1])
        self.plot.show_box(picture.box)
        self.shade.show_shading(picture.shading)
        grid = Stroke(picture.grid, theme.tint(look.quiet, 0.4), 1 / look.weight)
        self.lines.show_strokes(grid, Stroke(picture.boundary, look.ink, 1.6))
        self.points.show(picture.scatter, input_captions(state))
        self.spot.show_ring(picture.example)
        self.output_line.show([] if self.is_figure else picture.lines)

    def _show_choices(self, state: State, space: HiddenSpace | None) -> None:
        width = len(state.network.layers[space.layer]) if space else 0
        self.layer.setVisible(width > 0)
        self.morph.setVisible(width > 0)
        self.axes_row.setVisible(width > 2)
        if space is None:
            return
        self.morph.stops = 2 * space.layer + 2
        self.morph.caption.set_text(morph_caption(space.progress or 0))
        layers = range(state.network.hidden_depth)
        self.layer.offer(((layer, f"Layer {layer + 1}") for layer in layers), space.layer)
        if width > 2:
            units = [(n.unit, names.symbol(state, n)) for n in state.network.nodes(space.layer)]
            across, up = space.axes or (None, None)
            self.across.offer([(None, "Principal components"), *units], across)
            self.up.offer(units, up)
            self.up.setVisible(space.axes is not None)

    def _choose_axes(self, across: int | None, up: int | None) -> None:
        if across is not None and up in (None, across):
            up = 0 if across else 1
        self.controller.set_view(hidden_axes=None if across is None else (across, up))
        self.controller.repaint()

    def _point_out(self, pixel: QPointF | None) -> None:
        self.plot.show_grabbable(pixel is not None and self.output_line.grip_at(pixel) is not None)

    def _press(self, pixel: QPointF) -> None:
        picked = self.points.row_at(pixel)
        grip = self.output_line.grip_at(pixel, handles_only=picked is not None)
        if not self.output_line.take(grip) and picked is not None:
            self.controller.set_view(row=picked, edge_mode="values")
