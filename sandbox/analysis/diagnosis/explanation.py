"""Why a run is not learning. Evidence proposes causes, and each is tried against a control."""

from typing import NamedTuple

from sandbox.analysis.diagnosis import judging, wording
from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.causes import CAUSES, GUESSES
from sandbox.analysis.diagnosis.evidence import of_data, of_training
from sandbox.analysis.diagnosis.evidence.clue import HINT, SIGN, Clue
from sandbox.analysis.diagnosis.judging import CURES
from sandbox.analysis.diagnosis.trials import Bench, Course
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing import remedies
from sandbox.editing.remedies import Remedy
from sandbox.editing.weights import rewind
from sandbox.engine.running.trainer import require_training_rows
from sandbox.errors import InputError
from sandbox.notation import percent
from sandbox.work import Work, part

# No trial begins once the work of this many whole ones has been done.
MOST_TRIALS = 7
MOST_TOGETHER = 3
# After this many steps with little gained, a run is too slow even if it would get there.
SLOW_STEPS = 2000


class Suspect(NamedTuple):
    kind: str
    clue: Clue
    remedies: list[Remedy]


class Trial(NamedTuple):
    suspect: Suspect
    remedy: Remedy
    course: Course
    outcome: int


class Verdict(NamedTuple):
    kind: str
    text: str
    # The remedy is either that of a trial, or to go back to a step.
    trial: Trial | None = None
    step: int | None = None

    @property
    def remedy(self) -> str | None:
        if self.step is not None:
            return f"Go back to step {self.step:,}"
        return self.trial.remedy.label if self.trial else None


class Inquiry(NamedTuple):
    case: Case
    control: Course
    trials: list[Trial]
    # The likeliest first; none if nothing is wrong.
    verdicts: list[Verdict]
    # A line each: what the control did, what the other trials did, and what they all left out.
    summary: str


def explain(case: Case) -> Work[Inquiry]:
    require_training_rows(case.state)
    bench, trials = Bench(case.state), list[Trial]()
    control = yield from part(bench.run(case.state), 0, 1 / MOST_TRIALS)
    if case.is_perceptron:
        return (yield from _explain_perceptron(case, bench, control))
    for suspect in _suspects(case, control):
        # After a cure, only what the evidence clearly shows is still worth a trial.
        if suspect.clue.weight == HINT and any(trial.outcome == CURES for trial in trials):
            continue
        # With half the time gone, a guess gets one trial, and that is its boldest.
        is_hurried = suspect.clue.weight == HINT and bench.work_done > MOST_TRIALS / 2
        for remedy in suspect.remedies[-1 if is_hurried else 0 :]:
            done = bench.work_done / MOST_TRIALS
            if done >= 1 or remedy.label in (trial.remedy.label for trial in trials):
                continue
            try:
                changed = remedy.edit(case.state)
            except InputError:
                # Such as a network past the limits.
                continue
            course = yield from part(bench.run(changed), done, min(done + 1 / MOST_TRIALS, 1))
            outcome = judging.outcome(course, control, suspect.clue.weight)
            trials.append(Trial(suspect, remedy, course, outcome))
            if outcome == CURES:
                break
    verdicts = _verdicts(case, control, trials)
    stated = [verdict.trial for verdict in verdicts]
    others = [wording.aside(*t[1:]) for t in trials if verdicts and not any(t is s for s in stated)]
    if trials and not verdicts:
        others = [wording.no_help([trial.remedy for trial in trials])]
    if verdicts and verdicts[0].step is not None:
        others.append("Going on from the best step overfits again, unless a setting changes.")
    lines = wording.about_control(control), *others, bench.note
    return Inquiry(case, control, trials, verdicts, "\n".join(filter(None, lines)))


def _explain_perceptron(case: Case, bench: Bench, control: Course) -> Work[Inquiry]:
    """Its loss says nothing of how it is doing, so this goes by the rows that are right."""

    def right(course: Course) -> str:
        return f"{percent(course.last.snapshot.accuracy or 0)} of the training rows are right"

    summary = f"Left as it is, after {control.readings[-1].steps:,} more steps {right(control)}."
    if not control.last.snapshot.wrong[control.last.data.training_rows].any():
        return Inquiry(case, control, [], [], summary)
    text = "The perceptron rule has not come to rest, as it must if a straight boundary will do."
    suspect = Suspect("too_small", Clue(text, SIGN), remedies.smooth_hidden_layer(case.state))
    (remedy,) = suspect.remedies
    course = yield from part(bench.run(remedy.edit(case.state)), 0.5, 1)
    helps = course.end.standing.misses < 0.5 * control.end.standing.misses
    trial = Trial(suspect, remedy, course, CURES if helps else judging.NO_HELP)
    text += f" {remedy.phrase}, {right(course)}."
    verdict = Verdict("too_small", text, trial) if helps else Verdict("stall", text)
    return Inquiry(case, control, [trial], [verdict], summary)


def _suspects(case: Case, control: Course) -> list[Suspect]:
    """What the evidence shows, then what it hints at; then what came later, and guesses."""
    state, signs, hints, symptoms = case.state, list[Suspect](), list[Suspect](), list[Suspect]()
    start = Case(Snapshot(rewind(control.last.state)))
    for cause in CAUSES:
        now, later = cause.find(case), cause.find(control.last)
        first = cause.find(start) if cause.is_also_symptom else None
        clues = [now, wording.dated(first, "At the start"), wording.dated(later, "Further on")]
        if not (found := [clue for clue in clues if clue]):
            continue
        weight = first.weight if first else max(clue.weight for clue in found)
        suspect = Suspect(cause.kind, found[0]._replace(weight=weight), cause.remedies(state))
        if first or not cause.is_also_symptom:
            (signs if weight > HINT else hints).append(suspect)
        elif weight > HINT:
            symptoms.append(suspect)
    if not _has_learnt(case, control):
        guesses = [Suspect(g.kind, Clue(g.text, HINT), g.remedies(state)) for g in GUESSES]
        others = [*_together(signs), *hints, *symptoms, *guesses]
        return signs if judging.is_gaining(control) else signs + others
    if state.step >= SLOW_STEPS and case.standing.loss > 0.5:
        clue = Clue("It is on a plateau, which this learning rate takes long to cross.", HINT)
        return [*signs, Suspect("rate_too_small", clue, remedies.higher_rates(state))]
    return [suspect for suspect in signs if suspect.kind == "output_range"]


def _has_learnt(case: Case, control: Course) -> bool:
    """A run that is good now is not ill because its control ends on a wobble."""
    return judging.is_well(control) or (case.standing.is_good and not control.last.diverged)


def _together(signs: list[Suspect]) -> list[Suspect]:
    """Two faults can each hide the other's cure."""
    if len(signs := [each for each in signs if each.remedies][:MOST_TOGETHER]) < 2:
        return []
    clue = Clue(" ".join(each.clue.text for each in signs), HINT)
    return [Suspect(signs[0].kind, clue, [remedies.together([s.remedies[0] for s in signs])])]


def _verdicts(case: Case, control: Course, trials: list[Trial]) -> list[Verdict]:
    verdicts = []
    for at, trial in enumerate(_helpful(trials, control)):
        kind, (text, _, effect), _ = trial.suspect
        opening = "No fault was found. " * (not at and kind in ("stall", "too_small"))
        verdicts.append(
            Verdict(kind, f"{opening}{effect or text} {_result(trial, control)}", trial)
        )
    is_fine = (
        _has_learnt(case, control) or judging.is_gaining(control) or judging.is_at_noise(control)
    )
    # Halfway there, with nothing that does better, is as far as such data goes.
    is_fine |= max(control.end.standing) < 0.5 and not control.last.diverged
    clue = of_training.one_class(case) or wording.dated(
        of_training.one_class(control.last), "Further on"
    )
    if clue and (verdicts or not is_fine):
        cure = verdicts[0].trial if verdicts else None
        # It is a symptom, and stands behind a cause that the evidence shows.
        is_behind = (
            cure and cure.suspect.clue.weight > HINT and cure.suspect.kind != "rate_too_small"
        )
        text = f"{clue.text} {_result(cure, control) if cure else _unexplained(control, trials)}"
        if cure and cure.suspect.kind in ("stall", "too_small"):
            # It would only repeat the same trial.
            del verdicts[0]
        verdicts.insert(bool(is_behind), Verdict("one_class", text, cure))
    if clue := of_data.outliers(case):
        # No remedy changes the user's data.
        verdicts.append(Verdict("outliers", clue.text))
    if clue := of_training.overfitting(case):
        verdicts.insert(0, Verdict("overfitting", clue.text, step=case.best[0]))
    return verdicts if verdicts or is_fine else [Verdict("stall", _unexplained(control, trials))]


def _unexplained(control: Course, trials: list[Trial]) -> str:
    opening = of_data.contradictions(control.last.data) or "No cause was found."
    if any(trial.outcome == judging.MEMORISES and trial.course.end.held_out for trial in trials):
        opening += " A closer fit does not carry over, so the inputs may not predict the target."
    return f"{opening} {wording.no_help([trial.remedy for trial in trials])}"


def _helpful(trials: list[Trial], control: Course) -> list[Trial]:
    """One of each kind: cures in the order of trying, then others by how far they got."""
    helps = sorted(
        (t for t in trials if t.outcome == judging.HELPS), key=lambda t: t.course.end.loss
    )
    ranked, best = [*(t for t in trials if t.outcome == CURES), *helps], dict[str, Trial]()
    if ranked and ranked[0].suspect.kind in ("stall", "too_small"):
        # A plain fault whose remedy goes most of the way comes before a change that names none.
        far = max(
            0.35 * min(control.end.standing.loss, 1), 1.05 * ranked[0].course.end.standing.loss
        )
        ranked.sort(key=lambda t: t.suspect.clue.weight == HINT or t.course.end.standing.loss > far)
    # What a cure left as it was, and what helps only a little, is not shown to be a fault.
    is_settled = any(t.outcome == CURES and t.suspect.clue.weight > HINT for t in ranked[:1])
    for trial in ranked:
        # A guess that did less than something else is not worth stating either.
        is_shown = trial.suspect.clue.weight > HINT and not is_settled
        if trial is ranked[0] or trial.outcome == CURES or is_shown:
            best.setdefault(trial.suspect.kind, trial)
    return list(best.values())


def _result(trial: Trial, control: Course) -> str:
    return wording.result(trial.remedy, trial.course, control, trial.outcome == CURES)
