"""The loss over the run, and the timeline under it."""

from typing import Self

import numpy as np
from PySide6.QtCore import QPointF

from sandbox.analysis.pictures.curves import decades, log_curve, logarithm, step_box
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.running.objective import Metrics
from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.legend import Entry, Legend, pin_styles
from ui.plots.marks import Dots, Lines, Rules, Spot, Stroke
from ui.plots.plot import Plot
from ui.widgets.controls import Slider, small_button
from ui.widgets.layouts import holding, row


class LossPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Loss")
        self.legend = Legend(flush_right=True)
        self.header.addWidget(self.legend, 1)

        self.plot = Plot("Loss", tick_room="0.001")
        self.plot.add(Rules())
        self.curves, self.now = self.plot.add(Lines()), self.plot.add(Dots())
        self.best = self.plot.add(Spot())
        self.plot.across.configure("step", "whole")
        self.plot.up.configure("loss", "log")
        self.plot.pressed.connect(self._grab)
        self.plot.dragged.connect(self._drag)
        self.plot.released.connect(controller.end_gesture)

        self.timeline = Slider("Timeline", "Drag to go back to an earlier step")
        self.timeline.sliderPressed.connect(controller.begin_gesture)
        self.timeline.sliderReleased.connect(controller.end_gesture)
        self.timeline.picked.connect(self._go_to_share)
        self.timeline.nudged.connect(lambda by: controller.travel(lambda line: line.moved(by)))
        self.to_best = small_button(
            "", "Go back to the step with the lowest held-out loss", self.go_to_best
        )
        self.pins = Legend()
        self._under = row(self.timeline)
        self._extras = holding(row((self.pins, 1), self.to_best))
        self.plot.resized.connect(self._align_timeline)
        self.body.addWidget(self.plot, 1)
        self.body.addLayout(self._under)
        self.body.addWidget(self._extras)

    def become_figure(self, like: Self | None) -> None:
        super().become_figure(like)
        self._remove(self.timeline, self.to_best)

    def request(self, state: State, view: ViewState) -> Request:
        return Request(_metrics)

    def present(self, metrics: Metrics, state: State) -> None:
        look, timeline = theme.look, self.controller.workspace.timeline
        steps, losses = timeline.losses()
        first, last = timeline.moments[0].step, timeline.moments[-1].step
        self.timeline.setEnabled(last > first)
        self.timeline.show_value((state.step - first) / max(last - first, 1))

        present = np.array([metrics.loss, metrics.held_out_loss], float)
        styles = [(look.ink, False), (look.held_out, True)]
        entries: list[Entry] = [
            (style, f"{name} {significant(loss, 4)}")
            for style, name, loss in zip(styles, ("train", "held out"), present, strict=True)
            if not np.isnan(loss)
        ]
        self.legend.show_entries(entries)
        if not len(state.data):
            self.plot.show_notice("No data")
            return
        pinned = [
            (pin.losses(), style)
            for pin, style in zip(self.controller.workspace.pins, pin_styles(), strict=False)
        ]
        floor, top = decades(
            np.concatenate([present, losses.ravel(), *(old.ravel() for (_, old), _ in pinned)])
        )
        ends = [
            first,
            last,
            *(int(step) for (olds, _), _ in pinned for step in (*olds[:1], *olds[-1:])),
        ]
        self.curves.show(
            *(
                Stroke(log_curve(old_steps, curve, floor), colour, 1.2, dashed)
                for (old_steps, old), (_, colour) in pinned
                for curve, dashed in zip(old.T, (False, True), strict=True)
            ),
            *(
                Stroke(log_curve(steps, curve, floor), colour, 1.6, dashed)
                for curve, (colour, dashed) in zip(losses.T, styles, strict=True)
            ),
            *[Stroke(np.array([[state.step, floor, state.step, top]]), look.quiet)]
            * (state.step < last),
        )
        heights = logarithm(present, floor).tolist()
        self.now.dots = [
            (state.step, y, style[0]) for y, style in zip(heights, styles, strict=True)
        ]
        self._show_extras(timeline, floor)
        self.plot.show_box(step_box(min(ends), max(ends), floor, top))

    def go_to_best(self) -> None:
        if best := self.controller.workspace.timeline.best():
            self.controller.travel(lambda timeline: timeline.at(best.step))

    def _show_extras(self, timeline: Timeline, floor: float) -> None:
        """The best held-out step is marked once the run has clearly left it behind."""
        best, last = timeline.best(), timeline.moments[-1].metrics
        lowest, latest = (
            (metrics.held_out_loss if metrics else None) or 0
            for metrics in (best.metrics if best else None, last)
        )
        is_marked = best is not None and latest > 1.05 * lowest
        self.best.point = None
        if best and is_marked:
            self.best.point = np.array([best.step, logarithm(np.array(lowest), floor)])
            self.to_best.setText(f"Back to the best: step {best.step:,}")
        self.to_best.setVisible(is_marked)
        count = len(self.controller.workspace.pins)
        self.pins.show_entries([((colour, False), name) for name, colour in pin_styles()[:count]])
        self._extras.setVisible(is_marked or count > 0)

    def _go_to_share(self, share: float) -> None:
        moments = self.controller.workspace.timeline.moments
        step = round(moments[0].step + share * (moments[-1].step - moments[0].step))
        self.controller.travel(lambda timeline: timeline.at(step))

    def _grab(self, pixel: QPointF) -> None:
        self.controller.begin_gesture()
        self._drag(pixel)

    def _drag(self, pixel: QPointF) -> None:
        step = round(self.plot.to_data(pixel)[0])
        self.controller.travel(lambda timeline: timeline.at(step))

    def _align_timeline(self) -> None:
        left = self.plot.to_viewport(QPointF()).x() - Slider.HANDLE / 2
        self._under.setContentsMargins(round(left), 0, 0, 0)


def _metrics(snapshot: Snapshot) -> Metrics:
    return snapshot.metrics
