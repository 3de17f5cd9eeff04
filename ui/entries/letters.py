"""Type the beginning of a word, and see which letter the network expects, and what it invents."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLineEdit, QWidget

from sandbox.analysis.answers import Answer, text_answer
from sandbox.analysis.snapshot import Example
from sandbox.data.kinds import END, Letters
from sandbox.data.letters import typed_example
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.entries.entry import Entry
from ui.plots.chances import ChanceBars
from ui.plots.glyphs import glyph_of
from ui.widgets.controls import IconButton, Slider
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text, describe

HOTTEST, LONGEST_BEGINNING = 2.0, 40


class Samples(QWidget):
    """Whole items in columns, as many as fit."""

    def __init__(self) -> None:
        super().__init__()
        self.items: tuple[str, ...] = ()
        self.setAccessibleName("Samples")

    def paintEvent(self, _event: QEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        look = theme.look
        painter.setFont(theme.font(look.working if self.height() > look.px(130) else look.text))
        painter.setPen(QColor(look.ink))
        metrics = painter.fontMetrics()
        across = max(1, self.width() // metrics.horizontalAdvance("n" * 12))
        pitch = self.width() / across
        for at, item in enumerate(self.items[: across * (self.height() // metrics.height())]):
            place = QPointF(at % across * pitch, at // across * metrics.height() + metrics.ascent())
            painter.drawText(
                place, metrics.elidedText(item, Qt.TextElideMode.ElideRight, round(pitch) - 8)
            )


class LetterEntry(Entry):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.field = QLineEdit(placeholderText="Type a beginning", maxLength=LONGEST_BEGINNING)
        describe(self.field, "Beginning", "The letters so far. Enter gives the keys back.")
        self.field.textEdited.connect(self._type)
        self.field.returnPressed.connect(self.field.clearFocus)
        self.next, self.bars, self.samples = Text(role="quiet", room=""), ChanceBars(), Samples()
        self.warmth = Text(role="quiet", room="Temperature 0.0")
        self.temperature = Slider("Temperature")
        self.temperature.picked.connect(lambda share: self._warm(share * HOTTEST))
        self.temperature.nudged.connect(
            lambda by: self._warm(controller.view.temperature + by / 10)
        )
        self.again = IconButton("dice", "Other samples")
        self.again.clicked.connect(
            lambda: controller.set_view(sample_seed=controller.view.sample_seed + 1)
        )
        self.controls = [self.field, self.temperature, self.again]
        heat = holding(row(self.warmth, (self.temperature, 1), self.again, spacing=4))
        self.setLayout(
            column(self.field, self.next, (self.bars, 1), heat, (self.samples, 1), spacing=3)
        )
        controller.view_changed.connect(self._follow)
        self._follow()

    def request(self, state: State, view: ViewState) -> Request:
        arguments = self._beginning(), view.sample_seed, view.temperature
        return Request(text_answer, (view.marked(state), *arguments))

    def present(self, answer: Answer, state: State) -> None:
        after = f"After {glyph_of(state.data, answer.x)}"
        wordings = f"{after} comes ({END} is the start, or the end):", f"{after} comes:"
        self.next.set_text(*([answer.problem] if answer.problem else wordings))
        self.bars.show_chances(state.data, None if answer.problem else answer.chances)
        self.samples.items = answer.samples
        self.samples.update()

    def _beginning(self) -> str:
        state, view = self.controller.state, self.controller.view
        if (row := view.marked_row(state)) is None:
            return view.beginning
        return str(glyph_of(state.data, state.data.x[row])).lstrip(END)

    def _follow(self) -> None:
        view = self.controller.view
        self.temperature.show_value(view.temperature / HOTTEST)
        self.warmth.set_text(f"Temperature {view.temperature:.1f}")
        if (
            isinstance(self.controller.state.data.kind, Letters)
            and self.field.text() != self._beginning()
        ):
            self.field.setText(self._beginning())

    def _type(self, text: str) -> None:
        data, view = self.controller.state.data, self.controller.view
        try:
            spot: Example | None = typed_example(data, text)
        except InputError:
            # The answer says which letter it does not know.
            spot = view.example(self.controller.state)
        self.controller.set_view(row=None, spot=spot, beginning=text)

    def _warm(self, temperature: float) -> None:
        self.controller.set_view(temperature=round(min(max(temperature, 0), HOTTEST), 1))
