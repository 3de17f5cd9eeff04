"""What a first launch offers: three ways in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSettings
from PySide6.QtWidgets import QFrame, QWidget

from resources import lesson_files
from ui import theme
from ui.course.pane import CoursePane
from ui.widgets.controls import button, small_button
from ui.widgets.layouts import column, row
from ui.widgets.text import Text, paragraph
from ui.window.arranging import Arranging
from ui.window.layouts import named_layouts


class Welcome(QFrame):
    """It lies over the panels but blocks nothing, and goes as soon as anything else is done."""

    def __init__(self, window: QWidget, arranging: Arranging, course: CoursePane) -> None:
        super().__init__(window)
        self.setObjectName("welcome")
        self.controller, self._arranging = arranging.controller, arranging
        self._offered_on: object = None
        ways: dict[str, tuple[str, Callable[[], object]]] = {
            "Watch it learn": ("A small network learns to tell two moons apart.", self._watch),
            "Take the lessons": (
                "A short course that starts from one neuron.",
                lambda: course.open_lesson(lesson_files()[0]),
            ),
            "Open a table": ("Train on your own CSV or Excel file.", course.files.choose_and_open),
        }
        self.buttons = {
            label: button(label, words, partial(self._go, action), "primary")
            for label, (words, action) in ways.items()
        }
        top = row(
            Text("Take a neural network apart", "counter"),
            1,
            small_button("×", "Close this", self.hide),
        )
        choices = (
            (column(self.buttons[label], paragraph(words, "quiet"), 1, spacing=6), 1)
            for label, (words, _) in ways.items()
        )
        self.setLayout(column(top, row(*choices, spacing=16), spacing=16, margin=22))
        self.hide()
        window.installEventFilter(self)
        for signal in (self.controller.changed, self.controller.view_changed):
            signal.connect(self._leave_if_busy)

    def offer_once(self) -> None:
        if not QSettings().contains("welcomed"):
            QSettings().setValue("welcomed", True)
            self.offer()

    def offer(self) -> None:
        self._offered_on = self._activity()
        self.show()
        self.raise_()
        self._centre()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show) and not self.isHidden():
            self._centre()
        return False

    def _activity(self) -> object:
        view = self.controller.view
        return (
            self.controller.workspace.revision,
            self.controller.state,
            view.selected,
            view.layout,
            view.row,
            view.asked_for,
        )

    def _leave_if_busy(self) -> None:
        if self.isVisible() and self._activity() != self._offered_on:
            self.hide()

    def _centre(self) -> None:
        width = theme.look.px(560)
        self.resize(width, self.heightForWidth(width))
        self.move(self.window().rect().center() - self.rect().center())

    def _go(self, action: Callable[[], object]) -> None:
        self.hide()
        action()

    def _watch(self) -> None:
        self._arranging.choose(named_layouts()["watch"].layout)
        if not self.controller.workspace.is_playing:
            self.controller.toggle_play()
