"""A run's curves in a file: thinned, so that the file stays small, but with its landmarks."""

import math
from itertools import chain, repeat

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
    measured = [(m.step, m.metrics) for m in kept if m.metrics and m.metrics.loss is not None]
    if not measured:
        return None
    penalties = [_short(metrics.penalty) for _, metrics in measured]
    points = [_point(step, metrics) for step, metrics in measured]
    return schema.History(points, max(edits, default=None), penalties if any(penalties) else [])


def best_before_now(timeline: Timeline) -> State | None:
    best = Timeline(timeline.moments[: timeline.cursor + 1], timeline.cursor).best()
    last, now = timeline.now.metrics, timeline.now
    if not (best and best.state and best.metrics) or best.step in (0, now.step):
        return None
    is_better = (best.metrics.held_out_loss or 0) < ((last and last.held_out_loss) or math.inf)
    return best.state if is_better else None


def read_history(section: schema.History | None, state: State, best: State | None) -> Timeline:
    """Points past the state's step are dropped, so that `step` can be set back by hand."""
    section = section if section and state.step else schema.History([])
    listed = zip(section.points, chain(section.penalties, repeat(0.0)), strict=False)
    points = [(*point, penalty) for point, penalty in listed if point[0] <= state.step]
    points, last_edit = sorted(points, key=lambda point: point[0]), section.last_edit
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
            Metrics(loss, held_out_loss, tuple(norms), penalty),
            trained=at not in (0, edit),
        )
        for at, (step, loss, held_out_loss, norms, penalty) in enumerate(points)
    ]
    is_trained = len(points) != edit
    now = Moment(state.step, state, None, is_trained, not is_trained or marks.is_mark(state))
    return Timeline((*moments, now), len(moments))


def _point(step: int, metrics: Metrics) -> tuple[int, float, float | None, list[float]]:
    held_out = metrics.held_out_loss
    is_finite = held_out is not None and math.isfinite(held_out)
    norms = list(map(_short, metrics.gradient_norms))
    return step, metrics.loss or 0.0, held_out if is_finite else None, norms


def _short(size: float) -> float:
    return float(f"{size:.4g}") if size < 1e308 else 1e308
