"""Writing one page of an exercise: its text, goal, questions and what is on the screen."""

from collections.abc import Collection, Mapping

import msgspec
from msgspec import structs
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QStackedWidget, QWidget

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.draft import DraftPage, handed_out
from sandbox.exercises.pages import ALL_CONTROLS, Page
from sandbox.exercises.rules import CONTROLS
from sandbox.notation import counted
from sandbox.validation import convert
from sandbox.workspace.marks import is_slow_to_measure
from sandbox.workspace.scheduling.backlog import measuring
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.homework.goal_form import GoalForm
from ui.homework.question_form import QuestionsForm
from ui.panels.panel import declared_panels
from ui.widgets.controls import Choice, Tabs
from ui.widgets.dialogs import Button, Form, ask
from ui.widgets.fields import line_edit
from ui.widgets.layouts import column, holding, row
from ui.widgets.popup import labelled
from ui.widgets.text import describe

TABS = {
    "text": ("Text", "What the student reads"),
    "goal": ("Goal", "What the student's network must reach"),
    "questions": ("Questions", "What the student must answer"),
    "screen": ("Panels and controls", "What the student sees, and may change"),
}


class TickList(QListWidget):
    def __init__(self, name: str, labels: Mapping[str, str], ticked: Collection[str]) -> None:
        super().__init__()
        self.keys = list(labels)
        describe(self, name)
        for key, label in labels.items():
            self.addItem(item := QListWidgetItem(label))
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
            item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)
        # Anywhere on its line, not only in its box.
        self.itemClicked.connect(self._toggle)

    @property
    def ticked(self) -> tuple[str, ...]:
        states = (self.item(at).checkState() for at in range(self.count()))
        return tuple(
            k for k, s in zip(self.keys, states, strict=True) if s == Qt.CheckState.Checked
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentItem():
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _toggle(self, item: QListWidgetItem) -> None:
        is_ticked = item.checkState() == Qt.CheckState.Checked
        item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)


class PageDialog(Form):
    def __init__(
        self, controller: Controller, parent: QWidget, index: int, page: Page, old: DraftPage | None
    ) -> None:
        """Without `old`, the page is a new one, of the present set-up."""
        super().__init__(parent, f"Page {index + 1}", content := column(), self._make)
        self.made: DraftPage | None = None
        self._page = page
        self._set_ups: dict[str, State] = {"old": old.set_up} if old else {}
        self._set_ups["now"] = handed_out(controller.state)
        locked = counted(int(controller.state.network.locked.sum()), "number")
        starts = {"old": "The set-up that it has"} if old else {}
        starts["now"] = f"The present set-up, with {locked} locked"
        if node := controller.view.node:
            self._set_ups["neuron"] = handed_out(controller.state, node)
            starts["neuron"] = "The present set-up, with only the selected neuron free"
        if index:
            starts["before"] = "The student's own work on the page before"
        self.start = Choice("Starts from")
        self.start.offer(
            starts.items(), "before" if index and old and old.goes_on else next(iter(starts))
        )

        self.heading, self.hint = line_edit("Heading", page.heading), _text_box("Hint", page.hint)
        self.text, self.then = (
            _text_box("Instructions", page.text),
            _text_box("Conclusion", page.then),
        )
        self.text.setPlaceholderText("Markdown. {accuracy} and {loss} show the live figures.")
        self.goal, self.questions = GoalForm(page), QuestionsForm(page.questions)
        self.subject = Choice("The large panel")
        self._stack, self.tabs = QStackedWidget(), Tabs("Part of the page", TABS)
        for part in (self._text_tab(), self.goal, self.questions, self._screen_tab(page)):
            self._stack.addWidget(part)
        self.tabs.picked.connect(lambda key: self._stack.setCurrentIndex(list(TABS).index(key)))
        self.start.picked.connect(self._try_goal)
        for part in (labelled("Starts from", self.start), self.tabs, self._stack):
            content.addWidget(part)
        self._measuring = TaskRunner(controller, self)
        self._measuring.finished.connect(self.goal.try_on)
        self._try_goal()
        self._at_first = self._typed()
        size = QSize(theme.look.px(720), theme.look.px(600))
        self.resize(size.boundedTo(self.screen().availableSize() * 0.9))
        self.heading.setFocus()

    def reject(self) -> None:
        question, buttons = "Discard the changes to this page?", Button.Discard | Button.Cancel
        is_changed = self._typed() != self._at_first
        if not is_changed or ask(self, "Discard", question, buttons) == Button.Discard:
            super().reject()

    def _typed(self) -> Page | None:
        try:
            return self._read()
        except InputError:
            return None

    def _text_tab(self) -> QWidget:
        lower = row(labelled("Hint", self.hint), labelled("Shown once the page is done", self.then))
        heading, text = labelled("Heading", self.heading), labelled("Instructions", self.text)
        return holding(column(heading, (text, 2), (lower, 1)))

    def _screen_tab(self, page: Page) -> QWidget:
        panels = declared_panels()
        self.panels = TickList(
            "Panels", {key: kind.label for key, kind in panels.items()}, page.panels
        )
        hideable = {key: control.label for key, control in CONTROLS.items()}
        for kind in (kind for kind in panels.values() if kind.page_name):
            hideable.setdefault(kind.page_name, f"Panel: {kind.label}")
        self.hidden = TickList("Hide", hideable, page.hide)
        self.panels.itemChanged.connect(lambda: self._offer_subjects(self.subject.value))
        self._offer_subjects(page.subject)
        shown = labelled("Show only these; with none ticked, the usual six", self.panels)
        left = column((shown, 1), labelled("The large panel", self.subject))
        return holding(row((left, 1), (labelled("Hide, and hold fixed", self.hidden), 1)))

    def _offer_subjects(self, chosen: str | None) -> None:
        keys = self.panels.ticked
        labels = ((key, declared_panels()[key].label) for key in keys)
        self.subject.offer(labels, chosen if chosen in keys else next(iter(keys), None))
        self.subject.setEnabled(bool(keys))

    def _set_up(self) -> State:
        return self._set_ups.get(self.start.value) or next(iter(self._set_ups.values()))

    def _try_goal(self) -> None:
        self._measuring.cancel()
        start = None if self.start.value == "before" else self._set_up()
        if start and is_slow_to_measure(start):
            self.goal.try_on(None)
            self._measuring.start(measuring(start))
        else:
            self.goal.try_on(Snapshot(start) if start else None)

    def _read(self) -> Page:
        old, panels = self._page, self.panels.ticked
        return structs.replace(
            old,
            heading=self.heading.text().strip(),
            text=self.text.toPlainText(),
            hint=self.hint.toPlainText(),
            then=self.then.toPlainText(),
            goal=self.goal.read(),
            own_data=self.goal.own_data.isChecked(),
            questions=self.questions.read(),
            panels=old.panels if set(panels) == set(old.panels) else panels,
            subject=self.subject.value,
            controls=old.controls if old.panels else (ALL_CONTROLS,) * bool(panels),
            hide=self.hidden.ticked,
        )

    def _make(self) -> None:
        page = convert(msgspec.to_builtins(self._read()), Page)
        self.made = DraftPage(page, self._set_up(), self.start.value == "before")


def _text_box(name: str, text: str) -> QPlainTextEdit:
    box = QPlainTextEdit(text, tabChangesFocus=True)
    describe(box, name)
    return box
