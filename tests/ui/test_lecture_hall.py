import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from sandbox.engine.places import Edge
from sandbox.formats import project
from tests.helpers import CASES, load, same
from tests.ui.test_cli import ROOT
from tests.ui.user import LEFT, pressing
from ui import theme
from ui.control import recovery
from ui.dialogs.crash_report import CrashReporter
from ui.plots.markers import SHAPES
from ui.widgets.dialogs import Button

CRASHING = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from ui.control import recovery
from ui import app
from sandbox.formats import project
recovery.folder, recovery.DELAY_SECONDS = lambda: Path(sys.argv[1]), 0
def work(self):
    self.files.controller.step(7)
    watch = QTimer(self, interval=5)
    is_copied = lambda: self.own.file.exists() and project.load(self.own.file).state.step == 7
    watch.timeout.connect(lambda: is_copied() and os._exit(9))
    watch.start()
recovery.Recovery.announce = work
app.run_window(project.load(Path(sys.argv[2])), None)
"""


def test_work_comes_back_after_a_crash_and_an_open_windows_is_left_alone(sit_down, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_SECONDS", 0)
    neighbour = sit_down()
    neighbour.press("S")
    neighbour.wait_until(neighbour.window.recovery.own.file.exists)
    arguments = [sys.executable, "-c", CRASHING, recovery.folder(), CASES / "xor-learned.json"]
    assert subprocess.run(arguments, cwd=ROOT, capture_output=True, timeout=60).returncode == 9

    user = sit_down()
    user.window.recovery.announce()
    user.wait()
    with user.answering(pressing(Button.Cancel)):
        user.click(user.window.recovery.recover)
    with user.answering(pressing(Button.Open)):
        user.menu("File", "Recover")
    assert (user.document.title, user.state.step, user.window.isWindowModified()) == (
        project.load(CASES / "xor-learned.json").title,
        7,
        True,
    )
    assert same(load(user.window.recovery.own.file), user.state)
    user.menu("File", "Recover")
    assert "no lost work" in user.status
    with user.answering(pressing(Button.Discard)):
        user.menu("File", "New")
    user.wait_until(
        lambda: list(recovery.folder().glob("*.json")) == [neighbour.window.recovery.own.file]
    )


def test_a_failing_autosave_is_told_and_keeps_the_work(sit_down, monkeypatch, tmp_path):
    monkeypatch.setattr(recovery, "DELAY_SECONDS", 0)
    (tmp_path / "blocked").touch()
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "blocked" / "unsaved")
    user = sit_down()
    user.enter("3", user.inspector.rows[0].field)
    user.wait_until(lambda: user.status.startswith("Autosave failed"))
    assert user.state.network.weight(Edge(2, 0, 0)) == 3


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("place", ["ui.panels.decision.region", "ui.panels.decision.data_entries"])
def test_a_fault_on_either_thread_pauses_keeps_the_state_and_reports(sit_down, monkeypatch, place):
    user = sit_down()
    monkeypatch.setattr(sys, "excepthook", reporter := CrashReporter(user.controller, user.window))
    user.press("Space")
    with monkeypatch.context() as patch:
        patch.setattr(place, lambda *_: 1 / 0)
        user.wait_until(lambda: reporter.dialog)
    step = user.state.step
    assert (user.controller.workspace.is_playing, step > 0) == (False, True)
    QTest.mouseClick(reporter.dialog.copy, LEFT)
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    reporter.dialog.close()
    user.press("S")
    assert user.state.step == step + 1


QUITTING = """
import sys
from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication
from ui.control import files, recovery
from sandbox.exercises.pages import Sweep
from ui import app
QStandardPaths.setTestModeEnabled(True)
files.Files.may_discard = lambda self: True
def work(self):
    window = self.files.window
    window.controller.step(10**12)
    window.controller.sweep_wanted.emit(Sweep(seeds=64, steps=10**12))
    QTimer.singleShot(300, lambda: window.exports.copy_picture(None))
    QTimer.singleShot(350, window.close)
recovery.Recovery.announce = work
sys.exit(app.run_window(None, None))
"""


def test_quitting_in_the_middle_of_training_a_sweep_and_an_export_is_clean():
    ended = subprocess.run(
        [sys.executable, "-c", QUITTING], cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert (
        ended.returncode,
        [line for line in ended.stderr.splitlines() if "plugin" not in line],
    ) == (0, [])


def test_xor_is_built_from_an_empty_network_with_the_keyboard_alone(sit_down):
    user = sit_down()
    user.press("Ctrl+N", "G", "Ins", "Right", "Left")
    for numbers, move in (((20, 20, -10), "Down"), ((20, 20, -30), "Right"), ((9, -9, -9), None)):
        for number in numbers:
            user.press(".", "Return")
            user.type(str(number))
            user.press("Return")
        user.press(*[move] * bool(move))
    assert user.panels.decision.score.text() == "train 100.0%"
    user.press("+", "+", "-")
    assert user.state.network.blocks[1][-1, 0] == -8.9


def test_every_control_has_a_name_and_a_tooltip_and_can_be_reached(sit_down):
    window = sit_down().window
    kinds = QAbstractButton | QComboBox | QLineEdit | QAbstractSlider
    controls = [
        w
        for w in window.findChildren(QWidget)
        if isinstance(w, kinds) and not isinstance(w, QScrollBar)
    ]
    ours = [
        w
        for w in controls
        if not w.objectName().startswith("qt_") and not w.inherits("QTableCornerButton")
    ]
    assert len(ours) > 60
    assert [w for w in ours if not (w.accessibleName() and w.toolTip())] == []
    assert [
        w for w in ours if not (w.focusProxy() or w.focusPolicy() & Qt.FocusPolicy.TabFocus)
    ] == []


def contrast(first, second):
    def luminance(name):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
            for c in QColor(name).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted(map(luminance, (first, second)))
    return lighter / darker


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_meets_wcag_aa_and_signs_differ_in_grey(look):
    for text in (look.ink, look.quiet, look.accent, look.alert, look.good):
        assert min(contrast(text, behind) for behind in (look.paper, look.ground, look.wash)) >= 4.5
    assert contrast(look.paper, look.gradient) >= 4.5
    assert contrast(look.positive, look.negative) > 1.6
    assert len(set(SHAPES)) == len(SHAPES) == 2 + len(look.more_classes)


def test_the_colours_are_remembered_and_help_is_at_hand(sit_down):
    user = sit_down()
    user.menu("View", "Colours", "Dark")
    user.press("?")
    assert "Space" in user.window.menus.help.text.toPlainText()
    assert user.window.menus.help.text.verticalScrollBar().value() == 0
    assert len(user.window.menus.help.pages) == 11
    user.window.close()
    again = sit_down()
    assert again.window.appearance.look is theme.DARK
