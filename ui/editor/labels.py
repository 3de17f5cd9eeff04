"""Which numbers the diagram prints, and where, so that none covers another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sandbox.analysis import names
from sandbox.analysis.pictures.diagram import DiagramData
from sandbox.arrays import Array
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.notation import fixed, scientific, significant
from ui import theme
from ui.editor.arrangement import CAPTION, Arrangement
from ui.editor.edges import Bundle, Edges
from ui.plots.painting import fitting, pill_box, shortened, text_box, text_width

MOST_ALL_LABELLED, MOST_LABELS = 16, 40
# Places to try along an edge. Of those that are equally clear of other edges, the first is best.
SHARES = np.array([0.5, 0.4, 0.6, 0.33, 0.67, 0.26, 0.74, 0.19, 0.81, 0.12, 0.88])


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
        if is_roomy or (
            column == 0 and arrangement.pitches[0] >= px(13) and centres[0, 0] == centres[-1, 0]
        ):
            units = np.flatnonzero((centres[:, 1] > area.top()) & (centres[:, 1] < area.bottom()))
        else:
            units = np.array([selected.unit] if selected and selected.layer == column - 1 else [])
        for unit in units.tolist():
            node = Node(column - 1, unit)
            centre = arrangement.centre(node)
            text, edge = _caption(state, picture, node)
            value = _value(picture, node)
            if value and column and side < px(30):
                if picture.chances is not None and node.layer == state.network.hidden_depth:
                    # Its bar says the same.
                    continue
                text, edge = f"= {value}", None
            under = centre + QPointF(0, side / 2 + px(10))
            if is_roomy:
                name = state.network.neuron(node).name if column else ""
                is_clear = centre.y() - side / 2 - px(CAPTION) >= area.top() + px(4)
                if name and is_clear and spare >= 2 * px(CAPTION) - 4:
                    name = shortened(name, room)
                    yield Label(name, text_box(name, centre * 2 - under), False)
                elif name and text_width(f"{name}: {text}") <= room:
                    text = f"{name}: {text}"
                if not column:
                    text = fitting(
                        [text, names.symbol(state, node)], min(room, 2 * (centre.x() - area.left()))
                    )
                elif text_width(text) > room:
                    # Half a number would mislead, so it is shown bare, or not at all.
                    text = bare if text_width(bare := text.rpartition(" ")[2]) <= room else ""
                box = _kept_in(area, text_box(text, under))
                if (
                    node.layer == state.network.hidden_depth
                    and state.data.classes
                    and side < px(40)
                ):
                    # To its right stands its class.
                    box.moveRight(min(box.right(), centre.x() + side / 2 + 4))
                if text:
                    yield Label(text, box, False, edge)
            elif column:
                yield Label(text, _kept_in(area, pill_box(text, under)), True, edge)
            else:
                yield from _beside_input(names.symbol(state, node), value, node, arrangement, area)
            is_in_caption = not column and (not is_roomy or value in text)
            if value and not is_in_caption and side >= px(30):
                yield Label(value, _kept_in(area, pill_box(value, centre)), True)


def _beside_input(
    name: str, value: str, node: Node, arrangement: Arrangement, area: QRectF
) -> Iterator[Label]:
    """Its name and its value, on one line or two, as far as there is room."""
    end, line = arrangement.centre(node) - QPointF(arrangement.side / 2 + 3, 0), theme.look.px(15)
    room, has_two = end.x() - area.left(), arrangement.pitches[0] >= 2 * line
    options = [[f"{name} = {value}"], [name, value]] if value else []
    breaks = (found.end() for found in re.finditer("[ _]", name))
    middle = min(breaks, key=lambda at: abs(at - len(name) / 2), default=0)
    options += [[name], [name[:middle].strip(), name[middle:]], [name.partition(" (")[0]]]
    fits = (
        o for o in options if len(o) <= 1 + has_two and max(map(text_width, o), default=0) <= room
    )
    lines = next(fits, [shortened(name, room)])
    for at, text in enumerate(lines):
        centre = end + QPointF(-text_width(text) / 2, (at - (len(lines) - 1) / 2) * line)
        yield Label(text, text_box(text, centre), False)


def _kept_in(area: QRectF, box: QRectF) -> QRectF:
    """A number at the last neuron of a row or column would run over the edge."""
    over, under = box.right() - area.right(), box.bottom() - area.bottom()
    left = over if 0 < over < box.width() / 2 else 0
    return box.translated(-left, -under if 0 < under < box.height() else 0)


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
    for index, places in enumerate(_places(edges, bundle).tolist()):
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


def _places(edges: Edges, bundle: Bundle) -> Array:
    """Places along each edge, the clearest first: on a crossing, a label could mean either edge."""
    places = edges.along(bundle.segments, SHARES)
    if not edges.is_curved or not len(places):
        return places
    # The selected neuron's edges stand out, so only those can be mistaken for one another.
    rivals = edges.along(bundle.segments, np.linspace(0, 1, 30))
    half = np.array(pill_box("−0.00", QPointF()).size().toTuple()) / 2
    is_covered = (np.abs(places[:, :, None, None] - rivals) < half).all(axis=-1).any(axis=-1)
    order = np.argsort(is_covered.sum(axis=-1), axis=1, kind="stable")
    return np.take_along_axis(places, order[..., None], axis=1)
