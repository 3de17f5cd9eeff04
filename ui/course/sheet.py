"""A page's text, questions and conclusion. They shrink a little before they are scrolled."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea

from sandbox.errors import InputError
from sandbox.exercises.pages import Page
from sandbox.workspace.page_text import PageText
from ui import theme
from ui.course.question_view import QuestionView
from ui.widgets.layouts import column, holding
from ui.widgets.markdown import Prose
from ui.widgets.text import paragraph, set_role

# Of the usual size of text.
SMALLEST = 0.7
SPACING = 8
BAR = Qt.ScrollBarPolicy


class Sheet(QScrollArea):
    # The question's place, and what was given.
    answered = Signal(int, object)
    refused = Signal(InputError)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.text, self.outcome = Prose("The page"), Prose("The conclusion")
        self.questions: list[QuestionView] = []
        self.verdict = paragraph()
        self._predictions, self._others = column(spacing=SPACING), column(spacing=SPACING)
        parts = self.text, self._predictions, self.verdict, self._others, self.outcome
        self._column = column(*parts, 1, spacing=SPACING)
        self.setWidget(content := holding(self._column))
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setAccessibleName("The page")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(BAR.ScrollBarAlwaysOff)
        self._outline: object = None

    def begin(self, page: Page | None) -> None:
        for view in self.questions:
            view.hide()
            view.deleteLater()
        questions = page.questions if page else ()
        self.questions = list(map(QuestionView, questions))
        for at, view in enumerate(self.questions):
            (self._predictions if questions[at].ask == "first" else self._others).addWidget(view)
            view.hide()
            view.answered.connect(partial(self.answered.emit, at))
            if view.field:
                view.field.refused.connect(self.refused)
        for prose in (self.text, self.outcome):
            prose.show_markdown("")
        self.verdict.hide()
        self._outline = None
        self.verticalScrollBar().setValue(0)

    def show_page(self, shown: PageText) -> None:
        had_outcome = not self.outcome.isHidden() or self._outline is None
        self.text.show_markdown(shown.text)
        self.outcome.show_markdown(shown.outcome)
        self.verdict.setText(verdict := shown.verdict)
        set_role(self.verdict, "good" if shown.standing.has_result else "goal")
        self.verdict.setVisible(bool(verdict))
        for view, question in zip(self.questions, shown.questions, strict=True):
            view.show_question(question)
        # Figures change on every frame, and the size of the text must not flicker with them.
        asked = [(bool(q.text), q.given, q.is_right, bool(q.reply)) for q in shown.questions]
        outline = asked, verdict[:4], bool(shown.outcome), shown.standing.is_done
        if outline != self._outline or self._overflows():
            self._outline = outline
            self._fit()
        if shown.outcome and not had_outcome:
            QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(self.outcome, 0, 0))

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.Resize:
            self._fit()
        elif event.type() == QEvent.Type.StyleChange:
            # Later, once the style sheet has set every font.
            QTimer.singleShot(0, self, self._fit)
        return handled

    def _overflows(self) -> bool:
        for layout in (self._predictions, self._others, self._column):
            layout.invalidate()
        return self._column.totalHeightForWidth(self.width()) > self.height()

    def _fit(self) -> None:
        usual = theme.look.title
        sizes = range(usual, max(round(SMALLEST * usual), theme.Look.small) - 1, -1)
        for pixels, is_tight in [(usual, False), *((pixels, True) for pixels in sizes)]:
            for prose in (self.text, self.outcome):
                prose.set_pixels(pixels)
            for view in self.questions:
                view.set_size(pixels, is_tight)
            if fits := not self._overflows():
                break
        # A bar that is left from a moment ago would narrow the text, and so keep itself needed.
        self.setVerticalScrollBarPolicy(BAR.ScrollBarAlwaysOff if fits else BAR.ScrollBarAsNeeded)
