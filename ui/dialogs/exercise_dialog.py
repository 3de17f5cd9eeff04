"""Save as exercise: instructions, a goal, locked numbers and hidden controls, in one file."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import set_locked, with_network
from sandbox.engine.design import at_step_zero
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.goals import judge
from sandbox.exercises.pages import CONTROLS, PANELS, Exercise, Goal, Page
from sandbox.formats.json_text import convert
from sandbox.notation import counted, parse_number, parse_share
from ui import theme
from ui.control.controller import Controller
from ui.widgets.controls import Choice
from ui.widgets.dialogs import Form
from ui.widgets.layouts import column, row
from ui.widgets.popup import labelled
from ui.widgets.text import describe

GOALS = {
    "accuracy_at_least": "Accuracy at least",
    "held_out_accuracy_at_least": "Held-out accuracy at least",
    "loss_below": "Loss below",
    "held_out_loss_below": "Held-out loss below",
}


class ExerciseDialog(Form):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        content = row(spacing=16)
        super().__init__(parent, "Save as exercise", content, self._make)
        self.state, self._node = controller.state, controller.view.node
        self.handout: State | None = None
        state = self.state
        page = state.exercise.current if state.exercise else Page(hide=("data",))
        self.heading, self.hint = QLineEdit(state.title), QLineEdit(page.hint)
        self.instructions = QPlainTextEdit(page.text, tabChangesFocus=True)
        self.instructions.setPlaceholderText(
            "Markdown. {accuracy} and {loss} show the live figures."
        )
        self.goal = Choice("Goal", "What the learner's network must reach")
        applies = [key for key in GOALS if "does not apply" not in self._judged(key)]
        given = next((item for item in page.goal.conditions.items() if item[0] in applies), None)
        self.goal.offer(
            ((key, GOALS[key]) for key in applies), given[0] if given else next(iter(applies), None)
        )
        self.bound = QLineEdit()
        self.goal.picked.connect(lambda _key: self._suggest_bound(None))
        self._suggest_bound(given[1] if given else None)
        self.locks = Choice(
            "Locked numbers", "The numbers that neither learner nor training can move"
        )
        locks = [("now", f"As locked now: {counted(int(state.network.locked.sum()), 'number')}")]
        self.locks.offer(
            locks + [("others", "All but the selected neuron's")] * bool(self._node), "now"
        )
        self.hidden = QListWidget()
        for key, label in (CONTROLS | PANELS).items():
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

    def _judged(self, key: str) -> str:
        return judge(Snapshot(self.state), Goal(**{key: 0}))[0].text

    def _suggest_bound(self, bound: float | None) -> None:
        is_share = "accuracy" in (self.goal.value or "")
        self.bound.setText(f"{100 * (bound or 1):g}%" if is_share else f"{bound or 0.01:g}")

    def _make(self) -> None:
        if self.goal.value is None:
            raise InputError("an exercise needs data to be judged on")
        parse = parse_share if "accuracy" in self.goal.value else parse_number
        bound = parse(self.bound.text())
        if parse is parse_share and not 0 <= bound <= 1:
            raise InputError("an accuracy must be from 0 to 100%")
        ticks = (self.hidden.item(at).checkState() for at in range(self.hidden.count()))
        hide = [
            key
            for key, tick in zip(CONTROLS | PANELS, ticks, strict=True)
            if tick == Qt.CheckState.Checked
        ]
        page = {"text": self.instructions.toPlainText(), "hint": self.hint.text(), "hide": hide}
        exercise = convert(page | {"goal": {self.goal.value: bound}}, Exercise)
        # The handout begins here: Rewind must not lead to the lecturer's own start.
        state = replace(
            at_step_zero(self.state, self.state.network.parameters),
            title=self.heading.text(),
            exercise=exercise,
        )
        if self._node and self.locks.value == "others":
            state = with_network(state, locked=np.ones(state.network.parameters.size, bool))
            state = set_locked(state, state.network.incoming(self._node), False)
        self.handout = state
