"""The window loses nothing: to another program, to Cancel, in a lesson or in a crash."""

import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog, QPushButton

from sandbox.engine.places import Edge
from sandbox.formats import json_text
from sandbox.formats.scripts import writing as scripts
from tests.helpers import built_in, case, copy_folder, encode, load, same, save, trained
from tests.ui.test_course import ONE_NEURON, XOR_LEARNED, open_lesson
from tests.ui.user import LEFT, pressing, typing
from ui.control import recovery
from ui.widgets.dialogs import Button


@pytest.fixture
def file(tmp_path):
    (folder := tmp_path / "work").mkdir()
    save(case("xor-learned"), folder / "a.json")
    return folder / "a.json"


@pytest.fixture(autouse=True)
def autosave_at_once(monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_SECONDS", 0)


def copies():
    return sorted(recovery.folder().glob("*.json"))


def crash(user, count, computer=None):
    """Leaves behind what a killed window would, once it has made that many copies."""
    folder, own = recovery.folder(), user.window.recovery
    user.wait_until(lambda: not (own._timer.isActive() or own._worker.is_busy))
    assert len(copies()) == len(list(folder.glob("*.origin"))) == count
    copy_folder(folder, left := folder.with_name("left"))
    user.window.recovery.close()
    user.window.hide()
    for lock in left.glob("*.lock"):
        _, program, host, *ids = lock.read_text().splitlines()
        # Above any process id; another computer has another name and other ids.
        lines = [
            "99999999",
            program,
            *([computer, "1" * 32, "2" * 32] if computer else [host, *ids]),
        ]
        lock.write_text("\n".join(lines) + "\n")
    copy_folder(left, folder, dirs_exist_ok=True)


def test_save_asks_if_the_file_has_changed_on_disk(sit_down, file, tmp_path):
    user, heard = sit_down(load(file), file), []
    user.press("S")
    save(theirs := trained(case("xor-learned"), 500), file)
    with user.answering(pressing(Button.Cancel, heard)):
        user.press("Ctrl+S")
    assert "has changed on disk" in heard[0]
    assert (user.window.isWindowModified(), list(file.parent.iterdir())) == (True, [file])
    with user.answering(pressing(Button.Save), typing(mine := tmp_path / "b.json")):
        user.press("Ctrl+S")
    assert same(load(file), theirs)

    save(theirs, mine)
    with user.answering(pressing(Button.Yes)):
        user.press("Ctrl+S")
    assert load(mine).step == 1


def test_save_does_not_ask_about_its_own_saves_or_a_touched_file(sit_down, file):
    user = sit_down(load(file), file)
    with user.answering():
        for _ in range(2):
            file.write_bytes(file.read_bytes())
            user.press("S")
            user.press("Ctrl+S")
    assert load(file).step == 2


def test_an_old_recovery_asks_before_it_replaces_newer_work(sit_down, file):
    crashed = sit_down(load(file), file)
    crashed.press("S")
    crash(crashed, 1)
    save(trained(case("xor-learned"), 500), file)
    user = sit_down()
    with user.answering(pressing(Button.Open)):
        user.menu("File", "Recover")
    with user.answering(pressing(Button.Cancel)):
        user.press("Ctrl+S")
    assert (user.state.step, load(file).step) == (1, 500)


def test_recovery_is_offered_on_another_computer(sit_down):
    crashed = sit_down()
    crashed.press("S")
    crash(crashed, 1, computer="lab-07")
    user = sit_down()
    user.window.recovery.announce()
    with user.answering(pressing(Button.Open)):
        user.click(user.window.recovery.recover)
    assert same(user.state, crashed.state)


@pytest.mark.parametrize("export", [False, True])
def test_cancel_leaves_the_file_as_it_was(sit_down, file, monkeypatch, export):
    user, cancelled = sit_down(load(file), file), threading.Event()
    user.press("S")
    (target := file.with_suffix(".py") if export else file).write_bytes(before := file.read_bytes())
    module, name = (scripts, "script") if export else (json_text, "lay_out")
    usual = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: cancelled.wait(30) and usual(*given))
    monkeypatch.setattr(user.window.files, "ask_where", lambda *_: target)

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            QTest.mouseClick(dialog.findChild(QPushButton), LEFT)
            cancelled.set()

    with user.meanwhile(cancel):
        user.menu("File", "Export", "NumPy") if export else user.press("Ctrl+S")
    user.wait_until(lambda: not user.controller.frames.worker.is_busy)
    assert (cancelled.is_set(), target.read_bytes()) == (True, before)
    assert set(file.parent.iterdir()) == {file, target}
    assert user.window.isWindowModified()


def test_a_huge_batch_is_saved_and_opens(sit_down, file):
    user = sit_down(load(file), file)
    user.enter("9" * 18, user.toolbar.controls["batch_size"].field)
    user.press("Ctrl+S")
    assert load(file).training.batch_size == 10**18 - 1


def test_work_in_a_lesson_is_kept_for_the_next_launch_with_its_pins(sit_down):
    user = sit_down()
    open_lesson(user, XOR_LEARNED)
    for key in ("S", "P", "PgDown", "S", "S"):
        user.press(key)
    left = user.document
    user.press("Ctrl+Q")
    assert not user.window.isVisible()
    open_lesson(again := sit_down(), XOR_LEARNED)
    assert (again.document.exercise.page, same(again.state, left.state)) == (1, True)
    again.press("PgUp")
    assert (again.state.step, len(again.document.pins)) == (1, 1)


def test_work_in_a_lesson_is_asked_about_if_it_cannot_be_kept_or_has_a_file(sit_down, tmp_path):
    user = sit_down()
    course = open_lesson(user, ONE_NEURON)
    user.press("PgDown")
    user.enter("3", user.inspector.rows[0].field)
    (in_the_way := recovery.folder().with_name("lessons")).parent.mkdir(exist_ok=True)
    in_the_way.write_text("")
    for leave in (
        lambda: user.click(course.shut),
        lambda: user.press("Ctrl+Q"),
        lambda: open_lesson(user, XOR_LEARNED),
    ):
        with user.answering(pressing(Button.Cancel)):
            leave()
        assert user.state.network.weight(Edge(0, 0, 0)) == 3
    user.press("L")
    in_the_way.unlink()

    with user.answering(typing(mine := tmp_path / "mine.json")):
        user.press("Ctrl+S")
    assert not user.window.isWindowModified()
    user.enter("4", user.inspector.rows[0].field)
    assert user.window.isWindowModified()
    with user.answering(pressing(Button.Save)):
        user.click(course.shut)
    assert (load(mine).network.weight(Edge(0, 0, 0)), user.document.exercise) == (4, None)


def test_a_lesson_and_the_work_that_it_put_by_both_come_back(sit_down):
    crashed = sit_down()
    crashed.press("S")
    own = crashed.state
    open_lesson(crashed, ONE_NEURON)
    crashed.press("PgDown")
    crashed.enter("3", crashed.inspector.rows[0].field)
    crash(crashed, 2)
    user, found = sit_down(), set()
    for answers in ([Button.Open], [Button.Open, Button.Discard]):
        with user.answering(*map(pressing, answers)):
            user.menu("File", "Recover")
        found.add(encode(user.state))
    assert found == {encode(own), encode(crashed.state)}


def test_an_old_tile_does_not_take_back_later_changes(sit_down):
    user = sit_down(built_in())
    seeds = user.panels.seeds
    user.open_tab("seeds")
    user.enter("20", seeds.steps)
    user.click(seeds.run)
    user.menu("Data", "Built in", "Circles")
    changed = user.state
    user.click(seeds.thumbnails, seeds.thumbnails.boxes()[0][3].center())
    assert (user.state, "before the data changed" in seeds.tally.text()) == (changed, True)
    assert user.status == "The data has changed since these runs; press Run again."
    user.press("Ctrl+Z")
    for seed in (3, 5):
        user.click(seeds.thumbnails, seeds.thumbnails.boxes()[0][seed].center())
        assert (user.state.init.seed, user.state.step) == (seed, 20)


def test_holding_out_trained_rows_rewinds_and_can_be_undone(sit_down):
    user = sit_down(start := trained(built_in(), 50))
    user.press("D")
    user.choose(user.toolbar.popup.ingredients["held_out_share"], "50%")
    assert (user.state.step, user.status[:7]) == (0, "Rewound")
    user.toolbar.popup.close()
    user.press("Ctrl+Z")
    assert user.state is start


def test_a_typed_value_that_is_also_in_the_list_is_one_edit(sit_down):
    user = sit_down(start := trained(built_in(), 50))
    user.enter("3", user.toolbar.controls["seed"].field)
    user.press("Ctrl+Z")
    assert user.state is start


def test_the_user_s_own_speed_comes_back_after_a_lesson(sit_down):
    user = sit_down()
    user.press("1")
    open_lesson(user, XOR_LEARNED)
    user.press("4")
    user.click(user.window.course.shut)
    assert user.toolbar.speed.value == "slow"
