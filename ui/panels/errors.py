"""Where the network goes wrong: a confusion matrix for classes, else predicted against actual."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.analysis.errors import Confusion, Fit, cell_strengths, errors
from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.shading import NO_LINES
from sandbox.arrays import Indexes
from sandbox.engine.state import State
from sandbox.notation import roughly, significant
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.marks import Label, Labels, Lines, Markers, Shade, Stroke
from ui.plots.painting import shortened, signed_pixels, text_width
from ui.plots.points import Points
from ui.widgets.controls import Choice
from ui.widgets.layouts import WithSidebar
from ui.widgets.text import paragraph, plain_tip

# Past this many classes, a cell's number shows only under the mouse.
MOST_LABELLED = 16
ROWS = {True: "Held-out rows", False: "Training rows"}
CELL = 0.47 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])


class ErrorsPanel(Panel):
    key, label, order = "errors", "Errors", 9
    tip = "A confusion matrix, or predicted against actual"
    least, figure_size = (300, 190), (520, 520)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.counts: Indexes = np.empty((0, 0), np.intp)
        self.plot = plot = self.new_plot(self.label)
        # Each count is a square, with sharp edges.
        plot.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.cells, self.numbers = plot.add(Shade()), plot.add(Labels())
        self.diagonal, self.points = plot.add(Lines()), Points(plot)
        self.spot = plot.add(Markers())
        self.share_hover(self.points)
        self.plot.hovered.connect(self._read_cell)
        self.rows = Choice("Rows", "Which rows are counted", "compact")
        self.rows.picked.connect(lambda held_out: controller.set_view(errors_of_held_out=held_out))
        self.note = paragraph(role="quiet")
        self.body.addWidget(WithSidebar(plot, [self.rows], self.note))

    def request(self, state: State, view: ViewState) -> Request:
        held_out = view.errors_of_held_out and len(state.data.held_out_rows) > 0
        self.rows.offer(ROWS.items(), held_out)
        return Request(errors, (held_out, view.output(state), view.marked_row(state)))

    def present(self, picture: Confusion | Fit, state: State) -> None:
        is_fit = isinstance(picture, Fit)
        self.rows.setVisible(len(state.data.held_out_rows) > 0 and not self.is_figure)
        for item in (self.cells, self.numbers):
            item.setVisible(not is_fit)
        if isinstance(picture, Fit):
            self._show_fit(picture, state)
        else:
            self._show_matrix(picture, state.data.classes)

    def _show_fit(self, fit: Fit, state: State) -> None:
        output, typical = self.controller.view.within(state).output(state), fit.typical_error
        self.counts = np.empty((0, 0), np.intp)
        self.plot.across.configure((f"actual {state.data.named_targets[output]}", "actual"))
        self.plot.up.configure(("predicted", "output"))
        self.plot.show_box(fit.box)
        self.diagonal.show_strokes(Stroke(np.reshape(fit.box, (2, 2)).T, theme.look.quiet))
        self.points.show(fit.scatter)
        self.spot.show_ring(fit.marked)
        error = "" if typical is None else roughly(fit.is_estimate) + significant(typical)
        rows = self.rows.currentText().lower()
        self.note.setText(f"Root mean square error on the {rows}: {error}" if error else "")

    def _show_matrix(self, found: Confusion, classes: tuple[str, ...]) -> None:
        self.counts = counts = found.counts
        plot, size = self.plot, len(counts)
        across, up = list(classes), list(classes)
        if max(map(text_width, classes)) > plot.width() * 0.55 / size:
            # The names stand once, at the side, and their numbers stand in for them below.
            across = [str(at + 1) for at in range(size)]
            up = [f"{number} {name}" for number, name in zip(across, classes, strict=True)]
        plot.across.configure("predicted", ticks=list(enumerate(across)))
        ticks = [(size - 1.0 - at, shortened(name, plot.width() / 2)) for at, name in enumerate(up)]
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
        self.spot.show_ring(None)
        frame = (
            CELL + np.array([found.marked[1], size - 1 - found.marked[0]])
            if found.marked
            else NO_LINES
        )
        self.diagonal.show_strokes(Stroke(frame, theme.look.ink, 2))
        rows = ("sampled " if found.is_estimate else "") + self.rows.currentText().lower()
        self.note.setText(f"{np.trace(counts):,} of {counts.sum():,} {rows} right.")

    def _read_cell(self, pixel: QPointF | None) -> None:
        classes, counts, text = self.controller.state.data.classes, self.counts, ""
        if pixel is not None and len(counts) == len(classes) > 0:
            said, flipped = np.clip(
                self.plot.to_data(pixel).round().astype(int), 0, len(counts) - 1
            )
            actual = len(counts) - 1 - flipped
            text = f"{classes[actual]}, taken for {classes[said]}: {counts[actual, said]:,}"
        self.plot.setToolTip(plain_tip(text))
