"""The loss over the run, and the timeline under it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from sandbox.analysis.pictures.curves import dashes, thinned
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.running.objective import Metrics
from sandbox.engine.state import State
from sandbox.notation import roughly, significant
from sandbox.workspace.charts import loss_chart
from sandbox.workspace.pins import pin_names
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.legend import Legend, pin_colours
from ui.plots.marks import Label, Labels, Lines, Markers, Stroke
from ui.widgets.controls import Slider, small_button
from ui.widgets.layouts import row
from ui.widgets.text import plain_tip


class LossPanel(Panel):
    key, label, order = "loss", "Loss", 5
    tip = "How far the outputs are from the targets, over the run"
    page_name, least = "loss_panel", (250, 180)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.legend, self.pins = Legend(flush_right=True), Legend()
        self.header.addWidget(self.legend, 1)
        self.plot = plot = self.new_plot("Loss", tick_room="0.001", has_tools=True, is_ruled=True)
        self.curves, self.now, self.best = (
            plot.add(Lines()),
            plot.add(Markers()),
            plot.add(Markers()),
        )
        self.best_name = plot.add(Labels(is_backed=True))
        plot.across.configure("step", "whole")
        plot.up.configure("loss", "log")
        plot.pressed.connect(lambda: controller.hold(plot.drag))
        for signal in (plot.pressed, plot.dragged):
            signal.connect(self._go_to_pixel)
        plot.resized.connect(self._align_timeline)

        self.timeline = Slider("Timeline", "Drag to go back to an earlier step")
        self.timeline.sliderPressed.connect(partial(controller.hold, self.timeline.drag))
        self.timeline.sliderReleased.connect(controller.repaint)
        self.timeline.picked.connect(self._go_to_share)
        self.timeline.nudged.connect(lambda by: controller.travel(lambda line: line.moved(by)))
        tip = "Go back to the step with the lowest held-out loss"
        self.to_best = small_button("Back to the best", tip, controller.go_to_best)
        self._under = row((self.timeline, 1), self.to_best)
        self.body.addWidget(plot, 1)
        self.body.addWidget(self.pins)
        self.body.addWidget(self.optional("timeline", self._under))

    def request(self, state: State, view: ViewState) -> Request:
        return Request(_metrics)

    def present(self, picture: tuple[Metrics, bool], state: State) -> None:
        (metrics, is_estimate), look, document = picture, theme.look, self.controller.document
        first, last = document.timeline.moments[0].step, document.timeline.moments[-1].step
        self.timeline.setEnabled(last > first)
        self.timeline.show_value((state.step - first) / max(last - first, 1))
        styles = [(look.ink, False), (look.held_out, True), (look.faint, False)]
        figures = {
            f"train {roughly(is_estimate)}": metrics.loss,
            f"held out {roughly(is_estimate)}": metrics.held_out_loss,
            "penalty ": metrics.penalty or None,
        }
        self.legend.show_entries(
            [
                (style, name + significant(figure, 2 if is_estimate else 4))
                for style, (name, figure) in zip(styles, figures.items(), strict=True)
                if figure is not None
            ]
        )
        if not len(state.data):
            self.plot.show_notice("No data")
            self.to_best.hide()
            self.pins.hide()
            return
        runs = [pin.run for pin in document.pins]
        box, (*pinned, own), heights, best = loss_chart(
            document.timeline, runs, metrics, is_estimate
        )
        *names, own_name = pin_names(document.pins, state)
        pins = list(zip(names, pin_colours(), strict=False))
        strokes = [
            Stroke(curve, colour, 1.2, dashed)
            for curves, (_, colour) in zip(pinned, pins, strict=True)
            for curve, dashed in zip(curves, (False, True), strict=False)
        ]
        strokes += [
            Stroke(curve, c, 1.6, dashed) for curve, (c, dashed) in zip(own, styles, strict=True)
        ]
        if state.step < last:
            strokes.append(
                Stroke(np.array([[state.step, box.bottom], [state.step, box.top]]), look.quiet)
            )
        self.plot.show_box(box)
        known = (stroke for stroke in strokes if not np.isnan(stroke.points[:, 1]).all())
        self.curves.show_strokes(*map(self._light, known))
        self.now.show_dots([(state.step, y, c) for y, (c, _) in zip(heights, styles, strict=True)])
        self.best.show_dots([(*best, look.held_out)] if best else [])
        is_late = best and best[0] > (box.left + box.right) / 2
        side = (-1 if is_late else 1, 1 if best and best[1] > (box.bottom + box.top) / 2 else -1)
        self.best_name.show_labels([Label("best", *best, look.held_out, side)] if best else [])
        since = " since the edit" if document.timeline.was_edited else ""
        if best:
            self.to_best.setToolTip(
                plain_tip(f"Go to step {best[0]:,}: the lowest held-out loss{since}")
            )
        self.to_best.setVisible(best is not None)
        now = [(own_name, look.ink)]
        self.pins.show_entries([((colour, False), name) for name, colour in pins + now])
        self.pins.setVisible(bool(pins))

    def _light(self, stroke: Stroke) -> Stroke:
        points = (dashes if stroke.dashed else thinned)(stroke.points, self.plot.pixel)
        return stroke._replace(points=points, dashed=False)

    def _go_to_share(self, share: float) -> None:
        moments = self.controller.document.timeline.moments
        self.controller.go_to_step(
            round(moments[0].step + share * (moments[-1].step - moments[0].step))
        )

    def _go_to_pixel(self, pixel: QPointF) -> None:
        self.controller.go_to_step(round(self.plot.to_data(pixel)[0]))

    def _align_timeline(self) -> None:
        self._under.setContentsMargins(round(self.plot.area.left() - Slider.HANDLE / 2), 0, 0, 0)


def _metrics(snapshot: Snapshot) -> tuple[Metrics, bool]:
    return snapshot.metrics, snapshot.is_estimate
