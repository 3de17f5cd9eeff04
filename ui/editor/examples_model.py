"""The examples and every neuron's value on them, as a table model."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QTableView

from sandbox.analysis.rows import Page, neuron_columns
from sandbox.data.dataset import Dataset
from sandbox.engine.state import State
from sandbox.notation import fixed, number_text, significant
from ui import theme
from ui.plots.glyphs import glyph_of, ink_image
from ui.widgets.text import RIGHT, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class Examples(QAbstractTableModel):
    """Inputs and targets can be typed over, and the blank last row adds an example."""

    typed = Signal(int, int, str)

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.state: State | None = None
        self.page: Page | None = None
        self.titles: list[str] = []
        self.hovered_row: int | None = None
        self._rows = self._inputs = 0

    def show(self, state: State, shown: Page) -> bool:
        """Says whether the columns or the number of rows changed."""
        data, old = state.data, self.state
        if old and old.data is data and old.network.layers is state.network.layers:
            self.state, self.page = state, shown
            return False
        titles = [*_input_titles(data), *neuron_columns(state)]
        titles += [*data.named_targets, *(["result"] if data.classes else [])]
        rows, change = len(data) + 1, len(data) + 1 - self._rows
        # Rows come and go without a reset, which would lose the place and what is being typed.
        begin, end = self.beginResetModel, self.endResetModel
        if titles == self.titles and change > 0:
            begin, end = (
                partial(self.beginInsertRows, ROOT, self._rows, rows - 1),
                self.endInsertRows,
            )
        elif titles == self.titles and change < 0:
            begin, end = (
                partial(self.beginRemoveRows, ROOT, rows, self._rows - 1),
                self.endRemoveRows,
            )
        if is_reshaped := titles != self.titles or change != 0:
            begin()
        self.state, self.page, self.titles, self._rows = state, shown, titles, rows
        self._inputs = len(_input_titles(data))
        if is_reshaped:
            end()
        return is_reshaped

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._own_column(index.column()) is None:
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, _role: int = 0) -> bool:
        # Leaving a cell as it was must not round it to what it shows.
        if value.strip() and value != self.data(index, Role.EditRole):
            self.typed.emit(index.row(), self._own_column(index.column()), value)
        return True

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role == Role.ToolTipRole and orientation == Qt.Orientation.Horizontal:
            return plain_tip(self.titles[section], about=self._kind_of(section))
        if role != Role.DisplayRole or not self.state:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.titles[section]
        if section == len(self.state.data):
            return "+"
        return f"○ {section + 1}" if self.state.data.held_out[section] else str(section + 1)

    def data(self, index: Index, role: int = 0) -> Any:
        row = index.row()
        if role == Role.TextAlignmentRole:
            return RIGHT
        if row + 1 == self._rows:
            return "" if role in (Role.DisplayRole, Role.EditRole) else None
        if role == Role.DecorationRole and index.column() == 0 and self.state:
            return _thumbnail(self.state.data, row)
        if role in (Role.DisplayRole, Role.EditRole):
            return self._cell(row, index.column(), number_text if role == Role.EditRole else _short)
        if role == Role.BackgroundRole and row == self.hovered_row:
            return QColor(theme.look.ground)
        if role == Role.ForegroundRole and self.page and self.page.is_wrong(row):
            return QColor(theme.look.alert)
        return None

    def _kind_of(self, at: int) -> str:
        """In the glossary's terms."""
        assert self.state
        network, data = self.state.network, self.state.data
        counts = {"input": self._inputs, "hidden value": sum(network.widths[1:-1])}
        counts |= {"output": len(network.outputs), "target": data.y.shape[1], "wrong": 1}
        return next(
            kind for kind, end in zip(counts, accumulate(counts.values()), strict=True) if at < end
        )

    def _own_column(self, at: int) -> int | None:
        """Its place among the data's own columns, if it is one of them."""
        assert self.state and self.page
        data = self.state.data
        if at < self._inputs:
            return at if _has_columns(data) else None
        target = at - self._inputs - self.page.values.shape[1]
        return len(data.spans) + target if 0 <= target < data.y.shape[1] else None

    def _cell(self, row: int, at: int, write: Callable[[float], str]) -> str:
        assert self.state and self.page
        data, values = self.state.data, self.page.values
        if (own := self._own_column(at)) is not None:
            cell = data.cell(row, own)
            return cell if isinstance(cell, str) else write(cell)
        if at < self._inputs or not 0 <= row - self.page.first < len(values):
            return ""
        if (neuron := at - self._inputs) < values.shape[1]:
            return fixed(values[row - self.page.first, neuron], 4)
        return "✗ wrong" if self.page.is_wrong(row) else "✓ right"


def _has_columns(data: Dataset) -> bool:
    return data.kind is None or data.kind.has_columns


def _input_titles(data: Dataset) -> list[str]:
    return [column.name for column in data.named_columns] if _has_columns(data) else ["picture"]


def _thumbnail(data: Dataset, row: int) -> QImage | None:
    if _has_columns(data) or isinstance(glyph := glyph_of(data, data.x[row]), str):
        return None
    return ink_image(glyph, theme.look.ink).scaledToHeight(
        theme.look.room(19), Qt.TransformationMode.SmoothTransformation
    )


def _short(value: float) -> str:
    return significant(value, 4)
