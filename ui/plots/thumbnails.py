"""Small pictures side by side, each with a few words under it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from sandbox.analysis.pictures.shading import Shading
from ui import theme
from ui.plots import painting
from ui.widgets.text import show_tip

GAP = 5


class Tile(NamedTuple):
    shading: Shading
    lines: Sequence[str]
    # The frame's colour, and whether it is dashed.
    frame: tuple[str, bool]
    tip: str


class ThumbnailGrid(QWidget):
    picked = Signal(int)

    def __init__(self, name: str, in_one_row: bool = False) -> None:
        super().__init__()
        self.tiles: Sequence[Tile] = ()
        self._in_one_row = in_one_row
        self._current = 0
        self._images: dict[tuple[int, theme.Look], QImage] = {}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        self.tiles, self._images = tiles, {}
        self.update()

    def boxes(self) -> tuple[list[QRectF], int]:
        """As large as they can be, and how many lines of text fit under each."""
        count, line = max(len(self.tiles), 1), theme.look.px(15)
        room = self.width() / count if self._in_one_row else self.width()
        lines = max((len(_wrapped(tile.lines, room - GAP)) for tile in self.tiles), default=0)
        lines = min(lines, int(0.62 * self.height() / line)) if count <= 32 else 0

        def side(columns: int) -> float:
            rows = math.ceil(count / columns)
            return min(self.width() / columns, (self.height() - 3) / rows - lines * line) - GAP

        columns = count if self._in_one_row else max(range(1, count + 1), key=side)
        size, pitch = max(side(columns), 4), self.width() / columns
        places = (divmod(index, columns) for index in range(len(self.tiles)))
        return [
            QRectF(
                (across + 0.5) * pitch - size / 2,
                2 + down * (size + GAP + lines * line),
                size,
                size,
            )
            for down, across in places
        ], lines

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look, (boxes, lines) = theme.look, self.boxes()
        room = self.width() / max(len({box.left() for box in boxes}), 1) - GAP
        painter.setRenderHints(
            QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
        )
        for index, (tile, box) in enumerate(zip(self.tiles, boxes, strict=True)):
            if (index, look) not in self._images:
                pixels = painting.shading_pixels(tile.shading, 0.8)
                self._images[index, look] = painting.to_image(pixels[::-1])
            painter.drawImage(box, self._images[index, look])
            colour, is_dashed = tile.frame
            if self.hasFocus() and index == self._current:
                colour = look.accent
            style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
            painter.setPen(QPen(theme.tint(colour, 1), 2, style))
            painter.drawRect(box)
            for at, (text, is_first) in enumerate(_wrapped(tile.lines, room, lines)):
                place = QPointF(box.center().x(), box.bottom() + look.px(10 + 15 * at))
                painting.draw_text(painter, text, place, look.ink if is_first else look.quiet)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._tile_at(event.position())) is not None:
            self.picked.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
        if self.tiles and event.key() in moves:
            self._current = (self._current + moves[Qt.Key(event.key())]) % len(self.tiles)
            self.update()
        elif self._current < len(self.tiles) and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
        ):
            self.picked.emit(self._current)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index = self._tile_at(QPointF(event.pos()))
            tip = "" if index is None else self.tiles[index].tip
            return show_tip(self, event, tip, about=tip)
        return super().event(event)

    def _tile_at(self, point: QPointF) -> int | None:
        return next(
            (index for index, box in enumerate(self.boxes()[0]) if box.contains(point)), None
        )


def _wrapped(texts: Sequence[str], room: float, most: int = 99) -> list[tuple[str, bool]]:
    """Lines, and whether each is of the first text. A text that cannot be whole is left out."""
    found: list[tuple[str, bool]] = []
    for at, text in enumerate(texts):
        lines = [""]
        for word in text.split():
            if painting.text_width(longer := f"{lines[-1]} {word}".strip()) <= room:
                lines[-1] = longer
            else:
                lines.append(word)
        if len(found) + len(lines) <= most and max(map(painting.text_width, lines)) <= room:
            found += [(line, at == 0) for line in lines]
    return found
