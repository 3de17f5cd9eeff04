"""How one column of a table is read, to be seen and changed."""

from typing import Any

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from sandbox.data.dataset import Column
from sandbox.data.tables.columns import Settings
from sandbox.formats.spreadsheets import to_csv
from sandbox.notation import parse_words, significant
from ui.widgets.controls import Choice
from ui.widgets.fields import Field
from ui.widgets.popup import labelled
from ui.widgets.text import Text

KINDS = {"number": "Numbers", "words": "Words, in any letter case", "codes": "Codes: Aa is not aa"}
MOST_SHOWN = 200
MARKS = {".": "Point: 1.5", ",": "Comma: 1,5"}


class ColumnForm(QWidget):
    changed = Signal(Settings)

    def __init__(self) -> None:
        super().__init__()
        self._settings = Settings()
        self.heading = Text(role="strong", room="")
        self.kind = Choice("Holds", "Whether this column is a quantity or names categories")
        self.decimal = Choice("Decimal mark", "How this column writes one and a half")
        self.unit = Field("Unit", str.strip, "kg", "A number with another unit counts as a gap")
        self.categories = Field(
            "Categories", parse_words, "a, b", "With commas between; any other counts as a gap"
        )
        self.missing = Field(
            "Also a gap", parse_words, "−999", "Cells that mean a gap, such as -999"
        )
        self.fill = Field(
            "Fill gaps with", str.strip, "missing", "By default the training rows' median"
        )
        self.kind.picked.connect(lambda kind: self._change(kind=kind, categories=None, fill=None))
        self.decimal.picked.connect(lambda mark: self._change(decimal=mark))
        self.unit.entered.connect(lambda unit: self._change(unit=unit))
        self.categories.entered.connect(lambda words: self._change(categories=words or None))
        self.missing.entered.connect(lambda words: self._change(missing=words))
        self.fill.entered.connect(lambda fill: self._change(fill=fill or None))

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.heading, 0, 0, 1, 2)
        places = {
            self.kind: (1, 0, 1, 2),
            self.decimal: (2, 0),
            self.unit: (2, 1),
            self.categories: (3, 0, 1, 2),
            self.missing: (4, 0),
            self.fill: (4, 1),
        }
        self._boxes = {control: labelled(control.accessibleName(), control) for control in places}
        for control, place in places.items():
            grid.addWidget(self._boxes[control], *place)
        grid.setRowStretch(5, 1)

    def show_column(self, column: Column, kind: str, settings: Settings, is_input: bool) -> None:
        self._settings, fill = settings, column.fill if settings.fill is None else settings.fill
        self.heading.set_text(column.name)
        self.kind.offer(KINDS.items(), kind)
        self.decimal.offer(MARKS.items(), column.decimal, "Not shown")
        self.unit.show_text(column.unit)
        self.categories.show_text(_joined(column.categories[:MOST_SHOWN]))
        self.categories.setReadOnly(len(column.categories) > MOST_SHOWN)
        self.missing.show_text(_joined(column.missing))
        self.fill.show_text(significant(fill, 6) if isinstance(fill, float) else fill or "")
        self.fill.setPlaceholderText("" if kind == "number" else "no gaps")
        for control in (self.decimal, self.unit):
            self._boxes[control].setVisible(kind == "number")
        self._boxes[self.categories].setVisible(kind != "number")
        self._boxes[self.fill].setVisible(is_input)

    def _change(self, **changes: Any) -> None:
        self.changed.emit(structs.replace(self._settings, **changes))


def _joined(words: tuple[str, ...]) -> str:
    return ", ".join(to_csv([[word]]).strip() for word in words)
