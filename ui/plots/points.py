"""The examples, as markers in a plot."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.analysis.pictures.scatter import FEW_POINTS, Scatter
from sandbox.arrays import Array, Indexes
from ui import theme
from ui.plots import markers, painting
from ui.plots.markers import Marker
from ui.plots.plot import Mark, Plot

MOST_FANNED = 6
MOST_CROWD_LABELS = 12


class Points(Mark):
    def __init__(self) -> None:
        self.scatter: Scatter | None = None
        # A caption for each point, for data small enough to read.
        self.captions: Sequence[str] = ()
        self.hovered_row: int | None = None

    def pixels(self, plot: Plot) -> Array:
        """Points that land together are fanned out around their place, so that each shows."""
        assert self.scatter
        pixels, crowd = plot.to_pixels(self.scatter.points), self.scatter.crowd
        if crowd.max(initial=1) > 1:
            shown = np.minimum(crowd, MOST_FANNED)
            angle = 2 * np.pi * self.scatter.turn / shown
            reach = (crowd > 1) * self._radius * (0.75 + 0.2 * shown)
            pixels += reach[:, None] * np.column_stack([-np.cos(angle), np.sin(angle)])
        return pixels

    def row_at(self, pixel: QPointF, plot: Plot) -> int | None:
        if not self.scatter or not len(self.scatter.rows):
            return None
        distances = np.hypot(*(self.pixels(plot) - (pixel.x(), pixel.y())).T)
        nearest = distances.argmin()
        return int(self.scatter.rows[nearest]) if distances[nearest] <= self._radius + 3 else None

    def paint(self, painter: QPainter, plot: Plot) -> None:
        scatter = self.scatter
        if not scatter or not len(scatter.rows):
            return
        pixels, radius = self.pixels(plot), self._radius
        kinds, which = self._kinds(scatter)
        wrong = pixels[scatter.wrong]
        # Under the points, and paler when many, or a crowd of rings would hide what it rings.
        ring = markers.wrong_marker(is_pale=len(wrong) > FEW_POINTS)
        markers.draw_markers(painter, (ring,), np.zeros(len(wrong), np.intp), wrong, radius)
        markers.draw_markers(painter, kinds, which, pixels, radius)
        self._paint_captions(painter, plot, scatter)
        for index in np.flatnonzero(scatter.rows == self.hovered_row):
            centre = QPointF(*pixels[index].tolist())
            halo = Marker(theme.look.paper, theme.look.accent, size=2.6, line=2)
            markers.draw_marker(painter, halo, centre, min(radius, 5))
            markers.draw_marker(painter, kinds[which[index]], centre, max(radius, 6))

    @property
    def _radius(self) -> float:
        count = len(self.scatter.rows) if self.scatter else 0
        return theme.look.weight * (7 if count <= FEW_POINTS else 4 if count <= 600 else 2.8)

    def _kinds(self, scatter: Scatter) -> tuple[tuple[Marker, ...], Indexes]:
        if scatter.labels is not None:
            count, kind = int(scatter.labels.max()) + 1, scatter.labels
        else:
            assert scatter.strengths is not None
            count = markers.LEVELS
            kind = np.round((scatter.strengths + 1) / 2 * (count - 1)).astype(np.intp)
        return _markers(theme.look, scatter.labels is not None, count), 2 * kind + scatter.held_out

    def _paint_captions(self, painter: QPainter, plot: Plot, scatter: Scatter) -> None:
        leaders = np.flatnonzero((scatter.turn == 0) & ((scatter.crowd > 1) | bool(self.captions)))
        if len(leaders) > MOST_CROWD_LABELS:
            return
        places, taken = plot.to_pixels(scatter.points), list[QRectF]()
        for index in leaders.tolist():
            crowd = int(scatter.crowd[index])
            text = f"×{crowd}"
            if self.captions and crowd <= 2:
                nearest = np.argsort(np.hypot(*(places - places[index]).T), kind="stable")
                text = " ".join(self.captions[near] for near in sorted(nearest[:crowd]))
            x, y = places[index].tolist()
            lift = self._radius * (2.2 if crowd <= 2 else 3) + theme.look.px(7)
            half = painting.text_width(text) / 2 + 3
            x = min(max(x, half), plot.area.width() - half)
            centre = QPointF(x, y - lift if y > lift + theme.look.px(8) else y + lift)
            box = painting.text_box(text, centre)
            if not any(box.intersects(other) for other in taken):
                taken.append(box)
                painting.draw_text(painter, text, centre, theme.look.ink)


@cache
def _markers(_look: theme.Look, for_classes: bool, count: int) -> tuple[Marker, ...]:
    make = markers.class_marker if for_classes else markers.level_marker
    return tuple(make(kind, held_out) for kind in range(count) for held_out in (False, True))
