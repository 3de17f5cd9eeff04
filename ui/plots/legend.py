"""What the markers and lines of a plot mean. Unlike pyqtgraph's, it wraps in a narrow panel."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QPointF, QSize
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.analysis import names
from sandbox.analysis.pictures.shading import target_range
from sandbox.analysis.snapshot import SAMPLE_ROWS
from sandbox.engine.state import State
from sandbox.notation import significant
from ui import theme
from ui.plots import markers, painting
from ui.plots.markers import Marker

# A marker, or a line's colour and whether it is dashed; then the words.
Entry = tuple[Marker | tuple[str, bool], str]
MOST_CLASSES = 12


class Legend(QWidget):
    def __init__(self, flush_right: bool = False) -> None:
        super().__init__()
        self._flush_right = flush_right
        self.entries: Sequence[Entry] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fit()

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self._fit()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.height())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fit()

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look = theme.look
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        places = list(self._places())
        if self._flush_right and places:
            end = max(x + painting.text_width(words) for _, words, x, _ in places)
            painter.translate(round(self.width() - end - look.px(20)), 0)
        for symbol, words, x, y in places:
            if isinstance(symbol, Marker):
                radius = look.px(4) / max(1, symbol.size / 1.4)
                markers.draw_marker(painter, symbol, QPointF(x + look.px(7), y), radius)
            else:
                painter.setPen(painting.pen(symbol[0], 1.6 * look.weight, symbol[1]))
                painter.drawLine(QPointF(x + 1, y), QPointF(x + look.px(14), y))
            centre = QPointF(x + look.px(18) + painting.text_width(words) / 2, y)
            painting.draw_text(painter, words, centre, look.quiet)

    def _places(self) -> Iterator[tuple[Marker | tuple[str, bool], str, float, float]]:
        px = theme.look.px
        x, y = 0.0, px(10)
        for symbol, whole in self.entries:
            words = painting.shortened(whole, max(px(150), self.width() - px(20)))
            width = px(18) + painting.text_width(words)
            if x and x + width > self.width():
                x, y = 0, y + px(17)
            yield symbol, words, x, y
            x += width + px(9)

    def _fit(self) -> None:
        lowest = max((y for *_, y in self._places()), default=theme.look.px(10))
        self.setFixedHeight(round(lowest) + theme.look.px(10))


def pin_styles() -> list[tuple[str, str]]:
    """Each pinned run's letter and colour."""
    look = theme.look
    return list(zip("ABCD", (look.negative, look.positive, *look.more_classes), strict=False))


def data_entries(state: State, output: int = 0) -> list[Entry]:
    data, look = state.data, theme.look
    entries: list[Entry]
    if data.classes:
        labels = range(min(len(data.classes), MOST_CLASSES))
        entries = [(markers.class_marker(k), names.class_name(state, k)) for k in labels]
        held_out = Marker(look.paper, look.quiet, size=0.85, line=1.4)
    else:
        low, high = target_range(state, output)
        entries = [
            (markers.level_marker(0), f"{data.named_targets[output]} {significant(low, 2)}"),
            (markers.level_marker(markers.LEVELS // 2), significant((low + high) / 2, 2)),
            (markers.level_marker(markers.LEVELS - 1), significant(high, 2)),
        ]
        held_out = markers.level_marker(markers.LEVELS // 2, held_out=True)
    if len(data.held_out_rows):
        entries.append((held_out, "held out"))
    if data.classes and len(data):
        entries.append((markers.wrong_marker(), "wrong"))
    if len(data) > SAMPLE_ROWS:
        entries.append(
            (Marker("transparent", "transparent"), f"{SAMPLE_ROWS:,} of {len(data):,} rows shown")
        )
    return entries
