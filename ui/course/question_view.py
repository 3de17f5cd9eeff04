"""One question on a page: its choices or its field, and the reply."""

from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QSizePolicy, QWidget

from sandbox.exercises.pages import LONGEST_TEXT, Question
from sandbox.exercises.questions import typed_number
from sandbox.workspace.page_text import QuestionText
from ui import theme
from ui.widgets.fields import Field
from ui.widgets.layouts import column
from ui.widgets.markdown import Prose
from ui.widgets.text import WRAP, describe, set_role

CENTRED = Qt.AlignmentFlag.AlignCenter.value | WRAP
PADDING = 5


class ChoiceButton(QAbstractButton):
    """Unlike a push button's, its text wraps."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.words, self.pixels, self.is_chosen = text, theme.look.title, False
        # None while that is not told.
        self.is_right: bool | None = None
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    @property
    def shown_text(self) -> str:
        return {True: "✓ ", False: "✗ ", None: ""}[self.is_right] + self.words

    def heightForWidth(self, width: int) -> int:
        """With room for a mark, so that choosing moves nothing."""
        metrics, room = QFontMetrics(theme.font(self.pixels)), QRect(0, 0, width - 2 * PADDING, 0)
        return metrics.boundingRect(room, WRAP, f"✓ {self.words}").height() + 2 * PADDING

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, _event: QPaintEvent) -> None:
        look = theme.look
        plain = look.accent if self.is_chosen else look.ink
        colour = {True: look.good, False: look.alert, None: plain}[self.is_right]
        is_marked = self.is_chosen or self.is_right
        edge = look.accent if self.hasFocus() else look.quiet if self.underMouse() else look.border
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colour), 1.6) if is_marked else QPen(QColor(edge)))
            painter.setBrush(theme.tint(colour, 0.12 if self.is_chosen else 0))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
            painter.setPen(QColor(colour))
            painter.setFont(theme.font(self.pixels))
            painter.drawText(
                self.rect().adjusted(PADDING, 0, -PADDING, 0), CENTRED, self.shown_text
            )


class QuestionView(QWidget):
    # A choice's place, or text.
    answered = Signal(object)

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.shown: QuestionText | None = None
        self.text, self.reply = Prose("The question"), Prose("The reply")
        texts = (choice.text for choice in question.choices if question.kind == "choice")
        self.choices = list(map(ChoiceButton, texts))
        for at, choice in enumerate(self.choices):
            choice.clicked.connect(partial(self._choose, at))
        self.field: Field | None = None
        self.words: QPlainTextEdit | None = None
        if question.kind == "words":
            self.words = QPlainTextEdit(tabChangesFocus=True, placeholderText="Your answer")
            self.words.setFixedHeight(theme.look.px(76))
            self.words.textChanged.connect(self._type)
            describe(self.words, "Your answer", "A few words for the lecturer to read")
        elif question.kind != "choice":
            self.field = Field("Your answer", _as_number, "0.0000", "Type a number, then Enter")
            self.field.setPlaceholderText("A number, then Enter")
            self.field.setMaxLength(100)
            self.field.entered.connect(self.answered)
        entries = filter(None, [*self.choices, self.field, self.words])
        self._column = column(self.text, *entries, self.reply, spacing=4)
        self.setLayout(self._column)

    def show_question(self, shown: QuestionText) -> None:
        before, self.shown = self.shown, shown
        self.setVisible(bool(shown.text))
        self.text.show_markdown(_in_bold(shown.text))
        self.reply.show_markdown(shown.reply)
        for at, (button, choice) in enumerate(
            zip(self.choices, shown.question.choices, strict=False)
        ):
            button.is_chosen = shown.given == at
            is_told = shown.is_right is not None and (
                button.is_chosen or (choice.right and shown.is_settled)
            )
            button.is_right = choice.right if is_told else None
            button.update()
        typed = shown.given if isinstance(shown.given, str) else ""
        if self.field:
            self.field.show_text(typed)
            set_role(self.field, {True: "right", False: "wrong", None: ""}[shown.is_right])
            if before and shown.is_right is False and shown.given != before.given:
                # Ready for the next try.
                self.field.setFocus()
                self.field.selectAll()
        if self.words and not self.words.hasFocus() and self.words.toPlainText() != typed:
            self.words.setPlainText(typed)

    def set_size(self, pixels: int, is_tight: bool) -> None:
        """Where room is tight, a settled question loses the choices that play no part."""
        self.text.set_pixels(pixels)
        self.reply.set_pixels(pixels)
        is_short = is_tight and self.shown is not None and self.shown.is_settled
        for button in self.choices:
            button.pixels = pixels
            button.setHidden(is_short and button.is_right is None)
            button.updateGeometry()
        # Qt keeps the height that it last found for this widget, whatever has changed inside.
        self._column.invalidate()
        self.updateGeometry()

    def _choose(self, at: int) -> None:
        if not (self.shown and self.shown.is_settled and self.shown.question.ask == "first"):
            self.answered.emit(at)

    def _type(self) -> None:
        assert self.words
        if self.words.hasFocus():
            self.answered.emit(self.words.toPlainText()[:LONGEST_TEXT])


def _as_number(text: str) -> str:
    """Kept as it was typed. Nothing takes the answer back."""
    if text.strip():
        typed_number(text)
    return text


def _in_bold(markdown: str) -> str:
    """Unless it has a shape of its own."""
    is_plain = markdown.strip() and not {"*", "\n"} & set(markdown.strip())
    return f"**{markdown.strip()}**" if is_plain else markdown
