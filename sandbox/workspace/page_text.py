"""What the open page says, with the live figures in it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from msgspec import structs

from sandbox.analysis.snapshot import Snapshot
from sandbox.exercises.figures import fill
from sandbox.exercises.goals import holds
from sandbox.exercises.marking import Standing
from sandbox.exercises.pages import Exercise, Question
from sandbox.exercises.questions import Judgement, lacks_key, right_answer
from sandbox.notation import as_markdown_text
from sandbox.workspace.document import Document
from sandbox.workspace.progress import Progress, progress_of

UNEXPECTED = "Your network has taken another way than this page is about. Start it again with ↺."


class QuestionText(NamedTuple):
    question: Question
    # Empty while it is not asked.
    text: str
    given: int | str | None
    # None until that may be told, or if it cannot be.
    is_right: bool | None
    reply: str

    @property
    def is_settled(self) -> bool:
        """A prediction cannot be changed once the result is in."""
        return bool(self.is_right or (self.is_right is False and self.question.ask == "first"))


class PageText(NamedTuple):
    document: Document
    text: str
    questions: list[QuestionText]
    # The remarks that apply, and the conclusion or the hint.
    outcome: str
    standing: Standing
    progress: Progress

    @property
    def verdict(self) -> str:
        standing = self.standing
        if not standing.goal or standing.is_goal_met:
            return "✓ Goal met" * bool(standing.goal and standing.has_result)
        # The goal would often give the prediction away.
        if any(each.question.ask == "first" and each.given is None for each in self.questions):
            return "Predict first."
        lines = (f"✓ {each.sentence}" if each.is_met else each.text for each in standing.goal)
        return "Goal: " + "\n".join(f"{line}." for line in lines)


def read_page(
    snapshot: Snapshot, own: Document, with_hint: bool, key: Exercise | None = None
) -> PageText:
    """`snapshot` may be some steps ahead of the document.

    A lecturer who looks at a hand-in has the `key`: the same exercise, with its right answers.
    """
    assert own.exercise
    document = replace(own, exercise=structs.replace(key, page=own.exercise.page)) if key else own
    assert document.exercise
    page = document.exercise.current
    standing = document.standing(document.exercise, document.exercise.page, snapshot)
    activity = document.whole_activity
    filled = partial(fill, snapshot=snapshot, activity=activity)

    outcome = [each.text for each in page.remarks if holds(snapshot, each.when, activity)]
    if standing.is_goal_met and not standing.has_result:
        outcome = outcome or [UNEXPECTED]
    elif standing.is_done:
        outcome.append(page.then)
    elif with_hint and page.hint:
        outcome.append(f"**Hint.** {page.hint}")
    questions = []
    for at, (question, judged) in enumerate(zip(page.questions, standing.answers, strict=True)):
        answer, is_told = document.answers.get(at), standing.has_result or question.ask == "now"
        is_told |= question.ask == "after" and activity.had_result
        is_asked = is_told or question.ask == "first"
        has_reply = is_told or (is_asked and not standing.is_goal_met)
        reply = filled(_reply(question, judged, is_told)) if has_reply else ""
        if key and not judged.is_right and (right := right_answer(question, snapshot)):
            is_asked, reply = True, f"The right answer: {as_markdown_text(right)}"
        questions.append(
            QuestionText(
                question,
                filled(question.text) if is_asked else "",
                answer.given if answer and judged.is_answered else None,
                judged.is_right if is_told else None,
                reply,
            )
        )
    heading = f"### {as_markdown_text(page.heading)}\n\n" if page.heading else ""
    return PageText(
        own,
        heading + filled(page.text),
        questions,
        filled("\n\n".join(filter(None, outcome))),
        standing,
        progress_of(document, standing),
    )


def _reply(question: Question, judged: Judgement, is_told: bool) -> str:
    if not judged.is_answered:
        return ""
    if not is_told:
        return "Now try it, and see."
    if judged.overtaken_at is not None:
        return (
            f"**You answered at step {judged.overtaken_at:,}, and the network has moved on.** "
            "Answer again, for the network as it is now."
        )
    if question.marked and lacks_key(question):
        return "Your answer is kept, to be marked."
    if judged.reply or judged.is_right is None:
        return judged.reply
    is_final = question.marked or question.ask == "first"
    if question.kind == "choice" and (judged.is_right or is_final):
        # The marks on the choices say it all.
        return ""
    return "Right." if judged.is_right else "Not right." if is_final else "Not yet. Try again."
