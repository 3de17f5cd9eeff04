from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt

from sandbox.engine.places import BIAS, Edge, Node
from sandbox.notation import fixed
from tests.helpers import built_in, case, same, trained
from tests.ui.user import typing

EDGE = Edge(0, 1, 0)


@pytest.mark.parametrize("text", ["0,5", "1/2"])
def test_a_typed_weight_counts_after_a_click_elsewhere(sit_down, text):
    user = sit_down()
    before = user.state.network
    user.click(user.diagram, user.neuron(EDGE.node))
    user.type(text, user.inspector.row_for(EDGE).field)
    user.click(user.diagram, user.neuron(Node(1, 0)))
    assert user.state.network.weight(EDGE) == 0.5
    assert np.count_nonzero(user.state.network.parameters != before.parameters) == 1


def test_visiting_a_field_or_typing_nonsense_changes_nothing(sit_down):
    user = sit_down()
    before, field = user.state, user.inspector.rows[0].field
    shown = field.text()
    user.enter("", field)
    user.type("7", field)
    user.press("Esc")
    user.enter("abc", field)
    assert (user.state, field.text()) == (before, shown)
    assert '"abc" is not a number' in user.status


def test_xor_is_finished_by_hand_at_the_output_neuron(sit_down):
    user = sit_down(case("xor-or-nand"))
    assert user.panels.decision.score.text() == "train 50.0%"
    user.click(user.diagram, user.neuron(Node(1, 0)))
    user.enter("-1.5", user.inspector.row_for(Edge(1, 0, BIAS)).field)
    assert user.inspector.formula.text() == "ŷ = step(1.00·OR + 1.00·NAND − 1.50)"
    assert user.panels.decision.score.text() == "train 100.0%"


def test_dragging_a_slider_or_a_number_is_one_undo_each(sit_down):
    user = sit_down(case("xor-relu"))
    start = user.state
    place = user.number(EDGE).box.center()
    user.drag(user.diagram, place, place + QPointF(50, 0))
    assert user.state.network.weight(EDGE) == pytest.approx(2)
    slider = user.inspector.row_for(EDGE).slider
    user.drag(slider, slider.rect().center(), QPoint(0, 5))
    assert user.state.network.weight(EDGE) == -5
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.state is start


def test_an_edge_is_picked_cut_and_restored(sit_down):
    user = sit_down()
    edges, weight = user.diagram.drawing.edges, user.state.network.weight(Edge(2, 0, 1))
    user.click(user.diagram, QPointF(*edges.along(edges.all.segments[-1:], np.array([0.3]))[0, 0]))
    assert user.controller.view.selected == Edge(2, 0, 1)
    user.press("Del", "S")
    assert (user.state.network.weight(Edge(2, 0, 1)), user.number(Edge(2, 0, 1)).text) == (0, "cut")
    user.click(user.inspector.row_for(Edge(2, 0, 1)).cut)
    assert user.state.network.weight(Edge(2, 0, 1)) == weight


def test_name_activation_and_lock(sit_down):
    user = sit_down()
    user.click(user.diagram, user.neuron(EDGE.node))
    user.enter("<b>x", user.inspector.name)
    user.choose(user.inspector.activation, "ReLU")
    user.click(user.inspector.row_for(EDGE).lock)
    before = user.state.network
    user.press("S")
    assert user.state.network.layers[0][1].activation == "relu"
    assert user.inspector.formula.text().startswith("<b>x = ReLU(")
    assert user.state.network.weight(EDGE) == before.weight(EDGE)
    assert user.state.network.weight(Edge(0, 1, 1)) != before.weight(Edge(0, 1, 1))


def test_neurons_and_layers_come_and_go_where_they_stand(sit_down):
    user = sit_down()
    output = user.state.network.blocks[-1]
    user.click(user.diagram, user.heading("add", 0), times=3)
    assert user.state.network.widths == (2, 7, 2, 1)
    user.click(user.diagram, user.neuron(Node(0, 2)))
    user.press("Del")
    user.click(user.diagram, user.heading("insert", 1))
    assert user.state.network.widths == (2, 6, 6, 2, 1)
    user.click(user.diagram, user.heading("layer", 1))
    user.menu("sin")
    assert [layer[-1].activation for layer in user.state.network.layers[:3]] == [
        "tanh",
        "sin",
        "tanh",
    ]
    user.click(user.diagram, user.neuron(Node(0, 0)), button=Qt.MouseButton.RightButton)
    user.menu("Remove this layer")
    user.choose(user.toolbar.controls["activation"], "SiLU")
    assert user.state.network.widths == (2, 6, 2, 1)
    assert {n.activation for layer in user.state.network.layers[:2] for n in layer} == {"silu"}
    assert np.array_equal(user.state.network.blocks[-1], output)


def test_eight_layers_of_sixteen_fit(sit_down):
    user = sit_down()
    with user.answering(typing("8 x 16")):
        user.menu("Network", "Hidden layers")
    drawing = user.diagram.drawing
    boxes = [drawing.arrangement.box(Node(layer, unit)) for layer in range(8) for unit in range(16)]
    assert all(QRectF(user.diagram.rect()).contains(box) and box.width() >= 16 for box in boxes)
    boxes += [heading.box for heading in drawing.headings]
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_a_layer_of_256_can_be_zoomed_panned_and_edited(sit_down):
    user = sit_down(built_in(hidden=[256]))
    node, side = Node(0, 150), user.diagram.drawing.arrangement.side
    user.scroll(user.diagram, user.neuron(node), 5)
    assert user.diagram.drawing.arrangement.side > 2 * side
    before = user.neuron(node)
    user.drag(user.diagram, before, before + QPointF(30, 20))
    assert user.neuron(node) == before + QPointF(30, 20)
    assert user.controller.view.selected == node
    user.press("Right", *["."] * 200, "Return")
    user.type("2")
    user.press("Return")
    assert user.state.network.weight(Edge(1, 0, 199)) == 2


def test_edges_show_weights_gradients_or_values(sit_down):
    user = sit_down(case("worked-2-2-2"))
    shown = {}
    for mode, tab in user.panels.network.mode.buttons.items():
        user.click(tab)
        shown[mode] = user.number(Edge(1, 0, 0)).text
    assert shown == {"weights": "0.40", "gradients": "0.0822", "values": fixed(0.4 * 0.59327)}


def test_numbers_keep_up_with_training_but_typing_is_left_alone(sit_down):
    user = sit_down(case("xor-learned"))
    user.click(user.diagram, user.number(EDGE).box.center())
    user.hover(user.diagram, user.number(EDGE).box.center())
    first = user.panels.network.hint.text()
    user.press("Space")
    user.wait_until(lambda: user.state.step > 30)
    field = user.inspector.row_for(EDGE).field
    assert field.text() == fixed(user.state.network.weight(EDGE), 3)
    assert first != user.panels.network.hint.text() != ""
    user.type("12", field)
    step = user.state.step
    user.wait_until(lambda: user.state.step > step + 20)
    assert field.text() == "12"
    user.press("Return")
    assert user.controller.workspace.is_playing
    assert user.state.network.weight(EDGE) == pytest.approx(12, abs=0.5)


def test_no_click_is_lost_to_a_late_result(sit_down):
    user = sit_down()
    start = user.state
    user.click(user.toolbar.step, times=5)
    assert same(user.state, trained(start, 5))
    user.press("4", "Space")
    user.click(user.diagram, user.heading("add", 1), times=4)
    user.press("Space")
    assert user.state.network.widths == (2, 4, 6, 1)
