import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.encoding import Feature
from sandbox.engine.places import Node
from tests.data.test_course_tables import TABLES
from tests.data.test_tables import text
from tests.helpers import built_in, case, trained
from tests.ui.user import LEFT, pressing
from ui.dialogs.table_dialog import INPUT
from ui.widgets.dialogs import Button


def tick(user, dialog, row, column):
    tree = dialog.columns
    box = tree.visualRect(tree.model().index(row, column))
    user.click(tree.viewport(), QPointF(box.left() + 10, box.center().y()))


def accepting(dialog):
    QTest.mouseClick(dialog.ok, LEFT)


def test_points_are_added_moved_relabelled_and_erased(sit_down):
    user = sit_down(case("xor-relu"))
    plot, tools = user.panels.decision.plot, user.panels.decision.drawing
    user.click(tools.buttons["pencil"])
    box = plot.box
    user.click(plot, user.place(plot, 0.5, 1.1))
    assert (user.state.data.x[4], user.state.data.labels[4]) == (
        pytest.approx([0.5, 1.1], abs=0.01),
        1,
    )
    user.drag(plot, user.place(plot, 0.5, 1.1), user.place(plot, 0.3, 0.2))
    assert (user.state.data.x[4], plot.box) == (pytest.approx([0.3, 0.2], abs=0.01), box)
    user.choose(tools.label, "New class")
    user.click(plot, user.place(plot, 0, 0))
    assert (user.state.data.labels.tolist(), len(user.state.network.outputs)) == (
        [2, 1, 1, 0, 1],
        3,
    )
    user.click(tools.buttons["eraser"])
    user.drag(plot, user.place(plot, 1, 0), user.place(plot, 1, 1))
    assert len(user.state.data) == 3
    user.press("Ctrl+Z")
    assert len(user.state.data) == 5


def test_a_cloud_is_sprayed_during_training(sit_down):
    user = sit_down()
    plot, tools = user.panels.decision.plot, user.panels.decision.drawing
    user.click(tools.buttons["spray"])
    user.press("Space")
    user.drag(plot, user.place(plot, -1, 1.7), user.place(plot, 0, 1.7))
    added = user.state.data.x[200:]
    assert len(added) > 10
    assert added.mean(axis=0) == pytest.approx([-0.5, 1.7], abs=0.15)
    assert user.controller.workspace.is_playing


def test_a_curve_is_drawn_on_a_blank_sheet(sit_down):
    user = sit_down()
    user.menu("Data", "Draw a curve")
    plot = user.panels.decision.plot
    user.drag(plot, user.place(plot, -1, -0.5), user.place(plot, 1, 0.5))
    data = user.state.data
    assert len(data) > 20
    assert data.y == pytest.approx(data.x / 2, abs=0.02)


def test_rows_are_typed_pasted_and_deleted_in_the_table(sit_down):
    user = sit_down(case("xor-relu"))
    user.open_tab("table")
    table = user.panels.table

    def type_into(row, column, typed):
        user.click(
            table.table.viewport(), table.table.visualRect(table.model.index(row, column)).center()
        )
        user.type(typed)
        user.press("Return")

    type_into(0, 1, "1,5")
    type_into(4, 0, "3")
    type_into(4, 5, "1")
    user.paste("0,25\t2\t0\n")
    data = user.state.data
    assert np.hstack([data.x, data.y])[[0, 4, 5]].tolist() == [[0, 1.5, 0], [3, 0, 1], [0.25, 2, 0]]
    user.click(table.table.viewport(), table.table.visualRect(table.model.index(1, 0)).center())
    user.press("Del")
    assert user.state.data.x[:2].tolist() == [[0, 1.5], [1, 0]]


def test_a_feature_is_switched_on_by_its_picture(sit_down):
    user = sit_down(built_in("quadrants", [], learning_rate=1))
    user.click(user.diagram, user.heading("inputs", -1))
    chooser = user.panels.network.popup
    user.click(chooser.buttons[Feature("product", (0, 1))])
    user.click(chooser.scaling, QPointF(8, 8))
    user.press("Esc")
    assert "scaled" in [heading.text for heading in user.diagram.drawing.headings]
    assert Snapshot(trained(user.state, 300)).accuracy > 0.97


def test_a_dropped_table_trains_in_three_actions_and_shows_its_names(sit_down, tmp_path):
    (path := tmp_path / "pets.csv").write_bytes(text(delimiter=";").encode("cp1252"))
    user = sit_down()
    with user.answering(accepting):
        user.drop(path)
    user.press("S")
    decision = user.panels.decision
    assert (user.state.step, decision.plot.across.title) == (1, "discriminant")
    assert [words for _, words in decision.legend.entries][:3] == ["café", "cat", "dog"]
    user.choose(decision.axes[0], "Größe")
    assert (decision.plot.across.title, decision.plot.box.top > 2000) == ("Größe", True)
    user.choose(decision.axes[0], "Principal plane")
    assert decision.plot.across.title.startswith("PC 1")
    user.open_tab("errors")
    counts, snapshot = user.panels.errors.counts, Snapshot(user.state)
    assert counts.sum(axis=1).tolist() == [1, 1, 1]
    assert np.trace(counts) / 3 == snapshot.held_out_accuracy


def test_a_pasted_table_takes_another_target_and_other_inputs(sit_down):
    def choose(dialog):
        user.choose(dialog.target, "weight")
        tick(user, dialog, 1, INPUT)
        assert "regression" in dialog.summary.toPlainText()
        accepting(dialog)

    user = sit_down()
    with user.answering(choose):
        user.paste(text(delimiter="\t"))
    assert [column.name for column in user.state.data.columns] == ["colour", "species"]
    user.open_tab("errors")
    assert user.panels.errors.plot.across.title == "actual weight"


def test_two_targets_are_ticked_in_the_preview_by_keyboard(sit_down):
    def choose(dialog):
        for key in (Qt.Key.Key_Down, Qt.Key.Key_Right) * 2 + (Qt.Key.Key_Space,):
            QTest.keyClick(dialog.columns, key)
        user.wait()
        accepting(dialog)

    user = sit_down()
    with user.answering(choose):
        user.drop(TABLES / "half-adder.csv")
    assert (user.state.data.target_names, user.state.network.widths) == (
        ("sum", "carry"),
        (2, 16, 2),
    )


def test_the_preview_shows_a_columns_fill_and_takes_another(sit_down):
    def change(dialog):
        assert (dialog.form.fill.text(), dialog.preview.item(0, 0).text()) == ("75", "gap → 75")
        user.click(dialog.form.fill)
        dialog.form.fill.selectAll()
        QTest.keyClicks(dialog.form.fill, "60")
        QTest.keyClick(dialog.form.fill, Qt.Key.Key_Return)
        user.wait()
        assert (dialog.isVisible(), dialog.preview.item(0, 0).text()) == (True, "gap → 60")
        accepting(dialog)

    user = sit_down()
    with user.answering(change):
        user.drop(TABLES / "gaps.csv")
    assert user.state.data.x[0, 0] == 60


def test_penguins_come_from_the_menu_and_a_neuron_is_read_in_their_units(sit_down):
    user = sit_down()
    user.menu("Data", "Built in", "Penguins")
    assert (len(user.state.data), "Gorman" in user.status) == (344, True)
    user.click(user.diagram, user.neuron(Node(0, 0)))
    assert user.inspector.own_units.isVisible()
    assert "bill_length_mm" in user.inspector.own_units.text()


def test_a_bad_table_leaves_the_work_alone(sit_down, tmp_path):
    (path := tmp_path / "empty.csv").write_text("a,b\n")
    user, heard = sit_down(), []
    before = user.state
    with user.answering(pressing(Button.Ok, heard)):
        user.drop(path)
    assert ("empty.csv: the table has no rows" in heard[0], user.state) == (True, before)


def test_many_rows_are_plotted_as_a_stated_sample(sit_down):
    user = sit_down(built_in(recipe={"size": 20_000}, batch_size=32))
    user.press("E")
    assert user.state.step == 438
    assert user.panels.decision.legend.entries[-1][1] == "1,000 of 20,000 rows"
