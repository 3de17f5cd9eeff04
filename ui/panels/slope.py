"""The loss against one weight: a ball on a curve, its slope, and where the next step lands."""

import numpy as np
from PySide6.QtCore import QPointF

from sandbox.analysis import names
from sandbox.analysis.pictures.slope import Slope, chosen_edge, slope_picture
from sandbox.arrays import clip_for_drawing
from sandbox.editing.weights import set_weight
from sandbox.engine.state import State
from sandbox.notation import roughly, significant
from sandbox.workspace.scheduling.budget import PICTURE
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.axes import briefer
from ui.plots.legend import Entry, Legend
from ui.plots.markers import Marker
from ui.plots.marks import Lines, Markers, Stroke
from ui.widgets.text import RIGHT, Text

# The tangent's reach to either side, as a share of the plot's width.
TANGENT = 0.12


class SlopePanel(Panel):
    key, label, order, urgency = "slope", "Slope", 11, PICTURE
    tip = "The loss against the selected weight, with all the others held"
    least, figure_size = (270, 200), (600, 440)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.shown: Slope | None = None
        self.figures, self.legend = Text(role="quiet", align=RIGHT, room=""), Legend()
        self.header.addWidget(self.figures, 1)
        self.plot = self.new_plot("The loss against one weight", has_tools=True)
        self.lines, self.dots = self.plot.add(Lines()), self.plot.add(Markers())
        self.ball = self.plot.add(Markers())
        self.plot.up.configure("loss")
        self.plot.pressed.connect(lambda: controller.hold(self.plot.drag))
        for signal in (self.plot.pressed, self.plot.dragged):
            signal.connect(self._move)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)

    def request(self, state: State, view: ViewState) -> Request:
        past = tuple(self.controller.document.timeline.waypoints())
        held = self.shown.box if self.shown and self.plot.drag.is_active else None
        return Request(slope_picture, (chosen_edge(state, view.selected), past, held))

    def present(self, picture: Slope | None, state: State) -> None:
        self.shown, look = picture, theme.look
        if not picture:
            self.plot.show_notice("No data")
            return
        weight, loss = now = picture.hops[-1]
        along = TANGENT * picture.box.width * np.array([1, picture.slope])
        strokes = [
            Stroke(picture.curve, look.ink, 1.8),
            Stroke(picture.hops, look.faint, 1.2),
            Stroke(clip_for_drawing(np.array([now - along, now + along])), look.gradient, 2.4),
        ]
        entries: list[Entry] = [((look.gradient, False), "slope")]
        dots = [(x, y, look.faint) for x, y in picture.hops[:-1]]
        # Before the first step it would give a prediction away, unless it is there to aim with.
        is_wanted = state.step or not self.controller.hides("learning_rate")
        if picture.following is not None and is_wanted:
            strokes.append(Stroke(np.array([now, picture.following]), look.held_out, 1.4, True))
            entries.append(((look.held_out, True), "next step"))
        entries += [((look.faint, False), "so far")] * bool(dots)
        self.plot.across.configure(briefer(names.weight_symbol(state, picture.edge)))
        self.plot.show_box(picture.box)
        self.lines.show_strokes(*strokes)
        self.dots.show_dots(dots)
        self.ball.show_markers(now[None], [Marker(look.accent, look.paper)], 9)
        self.legend.show_entries(entries)
        about = roughly(picture.is_estimate)
        said = [
            f"weight {significant(weight, 4)}",
            f"loss {about}{significant(loss)}",
            f"slope {about}{significant(picture.slope)}",
        ]
        self.figures.set_text(*(" · ".join(said[at:]) for at in range(len(said))), "")

    def _move(self, pixel: QPointF) -> None:
        if (shown := self.shown) and self.controller.state.network.has(shown.edge):
            # To hundredths, so that round numbers can be hit.
            weight = round(float(self.plot.to_data(pixel)[0]), 2)
            self.controller.edit("move the ball", lambda s: set_weight(s, shown.edge, weight))
