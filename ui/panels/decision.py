"""The decision region: what the network answers for every input, under the data."""

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QBoxLayout

from sandbox.analysis import names
from sandbox.analysis.pictures.pieces import has_pieces
from sandbox.analysis.pictures.region import Region, region
from sandbox.data.dataset import Dataset
from sandbox.engine.state import State
from sandbox.notation import percent
from sandbox.workspace.scheduling.budget import EVERY_FRAME
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.axes import briefer
from ui.plots.drawing_tools import DrawingTools
from ui.plots.grabbing import Grip, NeuronLines
from ui.plots.legend import Legend, data_entries
from ui.plots.marks import Lines, Markers, Shade, Stroke
from ui.plots.points import Points
from ui.widgets.controls import Choice, IconButton
from ui.widgets.layouts import column, holding, row
from ui.widgets.score import score_wordings
from ui.widgets.text import RIGHT, Text

MOST_LINES = 8
PLANES = {"best": "Best plane", "principal": "Principal plane"}


class DecisionPanel(Panel):
    key, label, order, urgency = "decision", "Decision region", 2, EVERY_FRAME
    tip = "What the network answers for every input"
    page_name, least, figure_size = "decision_panel", (270, 230), (540, 560)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.region: Region | None = None
        self.score = Text(role="quiet", align=RIGHT, room="100.0%")
        self.header.addWidget(self.score, 1)

        self.plot = plot = self.new_plot(self.label, has_tools=True)
        self.shade, self.lines, self.ramps = plot.add(Shade()), plot.add(Lines()), plot.add(Lines())
        self.points = Points(plot)
        self.curves, self.neuron_lines = plot.add(Lines()), NeuronLines(controller, plot)
        self.spot = plot.add(Markers())
        # Here the examples hold still from frame to frame.
        self.points.markers.setCacheMode(Markers.CacheMode.DeviceCoordinateCache)
        self.plot.pressed.connect(self._press)
        self.plot.dragged.connect(self._send_through)
        self.plot.hovered.connect(self._point_out)
        self.share_hover(self.points)

        self.axes = [
            Choice(name, f"The input drawn {name.lower()}", "compact") for name in ("Across", "Up")
        ]
        for position, choice in enumerate(self.axes):
            choice.picked.connect(lambda column, position=position: self._slice(position, column))
        self.agreement = Text(role="quiet", room="")
        self._slice_box = row(
            self.optional("axes", row(*self.axes, 1, spacing=4)), (self.agreement, 1), spacing=2
        )
        self.slice_row = holding(self._slice_box)
        self.slice_row.hide()
        self.show_lines = IconButton(
            "lines", "Show the line of every first-layer neuron, up to eight", "lines"
        )
        self.show_pieces = IconButton("pieces", "Show the linear pieces that ReLUs make", "pieces")
        self.show_lines.clicked.connect(lambda on: controller.set_view(shows_lines=on))
        self.show_pieces.clicked.connect(lambda on: controller.set_view(shows_pieces=on))
        self.legend = Legend()
        self.drawing = DrawingTools(controller, self.plot, self.points)
        tools = column(self.drawing, self.show_lines, self.show_pieces, 1, spacing=0)
        self.body.addLayout(row((plot, 1), self.optional("tools", tools), spacing=0), 1)
        self.body.addWidget(self.slice_row)
        self.body.addLayout(row((self.legend, 1), self.drawing.options))
        self.follow_view(self._show_view)

    @staticmethod
    def suits(data: Dataset) -> bool:
        return data.kind is None

    def become_figure(self) -> None:
        super().become_figure()
        self.neuron_lines.has_handles = False

    def request(self, state: State, view: ViewState) -> Request:
        plane = view.plane(state, self.plot.aspect)
        arguments = plane, view.hovered, view.output(state), view.shows_pieces
        return Request(region, arguments)

    def present(self, picture: Region, state: State) -> None:
        self.region, look, plane = picture, theme.look, picture.plane
        self.plot.across.configure(briefer(plane.axis_names[0]))
        target = "output" if state.data.classes else state.data.named_targets[picture.output]
        self.plot.up.configure(briefer(plane.axis_names[1] or target))
        self.plot.show_box(picture.box)
        self.shade.show_shading(picture.shading, 0.36 if state.data.classes else 0.6)
        self.lines.show_strokes(
            Stroke(picture.creases, theme.tint(look.quiet, 0.6), 1 / look.weight),
            Stroke(picture.boundary, look.ink, 1.6, dashed=bool(picture.neuron)),
        )
        self.show_pieces.setVisible(has_pieces(state.network))
        self.show_lines.setVisible(0 < len(picture.lines) <= MOST_LINES)
        several = len(picture.curves) > 1
        self.curves.show_strokes(
            *(
                Stroke(curve, look.class_colour(label) if several else look.ink, 2)
                for label, curve in enumerate(picture.curves)
            )
        )
        self.points.show(picture.scatter)
        self._show_view(self.controller.view)
        self._show_heading(picture, state)
        self._show_slice(picture, state)
        self.drawing.follow(picture, state)
        self.legend.show_entries(data_entries(state, picture.scatter, picture.output))

    def _show_heading(self, picture: Region, state: State) -> None:
        data = state.data
        if picture.neuron:
            self.title.set_text(
                names.node_name(state, picture.neuron), names.symbol(state, picture.neuron)
            )
            self.score.set_text("its value, across the inputs", "its value", "")
            return
        fit = "Fitted curve" if picture.plane.is_line else "Fitted surface"
        self.title.set_text("Decision region" if data.classes else fit)
        if wordings := score_wordings(data, picture.accuracies, picture.is_estimate):
            self.score.set_text(*wordings)
        elif len(state.network.outputs) > 1 and not data.classes:
            self.score.set_text(f"output {picture.output + 1} of {len(state.network.outputs)}")
        else:
            self.score.set_text("" if len(data) else "no data")

    def _show_slice(self, picture: Region, state: State) -> None:
        data, axes, share = state.data, self.controller.view.axes, picture.agreement
        self.slice_row.setVisible(data.inputs > 2)
        if data.inputs <= 2:
            return
        is_pair, way = isinstance(axes, tuple), QBoxLayout.Direction
        self.axes[0].offer(
            [*PLANES.items(), *enumerate(data.input_names)], axes[0] if is_pair else axes
        )
        self.axes[1].offer(enumerate(data.input_names), axes[1])
        self.axes[1].setVisible(is_pair)
        self._slice_box.setDirection(way.TopToBottom if is_pair else way.LeftToRight)
        if share is None:
            self.agreement.set_text("A slice of the inputs", "A slice")
        elif data.classes:
            self.agreement.set_text(
                f"A slice: its shading agrees with the network on {percent(share)} of the points",
                f"Shading agrees on {percent(share)} of the points",
                f"Shading agrees: {percent(share)}",
                f"{percent(share)} agree",
            )
        else:
            self.agreement.set_text(
                f"A slice: its shading explains {percent(share)} of the network’s answers",
                f"Shading explains {percent(share)}",
                f"{percent(share)} agree",
            )

    def _slice(self, position: int, choice: int | str) -> None:
        present = self.controller.view.axes
        if isinstance(choice, str):
            self.controller.set_view(axes=choice)
            return
        axes = list(present) if isinstance(present, tuple) else [0, 1]
        if choice in axes and axes[position] != choice:
            axes.reverse()
        axes[position] = choice
        self.controller.set_view(axes=tuple(axes))

    def _show_view(self, view: ViewState) -> None:
        self.show_lines.setChecked(view.shows_lines)
        self.show_pieces.setChecked(view.shows_pieces)
        lines = self.region.lines if self.region else []
        with_all = view.shows_lines and len(lines) <= MOST_LINES
        self.neuron_lines.show([line for line in lines if with_all or line.node == view.node])
        ramps = self.region.contributions if self.region else ()
        last = self.controller.state.network.hidden_depth - 1
        self.ramps.show_strokes(
            *(
                Stroke(ramp, theme.look.gradient, 3.2 if view.node == (last, unit) else 1.2)
                for unit, ramp in enumerate(ramps)
            )
        )
        example = view.marked(self.controller.state)
        self.spot.show_ring(self.region.place_of(example) if self.region and example else None)

    def _grip_at(self, pixel: QPointF) -> Grip | None:
        """Handles come before points, and points before lines."""
        is_on_point = self.points.row_at(pixel) is not None
        return self.neuron_lines.grip_at(pixel, handles_only=is_on_point)

    def _point_out(self, pixel: QPointF | None) -> None:
        self.plot.show_grabbable(
            pixel is not None and self.drawing.tool == "probe" and self._grip_at(pixel) is not None
        )

    def _press(self, pixel: QPointF) -> None:
        if not self.drawing.press(pixel) and not self.neuron_lines.take(self._grip_at(pixel)):
            self._send_through(pixel)

    def _send_through(self, pixel: QPointF) -> None:
        if self.region and not self.neuron_lines.is_held and self.drawing.tool == "probe":
            spot = self.region.plane.inputs_at(self.plot.to_data(pixel))
            row_index = self.points.row_at(pixel)
            self.controller.set_view(row=row_index, spot=tuple(spot.tolist()), edge_mode="values")
