"""An exercise is written in the window, done by three students, and marked."""

import csv
import json
import re
import shutil
import threading
import zipfile

import openpyxl
import pypdf
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox

from sandbox.editing.weights import set_weight
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.running.objective import Objective
from sandbox.exercises.pages import Choice, Exercise, Page, Question
from sandbox.formats import project
from sandbox.formats.worked_step import BLANK
from sandbox.workspace.document import Document
from tests.helpers import CASES, built_in, case, save
from tests.ui.legibility import faults
from tests.ui.user import LEFT, pressing, typing
from ui.widgets.dialogs import Button


def click(widget, place=None):
    assert widget.isVisible()
    QTest.mouseClick(widget, LEFT, pos=place or widget.rect().center())
    QTest.qWait(1)


def write(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)


def pick(choice, label):
    assert choice.findText(label) >= 0
    choice.setCurrentIndex(0)
    for _ in range(choice.findText(label)):
        QTest.keyClick(choice, Qt.Key.Key_Down)


def tick(ticks, key):
    ticks.scrollToItem(item := ticks.item(ticks.keys.index(key)))
    click(ticks.viewport(), ticks.visualItemRect(item).center())


def accept(dialog):
    QTest.mouseClick(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok), LEFT)
    assert not dialog.isVisible(), dialog.problem.text()


def new_question(dialog, text, kind):
    click(dialog.tabs.buttons["questions"])
    click(dialog.questions.add)
    write((form := dialog.questions.forms[-1]).text, text)
    pick(form.kind, kind)
    return form


def new_condition(dialog, label, bound):
    click(dialog.tabs.buttons["goal"])
    click(dialog.goal.add)
    pick((row := dialog.goal.rows[-1]).goal, label)
    write(row.bound, bound)


def by_hand(dialog):
    write(dialog.heading, "XOR by hand")
    write(dialog.text, "Now {right} are right. <b>Go</b> on.")
    pick(dialog.start, "The present set-up, with only the selected neuron free")
    new_condition(dialog, "Accuracy at least", "50")
    assert dialog.goal.warning.text() == "This goal is already met at the start."
    write(dialog.goal.rows[0].bound, "100%")
    assert dialog.goal.warning.text() == ""
    assert "Get all four rows right (now 2 of 4)" in dialog.goal.reading.text()
    click(dialog.tabs.buttons["screen"])
    for key in ("network", "neuron", "table"):
        tick(dialog.panels, key)
    accept(dialog)


def by_training(dialog):
    write(dialog.heading, "Moons")
    new_condition(dialog, "Accuracy at least", "95%")
    form = new_question(dialog, "What is your loss?", "A figure of their network")
    write(form.tolerance, "0.001")
    click(dialog.tabs.buttons["screen"])
    for key in ("network", "neuron", "table", "decision", "loss"):
        tick(dialog.panels, key)
    tick(dialog.hidden, "shape")
    accept(dialog)


def by_thinking(dialog):
    write(dialog.heading, "Why")
    form = new_question(dialog, "What does one neuron draw?", "A choice")
    for at, text in enumerate(["A circle", "A line", "A spiral"]):
        write(form.choices[at].text, text)
    click(form.choices[1].right, QPoint(6, form.choices[1].right.height() // 2))
    new_question(dialog, "Why did it need a hidden layer?", "A few words")
    accept(dialog)


def write_exercise(user, folder):
    pane = user.window.draft
    user.click(user.diagram, user.neuron(Node(1, 0)))
    with user.answering(by_hand):
        user.menu("Homework", "Write an exercise")
    user.enter("Week 3", pane.name)
    user.menu("File", "Examples", "Two moons")
    for fill_in in (by_training, by_thinking):
        with user.answering(fill_in):
            user.click(pane.add)
    user.click(pane.up)
    assert [each.page.heading for each in user.document.draft.pages][1:] == ["Why", "Moons"]
    user.click(pane.down)
    user.click(pane.personal, QPoint(6, pane.personal.height() // 2))
    with user.answering(typing(folder / "mine.json"), typing(folder / "handout.json")):
        user.click(pane.hand_out)


def begin(sit_down, handout, file, name):
    file.parent.mkdir(parents=True)
    shutil.copy(handout, file)
    student = sit_down(project.load(file), file)
    student.press("S") if name == "nobody" else student.enter(name, student.window.course.name)
    return student, student.window.course


def solve_first_page(student):
    student.click(student.diagram, student.neuron(Node(1, 0)))
    for row, text in zip(student.inspector.rows, ("20", "-20", "-10"), strict=True):
        student.enter(text, row.field)
    assert student.window.course.sheet.verdict.text() == "✓ Goal met"


def test_the_gradebook_tells_a_careful_a_lazy_and_a_cheating_student_apart(
    sit_down, command, tmp_path
):
    lecturer = sit_down(set_weight(case("xor-or-and"), Edge(1, 0, BIAS), 10))
    write_exercise(lecturer, tmp_path)
    handout, returned = tmp_path / "handout.json", tmp_path / "returned"
    assert not {"right", "figure", "tolerance"} & set(keys_in(json.loads(handout.read_bytes())))

    def place(name, number):
        return returned / f"{name}_{number}_assignsubmission_file_" / "week3.json"

    careful, pane = begin(sit_down, handout, place("Zoë Careful", 11), "Zoe Careful")
    assert "Now 2 of 4 are right. <b>Go</b> on." in pane.sheet.text.toPlainText()
    solve_first_page(careful)
    careful.click(pane.next)
    careful.press("4", "Space")
    careful.wait_until(lambda: careful.window.is_idle)
    assert (careful.status, pane.sheet.verdict.text()) == (
        "Stopped at this page's goal.",
        "✓ Goal met",
    )
    loss = careful.document.timeline.now.metrics.loss
    careful.enter(f"{loss:.4f}", pane.sheet.questions[0].field)
    careful.click(pane.next)
    careful.click(pane.sheet.questions[0].choices[1])
    assert "to be marked" in pane.sheet.questions[0].reply.toPlainText()
    careful.type("=One line is not enough", pane.sheet.questions[1].words)
    careful.click(pane.back)
    careful.click(pane.shut)
    assert not pane.isVisible()
    careful.click(careful.toolbar.exercise)
    assert (pane.place.text(), faults(careful.window)) == ("3 of 3 done", [])
    careful.press("Ctrl+S")

    lazy, pane = begin(sit_down, handout, place("Lee Lazy", 12), "Lee Lazy")
    solve_first_page(lazy)
    lazy.click(pane.strip.buttons[2])
    lazy.click(pane.sheet.questions[0].choices[0])
    lazy.press("Ctrl+S")

    copied = json.loads(place("Zoë Careful", 11).read_bytes())
    for name, number, content in [
        ("Kim Copy", 13, copied),
        ("Ed Editor", 14, copied | {"student": "Ed Editor"}),
    ]:
        place(name, number).parent.mkdir()
        place(name, number).write_text(json.dumps(content))
    archive = shutil.make_archive(tmp_path / "class", "zip", returned)
    with zipfile.ZipFile(archive, "a") as opened:
        opened.writestr("__MACOSX/._week3.json", b"\0\5")
        opened.writestr("Pat Paper_15_assignsubmission_file_/essay.pdf", b"%PDF")

    marks = tmp_path / "marks.csv"
    status, _, err = command("check", archive, "--against", tmp_path / "mine.json", "--out", marks)
    rows = {r["student"]: r for r in csv.DictReader(marks.read_text("utf-8-sig").splitlines())}
    met = {name: int(row["met"]) for name, row in rows.items()}
    assert met == {"Zoe Careful": 3, "Lee Lazy": 1, "Kim Copy": 0, "Ed Editor": 0, "Pat Paper": 0}
    assert rows["Zoe Careful"]["page 3, question 2"] == "'=One line is not enough"
    assert "Question 1 (wrong)" in rows["Lee Lazy"]["notes"]
    assert "changed" not in rows["Lee Lazy"]["notes"] + rows["Zoe Careful"]["notes"]
    assert "begun under another name" in rows["Ed Editor"]["notes"]
    assert "the numbers are those of Zoe Careful" in rows["Kim Copy"]["notes"]
    assert (status, "skipped Pat Paper" in err, "._" in err) == (2, True, False)
    assert "lecturer's own copy" in command("check", archive, "--against", handout)[2]

    window, pane = lecturer.window, lecturer.window.course

    def open_lazy_page_3(book):
        assert book.summary.text().startswith("5 hand-ins: 1 met every page")
        cell = book.model.index(book.model.findItems("Lee Lazy", column=1)[0].row(), 6)
        click(book.table.viewport(), book.table.visualRect(cell).center())

    with lecturer.answering(typing(archive), open_lazy_page_3):
        lecturer.menu("Homework", "Mark a zip")
    book = window.lecturer.gradebook
    assert window.lecturer.words.text() == "Lee Lazy: 1 of 3 pages met."
    assert pane.sheet.questions[0].choices[0].shown_text == "✗ A circle"
    assert "The right answer: A line" in pane.sheet.questions[0].reply.toPlainText()
    assert "right" not in set(keys_in(json.loads(project.encode(lecturer.document))))
    lecturer.click(window.lecturer.back)
    assert (book.isVisible(), len(lecturer.document.draft.pages)) == (True, 3)
    book.hide()
    with lecturer.answering(typing(workbook := tmp_path / "marks.xlsx")):
        book.save.click()
    cells = [cell for line in openpyxl.load_workbook(workbook)["Marks"] for cell in line]
    assert [c.data_type for c in cells if c.value == "=One line is not enough"] == ["s"] * 3


def keys_in(parsed):
    for key, value in parsed.items() if isinstance(parsed, dict) else enumerate(parsed):
        yield key
        yield from keys_in(value) if isinstance(value, dict | list) else ()


def exercise_with(*pages, state=None, personal=False):
    return Document.of(state or built_in(), "Homework", Exercise.of(pages, personal))


def test_each_wrong_choice_has_its_reply_and_the_conclusion_waits_for_the_right_one(sit_down):
    choices = Choice("One", "Too few."), Choice("Two", "Yes, at step {steps}.", True), Choice("Six")
    user = sit_down(
        exercise_with(Page(questions=(Question("How many?", choices=choices),), then="So."))
    )
    sheet = user.window.course.sheet
    (question,), said = sheet.questions, []
    for at in (0, 2, 1):
        user.click(question.choices[at])
        said.append((question.reply.toPlainText(), sheet.outcome.toPlainText()))
    assert said == [("Too few.", ""), ("Not yet. Try again.", ""), ("Yes, at step 0.", "So.")]


def test_a_prediction_is_answered_by_the_result_and_cannot_be_changed_then(sit_down):
    choices = Choice("Up", "It fell."), Choice("Down", right=True)
    asked = (
        Question("Which way?", choices=choices, ask="first"),
        Question("Why?", "words", ask="after"),
    )
    user = sit_down(exercise_with(Page(goal={"steps_at_least": 1}, questions=asked)))
    first, after = user.window.course.sheet.questions
    user.click(first.choices[0])
    assert (first.reply.toPlainText(), after.isVisible()) == ("Now try it, and see.", False)
    user.press("S")
    user.click(first.choices[1])
    assert (first.reply.toPlainText(), after.isVisible()) == ("It fell.", True)
    assert [each.shown_text for each in first.choices] == ["✗ Up", "✓ Down"]


@pytest.mark.parametrize("goal", [{"loss_below": 0.35}, {"steps_at_least": 1001}])
def test_play_pauses_at_the_goal_on_the_same_step_at_any_speed_and_then_goes_on(sit_down, goal):
    ends = set()
    for speed in "34":
        user = sit_down(exercise_with(Page(goal=goal)))
        user.press(speed, "Space")
        user.wait_until(lambda user=user: user.window.is_idle)
        assert user.window.course.sheet.verdict.text() == "✓ Goal met"
        ends.add(user.state.step)
    (end,) = ends
    assert end == goal.get("steps_at_least", end)
    user.press("Space")
    user.wait_until(lambda: user.state.step > 2 * end)


def test_a_personal_exercise_waits_for_a_name_and_asks_before_another_wipes_it(sit_down):
    user = sit_down(exercise_with(Page(goal={"loss_below": 0.1}), personal=True))
    user.press("Esc")
    user.menu("Train", "Step")
    assert (user.state.step, "name first" in user.status) == (0, True)
    user.enter("Ann Lee", name := user.window.course.name)
    user.press("S")
    own = user.state
    user.enter("lee, ann", name)
    assert (user.state, user.document.student) == (own, "lee, ann")
    with user.answering(pressing(Button.Cancel)):
        user.enter("Bo", name)
    assert (user.state, name.text()) == (own, "lee, ann")
    with user.answering(pressing(Button.Yes)):
        user.enter("Bo", name)
    assert (user.state.step, user.state.data.has_same_rows(own.data)) == (0, False)


def test_a_preview_is_the_handout_and_leaves_the_copy_as_it_was(sit_down):
    user = sit_down(exercise_with(Page(goal={"accuracy_at_least": 1}), state=case("xor-relu")))
    user.menu("Homework", "Write an exercise")
    pane, copy = user.window.draft, user.document
    assert (user.window.files.path, copy.exercise) == (None, None)
    assert "The goal is already met at the start." in pane.pages.item(0).text()
    user.click(pane.preview)
    assert (pane.isVisible(), user.window.course.sheet.verdict.text()) == (False, "✓ Goal met")
    user.press("S")
    user.click(user.window.lecturer.back)
    assert (user.document.draft, user.state, pane.isVisible()) == (copy.draft, copy.state, True)


def test_closing_the_pane_leaves_the_exercise_in_its_file(sit_down):
    user = sit_down(project.load(path := CASES / "xor-or-nand.json"), path)
    user.click(user.window.course.shut)
    assert (user.window.files.path, user.window.isWindowModified()) == (path, False)
    user.menu("Homework", "Make a copy without")
    assert (user.document.exercise, user.window.files.path) == (None, None)


@pytest.mark.parametrize(("typed", "share"), [("1.0", 1), ("1", 1), ("95", 0.95), ("1%", 0.01)])
def test_an_accuracy_goal_means_what_was_typed(sit_down, typed, share):
    def fill_in(dialog):
        new_condition(dialog, "Accuracy at least", typed)
        accept(dialog)

    user = sit_down()
    with user.answering(fill_in):
        user.menu("Homework", "Write an exercise")
    assert user.document.draft.pages[0].page.goal == {"accuracy_at_least": share}


def test_a_worksheet_prints_with_its_diagram_a_name_line_and_no_answers(
    sit_down, command, tmp_path
):
    def read(path):
        pages = pypdf.PdfReader(path).pages
        return " ".join(" ".join(p.extract_text() for p in pages).split()), len(pages[0].images)

    file = CASES / "worked-2-2-2.json"
    answers, text = tmp_path / "answers.pdf", tmp_path / "step.md"
    assert command("trace", file, "--out", answers)[0] == 0
    user = sit_down(project.load(file))
    with user.answering(typing(sheet := tmp_path / "sheet.pdf")):
        user.menu("File", "Export", "A worksheet")
    (blank, pictures), (worked, _) = read(sheet), read(answers)
    assert ("Name: ___" in blank, "0.298371109" in blank, pictures) == (True, False, 1)
    assert ("Name:" in worked, "0.298371109" in worked) == (False, True)
    assert command("trace", file, "--out", text)[0] == 0
    assert text.read_text("utf-8") == command("trace", file)[1]
    assert command("trace", file, "--worksheet", "--out", text)[0] == 2


@pytest.mark.parametrize("hidden", [[2], [3], [4], [4, 2], [8]])
def test_a_printed_worksheet_has_every_blank(application, command, tmp_path, hidden):
    save(built_in(hidden=hidden), file := tmp_path / "a.json")
    command("trace", file, "--worksheet", "--out", sheet := tmp_path / "sheet.pdf")
    printed = " ".join(page.extract_text() for page in pypdf.PdfReader(sheet).pages)
    blanks = command("trace", file, "--worksheet")[1].count(BLANK)
    assert len(re.findall("_+", printed)) == blanks + 1


def test_a_figure_that_training_has_overtaken_has_to_be_given_again(sit_down):
    user = sit_down(
        exercise_with(
            Page(then="Well done.", questions=(Question("Loss?", "figure", marked=True),))
        )
    )
    sheet = user.window.course.sheet
    user.enter("0.7", sheet.questions[0].field)
    assert sheet.outcome.toPlainText() == "Well done."
    user.press("S")
    assert (sheet.outcome.toPlainText(), faults(user.window)) == ("", [])
    assert sheet.questions[0].reply.toPlainText().startswith("You answered at step 0")


def test_many_rows_are_never_measured_on_the_window_s_own_thread(sit_down, monkeypatch):
    def evaluating(objective, usual=Objective.evaluating):
        threads.add(threading.current_thread())
        return usual(objective)

    def with_a_goal(dialog):
        new_condition(dialog, "Accuracy at least", "1%")
        user.wait_until(lambda: "already met" in dialog.goal.warning.text())
        accept(dialog)

    threads = set()
    monkeypatch.setattr(Objective, "evaluating", evaluating)
    user = sit_down(built_in(hidden=[32, 32], recipe={"size": 6000}))
    with user.answering(with_a_goal):
        user.menu("Homework", "Write an exercise")
    user.press("S", "W")
    assert user.panels.why.inquiry and user.document.draft.pages[0].page.goal
    assert threads and threading.main_thread() not in threads


@pytest.mark.parametrize("hidden", [[2], [3], [4], [4, 2], [8]])
def test_no_page_of_a_worksheet_ends_on_a_heading(application, command, tmp_path, hidden):
    save(built_in(hidden=hidden), file := tmp_path / "a.json")
    command("trace", file, "--worksheet", "--out", sheet := tmp_path / "sheet.pdf")
    for page in pypdf.PdfReader(sheet).pages:
        lines = page.extract_text().strip().splitlines()
        last_heading = max(
            (at for at, line in enumerate(lines) if re.match(r"\d+\.\s", line)), default=0
        )
        assert "=" in "".join(lines[last_heading:])
