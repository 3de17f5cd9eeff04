"""Fields to type in, which a refresh never disturbs."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy

from sandbox.errors import InputError
from ui.widgets.controls import Choice
from ui.widgets.text import describe


class Field(QLineEdit):
    """Enter or a click elsewhere commits, and only if something was typed; Escape gives up."""

    entered = Signal(object)
    refused = Signal(InputError)
    # Enter or Escape has ended the typing.
    left = Signal()

    def __init__(self, name: str, parse: Callable[[str], Any], room: str, tip: str = "") -> None:
        super().__init__()
        self._parse, self._room = parse, room
        self._shown = ""
        self._is_typing = False
        # The first click takes the whole text, to type over; the next places the cursor.
        self._select_on_release = True
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.textEdited.connect(self._start_typing)
        describe(self, name, tip)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self._is_typing and text != self.text():
            selected = self.hasSelectedText()
            self.setText(text)
            if selected:
                self.selectAll()
            else:
                self.setCursorPosition(0)

    def set_room(self, room: str) -> None:
        """It only grows, so that a slider beside it holds still during a drag."""
        width = self.fontMetrics().horizontalAdvance
        if room != self._room and width(room) > width(self._room):
            self._room = room
            self.updateGeometry()

    def commit(self) -> None:
        if not self._is_typing:
            return
        self._is_typing = False
        # So that a list around this field can follow the value, and does not pick it a second time.
        self.setModified(False)
        try:
            self.entered.emit(self._parse(self.text()))
        except InputError as error:
            self.refused.emit(error)
        self.show_text(self._shown)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._room) + 24
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._is_typing = False
            self.show_text(self._shown)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        self.commit()
        # Give up the focus, so that Space plays and S steps.
        self.clearFocus()
        self.left.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._select_on_release and not self.hasSelectedText():
            self.selectAll()
        self._select_on_release = False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit()
        self._select_on_release = True
        super().focusOutEvent(event)

    def _start_typing(self) -> None:
        self._is_typing = True


class TypedChoice(Choice):
    """Usual values to pick from, and any other to type."""

    def __init__(self, name: str, parse: Callable[[str], Any], room: str, tip: str = "") -> None:
        super().__init__(name, tip)
        self.field = Field(name, parse, room, tip)
        self.setLineEdit(self.field)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.field.entered.connect(self.picked)
        self.view().installEventFilter(self)
        self._room = room

    def offer(self, options: Any, value: Any, otherwise: str = "") -> None:
        if not self.field.isModified():
            super().offer(options, value)
        self.field.show_text(text := dict(options).get(value, otherwise))
        if self.fontMetrics().horizontalAdvance(text) > self.fontMetrics().horizontalAdvance(
            self._room
        ):
            self._room = text
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._room) + 40
        return QSize(width, super().sizeHint().height())

    def commit(self) -> None:
        self.field.commit()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self.clearFocus()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.clearFocus()


def line_edit(name: str, text: str = "") -> QLineEdit:
    """A plain one, for a form. Its name shows while it is empty."""
    field = QLineEdit(text, placeholderText=name, cursorPosition=0)
    describe(field, name)
    return field
