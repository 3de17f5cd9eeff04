"""Shows how a table was understood, and lets the user overrule any of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QDialogButtonBox,
    QHeaderView,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from sandbox.analysis.report import describe as describe_data
from sandbox.data.dataset import Column, Dataset
from sandbox.data.pictures.tables import from_table, noticed_size
from sandbox.data.tables.columns import Reading, Settings
from sandbox.data.tables.examples import make_dataset
from sandbox.data.tables.notes import Note
from sandbox.data.tables.roles import Plan, Wishes, plan
from sandbox.data.tables.source import Source
from sandbox.data.tables.table import Table, read_table
from sandbox.engine.design import state_for, table_state
from sandbox.engine.state import State
from sandbox.errors import InputError, at
from sandbox.notation import counted, significant
from sandbox.work import Work, in_one_go
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.control.waiting import wait_for
from ui.dialogs.column_form import MARKS, ColumnForm
from ui.widgets.controls import Choice
from ui.widgets.dialogs import Button, Form, ask
from ui.widgets.layouts import column, row
from ui.widgets.popup import labelled
from ui.widgets.text import describe

PREVIEW_ROWS, PREVIEW_COLUMNS = 30, 80
NAME, INPUT, TARGET, READ_AS = range(4)
# Gives the rows of a sheet, or of the likeliest one.
Opener = Callable[[str | None], Source]
Reader = Callable[[str | None, bool | None], Table | None]


class Outcome(NamedTuple):
    plan: Plan
    dataset: Dataset | None
    notes: list[Note]
    problem: str = ""


def ask_about_table(
    controller: Controller, parent: QWidget, name: str, opener: Opener
) -> tuple[State, list[str]] | None:
    """With notes that the user has not been shown yet."""

    def read(sheet: str | None, header: bool | None) -> Table | None:
        def work() -> Work[Table]:
            source = opener(sheet)
            with at(name):
                return (yield from read_table(source, header=header))

        return wait_for(
            controller, dialog or parent, f"Reading {name}", "Cannot open the table", work()
        )

    dialog = None
    if (table := read(None, None)) is None:
        return None
    if size := noticed_size(table):
        question = (
            f"Each row of “{name}” looks like a picture of {size[0]} × {size[1]} pixels, with its "
            "label."
        )
        labels = {Button.Yes: "Open as pictures", Button.No: "As a plain table"}
        answer = ask(parent, "Pictures", question, Button.Yes | Button.No | Button.Cancel, labels)
        if answer == Button.Cancel:
            return None
        if answer == Button.Yes:
            work = in_one_go(partial(from_table, table, size, None, None, 0))
            made = wait_for(controller, parent, f"Reading {name}", "Cannot open the table", work)
            return (state_for(made[0]), made[1]) if made else None
    dialog = TableDialog(controller, parent, name, table, read)
    return (dialog.state, []) if dialog.exec() and dialog.state else None


class TableDialog(Form):
    def __init__(
        self, controller: Controller, parent: QWidget, name: str, table: Table, read: Reader
    ) -> None:
        super().__init__(parent, f"Open {name}", content := column(), self._make_state)
        self.table, self._read, self.wishes = table, read, Wishes()
        self.outcome: Outcome | None = None
        self.state: State | None = None
        self._maker = TaskRunner(controller, self)
        self._maker.finished.connect(self._show)
        self._maker.refused.connect(lambda error: self.problem.setText(error.sentence))

        self.target = Choice("Predict", "The column to predict. For several, tick them below")
        self.task = Choice("As", "Whether the target names classes or is a quantity")
        self.header = Choice("First row", "Whether the table begins with its columns' names")
        self.sheet = Choice("Sheet", "The sheet that holds the table")
        self.decimal = Choice("Decimal mark", "For numbers such as 1,250 that read two ways")
        self.decimal.offer([("", "As found"), *MARKS.items()], "")
        self.scaling = QCheckBox("Scale the inputs")
        self.scaling.setChecked(True)
        self.scaling.setToolTip("To mean 0 and spread 1 on the training rows")
        self.target.picked.connect(
            lambda index: self._wish(targets=(index,), inputs=None, as_classes=None)
        )
        self.task.picked.connect(lambda as_classes: self._wish(as_classes=as_classes))
        self.decimal.picked.connect(lambda mark: self._wish(decimal=mark))
        self.header.picked.connect(lambda header: self._read_again(self.sheet.value, header))
        self.sheet.picked.connect(lambda sheet: self._read_again(sheet, None))

        self.columns = QTreeWidget()
        self.columns.setRootIsDecorated(False)
        # So that the arrows reach the tick boxes, for Space to tick.
        self.columns.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self._items: list[QTreeWidgetItem] = []
        self.columns.setHeaderLabels(["Column", "Input", "Target", "Read as"])
        self.columns.header().resizeSection(NAME, theme.look.px(170))
        for ticks in (INPUT, TARGET):
            self.columns.header().setSectionResizeMode(
                ticks, QHeaderView.ResizeMode.ResizeToContents
            )
        describe(self.columns, "Columns", "Tick the inputs and targets; click one to change it")
        self.columns.itemChanged.connect(self._tick)
        self.columns.currentItemChanged.connect(self._show_column)
        self.form = ColumnForm()
        self.form.changed.connect(self._change_column)
        self.preview = QTableWidget()
        self.preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.preview.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.preview.setTabKeyNavigation(False)
        self.preview.verticalHeader().setDefaultSectionSize(theme.look.px(22))
        describe(
            self.preview, "Preview", "The first rows as they are read; filled gaps are coloured"
        )
        self.summary = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        describe(self.summary, "Summary", "What was understood, guessed, left out and filled")

        choices = (self.target, self.task, self.header, self.decimal, self.sheet)
        *top, sheet = (labelled(choice.accessibleName(), choice) for choice in choices)
        content.addLayout(row(*top, sheet, 1, labelled("", self.scaling)))
        content.addLayout(row((self.columns, 5), (self.form, 2)), 5)
        content.addWidget(self.preview, 3)
        content.addWidget(self.summary, 3)
        sheet.setVisible(len(table.source.sheets) > 1)
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.ok.setText("Open")
        # Or Enter would cancel while the table is being read again.
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.columns.setFocus()
        size = self.screen().availableSize() * 0.92
        self.resize(min(theme.look.px(920), size.width()), min(theme.look.px(740), size.height()))
        self._show_table()

    def _read_again(self, sheet: str | None, header: bool | None) -> None:
        if table := self._read(sheet, header):
            self.table, self.wishes = table, Wishes(decimal=self.wishes.decimal)
        self._show_table()

    def _show_table(self) -> None:
        table, self.outcome = self.table, None
        self.sheet.offer(((name, name) for name in table.source.sheets), table.source.sheet)
        self.header.offer([(True, "Names"), (False, "An example")], table.layout.has_header)
        self.columns.clear()
        self._items = [QTreeWidgetItem([name]) for name in table.layout.names]
        self.columns.addTopLevelItems(self._items)
        self.preview.setRowCount(0)
        self.summary.clear()
        self._wish()

    def _wish(self, **changes: Any) -> None:
        self.wishes = replace(self.wishes, **changes)
        self.ok.setEnabled(False)
        self._maker.start(in_one_go(partial(_outcome, self.table, self.wishes)))

    def _tick(self, item: QTreeWidgetItem, ticks: int) -> None:
        def ticked(ticks: int) -> set[int]:
            items = enumerate(self._items)
            return {
                index for index, each in items if each.checkState(ticks) == Qt.CheckState.Checked
            }

        inputs, targets = ticked(INPUT), ticked(TARGET)
        index = self.columns.indexOfTopLevelItem(item)
        if ticks == TARGET:
            # With every column a target, they are learnt from themselves.
            inputs = targets if len(targets) == len(self.table.series) else inputs - {index}
            self.wishes = replace(self.wishes, as_classes=None)
        self._wish(inputs=tuple(sorted(inputs)), targets=tuple(sorted(targets)))

    def _change_column(self, settings: Settings) -> None:
        index = self.columns.currentIndex().row()
        self._wish(columns={**self.wishes.columns, index: settings})

    def _show(self, outcome: Outcome) -> None:
        self.outcome, found, data = outcome, outcome.plan, outcome.dataset
        one = found.targets[0] if len(found.targets) == 1 else None
        self.target.offer(
            enumerate(self.table.layout.names), one, "Several" if found.targets else "None"
        )
        self.task.offer([(True, "Classes"), (False, "Numbers")], found.as_classes)
        with QSignalBlocker(self.columns):
            for index, item in enumerate(self._items):
                for ticks, chosen in ((INPUT, found.inputs), (TARGET, found.targets)):
                    state = Qt.CheckState.Checked if index in chosen else Qt.CheckState.Unchecked
                    item.setCheckState(ticks, state)
                is_used = index in found.inputs or index in found.targets
                reason = "" if is_used else found.reasons[index]
                item.setText(READ_AS, reason or _read_as(found.readings[index]))
            if not self.columns.currentItem():
                self.columns.setCurrentItem(self._items[0])
        self._show_column()
        self._show_preview(found)
        said = [describe_data(data).replace("\n", " ")] if data else []
        self.summary.setPlainText("\n".join([*said, *(note.text for note in outcome.notes)]))
        self.problem.setText(outcome.problem)
        self.ok.setEnabled(data is not None)
        self.ok.setDefault(True)

    def _column(self, index: int) -> Column:
        """With its fill, if it is an input."""
        assert self.outcome
        found, data = self.outcome.plan, self.outcome.dataset
        is_input = data and index in found.inputs
        return (
            data.columns[found.inputs.index(index)]
            if data and is_input
            else found.readings[index].column
        )

    def _show_column(self) -> None:
        if self.outcome and (index := self.columns.currentIndex().row()) >= 0:
            found = self.outcome.plan
            kind, settings = found.readings[index].kind, self.wishes.of_column(index)
            self.form.show_column(self._column(index), kind, settings, index in found.inputs)

    def _show_preview(self, found: Plan) -> None:
        shown, look = found.readings[:PREVIEW_COLUMNS], theme.look
        self.preview.setRowCount(min(len(self.table), PREVIEW_ROWS))
        self.preview.setColumnCount(len(shown))
        self.preview.setHorizontalHeaderLabels([each.column.name for each in shown])
        self.preview.setVerticalHeaderLabels(list(map(str, self.table.row_numbers[:PREVIEW_ROWS])))
        for across, reading in enumerate(shown):
            fill, categories = self._column(across).fill, reading.column.categories
            gap = (
                "gap"
                if fill is None
                else f"gap → {fill if categories else significant(float(fill), 4)}"
            )
            is_used = across in found.inputs or across in found.targets
            for down, value in enumerate(reading.values[:PREVIEW_ROWS].tolist()):
                if np.isnan(value):
                    text, colour = gap, look.alert
                else:
                    text = categories[int(value)] if categories else f"{value:.12g}"
                    colour = look.ink
                self.preview.setItem(down, across, cell := QTableWidgetItem(text[:40]))
                cell.setForeground(QColor(colour if is_used else look.faint))
        self.preview.resizeColumnsToContents()

    def _make_state(self) -> None:
        if not (self.ok.isEnabled() and self.outcome and self.outcome.dataset):
            raise InputError("the table is still being read")
        self.state = table_state(self.outcome.dataset, scale=self.scaling.isChecked())


def _outcome(table: Table, wishes: Wishes) -> Outcome:
    found = plan(table, wishes)
    try:
        return Outcome(found, *make_dataset(found))
    except InputError as error:
        return Outcome(found, None, list(found.guesses), error.sentence)


def _read_as(reading: Reading) -> str:
    column, gaps = reading.column, len(reading.values) - len(reading.present)
    words = f"numbers in {column.unit}" if column.unit else "numbers"
    if not reading.is_numeric:
        words = f"{len(column.categories):,} categories: {', '.join(column.categories[:6])}"
    return f"{counted(gaps, 'gap')}; {words}" if gaps else words
