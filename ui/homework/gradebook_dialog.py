"""The gradebook in the window. A click on a row opens that student's work."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QDialog, QHeaderView, QPlainTextEdit, QTableView, QWidget

from sandbox.homework.gradebook import Gradebook
from sandbox.homework.sheets import table
from sandbox.notation import counted, one_line
from ui import theme
from ui.widgets.controls import button
from ui.widgets.layouts import column, row
from ui.widgets.text import describe, paragraph, plain_tip

# With each cell: its row's place in the gradebook, which sorting does not change.
PLACE = Qt.ItemDataRole.UserRole
FILE, FIRST_PAGE = 0, 4
WIDEST, LONGEST_CELL = 190, 300


class GradebookDialog(QDialog):
    # A row's place in the gradebook, and a page, or −1 for the one that was left open.
    picked = Signal(int, int)

    def __init__(self, parent: QWidget, book: Gradebook, save: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gradebook")
        self.setModal(True)
        self._pages = [mark.page - 1 for mark in book.rows[0].pages]
        self.model, self.table = _model(book, len(self._pages)), QTableView()
        self.table.setModel(self.model)
        describe(self.table, "Marks", "Click a row to open that student's work")
        self.table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(self._pick)

        complete = sum(each.met == len(each.pages) for each in book.rows)
        flagged = sum(bool(r.flags or any(page.tampering for page in r.pages)) for r in book.rows)
        unread = sum(bool(each.error) for each in book.rows)
        tally = [f"{counted(len(book.rows), 'hand-in')}: {complete:,} met every page"]
        tally += [f"{flagged:,} flagged"] * bool(flagged) + [f"{unread:,} unreadable"] * bool(
            unread
        )
        self.summary = paragraph(f"{', '.join(tally)}. Click a row to open that work.", "strong")
        lines = (one_line(f"Skipped {file}: {why}") for file, why in book.skipped.items())
        self.skipped = QPlainTextEdit("\n".join(lines), readOnly=True)
        describe(self.skipped, "Skipped files")
        self.skipped.setFixedHeight(theme.look.px(22 + 18 * min(len(book.skipped), 3)))
        self.save = button("Save the gradebook…", "For Excel, or as CSV", save, "primary")
        foot = row(1, self.save, button("Close", "Homework ▸ Show the gradebook", self.reject))
        self.setLayout(column(self.summary, (self.table, 1), self.skipped, foot, margin=16))
        self.skipped.setVisible(bool(book.skipped))
        size = QSize(theme.look.px(1200), theme.look.px(680))
        self.resize(size.boundedTo(parent.size() * 0.94))
        self._size_columns(FIRST_PAGE + len(self._pages))

    def order(self) -> list[int]:
        """The rows' places in the gradebook, as they are sorted now."""
        return [self.model.index(at, 0).data(PLACE) for at in range(self.model.rowCount())]

    def _size_columns(self, notes: int) -> None:
        header, widest = self.table.horizontalHeader(), theme.look.px(WIDEST)
        # The student is what a lecturer looks for, and a file's name can be very long.
        header.moveSection(FILE, header.count() - 1)
        self.table.resizeColumnsToContents()
        for at in range(header.count()):
            header.resizeSection(at, min(header.sectionSize(at), widest))
        spare = self.width() - 50 - header.length() + header.sectionSize(notes)
        header.resizeSection(notes, max(spare, theme.look.px(300)))
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def _pick(self, index: QModelIndex) -> None:
        if self.isVisible():
            column = index.column() - FIRST_PAGE
            page = self._pages[column] if 0 <= column < len(self._pages) else -1
            self.picked.emit(index.data(PLACE), page)


def _model(book: Gradebook, pages: int) -> QStandardItemModel:
    (titles, *lines), model, look = table(book), QStandardItemModel(), theme.look
    model.setHorizontalHeaderLabels(list(map(str, titles)))
    for place, (line, marked) in enumerate(zip(lines, book.rows, strict=True)):
        items = [QStandardItem() for _ in line]
        for item, cell in zip(items, line, strict=True):
            is_long = isinstance(cell, str) and len(cell) > LONGEST_CELL
            item.setData(
                f"{str(cell)[:LONGEST_CELL]}…" if is_long else cell, Qt.ItemDataRole.DisplayRole
            )
            item.setData(place, PLACE)
            item.setToolTip(plain_tip(cell) if isinstance(cell, str) else "")
        for item, mark in zip(items[FIRST_PAGE:], marked.pages, strict=False):
            item.setForeground(QColor(look.good if mark.is_met else look.alert))
        if marked.flags or any(page.tampering for page in marked.pages):
            items[FIRST_PAGE + pages].setForeground(QColor(look.alert))
        model.appendRow(items)
    return model
