"""The present set-up from many seeds at once, and across the values of one setting."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QProgressBar

from sandbox.analysis.comparison import miniature
from sandbox.analysis.experiments import (
    OUTCOMES,
    VARIATIONS,
    Experiment,
    experiment,
    parse_values,
)
from sandbox.engine.design import restarted
from sandbox.errors import InputError, choose
from sandbox.exercises.pages import Sweep
from sandbox.exercises.rules import require_steps_offered
from sandbox.notation import parse_count, significant
from ui import theme
from ui.control.controller import Controller
from ui.control.tasks import TaskRunner
from ui.panels.panel import Panel
from ui.plots.marks import Lines, Markers, Stroke
from ui.plots.thumbnails import ThumbnailGrid, Tile
from ui.widgets.controls import Choice, button, finish_typing
from ui.widgets.fields import Field
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import Text

SUCCESS = (
    "A run succeeds with 95% of its training rows right, and at most half the mistakes of "
    "guessing; "
    "a regression, with a tenth of the loss of guessing, or as little as the noise allows."
)
TILE_SIDE = 40


class SeedsPanel(Panel):
    key, label, tip, order = "seeds", "Seeds", "Train this set-up from many seeds at once", 12
    least, figure_size, is_in_file = (385, 196), (760, 380), False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.bar = QProgressBar(textVisible=False)
        self.tasks = TaskRunner(controller, self)
        self.tasks.progress.connect(lambda share: self.bar.setValue(round(100 * share)))
        self.tasks.finished.connect(self._show)
        self.tasks.refused.connect(controller.complain)
        self.tasks.ended.connect(self._show_running)

        self.seeds = Choice("Seeds", "How many seeds to start from, counting from 0", "compact")
        self.steps = Field("Steps", parse_count, "1000", "How many steps each run takes")
        self.steps.entered.connect(self._show_steps)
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
        self.tally.tip = SUCCESS
        self.outcome = Choice("Chart", "What the chart shows", "compact")
        self.outcome.picked.connect(self._choose_outcome)

        self.plot = self.new_plot("Runs", tick_room="0.001", is_ruled=True)
        self.lines, self.dots = self.plot.add(Lines()), self.plot.add(Markers())
        self.thumbnails = ThumbnailGrid("Each run's decision region")
        self.thumbnails.picked.connect(self._open)
        steps = Text("steps", "quiet", room="steps")
        top = row(self.seeds, self.steps, steps, self.vary, 1, self.run, spacing=4)
        self._form = holding(column(top, row((self.values, 1), self.outcome), spacing=2))
        pictures = row((self.plot, 1), (self.thumbnails, 1))
        self.body.addLayout(
            column(self._form, (pictures, 1), row((self.tally, 2), (self.bar, 1)), spacing=2)
        )
        self.set_up(8, 1000, None)
        self._clear()
        controller.swept.connect(lambda: None if controller.experiment else self._clear())
        controller.changed.connect(self._show_tally)

    def become_figure(self) -> None:
        super().become_figure()
        self._form.hide()
        self.recolour()

    def recolour(self) -> None:
        if self.controller.experiment:
            self._show(self.controller.experiment)

    @property
    def picture_size(self) -> QSize:
        return self.thumbnails.geometry().united(self.plot.geometry()).size()

    def set_up(self, seeds: int, steps: int, vary: str | None) -> None:
        counts = sorted({4, 8, 16, 32, 64, seeds})
        self.seeds.offer(((count, f"{count} seeds") for count in counts), seeds)
        self._show_steps(steps)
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

    def take_sweep(self, sweep: Sweep) -> None:
        self.controller.panel_wanted.emit(self.key)
        try:
            self.set_up(
                sweep.seeds, sweep.steps, sweep.vary and choose(sweep.vary, VARIATIONS, "setting")
            )
        except InputError as error:
            self.controller.complain(error)
            return
        if sweep.run:
            self.tasks.cancel()
            self.toggle()

    def _clear(self) -> None:
        self.tasks.cancel()
        self.plot.show_notice("Press Run")
        self.thumbnails.show_tiles(())
        self.tally.set_text("Trains this set-up afresh from each seed.", "")
        self.outcome.hide()
        self._show_running()

    def _show_steps(self, steps: int) -> None:
        self.steps.set_room(str(steps)[:7])
        self.steps.show_text(str(steps))

    def _show_values(self) -> None:
        self.values.setVisible(self.vary.value is not None)
        self.values.show_text(VARIATIONS[self.vary.value].usual if self.vary.value else "")

    def _show_running(self) -> None:
        self.run.setText("Cancel" if self.tasks.is_running else "Run")
        self.bar.setValue(0)
        self.bar.setVisible(self.tasks.is_running)

    def _show(self, found: Experiment) -> None:
        if found is not self.controller.experiment:
            self.zoom_to(None)
        self.controller.set_experiment(found)
        trials, look = found.trials, theme.look
        tiles = []
        for value, run, succeeded in trials:
            ending = "diverged" if run.diverged else f"loss {significant(run.scores.loss or 0)}"
            name = f"Seed {run.seed}" if value is None else f"{value}, seed {run.seed}"
            tip = f"{name}: {ending}. Click to open it."
            lines = [f"{'✓' if succeeded else '✗'} {run.seed}"]
            if len(trials) <= 8:
                lines.append(significant(run.scores.loss or 0, 3))
            tiles.append(
                Tile(run.kept, lines, (look.good if succeeded else look.alert, not succeeded), tip)
            )
        label = VARIATIONS[found.vary].label if found.vary else ""
        self.thumbnails.show_tiles(tiles, [f"{label}: {value}" for value in found.groups if label])
        self._show_tally()
        known = [
            (k, o.label.capitalize()) for k, o in OUTCOMES.items() if o.read(trials[0]) is not None
        ]
        options = dict(known) | {"curves": "Loss curves"}
        chosen = self.controller.view.outcome
        self.outcome.offer(options.items(), chosen if chosen in options else known[0][0])
        self.outcome.setVisible(found.vary is not None)
        self._draw()
        self.controller.redraw()

    def _show_tally(self) -> None:
        if not (found := self.controller.experiment):
            return
        wordings = [found.describe(), found.describe(briefly=True)]
        if change := found.change_since(self.controller.state):
            wordings = [f"{words}, before {change} changed" for words in wordings]
            wordings.append(f"From before {change} changed")
        self.tally.set_text(*wordings)

    def _choose_outcome(self, outcome: str) -> None:
        self.controller.set_view(outcome=outcome)
        self._draw()

    def _draw(self) -> None:
        found, look, plot = self.controller.experiment, theme.look, self.plot
        assert found
        if not found.vary or self.outcome.value == "curves":
            box, curves = found.curves()
            tints = {True: theme.tint(look.good, 0.8), False: theme.tint(look.alert, 0.8)}
            runs = zip(curves, (trial.succeeded for trial in found.trials), strict=True)
            self.lines.show_strokes(
                *(Stroke(curve, tints[good], 1, not good) for curve, good in runs)
            )
            self.dots.show_dots(())
            plot.across.configure("step", "whole")
            sampled = ("≈ loss, on a sample of the rows", "≈ loss")
            plot.up.configure(sampled if found.has_sampled_curves else "loss", "log")
        else:
            outcome = OUTCOMES[self.outcome.value]
            box, heights, middles = found.heights(outcome)
            self.lines.show_strokes(Stroke(np.array(list(enumerate(middles))), look.ink, 1.6))
            # A single run's success is 0 or 1, which a dot would not add to.
            rows = [] if self.outcome.value == "succeeded" else heights.tolist()
            each = [(x, y, look.faint) for x, ys in enumerate(rows) for y in ys]
            self.dots.show_dots([*each, *((x, y, look.ink) for x, y in enumerate(middles))])
            ticks = [(float(at), str(value)) for at, value in enumerate(found.groups)]
            plot.across.configure(VARIATIONS[found.vary].label.lower(), ticks=ticks)
            plot.up.configure(
                (outcome.label, outcome.label.split()[-1]), "log" if outcome.is_loss else "linear"
            )
        plot.show_box(box)

    def _open(self, index: int) -> None:
        """Its seed is run again alone, so that what opens is exactly that run."""
        controller, found = self.controller, self.controller.experiment
        assert found
        run = found.trials[index].run
        steps, now = run.step + run.diverged, controller.state
        start = restarted(run.set_up, run.seed)
        try:
            if change := found.change_since(now):
                raise InputError(f"{change} has changed since these runs; press Run again")
            if steps:
                # Asked first, or the weights would be gone and no run made in their place.
                require_steps_offered(controller.document.page, steps)
            controller.stop()
            controller.attempt(f"open seed {run.seed}", lambda _now: start)
        except InputError as error:
            controller.complain(error)
            return
        if steps:
            controller.step(steps, "training")
