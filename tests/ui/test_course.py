import json
import re

import numpy as np
import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtTest import QTest

from resources import FOLDER, lesson_files
from sandbox.editing.weights import new_weights, set_hidden_activation, set_weight
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.exercises.draft import handed_out
from sandbox.exercises.pages import Exercise
from sandbox.formats import project
from sandbox.workspace.document import Document
from tests.exercises.learner import right_answer
from tests.helpers import CASES, built_in, case, case_json, same, trained
from tests.ui.user import LEFT, NO_KEYS, pressing
from ui.course.lesson_list import PATH
from ui.widgets.dialogs import Button

ONE_NEURON, XOR_LEARNED = "one-neuron", "xor-learned"


def item_for(lessons, path):
    items = map(lessons.item, range(lessons.count()))
    return next(item for item in items if item.data(PATH) == str(path))


def open_lesson(user, name):
    user.click(user.toolbar.lessons if user.toolbar.lessons.isVisible() else user.window.course.all)
    lessons, path = user.window.course.lessons, FOLDER / "lessons" / f"{name}.json"
    lessons.scrollToItem(item := item_for(lessons, path))
    user.click(lessons.viewport(), lessons.visualItemRect(item).center())
    return user.window.course


def answer_all(user, wrongly=False):
    """Those that are on show."""
    for view in user.window.course.sheet.questions:
        question = view.shown.question
        if not view.isVisible() or view.shown.is_settled:
            continue
        if view.choices:
            count = len(view.choices)
            user.click(view.choices[(right_answer(question) + wrongly) % count])
        elif view.field:
            user.enter(str(question.number + 100 * wrongly), view.field)
        else:
            user.type("Thin", view.words)
            view.words.clearFocus()
            user.wait()


@pytest.mark.parametrize("lesson", lesson_files(), ids=lambda path: path.stem)
def test_every_page_is_done_with_clicks_and_the_list_shows_it(sit_down, lesson):
    user = sit_down()
    course = open_lesson(user, lesson.stem)
    sheet = course.sheet
    for index, page in enumerate(user.document.exercise.pages):
        if index:
            user.click(course.next)
        assert (user.status.startswith("Unknown"), course.shown.standing.is_done) == (False, False)
        assert user.window.page_view.spotlight.isVisible() == bool(page.point_at), page.heading
        assert ("play" in page.hide and "step" in page.hide) or user.toolbar.others.text()
        if page.hint:
            user.click(course.hint)
            assert "Hint." in sheet.outcome.toPlainText()
        answer_all(user, wrongly=True)
        if page.goal:
            assert sheet.verdict.text().startswith("Goal: "), page.heading
            user.click(course.show_me)
            assert sheet.verdict.text() == "✓ Goal met", page.heading
        answer_all(user)
        standing = course.shown.standing
        assert standing.is_done and standing.is_as_expected, page.heading
        assert not re.search(r"[{}*\\–]", sheet.text.toPlainText() + sheet.outcome.toPlainText())
    user.click(course.all)
    assert item_for(course.lessons, lesson).text().endswith("✓")


def test_a_goal_is_met_by_hand_with_numbers_of_ones_own(sit_down):
    user = sit_down()
    course = open_lesson(user, ONE_NEURON)
    user.click(course.next)
    for row, text in zip(user.inspector.rows, ("3", "2", "-4,2"), strict=True):
        user.enter(text, row.field)
    assert course.sheet.verdict.text() == "✓ Goal met"


def test_a_typed_rate_counts_when_step_is_clicked_and_a_done_page_stays_done(sit_down):
    user = sit_down()
    course = open_lesson(user, "gradient-descent")
    user.click(course.strip.buttons[2])
    assert "no more than 3 steps" in course.sheet.verdict.text()
    user.type("0.5", user.toolbar.controls["learning_rate"].field)
    user.click(user.toolbar.step)
    assert user.state.network.parameters[0] == 3
    user.click(user.toolbar.rewind)
    answer_all(user)
    assert (course.shown.progress.done, course.sheet.outcome.toPlainText()) == ({2}, "")
    user.click(course.again)
    assert course.shown.progress.done == set()


def test_play_stops_where_the_goal_allows_no_more_steps(sit_down):
    user = sit_down()
    user.click(open_lesson(user, XOR_LEARNED).strip.buttons[-1])
    user.press("4", "Space")
    user.wait_until(lambda: user.window.is_idle)
    assert (user.state.step, "Rewind" in user.status) == (200, True)


def test_the_ball_is_dragged_along_the_loss_and_its_next_step_is_where_step_goes(sit_down):
    user = sit_down()
    course, panel = open_lesson(user, "gradient-descent"), user.panels.slope
    user.drag(panel.plot, user.place(panel.plot, 0, 9), user.place(panel.plot, 3, 9))
    assert course.sheet.verdict.text() == "✓ Goal met"
    user.click(course.next)
    weights, losses = panel.shown.curve.T
    assert losses == pytest.approx((weights - 3) ** 2)
    assert (panel.shown.slope, panel.shown.following[0]) == pytest.approx((-6, 0.6))
    user.press("S")
    assert panel.shown.hops.ravel() == pytest.approx([0, 9, 0.6, 2.4**2])


def test_the_diagram_shows_the_neurons_that_the_next_step_drops(sit_down):
    user = sit_down(state := built_in(hidden=[12], batch_size=1, dropout=0.5))
    dropped = {node.unit for node in user.diagram.drawing.picture.dropped}
    user.press("S")
    is_still = (user.state.network.blocks[0] == state.network.blocks[0]).all(axis=0)
    assert dropped == set(np.flatnonzero(is_still)) != set()
    assert user.toolbar.controls["dropout"].isVisible()


def test_a_lesson_keeps_the_users_work_and_remembers_its_page(sit_down):
    user = sit_down()
    user.press("S")
    own = user.state
    course = open_lesson(user, ONE_NEURON)
    user.press("PgDown")
    user.click(course.shut)
    assert (user.state, course.isVisible()) == (own, False)
    open_lesson(user, ONE_NEURON)
    assert user.document.exercise.page == 1
    with user.answering(pressing(Button.Cancel)):
        user.press("Ctrl+Q")
    user.press("Ctrl+Z")
    assert user.state.network is not own.network
    assert user.state.step == 0


def test_an_exercise_holds_its_numbers_and_is_marked(sit_down, command, tmp_path):
    state = handed_out(set_weight(case("xor-or-and"), Edge(1, 0, BIAS), 10), Node(1, 0))
    exercise = Exercise(goal={"accuracy_at_least": 1}, hide=("data",))
    project.save(Document.of(state, exercise=exercise), handout := tmp_path / "handout.json")
    (returned := tmp_path / "returned").mkdir()
    student = sit_down(project.load(handout), returned / "done.json")
    course = student.window.course
    assert not student.toolbar.data.isVisible()
    plot, before = student.panels.decision.plot, student.state
    student.drag(plot, student.place(plot, 0.25, 0.25), student.place(plot, 0.4, 0.4))
    student.press("Del")
    assert "holds its locked numbers" in student.status
    student.menu("Data", "Built in", "AND")
    assert student.state is before
    student.click(student.diagram, student.neuron(Node(1, 0)))
    student.enter("-10", student.inspector.row_for(Edge(1, 0, BIAS)).field)
    assert course.sheet.verdict.text() == "✓ Goal met"
    student.press("Ctrl+S")
    assert command("check", returned, "--against", handout)[0] == 0
    assert command("check", handout)[:2] == (
        1,
        f"{handout}: not met: Get all four rows right (now 2 of 4)\n",
    )


@pytest.mark.parametrize(
    ("tamper", "reason"),
    [
        (lambda c: c["exercise"].update(goal={"accuracy_at_least": 0.5}), "the goal was changed"),
        (lambda c: c["data"].update(y=[1, 1, 1, 1]), "the data was changed"),
        (lambda c: c["data"].update(held_out=[0, 3]), "the data was changed"),
        (
            lambda c: c["network"]["layers"][1].update(weights=[[0.6], [0.6]], biases=[-1]),
            "locked numbers",
        ),
        (
            lambda c: c["network"]["layers"][1].update(locked_weights=False, biases=[-1.5]),
            "locked numbers",
        ),
    ],
)
def test_against_the_handout_tampering_fails(command, tmp_path, tamper, reason):
    tamper(content := case_json("xor-or-nand"))
    (path := tmp_path / "a.json").write_text(json.dumps(content))
    assert command("check", path)[0] == 0
    status, out, _ = command("check", path, "--against", CASES / "xor-or-nand.json")
    assert (status, reason in out) == (1, True)


def test_one_bad_file_does_not_stop_the_marking(command):
    status, out, err = command("check", CASES / "xor-relu.json", CASES / "xor-or-nand.json")
    assert (status, "not met" in out, "no exercise" in err) == (2, True, True)


def test_an_exercises_text_loads_no_picture(sit_down, tmp_path):
    QImage(50, 50, QImage.Format.Format_RGB32).save(str(picture := tmp_path / "p.png"))
    url, content = QUrl.fromLocalFile(str(picture)), case_json("xor-or-nand")
    content["exercise"]["text"] = f"![x]({url.toString()})"
    document = sit_down(project.decode(json.dumps(content))).window.course.sheet.text.document
    assert document.resource(QTextDocument.ResourceType.ImageResource.value, url).width() == 1


def test_a_click_on_a_seeds_picture_opens_exactly_that_run(sit_down):
    user = sit_down(start := built_in(batch_size=16, optimizer="adam", learning_rate=0.01))
    seeds = user.panels.seeds
    user.open_tab("seeds")
    user.enter("120", seeds.steps)
    user.choose(seeds.vary, "Vary activation")
    user.click(seeds.run)
    assert (user.state, len(seeds.thumbnails.tiles), seeds.plot.up.title) == (
        start,
        24,
        "held-out accuracy",
    )
    user.click(seeds.thumbnails, seeds.thumbnails.boxes()[0][21].center())
    assert same(user.state, trained(new_weights(set_hidden_activation(start, "relu"), 5), 120))


def test_a_sweep_can_be_cancelled(sit_down):
    user = sit_down()
    seeds = user.panels.seeds
    user.open_tab("seeds")
    user.enter("1000000000", seeds.steps)
    user.mouse(QTest.mouseClick, seeds.run, None, LEFT, NO_KEYS)
    assert (seeds.run.text(), seeds.bar.isVisible()) == ("Cancel", True)
    user.click(seeds.run)
    assert (seeds.run.text(), user.controller.experiment) == ("Run", None)


def test_a_pinned_run_shows_beside_the_present_one(sit_down):
    user = sit_down()
    user.press("S", "S")
    user.press("P", "R")
    user.choose(user.toolbar.controls["activation"], "ReLU")
    user.open_tab("compare")
    pinned, now = user.panels.compare.thumbnails.tiles
    assert (pinned.lines[0], pinned.lines[3:]) == ("tanh", ["step 2"])
    assert now.lines[0] == "now: ReLU"
    assert len(user.panels.loss.curves.strokes[0].points) == 3
    assert len(user.panels.gradients.curves.strokes) == 1


def test_early_stopping_pauses_and_one_click_goes_back_to_the_best(sit_down):
    recipe = {"size": 80, "label_noise": 0.3, "held_out_share": 0.5}
    user = sit_down(
        built_in(hidden=[32], recipe=recipe, optimizer="adam", learning_rate=0.03, patience=300)
    )
    user.press("4", "Space")
    user.wait_until(lambda: user.window.is_idle)
    assert user.status.startswith("Stopped early")
    steps, losses = user.controller.workspace.timeline.losses
    user.click(user.panels.loss.to_best)
    assert user.state.step == steps[np.argmin(losses[:, 1])] < steps[-1]


def test_pages_keep_their_work_and_the_timeline_does_not_turn_them(sit_down):
    user = sit_down()
    course = open_lesson(user, XOR_LEARNED)
    user.press("S", "S")
    user.click(course.next)
    user.press("S")
    user.click(user.toolbar.everything)
    slider = user.panels.loss.timeline
    user.drag(slider, slider.rect().center(), slider.rect().topLeft())
    assert (user.document.exercise.page, user.state.step) == (1, 0)
    user.press("PgUp")
    assert (user.document.exercise.page, user.state.step) == (0, 2)
    user.menu("Lessons", "Start this page again")
    assert user.state.step == 0


def test_the_timeline_keeps_points_that_were_drawn_later(sit_down):
    user = sit_down()
    rows, plot, slider = len(user.state.data), user.panels.decision.plot, user.panels.loss.timeline
    user.press("S", "S")
    user.click(user.panels.decision.drawing.buttons["pencil"])
    user.click(plot, user.place(plot, 1.5, 1))
    user.press("S")
    user.drag(slider, slider.rect().center(), slider.rect().topLeft())
    assert (user.state.step, len(user.state.data)) == (0, rows + 1)


def test_a_pin_is_unsaved_work_and_can_be_undone(sit_down):
    user = sit_down()
    user.press("P")
    assert (len(user.document.pins), user.window.isWindowModified()) == (1, True)
    user.press("Ctrl+Z")
    assert (user.document.pins, user.window.isWindowModified()) == ((), False)
