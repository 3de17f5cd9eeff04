"""Questions and messages. Their text is plain, whatever a file has put in it."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QLineEdit, QMessageBox, QWidget

from sandbox.errors import InputError
from ui.widgets.layouts import column
from ui.widgets.text import describe, paragraph

T = TypeVar("T")
Button = QMessageBox.StandardButton


def ask(
    parent: QWidget,
    heading: str,
    text: str,
    buttons: Button = Button.Ok,
    labels: Mapping[Button, str] | None = None,
) -> Button:
    # Not every platform shows a message's title.
    body = text if buttons != Button.Ok else f"{heading}.\n\n{text}"
    box = QMessageBox(QMessageBox.Icon.NoIcon, heading, body, buttons, parent)
    for button, label in (labels or {}).items():
        box.button(button).setText(label)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


class Form(QDialog):
    """Stays open, saying why, for as long as `apply` refuses what was entered."""

    def __init__(
        self, parent: QWidget, title: str, content: QLayout, apply: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._apply = apply
        self.problem = paragraph(role="alert")
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel, self)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column((content, 1), self.problem, self.buttons, margin=16))
        self.finished.connect(self.deleteLater)

    def accept(self) -> None:
        try:
            self._apply()
        except InputError as error:
            self.problem.setText(error.sentence)
        else:
            super().accept()


def ask_for_text(
    parent: QWidget, title: str, prompt: str, text: str, apply: Callable[[str], object]
) -> None:
    field = QLineEdit(text)
    field.selectAll()
    describe(field, title, prompt)
    form = Form(parent, title, column(paragraph(prompt), field), lambda: apply(field.text()))
    form.setMinimumWidth(380)
    form.exec()
