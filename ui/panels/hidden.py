"""Hidden space: the data as a hidden layer sees it."""

import math

import numpy as np
from PySide6.QtCore import QPointF

from sandbox.analysis import names
from sandbox.analysis.pictures.hidden import HiddenMap, hidden_map, morph_caption
from sandbox.analysis.pictures.shading import NO_LINES
from sandbox.analysis.pictures.slices import extent, input_plane
from sandbox.analysis.pictures.viewpoints import HiddenSpace, can_see_as_output, chosen_axes
from sandbox.engine.state import State
from sandbox.workspace.scheduling.budget import PICTURE
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel, input_captions
from ui.plots.cube import cube_labels
from ui.plots.grabbing import NeuronLines
from ui.plots.legend import Legend, data_entries
from ui.plots.marks import Faces, Labels, Lines, Markers, Shade, Stroke
from ui.plots.points import Points
from ui.widgets.controls import Choice, small_button
from ui.widgets.layouts import holding, row
from ui.widgets.morph_slider import MorphSlider

VIEWS = {"output": "As the output sees it", "principal": "Principal components"}
# Where the button turns it to; and how far a pixel's drag does, in radians.
USUAL_TURN, TURN_A_PIXEL, CLICK_SLOP = (0.5, 0.35), 0.008, 3


class HiddenPanel(Panel):
    key, label, order, urgency = "hidden", "Hidden space", 3, PICTURE
    tip = "The data as a hidden layer sees it"
    page_name, least, figure_size = "hidden_panel", (270, 230), (540, 560)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.map: HiddenMap | None = None
        # While it is being turned: where the button went down, and the turn then.
        self._held: tuple[QPointF, tuple[float, float]] | None = None
        # A wide layer's names take a while, so they are kept, with what they are the names of.
        self._named: tuple[object, list[str]] = None, []
        self.layer = Choice("Layer", "The hidden layer whose values are the coordinates", "compact")
        self.layer.picked.connect(
            lambda layer: controller.set_view(hidden_layer=layer, hidden_axes=None, components=None)
        )
        self.header.addWidget(self.optional("axes", self.layer))
        self.plot = plot = self.new_plot(self.label, has_tools=True)
        self.shade, self.lines, self.faces = plot.add(Shade()), plot.add(Lines()), plot.add(Faces())
        self.points, self.spot, self.labels = Points(plot), plot.add(Markers()), plot.add(Labels())
        self.output_line = NeuronLines(controller, plot, always_with_handles=True)
        plot.pressed.connect(self._press)
        plot.dragged.connect(self._drag)
        plot.hovered.connect(self._point_out)
        self.share_hover(self.points)

        self.legend, self.morph = Legend(), MorphSlider()
        self.morph.moved.connect(lambda share: controller.set_view(morph=share))
        self.follow_view(lambda view: self.morph.show_share(view.morph))
        self.across = Choice("Axes", "The side to look from, or the neuron drawn across", "compact")
        self.up = Choice("Up", "The neuron drawn up", "compact")
        self.across.picked.connect(lambda choice: self._choose_axes(choice, self.up.value))
        self.up.picked.connect(lambda unit: self._choose_axes(self.across.value, unit))
        self.turn = small_button(
            "3D", "Turn it in three dimensions; a drag does that too", self._toggle_turn
        )
        self.turn.setCheckable(True)
        self.axes_row = holding(row(self.across, self.up, self.turn, 1, spacing=4))
        self.body.addWidget(plot, 1)
        self.body.addWidget(self.optional("axes", self.axes_row))
        self.body.addWidget(self.optional("morph", self.morph))
        self.body.addWidget(self.legend)
        self.legend.hide()

    def request(self, state: State, view: ViewState) -> Request:
        plane = None if state.data.kind else input_plane(extent(state), view.axes)
        space = view.hidden_space(state)
        framing = self.plot.aspect, view.zooms.get(self.key)
        return Request(hidden_map, (plane, space, view.marked(state), *framing))

    def present(self, picture: HiddenMap | None, state: State) -> None:
        self.map, look, space = picture, theme.look, self.controller.view.hidden_space(state)
        self._show_choices(state, space)
        if picture is None or space is None:
            self.plot.show_notice("No hidden layer")
            return
        self.controller.keep_components(picture.widest)
        if self.is_figure:
            is_whole = self.controller.view.morph == 1
            place = f"layer {space.layer + 1}" if is_whole else morph_caption(space.progress or 0)
            self.title.set_text(f"{self.label}, {place}")
            self.legend.show_entries(data_entries(state, picture.scatter, space.output))
            self.legend.setVisible(not state.data.kind)
        cube = picture.cube
        for axis, wordings in zip(
            (self.plot.across, self.plot.up), picture.axis_names, strict=False
        ):
            # In a turned view, the box's edges are the axes.
            axis.configure("" if cube else wordings, ticks=[] if cube else None)
        self.plot.show_box(picture.box)
        self.shade.show_shading(picture.shading, 0.36 if state.data.classes else 0.6)
        self.lines.show_strokes(
            Stroke(picture.grid, theme.tint(look.quiet, 0.3), 1 / look.weight),
            Stroke(picture.boundary, look.ink, 1.6),
            Stroke(cube.edges() if cube else NO_LINES, look.faint),
        )
        self.faces.show_faces(picture.faces, look.ink)
        self.labels.show_labels(cube_labels(self.plot, cube, picture.axis_names) if cube else [])
        self.points.show(picture.scatter, input_captions(state), state.data)
        code = self.controller.view.code
        self.spot.show_ring(code[1] if code and self._can_decode else picture.example)
        self.output_line.show([] if self.is_figure else picture.lines)

    def _show_choices(self, state: State, space: HiddenSpace | None) -> None:
        width = len(state.network.layers[space.layer]) if space else 0
        self.layer.setVisible(state.network.hidden_depth > 1)
        self.morph.setVisible(width > 0)
        self.axes_row.setVisible(width > 2)
        if space is None:
            return
        self.morph.stops = 2 * space.layer + 2
        self.morph.caption.set_text(morph_caption(space.progress or 0))
        hidden = range(state.network.hidden_depth)
        self.layer.offer(((layer, f"Layer {layer + 1}") for layer in hidden), space.layer)
        if width > 2:
            as_output, axes = can_see_as_output(state, space.layer), chosen_axes(state, space)
            views = [view for view in VIEWS.items() if as_output or view[0] != "output"]
            if (layers := (state.network.layers, space.layer)) != self._named[0]:
                self._named = layers, names.layer_symbols(state, space.layer)
            units = self._named[1]
            is_pair = isinstance(axes, tuple)
            self.across.offer([*views, *enumerate(units)], axes[0] if is_pair else axes)
            self.up.offer(enumerate(units) if is_pair else (), axes[1])
            self.up.setVisible(is_pair)
            self.turn.setChecked(space.turn is not None)

    def _choose_axes(self, across: int | str, up: int | None) -> None:
        if up in (None, across):
            up = 0 if across else 1
        axes = across if isinstance(across, str) else (across, up)
        self.controller.set_view(hidden_axes=axes, turn=None, components=None)
        self.controller.repaint()

    def _toggle_turn(self) -> None:
        self._turn_to(None if self.controller.view.turn else USUAL_TURN)

    def _turn_to(self, turn: tuple[float, float] | None) -> None:
        if (turn is None) != (self.controller.view.turn is None):
            self.zoom_to(None)
        self.controller.set_view(turn=turn)

    @property
    def _can_turn(self) -> bool:
        state = self.controller.state
        space = self.controller.view.hidden_space(state)
        return space is not None and len(state.network.layers[space.layer]) > 2

    @property
    def _can_decode(self) -> bool:
        """Whether a place in the plot is a whole code of an autoencoder."""
        state, view = self.controller.state, self.controller.view
        space = view.hidden_space(state)
        is_flat = space is not None and len(state.network.layers[space.layer]) == 2
        return state.data.reconstructs and is_flat and view.morph == 1

    def _point_out(self, pixel: QPointF | None) -> None:
        self.plot.show_grabbable(
            pixel is not None
            and (self._can_turn or self._can_decode or self.output_line.grip_at(pixel) is not None)
        )

    def _press(self, pixel: QPointF) -> None:
        picked, self._held = self.points.row_at(pixel), None
        if self.output_line.take(self.output_line.grip_at(pixel, handles_only=picked is not None)):
            return
        if picked is not None:
            self.controller.set_view(row=picked, edge_mode="values")
        elif self._can_decode:
            self._drag(pixel)
        if self._can_turn:
            self._held = pixel, self.controller.view.turn or (0.0, 0.0)

    def _drag(self, pixel: QPointF) -> None:
        if self._can_decode and (space := self.controller.view.hidden_space(self.controller.state)):
            self.controller.set_view(code=(space.layer, tuple(self.plot.to_data(pixel).tolist())))
        elif self._held and (moved := pixel - self._held[0]).manhattanLength() > CLICK_SLOP:
            about_upright, tilt = np.add(self._held[1], (moved * TURN_A_PIXEL).toTuple()).tolist()
            self._turn_to((about_upright, min(max(tilt, -math.pi / 2), math.pi / 2)))
