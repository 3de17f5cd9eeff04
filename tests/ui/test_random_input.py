"""Seeded clicks, drags and keys all over the real window. Any exception or Qt warning fails it.

The long run: RANDOM_ACTIONS=20000 pytest tests/ui/test_random_input.py
"""

import os
import random

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget
from shiboken6 import isValid

from resources import example_files, lesson_files
from tests.helpers import decode, encode
from tests.ui.user import LEFT, NO_KEYS
from ui.widgets.dialogs import Button

ACTIONS = int(os.environ.get("RANDOM_ACTIONS", "500"))
KEYS = [
    *"SERNPFBTTGDIML1234+-.,",
    *("Space", "Left", "Right", "Up", "Down", "Tab", "Return", "Esc", "Del", "Ins"),
    *("PgUp", "PgDown", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+=", "Ctrl+0", "Ctrl+1", "Ctrl+4"),
    *("Ctrl+V", "Ctrl+N"),
]
TEXTS = ["0", "1", "-3", "0,5", "1e9", "1e300", "1e-300", "7", "x", "12"]


def dismiss_dialog():
    dialog = QApplication.activeModalWidget()
    if isinstance(dialog, QMessageBox) and dialog.button(Button.Discard):
        dialog.button(Button.Discard).click()
    elif dialog:
        dialog.close()


def test_random_input(sit_down):
    user, chance = (
        sit_down(size=(1280, 800)),
        random.Random(int(os.environ.get("RANDOM_SEED", "0"))),
    )
    window = user.window
    (janitor := QTimer(interval=5)).timeout.connect(dismiss_dialog)
    janitor.start()

    def somewhere(widget):
        return QPoint(
            chance.randrange(max(widget.width(), 1)), chance.randrange(max(widget.height(), 1))
        )

    def inside(point):
        return QPoint(
            min(max(point.x(), 0), window.width() - 1), min(max(point.y(), 30), window.height() - 1)
        )

    def click_or_drag():
        top = QApplication.activePopupWidget() or window.centralWidget()
        # Small controls get as many clicks as large panels do.
        widget = chance.choice([top, *(w for w in top.findChildren(QWidget) if w.isVisible())])
        if chance.random() < 0.3 and top is window.centralWidget():
            widget = chance.choice(
                [user.diagram, user.panels.decision.plot, user.panels.hidden.plot]
            )
        if widget.window() is not window:
            QTest.mouseClick(widget, LEFT, NO_KEYS, somewhere(widget))
            if isValid(top) and top.isWindow() and chance.random() < 0.4:
                top.close()
            return
        handle, start = window.windowHandle(), inside(widget.mapTo(window, somewhere(widget)))
        button = LEFT if chance.random() < 0.95 else Qt.MouseButton.RightButton
        QTest.mouseMove(handle, start)
        if chance.random() < 0.65:
            chance.choice([QTest.mouseClick] * 9 + [QTest.mouseDClick])(
                handle, button, NO_KEYS, start
            )
            return
        QTest.mousePress(handle, button, NO_KEYS, start)
        for _ in range(chance.randint(1, 3)):
            start += QPoint(chance.randint(-60, 60), chance.randint(-60, 60))
            QTest.mouseMove(
                handle,
                inside(start),
            )
            if chance.random() < 0.1:
                press()
            QApplication.processEvents()
        QTest.mouseRelease(handle, button, NO_KEYS, window.rect().center())

    def press():
        keys = QKeySequence(chance.choice(KEYS))[0]
        QTest.keyClick(user.keyboard(), keys.key(), keys.keyboardModifiers())

    def type_():
        user.type(chance.choice(TEXTS))
        QTest.keyClick(user.keyboard(), Qt.Key.Key_Return)

    def open_another():
        if chance.random() < 0.3:
            window.course.open_lesson(chance.choice(lesson_files()))
        else:
            window.files.open(chance.choice(example_files()), as_copy=True)

    def let_the_job_in_hand_finish():
        """At top speed the next job starts as this one ends, so the worker is never seen idle."""
        waiting = user.controller.frames.worker._waiting
        in_hand = set(waiting)
        user.wait_until(lambda: in_hand.isdisjoint(waiting))

    for _ in range(ACTIONS):
        chance.choices([click_or_drag, press, type_, open_another], [60, 32, 7, 1])[0]()
        QApplication.processEvents()
        if chance.random() < 0.5:
            let_the_job_in_hand_finish()
    janitor.stop()
    while popup := QApplication.activePopupWidget():
        popup.close()
    assert decode(encode(user.state)).step == user.state.step
