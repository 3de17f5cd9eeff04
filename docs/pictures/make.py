"""Redraws the manual's pictures with the product itself: python -m docs.pictures.make"""

import os
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QWidget

import sandbox
from resources import example_files, lesson_files
from sandbox.data.real import PENGUINS
from sandbox.data.tables.table import read_table
from sandbox.editing.settings import set_training
from sandbox.engine.places import Node
from sandbox.exercises.draft import Draft, DraftPage
from sandbox.exercises.pages import Page, Question
from sandbox.formats import project
from sandbox.formats.importing import table_source
from sandbox.work import finish
from sandbox.workspace.layouts.areas import Layout, beside, card
from ui import theme
from ui.app import prepare
from ui.dialogs.table_dialog import TableDialog
from ui.entries.pad import Pad
from ui.window.layouts import named_layouts
from ui.window.window import Window

HERE = Path(__file__).parent
MOONS, XOR, BY_HAND, DIGITS = (example_files()[at] for at in (0, 1, 4, 9))
THREE = [
    (0.3, 0.25),
    (0.45, 0.18),
    (0.6, 0.22),
    (0.63, 0.35),
    (0.45, 0.48),
    (0.62, 0.55),
    (0.66, 0.7),
    (0.5, 0.83),
    (0.3, 0.78),
]


def settle(window: Window) -> None:
    """Long enough for the fine pictures that follow the quick ones."""
    while True:
        QTimer.singleShot(600, (loop := QEventLoop()).quit)
        loop.exec()
        if window.is_idle:
            return


def opened(path: Path) -> Window:
    window = Window(project.load(path))
    window.resize(1440, 900)
    window.show()
    settle(window)
    return window


def photograph(window: Window, name: str, part: QWidget | None = None) -> None:
    settle(window)
    (part or window).grab().save(str(HERE / f"{name}.png"))
    window.recovery.close()
    window.controller.close()


def homework() -> Draft:
    question = Question("What is your loss?", "figure", figure="loss", tolerance=0.01)
    pages = {
        "xor": Page("Solve XOR", goal={"accuracy_at_least": 1.0}),
        "moons": Page("Part the moons", goal={"accuracy_at_least": 0.95}, questions=(question,)),
        "spirals": Page("Follow the spirals", goal={"accuracy_at_least": 0.9}),
    }
    set_ups = (DraftPage(page, sandbox.new(data)._state) for data, page in pages.items())
    return Draft(tuple(set_ups), personal=True)


def main() -> None:
    sandbox.load(MOONS).export(HERE / "learning.gif", steps=400)

    window = opened(MOONS)
    window.controller.step(400)
    window.controller.set_view(selected=Node(0, 1))
    photograph(window, "window")

    window = opened(XOR)
    window.resize(1280, 640)
    window.arranging.choose(
        Layout(beside(*map(card, ("network", "decision", "hidden"))), "decision")
    )
    photograph(window, "xor", window.board)

    window = opened(MOONS)
    window.controller.edit("", partial(set_training, l2=0.3))
    window.controller.step(1000)
    settle(window)
    window.resize(1100, 560)
    window.controller.why_wanted.emit()
    photograph(window, "why")

    window = opened(DIGITS)
    window.controller.step(2000)
    window.board.reveal("mistakes")
    settle(window)
    pad = window.board.panels["try"].findChild(Pad)
    pad.strokes = [THREE]
    pad.drawn.emit()
    photograph(window, "digits")

    window = opened(BY_HAND)
    window.arranging.choose(named_layouts()["backprop"].layout)
    settle(window)
    window.board.panels["backprop"].move_by(7)
    photograph(window, "backprop")

    window = opened(MOONS)
    window.course.open_lesson(next(path for path in lesson_files() if path.stem == "two-moons"))
    window.course.turn_by(1)
    settle(window)
    window.controller.step(400)
    photograph(window, "lesson")

    window = opened(MOONS)
    window.controller.step(400)
    settle(window)
    window.lecturer.change("", homework())
    photograph(window, "homework")

    window = opened(MOONS)
    table = finish(read_table(table_source(PENGUINS)))
    dialog = TableDialog(window.controller, window, "penguins.csv", table, lambda *_: None)
    dialog.show()
    settle(window)
    dialog.columns.setCurrentIndex(dialog.columns.model().index(2, 0))
    dialog.resize(920, 740)
    photograph(window, "table", dialog)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        prepare(app := QApplication([]))
        # The pictures must neither show nor change anyone's own layout and progress.
        QStandardPaths.setTestModeEnabled(True)
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        theme.choose(theme.LIGHT)
        main()
