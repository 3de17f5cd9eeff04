"""A row for each example: its inputs, every neuron's value, its target, and right or wrong."""

from functools import partial
from typing import Any

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    Qt,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from sandbox.analysis.rows import Page, page
from sandbox.data.dataset import Dataset
from sandbox.editing.data import remove_points, type_cell
from sandbox.engine.state import State
from sandbox.notation import counted
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.editor.examples_model import Examples
from ui.panels.panel import Panel
from ui.widgets.text import RIGHT, Text, describe

# Only the rows around those in view are worked out.
PAGE_ROWS = 64
MEASURED_ROWS, CELL_PADDING = 30, 11
# With more in view, a pixel left over for each adds up to part of another row.
MANY_ROWS = 5


class TablePanel(Panel):
    key, label, tip, order = "table", "Table", "Every example, with every neuron's value", 8
    least, figure_size = (385, 168), (640, 300)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table = table = QTableView()
        self.model = Examples(table)
        table.setModel(self.model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.horizontalScrollBar().valueChanged.connect(self._fit_cells)
        table.viewport().installEventFilter(self)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setMinimumSectionSize(1)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setMouseTracking(True)
        table.setCornerButtonEnabled(False)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        table.horizontalHeader().setSectionsClickable(False)
        describe(
            table,
            "Table of examples",
            "Click a row to send it through. Double-click a cell to type.",
        )
        table.verticalScrollBar().valueChanged.connect(controller.redraw)
        table.pressed.connect(self._send_through)
        table.selectionModel().currentRowChanged.connect(self._send_through)
        table.entered.connect(lambda index: controller.set_view(hovered_row=index.row()))
        controller.view_changed.connect(self._follow)
        self.model.typed.connect(self._type)
        edit = QAbstractItemView.EditTrigger
        table.setEditTriggers(edit.DoubleClicked | edit.EditKeyPressed | edit.AnyKeyPressed)
        table.installEventFilter(self)
        self._is_following = False
        self.tally = Text(role="quiet", align=RIGHT, room="")
        self._widths: dict[int, int] = {}
        self._widths_for: object = None
        self.header.addWidget(self.tally, 1)
        self.body.addWidget(table, 1)

    @staticmethod
    def suits(data: Dataset) -> bool:
        return not data.reconstructs

    def request(self, state: State, view: ViewState) -> Request:
        top = max(self.table.rowAt(0), 0) // PAGE_ROWS * PAGE_ROWS
        return Request(page, (top if top < len(state.data) else 0, 2 * PAGE_ROWS))

    def present(self, shown: Page, state: State) -> None:
        if self.model.show(state, shown):
            self._follow()
            self.controller.redraw()
        self._fit_cells()
        self.table.viewport().update()
        self.table.verticalHeader().viewport().update()
        parts = zip(("right", "held out (○)"), shown.tallies, strict=False)
        tallies = [f"{right:,} of {count:,} {part}" for part, (right, count) in parts if count]
        self.tally.set_text(
            " · ".join(tallies) or counted(len(state.data), "row"), *tallies[:1], ""
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the table, digits are for typing, and Delete is for the row."""
        if event.type() == QEvent.Type.Resize and watched is self.table.viewport():
            self._fit_cells()
        if not isinstance(event, QKeyEvent):
            return False
        is_delete = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if event.type() == QEvent.Type.ShortcutOverride and (is_delete or event.text().isdigit()):
            event.accept()
        row = self.controller.view.row
        if event.type() == QEvent.Type.KeyPress and is_delete and row is not None:
            self.controller.edit("delete a row", partial(remove_points, rows=[row]))
        return is_delete

    def _type(self, row: int, column: int, text: str) -> None:
        self.controller.edit("type a cell", partial(type_cell, row=row, column=column, text=text))

    def leaveEvent(self, _event: Any) -> None:
        self.controller.set_view(hovered_row=None)

    def _fit_cells(self) -> None:
        """Whole rows and whole columns fill the view, so that none is cut in half."""
        table, room = self.table, self.table.viewport().size()
        rows = max(1, room.height() // theme.look.room(21))
        heights = [
            min(room.height() // max(min(rows, self.model.rowCount()), 1), theme.look.px(30)) or 1
        ]
        if MANY_ROWS < rows < self.model.rowCount():
            heights += range(heights[0] - 1, heights[0] + 4)
        height = min(heights, key=lambda height: room.height() % height)
        if table.verticalHeader().defaultSectionSize() != height:
            table.verticalHeader().setDefaultSectionSize(height)
        widths: dict[int, int] = {}
        for at in range(table.horizontalScrollBar().value(), self.model.columnCount()):
            if sum(widths.values()) + (width := self._least_width(at)) > room.width() and widths:
                break
            widths[at] = width
        spare = room.width() - sum(widths.values())
        for index, (at, width) in enumerate(widths.items()):
            table.setColumnWidth(at, width + (spare + index) // len(widths))

    def _least_width(self, at: int) -> int:
        model, top = self.model, max(self.table.rowAt(0), 0)
        if (
            widths_for := (model.titles, model.state and model.state.data, top, theme.look)
        ) != self._widths_for:
            self._widths, self._widths_for = {}, widths_for
        if at not in self._widths or not self.controller.workspace.runs:
            rows = range(top, min(top + MEASURED_ROWS, model.rowCount()))
            texts = [model.titles[at], *(model.index(row, at).data() for row in rows)]
            widest = max(map(self.table.fontMetrics().horizontalAdvance, texts))
            self._widths[at] = max(self._widths.get(at, 0), widest + CELL_PADDING)
        return self._widths[at]

    def _send_through(self, index: QModelIndex) -> None:
        if 0 <= index.row() < len(self.controller.state.data) and not self._is_following:
            self.controller.set_view(row=index.row(), edge_mode="values")

    def _follow(self) -> None:
        view, table = self.controller.view, self.table
        self.model.hovered_row = view.hovered_row
        self._is_following = True
        is_adding = (
            table.currentIndex().row() == len(self.controller.state.data) and table.hasFocus()
        )
        row = view.marked_row(self.controller.state) if view.walk else view.row
        if row is None and not is_adding:
            table.selectionModel().clear()
        elif row is not None and not is_adding and table.currentIndex().row() != row:
            table.selectRow(row)
        self._is_following = False
        table.viewport().update()
