"""What the evidence alone shows, without a trial: for the status line, `inspect` and `train`."""

from dataclasses import dataclass

import numpy as np

from sandbox.analysis.diagnosis.case import BLOW_UP_FACTOR, Case, History
from sandbox.analysis.diagnosis.causes import CAUSES
from sandbox.analysis.diagnosis.evidence import of_training
from sandbox.analysis.diagnosis.evidence.clue import FAULT, FLAW, SIGN
from sandbox.analysis.diagnosis.yardsticks import baseline_loss
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.design import starting_parameters
from sandbox.engine.state import State
from sandbox.notation import significant

# Until then, any network may still be answering with the commonest class.
ONE_CLASS_STEPS = 600


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    #: Of overfitting: the step to go back to.
    step: int | None = None


@np.errstate(all="ignore")
def diagnose(snapshot: Snapshot, history: History = (), diverged: bool = False) -> list[Finding]:
    """The weightiest first."""
    if snapshot.metrics.loss is None:
        return []
    case = Case(snapshot, history, diverged)
    if case.is_perceptron:
        clue = of_training.unsettled_perceptron(case)
        return [Finding("stall", clue.text)] if clue else []
    is_stuck = case.stuck_since is not None
    least = SIGN if is_stuck else FLAW
    # A network that has blown up has every symptom.
    causes = (each for each in CAUSES if not (each.is_also_symptom and case.has_blown_up))
    clues = [(each, clue) for each in causes if (clue := each.find(case)) and clue.weight >= least]
    if not is_stuck and clues and _is_doing_well(case):
        clues = [(cause, clue) for cause, clue in clues if clue.weight == FAULT]
    clues.sort(key=lambda pair: pair[1].weight < FAULT)
    # What may only follow from the first is left to the trials.
    clues[1:] = [(cause, clue) for cause, clue in clues[1:] if not cause.is_also_symptom]
    findings = [Finding(cause.kind, clue.text) for cause, clue in clues]
    if snapshot.state.step >= ONE_CLASS_STEPS and (clue := of_training.one_class(case)):
        is_behind = bool(clues) and (clues[0][1].weight > SIGN or clues[0][0].kind == "penalty")
        findings.insert(int(is_behind), Finding("one_class", clue.text))
    if clue := of_training.overfitting(case):
        findings.append(Finding("overfitting", clue.text, case.best[0]))
    if is_stuck and not findings:
        text = (
            f"Stuck: since step {case.stuck_since:,} the loss has hardly fallen, and is "
            f"{significant(case.loss)}."
        )
        findings.append(Finding("stall", text))
    return findings


def _is_doing_well(case: Case) -> bool:
    """A network that has the answer is not faulted for how it is built."""
    return (
        case.standing.loss <= 0.3
        or case.standing.misses <= 0.1
        or case.standing.is_at_noise(case.data)
    )


def setback(state: State, first: float, last: float) -> str:
    """How a run from the loss `first` to the loss `last` has ruined a network, if it has."""
    if state.training.loss == "perceptron":
        return ""
    baseline, rise = baseline_loss(state), f"from {significant(first)} to {significant(last)}"
    if last > BLOW_UP_FACTOR * max(first, baseline):
        return f"it diverged, and the loss rose {rise}"
    if first < 0.5 * baseline and last - first > 0.25 * (baseline - first):
        return f"the loss rose {rise}, where guessing has {significant(baseline)}"
    return ""


def is_untrained(snapshot: Snapshot) -> bool:
    """Weights that were typed or imported are at step 0 too, but may have the answer."""
    state = snapshot.state
    if state.step:
        return False
    if np.array_equal(state.network.parameters, starting_parameters(state, state.init.seed)):
        return bool(state.network.trainable.any())
    loss = snapshot.metrics.loss
    if loss is None or (snapshot.accuracy or 0) >= 0.95:
        return False
    return loss > 0.5 * baseline_loss(state)
