"""Where the network goes wrong: a confusion matrix for classes, else predicted against actual."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.analysis.errors import Fit, errors
from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Indexes
from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Live
from ui.plots import painting
from ui.plots.marks import Lines, Stroke
from ui.plots.plot import Mark, Plot
from ui.plots.points import Points
from ui.widgets.controls import Choice
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import paragraph


class Matrix(Mark):
    def __init__(self) -> None:
        self.counts: Indexes = np.empty((0, 0), np.intp)

    def paint(self, painter: QPainter, plot: Plot) -> None:
        look, size = theme.look, max(len(self.counts), 1)
        width, height = plot.area.width() / size, plot.area.height() / size
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        for actual, said in np.argwhere(self.counts).tolist():
            cell = QRectF(said * width, actual * height, width, height)
            colour = look.positive if actual == said else look.negative
            painter.fillRect(cell, theme.tint(colour, 0.14 + 0.36 * shares[actual, said] ** 0.5))
            text = f"{self.counts[actual, said]:,}"
            if height >= look.small - 1 and painting.text_width(text) < width:
                painting.draw_text(painter, text, cell.center(), look.ink)


class ErrorsPanel(Live):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot = Plot("Errors")
        self.matrix, self.diagonal = self.plot.add(Matrix()), self.plot.add(Lines())
        self.points = self.plot.add(Points())
        self.share_hover(self.plot, self.points)
        self.plot.hovered.connect(self._read_cell)
        self.rows = Choice("Rows", "Which rows are counted", "compact")
        self.rows.offer([(True, "Held-out rows"), (False, "Training rows")], True)
        self.rows.picked.connect(controller.redraw)
        self.note, self.cell = paragraph(role="quiet"), paragraph(role="quiet")
        self.setLayout(
            row((self.plot, 5), (holding(column(self.rows, self.note, self.cell, 1)), 2))
        )

    def request(self, state: State, view: ViewState) -> Request:
        held_out = self.rows.value and len(state.data.held_out_rows) > 0
        return Request(errors, (held_out, view.output(state)))

    def present(self, picture: Indexes | Fit, state: State) -> None:
        data, plot = state.data, self.plot
        self.rows.setVisible(len(data.held_out_rows) > 0)
        if isinstance(picture, Fit):
            box, typical = picture.box, picture.typical_error
            self.matrix.counts, self.points.scatter = np.empty((0, 0), np.intp), picture.scatter
            self.diagonal.show(
                Stroke(np.array([[box.left, box.bottom, box.right, box.top]]), theme.look.quiet)
            )
            output = self.controller.view.within(state).output(state)
            plot.across.configure(f"actual {data.named_targets[output]}")
            plot.up.configure("predicted")
            error = "" if typical is None else f" Root mean square error: {significant(typical)}."
            self.note.setText(f"A point on the line is predicted exactly.{error}")
        else:
            count = len(picture)
            box = Box(-0.5, count - 0.5, -0.5, count - 0.5)
            self.matrix.counts, self.points.scatter = picture, None
            self.diagonal.show()
            room = plot.area.width() / count - 6
            ticks = [
                (float(at), painting.shortened(name, max(room, 20)))
                for at, name in enumerate(data.classes)
            ]
            plot.across.configure("predicted", ticks=ticks)
            ticks = [
                (count - 1.0 - at, painting.shortened(name, theme.look.px(70)))
                for at, name in enumerate(data.classes)
            ]
            plot.up.configure("actual", ticks=ticks)
            self.note.setText(
                f"{np.trace(picture):,} of {picture.sum():,} right. Mistakes lie off the diagonal."
            )
        plot.show_box(box)

    def _read_cell(self, pixel: QPointF | None) -> None:
        classes, counts, text = self.controller.state.data.classes, self.matrix.counts, ""
        if pixel is not None and len(counts) == len(classes) > 0:
            said, flipped = np.clip(
                self.plot.to_data(pixel).round().astype(int), 0, len(counts) - 1
            )
            actual = len(counts) - 1 - flipped
            text = f"{classes[actual]}, taken for {classes[said]}: {counts[actual, said]:,}"
        self.cell.setText(text)
