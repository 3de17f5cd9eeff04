"""Save as exercise: instructions, a goal, locked numbers and hidden controls, in one file."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from sandbox.analysis.snapshot import Snapshot
from sandbox.errors import InputError
from sandbox.exercises.goals import GOALS, offered_goals, require_valid
from sandbox.exercises.marking import handed_out
from sandbox.exercises.pages import Exercise, Page
from sandbox.exercises.rules import CONTROLS
from sandbox.notation import counted
from sandbox.validation import convert
from sandbox.workspace.document import Document
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import declared_panels
from ui.widgets.controls import Choice
from ui.widgets.dialogs import Form
from ui.widgets.layouts import column, row
from ui.widgets.popup import labelled
from ui.widgets.text import describe


class ExerciseDialog(Form):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        content = row(spacing=16)
        super().__init__(parent, "Save as exercise", content, self._make)
        self.state, self._node = controller.state, controller.view.node
        self.handout: Document | None = None
        state = self.state
        page = controller.document.page or Page(hide=("data",))
        self.heading, self.hint = QLineEdit(controller.document.title), QLineEdit(page.hint)
        self.instructions = QPlainTextEdit(page.text, tabChangesFocus=True)
        self.instructions.setPlaceholderText(
            "Markdown. {accuracy} and {loss} show the live figures."
        )
        self.goal = Choice("Goal", "What the learner's network must reach")
        goals = {goal.key: goal for goal in offered_goals(Snapshot(state))}
        given = next((key for key in page.goal if key in goals), next(iter(goals), None))
        labels = ((key, f"{g.label.capitalize()} {g.comparison.label}") for key, g in goals.items())
        self.goal.offer(labels, given)
        self.bound = QLineEdit()
        self.goal.picked.connect(lambda _key: self._suggest_bound(None))
        self._suggest_bound(page.goal.get(given or ""))
        self.locks = Choice(
            "Locked numbers", "The numbers that neither learner nor training can move"
        )
        locks = [("now", f"As locked now: {counted(int(state.network.locked.sum()), 'number')}")]
        if self._node:
            locks.append(("others", "All but the selected neuron's"))
        self.locks.offer(locks, "now")
        self.hidden = QListWidget()
        panels = declared_panels().values()
        self._hideable = {key: control.label for key, control in CONTROLS.items()}
        self._hideable |= {kind.page_name: kind.label for kind in panels if kind.page_name}
        for key, label in self._hideable.items():
            self.hidden.addItem(item := QListWidgetItem(label))
            item.setCheckState(
                Qt.CheckState.Checked if key in page.hide else Qt.CheckState.Unchecked
            )
        named: dict[str, QWidget] = {
            "Title": self.heading,
            "Instructions": self.instructions,
            "Hint": self.hint,
        }
        for name, widget in (named | {"Bound": self.bound, "Hide": self.hidden}).items():
            describe(widget, name)
        goal = labelled("Goal", row(self.goal, self.bound))
        fields = [
            (labelled(name, widget), int(widget is self.instructions))
            for name, widget in named.items()
        ]
        content.addLayout(column(*fields, goal, labelled("Locked numbers", self.locks)), 3)
        content.addWidget(labelled("Hide, and hold fixed", self.hidden), 2)
        self.resize(theme.look.px(720), theme.look.px(520))

    def _suggest_bound(self, bound: float | None) -> None:
        if goal := GOALS.get(self.goal.value):
            bound = (goal.usual or 0) if bound is None else bound
            self.bound.setText(f"{100 * bound:g}%" if goal.unit.highest == 1 else f"{bound:g}")

    def _make(self) -> None:
        if self.goal.value is None:
            raise InputError("an exercise needs data to be judged on")
        require_valid(
            goal := {self.goal.value: GOALS[self.goal.value].unit.parse(self.bound.text())}
        )
        ticked = Qt.CheckState.Checked
        hide = [
            key
            for at, key in enumerate(self._hideable)
            if self.hidden.item(at).checkState() == ticked
        ]
        page = {"text": self.instructions.toPlainText(), "hint": self.hint.text(), "hide": hide}
        state = handed_out(self.state, self._node if self.locks.value == "others" else None)
        self.handout = Document.of(
            state, self.heading.text(), convert(page | {"goal": goal}, Exercise)
        )
