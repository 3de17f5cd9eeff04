"""How one page stands. The window and the gradebook both ask here, so they cannot disagree."""

from collections.abc import Mapping
from typing import NamedTuple

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.losses import LOSSES
from sandbox.engine.state import State
from sandbox.exercises.goals import GOALS, Condition, holds, judge
from sandbox.exercises.measures import MEASURES, LearnerActivity
from sandbox.exercises.pages import Exercise, Page, Question
from sandbox.exercises.questions import Answer, Judgement, judge_answer
from sandbox.exercises.rules import are_alike, same_rows


class Standing(NamedTuple):
    page: Page
    goal: list[Condition]
    answers: list[Judgement]
    # What the page's conclusion takes for granted holds.
    is_as_expected: bool

    @property
    def is_goal_met(self) -> bool:
        return all(condition.is_met for condition in self.goal)

    @property
    def is_done(self) -> bool:
        return all(condition.is_met for condition in self.conditions)

    @property
    def has_result(self) -> bool:
        return self.is_goal_met and self.is_as_expected

    @property
    def conditions(self) -> list[Condition]:
        return [*self.goal, *self.questions]

    @property
    def questions(self) -> list[Condition]:
        judged = enumerate(zip(self.page.questions, self.answers, strict=True), start=1)
        return [_as_condition(number, *each) for number, each in judged]


def standing(
    exercise: Exercise,
    index: int,
    given: State,
    snapshot: Snapshot,
    answers: Mapping[int, Answer],
    activity: LearnerActivity,
) -> Standing:
    """`given` is the set-up that the page's work began from."""
    page = exercise.pages[index]
    goal = judge(snapshot, page.goal, activity) + _terms(exercise, index, given, snapshot.state)
    judged = [judge_answer(q, answers.get(at), snapshot) for at, q in enumerate(page.questions)]
    return Standing(page, goal, judged, holds(snapshot, page.expect, activity))


def _terms(exercise: Exercise, index: int, given: State, work: State) -> list[Condition]:
    """The window lets other data and another loss be tried, but they meet no goal."""
    page, terms = exercise.pages[index], []
    names = [GOALS[key].measure for key in page.goal]
    is_about_network = any(not MEASURES[name].is_activity for name in names) or any(
        question.kind == "figure" for question in page.questions
    )
    is_data_free = any(each.own_data for each in exercise.chain(index))
    if is_about_network and not is_data_free and not same_rows(given, work):
        terms.append(Condition("Use the page's own data", False, "the data was changed"))
    is_about_loss = any(MEASURES[name].is_loss for name in names)
    if is_about_loss and not _has_same_loss(given, work, is_data_free):
        label = LOSSES[given.training.loss].label.lower()
        terms.append(Condition(f"Use the page's own loss, {label}", False, "the loss was changed"))
    return terms


def _has_same_loss(given: State, work: State, is_data_free: bool) -> bool:
    """Another loss, or other scaling of the targets, would give the same bound another meaning."""
    old, new = given.network.encoding.targets, work.network.encoding.targets
    if old and new:
        is_scaled_alike = is_data_free or are_alike(old.spread, new.spread)
    else:
        is_scaled_alike = old is new
    ways = [(each.training.loss, each.training.reduction) for each in (given, work)]
    return is_scaled_alike and ways[0] == ways[1]


def _as_condition(number: int, question: Question, answer: Judgement) -> Condition:
    sentence = f"Question {number}"
    if not answer.is_answered:
        return Condition(sentence, False, "no answer")
    if answer.overtaken_at is not None:
        return Condition(sentence, False, f"answered at step {answer.overtaken_at:,}, not the last")
    if answer.is_right is None or (question.ask == "first" and not question.marked):
        return Condition(sentence, True, "answered")
    return Condition(sentence, answer.is_right, "right" if answer.is_right else "wrong")
