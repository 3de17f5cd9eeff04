"""A row for each example: its inputs, every neuron's value, its target, and right or wrong."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from sandbox.analysis.rows import Page, neuron_columns, page
from sandbox.engine.state import State
from sandbox.notation import counted, fixed, significant
from sandbox.workspace.focus import Focus
from sandbox.workspace.jobs import Request
from ui import theme
from ui.controller import Controller
from ui.panel import Live
from ui.widgets.layouts import column
from ui.widgets.text import RIGHT, Text, describe

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
# Only the rows around those in view are worked out.
PAGE_ROWS = 64


class Examples(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.state: State | None = None
        self.page: Page | None = None
        self.titles: list[str] = []
        self.hovered_row: int | None = None
        self._rows = 0

    def show(self, state: State, shown: Page) -> bool:
        """Says whether the columns or the number of rows changed."""
        data, old = state.data, self.state
        self.state, self.page = state, shown
        if old and old.data is data and old.network.layers is state.network.layers:
            return False
        count = data.y.shape[1]
        targets = [f"target {n + 1}" for n in range(count)] if count > 1 else ["target"]
        titles = [*data.input_names, *neuron_columns(state), *targets]
        titles += ["result"] * bool(data.classes)
        if (titles, len(data)) == (self.titles, self._rows):
            return False
        self.beginResetModel()
        self.titles, self._rows = titles, len(data)
        self.endResetModel()
        return True

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role != Role.DisplayRole or not self.state:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.titles[section]
        return f"{'○ ' * int(self.state.data.held_out[section])}{section + 1}"

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.DisplayRole:
            return self.cell(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role == Role.BackgroundRole and index.row() == self.hovered_row:
            return QColor(theme.look.ground)
        if role == Role.ForegroundRole and self.page and self.page.wrong[index.row()]:
            return QColor(theme.look.alert)
        return None

    def cell(self, row: int, at: int) -> str:
        assert self.state and self.page
        data, values = self.state.data, self.page.values
        if at < data.inputs:
            return significant(data.x[row, at], 4)
        at -= data.inputs
        if at < values.shape[1]:
            on_page = 0 <= row - self.page.first < len(values)
            return fixed(values[row - self.page.first, at], 4) if on_page else "…"
        at -= values.shape[1]
        if at == data.y.shape[1]:
            return "✗ wrong" if self.page.wrong[row] else "✓ right"
        return data.classes[data.labels[row]] if data.classes else significant(data.y[row, at], 4)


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
        view.horizontalHeader().setSectionsClickable(False)
        describe(view, "Table of examples", "Click a row to send it through the network")
        view.verticalScrollBar().valueChanged.connect(controller.redraw)
        view.pressed.connect(self._send_through)
        view.selectionModel().currentRowChanged.connect(self._send_through)
        view.entered.connect(lambda index: controller.refocus(hovered_row=index.row()))
        controller.refocused.connect(self._follow)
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
        if index.isValid() and not self._is_following:
            self.controller.refocus(row=index.row(), edge_mode="Values")

    def _follow(self) -> None:
        focus, view = self.controller.focus, self.view
        self.model.hovered_row = focus.hovered_row
        self._is_following = True
        if focus.row is None:
            view.clearSelection()
        elif not view.selectionModel().isRowSelected(focus.row):
            view.selectRow(focus.row)
        self._is_following = False
        view.viewport().update()
