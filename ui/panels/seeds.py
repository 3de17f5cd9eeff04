"""The present set-up from many seeds at once, and across the values of one setting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QProgressBar

from sandbox.analysis.comparison import miniature
from sandbox.analysis.experiments import VARIATIONS, Experiment, Trial, experiment, parse_values
from sandbox.analysis.pictures.curves import decades, log_curve, step_box
from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.shading import segments
from sandbox.arrays import clip_for_drawing
from sandbox.engine.design import restarted
from sandbox.errors import InputError
from sandbox.exercises.rules import require_steps_offered
from sandbox.notation import parse_count, significant
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.panels.panel import Live
from ui.plots.marks import Dots, Lines, Rules, Stroke
from ui.plots.plot import Plot
from ui.plots.thumbnails import ThumbnailGrid, Tile
from ui.widgets.controls import Choice, button
from ui.widgets.fields import Field, finish_typing
from ui.widgets.layouts import column, row
from ui.widgets.text import Text

SUCCESS = "A run succeeds with 95% of its training rows right, or a tenth of the loss of guessing."
OUTCOMES: dict[str, Callable[[Trial], float | None]] = {
    "share that succeeded": lambda trial: float(trial.succeeded),
    "held-out accuracy": lambda trial: trial.run.scores.held_out_accuracy,
    "held-out loss": lambda trial: trial.run.scores.held_out_loss,
    "training loss": lambda trial: trial.run.scores.loss,
}
CURVES = "loss curves"
TILE_SIDE = 40


class SeedsPanel(Live):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.experiment: Experiment | None = None
        self.bar = QProgressBar(textVisible=False)
        self.tasks = TaskRunner(controller, self)
        self.tasks.progress.connect(lambda share: self.bar.setValue(round(100 * share)))
        self.tasks.finished.connect(self._show)
        self.tasks.refused.connect(controller.complain)
        self.tasks.ended.connect(self._show_running)

        self.seeds = Choice("Seeds", "How many seeds to start from, counting from 0", "compact")
        self.steps = Field("Steps", parse_count, "10000", "How many steps each run takes")
        self.steps.entered.connect(lambda steps: self.steps.show_text(str(steps)))
        self.steps.refused.connect(controller.complain)
        self.vary = Choice("Vary", "A setting to try several values of", "compact")
        self.vary.picked.connect(self._show_values)
        self.values = Field(
            "Values", str, "0.01 0.1 1", "The values to try, with spaces between them"
        )
        self.values.entered.connect(self.values.show_text)
        self.run = button(
            "Run", "Train them all; your own network stays as it is", self.toggle, "primary"
        )
        self.tally = Text(role="quiet", room="")
        self.tally.setToolTip(SUCCESS)
        self.outcome = Choice("Chart", "What the chart shows", "compact")
        self.outcome.picked.connect(self._draw)

        self.plot = Plot("Runs", tick_room="0.001")
        self.plot.add(Rules())
        self.lines, self.dots = self.plot.add(Lines()), self.plot.add(Dots())
        self.thumbnails = ThumbnailGrid("Each run's decision region")
        self.thumbnails.picked.connect(self._open)
        top = row(
            self.seeds,
            self.steps,
            Text("steps", "quiet", room="steps"),
            self.vary,
            (self.values, 1),
            0,
            self.run,
            spacing=4,
        )
        foot = row((self.tally, 2), (self.bar, 1), self.outcome)
        self.setLayout(column(top, (row((self.plot, 1), (self.thumbnails, 1)), 1), foot, spacing=2))
        self.set_up(8, 1000, None)
        self._clear()
        controller.opened.connect(self._clear)
        controller.changed.connect(self._show_tally)

    def set_up(self, seeds: int, steps: int, vary: str | None) -> None:
        counts = sorted({4, 8, 16, 32, 64, seeds})
        self.seeds.offer(((count, f"{count} seeds") for count in counts), seeds)
        self.steps.show_text(str(steps))
        settings = (
            (key, f"Vary {variation.label.lower()}") for key, variation in VARIATIONS.items()
        )
        self.vary.offer([(None, "Vary nothing"), *settings], vary)
        self._show_values()

    def toggle(self) -> None:
        finish_typing()
        if self.tasks.is_running:
            self.tasks.cancel()
            return
        vary = self.vary.value
        try:
            values = parse_values(vary, self.values.text()) if vary else []
        except InputError as error:
            self.controller.complain(error)
            return
        seeds, steps = range(self.seeds.value), parse_count(self.steps.text())
        picture = partial(miniature, side=TILE_SIDE)
        self.tasks.start(experiment(self.controller.state, seeds, steps, vary, values, picture))
        self._show_running()

    def _clear(self) -> None:
        self.tasks.cancel()
        self.experiment = None
        self.plot.show_notice("Press Run")
        self.thumbnails.show_tiles(())
        self.tally.set_text("Trains this set-up afresh from each seed.")
        self.outcome.hide()
        self._show_running()

    def _show_values(self) -> None:
        self.values.setVisible(self.vary.value is not None)
        self.values.show_text(VARIATIONS[self.vary.value].usual if self.vary.value else "")

    def _show_running(self) -> None:
        self.run.setText("Cancel" if self.tasks.is_running else "Run")
        self.bar.setValue(0)
        self.bar.setVisible(self.tasks.is_running)

    def _show(self, found: Experiment) -> None:
        self.experiment = found
        trials, look = self.experiment.trials, theme.look
        tiles = []
        for value, run, succeeded in trials:
            ending = "diverged" if run.diverged else f"loss {significant(run.scores.loss or 0)}"
            name = f"Seed {run.seed}" if value is None else f"{value}, seed {run.seed}"
            tip = f"{name}: {ending}. Click to open it."
            lines = [f"{'✓' if succeeded else '✗'} {run.seed if value is None else value}"]
            lines += [significant(run.scores.loss or 0, 3)] * (len(trials) <= 8)
            tiles.append(
                Tile(run.kept, lines, (look.good if succeeded else look.alert, not succeeded), tip)
            )
        self.thumbnails.show_tiles(tiles)
        self._show_tally()
        known = [name for name, read in OUTCOMES.items() if read(trials[0]) is not None]
        usual = next((name for name in known if "held-out" in name), known[0])
        self.outcome.offer(((name, name.capitalize()) for name in (*known, CURVES)), usual)
        self.outcome.setVisible(self.experiment.vary is not None)
        self._draw()
        self.controller.redraw()

    def _show_tally(self) -> None:
        if not (found := self.experiment):
            return
        wordings = [found.describe(), found.describe(briefly=True)]
        if change := found.change_since(self.controller.state):
            wordings = [f"{words}, before {change} changed" for words in wordings]
            wordings.append(f"From before {change} changed")
        self.tally.set_text(*wordings)

    def _draw(self) -> None:
        assert self.experiment
        if self.experiment.vary and self.outcome.value != CURVES:
            self._draw_outcomes(self.experiment)
            return
        look, trials = theme.look, self.experiment.trials
        floor, top = decades(np.concatenate([trial.run.curve[:, 1] for trial in trials]))
        self.dots.dots = ()
        self.lines.show(
            *(
                Stroke(
                    log_curve(run.curve[:, 0], run.curve[:, 1], floor),
                    theme.tint(look.good if good else look.alert, 0.8),
                    1,
                    not good,
                )
                for _, run, good in trials
            )
        )
        self.plot.across.configure("step", "whole")
        self.plot.up.configure("loss", "log")
        self.plot.show_box(step_box(0, max(trial.run.step for trial in trials), floor, top))

    def _draw_outcomes(self, found: Experiment) -> None:
        assert found.vary
        look, name, groups = theme.look, self.outcome.value, found.groups
        scores = clip_for_drawing(
            np.array([list(map(OUTCOMES[name], trials)) for trials in groups.values()], float)
        )
        is_loss, places = "loss" in name, np.arange(len(groups))
        bottom, top = decades(scores) if is_loss else (min(scores.min(), 0.9) - 0.05, 1.05)
        heights = np.log10(np.maximum(scores, 10**bottom)) if is_loss else scores
        middle = np.median(heights, axis=1) if is_loss else heights.mean(axis=1)
        self.lines.show(Stroke(segments(np.column_stack([places, middle])), look.ink, 1.6))
        each = (
            []
            if "share" in name
            else [(x, y, look.faint) for x, ys in enumerate(heights.tolist()) for y in ys]
        )
        self.dots.dots = [*each, *((x, y, look.ink) for x, y in enumerate(middle.tolist()))]
        ticks = [(float(at), str(value)) for at, value in enumerate(groups)]
        self.plot.across.configure(VARIATIONS[found.vary].label.lower(), ticks=ticks)
        self.plot.up.configure(name.replace("share that ", ""), "log" if is_loss else "linear")
        self.plot.show_box(Box(-0.4, len(groups) - 0.6, bottom, top))

    def _open(self, index: int) -> None:
        """Its seed is run again alone, so that what opens is exactly that run."""
        assert self.experiment
        run, controller = self.experiment.trials[index].run, self.controller
        steps, now = run.step + run.diverged, controller.state
        start = replace(restarted(run.set_up, run.seed), title=now.title, exercise=now.exercise)
        try:
            if change := self.experiment.change_since(now):
                raise InputError(f"{change} has changed since these runs; press Run again")
            if steps:
                # Asked first, or the weights would be gone and no run made in their place.
                require_steps_offered(now, steps)
            controller.stop()
            controller.attempt(f"open seed {run.seed}", lambda _now: start)
        except InputError as error:
            controller.complain(error)
            return
        if steps:
            controller.step(steps, "training")
