"""What the markers and lines of a plot mean. Unlike pyqtgraph's, it wraps in a narrow panel."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize
from PySide6.QtGui import QHelpEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.analysis import names
from sandbox.analysis.pictures.scatter import Scatter
from sandbox.analysis.pictures.shading import target_range
from sandbox.engine.state import State
from sandbox.notation import significant
from ui import theme
from ui.plots import markers, painting
from ui.plots.markers import Marker
from ui.widgets.text import show_tip

# A marker; or a line's colour and whether it is dashed; or nothing.
Symbol = Marker | tuple[str, bool] | None
Entry = tuple[Symbol, str]
MOST_CLASSES, LINE = 12, 16


class Legend(QWidget):
    def __init__(self, flush_right: bool = False) -> None:
        super().__init__()
        self._flush_right = flush_right
        self.entries: Sequence[Entry] = ()
        self._fitted_for: object = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._fit()

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self._fit()
            self.update()

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.look.px(130), self.height())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fit()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        boxes = zip(self.entries, self.boxes(), strict=True)
        words = next((words for (_, words), (_, box) in boxes if box.contains(event.pos())), "")
        return show_tip(self, event, about=words)

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look = theme.look
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for (symbol, _), (words, box) in zip(self.entries, self.boxes(), strict=True):
            x, y = box.left(), box.center().y()
            if isinstance(symbol, Marker):
                radius = look.px(4) / max(1, symbol.size / 1.4)
                markers.draw_marker(painter, symbol, QPointF(x + look.px(7), y), radius)
            elif symbol:
                painter.setPen(painting.pen(symbol[0], 1.6 * look.weight, symbol[1]))
                painter.drawLine(QPointF(x + 1, y), QPointF(x + look.px(14), y))
            centre = QPointF(box.right() - painting.text_width(words) / 2, y)
            painting.draw_text(painter, words, centre, look.quiet)

    def boxes(self) -> list[tuple[str, QRectF]]:
        """For each entry, its words as they are shown, and its place."""
        px, found, x, y = theme.look.px, [], 0.0, 1
        for symbol, whole in self.entries:
            lead = px(17) if symbol else 0
            words = painting.shortened(whole, max(px(100), self.width() - lead))
            width = lead + painting.text_width(words)
            if x and x + width > self.width():
                x, y = 0, y + px(LINE)
            found.append((words, QRectF(x, y, width, px(LINE))))
            x += width + px(9)
        if self._flush_right and found:
            spare = int(self.width() - max(box.right() for _, box in found))
            return [(words, box.translated(max(spare, 0), 0)) for words, box in found]
        return found

    def _fit(self) -> None:
        """As its figures change it may grow but not shrink, or the plot beside it would shake."""
        height = max((round(box.bottom()) for _, box in self.boxes()), default=theme.look.px(LINE))
        fitted_for = self.width(), len(self.entries), theme.look
        height = max(height + 1, self.height() if fitted_for == self._fitted_for else 0)
        self._fitted_for = fitted_for
        if (height, height) != (self.minimumHeight(), self.maximumHeight()):
            self.setFixedHeight(height)


def pin_colours() -> tuple[str, ...]:
    """Neither blue nor orange, which are the signs'."""
    green, pink, brown, *_, cyan, _ = theme.look.more_classes
    return green, pink, cyan, brown


def note(words: str) -> Entry:
    return None, words


def data_entries(state: State, scatter: Scatter, output: int = 0) -> list[Entry]:
    data, look = state.data, theme.look
    entries: list[Entry]
    if data.classes:
        labels = range(min(len(data.classes), MOST_CLASSES))
        entries = [(markers.class_marker(k), names.class_name(state, k)) for k in labels]
        held_out = Marker(look.paper, look.quiet, size=0.85, line=1.4)
    else:
        low, high = target_range(state, output)
        entries = [
            note(f"{data.named_targets[output]}:"),
            (markers.level_marker(0), significant(low, 2)),
            (markers.level_marker(markers.LEVELS // 2), significant((low + high) / 2, 2)),
            (markers.level_marker(markers.LEVELS - 1), significant(high, 2)),
        ]
        held_out = markers.level_marker(markers.LEVELS // 2, held_out=True)
    if len(data.held_out_rows):
        entries.append((held_out, "held out"))
    if data.classes and len(data):
        entries.append(
            (markers.wrong_marker(), "wrong") if scatter.rings_mistakes else note("many wrong")
        )
    if len(data) > len(scatter.rows):
        entries.append(note(f"{len(scatter.rows):,} of {len(data):,} rows"))
    return entries
