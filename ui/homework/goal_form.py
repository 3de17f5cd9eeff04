"""A page's goal, a condition to a line, with the sentences that the student will read."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sandbox.analysis.snapshot import Snapshot
from sandbox.errors import InputError, at
from sandbox.exercises.goals import GOALS, SENTENCES, judge, require_valid
from sandbox.exercises.measures import COUNT, MEASURES, measure
from sandbox.exercises.pages import Conditions, Page
from sandbox.notation import parse_count
from ui.widgets.controls import Choice, button, small_button
from ui.widgets.layouts import column, row
from ui.widgets.text import describe, paragraph

OFFERED = ("accuracy_at_least", "held_out_accuracy_at_least", *SENTENCES)
USUAL_BOUNDS = {"accuracy": 1, "held_out_accuracy": 0.9, "loss": 0.01, "held_out_loss": 0.1}


class ConditionRow(QWidget):
    def __init__(self, key: str, bound: float | None, changed: Callable[[], None]) -> None:
        super().__init__()
        self.goal, self.bound = Choice("Condition"), QLineEdit()
        keys = dict.fromkeys([*OFFERED, key])
        self.goal.offer(((each, GOALS[each].label.capitalize()) for each in keys), key)
        describe(self.bound, "Bound")
        self.remove = small_button("×", "Remove this condition", self.hide)
        self.setLayout(row((self.goal, 3), (self.bound, 1), self.remove))
        self._suggest(bound)
        self.goal.picked.connect(lambda _key: self._suggest(None))
        for signal in (self.goal.picked, self.bound.textChanged, self.remove.clicked):
            signal.connect(lambda *_: changed())

    def read(self) -> tuple[str, float]:
        goal = GOALS[self.goal.value]
        unit = MEASURES[goal.measure].unit
        with at(goal.label):
            return self.goal.value, (parse_count if unit is COUNT else unit.parse)(
                self.bound.text()
            )

    def _suggest(self, bound: float | None) -> None:
        name = GOALS[self.goal.value].measure
        bound = USUAL_BOUNDS.get(name, 1) if bound is None else bound
        is_share = MEASURES[name].unit.highest == 1
        self.bound.setText(f"{100 * bound:.10g}%" if is_share else f"{bound:.12g}")


class GoalForm(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.rows: list[ConditionRow] = []
        self._start: Snapshot | None = None
        self._rows, self.reading, self.warning = column(), paragraph(), paragraph(role="alert")
        self.add = button("Add a condition", "All of them must hold", self._add_usual)
        self.own_data = QCheckBox("The goal may be met on data of the student's own choice")
        self.own_data.setChecked(page.own_data)
        notes = self.reading, self.warning
        self.setLayout(column(self._rows, row(self.add, 1), *notes, 1, self.own_data))
        for key, bound in page.goal.items():
            self._add(key, bound)

    def read(self) -> Conditions:
        goal = dict(each.read() for each in self.rows if not each.isHidden())
        require_valid(goal)
        return goal

    def try_on(self, start: Snapshot | None) -> None:
        """None where the page goes on from the student's own work, and until it is measured."""
        self._start = start
        self._refresh()

    def _add_usual(self) -> None:
        taken = {each.goal.value for each in self.rows if not each.isHidden()}
        fitting = (
            key
            for key in OFFERED
            if not self._start or measure(GOALS[key].measure, self._start) is not None
        )
        self._add(next((key for key in fitting if key not in taken), OFFERED[0]), None)
        self._refresh()

    def _add(self, key: str, bound: float | None) -> None:
        self.rows.append(ConditionRow(key, bound, self._refresh))
        self._rows.addWidget(self.rows[-1])
        self.rows[-1].show()

    def _refresh(self) -> None:
        try:
            conditions = judge(self._start, self.read()) if self._start else []
        except InputError as error:
            self.reading.setText("")
            self.warning.setText(error.sentence)
            return
        sentences = "".join(f"\n{condition.text}." for condition in conditions)
        self.reading.setText(f"The student reads:{sentences}" if conditions else "")
        is_met = conditions and all(condition.is_met for condition in conditions)
        self.warning.setText("This goal is already met at the start." if is_met else "")
