import re
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QSplitterHandle

from resources import lesson_files
from sandbox.engine.places import Edge, Node
from tests.helpers import case, from_json
from ui.dialogs.help import HelpDialog


def in_front(user):
    return sorted(key for key, panel in user.board.panels.built.items() if panel.isVisible())


def rearrange(user, key, *path):
    user.click(user.board.card_of(key).menu_button)
    user.menu(*path)


def test_any_panel_stands_beside_any_other_and_that_is_remembered(sit_down):
    user = sit_down()
    user.press("Ctrl+4")
    rearrange(user, "decision", "Show here instead", "Errors")
    rearrange(user, "errors", "Put below it", "Table")
    rearrange(user, "table", "Make it the large one")
    assert (in_front(user), user.board.subject.key) == (["errors", "hidden", "table"], "table")
    rearrange(user, "hidden", "Close it")
    user.press("Ctrl+2")
    assert user.window.close()

    user = sit_down()
    assert in_front(user) == ["decision", "loss", "network"]
    user.press("Ctrl+9")
    assert in_front(user) == ["errors", "table"]


@pytest.mark.parametrize("presenting", [False, True])
def test_the_truth_table_stays_in_view_while_a_bias_is_dragged(sit_down, presenting):
    user = sit_down(case("xor-or-nand"), size=(1280, 720))
    if presenting:
        user.present()
    user.press("Ctrl+3")
    before, bias = in_front(user), Edge(1, 0, -1)
    user.click(user.diagram, user.neuron(Node(1, 0)))
    start, weight = user.number(bias).box.center(), user.state.network.weight(bias)
    user.drag(user.diagram, start, start + QPointF(40, 0))
    assert user.state.network.weight(bias) > weight
    assert in_front(user) == before and "table" in before


def test_a_page_has_only_its_own_controls_until_everything_is_asked_for(sit_down):
    user = sit_down()
    user.press("Ctrl+4")
    user.window.course.open_lesson(lesson_files()[0])
    user.wait()
    own, rate = in_front(user), user.toolbar.controls["learning_rate"]
    assert own == sorted(user.document.page.panels) and not rate.isVisible()
    user.click(user.toolbar.everything)
    assert len(in_front(user)) > len(own)
    user.click(user.toolbar.everything)
    assert in_front(user) == own
    user.click(user.window.course.shut)
    assert in_front(user) == ["decision", "hidden"] and rate.isVisible()


def test_a_first_launch_offers_three_ways_in_and_a_second_does_not(sit_down):
    user = sit_down()
    welcome = user.window.welcome
    welcome.offer_once()
    assert list(welcome.buttons) == ["Watch it learn", "Take the lessons", "Open a table"]
    user.click(welcome.buttons["Watch it learn"])
    assert user.state.step > 0 and in_front(user) == ["decision", "loss", "network"]
    user.press("Space")
    welcome.offer_once()
    assert not welcome.isVisible()


@pytest.mark.parametrize("lesson", [3, 4, 7])
def test_showing_everything_on_a_projector_keeps_the_subject_in_view(sit_down, lesson):
    user = sit_down(size=(1280, 720))
    user.present()
    user.window.course.open_lesson(lesson_files()[lesson])
    user.wait()
    subject = user.board.subject
    user.click(user.toolbar.everything)
    assert subject.isVisible() and len(in_front(user)) > 1
    assert sorted(user.board.shown.area.keys) == sorted(each.key for each in user.board.offered)


def test_on_a_mac_every_command_is_listed_with_keys_that_a_macbook_has(sit_down, monkeypatch):
    def rows():
        page = HelpDialog(user.window, user.window.menus.actions).pages["Keys"]
        return dict(reversed(line.strip("| ").split(" | ")) for line in page.splitlines()[4:])

    user = sit_down()
    usual = rows()
    monkeypatch.setattr("ui.dialogs.help.sys", SimpleNamespace(platform="darwin"))
    assert rows().keys() == usual.keys()
    lacking = [
        re.findall(r"\b(?:Ins|Del|Pg\w+|F\d+)\b", " ".join(r.values())) for r in (usual, rows())
    ]
    assert (bool(lacking[0]), lacking[1]) == (True, [])


def test_a_network_without_rows_claims_nothing_about_them(sit_down):
    user = sit_down(from_json([{"weights": [[1, 2]], "activation": "relu"}]))
    assert user.status == "Paused. There are no rows to train on."
    assert user.panels.loss.isVisible() and not user.panels.loss.to_best.isVisible()


def test_cards_follow_a_dragged_splitter_and_the_tab_key_follows_the_cards(sit_down):
    user = sit_down()
    for keys in ("Ctrl+2", "Ctrl+4", "Ctrl+1"):
        user.press(keys)
        board, visited = user.board, []
        handle = next(h for h in board.splitters.findChildren(QSplitterHandle) if h.isVisible())
        before = [card.geometry() for card in board.cards]
        user.drag(handle, handle.rect().center(), handle.rect().center() + QPoint(25, 25))
        assert before != [card.geometry() for card in board.cards] == board.splitters.boxes
        user.window.toolbar.play.setFocus()
        for _ in range(150):
            user.window.focusNextChild()
            focused = user.window.focusWidget()
            if focused is user.window.toolbar.play:
                break
            visited += [at for at, card in enumerate(board.cards) if card.isAncestorOf(focused)]
        assert visited == sorted(visited)
        assert set(visited) == set(range(len(board.cards)))
