"""The examples, as markers in a plot."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sandbox.analysis.pictures.scatter import FEW_POINTS, Scatter
from sandbox.arrays import Indexes
from sandbox.data.dataset import Dataset
from ui import theme
from ui.plots import markers, painting
from ui.plots.glyphs import Glyphs
from ui.plots.markers import Marker
from ui.plots.marks import Label, Labels, Markers
from ui.plots.plot import Plot

MOST_CROWD_LABELS = 20
# A point that lies under one of another class is drawn this much larger, to show around it.
UNDER = 1.6


class Points:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.scatter: Scatter | None = None
        self.hovered_row: int | None = None
        self.under, self.markers, self.rings = (plot.add(Markers()) for _ in range(3))
        self.glyphs = plot.add(Glyphs())
        self.captions, self._halo = plot.add(Labels(is_backed=True)), plot.add(Markers())

    def show(
        self, scatter: Scatter | None, captions: Sequence[str] = (), data: Dataset | None = None
    ) -> None:
        """After the plot has its box. `captions` has one for each point, if they are few.

        Given `data` of a kind, the examples are drawn as themselves.
        """
        self.scatter = scatter = scatter if scatter and len(scatter.rows) else None
        as_glyphs = data is not None and data.kind is not None
        for item in (self.rings, self.under, self.markers, self.captions):
            item.setVisible(scatter is not None and not as_glyphs)
        self.glyphs.setVisible(scatter is not None and as_glyphs)
        if scatter and data is not None and as_glyphs:
            self.glyphs.show_rows(data, scatter.rows, scatter.points)
        elif scatter:
            places, radius, (kinds, which) = scatter.points, self._radius, _kinds(scatter)
            # Of points that land together, the last is drawn on top.
            top = np.empty_like(which)
            top[scatter.leader] = which // 2
            is_under = (top[scatter.leader] != which // 2) & (scatter.labels is not None)
            self.under.show_markers(places[is_under], kinds, UNDER * radius, which[is_under])
            ringed = scatter.wrong & scatter.rings_mistakes
            reach = radius * (1.3 if is_under.any() else 1)
            self.rings.show_markers(places[ringed], (markers.wrong_marker(),), reach)
            self.markers.show_markers(places, kinds, radius, which)
            self.captions.show_labels(self._labels(scatter, captions))
        self.show_hovered(self.hovered_row)

    def show_hovered(self, row: int | None) -> None:
        self.hovered_row, scatter = row, self.scatter
        self._halo.setVisible(is_shown := scatter is not None and row in scatter.rows)
        if scatter and is_shown:
            at, (kinds, which) = int(np.argmax(scatter.rows == row)), _kinds(scatter)
            halo = Marker(theme.look.paper, theme.look.accent, size=2, line=1.5)
            shown = (
                [halo._replace(fill="transparent")]
                if self.glyphs.isVisible()
                else [halo, kinds[which[at]]]
            )
            places, radius = scatter.points[[at] * len(shown)], max(self._radius, 6)
            self._halo.show_markers(places, shown, radius, np.arange(len(shown)))

    def row_at(self, pixel: QPointF) -> int | None:
        if not self.scatter:
            return None
        distances = self.plot.distances(self.scatter.points, pixel)
        nearest = distances.argmin()
        return int(self.scatter.rows[nearest]) if distances[nearest] <= self._radius + 3 else None

    @property
    def _radius(self) -> float:
        count = len(self.scatter.rows) if self.scatter and not self.glyphs.isVisible() else 0
        return theme.look.weight * (7 if count <= FEW_POINTS else 4 if count <= 600 else 2.8)

    def _labels(self, scatter: Scatter, captions: Sequence[str]) -> list[Label]:
        is_leader = scatter.leader == np.arange(len(scatter.leader))
        leaders = np.flatnonzero(is_leader & ((scatter.crowd > 1) | bool(captions)))
        leaders = leaders[np.argsort(-scatter.crowd[leaders], kind="stable")][:MOST_CROWD_LABELS]
        area, labels, reach = self.plot.area, [], 2 * self._radius
        places = [self.plot.to_point(*scatter.points[index]) for index in leaders]
        taken = [QRectF(p.x() - reach, p.y() - reach, 2 * reach, 2 * reach) for p in places]
        for index, place in zip(leaders.tolist(), places, strict=True):
            count = f"×{scatter.crowd[index]}" if scatter.crowd[index] > 1 else ""
            wordings = [count]
            if captions:
                own = " and ".join(
                    captions[int(at)] for at in np.flatnonzero(scatter.leader == index)
                )
                wordings.insert(0, f"{count}: x = {own}" if count else f"x = {own}")
            free = (
                (text, box)
                for text in filter(None, wordings)
                for box in _boxes_around(place, text, reach + 1, area)
                if area.contains(box) and not any(map(box.intersects, taken))
            )
            if area.contains(place) and (found := next(free, None)):
                taken.append(found[1])
                x, y = self.plot.to_data(found[1].center()).tolist()
                labels.append(Label(found[0], x, y, theme.look.ink))
        return labels


def _boxes_around(place: QPointF, text: str, reach: float, area: QRectF) -> list[QRectF]:
    """Above a point, below it, to its right and to its left."""
    box = painting.text_box(text, place)
    across, down = box.width() / 2 + reach + 1, box.height() / 2 + reach
    slide = max(area.left() + 3 - box.left(), 0) + min(area.right() - 3 - box.right(), 0)
    return [
        box.translated(*by) for by in ((slide, -down), (slide, down), (across, 0), (-across, 0))
    ]


def _kinds(scatter: Scatter) -> tuple[tuple[Marker, ...], Indexes]:
    if scatter.labels is not None:
        count, kind = int(scatter.labels.max()) + 1, scatter.labels
    else:
        assert scatter.strengths is not None
        count = markers.LEVELS
        kind = np.round((scatter.strengths + 1) / 2 * (count - 1)).astype(np.intp)
    return _markers(theme.look, scatter.labels is not None, count), 2 * kind + scatter.held_out


@cache
def _markers(_look: theme.Look, for_classes: bool, count: int) -> tuple[Marker, ...]:
    make = markers.class_marker if for_classes else markers.level_marker
    return tuple(make(kind, held_out) for kind in range(count) for held_out in (False, True))
