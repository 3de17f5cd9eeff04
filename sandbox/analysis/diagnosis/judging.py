"""Whether a control needs help, and whether a trial gave it."""

from sandbox.analysis.diagnosis.evidence.clue import FAULT, HINT
from sandbox.analysis.diagnosis.trials import Course

NO_HELP, MEMORISES, HELPS, CURES = range(4)
# A run that is still gaining is given this many steps, its control's included.
PATIENT_STEPS = 3000
# All of these are shares of the trivial answer's loss or misses. A trial must gain the first, and
# the second of what the control has left; keeping no more than the third is a cure.
LEAST_GAIN, LEAST_PART, CURED_PART = 0.08, 0.25, 0.2
# Of held-out misses: what chance moves them by, and what a guess must gain on noisy data.
CHANCE, GAIN_IN_NOISE = 0.1, 0.2
# Over the root of their number: how far held-out misses near the trivial answer's move by luck.
LUCK = 2
SOONER = 3


def is_well(course: Course) -> bool:
    return course.end.standing.is_good and not course.last.diverged


def is_at_noise(course: Course) -> bool:
    return course.end.standing.is_at_noise(course.last.data) and not course.last.diverged


def is_gaining(course: Course) -> bool:
    losses = [reading.standing.loss for reading in course.readings]
    midway = min(1, losses[-1 - len(losses) // 3])
    return course.last.state.step < PATIENT_STEPS and course.end.standing.loss < 0.85 * midway


def steps_to_learn(course: Course) -> int:
    return next(reading.steps for reading in course.readings if reading.standing.is_good)


def outcome(trial: Course, control: Course, weight: int) -> int:
    """`weight` is that of the evidence that led to the trial."""
    own, other = trial.end.standing, control.end.standing
    if trial.last.diverged:
        return NO_HELP
    if is_well(control):
        is_sooner = is_well(trial) and SOONER * steps_to_learn(trial) < steps_to_learn(control)
        return CURES if is_sooner or (weight == FAULT and own.loss < other.loss / 2) else NO_HELP
    # A run that is worse than the trivial answer is not helped by merely getting back to that.
    loss, misses = (1 if control.last.diverged else min(share, 1) for share in other)
    if own.loss > loss - max(LEAST_GAIN, LEAST_PART * loss) or own.misses > min(misses, 0.99):
        return NO_HELP
    # Weights that are right as they were drawn are luck, and no learning.
    if trial.end.loss >= trial.readings[0].loss:
        return NO_HELP
    if _only_fits_noise(trial, control, weight):
        return MEMORISES
    return CURES if is_well(trial) or is_at_noise(trial) or max(own) < CURED_PART * loss else HELPS


def _only_fits_noise(trial: Course, control: Course, weight: int) -> bool:
    own, other = trial.end.held_out, control.end.held_out
    is_doubtful = is_at_noise(control)
    if own is None or other is None:
        return is_doubtful and weight == HINT
    gain = (1 if control.last.diverged else min(other, 1)) - own
    if is_doubtful:
        return gain < (GAIN_IN_NOISE if weight == HINT else CHANCE)
    # Rows can be right already while the loss is high, and then there is little to gain.
    luck = LUCK / len(control.last.data.held_out_rows) ** 0.5
    return gain < (-CHANCE if own < 0.5 else luck)
