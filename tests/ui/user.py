"""A person at the window. Every action is a real mouse or key event, routed as Qt routes them."""

import os
from contextlib import contextmanager

from PySide6 import __version_info__
from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QProgressDialog

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE_MILLISECONDS = 1000 * int(os.environ.get("PATIENCE_SECONDS", "60"))


class ByKey:
    def __init__(self, panels):
        self._panels = panels

    def __getattr__(self, key):
        return self._panels[key]


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.controller, self.board, self.toolbar = window.controller, window.board, window.toolbar
        self.panels = ByKey(self.board.panels)
        self.diagram, self.inspector = self.panels.network.diagram, self.panels.neuron

    @property
    def document(self):
        return self.controller.document

    @property
    def state(self):
        return self.controller.state

    @property
    def status(self):
        return self.window.status.message.text()

    def wait_until(self, condition):
        loop, poll, patience = QEventLoop(), QTimer(interval=1), QTimer(singleShot=True)
        poll.timeout.connect(lambda: condition() and loop.quit())
        patience.timeout.connect(loop.quit)
        poll.start()
        patience.start(PATIENCE_MILLISECONDS)
        loop.exec()
        poll.stop()
        assert patience.isActive(), "it never happened"

    def wait(self):
        """Until the pictures have caught up, or, while training, for two more of them."""
        frames = []

        def count():
            frames.append(1)

        self.controller.shown.connect(count)
        workspace = self.controller.workspace
        self.wait_until(lambda: self.window.is_idle or (workspace.is_playing and len(frames) > 1))
        self.controller.shown.disconnect(count)

    def mouse(self, action, widget, place=None, *button):
        place = widget.rect().center() if place is None else QPointF(place).toPoint()
        assert widget.isVisible()
        top = widget.window()
        if top is self.window:
            action(top.windowHandle(), *button, widget.mapTo(top, place))
        else:
            # PySide loses track of the handles of windows that come and go.
            action(widget, *button, place)

    def hover(self, widget, place=None):
        self.mouse(QTest.mouseMove, widget, place)
        self.wait()

    def click(self, widget, place=None, times=1, button=LEFT, keys=NO_KEYS):
        for _ in range(times):
            self.mouse(QTest.mouseClick, widget, place, button, keys)
        self.wait()

    def double_click(self, widget, place=None):
        self.mouse(QTest.mouseDClick, widget, place, LEFT, NO_KEYS)
        self.wait()

    def drag(self, widget, start, end, button=LEFT):
        start, end = QPointF(start), QPointF(end)
        self.mouse(QTest.mousePress, widget, start, button, NO_KEYS)
        for share in (0.25, 0.5, 0.75, 1):
            self.mouse(QTest.mouseMove, widget, start + (end - start) * share)
            self.wait()
        self.mouse(QTest.mouseRelease, widget, end, button, NO_KEYS)
        self.wait()

    def scroll(self, widget, place, notches):
        turn = QPoint(0, 120 * notches)
        still = Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
        event = QWheelEvent(place, widget.mapToGlobal(place), QPoint(), turn, *still)
        QApplication.sendEvent(widget, event)
        self.wait()

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(self.keyboard(), keys.key(), keys.keyboardModifiers())
        self.wait()

    def type(self, text, into=None):
        if into:
            self.click(into)
        for character in text:
            QTest.keyClick(self.keyboard(), character)

    def enter(self, text, into):
        self.type(text, into)
        self.press("Return")

    def choose(self, choice, label):
        self.click(choice, QPoint(choice.width() - 10, choice.height() // 2))
        view, index = choice.view(), choice.model().index(choice.findText(label), 0)
        assert index.isValid(), f"no {label} on offer"
        view.setCurrentIndex(index)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.wait()

    def menu(self, *path):
        """From the menu that is open, or else from the menu bar."""
        for text in path:
            popup = QApplication.activePopupWidget()
            menu = popup if isinstance(popup, QMenu) else self.window.menuBar()
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
            submenu = action.menu()
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            if submenu:
                self.wait_until(submenu.isVisible)
        self.wait()

    @contextmanager
    def answering(self, *answers):
        """Each answer is a function of the next dialog that opens inside the block."""
        waiting, poll = list(answers), QTimer(interval=1)

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog and not isinstance(dialog, QProgressDialog) and self.window.is_idle:
                if waiting:
                    waiting.pop(0)(dialog)
                else:
                    waiting.append(None)
                    dialog.reject()

        poll.timeout.connect(answer)
        poll.start()
        yield
        self.wait_until(lambda: not any(waiting))
        poll.stop()
        assert not waiting, "a dialog that nobody expected"
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()
        self.wait()

    @contextmanager
    def meanwhile(self, action):
        """Again and again, for as long as the block is busy."""
        poll = QTimer(interval=1)
        poll.timeout.connect(action)
        poll.start()
        yield
        poll.stop()

    def drop(self, path):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        # Qt 6.11 enters only at a whole point, which 6.12 has deprecated.
        point = QPointF if __version_info__ >= (6, 12) else QPoint
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(point(700, 300), Qt.DropAction.CopyAction, content, LEFT, NO_KEYS)
            QApplication.sendEvent(self.window, event)
        self.wait()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def open_tab(self, key):
        tabs = self.board.card_of(key).tabs
        if tabs.list.isVisible():
            self.choose(tabs.list, self.board.panels[key].label)
        else:
            self.click(tabs.buttons[key])
        return self.board.panels[key]

    def present(self):
        """The stand-in screen has a size of its own, so the window keeps the one that it has."""
        self.window.setWindowState = lambda _state: None
        self.press("F5")

    def resize(self, size):
        self.window.resize(*size)
        self.wait()
        assert self.window.size().toTuple() == size

    def neuron(self, node):
        return self.diagram.drawing.arrangement.centre(node)

    def number(self, edge):
        return next(label for label in self.diagram.drawing.labels if label.edge == edge)

    def heading(self, action, layer):
        headings = self.diagram.drawing.headings
        return next(h.box.center() for h in headings if (h.action, h.layer) == (action, layer))

    @staticmethod
    def place(plot, x, y):
        return plot.to_point(x, y)

    def keyboard(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window
        if top is self.window and not top.isActiveWindow():
            # With no window manager, nothing gives the focus back when a pop-up closes.
            top.activateWindow()
            self.wait_until(top.isActiveWindow)
        return top.windowHandle() if top is self.window else top.focusWidget() or top


def pressing(button, heard=None):
    def answer(box):
        if heard is not None:
            heard.append(box.text())
        QTest.mouseClick(box.button(button), LEFT)

    return answer


def typing(text):
    def answer(dialog):
        name = "fileNameEdit" if isinstance(dialog, QFileDialog) else ""
        field = dialog.findChild(QLineEdit, name)
        # A file dialog goes by the file that it has selected, unless its field has the focus.
        # Until the events of the dialog before it are through, that could take the focus away.
        QApplication.processEvents()
        dialog.activateWindow()
        assert QTest.qWaitForWindowActive(dialog)
        field.setFocus()
        assert field.hasFocus()
        field.setText(str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)

    return answer
