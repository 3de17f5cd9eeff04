"""A run's curves in a file: thinned, so that the file stays small, but with its landmarks."""

import math

from sandbox.editing.weights import rewind
from sandbox.engine.running.objective import Metrics
from sandbox.engine.state import State
from sandbox.formats.project import schema
from sandbox.workspace import marks
from sandbox.workspace.timeline import Moment, Timeline, spaced

MOST_POINTS = 160


def write_history(timeline: Timeline) -> schema.History | None:
    """The past. The present is not written, because it is measured from the weights."""
    *past, now = timeline.moments[: timeline.cursor + 1]
    edits = [moment.step for moment in (*past, now)[1:] if not moment.trained]
    kept = [m for m in past if m.metrics and m.metrics.is_finite and m.is_mark]
    # Thinning keeps up to three landmarks more than it is asked for.
    kept = spaced(kept, MOST_POINTS - 3) if len(kept) > MOST_POINTS else kept
    points = [_point(m.step, m.metrics) for m in kept if m.metrics and m.metrics.loss is not None]
    return schema.History(points, max(edits, default=None)) if points else None


def best_before_now(timeline: Timeline) -> State | None:
    best = Timeline(timeline.moments[: timeline.cursor + 1], timeline.cursor).best()
    last, now = timeline.now.metrics, timeline.now
    if not (best and best.state and best.metrics) or best.step in (0, now.step):
        return None
    is_better = (best.metrics.held_out_loss or 0) < ((last and last.held_out_loss) or math.inf)
    return best.state if is_better else None


def read_history(section: schema.History | None, state: State, best: State | None) -> Timeline:
    """Points past the state's step are dropped, so that `step` can be set back by hand."""
    points = sorted(section.points, key=lambda point: point[0]) if section and state.step else []
    last_edit = section.last_edit if section else None
    points = [point for point in points if point[0] <= state.step]
    # Where an edit falls on a point, that step comes twice, and the edit is the later one.
    steps = [*(point[0] for point in points), state.step]
    edit = max((at for at, step in enumerate(steps) if step == last_edit), default=0)
    known = {best.step: best} if best else {}
    if not edit and state.start is not None:
        known[0] = rewind(state)
    moments = [
        Moment(
            step,
            known.get(step) if at >= edit else None,
            Metrics(loss, held_out_loss, tuple(norms)),
            trained=at not in (0, edit),
        )
        for at, (step, loss, held_out_loss, norms) in enumerate(points)
    ]
    is_trained = len(points) != edit
    now = Moment(state.step, state, None, is_trained, not is_trained or marks.is_mark(state))
    return Timeline((*moments, now), len(moments))


def _point(step: int, metrics: Metrics) -> tuple[int, float, float | None, list[float]]:
    held_out = metrics.held_out_loss
    is_finite = held_out is not None and math.isfinite(held_out)
    norms = [float(f"{min(norm, 1e308):.4g}") for norm in metrics.gradient_norms]
    return step, metrics.loss or 0.0, held_out if is_finite else None, norms
