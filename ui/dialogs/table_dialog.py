"""Shows what was understood of a table, and lets the user say what to learn from it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from sandbox.analysis.report import describe as describe_data
from sandbox.data.dataset import Dataset
from sandbox.data.tables import choice as choices
from sandbox.data.tables.source import Source
from sandbox.data.tables.table import Table, read_table
from sandbox.errors import InputError, at
from sandbox.work import Work, in_one_go
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.control.waiting import wait_for
from ui.widgets.controls import Choice
from ui.widgets.dialogs import Form
from ui.widgets.layouts import column, row
from ui.widgets.popup import labelled
from ui.widgets.text import describe, paragraph

PREVIEW_ROWS, PREVIEW_COLUMNS = 30, 80
# Gives the rows of a sheet, or of the likeliest one.
Opener = Callable[[str | None], Source]


def ask_about_table(
    controller: Controller, parent: QWidget, name: str, opener: Opener
) -> Dataset | None:
    def read(sheet: str | None = None, decimal: str | None = None) -> Table | None:
        def work() -> Work[Table]:
            with at(name):
                return (yield from read_table(opener(sheet), decimal=decimal))

        return wait_for(
            controller, dialog or parent, f"Reading {name}", "Cannot open the table", work()
        )

    dialog = None
    if (table := read()) is None:
        return None
    dialog = TableDialog(controller, parent, name, table, read)
    return dialog.dataset if dialog.exec() else None


class TableDialog(Form):
    def __init__(
        self,
        controller: Controller,
        parent: QWidget,
        name: str,
        table: Table,
        read: Callable[[str | None, str | None], Table | None],
    ) -> None:
        content = column()
        super().__init__(parent, f"Open {name}", content, lambda: None)
        self.table, self._read = table, read
        self.choice = choices.Choice(0, (), False)
        self.dataset: Dataset | None = None
        self._maker = TaskRunner(controller, self)
        self._maker.finished.connect(self._show_dataset)
        self._maker.refused.connect(self._show_problem)

        self.target = Choice("Predict", "The column that the network learns to predict")
        self.task = Choice("As", "Whether the target names classes or is a quantity")
        self.decimal = Choice("Decimal mark", "How the table writes one and a half")
        self.sheet = Choice("Sheet", "The sheet that holds the table")
        self.target.picked.connect(self._propose)
        self.task.picked.connect(lambda as_classes: self._choose(as_classes=as_classes))
        for control in (self.decimal, self.sheet):
            control.picked.connect(self._read_again)
        self.decimal.offer([(None, "As found"), (".", "Point: 1.5"), (",", "Comma: 1,5")], None)
        self.inputs = QListWidget()
        describe(self.inputs, "Inputs", "Tick the columns that the network may use")
        self.inputs.itemChanged.connect(self._tick)
        self.preview = QTableWidget()
        self.preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.preview.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.preview.setTabKeyNavigation(False)
        describe(self.preview, "Preview", "The first rows, as they were understood")
        self.summary = paragraph()

        sheet = labelled("Sheet", self.sheet)
        top = row(
            labelled("Predict", self.target),
            labelled("As", self.task),
            1,
            sheet,
            labelled("Decimal mark", self.decimal),
        )
        content.addLayout(top)
        content.addLayout(
            row((labelled("From", self.inputs), 2), (labelled("As understood", self.preview), 5)), 1
        )
        content.addWidget(self.summary)
        sheet.setVisible(len(table.source.sheets) > 1)
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.ok.setText("Open")
        self.resize(theme.look.px(880), theme.look.px(540))
        self._show_table()

    def _read_again(self) -> None:
        if table := self._read(self.sheet.value, self.decimal.value):
            self.table = table
        self._show_table()

    def _show_table(self) -> None:
        table = self.table
        self.sheet.offer(((name, name) for name in table.source.sheets), table.source.sheet)
        shown = table.series[:PREVIEW_COLUMNS]
        self.preview.setRowCount(min(len(table), PREVIEW_ROWS))
        self.preview.setColumnCount(len(shown))
        self.preview.setHorizontalHeaderLabels([series.name for series in shown])
        self.preview.setVerticalHeaderLabels(list(map(str, table.row_numbers[:PREVIEW_ROWS])))
        for across, series in enumerate(shown):
            fits = series.is_number if series.is_numeric else series.is_present
            for down in range(self.preview.rowCount()):
                self.preview.setItem(
                    down, across, cell := QTableWidgetItem(series.text(down) or "missing")
                )
                if not fits[down]:
                    cell.setForeground(QColor(theme.look.alert))
        self.preview.resizeColumnsToContents()
        self._propose(None)

    def _propose(self, target: int | None) -> None:
        try:
            self.choice = choice = choices.propose(self.table, target)
        except InputError as error:
            self._show_problem(error)
            return
        self.target.offer(enumerate(self.table.layout.names), choice.target)
        self.task.offer([(True, "Classes"), (False, "A number (regression)")], choice.as_classes)
        self.task.setEnabled(self.table.series[choice.target].is_numeric)
        self.inputs.clear()
        for index, series in enumerate(self.table.series):
            if index != choice.target:
                remark = choices.why_left_out(series) or ("" if series.is_numeric else "text")
                item = QListWidgetItem(f"{series.name}  ({remark})" if remark else series.name)
                item.setData(Qt.ItemDataRole.UserRole, index)
                item.setCheckState(
                    Qt.CheckState.Checked if index in choice.inputs else Qt.CheckState.Unchecked
                )
                self.inputs.addItem(item)
        self._choose()

    def _tick(self, item: QListWidgetItem) -> None:
        self._choose(
            inputs=tuple(sorted(set(self.choice.inputs) ^ {item.data(Qt.ItemDataRole.UserRole)}))
        )

    def _choose(self, **changes: Any) -> None:
        self.choice = replace(self.choice, **changes)
        self.ok.setEnabled(False)
        self._maker.start(in_one_go(partial(choices.make_dataset, self.table, self.choice)))

    def _show_dataset(self, made: tuple[Dataset, list[str]]) -> None:
        self.dataset, notes = made
        self.summary.setText(describe_data(self.dataset) + " Inputs are scaled.")
        self.problem.setText(" ".join(notes))
        self.ok.setEnabled(True)
        self.ok.setDefault(True)

    def _show_problem(self, error: InputError) -> None:
        self.dataset = None
        self.summary.clear()
        self.problem.setText(error.sentence)
        self.ok.setEnabled(False)
