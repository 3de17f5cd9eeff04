"""Where the network goes wrong: a confusion matrix for classes, else predicted against actual."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.analysis.errors import Fit, cell_strengths, errors
from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Indexes
from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Live
from ui.plots.marks import Label, Labels, Lines, Shade, Stroke
from ui.plots.painting import shortened, signed_pixels, text_width
from ui.plots.points import Points
from ui.widgets.controls import Choice
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import paragraph

# Past this many classes, a cell's number shows only under the mouse.
MOST_LABELLED = 16


class ErrorsPanel(Live):
    key, label, order = "errors", "Errors", 3
    tip = "A confusion matrix, or predicted against actual"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.counts: Indexes = np.empty((0, 0), np.intp)
        self.plot = plot = self.new_plot(self.label)
        # Each count is a square, with sharp edges.
        plot.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.cells, self.numbers = plot.add(Shade()), plot.add(Labels())
        self.diagonal, self.points = plot.add(Lines()), Points(plot)
        self.share_hover(self.points)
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
        is_fit = isinstance(picture, Fit)
        self.rows.setVisible(len(state.data.held_out_rows) > 0)
        self.diagonal.setVisible(is_fit)
        for item in (self.cells, self.numbers):
            item.setVisible(not is_fit)
        if isinstance(picture, Fit):
            self._show_fit(picture, state)
        else:
            self._show_matrix(picture, state.data.classes)

    def _show_fit(self, fit: Fit, state: State) -> None:
        output, typical = self.controller.view.within(state).output(state), fit.typical_error
        self.counts = np.empty((0, 0), np.intp)
        self.plot.across.configure(f"actual {state.data.named_targets[output]}")
        self.plot.up.configure("predicted")
        self.plot.show_box(fit.box)
        self.diagonal.show_strokes(Stroke(np.reshape(fit.box, (2, 2)).T, theme.look.quiet))
        self.points.show(fit.scatter)
        error = "" if typical is None else f" Root mean square error: {significant(typical)}."
        self.note.setText(f"A point on the line is predicted exactly.{error}")

    def _show_matrix(self, counts: Indexes, classes: tuple[str, ...]) -> None:
        self.counts, plot, size = counts, self.plot, len(counts)
        room, places = max(plot.area.width() / size - 6, 20), list(enumerate(classes))
        plot.across.configure(
            "predicted", ticks=[(at, shortened(name, room)) for at, name in places]
        )
        ticks = [(size - 1.0 - at, shortened(name, theme.look.px(70))) for at, name in places]
        plot.up.configure("actual", ticks=ticks)
        plot.show_box(Box(-0.5, size - 0.5, -0.5, size - 0.5))
        pixels = signed_pixels(cell_strengths(counts)[::-1], 0.5)
        self.cells.show_pixels(pixels, QRectF(-0.5, -0.5, size, size))
        self.points.show(None)
        width, height = np.abs(1 / plot.pixel)
        cells = np.argwhere(counts).tolist() if size <= MOST_LABELLED else []
        labels = (
            Label(f"{counts[a, said]:,}", said, size - 1 - a, theme.look.ink) for a, said in cells
        )
        fits = height >= theme.look.small - 1
        self.numbers.show_labels(
            [each for each in labels if fits and text_width(each.text) < width]
        )
        right = f"{np.trace(counts):,} of {counts.sum():,} right"
        self.note.setText(f"{right}. Mistakes lie off the diagonal.")

    def _read_cell(self, pixel: QPointF | None) -> None:
        classes, counts, text = self.controller.state.data.classes, self.counts, ""
        if pixel is not None and len(counts) == len(classes) > 0:
            said, flipped = np.clip(
                self.plot.to_data(pixel).round().astype(int), 0, len(counts) - 1
            )
            actual = len(counts) - 1 - flipped
            text = f"{classes[actual]}, taken for {classes[said]}: {counts[actual, said]:,}"
        self.cell.setText(text)
