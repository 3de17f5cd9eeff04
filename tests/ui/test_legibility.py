"""Every layout and every page, on the screens that projectors have."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel

import sandbox
from resources import example_files, lesson_files
from sandbox.engine.places import Edge
from sandbox.formats import project
from tests.helpers import case
from tests.ui.legibility import faults, on_show, subject_share
from tests.ui.test_course import answer_all
from ui import theme
from ui.widgets.text import Text
from ui.window.layouts import named_layouts

SCREENS = [(1024, 768), (1280, 720), (1366, 768)]
PROJECTS = {
    "moons": lambda: None,
    "xor": lambda: project.load(example_files()[1]),
    "penguins": lambda: sandbox.new("penguins")._document,
    "digits": lambda: sandbox.new("digits", hidden=[16, 16])._document,
    "names": lambda: sandbox.new("names")._document,
    "deep": lambda: case("deep-sigmoid"),
}
both_ways = pytest.mark.parametrize("presenting", [False, True], ids=["usual", "presenting"])


def look_over(user, place, has_subject=True):
    for size in SCREENS:
        user.resize(size)
        # A line that has wrapped moves the rest a moment later.
        user.wait()
        assert faults(user.window) == [], (place, size)
        assert subject_share(user.window) >= 0.2 or not has_subject, (place, size)


@both_ways
@pytest.mark.parametrize("name", PROJECTS)
def test_every_layout_and_tab_can_be_read(sit_down, name, presenting):
    user = sit_down(PROJECTS[name]())
    user.press("S", "S", "P", "R")
    user.choose(user.toolbar.controls["optimizer"], "Momentum")
    user.press("S", "S")
    if presenting:
        user.present()
    for number, key in reversed(list(enumerate(named_layouts(), start=1))):
        user.press(f"Ctrl+{number}")
        # Six panels share the screen, unless they are being presented.
        look_over(user, key, has_subject=presenting or key != "six")
    user.controller.set_view(row=1, edge_mode="values")
    for key in list(user.board.card_of("neuron").panels):
        user.open_tab(key)
        look_over(user, key, has_subject=presenting)


@both_ways
@pytest.mark.parametrize("lesson", lesson_files(), ids=lambda path: path.stem)
def test_every_page_can_be_read_before_and_after_its_goal(sit_down, lesson, presenting):
    user = sit_down()
    if presenting:
        user.present()
    user.window.course.open_lesson(lesson)
    for index, page in enumerate(user.document.exercise.pages):
        user.press(*["PgDown"] * bool(index))
        assert user.board.subject.key == (page.subject or page.panels[0])
        assert sorted(user.board.shown.area.keys) == sorted(page.panels)
        look_over(user, page.heading)
        # On the last of those screens, no panel that the page speaks of lies behind another.
        assert sorted(user.board.in_front.keys) == sorted(page.panels), page.heading
        answer_all(user, wrongly=True)
        if page.goal:
            user.click(user.window.course.show_me)
        answer_all(user)
        look_over(user, page.heading)


def test_the_inspection_sees_what_it_is_there_for(sit_down):
    user = sit_down(case("xor-relu"), size=(1280, 720))
    assert faults(user.window) == []
    user.inspector.rows[0].field.setFixedWidth(40)
    user.panels.loss.title.set_text(
        "A title that is much too long for the room that it has in this card"
    )
    user.panels.decision.plot.across.configure("an axis " * 20)
    user.panels.decision.plot.show_box(user.panels.decision.plot.box)
    user.wait()
    found = " ".join(faults(user.window))
    assert all(words in found for words in ("cut in its field", "is cut to", "cut in Decision"))


def test_presenting_has_large_text_whole_numbers_and_its_menus(sit_down):
    user = sit_down(case("xor-relu"), size=(1280, 720))
    user.present()
    user.enter("0.000092", user.inspector.row_for(Edge(1, 0, 0)).field)
    assert (user.inspector.rows[0].field.text(), faults(user.window)) == ("9.2×10⁻⁵", [])
    worded = on_show(user.window, Text | QLabel | QAbstractButton | QComboBox)
    assert min(widget.font().pixelSize() for widget in worded) >= 18
    assert len(user.toolbar.menu.menu().actions()) == 9
    user.press("Esc")
    assert (theme.look, user.window.menuBar().isVisible()) == (theme.LIGHT, True)


@pytest.mark.parametrize("room", [(1016, 680), (1272, 632), (792, 552)])
def test_the_window_fits_a_small_screen_with_its_status_line(sit_down, room):
    user = sit_down(size=room)
    assert (user.window.size().toTuple(), faults(user.window)) == (room, [])
    assert user.window.status.message.isVisible()
    assert sorted(user.board.shown.area.keys) == sorted(each.key for each in user.board.offered)
