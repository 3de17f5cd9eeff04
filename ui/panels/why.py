"""Why a run is not learning: the trials' curves beside the control's, and their remedies."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QProgressBar, QScrollArea, QWidget

from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.explanation import Inquiry, Verdict, explain
from sandbox.analysis.experiments import difference
from sandbox.analysis.pictures.curves import decades, log_curve, step_box
from sandbox.work import Work
from sandbox.workspace.scheduling.backlog import caught_up, measuring
from sandbox.workspace.timeline import Timeline
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.panels.panel import Panel
from ui.plots.legend import Entry, Legend, pin_colours
from ui.plots.marks import Lines, Stroke
from ui.widgets.controls import button
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text, describe, paragraph, set_role

INVITATION = (
    "Each likely cause is tried on a copy, one change at a time, beside a copy that just "
    "trains on. "
    "Your own network stays as it is."
)
# A loss that has blown up runs off the top, this many times above the lowest start.
HEADROOM = 30


class VerdictView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = paragraph()
        self.apply = button("", "Apply this remedy. Undo takes it back.", lambda: None, "primary")
        self.setLayout(column(self.text, row(self.apply, 1), spacing=4))


class WhyPanel(Panel):
    key, label, tip, order = "why", "Why?", "Find out by trials why it is not learning", 14
    page_name, least, figure_size = "why_panel", (385, 196), (860, 400)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.inquiry: Inquiry | None = None
        self.verdicts: list[VerdictView] = []
        self.bar = QProgressBar(textVisible=False)
        self.tasks = TaskRunner(controller, self)
        self.tasks.progress.connect(lambda share: self.bar.setValue(round(100 * share)))
        self.tasks.finished.connect(self._show)
        self.tasks.refused.connect(controller.complain)
        self.tasks.ended.connect(self._show_standing)

        self.plot = self.new_plot("Trials", tick_room="0.001", is_ruled=True)
        self.plot.up.configure("loss", "log")
        self.curves, self.legend = self.plot.add(Lines()), Legend()
        self.summary, self._list = paragraph(role="quiet"), column(spacing=12)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(page := holding(column(self._list, self.summary, 1, spacing=12)))
        page.setAutoFillBackground(False)
        describe(scroll, "What the trials showed")
        self._chart = holding(column((self.plot, 1), self.legend, spacing=2))
        self._both = row((self._chart, 1), (scroll, 1), spacing=12)

        self.run = button("", "Try the likely causes, each on a copy (W)", self._toggle)
        self.back = button("Back", "Back to the other panels (Esc)", self._leave)
        self.note = Text(role="quiet", room="")
        self._foot = holding(row(self.run, (self.note, 1), (self.bar, 1), self.back))
        self.body.addLayout(self._both, 1)
        self.body.addWidget(self._foot)
        self._show(None)
        controller.opened.connect(self._forget)
        for signal in (controller.changed, controller.stepped, controller.view_changed):
            signal.connect(self._show_standing)

    @property
    def picture_size(self) -> QSize:
        return self.size()

    def become_figure(self) -> None:
        super().become_figure()
        self._foot.hide()
        self._start()

    def resizeEvent(self, _event: object) -> None:
        way = QBoxLayout.Direction
        self._size_text()
        self._both.setDirection(
            way.LeftToRight if self.width() > self.height() else way.BottomToTop
        )

    def _size_text(self) -> None:
        is_roomy = self.height() > theme.look.px(400)
        set_role(self.summary, "" if is_roomy else "quiet")
        for view in self.verdicts:
            set_role(view.text, "working" if is_roomy else "")

    def find_out(self) -> None:
        """Unless it has the room already, it takes the window until a remedy is chosen."""
        if self.controller.hides(self.page_name):
            self.controller.say("This exercise leaves that for you to find out.")
            return
        if not self.isVisible() or self.height() < self.window().height() / 2:
            self.controller.set_view(enlarged=self.key)
        if not (self.inquiry and self.inquiry.case.state is self.controller.state):
            self._start()

    def _toggle(self) -> None:
        if self.tasks.is_running:
            self.tasks.cancel()
        else:
            self._start()

    def _start(self) -> None:
        self.controller.stop()
        self.tasks.start(_inquiring(self.controller.workspace.timeline))
        self._show(None)

    def _forget(self) -> None:
        self.tasks.cancel()
        self._show(None)

    def _leave(self) -> None:
        if self.controller.view.enlarged == self.key:
            self.controller.set_view(enlarged=None)

    def _apply(self, index: int) -> None:
        assert self.inquiry
        verdict = self.inquiry.verdicts[index]
        if verdict.trial:
            self.controller.edit(f"try {verdict.trial.remedy.change}", verdict.trial.remedy.edit)
        elif verdict.step is not None:
            self.controller.go_to_step(verdict.step)
        self._leave()

    def _show(self, inquiry: Inquiry | None) -> None:
        self.inquiry, verdicts = inquiry, inquiry.verdicts if inquiry else []
        while len(self.verdicts) < len(verdicts):
            self._list.addWidget(view := VerdictView())
            view.apply.clicked.connect(partial(self._apply, len(self.verdicts)))
            self.verdicts.append(view)
        for at, view in enumerate(self.verdicts):
            view.setVisible(at < len(verdicts))
        for view, verdict in zip(self.verdicts, verdicts, strict=False):
            view.text.setText(verdict.text)
            view.apply.setText(verdict.remedy or "")
        self.summary.setText(inquiry.summary if inquiry else INVITATION)
        self._size_text()
        self._chart.setVisible(inquiry is not None)
        self.zoom_to(None)
        self.recolour()
        self._show_standing()

    def recolour(self) -> None:
        if not (inquiry := self.inquiry):
            return
        if not inquiry.trials and inquiry.verdicts and inquiry.verdicts[0].step is not None:
            self._draw_history(inquiry.case)
        else:
            self._draw(inquiry)

    def _show_standing(self) -> None:
        """What is running, and whether what is shown still holds."""
        controller, inquiry, is_running = self.controller, self.inquiry, self.tasks.is_running
        self.run.setText("Cancel" if is_running else "Try again" if inquiry else "Find out")
        self.run.setEnabled(not inquiry or inquiry.case.state is not controller.state)
        self.bar.setVisible(is_running)
        self.back.setVisible(controller.view.enlarged == self.key)
        self.note.setVisible(not is_running)
        if not is_running:
            self.bar.setValue(0)
        if not inquiry:
            self.note.set_text("")
            return
        then, now = inquiry.case.state, controller.state
        change = difference(then, now) or "the seed" * (then.init != now.init)
        self.note.set_text(
            f"From before {change} changed" if change else f"From step {then.step:,}", ""
        )
        # An exercise is for the learner to put right.
        is_offered = not (self.is_figure or controller.document.exercise)
        for view, verdict in zip(self.verdicts, inquiry.verdicts, strict=False):
            view.apply.setVisible(is_offered and verdict.remedy is not None)
            view.apply.setEnabled(not change and self._can_reach(verdict))

    def _can_reach(self, verdict: Verdict) -> bool:
        """Weights are not kept for every step."""
        if verdict.step is None:
            return True
        nearest = self.controller.document.timeline.at(verdict.step).now.step
        return abs(nearest - verdict.step) <= verdict.step / 4

    def _draw_history(self, case: Case) -> None:
        """Overfitting needs no trial: the run so far shows it."""
        steps, *losses = np.array([(s, m.loss, m.held_out_loss) for s, m in case.history], float).T
        floor, top = decades(np.array(losses))
        styles = {"train": (theme.look.ink, False), "held out": (theme.look.held_out, True)}
        self.plot.across.configure("step", "whole")
        self.plot.show_box(step_box(steps[0], steps[-1], floor, top))
        curves = zip(losses, styles.values(), strict=True)
        self.curves.show_strokes(
            *(
                Stroke(log_curve(steps, own, floor), colour, 2, dashed)
                for own, (colour, dashed) in curves
            )
        )
        self.legend.show_entries([(style, name) for name, style in styles.items()])

    def _draw(self, inquiry: Inquiry) -> None:
        self.plot.across.configure(("steps of the trial", "steps"), "whole")
        look, courses = theme.look, [inquiry.control, *(each.course for each in inquiry.trials)]
        curves = np.vstack([course.curve for course in courses])
        ceiling = HEADROOM * min(course.readings[0].loss for course in courses)
        floor, top = decades(np.minimum(curves[:, 1], ceiling))
        self.plot.show_box(step_box(0, round(curves[:, 0].max()), floor, top))
        stated = {
            each.trial.remedy.phrase: each.trial.course for each in inquiry.verdicts if each.trial
        }
        colours = dict(zip(stated, pin_colours(), strict=False))
        others = [each.course for each in inquiry.trials if each.remedy.phrase not in colours]
        drawn = [(course, look.faint, 1.0) for course in others] + [
            (inquiry.control, look.ink, 2.0)
        ]
        drawn += [(stated[phrase], colour, 2.0) for phrase, colour in colours.items()]
        self.curves.show_strokes(
            *(
                Stroke(log_curve(each.curve[:, 0], each.curve[:, 1], floor), colour, width)
                for each, colour, width in drawn
            )
        )
        named = {"As it is": look.ink, **colours} | ({"Other trials": look.faint} if others else {})
        entries: list[Entry] = [((colour, False), name) for name, colour in named.items()]
        self.legend.show_entries(entries)


def _inquiring(timeline: Timeline) -> Work[Inquiry]:
    timeline = yield from caught_up(timeline)
    snapshot = yield from measuring(timeline.state)
    return (yield from explain(Case(snapshot, timeline.since_last_edit())))
