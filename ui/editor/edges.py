"""The edges of the diagram. Few are curves; many are straight and drawn a pen at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from sandbox.arrays import Array, Indexes, Mask, clip_for_drawing
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS, Edge, Node
from ui import theme
from ui.editor.arrangement import Arrangement
from ui.editor.wiring import wire
from ui.plots.painting import draw_segments, pen

MOST_CURVED = 48
MOST_DRAWN, MOST_SMOOTH_IN_MOTION = 1900, 600
LEVELS = 6
PICK_DISTANCE = 5


class Bundle(NamedTuple):
    """Some edges, a row each."""

    places: Indexes
    segments: Array
    numbers: Array
    cut: Mask

    def where(self, chosen: Mask | Indexes) -> "Bundle":
        return Bundle(*(field[chosen] for field in self))  # type: ignore[arg-type]

    def edge(self, index: int) -> Edge:
        return Edge(*self.places[index].tolist())


class Edges:
    def __init__(
        self,
        network: Network,
        numbers: Sequence[Array],
        arrangement: Arrangement,
        selected: Node | Edge | None,
        is_relative: bool,
    ) -> None:
        """`is_relative` sizes edges against the largest, for numbers of any magnitude."""
        wiring = wire(network.widths, arrangement)
        self.total, self._selected = len(wiring.places), selected
        self.is_curved = self.total <= MOST_CURVED
        flat = clip_for_drawing(np.concatenate([block[:BIAS].ravel() for block in numbers]))
        self._largest = float(np.abs(flat).max()) if is_relative else None
        drawn = np.ones(self.total, bool)
        if self.total > MOST_DRAWN:
            quotas = _quotas([block[:BIAS].size for block in numbers])
            drawn = np.concatenate(
                [_strongest(b[:BIAS], n).ravel() for b, n in zip(numbers, quotas, strict=True)]
            )
        touches = np.zeros(self.total, bool)
        if selected:
            touches[wiring.into(selected.layer, selected.unit)] = True
            if not isinstance(selected, Edge):
                touches[wiring.out_of(*selected)] = True
        for at, layer in enumerate(network.layers):
            # Nothing leaves a neuron that is switched off.
            for unit in (unit for unit, neuron in enumerate(layer) if neuron.off):
                touches[wiring.out_of(at, unit)] = drawn[wiring.out_of(at, unit)] = False
        cut = network.cut[wiring.indexes]

        def bundle(chosen: Indexes) -> Bundle:
            segments = np.hstack(
                [
                    wiring.starts.take(wiring.sources[chosen], 0),
                    wiring.ends.take(wiring.targets[chosen], 0),
                ]
            )
            return Bundle(wiring.places.take(chosen, 0), segments, flat[chosen], cut[chosen])

        # Those of the selected neuron, and the others.
        self.near, self.far = (
            bundle(np.flatnonzero(touches)),
            bundle(np.flatnonzero(drawn & ~touches)),
        )

    @property
    def drawn(self) -> int:
        return len(self.near.numbers) + len(self.far.numbers)

    @property
    def all(self) -> Bundle:
        return _joined([self.near, self.far])

    def along(self, segments: Array, shares: Array) -> Array:
        """Points part of the way along edges, shaped (edge, share, 2)."""
        rise = shares
        if self.is_curved:
            # The Bézier curve that `_paint_curves` draws.
            rise = shares**2 * (3 - 2 * shares)
            shares = 1.5 * shares * (1 - shares) + shares**3
        starts, ends = segments[:, None, :2], segments[:, None, 2:]
        return starts + (ends - starts) * np.column_stack([shares, rise])

    def at(self, point: QPointF) -> Edge | None:
        """The edge under the mouse; the selected neuron's come first."""
        for bundle in (self.all,) if self.is_curved else (self.near, self.far):
            if not len(bundle.numbers):
                continue
            points = self.along(bundle.segments, np.linspace(0, 1, 13 if self.is_curved else 2))
            path = points[..., 0] + 1j * points[..., 1] - complex(point.x(), point.y())
            start, run = path[:, :-1], np.diff(path)
            share = np.clip(-(start * run.conj()).real / (np.abs(run) ** 2 + 1e-9), 0, 1)
            distances = np.abs(start + share * run).min(axis=1)
            if distances.min() <= PICK_DISTANCE:
                return bundle.edge(int(distances.argmin()))
        return None

    def paint(self, painter: QPainter, is_moving: bool) -> None:
        dimming = 1.0 if self._selected is None else 0.5 if self.is_curved else 0.3
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.is_curved:
            self._paint_curves(painter, self.far, dimming)
            self._paint_curves(painter, self.near, 1.0)
        else:
            crowding = min(1.0, max(0.55, 30 / self.drawn**0.5))
            # Smoothing is most of the cost of a crowd of lines, and does not show while they move.
            is_smooth = not is_moving or self.drawn <= MOST_SMOOTH_IN_MOTION
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_smooth)
            self._paint_lines(painter, self.far, dimming * crowding)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_lines(painter, self.near, 1.0)

    def _strength(self, numbers: Array) -> Array:
        """From 0 to 1 on a logarithmic scale, which keeps 0.5, 10 and 30 apart."""
        size = np.abs(numbers)
        if self._largest is None:
            strength: Array = np.minimum(np.log1p(size) / np.log1p(40), 1)
            return strength
        return 0.75 * np.clip(1 + np.log10(size / (self._largest or 1) + 1e-9) / 4, 0, 1) ** 2

    def _paint_curves(self, painter: QPainter, bundle: Bundle, opacity: float) -> None:
        look, strengths = theme.look, self._strength(bundle.numbers).tolist()
        for index, (x1, y1, x2, y2) in enumerate(bundle.segments.tolist()):
            path = QPainterPath(QPointF(x1, y1))
            path.cubicTo((x1 + x2) / 2, y1, (x1 + x2) / 2, y2, x2, y2)
            number, width = bundle.numbers[index], (1 + 6 * strengths[index]) * look.weight
            if bundle.edge(index) == self._selected:
                painter.strokePath(path, QPen(theme.tint(look.ink, 0.18), width + 7))
            colour = look.sign_colour(number) if number else look.faint
            line = QPen(theme.tint(colour, opacity), width, c=Qt.PenCapStyle.FlatCap)
            if bundle.cut[index]:
                line.setDashPattern([1.5, 4])
            elif number < 0:
                line.setDashPattern([1.5 + 4 / width, 0.6 + 2 / width])
            painter.strokePath(path, line)

    def _paint_lines(self, painter: QPainter, bundle: Bundle, opacity: float) -> None:
        look, is_few = theme.look, len(bundle.numbers) <= 160
        strength = self._strength(bundle.numbers)
        levels = np.minimum(np.sqrt(strength) * (LEVELS + 1), LEVELS - 1).astype(np.intp)
        keys = np.where(bundle.cut, -1, 2 * levels + (bundle.numbers < 0))
        for key in np.flatnonzero(np.bincount(keys + 1, minlength=1)[1:]).tolist():
            level, is_negative = divmod(key, 2)
            share = (level + 1) / LEVELS
            lines = bundle.segments[keys == key]
            colour = look.negative if is_negative else look.positive
            if is_few:
                tinted, width = theme.tint(colour, opacity * (0.4 + 0.6 * share)), 1 + 3 * share**3
            else:
                tinted, width = theme.tint(colour, opacity * share**1.6), 1
            painter.setPen(pen(tinted, width, dashed=bool(is_negative and is_few)))
            draw_segments(painter, lines)
        painter.setPen(QPen(QColor(look.faint), 1, Qt.PenStyle.DotLine))
        draw_segments(painter, bundle.segments[bundle.cut])


def _quotas(sizes: list[int]) -> list[int]:
    """Share the edges to draw among the layers; small layers leave more for the others."""
    quotas, left = list(sizes), MOST_DRAWN
    for rank, layer in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        quotas[layer] = min(sizes[layer], left // (len(sizes) - rank))
        left -= quotas[layer]
    return quotas


def _strongest(block: Array, count: int) -> Mask:
    chosen = np.full(block.shape, count >= block.size)
    if count < block.size:
        chosen.flat[np.abs(block).argpartition(-count, axis=None)[-count:]] = True
    return chosen


def _joined(bundles: list[Bundle]) -> Bundle:
    return Bundle(*map(np.concatenate, zip(*bundles, strict=True)))
