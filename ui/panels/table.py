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
from sandbox.editing.data import remove_points, type_cell
from sandbox.engine.state import State
from sandbox.notation import counted
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.editor.examples_model import Examples
from ui.panels.panel import Live
from ui.widgets.layouts import column
from ui.widgets.text import Text, describe

# Only the rows around those in view are worked out.
PAGE_ROWS = 64


class TablePanel(Live):
    key, label, tip, order = "table", "Table", "Every example, with every neuron's value", 2

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table = table = QTableView()
        self.model = Examples(table)
        table.setModel(self.model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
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
        self.tally = Text(role="quiet", room="")
        self.setLayout(column((table, 1), self.tally, spacing=4))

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
        data = state.data
        parts = {"right": data.training_rows, "held out (○)": data.held_out_rows}
        tallies = [
            f"{len(rows) - shown.wrong[rows].sum():,} of {len(rows):,} {part}"
            for part, rows in parts.items()
            if len(rows) and data.classes
        ]
        self.tally.set_text(" · ".join(tallies) or counted(len(data), "row"))

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """In the table, digits are for typing, and Delete is for the row."""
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

    def resizeEvent(self, _event: Any) -> None:
        self._fit_cells()

    def leaveEvent(self, _event: Any) -> None:
        self.controller.set_view(hovered_row=None)

    def _fit_cells(self) -> None:
        px, table = theme.look.px, self.table
        share = table.viewport().width() // max(len(self.model.titles), 1)
        sizes = {table.horizontalHeader(): max(px(66), share), table.verticalHeader(): px(24)}
        for header, size in sizes.items():
            if header.defaultSectionSize() != size:
                header.setDefaultSectionSize(size)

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
        if view.row is None and not is_adding:
            table.selectionModel().clear()
        elif view.row is not None and not is_adding and table.currentIndex().row() != view.row:
            table.selectRow(view.row)
        self._is_following = False
        table.viewport().update()
