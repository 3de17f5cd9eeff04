"""A button for each page, which shows whether it is open and whether it is done."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from sandbox.exercises.pages import Exercise
from ui.widgets.controls import small_button
from ui.widgets.text import set_role

IN_A_ROW = 9


class PageStrip(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[QToolButton] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)

    def begin(self, exercise: Exercise) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [
            small_button(
                str(at + 1), f"Page {at + 1}. {page.heading}", partial(self.picked.emit, at)
            )
            for at, page in enumerate(exercise.pages)
        ]
        for at, button in enumerate(self.buttons):
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setProperty("open", at == exercise.page)
            self._grid.addWidget(button, *divmod(at, IN_A_ROW))
        self.setVisible(len(self.buttons) > 1)

    def show_done(self, done: Collection[int]) -> None:
        for at, button in enumerate(self.buttons):
            button.setText("✓" if at in done and not button.property("open") else str(at + 1))
            set_role(button, "done" if at in done else "small")
