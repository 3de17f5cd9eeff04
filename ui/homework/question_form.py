"""A page's questions, each with its right answer and its replies."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QWidget

from sandbox import limits
from sandbox.errors import InputError, at
from sandbox.exercises import pages
from sandbox.exercises.measures import COUNT, MEASURES, SHARE
from sandbox.exercises.pages import MOST_CHOICES, MOST_QUESTIONS, Question
from sandbox.exercises.questions import lacks_key, require_sound, typed_number
from sandbox.notation import number_text
from ui.widgets.controls import Choice, button, small_button
from ui.widgets.fields import line_edit
from ui.widgets.layouts import column, holding, row
from ui.widgets.popup import labelled
from ui.widgets.text import describe

KINDS = {
    "choice": "A choice",
    "number": "A number",
    "figure": "A figure of their network",
    "words": "A few words",
}
FIGURES = (
    *("loss", "held_out_loss", "accuracy", "held_out_accuracy", "steps", "parameters"),
    *("hidden_neurons", "dead_neurons", "gradient_ratio", "learning_rate"),
)
TIMES = {"now": "Ask at once", "first": "Ask as a prediction", "after": "Ask after the goal"}


class ChoiceRow(QWidget):
    def __init__(self, choice: pages.Choice) -> None:
        super().__init__()
        self.right, self.text = QCheckBox("Right"), line_edit("A choice", choice.text)
        self.reply = line_edit("The reply to it", choice.reply)
        self.right.setChecked(choice.right)
        self.setLayout(row(self.right, (self.text, 1), (self.reply, 1)))

    def read(self) -> pages.Choice:
        return pages.Choice(self.text.text().strip(), self.reply.text(), self.right.isChecked())


class QuestionForm(QFrame):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.setObjectName("popup")
        self._given_text, self.text = question.text, line_edit("The question", question.text)
        self.kind, self.ask = Choice("Kind of answer"), Choice("When it is asked")
        self.kind.offer(KINDS.items(), question.kind)
        self.ask.offer(TIMES.items(), question.ask)
        self.marked = QCheckBox("Keep the answer secret")
        self.marked.setChecked(question.marked)
        describe(self.marked, "Secret", "It stays out of the handout, so the student gets no reply")
        self.remove = small_button("×", "Remove this question", self.hide)

        self.choices: list[ChoiceRow] = []
        self._choices = holding(choices := column(spacing=4))
        self._choice_rows = choices
        for choice in question.choices or [pages.Choice("")]:
            self._add_choice(choice)
        self._add_choice(pages.Choice(""))
        number = "" if question.number is None else number_text(question.number)
        self.number, self.figure = line_edit("Such as 0.25", number), Choice("Figure")
        offered = dict.fromkeys([*FIGURES, question.figure or "loss"])
        figures = ((name, MEASURES[name].label.capitalize()) for name in offered)
        self.figure.offer(figures, question.figure or "loss")
        is_share = question.figure and MEASURES[question.figure].unit is SHARE
        tolerance = (
            f"{100 * question.tolerance:.10g}%" if is_share else number_text(question.tolerance)
        )
        self.tolerance = line_edit("Such as 0.01, or 1% of accuracy", tolerance)
        self.reply = line_edit("The reply to a right answer", question.reply)
        self.otherwise = line_edit("The reply to a wrong one", question.otherwise)
        self._number = labelled("Right answer", self.number)
        self._figure = labelled("Right answer", self.figure)
        keys = (self._number, 1), (self._figure, 1), (labelled("Give or take", self.tolerance), 1)
        self._numeric = holding(column(row(*keys), row(self.reply, self.otherwise), spacing=4))
        top, options = row((self.text, 1), self.remove), row(self.kind, self.ask, self.marked, 1)
        self.setLayout(column(top, options, self._choices, self._numeric, margin=8))
        self.kind.picked.connect(self._arrange)
        self.marked.toggled.connect(self._arrange)
        self._arrange()

    def read(self) -> Question:
        kind, ask, marked = self.kind.value, self.ask.value, self.marked.isChecked()
        text = (
            self.text.text() if self.text.isModified() or not self._given_text else self._given_text
        )
        if not text.strip():
            raise InputError("it has no text")
        if kind == "words":
            return Question(text, kind, ask=ask)
        if kind == "choice":
            choices = tuple(each for each in map(ChoiceRow.read, self.choices) if each.text)
            if len(choices) < 2:
                raise InputError("it needs two choices or more")
            question = Question(text, kind, choices, marked=marked, ask=ask)
        else:
            question = self._read_numeric(text)
        if marked and lacks_key(question):
            raise InputError("tick its right choice")
        require_sound(question)
        return question

    def _read_numeric(self, text: str) -> Question:
        kind, figure = self.kind.value, self.figure.value if self.kind.value == "figure" else None
        with at("its right answer"):
            number = None if figure else typed_number(self.number.text())
        with at("give or take"):
            tolerance = abs(typed_number(self.tolerance.text() or "0"))
        if figure and MEASURES[figure].unit is not COUNT and not tolerance:
            raise InputError("nobody can type that figure exactly; fill in “Give or take”")
        replies = self.reply.text(), self.otherwise.text()
        when = self.marked.isChecked(), self.ask.value
        return Question(text, kind, (), number, figure, tolerance, *replies, *when)

    def _add_choice(self, choice: pages.Choice) -> None:
        """There is always an empty row, to add another in."""
        if len(self.choices) < MOST_CHOICES:
            self.choices.append(added := ChoiceRow(choice))
            self._choice_rows.addWidget(added)
            added.text.textEdited.connect(lambda: self._grow(added))

    def _grow(self, edited: ChoiceRow) -> None:
        if edited is self.choices[-1]:
            self._add_choice(pages.Choice(""))
            self._arrange()

    def _arrange(self) -> None:
        kind, has_replies = self.kind.value, not self.marked.isChecked()
        self._choices.setVisible(kind == "choice")
        self._numeric.setVisible(kind in ("number", "figure"))
        self._number.setVisible(kind == "number")
        self._figure.setVisible(kind == "figure")
        self.marked.setVisible(kind != "words")
        for reply in (self.reply, self.otherwise, *(each.reply for each in self.choices)):
            reply.setVisible(has_replies)


class QuestionsForm(QScrollArea):
    def __init__(self, questions: tuple[Question, ...]) -> None:
        super().__init__(widgetResizable=True)
        self.forms: list[QuestionForm] = []
        self._forms = column()
        self.add = button("Add a question", "A choice, a number or a few words", self._add_new)
        self.setWidget(holding(column(self._forms, row(self.add, 1), 1)))
        for question in questions:
            self._add(question)

    def read(self) -> tuple[Question, ...]:
        questions = []
        for number, form in enumerate((f for f in self.forms if not f.isHidden()), start=1):
            with at(f"question {number}"):
                questions.append(form.read())
        limits.require(len(questions), MOST_QUESTIONS, "questions")
        return tuple(questions)

    def _add_new(self) -> None:
        self._add(Question("", marked=True))
        self.forms[-1].text.setFocus()
        QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(self.add))

    def _add(self, question: Question) -> None:
        self.forms.append(QuestionForm(question))
        self._forms.addWidget(self.forms[-1])
        self.forms[-1].show()
