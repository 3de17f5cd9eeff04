"""How trials went, in sentences."""

from collections.abc import Sequence

from sandbox.analysis.diagnosis import judging
from sandbox.analysis.diagnosis.evidence.clue import Clue
from sandbox.analysis.diagnosis.trials import Course
from sandbox.editing.remedies import Remedy
from sandbox.notation import significant


def dated(clue: Clue | None, when: str) -> Clue | None:
    """For one that is not true now."""
    return clue and clue._replace(text=f"{when}, {clue.text[0].lower()}{clue.text[1:]}")


def result(remedy: Remedy, trial: Course, control: Course, is_cure: bool) -> str:
    if judging.is_well(control) and judging.is_well(trial):
        own, other = map(judging.steps_to_learn, (trial, control))
        if own < other:
            return f"{remedy.phrase}, it learns within {own:,} steps, against {other:,} as it is."
    start = "" if control.last.has_blown_up else f" from {_last_loss(control)}"
    ending = "" if is_cure else ", which is only part of the way"
    if trial.last.network.encoding.targets is not control.last.network.encoding.targets:
        ending += f"; with the target scaled, that will read {significant(trial.last.loss, 2)}"
    return f"{remedy.phrase}, the loss falls{start} to {_last_loss(trial)}{ending}."


def aside(remedy: Remedy, trial: Course, outcome: int) -> str:
    if trial.last.diverged:
        return f"{remedy.phrase}, it diverges."
    ending = ""
    if outcome == judging.MEMORISES:
        is_checked = trial.end.held_out is not None
        ending = ", but held-out rows gain little" if is_checked else ", perhaps by fitting noise"
    return f"{remedy.phrase}, the loss ends at {_last_loss(trial)}{ending}."


def no_help(remedies: Sequence[Remedy]) -> str:
    changes = "; ".join(dict.fromkeys(remedy.change for remedy in remedies))
    return changes and f"Tried without a clear gain: {changes}."


def about_control(control: Course) -> str:
    first = control.readings[0]
    if control.last.diverged:
        return "Left as it is, it diverges."
    now, then = significant(first.loss, 2), _last_loss(control)
    change = f"stays at {now}" if now == then else f"goes from {now} to {then}"
    went = f"in {control.readings[-1].steps:,} more steps the loss {change}."
    if judging.is_well(control) and first.standing.is_good:
        return f"It has learnt its training rows, with a loss of {now}."
    if judging.is_well(control):
        return f"It only needs more training: {went}"
    if judging.is_gaining(control):
        return f"It is still learning: {went}"
    if judging.is_at_noise(control):
        return f"It does about as well as the noise in the data seems to allow: {went}"
    return f"Left as it is, {went}"


def _last_loss(course: Course) -> str:
    return significant(course.readings[-1].loss, 2)
