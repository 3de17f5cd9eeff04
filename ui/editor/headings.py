"""The line over the diagram that names each column, and the buttons that sit in it."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from sandbox.analysis import names
from sandbox.engine.network import Layer, Network
from ui import theme
from ui.editor.arrangement import Arrangement
from ui.plots.painting import draw_text, text_box, text_width

HEIGHT = 40
TIPS = {
    "remove": "Remove a neuron",
    "add": "Add a neuron",
    "layer": "Set this layer's activation, or remove it",
    "inputs": "Choose input features, and scaling",
    "insert": "Add a layer here",
}


class Heading(NamedTuple):
    # A key of `TIPS`.
    action: str
    layer: int
    text: str
    box: QRectF

    @property
    def is_button(self) -> bool:
        return self.action in ("remove", "add", "insert")


def offered_headings(
    network: Network, arrangement: Arrangement, width: float, hidden: Collection[str]
) -> list[Heading]:
    every = _all_headings(
        network.layers, bool(network.encoding.inputs), arrangement, width, theme.look
    )
    return [
        each
        for each in every
        if not ("shape" in hidden and each.is_button)
        and not (each.action == "insert" and "layers" in hidden)
    ]


def heading_at(headings: list[Heading], point: QPointF) -> Heading | None:
    return next(
        (each for each in headings if each.box.adjusted(-2, -2, 2, 2).contains(point)), None
    )


@lru_cache(maxsize=2)
def _all_headings(
    layers: tuple[Layer, ...],
    is_scaled: bool,
    arrangement: Arrangement,
    width: float,
    _look: theme.Look,
) -> list[Heading]:
    return [heading for heading in _headings(layers, is_scaled, arrangement, width) if heading.text]


def _headings(
    layers: tuple[Layer, ...], is_scaled: bool, arrangement: Arrangement, width: float
) -> Iterator[Heading]:
    px = theme.look.px
    middles = [arrangement.middle(column) for column in range(len(layers) + 1)]
    room = min(b - a for a, b in pairwise(middles))
    upper, lower = px(12), px(30)

    def words(action: str, layer: int, text: str, y: float) -> Heading:
        text = text if text_width(text) <= room - 3 else ""
        box = text_box(text, QPointF(middles[layer + 1], y))
        # At either end of the diagram, a word may be wider than the room beyond its column.
        if -box.width() / 2 < box.left() < 0:
            box.moveLeft(0)
        if 0 < box.right() - width < box.width() / 2:
            box.moveRight(width)
        return Heading(action, layer, text, box)

    def button(action: str, layer: int, x: float, y: float, size: float) -> Heading:
        box = QRectF(x - size / 2, y - size / 2, size, size)
        return Heading(action, layer, "−" if action == "remove" else "+", box)

    hidden = layers[:-1]
    labels = [f"{len(layer)} {names.activation_name(layer)}" for layer in hidden]
    is_wide = room >= max(map(text_width, labels), default=0) + px(62)
    yield words("inputs", names.INPUTS, "Inputs" if room > px(46) else "In", upper)
    if is_scaled:
        yield words("inputs", names.INPUTS, "scaled", lower - px(2))
    yield words("layer", len(hidden), "Output" if room > px(46) else "Out", upper)
    if room > px(44):
        yield words("layer", len(hidden), names.activation_name(layers[-1]), lower - px(2))
    for at, layer in enumerate(hidden):
        label = words("layer", at, labels[at] if is_wide else str(len(layer)), upper)
        yield label
        size = px(20 if is_wide else 15)
        reach = label.box.width() / 2 + size / 2 + px(6 if is_wide else 2)
        if 2 * reach + size <= room:
            yield button("remove", at, middles[at + 1] - reach, upper, size)
            yield button("add", at, middles[at + 1] + reach, upper, size)
        if not is_wide and room > text_width(names.activation_name(layer)) + 3:
            yield words("layer", at, names.activation_name(layer), lower - px(2))
    if is_wide:
        for at in range(len(layers)):
            yield button("insert", at, (middles[at] + middles[at + 1]) / 2, lower, px(17))


def paint_headings(
    painter: QPainter, headings: list[Heading], hovered: object, with_buttons: bool
) -> None:
    top = painter.clipBoundingRect().top()
    for heading in headings:
        if heading.box.bottom() + 2 >= top and (with_buttons or not heading.is_button):
            _paint_heading(painter, heading, heading == hovered)


def _paint_heading(painter: QPainter, heading: Heading, is_hovered: bool) -> None:
    look = theme.look
    colour = look.accent if is_hovered else look.quiet
    if heading.is_button:
        style = Qt.PenStyle.DotLine if heading.action == "insert" else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(look.accent if is_hovered else look.border), 1, style))
        painter.setBrush(QColor(look.paper))
        painter.drawEllipse(heading.box)
    draw_text(painter, heading.text, heading.box.center(), colour)
