"""Why a run blew up."""

from sandbox.engine.optimisers import MOMENTUM
from sandbox.engine.state import State, Training
from sandbox.notation import significant

# Past this product of learning rate and L2, decay overshoots zero by more each step.
_DECAY_LIMITS = {"sgd": 2.0, "momentum": 2 * (1 + MOMENTUM)}


def penalty_overshoots(training: Training) -> bool:
    limit = _DECAY_LIMITS.get(training.optimizer)
    return limit is not None and training.learning_rate * training.l2 > limit


def explain_divergence(state: State) -> str:
    training = state.training
    stopped = f"Training diverged and stopped at step {state.step:,}, its last finite state."
    rate = significant(training.learning_rate)
    if penalty_overshoots(training):
        return (
            f"{stopped} The L2 penalty is the cause: learning rate {rate} × L2 "
            f"{significant(training.l2)} is above {_DECAY_LIMITS[training.optimizer]:g}, "
            "so each step overshoots zero by more."
        )
    return f"{stopped} The learning rate, {rate}, is too large: each step overshoots by more."
