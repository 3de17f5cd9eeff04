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
from sandbox.data.tables.matching import pasted_rows
from sandbox.engine.state import State
from sandbox.notation import counted
from sandbox.workspace import data_edits
from sandbox.workspace.focus import Focus
from sandbox.workspace.jobs import Request
from ui import theme
from ui.controller import Controller
from ui.examples_model import Examples
from ui.panel import Live
from ui.widgets.layouts import column
from ui.widgets.text import Text, describe

# Only the rows around those in view are worked out.
PAGE_ROWS = 64


class TablePanel(Live):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view = view = QTableView()
        self.model = Examples(view)
        view.setModel(self.model)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setMouseTracking(True)
        view.setCornerButtonEnabled(False)
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.horizontalHeader().setHighlightSections(False)
        view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        view.horizontalHeader().setSectionsClickable(False)
        describe(
            view,
            "Table of examples",
            "Click a row to send it through. Double-click a cell to type.",
        )
        view.verticalScrollBar().valueChanged.connect(controller.redraw)
        view.pressed.connect(self._send_through)
        view.selectionModel().currentRowChanged.connect(self._send_through)
        view.entered.connect(lambda index: controller.refocus(hovered_row=index.row()))
        controller.refocused.connect(self._follow)
        self.model.typed.connect(self._type)
        edit = QAbstractItemView.EditTrigger
        view.setEditTriggers(edit.DoubleClicked | edit.EditKeyPressed | edit.AnyKeyPressed)
        view.installEventFilter(self)
        self._is_following = False
        self.tally = Text(role="quiet", room="")
        self.setLayout(column((view, 1), self.tally, spacing=4))

    def request(self, state: State, focus: Focus) -> Request:
        top = max(self.view.rowAt(0), 0) // PAGE_ROWS * PAGE_ROWS
        return Request(page, (top if top < len(state.data) else 0, 2 * PAGE_ROWS))

    def present(self, shown: Page, state: State) -> None:
        if self.model.show(state, shown):
            self._follow()
            self.controller.redraw()
        self._fit_cells()
        self.view.viewport().update()
        self.view.verticalHeader().viewport().update()
        data = state.data
        parts = {"right": data.training_rows, "held out (○)": data.held_out_rows}
        tallies = [
            f"{len(rows) - shown.wrong[rows].sum():,} of {len(rows):,} {part}"
            for part, rows in parts.items()
            if len(rows) and data.classes
        ]
        self.tally.set_text(" · ".join(tallies) or counted(len(data), "row"))

    def paste(self, text: str) -> bool:
        """Add rows, if the text has a cell for each input and target, and no other header."""
        data = self.controller.state.data
        rows = pasted_rows(text, data)
        if rows:
            self.controller.edit("paste rows", partial(data_edits.paste_rows, rows=rows))
        return bool(rows)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """In the table, digits are for typing, and Delete is for the row."""
        if not isinstance(event, QKeyEvent):
            return False
        is_delete = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if event.type() == QEvent.Type.ShortcutOverride and (is_delete or event.text().isdigit()):
            event.accept()
        row = self.controller.focus.row
        if event.type() == QEvent.Type.KeyPress and is_delete and row is not None:
            self.controller.edit("delete a row", partial(data_edits.remove_points, rows=[row]))
        return is_delete

    def _type(self, row: int, column: int, text: str) -> None:
        self.controller.edit(
            "type a cell", partial(data_edits.type_cell, row=row, column=column, text=text)
        )

    def resizeEvent(self, _event: Any) -> None:
        self._fit_cells()

    def leaveEvent(self, _event: Any) -> None:
        self.controller.refocus(hovered_row=None)

    def _fit_cells(self) -> None:
        px, view = theme.look.px, self.view
        share = view.viewport().width() // max(len(self.model.titles), 1)
        sizes = {view.horizontalHeader(): max(px(66), share), view.verticalHeader(): px(24)}
        for header, size in sizes.items():
            if header.defaultSectionSize() != size:
                header.setDefaultSectionSize(size)

    def _send_through(self, index: QModelIndex) -> None:
        if 0 <= index.row() < len(self.controller.state.data) and not self._is_following:
            self.controller.refocus(row=index.row(), edge_mode="Values")

    def _follow(self) -> None:
        focus, view = self.controller.focus, self.view
        self.model.hovered_row = focus.hovered_row
        self._is_following = True
        is_adding = view.currentIndex().row() == len(self.controller.state.data) and view.hasFocus()
        if focus.row is None and not is_adding:
            view.selectionModel().clear()
        elif focus.row is not None and not is_adding and view.currentIndex().row() != focus.row:
            view.selectRow(focus.row)
        self._is_following = False
        view.viewport().update()
