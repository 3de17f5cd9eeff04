"""The diagram's places for pictures or letters: the example, tiles, then small neurons."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from sandbox.arrays import Array
from sandbox.engine.places import Node
from ui.editor.arrangement import Arrangement

LARGEST_SIDE, LEAST_PITCH, LARGEST_TILE, GAP = 26, 14, 96, 46
# Of the width, what the example gets; and how flat a tile may be.
EXAMPLE_SHARE, FLATTEST = 0.16, 2.5
# To the left of each tile, for the bar of its value.
BAR_ROOM = 6


@dataclass(frozen=True, eq=False)
class SheetArrangement(Arrangement):
    example: QRectF
    tile: QSizeF
    # Of an autoencoder, whose outputs are one picture.
    reconstruction: QRectF | None

    def box(self, node: Node) -> QRectF:
        if self.reconstruction and node.layer + 2 == len(self.centres):
            return self.reconstruction
        box = QRectF(QPointF(), self.tile if node.layer == 0 else QSizeF(self.side, self.side))
        box.moveCenter(self.centre(node))
        return box

    def node_at(self, point: QPointF) -> Node | None:
        layers = self.centres[1 : -1 if self.reconstruction else None]
        for layer, centres in enumerate(layers):
            nearest = Node(layer, int(np.abs(centres - point.toTuple()).sum(axis=1).argmin()))
            if self.box(nearest).adjusted(-2, -2, 2, 2).contains(point):
                return nearest
        return None


@lru_cache(maxsize=4)
def arrange_sheets(
    widths: tuple[int, ...],
    sheet: tuple[int, int],
    reconstructs: bool,
    area: tuple[float, ...],
    scale: float,
) -> SheetArrangement:
    """Fill `area` (left, top, width, height). `scale` is that of the text, times the zoom."""
    left, top, width, height = area
    middle, example = top + height / 2, min(EXAMPLE_SHARE * width, height / 2)
    later = widths[2 : -1 if reconstructs else None]
    gap = min(GAP * scale, 0.25 * width / (len(widths) - 1))
    room = width - example * (1 + reconstructs) - gap * (len(widths) - 1)
    pitch, lanes = _later_layers(later, room / 2, height, scale)
    aspect = min(sheet[1] / sheet[0], FLATTEST)
    across, tile = _tiles(widths[1], room - pitch * sum(lanes), height, aspect, scale)
    cell = tile * aspect + BAR_ROOM
    gap += (room - pitch * sum(lanes) - across * cell) / (len(widths) - 1)

    def grid(count: int, columns: int, x: float, steps: tuple[float, float]) -> Array:
        rows = math.ceil(count / columns)
        along, down = np.divmod(np.arange(count), rows)
        return np.column_stack(
            [x + (along + 0.5) * steps[0], middle + (down - (rows - 1) / 2) * steps[1]]
        )

    first = QRectF(left, middle - example / 2, example, example)
    x = first.right() + gap
    centres = [
        np.array([first.center().toTuple()]),
        grid(widths[1], across, x + BAR_ROOM / 2, (cell, tile + 3)),
    ]
    x, pitches = x + across * cell + gap, [height, tile + 3]
    for count, own in zip(later, lanes, strict=True):
        pitches.append(min(height / math.ceil(count / own), 2 * pitch))
        centres.append(grid(count, own, x, (pitch, pitches[-1])))
        x += own * pitch + gap
    last = first.translated(x - left, 0) if reconstructs and len(widths) > 2 else None
    if last:
        centres.append(np.array([last.center().toTuple()]))
    return SheetArrangement(
        centres, 0.88 * pitch, pitches, first, QSizeF(tile * aspect, tile), last
    )


def _later_layers(
    widths: tuple[int, ...], room: float, height: float, scale: float
) -> tuple[float, list[int]]:
    """The distance between their neurons, and how many lanes each layer folds into."""
    pitch = min(max(height / max(widths, default=1), LEAST_PITCH * scale), LARGEST_SIDE * scale)
    while True:
        lanes = [math.ceil(count / max(1, int(height / pitch + 1e-6))) for count in widths]
        if pitch * sum(lanes) <= room or pitch < 0.5:
            return pitch, lanes
        pitch *= 0.9


def _tiles(
    count: int, width: float, height: float, aspect: float, scale: float
) -> tuple[int, float]:
    """How many stand side by side, and how tall each is."""

    def tallest(across: int) -> float:
        return min(
            (width / across - BAR_ROOM) / aspect,
            height / math.ceil(count / across) - 3,
            LARGEST_TILE * scale,
        )

    across = max(range(1, min(count, 100) + 1), key=tallest)
    return math.ceil(count / math.ceil(count / across)), max(tallest(across), 1)
