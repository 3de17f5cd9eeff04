"""What each command does, in terms of the Python API. Only those that draw load Qt."""

import builtins
import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import chain
from pathlib import Path

import sandbox
from sandbox.data import pictures
from sandbox.errors import InputError, at
from sandbox.formats import project
from sandbox.formats.exporting import PICTURE_SUFFIXES, require_fitting
from sandbox.formats.files import (
    FileInTheWay,
    fingerprint,
    is_same_file,
    require_writable,
    write_atomically,
)
from sandbox.formats.json_text import compact, compact_pieces
from sandbox.notation import counted, one_line, parse_size, parse_words, percent
from sandbox.workspace.document import Document
from ui.cli.endings import DONE, FAILED, NOT_ACHIEVED

SCREEN_VARIABLES = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"


def open_window(options: Namespace) -> int:
    from sandbox.formats.importing import Kind, kind_of

    path = options.file
    is_project = path and kind_of(path) is Kind.PROJECT and not path.is_dir()
    seen = fingerprint(path) if is_project else None
    document = _document(path) if is_project else None
    if sys.platform == "linux" and not any(map(os.environ.get, SCREEN_VARIABLES)):
        # Qt would abort, and advise installing the program again.
        raise InputError("there is no screen for the window; --help lists what works without one")
    # Until the window is up, nearly all that is made lives to the end.
    gc.disable()
    _load_qt()
    from ui.app import run_window

    return run_window(document, None if str(path) == "-" else path, seen)


def inspect(options: Namespace) -> int:
    _report(sandbox.load(options.file), options.json, options.file)
    return DONE


def train(options: Namespace) -> int:
    file, out = options.file, _out(options)
    seen = fingerprint(file) if out and is_same_file(out, file) else None
    start = sandbox.load(file)
    is_in_the_way = out and out.exists() and not (options.force or seen)
    if out and is_in_the_way and not _could_be_run(out, start, options.steps):
        raise FileInTheWay(out)
    try:
        with at(file), _progress_bar(options.steps) as progress:
            end = start.train(options.steps, progress)
    except KeyboardInterrupt:
        raise KeyboardInterrupt("interrupted; the run was not saved") from None

    notes = [f"{file}: {note}" for note in end.notes]
    if not out:
        if end.step > start.step:
            notes.append("The run was not saved; --out FILE keeps it.")
    elif end.setback and out.exists() and not options.force:
        notes.append(
            f"The run was not saved, because {end.setback}. {out} is as it was; "
            "to keep the run, choose another name or add --force."
        )
    else:
        # Another program may have saved the file while this one trained.
        end.save(out, replace=options.force or (seen is not None and seen == fingerprint(out)))
    _report(end, options.json, out if out and out.exists() else file)
    tell(*notes)
    return NOT_ACHIEVED if end.setback else DONE


def explain(options: Namespace) -> int:
    out, loaded = _out(options), sandbox.load(options.file)
    with at(options.file), _share_bar(100, "%") as progress:
        found = loaded.explain(progress)
    print(compact(found.for_json()).decode() if options.json else found)
    if out:
        found.remedied.save(out, replace=options.force)
        remedy = found.findings[0].remedy if found.findings else None
        tell(f"Wrote {out}: {remedy}." if remedy else f"There is no remedy; {out} is a plain copy.")
    return DONE


def sweep(options: Namespace) -> int:
    start = sandbox.load(options.file)
    vary, _, listed = (options.vary or "").partition("=")
    values = listed.split(",") if listed else []
    total = len(options.seeds) * options.steps * max(len(values), 1)
    with at(options.file), _share_bar(total, "step") as progress:
        runs = start.sweep(
            options.seeds, options.steps, vary=vary or None, values=values, progress=progress
        )
    if options.json:
        print(compact({"runs": runs}).decode())
        return DONE
    room = 14 if vary else 0
    print(f"{vary:{room}}{'seed':>6}{'loss':>12}{'accuracy':>10}{'held out':>12}{'accuracy':>10}")
    for run in runs:
        losses = ["-" if loss is None else f"{loss:.4g}" for loss in (run.loss, run.held_out_loss)]
        shares = ["-" if s is None else percent(s) for s in (run.accuracy, run.held_out_accuracy)]
        ending = f"  {'diverged' if run.diverged else 'stopped'} at step {run.step:,}"
        figures = f"{losses[0]:>12}{shares[0]:>10}{losses[1]:>12}{shares[1]:>10}"
        value = f"{run.value!s:{room}}" if vary else ""
        print(f"{value}{run.seed:6}{figures}{ending if run.step < options.steps else ''}")
    print(f"{sum(run.succeeded for run in runs)} of {len(runs)} succeeded.")
    if (guessing := start.baseline_accuracy) is not None:
        print(f"Always answering the commonest class has accuracy {percent(guessing)}.")
    return DONE


def check(options: Namespace) -> int:
    """A file that cannot be read is reported, and the rest are still marked."""
    from sandbox.homework.sheets import require_known

    out = _out(options, *options.files, options.against)
    if out and not options.json:
        with at(out):
            require_known(out.suffix)
    with _share_bar(100, "%") as progress:
        marks = sandbox.mark(options.files, options.against, progress)
    rows = marks.rows
    if options.json:
        _deliver(options, [compact(marks.for_json()).decode(), "\n"])
    elif out:
        marks.save(out, replace=options.force)
    elif str(marks):
        print(marks)
    tell(*(f"{row.found.place}: {row.error}" for row in rows if row.error))
    tell(*(f"skipped {file}: {reason}" for file, reason in marks.skipped.items()))
    if out:
        tell(f"Wrote {out}, with {counted(len(rows), 'hand-in')}.")
    if any(row.error for row in rows):
        return FAILED
    return DONE if all(row.met == len(row.pages) for row in rows) else NOT_ACHIEVED


def handout(options: Namespace) -> int:
    require_writable(options.out, but_not=options.file)
    copy = sandbox.load(options.file)
    with at(options.file):
        made = copy.handout()
    made.save(options.out, replace=options.force)
    return DONE


def new(options: Namespace) -> int:
    require_writable(options.out, but_not=options.data)
    made = sandbox.new(
        options.data,
        options.target,
        options.hidden,
        inputs=options.inputs,
        classes=_as_classes(options.task),
        held_out=options.held_out,
        seed=options.seed,
        decimal=options.decimal,
        sheet=options.sheet,
        header=_is_yes(options.header),
        columns=_columns(options.column) if options.column else None,
        scale=not options.no_scaling,
        text=options.text,
        context=options.context,
        pictures=_picture_size(options.pictures),
    )
    made.save(options.out, replace=options.force)
    print(made.describe())
    tell(*(f"{options.data}: {note}" for note in made.notes))
    return DONE


def predict(options: Namespace) -> int:
    _out(options, options.file, *options.table)
    loaded, (first, *others) = sandbox.load(options.file), options.table
    if others or first.is_dir() or first.suffix.lower() in pictures.PICTURE_SUFFIXES:
        pieces, notes = loaded.predict_pictures(options.table)
    else:
        how = {
            "decimal": options.decimal,
            "sheet": options.sheet,
            "header": _is_yes(options.header),
        }
        pieces, notes = loaded.predict_table(first, **how, same_decimal=bool(options.out))
        notes = [f"{first}: {note}" for note in notes]
    # Without the mark, Excel takes UTF-8 for the system's own code page.
    _deliver(options, chain("\N{BYTE ORDER MARK}", pieces) if options.out else pieces)
    tell(*notes)
    return DONE


def generate(options: Namespace) -> int:
    loaded = sandbox.load(options.file)
    with at(options.file):
        items = loaded.generate(options.start, options.count, options.seed, options.temperature)
    sys.stdout.writelines(f"{one_line(item)}\n" for item in items)
    tell(*["These are from an untrained network; train and save it first."] * (not loaded.step))
    return DONE


def trace(options: Namespace) -> int:
    out, document = _out(options, options.file), project.load(options.file)
    row, with_answers = None if options.row is None else options.row - 1, not options.worksheet
    with at(options.file):
        text = sandbox.Project(document).trace(row, batch=options.batch, answers=with_answers)
    if out and out.suffix.lower() == ".pdf":
        from ui.export.headless import print_worksheet

        write_atomically(out, print_worksheet(document, text, with_answers), options.force)
    else:
        _deliver(options, [text])
    return DONE


def export(options: Namespace) -> int:
    out, document = options.out, _document(options.file)
    require_writable(out, but_not=options.file)
    size = None if options.size is None else parse_size(options.size)
    with at(out):
        require_fitting(out.suffix.lower(), options.panel, options.framework, options.morph, size)
    if out.suffix.lower() not in PICTURE_SUFFIXES:
        notes = sandbox.Project(document).export(
            out, framework=options.framework, steps=options.steps, replace=options.force
        )
        tell(*notes)
        return DONE
    from ui.export.headless import draw

    with at(options.file):
        content, notes = draw(
            document, out.suffix.lower(), options.panel, options.steps, options.morph, size
        )
    write_atomically(out, content)
    tell(*notes)
    return DONE


def bring_in(options: Namespace) -> int:
    require_writable(options.out, but_not=options.source)
    made = sandbox.import_from(options.source, classes=_as_classes(options.task))
    made.save(options.out, replace=options.force)
    print(made.summary())
    tell(*made.notes)
    return DONE


def tell(*messages: str) -> None:
    """On standard error, a line each."""
    for message in messages:
        print("mlp-sandbox:", one_line(message), file=sys.stderr)


def _out(options: Namespace, *sources: Path | None) -> Path | None:
    """The file to write, if one was named. It is none of `sources`, and can be written."""
    out: Path | None = options.out
    if options.force and not out:
        raise sandbox.InputError("--force applies only with --out")
    for source in (None, *sources) if out else ():
        require_writable(options.out, but_not=source)
    return out


def _deliver(options: Namespace, pieces: Iterable[str]) -> None:
    if options.out:
        write_atomically(options.out, map(str.encode, pieces), options.force)
    else:
        sys.stdout.writelines(pieces)


def _document(path: Path) -> Document:
    """A dash stands for standard input."""
    return project.decode(sys.stdin.buffer.read()) if str(path) == "-" else project.load(path)


def _picture_size(text: str | None) -> tuple[int, int] | bool | None:
    if text is None:
        return None
    return False if text.lower() == "no" else parse_size(text)


def _as_classes(task: str | None) -> bool | None:
    return None if task is None else task == "classes"


def _is_yes(answer: str | None) -> bool | None:
    return None if answer is None else answer == "yes"


def _columns(given: list[list[str]]) -> dict[str | int, dict[str, object]]:
    columns: dict[str | int, dict[str, object]] = {}
    for name, *settings in given:
        if not settings or not all("=" in setting for setting in settings):
            raise sandbox.InputError("--column takes a column and settings, as in: age fill=30")
        for key, _, value in (setting.partition("=") for setting in settings):
            is_list = key.lower() in ("categories", "missing")
            columns.setdefault(name, {})[key.lower()] = parse_words(value) if is_list else value
    return columns


def _could_be_run(path: Path, start: sandbox.Project, steps: int) -> bool:
    """Whether a file may hold this very run. If not, it is refused before the wait, not after."""
    try:
        saved = project.load(path).state
    except sandbox.InputError:
        return False
    if saved.training.stops_itself:
        return start.step <= saved.step <= start.step + steps
    return saved.step == start.step + steps


def _report(shown: sandbox.Project, as_json: bool, file: Path) -> None:
    if as_json:
        sys.stdout.writelines(map(bytes.decode, compact_pieces(shown.inspect().for_json())))
        print()
    else:
        print(shown.summary())
        if shown.inspect().findings:
            print(one_line(f"To test the cause and find a remedy: mlp-sandbox explain {file}"))


@contextmanager
def _share_bar(total: int, unit: str) -> Iterator[Callable[[float], object]]:
    done = 0

    def hear(share: float) -> None:
        nonlocal done
        progress(round(share * total) - done)
        done = round(share * total)

    with _progress_bar(total, unit) as progress:
        yield hear


@contextmanager
def _progress_bar(steps: int, unit: str = "step") -> Iterator[Callable[[int], object]]:
    """On a terminal only, and only once the wait is long enough to notice."""
    if not sys.stderr.isatty():
        yield lambda _done: None
        return
    from tqdm import tqdm

    with tqdm(total=steps, unit=unit, unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update


def _load_qt() -> None:
    """Without PySide's import hook, which reads the source of every later module.

    It looks for `from __feature__ import`, which neither this program nor pyqtgraph uses.
    """
    plain_import = builtins.__import__
    import_module("PySide6")
    builtins.__import__ = plain_import
