"""A run's losses and gradients, as curves on a logarithmic axis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sandbox.analysis.pictures.curves import decades, log_curve, logarithm, step_box
from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Array
from sandbox.engine.running.objective import Metrics
from sandbox.workspace.timeline import Timeline

# The best step is marked once the held-out loss is this many times its lowest.
CLEAR_RISE = 1.05


class LossChart(NamedTuple):
    box: Box
    # The curves of the two losses and the penalty, for each pin and last for the open run.
    curves: list[list[Array]]
    # The heights of the same three now; and the best step, with its height.
    now: list[float]
    best: tuple[int, float] | None


def loss_chart(
    timeline: Timeline, pins: Sequence[Timeline], now: Metrics, is_estimate: bool = False
) -> LossChart:
    """An estimate is only a dot. Joined to the exact curve, its error would look like a trend."""
    runs = [run.losses for run in (*pins, timeline)]
    present = np.array([now.loss, now.held_out_loss, now.penalty or None], float)
    if timeline.now is timeline.moments[-1] and not (timeline.now.metrics or is_estimate):
        runs[-1] = np.append(runs[-1][0], timeline.now.step), np.vstack([runs[-1][1], present])
    losses = np.vstack([present, *(own for _, own in runs)])
    # A penalty that has faded away must not squash the losses.
    floor, top = decades(np.append(losses[:, :2], np.nanmax(losses[:, 2], initial=0)))
    ends = [run.moments[end].step for run in (*pins, timeline) for end in (0, -1)]
    curves = [[log_curve(steps, curve, floor) for curve in losses.T] for steps, losses in runs]
    best, last, mark = timeline.best(), timeline.moments[-1].metrics, None
    if best and best.metrics and last:
        lowest = best.metrics.held_out_loss or 0
        if (last.held_out_loss or 0) > CLEAR_RISE * lowest:
            mark = best.step, float(logarithm(np.array(lowest), floor))
    box = step_box(min(ends), max(ends), floor, top)
    return LossChart(box, curves, logarithm(present, floor).tolist(), mark)


def gradient_chart(timeline: Timeline, layers: int) -> tuple[Box, list[Array]]:
    steps, norms = timeline.gradient_norms(layers)
    floor, top = decades(norms, least=2)
    box = step_box(timeline.moments[0].step, timeline.moments[-1].step, floor, top)
    return box, [log_curve(steps, curve, floor) for curve in norms.T]
