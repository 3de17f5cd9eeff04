import csv
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import set_locked
from sandbox.engine.places import Node
from sandbox.errors import InputError
from sandbox.exercises.draft import Draft, DraftPage, handed_out, warnings
from sandbox.exercises.goals import judge
from sandbox.exercises.pages import Choice, Page, Question
from sandbox.exercises.personal import personalised, seed_for
from sandbox.exercises.questions import Answer, judge_answer
from sandbox.formats import project
from sandbox.formats.project.pages import signing
from sandbox.homework.handouts import as_draft, handout
from sandbox.work import finish
from sandbox.workspace import replay
from sandbox.workspace.document import Document
from tests.helpers import built_in, case, on_page, same, trained

SAMPLES = Path(__file__).parents[1] / "samples"
WHICH = Question("Which?", choices=(Choice("A", "No."), Choice("B", "Yes.", True)), marked=True)


@pytest.fixture
def copy():
    locked = built_in("circles")
    locked = set_locked(locked, locked.network.incoming(Node(0, 0)), True)
    pages = (
        DraftPage(Page(goal={"steps_at_least": 5}, hide=("learning_rate",)), built_in()),
        DraftPage(Page(heading="Only to read"), built_in("xor")),
        DraftPage(Page(goal={"loss_below": 5}, questions=(WHICH,)), locked),
    )
    return replace(Document.of(built_in(), "Week 1"), draft=Draft(pages))


def done(copy, name="Ann", steps=5):
    work = finish(signing(handout(copy), name))
    work = replace(work, timeline=replay.trained(work.timeline, steps))
    return project.encode(on_page(work, 2).answered(0, 1))


def marked(copy, place):
    return sandbox.mark(place, sandbox.Project(copy))


def test_every_page_with_a_task_is_marked_whichever_was_left_open(copy, tmp_path):
    (tmp_path / "all.json").write_bytes(done(copy))
    first = on_page(project.decode(done(copy)), 0)
    project.save(replace(first, other_pages={}), tmp_path / "first.json")
    rows = marked(copy, tmp_path).rows
    assert [(row.file, row.met, len(row.pages)) for row in rows] == [
        ("all.json", 2, 2),
        ("first.json", 1, 2),
    ]
    assert "Ann: 2 of 2 pages done" in sandbox.load(tmp_path / "all.json").summary()


def lower_first_goal(c):
    c["exercise"]["goal"] = {"steps_at_least": 0}


def nudge(numbers, at, by):
    numbers[at] += by


@pytest.mark.parametrize(
    ("tamper", "note"),
    [
        (lower_first_goal, "page 1: the goal was changed"),
        (
            lambda c: c["pages"][0]["training"].update(learning_rate=1),
            "page 1: changed the setting “Learning rate”",
        ),
        (lambda c: nudge(c["data"]["x"][0], 0, 1e-6), "page 3: Use the page's own data"),
        (lambda c: nudge(c["network"]["layers"][0]["biases"], 0, 1e-6), "page 3: changed its lock"),
        (lambda c: c["training"].update(loss="squared_error"), "the loss was changed"),
        (lambda c: c["exercise"]["more_pages"][1].pop("questions"), "questions were changed"),
        (lambda c: c["answers"]["0"].update(given=7), "Question 1 (no answer)"),
    ],
)
def test_a_change_by_hand_fails_its_own_page_alone(copy, tmp_path, tamper, note):
    tamper(content := json.loads(done(copy)))
    (tmp_path / "a.json").write_text(json.dumps(content))
    (row,) = marked(copy, tmp_path).rows
    assert (row.met, note in "; ".join(row.notes)) == (1, True), row.notes


def test_data_that_differs_in_its_last_bit_is_the_same_data(copy, tmp_path):
    content = json.loads(done(copy))
    content["data"]["x"] = np.nextafter(content["data"]["x"], 9).tolist()
    (tmp_path / "a.json").write_text(json.dumps(content))
    assert marked(copy, tmp_path).rows[0].met == 2


def test_every_file_gets_a_row_or_is_named(copy, tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr("hw/c.JSON", done(copy, "Cy", 7))
    files = {
        "leeann_LATE_123_4567_hw.json": done(copy, ""),
        "deep/er/b.json.txt": done(copy, "Bo", 6),
        "deep/twin.json": done(copy, "Di", 6),
        "c.zip": inner.getvalue(),
        "cut.json": done(copy)[:500],
        "plain.json": project.encode(Document.of(built_in("xor"))),
        "mine.json": project.encode(copy),
        "notes.txt": b"hello",
        "torn.zip": b"PK",
        "._cut.json": b"\0",
        "deep/.DS_Store": b"\0",
    }
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.extractall(tmp_path / "class")
    for place in ("class", "class.zip"):
        marks = marked(copy, tmp_path / place)
        rows = {row.file: row for row in marks.rows}
        assert {file: (row.name, row.met) for file, row in rows.items()} == {
            "leeann_LATE_123_4567_hw.json": ("leeann", 2),
            "deep/er/b.json.txt": ("Bo", 2),
            "deep/twin.json": ("Di", 2),
            "c.zip/hw/c.JSON": ("Cy", 2),
            "cut.json": ("", 0),
            "plain.json": ("", 0),
        }
        assert set(marks.skipped) == {"mine.json", "notes.txt", "torn.zip"}
        assert [row.flags for row in marks.rows if row.flags] == [
            ("identical to deep/twin.json",),
            ("identical to deep/er/b.json.txt",),
        ]
        assert rows["plain.json"].notes == ["pages 1, 3: the file holds no exercise"]


def test_a_folder_without_hand_ins_is_an_error(copy, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"")
    with pytest.raises(InputError, match=r"no hand-in here, only a\.pdf"):
        marked(copy, tmp_path)


def test_names_stay_text_in_the_gradebook(copy, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for at, name in enumerate(['=HYPERLINK("x")', "Żółć, 李"]):
        (folder / f"{at}.json").write_bytes(done(copy, name, 5 + at))
    marked(copy, folder).save(out := tmp_path / "marks.csv")
    assert out.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(out.read_text("utf-8-sig").splitlines())) == [
        ["file", "student", "met", "pages", "page 1", "page 3", "notes"],
        ["0.json", '\'=HYPERLINK("x")', "2", "2", "met", "met", ""],
        ["1.json", "Żółć, 李", "2", "2", "met", "met", ""],
    ]


def test_files_of_version_1_are_marked():
    first, later = (sandbox.load(SAMPLES / f"version-1{end}.json") for end in ("", "-sample-3"))
    assert first.check(first) == first.check()
    assert later.check(later) == {
        "page 1: no work on this page is in the file": False,
        "page 2: Get all four held-out rows right (now 2 of 4)": False,
    }


def test_the_copy_comes_back_from_its_file_and_from_its_handout(copy):
    opened, again = project.decode(project.encode(copy)), as_draft(handout(copy))
    assert [each.page for each in opened.draft.pages] == [each.page for each in copy.draft.pages]
    for other in (opened, again):
        pairs = zip(other.draft.pages, copy.draft.pages, strict=True)
        assert all(same(a.set_up, b.set_up) for a, b in pairs)
    assert b"Yes." not in project.encode(handout(copy))


@pytest.mark.parametrize("data", ["moons", "penguins", "names"])
def test_each_name_has_its_own_numbers_however_it_is_spelt(data):
    state = sandbox.new(data)._state
    ann, again, bo = (personalised(state, seed_for(n)) for n in ("Ann Léa", " lea,  ANN", "Bo"))
    assert same(ann, again)
    assert not ann.data.has_same_rows(bo.data)
    assert (ann.network.parameters != bo.network.parameters).any()
    assert len(ann.data.held_out_rows) == pytest.approx(len(state.data.held_out_rows), rel=0.05)


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (Question("", "number", number=0.3, tolerance=0.1), ["0,4", "1/5", "30%"], ["0.41", "30"]),
        (Question("", "number", number=1250), ["1,250", "1 250", "1.25e3"], ["125"]),
        (Question("", "figure", figure="accuracy"), ["100", "100 %", "1"], ["1%", "0.99", "x"]),
    ],
)
def test_a_number_is_read_as_people_type_it(question, right, wrong):
    snapshot = Snapshot(case("xor-or-and"))
    found = [judge_answer(question, Answer(text), snapshot).is_right for text in right + wrong]
    assert found == [True] * len(right) + [False] * len(wrong)


@pytest.mark.parametrize(
    ("data", "goal", "sentence"),
    [
        ("xor", {"accuracy_at_least": 1}, "Get all four rows right"),
        ("xor", {"accuracy_at_least": 0.6}, "Get three of the four rows right"),
        ("moons", {"accuracy_at_least": 1}, "Get all 140 training rows right"),
        ("moons", {"held_out_accuracy_at_least": 0.955}, "Get 95.5% of the held-out rows right"),
        ("moons", {"loss_below": 0.01}, "Bring the loss below 0.01"),
        ("moons", {"steps_at_least": 2000}, "Train for 2,000 steps"),
    ],
)
def test_a_goal_reads_as_a_sentence(data, goal, sentence):
    assert judge(Snapshot(built_in(data)), goal)[0].sentence == sentence


def test_the_lecturer_is_warned_of_goals_that_test_nothing():
    def found(goal, state, personal=False):
        return warnings(Draft((DraftPage(Page(goal=goal), handed_out(state)),), personal), 0)

    assert found({"accuracy_at_least": 0.99}, built_in()) == []
    assert "already met" in found({"accuracy_at_least": 0.8}, trained(built_in(), 300))[0]
    assert "sample students" in found({"accuracy_at_least": 0.5}, built_in(), personal=True)[0]
    assert found({"accuracy_at_least": 1}, built_in("curve")) == ["This set-up has no accuracy."]


@pytest.mark.parametrize(
    ("path", "name", "met"),
    [
        ("Cy Copy_102_assignsubmission_file/a.json", "Cy Copy", 0),
        ("copycy_102_9001_a.json", "copycy", 0),
        ("Anastasia López Ruiz_101_assignsubmission_file_/a.json", "Ana Lopez", 2),
        ("lpezana_101_9001_a.json", "Ana Lopez", 2),
        ("Participant_101_assignsubmission_file/a.json", "Ana Lopez", 2),
    ],
)
def test_a_personal_file_passes_only_for_its_own_sender(copy, tmp_path, path, name, met):
    copy = replace(copy, draft=copy.draft._replace(personal=True))
    (file := tmp_path / path).parent.mkdir(exist_ok=True)
    file.write_bytes(done(copy, "Ana Lopez"))
    (tmp_path / "tim_15_text.html").write_text("Sorry")
    assert {row.name: row.met for row in marked(copy, tmp_path).rows} == {name: met, "tim": 0}


def test_without_the_copy_it_says_that_secret_answers_are_not_judged(copy, tmp_path):
    (tmp_path / "a.json").write_bytes(done(copy))
    assert "secret answers are judged only against" in str(sandbox.mark(tmp_path))


def test_a_page_that_was_only_looked_at_goes_on_from_the_latest_work(copy):
    first = copy.draft.pages[0]
    copy = replace(
        copy, draft=Draft((first, DraftPage(Page(questions=(WHICH,)), first.set_up, True)))
    )
    work = on_page(on_page(handout(copy), 1).answered(0, 1), 0)
    work = on_page(replace(work, timeline=replay.trained(work.timeline, 5)), 1)
    assert (work.state.step, len(work.answers)) == (5, 1)
