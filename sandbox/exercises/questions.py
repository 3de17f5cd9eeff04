"""Answers to a page's questions, and whether they are right."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from sandbox.analysis.snapshot import Snapshot
from sandbox.errors import InputError, unknown
from sandbox.exercises.measures import AMOUNT, MEASURES, SHARE, measure
from sandbox.exercises.pages import Choice, Count, Part, Question, Text
from sandbox.notation import parse_count, significant

# So that an answer exactly at the edge of its tolerance is not lost to binary fractions.
ROUNDING = 1e-12


class Answer(Part, frozen=True):
    # A choice, counted from 0; or the text as it was typed.
    given: Count | Text
    # The network's step at the time.
    step: Count = 0


class Judgement(NamedTuple):
    is_answered: bool
    # None where there is no right answer to compare it with.
    is_right: bool | None = None
    reply: str = ""
    # Of a figure that may no longer be right: the step that it was given at.
    overtaken_at: int | None = None


def has_key(question: Question) -> bool:
    keys = {
        "choice": any(choice.right for choice in question.choices),
        "number": question.number is not None,
        "figure": question.figure is not None,
    }
    return keys.get(question.kind, False)


def lacks_key(question: Question) -> bool:
    return question.kind != "words" and not has_key(question)


def for_handout(question: Question) -> Question:
    if not question.marked:
        return question
    choices = tuple(Choice(choice.text) for choice in question.choices)
    bare = Question(question.text, question.kind, choices, marked=True)
    return replace(bare, ask=question.ask)


def require_sound(question: Question) -> None:
    """A marked question may lack its right answer, as it does in a handout."""
    if question.kind == "choice" and len(question.choices) < 2:
        raise InputError('it needs two choices or more, or another "kind"')
    if question.figure is not None:
        known = [name for name, each in MEASURES.items() if not each.is_activity]
        if question.figure not in known:
            raise InputError(unknown(question.figure, known, "figure"))
    if lacks_key(question) and not question.marked and question.ask != "first":
        raise InputError("it needs a right answer")


def judge_answer(question: Question, answer: Answer | None, snapshot: Snapshot) -> Judgement:
    if not (text := as_given(question, answer)) or not answer:
        return Judgement(False)
    if question.kind == "choice":
        chosen = question.choices[int(answer.given)]
        return Judgement(True, chosen.right if has_key(question) else None, chosen.reply)
    is_overtaken = question.kind == "figure" and answer.step != snapshot.state.step
    overtaken_at = answer.step if is_overtaken else None
    if not has_key(question):
        return Judgement(True, None, question.reply, overtaken_at)
    right = (
        measure(question.figure or "", snapshot) if question.kind == "figure" else question.number
    )
    is_right = right is not None and any(
        abs(number - right) <= question.tolerance + ROUNDING * abs(right)
        for number in _readings(question, text)
    )
    if is_right:
        return Judgement(True, True, question.reply)
    return Judgement(True, False, question.otherwise, overtaken_at)


def right_answer(question: Question, snapshot: Snapshot) -> str:
    """In words. Empty if it has none."""
    if question.kind == "choice":
        return " or ".join(choice.text for choice in question.choices if choice.right)
    right = measure(question.figure, snapshot) if question.figure else question.number
    tolerance = f" ± {significant(question.tolerance)}" * bool(question.tolerance)
    return "" if right is None else significant(right, 6) + tolerance


def as_given(question: Question, answer: Answer | None) -> str:
    """In words. Empty if there is none, or if it does not fit the question."""
    given = answer and answer.given
    if question.kind != "choice":
        return given.strip() if isinstance(given, str) else ""
    is_choice = isinstance(given, int) and given < len(question.choices)
    return question.choices[int(given or 0)].text if is_choice else ""


def typed_number(text: str) -> float:
    return (SHARE if "%" in text else AMOUNT).parse(text)


def _readings(question: Question, text: str) -> list[float]:
    """What a student may have meant: 95% is 0.95 or 95, and 1,250 is 1250 or one and a quarter."""
    is_share = question.kind == "figure" and MEASURES[question.figure or ""].unit is SHARE
    ways = [(SHARE if is_share else AMOUNT).parse, typed_number, parse_count]
    if "%" in text and question.kind == "number":
        ways.append(lambda typed: AMOUNT.parse(typed.replace("%", "")))
    numbers = []
    for parse in ways:
        with suppress(InputError):
            numbers.append(parse(text))
    return numbers
