"""The backprop walk-through: one training step, a stage at a time, with its real numbers."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from sandbox.analysis.backprop.arithmetic import Key, Line
from sandbox.analysis.backprop.trace import stages, step_on_row
from sandbox.analysis.backprop.walk import Sheet, Walk, sheet, stage_for
from sandbox.engine.state import State
from sandbox.notation import counted, parse_count, parse_number, rounded
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.widgets.controls import Choice, button
from ui.widgets.fields import Field
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text, describe, paragraph, set_role


class LineView(QWidget):
    """A line of arithmetic: in symbols, then in numbers, or else with a blank to fill."""

    def __init__(self) -> None:
        super().__init__()
        self.key: Key | None = None
        self.formula, self.working = paragraph(role="quiet"), paragraph(role="working")
        self.answer = Field("Your value", _checked, "−0.123456789", "Type your own result")
        words = column(self.formula, self.working, spacing=0)
        self.setLayout(row((words, 1), self.answer))

    def show_line(self, line: Line, decimals: int, entry: str | None, is_wrong: bool) -> None:
        if line.key != self.key:
            self.answer.commit()
        self.key = line.key
        self.formula.setText(f"{line.name} = {line.formula}")
        sides = (
            [line.working] if entry is not None else [line.working, rounded(line.value, decimals)]
        )
        self.working.setText("= " + " = ".join(dict.fromkeys(sides)))
        self.answer.setVisible(entry is not None)
        self.answer.show_text(entry or "")
        set_role(self.answer, "wrong" if is_wrong else "")
        self.show()


class BackpropPanel(Panel):
    key, label, order = "backprop", "Backprop", 10
    tip = "One training step, stage by stage, in numbers"
    least, figure_size = (340, 190), (640, 360)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.sheet: Sheet | None = None
        self.lines: list[LineView] = []
        self._entries: dict[Key, str] = {}
        # What the entries were worked out for.
        self._entries_of: tuple[object, ...] = ()
        self._walk = Walk(())
        self._selected = controller.view.selected

        self.back = button("Back", "The stage before (B)", partial(self.move_by, -1))
        self.next = button("Next", "The next stage (F)", partial(self.move_by, 1), "primary")
        self.stage = Text(role="strong", room="")
        self.idea = paragraph(role="quiet")
        self.note = paragraph()
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.go_to_wrong = button("Go there", "Go to the first wrong number", self._go_to_wrong)

        self.row = Field("Row", parse_count, "00", "The example to work out, counting from 1")
        self.row.entered.connect(lambda number: controller.set_view(row=max(number - 1, 0)))
        self.row.refused.connect(controller.complain)
        self.whole_batch, self.quiz = QCheckBox("Batch"), QCheckBox("Check my working")
        describe(self.whole_batch, "Whole batch", "Work out the batch that Step would take next")
        describe(self.quiz, "Check my working", "Hide the results, and type your own")
        self.whole_batch.clicked.connect(lambda on: self._change(whole_batch=on))
        self.quiz.clicked.connect(lambda on: self._change(is_quiz=on))
        self.decimals = Choice("Decimals", "How many decimals to show", "compact")
        places = [(count, f"{count} places") for count in (2, 4, 6, 9)]
        self.follow_view(lambda view: self.decimals.offer(places, view.decimals))
        self.decimals.picked.connect(lambda count: controller.set_view(decimals=count))

        self._list = column(spacing=6)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(page := holding(column(self.idea, self._list, 1, spacing=6)))
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page.setAutoFillBackground(False)
        self._options = holding(
            row(
                Text("Row", "quiet", room="Row"),
                self.row,
                self.whole_batch,
                self.quiz,
                1,
                self.decimals,
                spacing=7,
            )
        )
        top = row((self.stage, 1), self.back, self.next, spacing=4)
        verdict = row((self.note, 1), self.go_to_wrong)
        options = self.optional("walk", self._options)
        self.body.addLayout(column(top, (self._scroll, 1), verdict, options, spacing=3))
        controller.view_changed.connect(self._follow)
        controller.working_wanted.connect(self._fill_in)

    def move_by(self, count: int) -> None:
        """Past the last stage, the update is made and the next step's walk begins."""
        controller, state = self.controller, self.controller.state
        if not (walk := controller.view.walk) or not len(state.data.training_rows):
            return
        if walk.stage + count < len(stages(state)):
            self.go_to(walk.stage + count)
            return
        if walk.whole_batch:
            controller.step()
        else:
            controller.edit("step on one row", partial(step_on_row, row=controller.view.row))
        # If the step was refused, the status line says why, and the walk stays where it is.
        if controller.workspace.runs or controller.state is not state:
            self.go_to(0)

    def request(self, state: State, view: ViewState) -> Request:
        walk = view.walk or self._walk
        worked_on = (state.network, state.data, state.training, view.row or 0, walk.whole_batch)
        if worked_on != self._entries_of:
            self._entries, self._entries_of = {}, worked_on
        entries = tuple(self._entries.items()) if walk.is_quiz else ()
        return Request(sheet, (view.walk, view.row, view.selected, view.decimals, entries))

    def present(self, picture: Sheet | None, state: State) -> None:
        self.sheet = picture
        for control in (self._options, self.back, self.next):
            control.setEnabled(picture is not None)
        lines = picture.lines if picture else []
        for widget in self.lines[len(lines) :]:
            widget.hide()
        if not picture:
            self.stage.set_text("There are no training rows to work through.")
            self.idea.clear()
            return
        walk, count = picture.walk, len(stages(state))
        place = f"{walk.stage + 1} of {count}"
        self.stage.set_text(f"{place} · {picture.title}", picture.title, place)
        held_out = f"Row {picture.row + 1} is held out, so this step cannot be applied. "
        self.idea.setText(held_out + picture.idea if picture.is_held_out else picture.idea)
        self.back.setEnabled(walk.stage > 0)
        is_last = walk.stage + 1 == count
        self.next.setText("Apply" if is_last else "Next")
        self.next.setEnabled(
            not (is_last and (picture.is_held_out or self.controller.hides("step")))
        )
        self.row.set_room(str(picture.row + 1))
        self.row.show_text(str(picture.row + 1))
        self.whole_batch.setChecked(walk.whole_batch)
        self.quiz.setChecked(walk.is_quiz)
        while len(self.lines) < len(lines):
            self._add_line()
        wrong = picture.verdict.wrong
        for widget, line in zip(self.lines, lines, strict=False):
            entry = self._entries.get(line.key, "") if walk.is_quiz else None
            widget.show_line(
                line, self.decimals.value, entry, bool(wrong and wrong.key == line.key)
            )
        self._show_note(picture)
        self.controller.set_view(numbers_checked=picture.verdict.right)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        is_wide = self.width() >= theme.look.room(385)
        self.quiz.setText("Check my working" if is_wide else "Check me")

    def showEvent(self, event: QShowEvent) -> None:
        self.controller.set_view(walk=self.controller.view.walk or self._walk)
        super().showEvent(event)

    def hideEvent(self, _event: QHideEvent) -> None:
        self.controller.set_view(walk=None)

    def _show_note(self, picture: Sheet) -> None:
        verdict, text, role = picture.verdict, "", ""
        if picture.estimate:
            line, slope = picture.estimate
            text = f"Finite differences: {line.name} ≈ {rounded(slope, self.decimals.value)}"
        elif verdict.wrong:
            text, role = f"{verdict.wrong.name} is the first that is wrong. {verdict.slip}", "alert"
        elif verdict.right:
            text, role = f"✓ {counted(verdict.right, 'number')} right so far.", "good"
        self.note.setText(text)
        self.note.setVisible(bool(text))
        set_role(self.note, role)
        self.go_to_wrong.setVisible(bool(verdict.wrong and verdict.wrong not in picture.lines))

    def _add_line(self) -> None:
        widget = LineView()
        widget.answer.entered.connect(partial(self._enter, widget))
        widget.answer.refused.connect(self.controller.complain)
        self.lines.append(widget)
        self._list.addWidget(widget)

    def _enter(self, widget: LineView, text: str) -> None:
        assert widget.key
        self._entries[widget.key] = text
        widget.answer.show_text(text)
        if not text:
            del self._entries[widget.key]
        self.controller.redraw()

    def _fill_in(self) -> None:
        """The right numbers, for the lines on show."""
        lines = self.sheet.lines if self.sheet else []
        self._entries |= {line.key: rounded(line.value, 6) for line in lines}
        self.controller.redraw()

    def _change(self, **changes: Any) -> None:
        self.controller.set_view(walk=self._walk._replace(**changes))

    def go_to(self, stage: int) -> None:
        self.controller.set_view(**self.controller.view.at_stage(self.controller.state, stage))

    def _go_to_wrong(self) -> None:
        if self.sheet and self.sheet.wrong_place:
            stage, node = self.sheet.wrong_place
            self.controller.set_view(walk=self._walk._replace(stage=stage), selected=node)

    def _follow(self) -> None:
        """A click on a neuron of another layer goes to that layer's stage."""
        view, clicked = self.controller.view, self.controller.view.selected != self._selected
        self._selected = view.selected
        if view.walk:
            self._walk = view.walk
            if clicked and view.node:
                self._change(stage=stage_for(self.controller.state, view.walk, view.node))
        elif self.isVisible():
            self._change(widths=())


def _checked(text: str) -> str:
    """The text itself is kept, because its last digit says how far the learner rounded."""
    if text.strip():
        parse_number(text)
    return text.strip()
