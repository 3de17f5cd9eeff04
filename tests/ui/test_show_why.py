import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sandbox.editing.weights import set_locked, set_weight
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.exercises.pages import Exercise
from sandbox.formats import project
from sandbox.workspace.document import Document
from tests.helpers import CASES, built_in, calculate, case, same, trained
from tests.ui.user import LEFT, NO_KEYS, typing


def open_tab(user, name):
    user.open_tab(name)
    return user.board.panels[name]


def results(panel):
    return [view.working.text().split(" = ")[-1] for view in panel.lines if view.isVisible()]


def test_the_worked_example_can_be_followed_number_for_number(sit_down):
    user = sit_down(case("worked-2-2-2"))
    panel, seen = open_tab(user, "backprop"), []
    user.choose(panel.decimals, "9 places")
    for _ in range(9):
        seen += results(panel)
        user.click(panel.next)
    assert seen == [
        *("0.3775", "0.593269992", "1.105905967", "0.75136507", "0.298371109", "0.74136507"),
        *("0.186815602", "0.138498562", "0.036350306", "0.241300709", "0.008771355"),
    ]
    assert results(panel)[0] == "0.000438568"
    assert panel.note.text().endswith("∂L/∂w(x₁→h₁) ≈ 0.000438568")
    user.click(user.diagram, user.neuron(Node(1, 1)))
    user.press("F")
    assert results(panel)[:2] == ["0.51130127", "0.561370121"]
    user.click(panel.next)
    assert same(user.state, trained(case("worked-2-2-2"), 1))


def test_the_diagram_shows_each_stage_and_nothing_ahead_of_it(sit_down):
    user = sit_down(case("worked-2-2-2"))
    user.press("F")
    values = user.diagram.drawing.picture.values
    assert values[1] == pytest.approx([0.3775, 0.3925])
    assert np.isnan(values[2]).all()
    user.click(user.diagram, user.neuron(Node(1, 1)))
    assert user.panels.backprop.stage.text() == "3 of 11 · Output: weighted sums"


def test_applying_the_batch_equals_step_and_a_new_shape_restarts_the_walk(sit_down):
    start = built_in("blobs", [3], recipe={"classes": 3}, batch_size=8, optimizer="adam")
    user = sit_down(start)
    panel = open_tab(user, "backprop")
    user.click(panel.whole_batch, QPointF(8, 8))
    user.press(*"F" * 10)
    assert same(user.state, trained(start, 1))
    user.press(*"F" * 7)
    user.click(user.diagram, user.heading("add", 0))
    assert panel.stage.text().startswith("1 of 10")


def test_checking_ones_working(sit_down):
    user = sit_down(case("worked-2-2-2"))
    panel = open_tab(user, "backprop")
    user.click(panel.quiz, QPointF(8, 8))
    assert [view.working.text() for view in panel.lines] == [
        "= 0.15 × 0.05 + 0.2 × 0.1 + 0.35",
        "= 0.25 × 0.05 + 0.3 × 0.1 + 0.35",
    ]
    assert np.isnan(user.diagram.drawing.picture.values[1]).all()
    user.enter("0,38", panel.lines[0].answer)
    assert "1 number right" in panel.note.text()
    user.press(*"F" * 6)
    user.enter("0.741", panel.lines[1].answer)
    user.press("F")
    assert panel.note.text().startswith("δ(ŷ₁) is the first that is wrong. A slope was forgotten")
    user.click(panel.go_to_wrong)
    user.enter("0.138", panel.lines[1].answer)
    assert "2 numbers right" in panel.note.text()


def test_a_forward_pass_worked_from_the_screen_is_right(sit_down):
    user = sit_down(trained(built_in(hidden=[2]), 30))
    panel = open_tab(user, "backprop")
    user.click(panel.quiz, QPointF(8, 8))
    for _ in range(5):
        for view in [view for view in panel.lines if view.isVisible()]:
            user.enter(f"{calculate(view.working.text()[2:]):.4f}", view.answer)
        user.press("F")
    assert panel.note.text() == "✓ 7 numbers right so far."


def test_apply_does_not_train_on_a_held_out_row(sit_down):
    user = sit_down(start := built_in(hidden=[2]))
    panel = open_tab(user, "backprop")
    user.enter(str(row := start.data.held_out_rows[0] + 1), panel.row)
    user.press(*"F" * 10)
    assert (user.state, panel.next.text(), panel.next.isEnabled()) == (start, "Apply", False)
    assert user.status == f"Row {row} is held out, so training never sees it."


def test_apply_does_not_train_where_an_exercise_hides_training(sit_down):
    start = case("xor-learned")
    user = sit_down(Document.of(start, exercise=Exercise(hide=("step", "play"))))
    open_tab(user, "backprop")
    user.press(*"F" * 10)
    assert (user.state, user.status) == (start, "This exercise is done without Step.")


@pytest.mark.parametrize("interruption", ["right click", "D"])
@pytest.mark.parametrize("held", ["number", "line", "slider"])
def test_training_goes_on_after_a_drag_is_interrupted(sit_down, held, interruption):
    user = sit_down(case("xor-or-and"))
    plot = user.panels.decision.plot
    widget, place = {
        "number": (user.diagram, user.number(Edge(0, 0, 0)).box.center()),
        "line": (plot, user.place(plot, 0.25, 0.25)),
        "slider": (user.inspector.rows[0].slider, None),
    }[held]
    user.mouse(QTest.mousePress, widget, place, LEFT, NO_KEYS)
    assert user.controller.workspace.is_in_gesture
    if interruption == "D":
        user.press("D")
    else:
        user.click(widget, place, button=Qt.MouseButton.RightButton)
    popup = QApplication.activePopupWidget()
    QTest.mouseRelease(popup, LEFT, pos=QPoint(-50, -50))
    popup.close()
    user.press("S")
    user.wait_until(lambda: user.state.step == 1)


def test_the_menu_and_the_command_write_the_same_step(sit_down, command, tmp_path):
    user = sit_down(project.load(CASES / "worked-2-2-2.json"))
    with user.answering(typing(tmp_path / "step.md")):
        user.menu("File", "Export", "A worksheet")
    printed = command("trace", CASES / "worked-2-2-2.json", "--row", 1, "--worksheet")[1]
    assert (tmp_path / "step.md").read_text(encoding="utf-8") == printed
    status, _, err = command("trace", CASES / "worked-2-2-2.json", "--row", 2)
    assert (status, "there is no row 2" in err) == (2, True)


def test_a_line_is_shifted_and_turned_and_each_drag_is_one_undo(sit_down):
    user = sit_down(start := case("xor-or-and"))
    plot, lines = user.panels.decision.plot, user.panels.decision.neuron_lines
    user.drag(plot, user.place(plot, 0.25, 0.25), user.place(plot, 0.4, 0.4))
    assert user.state.network.blocks[0][:, 0] == pytest.approx([20, 20, -16], abs=0.2)
    pivot, handle = lines.handles(lines.lines[0])
    user.drag(plot, user.place(plot, *handle), user.place(plot, pivot[0] + 0.4, pivot[1]))
    w1, w2, bias = user.state.network.blocks[0][:, 0]
    assert (w1, abs(w2), -bias / w2) == pytest.approx((0, 800**0.5, pivot[1]), abs=0.4)
    assert user.panels.decision.score.text() != "train 100.0%"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.state is start


def test_locks_hold_against_a_drag(sit_down):
    user = sit_down(start := set_locked(case("xor-or-and"), [Edge(0, 0, BIAS)], True))
    plot = user.panels.decision.plot
    user.drag(plot, user.place(plot, 0.25, 0.25), user.place(plot, 0.4, 0.4))
    assert (user.state, user.status) == (start, "Those numbers are locked.")


def test_the_outputs_line_is_dragged_in_hidden_space(sit_down):
    user = sit_down(set_weight(case("xor-or-nand"), Edge(1, 0, BIAS), -0.5))
    plot = user.panels.hidden.plot
    user.drag(plot, user.place(plot, 0.25, 0.25), user.place(plot, 0.75, 0.75))
    assert user.state.network.blocks[1][:, 0] == pytest.approx([1, 1, -1.5], abs=0.02)
    assert user.panels.decision.score.text() == "train 100.0%"


def test_the_morph_is_dragged_and_plays_to_its_end(sit_down, monkeypatch):
    monkeypatch.setattr("ui.widgets.morph_slider.MILLISECONDS_A_STOP", 50)
    user = sit_down(case("xor-relu"))
    hidden = user.panels.hidden
    user.click(hidden.morph.slider)
    assert hidden.morph.caption.text() == "layer 1: linear map"
    assert hidden.map.scatter.points[0].tolist() == [0, -1]
    user.click(hidden.morph.play)
    user.wait_until(lambda: hidden.map.shading is not None)
    assert hidden.map.scatter.points[0].tolist() == [0, 0]


def test_pieces_and_a_switched_off_neuron(sit_down):
    user = sit_down(case("xor-relu"))
    user.click(user.panels.decision.show_pieces)
    both = len(user.panels.decision.region.creases)
    user.click(user.diagram, user.neuron(Node(0, 1)))
    user.click(user.inspector.switch)
    assert user.panels.decision.score.text() == "train 75.0%"
    assert 0 < len(user.panels.decision.region.creases) < both


def test_a_click_on_the_landscape_moves_the_network_there(sit_down):
    user = sit_down(start := case("xor-learned"))
    panel = open_tab(user, "landscape")
    user.choose(panel.axes[1], "b(p)")
    shown = panel.landscape
    assert "Held fixed: 15 other parameters" in panel.note.text()
    user.click(panel.plot, user.place(panel.plot, 2, -1))
    moved = user.state.network
    assert (moved.weight(Edge(0, 0, 0)), moved.weight(Edge(1, 0, BIAS))) == pytest.approx(
        (2, -1), abs=0.05
    )
    assert np.count_nonzero(moved.parameters != start.network.parameters) == 2
    assert panel.landscape is shown
    user.choose(panel.mode, "Training path")
    assert "Train first" in panel.plot.notice
    with user.answering(typing(200)):
        user.press("Shift+S")
    assert panel.landscape.holds(user.state)


def test_the_drop_through_eight_sigmoids_can_be_read_off(sit_down):
    user = sit_down(case("deep-sigmoid"))
    gradients = user.panels.gradients
    user.click(gradients.mode.buttons["why"])
    assert [words for _, words in gradients.legend.entries] == ["weights ×136", "slopes ÷109,103"]
    assert gradients.ratio.shown_text().endswith("inputs ÷1.98, gives ÷1,592")
