"""Small pictures side by side, each with a few words under it."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from sandbox.analysis.pictures.shading import Shading
from ui import theme
from ui.plots import painting
from ui.widgets.text import show_tip

GAP, MOST_NAME_LINES = 5, 2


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
        self._titles: Sequence[str] = ()
        self._in_one_row = in_one_row
        self._current = 0
        self._images: dict[tuple[int, theme.Look], QImage] = {}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_tiles(self, tiles: Sequence[Tile], titles: Sequence[str] = ()) -> None:
        """With `titles`, they stand in that many groups of equal size."""
        self.tiles, self._titles, self._images = tiles, titles, {}
        self.update()

    def boxes(self) -> tuple[list[QRectF], int]:
        """As large as they can be, and how many lines of text fit under each."""
        line, groups = theme.look.px(15), len(self._titles) or 1
        count, title = max(len(self.tiles) // groups, 1), line * bool(self._titles)
        room = self.width() / count if self._in_one_row else self.width()
        most = int(0.62 * self.height() / line) if len(self.tiles) <= 32 else 0
        lines = max(map(len, _captions(self.tiles, room - GAP, most)), default=0)
        below = lines * line + (0 if self._in_one_row else theme.look.px(3))
        height = (self.height() - 3) / groups - title

        def side(columns: int) -> float:
            rows = math.ceil(count / columns)
            return min(self.width() / columns, height / rows - below) - GAP

        columns = count if self._in_one_row else max(range(1, count + 1), key=side)
        size, pitch, boxes = max(side(columns), 4), self.width() / columns, []
        drop = size + GAP + below
        for index in range(len(self.tiles)):
            group, (down, across) = index // count, divmod(index % count, columns)
            top = 2 + title + group * (title + math.ceil(count / columns) * drop) + down * drop
            boxes.append(QRectF((across + 0.5) * pitch - size / 2, top, size, size))
        return boxes, lines

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look, (boxes, lines) = theme.look, self.boxes()
        room = self.width() / max(len({box.left() for box in boxes}), 1) - GAP
        painter.setRenderHints(
            QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
        )
        for at, title in enumerate(self._titles):
            top = boxes[at * len(boxes) // len(self._titles)].top()
            centre = QPointF(boxes[0].left() + painting.text_width(title) / 2, top - look.px(9))
            painting.draw_text(painter, title, centre, look.ink)
        captions = _captions(self.tiles, room, lines)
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
            for at, (text, is_first) in enumerate(captions[index]):
                place = QPointF(box.center().x(), box.bottom() + look.px(10 + 15 * at))
                if text != "…":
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


def _captions(tiles: Sequence[Tile], room: float, most: int) -> list[list[tuple[str, bool]]]:
    """For each tile its lines, and whether each is of its name. They stand level across the tiles.

    A name is shortened if need be. Any other text is left out, for all, unless it can be whole.
    """
    captions: list[list[tuple[str, bool]]] = [[] for _ in tiles]
    for at, texts in enumerate(zip_longest(*(tile.lines for tile in tiles), fillvalue="")):
        wrapped, spare = [_wrapped(text, room) for text in texts], most - len(captions[0])
        if at == 0 and spare:
            last = min(spare, MOST_NAME_LINES) - 1
            joined = ([*lines[:last], " ".join(lines[last:])] for lines in wrapped)
            wrapped = [[painting.shortened(line, room) for line in own if line] for own in joined]
        height = max(map(len, wrapped))
        if height <= spare and all(
            painting.text_width(line) <= room for own in wrapped for line in own
        ):
            for caption, lines in zip(captions, wrapped, strict=True):
                caption += [(line, at == 0) for line in (lines + [""] * height)[:height]]
    return captions


def _wrapped(text: str, room: float) -> list[str]:
    lines = [""]
    for word in text.split():
        if painting.text_width(longer := f"{lines[-1]} {word}".strip()) <= room or not lines[-1]:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines
