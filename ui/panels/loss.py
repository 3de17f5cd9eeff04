"""The loss over the run, and the timeline under it."""

import numpy as np
from PySide6.QtCore import QPointF

from sandbox.analysis.curves import decades, log_curve, logarithm, step_box
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.objective import Reading
from sandbox.engine.state import State
from sandbox.notation import significant
from sandbox.workspace.focus import Focus
from sandbox.workspace.jobs import Request
from ui import theme
from ui.controller import Controller
from ui.panel import Panel
from ui.plots.legend import Entry, Legend
from ui.plots.marks import Dots, Lines, Rules, Stroke
from ui.plots.plot import Plot
from ui.widgets.controls import Slider
from ui.widgets.layouts import row


class LossPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Loss")
        self.legend = Legend(flush_right=True)
        self.header.addWidget(self.legend, 1)

        self.plot = Plot("Loss", tick_room="0.001")
        self.plot.add(Rules())
        self.curves, self.now = self.plot.add(Lines()), self.plot.add(Dots())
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
        self._under = row(self.timeline)
        self.plot.resized.connect(self._align_timeline)
        self.body.addWidget(self.plot, 1)
        self.body.addLayout(self._under)

    def request(self, state: State, focus: Focus) -> Request:
        return Request(_reading)

    def present(self, reading: Reading, state: State) -> None:
        look, timeline = theme.look, self.controller.workspace.timeline
        steps, losses = timeline.losses()
        first, last = timeline.moments[0].step, timeline.moments[-1].step
        self.timeline.setEnabled(last > first)
        self.timeline.show_value((state.step - first) / max(last - first, 1))

        present = np.array([reading.loss, reading.held_out_loss], float)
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
        floor, top = decades(np.append(losses, present))
        self.curves.show(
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
        self.plot.show_box(step_box(first, last, floor, top))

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


def _reading(snapshot: Snapshot) -> Reading:
    return snapshot.reading
