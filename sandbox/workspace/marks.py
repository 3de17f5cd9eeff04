"""The steps at which a run is measured. They follow from the set-up alone, never from the clock.

A frame may end, and be measured, at any step. So that the same run always has the same best step,
only the marks count towards it, and no mark is ever skipped.
"""

from sandbox.engine.running.trainer import check_interval
from sandbox.engine.state import State

# In each doubling of the step count.
POINTS, FEW_MARKS, FEWEST_MARKS = 64, 8, 2
EARLY_MARKS = (16, 64, 256)
# Past this many rows, a point on the curve costs so many steps that it waits for a quarter epoch.
MANY_ROWS = 2000
# Rows × parameters. Past these, a measurement takes much of a frame, and then whole frames.
MUCH_WORK, MOST_WORK = 5_000_000, 50_000_000


def next_point(state: State, step: int) -> int:
    """The next step after this that the curves should have, if there is time."""
    return min(_next_dense(state, step), next_mark(state, step))


def next_mark(state: State, step: int) -> int:
    if is_slow_to_measure(state):
        count = FEWEST_MARKS if _work(state) >= MOST_WORK else FEW_MARKS
        mark = _next_on_grid(step, state.steps_per_epoch, count)
        if state.data.kind and step < state.steps_per_epoch:
            # On pictures and text, most of the loss goes in the first epoch.
            mark = min(mark, next((early for early in EARLY_MARKS if early > step), mark))
    else:
        mark = _next_dense(state, step)
    # Early stopping names the best of the steps that it has checked, so those count as well.
    return (
        min(mark, _next_multiple(step, check_interval(state))) if state.training.patience else mark
    )


def is_mark(state: State) -> bool:
    return next_mark(state, state.step - 1) == state.step


def is_slow_to_measure(state: State) -> bool:
    return _work(state) >= MUCH_WORK


def _work(state: State) -> int:
    return len(state.data) * state.network.parameters.size


def _next_dense(state: State, step: int) -> int:
    unit = max(1, state.steps_per_epoch // 4) if len(state.data) > MANY_ROWS else 1
    return _next_on_grid(step, unit, POINTS)


def _next_on_grid(step: int, unit: int, count: int) -> int:
    """At first every `unit` steps; then `count` times between each power of two and the next."""
    doublings = max((step // unit // count).bit_length() - 1, 0)
    return _next_multiple(step, unit * 2**doublings)


def _next_multiple(step: int, stride: int) -> int:
    return (step // stride + 1) * stride
