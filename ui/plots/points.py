"""The examples, as markers in a plot."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sandbox.analysis.pictures.scatter import FEW_POINTS, Scatter
from sandbox.arrays import Indexes
from ui import theme
from ui.plots import markers, painting
from ui.plots.markers import Marker
from ui.plots.marks import Label, Labels, Markers
from ui.plots.plot import Plot

MOST_FANNED = 6
MOST_CROWD_LABELS = 12


class Points:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.scatter: Scatter | None = None
        self.hovered_row: int | None = None
        self._rings, self.markers = plot.add(Markers()), plot.add(Markers())
        self.captions, self._halo = plot.add(Labels()), plot.add(Markers())

    def show(self, scatter: Scatter | None, captions: Sequence[str] = ()) -> None:
        """After the plot has its box. `captions` has one for each point, if they are few."""
        self.scatter = scatter = scatter if scatter and len(scatter.rows) else None
        for item in (self._rings, self.markers, self.captions):
            item.setVisible(scatter is not None)
        if scatter:
            places, radius = scatter.points, self._radius
            if scatter.crowd.max() > 1:
                # Points that land together are fanned out around their place, so that each shows.
                shown = np.minimum(scatter.crowd, MOST_FANNED)
                angle, reach = 2 * np.pi * scatter.turn / shown, radius * (0.75 + 0.2 * shown)
                fan = reach[:, None] * np.column_stack([-np.cos(angle), np.sin(angle)])
                places = places + np.where(shown[:, None] > 1, fan * self.plot.pixel, 0)
            # Paler when many, or a crowd of rings would hide what it rings.
            ring = markers.wrong_marker(is_pale=int(scatter.wrong.sum()) > FEW_POINTS)
            self._rings.show_markers(places[scatter.wrong], (ring,), radius)
            kinds, which = _kinds(scatter)
            self.markers.show_markers(places, kinds, radius, which)
            self.captions.show_labels(self._labels(scatter, captions))
        self.show_hovered(self.hovered_row)

    def show_hovered(self, row: int | None) -> None:
        self.hovered_row, scatter = row, self.scatter
        self._halo.setVisible(is_shown := scatter is not None and row in scatter.rows)
        if scatter and is_shown:
            at, (kinds, which) = int(np.argmax(scatter.rows == row)), _kinds(scatter)
            halo = Marker(theme.look.paper, theme.look.accent, size=2, line=1.5)
            places, radius = self.markers.places[[at, at]], max(self._radius, 6)
            self._halo.show_markers(places, (halo, kinds[which[at]]), radius, np.arange(2))

    def row_at(self, pixel: QPointF) -> int | None:
        if not self.scatter:
            return None
        distances = self.plot.distances(self.markers.places, pixel)
        nearest = distances.argmin()
        return int(self.scatter.rows[nearest]) if distances[nearest] <= self._radius + 3 else None

    @property
    def _radius(self) -> float:
        count = len(self.scatter.rows) if self.scatter else 0
        return theme.look.weight * (7 if count <= FEW_POINTS else 4 if count <= 600 else 2.8)

    def _labels(self, scatter: Scatter, captions: Sequence[str]) -> list[Label]:
        leaders = np.flatnonzero((scatter.turn == 0) & ((scatter.crowd > 1) | bool(captions)))
        area, labels, taken = self.plot.area, [], list[QRectF]()
        for index in leaders.tolist() if len(leaders) <= MOST_CROWD_LABELS else ():
            crowd, place = int(scatter.crowd[index]), self.plot.to_point(*scatter.points[index])
            text = f"×{crowd}"
            if captions and crowd <= 2:
                nearest = np.argsort(self.plot.distances(scatter.points, place), kind="stable")
                text = " ".join(captions[near] for near in sorted(nearest[:crowd]))
            lift = self._radius * (2.2 if crowd <= 2 else 3) + theme.look.px(7)
            half = painting.text_width(text) / 2 + 3
            x = min(max(place.x(), area.left() + half), area.right() - half)
            has_room_above = place.y() - area.top() > lift + theme.look.px(8)
            centre = QPointF(x, place.y() - lift if has_room_above else place.y() + lift)
            box = painting.text_box(text, centre)
            if area.contains(place) and not any(map(box.intersects, taken)):
                taken.append(box)
                x, y = self.plot.to_data(centre).tolist()
                labels.append(Label(text, x, y, theme.look.ink))
        return labels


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
