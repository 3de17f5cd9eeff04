"""Where neurons stand on the screen. Column 0 is the inputs; column n + 1 is layer n."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sandbox.arrays import Array
from sandbox.engine.places import Node

LARGEST_SIDE, WIDEST_PITCH, CAPTION = 48, 112, 19
# A layer taller than one of these folds into lanes; whichever gives the largest neurons is taken.
COLUMN_HEIGHTS = (20, 26, 32, 48, 64, 128)


@dataclass(frozen=True, eq=False)
class Arrangement:
    centres: list[Array]
    side: float
    # The least distance from a neuron to the one under it, for each column.
    pitches: list[float]

    def centre(self, node: Node) -> QPointF:
        return QPointF(*self.centres[node.layer + 1][node.unit].tolist())

    def box(self, node: Node) -> QRectF:
        corner = self.centre(node) - QPointF(self.side, self.side) / 2
        return QRectF(corner.x(), corner.y(), self.side, self.side)

    @cached_property
    def column_boxes(self) -> list[QRectF]:
        """Around each column's neurons, a little inside their edges."""
        inset = self.side / 2 - 7
        corners = ((c.min(axis=0) - inset, c.max(axis=0) + inset) for c in self.centres)
        return [QRectF(QPointF(*low.tolist()), QPointF(*high.tolist())) for low, high in corners]

    def middle(self, column: int) -> float:
        xs = self.centres[column][:, 0]
        return float(xs[0] + xs[-1]) / 2

    def node_at(self, point: QPointF) -> Node | None:
        for column, centres in enumerate(self.centres):
            distances = np.abs(centres - (point.x(), point.y())).max(axis=1)
            if distances.min() <= self.side / 2 + 2:
                return Node(column - 1, int(distances.argmin()))
        return None


@lru_cache(maxsize=4)
def arrange(
    widths: tuple[int, ...], area: tuple[float, ...], zoom: float, scale: float
) -> Arrangement:
    """Fill `area` (left, top, width, height). `scale` is that of the text."""
    left, top, width, height = area
    scale *= zoom

    def cell(most: int) -> float:
        lanes = [math.ceil(count / most) for count in widths]
        rows = max(math.ceil(count / n) for count, n in zip(widths, lanes, strict=True))
        return min(height / rows, width / (sum(lanes) + 1.1 * (len(widths) - 1)))

    most = max(COLUMN_HEIGHTS, key=cell)
    size = cell(most)
    lanes = [math.ceil(count / most) for count in widths]
    side = min(LARGEST_SIDE * scale, 0.88 * size)
    caption = CAPTION * scale / zoom
    # Give up some size for a caption under each neuron, unless that leaves too little.
    if max(lanes) == 1 and (roomy := height / max(widths) - caption) >= 22:
        side = min(side, roomy)
    lane = min(size, 1.14 * side)
    spans = [(count - 1) * lane + side for count in lanes]
    gap = (width - sum(spans)) / (len(widths) - 1)

    centres, pitches = [], []
    for count, lanes_here, span in zip(widths, lanes, spans, strict=True):
        rows = math.ceil(count / lanes_here)
        pitch = min(height / rows, WIDEST_PITCH * scale) if lanes_here == 1 else lane
        lift = caption / 2 if height / max(widths) - side >= caption - 1 else 0
        across, down = np.divmod(np.arange(count), rows)
        ys = top + height / 2 + (down - (rows - 1) / 2) * pitch - lift
        centres.append(np.column_stack([left + side / 2 + across * lane, ys]).round())
        pitches.append(pitch if rows > 1 else height)
        left += span + gap
    return Arrangement(centres, max(2, 2 * round(side / 2 - 0.01)), pitches)
