"""Which numbers the diagram prints, and where, so that none covers another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sandbox.analysis import names
from sandbox.analysis.pictures.diagram import DiagramData
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.notation import fixed, scientific, significant
from ui import theme
from ui.editor.arrangement import CAPTION, Arrangement
from ui.editor.edges import Edges
from ui.plots.painting import pill_box, shortened, text_box, text_width

MOST_ALL_LABELLED, MOST_LABELS = 16, 40
# Places to try along an edge, best first.
SHARES = np.array([0.5, 0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.13, 0.87])


class Label(NamedTuple):
    text: str
    box: QRectF
    is_pill: bool
    # The number that dragging the label changes.
    edge: Edge | None = None


def show_number(number: float, mode: str) -> str:
    if mode == "gradients":
        return significant(number) if 0.01 <= abs(number) < 1000 else scientific(number)
    return fixed(number, 2 if abs(number) < 100 else 0)


def node_labels(
    state: State,
    picture: DiagramData,
    arrangement: Arrangement,
    area: QRectF,
    selected: Node | None,
) -> Iterator[Label]:
    px, side = theme.look.px, arrangement.side
    room = (arrangement.middle(1) - arrangement.middle(0)) - 6
    for column, centres in enumerate(arrangement.centres):
        spare = arrangement.pitches[column] - side
        is_roomy = spare >= px(CAPTION) - 2 and room >= px(40)
        # A table's own names are longer, and stand beside their inputs.
        is_roomy &= bool(column) or not state.data.columns
        if is_roomy or (column == 0 and side >= px(11) and centres[0, 0] == centres[-1, 0]):
            units = np.flatnonzero((centres[:, 1] > area.top()) & (centres[:, 1] < area.bottom()))
        else:
            units = np.array([selected.unit] if selected and selected.layer == column - 1 else [])
        for unit in units.tolist():
            node = Node(column - 1, unit)
            centre = arrangement.centre(node)
            text, edge = _caption(state, picture, node)
            value = _value(picture, node)
            if value and column and side < px(30):
                text, edge = f"= {value}", None
            under = centre + QPointF(0, side / 2 + px(10))
            if is_roomy:
                name = state.network.neuron(node).name if column else ""
                if name and spare >= 2 * px(CAPTION) - 4:
                    name = shortened(name, room)
                    yield Label(name, text_box(name, centre * 2 - under), False)
                if not column:
                    text = shortened(text, min(room, 2 * (centre.x() - area.left())))
                elif text_width(text) > room and len(centres) > 1:
                    # Half a number would mislead, so its label goes first.
                    text = shortened(text.rpartition(" ")[2], room)
                yield Label(text, _kept_in(area, text_box(text, under)), False, edge)
            elif column:
                yield Label(text, _kept_in(area, pill_box(text, under)), True, edge)
            else:
                text = shortened(text.split(" = ")[0], centre.x() - side / 2 - area.left() - 2)
                beside = centre - QPointF(side / 2 + 3 + text_width(text) / 2, 0)
                yield Label(text, text_box(text, beside), False)
            if value and column and side >= px(30):
                yield Label(value, _kept_in(area, pill_box(value, centre)), True)


def _kept_in(area: QRectF, box: QRectF) -> QRectF:
    """A long number at the last neuron would run over the edge."""
    over = box.right() - area.right()
    return box.translated(-over, 0) if 0 < over < box.width() / 2 else box


def _value(picture: DiagramData, node: Node) -> str:
    if not picture.values or np.isnan(value := picture.values[node.layer + 1][node.unit]):
        return ""
    if picture.stage and picture.stage.is_backward:
        return show_number(value, "gradients")
    return fixed(value, 3 if picture.stage and node.layer != names.INPUTS else 2)


def _caption(state: State, picture: DiagramData, node: Node) -> tuple[str, Edge | None]:
    if node.layer == names.INPUTS:
        return " = ".join(filter(None, [names.symbol(state, node), _value(picture, node)])), None
    if state.network.neuron(node).off:
        return "off", None
    bias = show_number(picture.numbers[node.layer][BIAS, node.unit], picture.mode)
    return f"{'∂b' if picture.mode == 'gradients' else 'b'} {bias}", Edge(*node, BIAS)


def edge_labels(
    edges: Edges, mode: str, selected: Node | Edge | None, area: QRectF, taken: list[QRectF]
) -> Iterator[Label]:
    """All of a small network's, else the selected neuron's, strongest first, as far as they fit."""
    bundle = edges.all if edges.total <= MOST_ALL_LABELLED else edges.near
    order = np.arange(len(bundle.numbers))
    if len(order) > MOST_ALL_LABELLED:
        order = np.argsort(-np.abs(bundle.numbers), kind="stable")[:MOST_LABELS]
    if isinstance(selected, Edge):
        first = np.flatnonzero((bundle.places == selected).all(axis=1))
        order = np.concatenate([first, order[~np.isin(order, first)]])
    bundle, taken = bundle.where(order), list(taken)
    # Where all are printed, the middle is where edges cross, and so the last resort.
    shares = np.roll(SHARES, -1) if edges.total <= MOST_ALL_LABELLED else SHARES
    for index, places in enumerate(edges.along(bundle.segments, shares).tolist()):
        text = "cut" if bundle.cut[index] else show_number(bundle.numbers[index], mode)
        left, _, right, _ = bundle.segments[index].tolist()
        box = pill_box(text, QPointF())
        if box.width() > right - left + 12:
            continue
        for x, y in places:
            inset = min(box.width(), right - left) / 2
            box.moveCenter(QPointF(min(max(x, left + inset), right - inset), y))
            if area.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box)
                yield Label(text, box, True, bundle.edge(index))
                break
