"""Clues in the settings of training, and in how it has gone."""

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.evidence.clue import FAULT, FLAW, HINT, SIGN, Clue
from sandbox.analysis.diagnosis.yardsticks import majority
from sandbox.arrays import norm
from sandbox.engine.optimisers import MOMENTUM, OPTIMISERS
from sandbox.notation import percent, significant

# Past this product of learning rate and L2, decay overshoots zero by more each step.
DECAY_LIMITS = {"sgd": 2.0, "momentum": 2 * (1 + MOMENTUM)}
PERCEPTRON_EPOCHS = 50


def penalty(case: Case) -> Clue | None:
    training, network = case.training, case.network
    limit = DECAY_LIMITS.get(training.optimizer)
    if limit and training.learning_rate * training.l2 > limit:
        text = (
            f"Weight decay overshoots 0 by more at every step: learning rate "
            f"{significant(training.learning_rate)} × decay {significant(training.l2)} "
            f"is above {limit:g}."
        )
        return Clue(text, FAULT)
    if not (training.l2 or training.l1):
        return None
    free = network.is_weight & network.trainable
    weights = network.parameters[free]
    pulls = {
        f"Weight decay {significant(training.l2)}": training.l2 * norm(weights),
        f"The L1 penalty {significant(training.l1)}": training.l1 * len(weights) ** 0.5,
    }
    name = max(pulls, key=pulls.__getitem__) if training.l1 else next(iter(pulls))
    largest = np.abs(weights).max(initial=0)
    if case.state.step and largest < 0.02 + 2 * training.learning_rate * training.l1:
        return Clue(f"{name} holds the weights at 0.", SIGN)
    if pulls[name] < 0.3 * norm(case.snapshot.gradient[free]) or case.has_blown_up:
        return None
    # At rest, any penalty pulls as hard as the loss does. Only a large one is a sign.
    weight = SIGN if max(training.l2, training.l1) >= 0.01 else HINT
    return Clue(
        f"{name} is pulling the weights towards 0.", weight, f"{name} keeps the weights too small."
    )


def dropout(case: Case) -> Clue | None:
    if not case.state.drops_out:
        return None
    share, narrowest = case.training.dropout, min(case.network.widths[1:-1])
    left = (1 - share) * narrowest
    text = (
        f"Dropout {share:g} leaves about {significant(left, 2)} of a layer's {narrowest} neurons."
    )
    return Clue(text, SIGN if share > 0.5 or left < 3 else HINT)


def learning_rate(case: Case) -> Clue | None:
    rate, losses = significant(case.training.learning_rate), np.array(case.losses)
    is_summed = case.training.reduction == "sum" and case.state.batch_size > 1
    summed = f" for a loss that is summed over {case.state.batch_size:,} rows" * is_summed
    effect = f"The learning rate, {rate}, is too large{summed}."
    if case.diverged:
        text = (
            f"Training diverged at learning rate {rate}, and stopped at step {case.state.step:,}, "
            "its last finite state."
        )
        return Clue(text, FAULT, effect)
    if case.has_blown_up:
        rise = f"from {significant(losses[0])} to {significant(case.loss)}"
        return Clue(
            f"Training is diverging at learning rate {rate}: the loss rose {rise}.", FAULT, effect
        )
    rises = losses - np.minimum.accumulate(losses)
    if rises.max() > 0.1 * max(case.baseline, losses.min()):
        return Clue(f"The loss jumps about at learning rate {rate}.", SIGN, effect)
    is_high = case.training.learning_rate > 10 * OPTIMISERS[case.training.optimizer].usual_rate
    return Clue(effect, HINT) if is_high else None


def rate_too_small(case: Case) -> Clue | None:
    rate, optimiser = case.training.learning_rate, OPTIMISERS[case.training.optimizer]
    effect = f"The learning rate, {significant(rate)}, is too small."
    if not rate:
        return Clue("The learning rate is 0, so training moves nothing.", FLAW)
    if rate < optimiser.usual_rate / 20:
        text = (
            f"The learning rate is {significant(rate)}, where {significant(optimiser.usual_rate)} "
            "is usual."
        )
        return Clue(text, SIGN, effect)
    # Ten times an adaptive optimiser's own rate would only shake it out of a bad start.
    is_low = rate < optimiser.usual_rate if optimiser.is_adaptive else rate <= optimiser.usual_rate
    return Clue(effect, HINT) if is_low else None


def unsettled_perceptron(case: Case) -> Clue | None:
    epochs = case.state.step // case.state.steps_per_epoch
    if epochs < PERCEPTRON_EPOCHS or not case.snapshot.wrong[case.data.training_rows].any():
        return None
    text = (
        f"The perceptron rule still makes mistakes after {epochs:,} epochs. "
        "It comes to rest only if a straight boundary can part the classes."
    )
    return Clue(text, SIGN)


def one_class(case: Case) -> Clue | None:
    data = case.data
    if not (data.classes and case.state.step and (common := majority(data)).is_uneven):
        return None
    if common.share == 1 or (case.snapshot.predicted[data.training_rows] != common.label).any():
        return None
    name = names.class_name(case.state, common.label)
    return Clue(
        f"It always answers {name}; its {percent(common.share)} is just that class's share.", SIGN
    )


def overfitting(case: Case) -> Clue | None:
    snapshot, now = case.snapshot, case.snapshot.metrics.held_out_loss
    if now is None or not case.history:
        return None
    step, best = case.best
    lowest, data = best.held_out_loss or 0, case.data
    is_summed = case.training.reduction == "sum"
    share = len(data.held_out_rows) / len(data.training_rows) if is_summed else 1
    has_risen = now > 1.3 * lowest + 0.05 * case.baseline * share and case.loss < (best.loss or 0)
    accuracies = snapshot.accuracy or 0, snapshot.held_out_accuracy or 0
    # A growing loss on a few near misses is only confidence; the misses must be many.
    if (
        not has_risen
        or step == case.history[0][0]
        or (data.classes and accuracies[0] - accuracies[1] < 0.1)
    ):
        return None
    right = (
        " (training {} right, held out {})".format(*map(percent, accuracies))
        if data.classes
        else ""
    )
    text = (
        f"Overfitting: since step {step:,} the held-out loss rose from {significant(lowest)} "
        f"to {significant(now)} while the training loss fell{right}."
    )
    return Clue(text, FAULT)
