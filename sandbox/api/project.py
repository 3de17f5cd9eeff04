"""A project, which never changes: what would change one gives a new one back."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.findings import Finding, diagnose, is_untrained, setback
from sandbox.analysis.diagnosis.yardsticks import baseline_accuracy
from sandbox.analysis.report import Report, describe, report, summary
from sandbox.analysis.snapshot import Snapshot
from sandbox.api.explanation import Explanation, Reason
from sandbox.arrays import Array
from sandbox.editing.settings import set_training
from sandbox.engine.running.inference import answers
from sandbox.engine.running.trainer import train
from sandbox.engine.state import State
from sandbox.engine.targets import class_probabilities, decide
from sandbox.errors import InputError, at, choose
from sandbox.formats import project as project_file
from sandbox.formats.files import write_atomically
from sandbox.formats.from_python import as_inputs
from sandbox.work import finish
from sandbox.workspace.document import Document
from sandbox.workspace.progress import progress_of
from sandbox.workspace.timeline import Moment

File = str | os.PathLike[str]
# By name, or by number from 1.
ColumnName = str | int


@dataclass(frozen=True)
class Run:
    """How one seed of a sweep ended."""

    seed: int
    step: int
    loss: float | None
    accuracy: float | None
    held_out_loss: float | None
    held_out_accuracy: float | None
    diverged: bool
    succeeded: bool
    #: Of the setting that was varied, if one was.
    value: Any


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """A network with its data and training settings: what a project file holds."""

    _document: Document
    #: What was left out or ignored on the way in, or why training stopped before its last step.
    notes: tuple[str, ...] = ()
    #: Whether the `train` that gave this project stopped on its last finite state.
    diverged: bool = False
    # Where that `train` began.
    _before: State | None = None

    @property
    def _state(self) -> State:
        return self._document.state

    def __repr__(self) -> str:
        shape = "-".join(map(str, self._state.network.widths))
        return f"<Project {shape}, {len(self.x):,} rows, step {self.step:,}>"

    @property
    def step(self) -> int:
        """How many updates have been made."""
        return self._state.step

    @cached_property
    def setback(self) -> str:
        """How the `train` that gave this project left it far worse than it found it, if it did."""
        if self.diverged:
            return "it diverged"
        if not self._before:
            return ""
        first, last = Snapshot(self._before).metrics, self._evaluated.timeline.now.metrics
        return setback(self._state, first.loss or 0.0, (last and last.loss) or 0.0)

    @property
    def weights(self) -> list[Array]:
        """For each layer, a read-only matrix with a row for each input: a layer is `x @ W + b`."""
        return [block[:-1] for block in self._state.network.blocks]

    @property
    def biases(self) -> list[Array]:
        """For each layer, a read-only vector."""
        return [block[-1] for block in self._state.network.blocks]

    @property
    def x(self) -> Array:
        """The inputs, a row for each example, unscaled."""
        return self._state.data.x

    @property
    def y(self) -> NDArray[Any]:
        """The targets, in the form that `predict` gives."""
        data = self._state.data
        return self._named(data.labels) if data.classes else _flat(data.y)

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes; empty for regression."""
        return self._state.data.classes

    @property
    def baseline_accuracy(self) -> float | None:
        """Where the classes are uneven, the training accuracy of always answering the commonest."""
        return baseline_accuracy(self._state.data)

    def outputs(self, x: ArrayLike) -> Array:
        """The output layer's values, a row for each row of `x`, with any scaling applied."""
        outputs = answers(self._state.network, as_inputs(x, self.x.shape[1]))
        if (overflowed := np.isnan(outputs[:, 0])).any():
            raise InputError(f"x[{overflowed.argmax()}]: its numbers overflow in the network")
        return outputs

    def predict(self, x: ArrayLike) -> NDArray[Any]:
        """A class for each row (its name, or its number if the names are numbers), or a value."""
        outputs = self.outputs(x)
        if not self.classes:
            return _flat(outputs)
        return self._named(decide(outputs, self._state.network.outputs))

    def probabilities(self, x: ArrayLike) -> Array:
        """A column for each of `classes`."""
        chances = class_probabilities(self.outputs(x), self._state.network.outputs)
        if chances is None or not self.classes:
            raise InputError("only sigmoid, tanh and softmax outputs for classes are probabilities")
        return chances

    def predict_table(
        self,
        table: File,
        *,
        decimal: str | None = None,
        sheet: str | None = None,
        header: bool | None = None,
        same_decimal: bool = False,
    ) -> tuple[Iterator[str], list[str]]:
        """CSV of a table's rows with predictions, in pieces; and notes on how it was read.

        With `same_decimal`, a table with decimal commas gets those back, between semicolons.
        """
        from sandbox.data.tables.matching import column_names
        from sandbox.formats.importing import table_from_file
        from sandbox.formats.spreadsheets import predictions

        read = table_from_file(Path(table), column_names(self._state.data), sheet, header)
        with at(table):
            pieces, notes = predictions(self._state, read, decimal or "", same_decimal)
        return pieces, notes + self._if_untrained

    def predict_pictures(self, files: Iterable[File]) -> tuple[Iterator[str], list[str]]:
        """As `predict_table`, with a row for each picture file. Folders are searched."""
        from sandbox.formats.spreadsheets import picture_predictions

        pieces, notes = picture_predictions(self._state, list(map(Path, files)))
        return pieces, notes + self._if_untrained

    def generate(
        self, start: str = "", count: int = 10, seed: int = 0, temperature: float = 1.0
    ) -> list[str]:
        """New items from a network for text, each beginning with `start`."""
        from sandbox.analysis.sampling import samples

        return samples(self._state, start, count, seed, temperature)

    def with_training(self, **settings: object) -> "Project":
        """With other values for these keys of the file's `training` section, and no others."""
        state, timeline = set_training(self._state, **settings), self._document.timeline
        timeline = timeline if state is self._state else timeline.edited(state)
        return Project(replace(self._document, timeline=timeline))

    def train(self, steps: int, progress: Callable[[int], object] | None = None) -> "Project":
        """After `steps` more updates. `progress` is given the number made since its last call."""
        end = train(self._state, steps, progress)
        timeline = self._document.timeline
        moments = [Moment(state.step, state, trained=True) for state in end.waypoints]
        if end.state.step > self.step:
            timeline = timeline.extended([*moments, Moment.reached(end.state, end.metrics)])
        document, notes = replace(self._document, timeline=timeline), [end.stopped]
        if end.diverged:
            findings = diagnose(Snapshot(end.state), diverged=True)
            notes = [each.text for each in findings if each.kind in ("penalty", "learning_rate")]
        return Project(document, tuple(filter(None, notes)), end.diverged, self._state)

    def inspect(self) -> Report:
        """Losses, accuracies, outputs, every layer's values and gradients, and what is wrong."""
        return report(self._snapshot, self._findings)

    @np.errstate(all="ignore")
    def explain(self, progress: Callable[[float], object] | None = None) -> Explanation:
        """Find out by trials why it is not learning. `progress` hears the share that is done."""
        from sandbox.analysis.diagnosis.explanation import explain

        timeline = self._evaluated.timeline
        case = Case(self._snapshot, timeline.since_last_edit())
        inquiry = finish(explain(case), progress)
        first = inquiry.verdicts[0] if inquiry.verdicts else None
        if first and first.trial:
            timeline = timeline.edited(first.trial.remedy.edit(self._state))
        elif first and first.step is not None:
            timeline = timeline.at(first.step)
        findings = tuple(Reason(each.kind, each.text, each.remedy) for each in inquiry.verdicts)
        return Explanation(
            findings, inquiry.summary, Project(replace(self._document, timeline=timeline))
        )

    def describe(self) -> str:
        """What the data is taken to be: its rows, inputs and target."""
        return describe(self._state.data)

    def summary(self) -> str:
        """The main figures of `inspect` in a few lines, for people."""
        document = self._document
        figures = summary(self._snapshot, self._findings, document.title)
        return "\n".join(filter(None, [figures, progress_of(document).describe(document.student)]))

    def sweep(
        self,
        seeds: Iterable[int],
        steps: int,
        *,
        vary: str | None = None,
        values: Sequence[Any] = (),
        progress: Callable[[float], object] | None = None,
    ) -> list[Run]:
        """Train afresh from each seed, and with `vary` for each of that setting's `values`.

        `progress` hears the share that is done.
        """
        from sandbox.analysis.experiments import VARIATIONS, experiment

        if len(values) and not vary:
            raise InputError("values were given, but no setting to vary")
        if vary:
            vary = choose(vary, VARIATIONS, "setting to vary")
            if not len(values):
                raise InputError(f"no values were given for {vary}")
            values = [VARIATIONS[vary].parse(str(value)) for value in values]
        listed = seeds if isinstance(seeds, range) else list(map(int, seeds))
        found = finish(experiment(self._state, listed, steps, vary, values), progress)
        return [
            Run(run.seed, run.step, *run.scores, run.diverged, succeeded, value)
            for value, run, succeeded in found.trials
        ]

    def check(self, against: "Project | None" = None) -> dict[str, bool]:
        """Each condition and question of the exercise's pages, and whether it is met.

        Against the lecturer's copy, a change to a goal or a locked number is one that fails.
        """
        from sandbox.homework.handouts import with_answers
        from sandbox.homework.marking import Marker, mark_alone

        work = self._document
        marks = Marker(with_answers(against._document)).mark(work) if against else mark_alone(work)
        return {
            f"page {mark.page}: {text}" if len(marks) > 1 else text: is_met
            for mark in marks
            for text, is_met in mark.findings
        }

    def handout(self) -> "Project":
        """The exercise of a lecturer's copy, without the right answers to marked questions."""
        from sandbox.homework.handouts import handout

        return Project(handout(self._document))

    def trace(self, row: int | None = None, *, batch: bool = False, answers: bool = True) -> str:
        """One training step worked out, as Markdown. `row` indexes `x`."""
        from sandbox.analysis.backprop.trace import trace
        from sandbox.formats.worked_step import markdown

        worked = trace(self._state, row, batch)
        if row not in (None, worked.row):
            raise InputError("that row is not in the next batch; leave out the row or the batch")
        return markdown(worked, answers, self._document.title)

    def save(self, path: File, *, replace: bool = True) -> None:
        """Write a project file, atomically. Without `replace`, a different file is left alone."""
        project_file.save(self._evaluated, Path(path), replace)

    def export(
        self,
        path: File,
        *,
        panel: str | None = None,
        size: tuple[int, int] | None = None,
        framework: str | None = None,
        steps: int | None = None,
        morph: bool = False,
        replace: bool = True,
    ) -> list[str]:
        """Write a model, a script, the loss history or a picture, by the name's extension.

        `size` is a picture's width and height in pixels, and `steps` trains so much further first.
        Gives notes on anything that could not be shown.
        Without `replace`, a different file is left alone, unless it is a picture.
        """
        from sandbox.formats import exporting
        from sandbox.workspace.replay import with_history

        path, suffix = Path(path), Path(path).suffix.lower()
        with at(path):
            exporting.require_fitting(suffix, panel, framework, morph, size)
        if suffix in exporting.PICTURE_SUFFIXES:
            given = {
                f"--panel={panel}": panel,
                f"--size={'x'.join(map(str, size or ()))}": size,
                f"--steps={steps}": steps is not None,
                "--morph": morph,
            }
            options = (option for option, is_given in given.items() if is_given)
            return self._run_window_program(["export", *options, "--", "-", str(path)])
        if suffix == ".csv":
            timeline, notes = with_history(self._document.timeline, steps or 0)
            write_atomically(path, exporting.history_csv(timeline.metrics_by_step()), replace)
            return notes
        end = self.train(steps) if steps else Project(self._document)
        content, notes = exporting.model_file(end._document, suffix, framework or "numpy")
        write_atomically(path, content, replace)
        if end.setback and not end.diverged:
            notes.append(f"The further steps did harm: {end.setback}.")
        return [*end.notes, *notes]

    def show(self) -> None:
        """Open a copy in the window, and wait until that is closed."""
        self._run_window_program(["open", "-"])

    def _run_window_program(self, arguments: list[str]) -> list[str]:
        """In a process of its own, so that this one never loads Qt or needs an event loop."""
        import subprocess

        from sandbox.workspace.scheduling.processes import with_our_path

        command = [sys.executable, "-P", "-m", "ui", *arguments]
        content, environment = project_file.encode(self._evaluated), with_our_path()
        ended = subprocess.run(
            command, input=content, env=environment, stderr=subprocess.PIPE, check=False
        )
        said = ended.stderr.decode(errors="replace").strip()
        if ended.returncode:
            raise InputError(said.removeprefix("mlp-sandbox: "))
        return re.findall("^mlp-sandbox: (.*)", said, re.MULTILINE)

    @cached_property
    def _evaluated(self) -> Document:
        """Training leaves its waypoints unmeasured, since a script may never ask about them."""
        return replace(self._document, timeline=self._document.timeline.evaluated())

    @property
    def _if_untrained(self) -> list[str]:
        note = "These predictions are from an untrained network; train and save it first."
        return [note] * is_untrained(self._snapshot)

    @cached_property
    def _snapshot(self) -> Snapshot:
        return Snapshot(self._state)

    @cached_property
    def _findings(self) -> list[Finding]:
        return diagnose(self._snapshot, self._evaluated.timeline.since_last_edit(), self.diverged)

    def _named(self, labels: NDArray[np.intp]) -> NDArray[Any]:
        is_numeric = all(
            name.removeprefix("-").isdecimal() and len(name) < 18 for name in self.classes
        )
        return np.array([int(name) for name in self.classes] if is_numeric else self.classes)[
            labels
        ]


def _flat(columns: Array) -> Array:
    return columns[:, 0] if columns.shape[1] == 1 else columns
