"""Looks over a window for anything that could not be read from the back of a room."""

from itertools import combinations

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QSplitterHandle,
    QTableView,
    QWidget,
)

from ui.course.question_view import ChoiceButton
from ui.course.sheet import Sheet
from ui.editor.diagram import Diagram
from ui.panels.neuron import NeuronPanel
from ui.plots.legend import Legend
from ui.plots.marks import Labels
from ui.plots.plot import Plot
from ui.widgets.controls import Choice
from ui.widgets.markdown import MarkdownView, Prose
from ui.widgets.text import Text

LEAST_PLOT = 60


def on_show(window, kind=QWidget):
    found = window.findChildren(QWidget)
    return [w for w in found if isinstance(w, kind) and w.isVisible() and w.window() is window]


def subject_share(window):
    size = window.board.subject.picture_size
    assert window.board.subject.isVisible()
    return size.width() * size.height() / (window.width() * window.height())


def faults(window):
    return [
        fault for kind, check in CHECKS for each in on_show(window, kind) for fault in check(each)
    ]


def name_of(widget):
    return widget.accessibleName() or getattr(widget, "text", lambda: type(widget).__name__)()


def placing(widget):
    parent = widget.parentWidget()
    if isinstance(widget, QSplitterHandle) or any(
        p.inherits("QAbstractScrollArea") for p in (parent, parent.parentWidget()) if p
    ):
        return
    if not parent.rect().contains(widget.geometry()) and not widget.geometry().isEmpty():
        yield f"{name_of(widget)} sticks out of {name_of(parent)}"
    is_worded = isinstance(widget, QAbstractButton | QComboBox | Text | QLabel | QLineEdit)
    if is_worded and not isinstance(parent, QComboBox):
        least = widget.minimumSizeHint().boundedTo(widget.maximumSize())
        if widget.width() < least.width() - 1 or widget.height() < least.height() - 1:
            yield f"{name_of(widget)} is squeezed"
    kinds = QAbstractButton | QComboBox | Text | QAbstractSlider | QLabel | Plot | Legend
    children = [w for w in widget.children() if isinstance(w, kinds) and w.isVisible()]
    for a, b in combinations(children, 2):
        if a.geometry().intersects(b.geometry()):
            yield f"{name_of(a)} overlaps {name_of(b)}"


def line_of_text(text):
    if text.is_cut:
        yield f"“{text.text()}” is cut to “{text.shown_text()}”"


def paragraph(label):
    if label.heightForWidth(label.width()) > label.height() + 1:
        yield f"“{label.text()}” needs more lines"


def wrapped(widget):
    if widget.heightForWidth(widget.width()) > widget.height():
        yield f"{name_of(widget)} needs more lines"


def choice(box):
    if not box.isEditable() and box.currentIndex() >= 0 and box.shown_text() != box.currentText():
        yield f"“{box.currentText()}” is cut in its list"


def field(edit):
    frame = 4 if isinstance(edit.parent(), QComboBox) else 22
    if edit.fontMetrics().horizontalAdvance(edit.text()) > edit.width() - frame:
        yield f"“{edit.text()}” is cut in its field"


def scrolled(area):
    if area.verticalScrollBar().maximum():
        yield f"{name_of(area)} has to be scrolled"


def cells(table):
    model, view = table.model(), table.viewport().rect()
    rows = range(max(table.rowAt(0), 0), model.rowCount())
    shown = [row for row in rows[:60] if table.rowViewportPosition(row) < view.height()]
    whole = [r for r in shown if table.rowViewportPosition(r) + table.rowHeight(r) <= view.height()]
    sliver = view.height() - table.rowViewportPosition(shown[-1]) if shown != whole else 0
    if sliver > (table.rowHeight(0) - table.fontMetrics().capHeight()) / 2:
        yield "a row of the table is cut"
    if len(whole) < min(model.rowCount() - 1, 4):
        yield f"the table shows {len(whole)} rows"
    for at in range(max(table.columnAt(0), 0), model.columnCount()):
        left, width = table.columnViewportPosition(at), table.columnWidth(at)
        if left >= view.width():
            break
        texts = [model.titles[at], *(model.index(row, at).data() for row in whole)]
        widest = max(map(table.fontMetrics().horizontalAdvance, texts))
        if left + width > view.width() or widest + 6 > width:
            yield f"the column {model.titles[at]} is cut"


def words_within(name, words, area):
    area = area.adjusted(-1, -1, 1, 1)
    for text, box in words:
        if "…" in text or not area.contains(box):
            yield f"“{text}” is cut in {name}"
    for (one, a), (other, b) in combinations(words, 2):
        if a.adjusted(1, 1, -1, -1).intersects(b):
            yield f"“{one}” overlaps “{other}” in {name}"


def legend(widget):
    yield from words_within("a legend", widget.boxes(), QRectF(widget.rect()))


def diagram(widget):
    drawing = widget.drawing
    words = [(each.text, each.box) for each in (*drawing.labels, *drawing.headings)]
    words += [(each.name, each.box) for each in getattr(drawing, "classes", [])]
    yield from words_within("the diagram", words, drawing.area)


def plot(widget):
    if widget.notice:
        return
    name = widget.accessibleName()
    if min(widget.area.width(), widget.area.height()) < LEAST_PLOT:
        yield f"{name} has a plot of {widget.area.size().toTuple()}"
    titles = [
        (axis.labelText, axis.label.sceneBoundingRect()) for axis in (widget.across, widget.up)
    ]
    # A text item has a margin of 4 all round.
    inner = [(text, box.adjusted(4, 6, -4, -6)) for text, box in titles if text]
    yield from words_within(name, inner, QRectF(widget.rect()))
    for axis in (widget.across, widget.up):
        ticks = [(text, axis.mapRectToScene(box)) for text, box in axis.tick_boxes()]
        yield from words_within(f"an axis of {name}", ticks, QRectF(widget.rect()))
    for group in widget.scene().items():
        if isinstance(group, Labels) and group.isVisible():
            words = [
                (label.text, box) for label, box in zip(group.labels, group.boxes(), strict=True)
            ]
            yield from words_within(name, words, widget.area)


def neuron(panel):
    inputs = panel.controller.state.network.widths[panel.node.layer]
    rows = [row for row in panel.rows if row.field.isVisible()]
    if len(rows) < min(inputs, 2) + 1:
        yield f"a neuron of {inputs} inputs shows {len(rows)} numbers"


CHECKS = [
    (QWidget, placing),
    (Text, line_of_text),
    (QLabel, paragraph),
    (Choice, choice),
    (QLineEdit, field),
    (MarkdownView, scrolled),
    (Sheet, scrolled),
    (Prose | ChoiceButton, wrapped),
    (QTableView, cells),
    (Legend, legend),
    (Diagram, diagram),
    (Plot, plot),
    (NeuronPanel, neuron),
]
