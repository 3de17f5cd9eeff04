"""A bar for the probability of each class."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from sandbox.arrays import Array
from sandbox.data.dataset import Dataset
from ui import theme
from ui.plots.glyphs import MOST_COLOURED, class_colour
from ui.plots.painting import draw_text, shortened, text_width
from ui.widgets.text import describe


class ChanceBars(QWidget):
    """Few classes keep their places. Of many, the likeliest stand in order."""

    def __init__(self) -> None:
        super().__init__()
        # The name, the probability and the colour of each.
        self.bars: list[tuple[str, float, str]] = []
        describe(self, "Probability of each class")

    def show_chances(self, data: Dataset, chances: Array | None) -> None:
        self.bars = []
        if chances is not None:
            widest = max(*map(text_width, data.classes), text_width("00%")) + 2
            fits = min(max(3, int(self.width() / widest)), MOST_COLOURED)
            is_few = len(chances) <= MOST_COLOURED and (
                len(chances) <= fits or max(map(len, data.classes)) < 3
            )
            order = (
                range(len(chances))
                if is_few
                else np.argsort(-chances, kind="stable")[:fits].tolist()
            )
            self.bars = [
                (data.classes[at], float(chances[at]), class_colour(data, at)) for at in order
            ]
        self.update()

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look, line = theme.look, theme.look.px(16)
        pitch, base = self.width() / max(len(self.bars), 1), self.height() - line
        best = max((chance for _, chance, _ in self.bars), default=0)
        # Among many classes no probability is large, so the bars are drawn against the best.
        whole = 1 if len({colour for *_, colour in self.bars}) > 1 else max(best, 0.25)
        for at, (name, chance, colour) in enumerate(self.bars):
            middle, width = (at + 0.5) * pitch, min(0.7 * pitch, look.px(40))
            height = max(chance / whole * (base - line), 1.5)
            painter.fillRect(
                QRectF(middle - width / 2, base - height, width, height), QColor(colour)
            )
            draw_text(painter, shortened(name, pitch), QPointF(middle, base + line / 2), look.ink)
            figure = f"{min(chance, 0.99) if chance < 1 else 1:.0%}"
            if chance == best or (chance >= 0.015 and text_width(figure) <= pitch):
                x = min(max(middle, text_width(figure) / 2), self.width() - text_width(figure) / 2)
                draw_text(
                    painter,
                    figure,
                    QPointF(x, base - height - line / 2),
                    look.ink if chance == best else look.quiet,
                )
