import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from sandbox.analysis.snapshot import Snapshot
from sandbox.data.generators import OFFERED
from sandbox.engine.places import Edge, Node
from sandbox.notation import significant
from tests.helpers import built_in, case, drawn_points, from_json, same, trained, with_parameters
from tests.ui.user import typing


def is_blue(widget, place):
    colour = widget.grab().toImage().pixelColor(place.toPoint())
    return colour.blue() > colour.red()


def readouts(user):
    return [
        user.panels.decision.score.text(),
        drawn_points(user.panels.decision.region.boundary).tolist(),
        user.panels.hidden.map.scatter.points.tolist(),
        user.panels.loss.legend.entries[0][1],
        user.panels.gradients.bars.heights.tolist(),
        [label.text for label in user.panels.gradients.labels.labels],
        user.diagram.drawing.picture.numbers[0].tolist(),
        user.inspector.formula.text(),
    ]


def test_the_first_launch_is_paused_and_learns_within_750_steps(sit_down):
    user = sit_down()
    assert "MLP Sandbox" in user.window.windowTitle()
    assert (user.controller.scheduler.pace.speed, user.status[:6]) == ("watch", "Paused")
    assert Snapshot(user.state).accuracy < 0.8
    assert Snapshot(trained(user.state, 750)).accuracy > 0.98


def test_every_panel_follows_an_edit_and_the_curve_gains_no_step(sit_down):
    user = sit_down(case("xor-relu"))
    user.click(user.diagram, user.neuron(Node(0, 0)))
    before = readouts(user)
    user.enter("-3", user.inspector.row_for(Edge(0, 0, 0)).field)
    assert all(old != new for old, new in zip(before, readouts(user), strict=True))
    metrics = Snapshot(user.state).metrics
    assert user.panels.loss.legend.entries[0][1] == f"train {significant(metrics.loss, 4)}"
    labels = [label.text for label in user.panels.gradients.labels.labels]
    assert labels == [significant(n) for n in metrics.gradient_norms]
    assert user.controller.workspace.timeline.losses[0].tolist() == [0]


def test_up_is_class_1_in_every_picture(sit_down):
    hidden = {"weights": [[1, 0], [0, 1]], "activation": "linear"}
    output = {"weights": [[0], [1]], "biases": [0], "activation": "sigmoid"}
    user = sit_down(from_json([hidden, output], {"x": [[-3, -3], [3, 3]], "y": [0, 1]}))
    for plot in (user.panels.decision.plot, user.panels.hidden.plot):
        assert user.place(plot, 0.3, 2.1).y() < user.place(plot, 0.3, -2.1).y()
        assert is_blue(plot, user.place(plot, 0.3, 2.1))
        assert not is_blue(plot, user.place(plot, 0.3, -2.1))
    for node in (Node(-1, 1), Node(0, 1), Node(1, 0)):
        assert is_blue(user.diagram, user.neuron(node) - QPointF(0, 15))
        assert not is_blue(user.diagram, user.neuron(node) + QPointF(0, 15))


def test_keys_step_play_and_rewind(sit_down):
    user = sit_down(built_in(batch_size=32, optimizer="adam", learning_rate=0.01))
    start = user.state
    user.press("S", "S", "E")
    assert user.toolbar.counter.text() == "7"
    for key, speed in zip("1234", ("Slow", "Watch", "Fast", "Top"), strict=True):
        user.press(key, "Space")
        assert user.toolbar.speed.currentText() == speed
        user.press("Space")
    assert same(user.state, trained(start, user.state.step))
    user.press("R")
    assert same(user.state, start)
    user.press("N")
    assert user.toolbar.controls["seed"].currentText() == "1"
    assert not np.array_equal(user.state.network.parameters, start.network.parameters)


def test_settings_are_picked_or_typed(sit_down):
    user = sit_down()
    controls, weights = user.toolbar.controls, user.state.network.parameters
    user.enter("0,25", controls["learning_rate"].field)
    user.choose(controls["optimizer"], "Adam")
    user.choose(controls["batch_size"], "16")
    user.enter("-1", controls["l2"].field)
    assert "0 or more" in user.status
    assert [controls[key].currentText() for key in ("learning_rate", "l2")] == ["0.25", "0"]
    user.click(user.toolbar.more)
    user.choose(user.toolbar.popup.controls["loss"], "Squared error")
    user.press("Esc")
    user.press("S")
    training = user.state.training
    assert (training.learning_rate, training.optimizer, training.batch_size) == (0.25, "adam", 16)
    assert (training.loss, user.state.step) == ("squared_error", 1)
    assert user.state.start is weights


def test_the_timeline_takes_every_panel_back(sit_down):
    user = sit_down()
    with user.answering(typing(100)):
        user.press("Shift+S")
    slider = user.panels.loss.timeline
    user.drag(slider, QPoint(slider.width() - 8, 10), slider.rect().center())
    assert (user.state.step, user.toolbar.counter.text()) == (50, "50")
    scrubbed = user.state
    fresh = sit_down(scrubbed)
    assert readouts(user)[2:] == readouts(fresh)[2:]
    user.click(user.toolbar.step)
    assert user.controller.workspace.timeline.moments[-1].step == 51


def test_the_table_of_xor_is_its_truth_table(sit_down):
    user = sit_down(case("xor-or-nand"))
    user.open_tab("table")
    table = user.panels.table
    assert table.model.titles == ["x₁", "x₂", "OR", "NAND", "ŷ", "target", "result"]
    last = [table.model.index(3, column).data() for column in range(7)]
    assert last == ["1", "1", "1.0000", "0.0000", "1.0000", "0", "✗ wrong"]
    assert table.tally.text() == "2 of 4 right"
    user.click(table.table.viewport(), table.table.visualRect(table.model.index(2, 1)).center())
    assert [v.tolist() for v in user.diagram.drawing.picture.values] == [[1, 0], [1, 1], [1]]


def test_any_spot_of_the_region_goes_through_the_diagram(sit_down):
    user = sit_down(case("xor-relu"))
    plot = user.panels.decision.plot
    user.click(plot, user.place(plot, 0.8, 0.6))
    assert user.diagram.drawing.picture.values[1] == pytest.approx([1.4, 0.4], abs=0.01)


def test_hover_is_shared(sit_down):
    user = sit_down(case("xor-or-and"))
    user.hover(user.diagram, user.neuron(Node(0, 1)))
    assert user.panels.decision.title.text() == "Layer 1, neuron 2"
    assert drawn_points(user.panels.decision.region.boundary).sum(axis=1) == pytest.approx(
        1.5, abs=1e-4
    )
    user.hover(user.panels.decision.plot, user.place(user.panels.decision.plot, 0, 1))
    assert (user.panels.decision.title.text(), user.panels.hidden.points.hovered_row) == (
        "Decision region",
        1,
    )


def test_slices_and_hidden_axes_are_chosen(sit_down):
    user = sit_down(case("deep-sigmoid"))
    decision, hidden = user.panels.decision, user.panels.hidden
    assert user.panels.gradients.ratio.text() == "layer 8 ÷ layer 1 = 1592.1"
    assert "slice" in decision.agreement.text()
    user.choose(decision.axes[0], "x₁")
    user.choose(decision.axes[1], "x₅")
    assert np.array_equal(decision.points.scatter.points, user.state.data.x[:, [0, 4]])
    user.choose(hidden.layer, "Layer 2")
    assert hidden.plot.across.title.startswith("PC 1")
    user.choose(hidden.across, "h₃⁽²⁾")
    assert np.array_equal(
        hidden.map.scatter.points, Snapshot(user.state).shown[1].values[:, [2, 0]]
    )


def test_every_dataset_is_chosen_by_picture_and_trains(sit_down):
    user = sit_down()
    user.click(user.panels.gradients.mode.buttons["history"])
    for steps, (name, kind) in enumerate(OFFERED.items(), start=1):
        user.click(user.toolbar.data)
        chooser = user.toolbar.popup
        user.click(chooser.pictures[name])
        if kind.many_classes:
            user.choose(chooser.ingredients["classes"], "5")
            assert len(user.state.network.outputs) == 5
        user.press("Esc")
        user.press("S")
        assert (user.toolbar.data.currentText(), user.state.step) == (kind.label, steps)
        assert len(user.panels.decision.points.scatter.points) == len(user.state.data)


def test_divergence_pauses_and_says_why(sit_down):
    user = sit_down(case("diverges"))
    user.press("4", "Space")
    user.wait_until(lambda: user.window.is_idle)
    assert "learning rate" in user.status
    assert user.state.step == 511
    assert not user.window.grab().isNull()


@pytest.mark.parametrize("size", [0, 1e-300, 1e3, 1e300])
@pytest.mark.parametrize("name", ["curve", "spirals"])
def test_extreme_weights_are_drawn_without_a_warning(sit_down, name, size):
    state = built_in(name, [3, 1], "relu", recipe={"classes": 3})
    user = sit_down(with_parameters(state, state.network.parameters * size))
    user.press("S")
    assert not user.window.grab().isNull()


def test_a_double_click_on_a_title_enlarges_the_panel(sit_down):
    user = sit_down()
    panel = user.panels.decision
    user.double_click(panel.title)
    assert user.board.card_of("decision").width() > 1400
    assert not user.panels.loss.isVisible()
    user.double_click(panel.title)
    assert all(card.isVisible() for card in user.board.cards) and len(user.board.cards) == 6
