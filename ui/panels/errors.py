"""Where the network goes wrong: a confusion matrix for classes, else predicted against actual."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.analysis.errors import Confusion, Fit, cell_strengths, errors
from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.shading import NO_LINES
from sandbox.arrays import Indexes
from sandbox.data.dataset import Dataset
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
        self.plot = plot = self.new_plot(self.label, has_tools=True)
        # Each count is a square, with sharp edges.
        plot.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.cells, self.numbers = plot.add(Shade()), plot.add(Labels())
        self.diagonal, self.points = plot.add(Lines()), Points(plot)
        self.spot = plot.add(Markers())
        self.share_hover(self.points)
        self.plot.hovered.connect(self._read_cell)
        self.plot.pressed.connect(self._open_cell)
        self.rows = Choice("Rows", "Which rows are counted", "compact")
        self.rows.picked.connect(lambda held_out: controller.set_view(errors_of_held_out=held_out))
        self.note = paragraph(role="quiet")
        self.body.addWidget(WithSidebar(plot, [self.rows], self.note))

    @staticmethod
    def suits(data: Dataset) -> bool:
        return not data.reconstructs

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
        if (
            max(map(len, classes)) > 2
            and max(map(text_width, classes)) > plot.width() * 0.55 / size
        ):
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
        marked = self.controller.view.cell or found.marked
        frame = CELL + np.array([marked[1], size - 1 - marked[0]]) if marked else NO_LINES
        self.diagonal.show_strokes(Stroke(frame, theme.look.ink, 2))
        rows = ("sampled " if found.is_estimate else "") + self.rows.currentText().lower()
        self.note.setText(f"{np.trace(counts):,} of {counts.sum():,} {rows} right.")

    def _cell_at(self, pixel: QPointF | None) -> tuple[int, int] | None:
        """Its actual and its predicted class."""
        size = len(self.counts)
        if pixel is None or not 0 < size == len(self.controller.state.data.classes):
            return None
        said, flipped = np.clip(self.plot.to_data(pixel).round().astype(int), 0, size - 1).tolist()
        return size - 1 - flipped, said

    def _read_cell(self, pixel: QPointF | None) -> None:
        data, text = self.controller.state.data, ""
        if cell := self._cell_at(pixel):
            actual, said = (data.classes[at] for at in cell)
            text = (
                f"{actual}, taken for {said}: {self.counts[cell]:,}"
                + ". Click to see them." * bool(data.kind)
            )
        self.plot.setToolTip(plain_tip(text))

    def _open_cell(self, pixel: QPointF) -> None:
        if self.controller.state.data.kind and (cell := self._cell_at(pixel)):
            self.controller.set_view(cell=cell)
            self.controller.panel_wanted.emit("mistakes")
