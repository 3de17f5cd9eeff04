"""Examples side by side, as many as fit, each with a few words under it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from sandbox.data.dataset import Dataset
from ui import theme
from ui.plots.glyphs import glyph_of, paint_frame, paint_glyph
from ui.plots.painting import draw_text, shortened
from ui.widgets.text import describe

GAP, LINE = 6, 14


class Gallery(QWidget):
    # The row that was clicked.
    picked = Signal(int)

    def __init__(self, name: str, side: int, lines: int) -> None:
        """`side` is the least size of an example, and `lines` how many stand under it."""
        super().__init__()
        self.rows: Sequence[int] = ()
        self._least_side, self._lines, self._first = side, lines, 0
        self._data: Dataset | None = None
        self._caption: Callable[[int], Sequence[str]] = lambda _at: ()
        self._marked: int | None = None
        describe(self, name, "Click one to send it through the network. Scroll for more.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_rows(
        self, data: Dataset, rows: Sequence[int], caption: Callable[[int], Sequence[str]]
    ) -> None:
        """`caption` is given a position in `rows`."""
        self._data, self.rows, self._caption = data, rows, caption
        self._first = self._first if self._first < len(rows) else 0
        self.update()

    def mark(self, row: int | None) -> None:
        self._marked = row
        self.update()

    def boxes(self) -> dict[int, QRectF]:
        """By position in `rows`."""
        px, under = theme.look.px, self._lines * theme.look.px(LINE) + GAP
        down = max(1, self.height() // (px(self._least_side) + under))
        side = max(
            min(self.height() / down - under, 1.6 * px(self._least_side), self.width() - 2), 8
        )
        across = max(1, int((self.width() + GAP - 2) // (side + GAP)))
        pitch, count = (
            (self.width() + GAP - 2) / across,
            min(across * down, len(self.rows) - self._first),
        )
        return {
            self._first + at: QRectF(
                1 + at % across * pitch, 1 + at // across * (side + under), side, side
            )
            for at in range(count)
        }

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look, data = theme.look, self._data
        if data is None:
            return
        for at, box in self.boxes().items():
            is_marked = self.rows[at] == self._marked
            paint_glyph(painter, box.adjusted(2, 2, -2, -2), glyph_of(data, data.x[self.rows[at]]))
            paint_frame(painter, box, look.ink * is_marked, 1 + is_marked)
            for line, text in enumerate(self._caption(at)):
                centre = QPointF(box.center().x(), box.bottom() + look.px(LINE) * (line + 0.6))
                draw_text(
                    painter,
                    shortened(text, box.width() + GAP),
                    centre,
                    look.quiet if line else look.ink,
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at, box in self.boxes().items():
            if box.contains(event.position()):
                self.picked.emit(self.rows[at])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if by is None or not self.rows:
            super().keyPressEvent(event)
            return
        at = self.rows.index(self._marked) + by if self._marked in self.rows else 0
        if (at := min(max(at, 0), len(self.rows) - 1)) not in self.boxes():
            self._first = at
        self.picked.emit(self.rows[at])

    def wheelEvent(self, event: QWheelEvent) -> None:
        boxes = self.boxes()
        across = len({box.left() for box in boxes.values()})
        if event.angleDelta().y() > 0:
            self._first = max(0, self._first - across)
        elif event.angleDelta().y() < 0 and self._first + len(boxes) < len(self.rows):
            self._first += across
        self.update()
