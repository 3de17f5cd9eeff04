"""The arguments of the `mlp-sandbox` command."""

import argparse
import glob
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from sandbox import InputError, __version__, notation
from sandbox.formats import exporting
from sandbox.formats.files import FileInTheWay
from ui.cli import commands
from ui.cli.endings import FAILED

T = TypeVar("T")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser, names = _parser()
    # A bare word that is no file is taken for a misspelt command.
    if not arguments or (
        arguments[0] not in names and (Path(arguments[0]).suffix or Path(arguments[0]).exists())
    ):
        arguments.insert(0, "open")
    options = parser.parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # The same bytes on every platform, whatever names the user chose.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _expand_wildcards(options)
        status: int = options.run(options)
    except FileInTheWay as error:
        commands.tell(f"{error}; choose another name, or replace it with --force")
        return FAILED
    except InputError as error:
        commands.tell(str(error))
        return FAILED
    return status


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="mlp-sandbox",
        description="Take a neural network apart. With no command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    count = _typed(notation.parse_count)

    def command(
        name: str, run: Callable[[argparse.Namespace], int], help: str, on_file: bool = True
    ) -> Callable[..., object]:
        subparser = subparsers.add_parser(name, help=help, description=help)
        subparser.set_defaults(run=run)
        if on_file:
            subparser.add_argument("file", type=Path, help="a project file")
        return subparser.add_argument

    window = command("open", commands.open_window, "open the window, paused", on_file=False)
    window("file", type=Path, nargs="?", help="a project, a table or an ONNX file")

    inspect = command("inspect", commands.inspect, "report on a file as it stands")

    train = command("train", commands.train, "make more updates, then report")
    train("--out", type=Path, metavar="FILE", help="save the trained project here")

    explain = command("explain", commands.explain, "find out by trials why it is not learning")
    explain("--out", type=Path, metavar="FILE", help="save it here, with the first remedy applied")

    sweep = command("sweep", commands.sweep, "train afresh from each of many seeds")
    sweep("--seeds", type=_typed(notation.parse_seeds), required=True, help="such as 0-7 or 1,4,9")

    sweep("--vary", metavar="SETTING=VALUES", help="such as width=2,4,8")

    handout = command("handout", commands.handout, "make the students' file from a lecturer's copy")
    handout("--out", type=Path, required=True, metavar="FILE")

    check = command("check", commands.check, "mark the exercises that come back", on_file=False)
    check("files", type=Path, nargs="+", metavar="FILE", help="project files, folders or zips")
    check("--against", type=Path, metavar="COPY", help="the lecturer's copy of the exercise")
    check("--out", type=Path, metavar="FILE", help="write a gradebook: .xlsx, .csv or .json")

    new = command("new", commands.new, "make a project that is ready to train", on_file=False)
    new(
        "--data",
        required=True,
        metavar="SOURCE",
        help="built-in data, a table, a folder of pictures or a text",
    )
    new("--text", action="store_true", help="the file has an item on each line, such as a name")
    new("--context", type=count, metavar="N", help="letters that predict the next; by default 3")
    new(
        "--pictures", metavar="WIDTHxHEIGHT", help="their size, such as 28x28; no for a plain table"
    )
    new("--out", type=Path, required=True, metavar="FILE")
    new("--target", nargs="+", metavar="COLUMN", help="what to predict, by name or number from 1")
    new("--inputs", nargs="+", metavar="COLUMN", help="by default all that can be of use")
    new("--task", choices=["classes", "regression"], help="by default judged from the target")
    new("--hidden", type=_typed(notation.parse_widths), help="neurons in each layer, such as 8,8")
    new("--held-out", type=_typed(notation.parse_share), metavar="SHARE", help="such as 0.25")
    new("--seed", type=count, default=0)
    new("--no-scaling", action="store_true", help="keep the table's own units")
    new(
        "--column",
        nargs="+",
        action="append",
        metavar=("COLUMN", "KEY=VALUE"),
        help="overrule a column's kind (number, words, codes), decimal, unit, categories, missing "
        "or fill",
    )

    predict = command("predict", commands.predict, "write a table's rows with predictions, as CSV")
    predict("table", type=Path, nargs="+", help="a table; or picture files, and folders of them")
    predict("--out", type=Path, metavar="FILE", help="write here, not to standard output")

    generate = command("generate", commands.generate, "print new items from a network for text")
    generate("--start", default="", metavar="TEXT", help="how each begins")
    generate("--count", type=count, default=10, metavar="N")
    generate("--seed", type=count, default=0, metavar="N")
    generate(
        "--temperature",
        type=_typed(notation.parse_number),
        default=1.0,
        metavar="T",
        help="0 takes the likeliest letter; above 1 is wilder",
    )

    trace = command("trace", commands.trace, "write one training step out in full, as Markdown")
    trace("--row", type=count, metavar="N", help="the example, counting from 1")
    trace("--batch", action="store_true", help="work out the whole next batch")
    trace("--worksheet", action="store_true", help="leave the answers blank")
    trace("--out", type=Path, metavar="FILE", help="write here; a .pdf also has the diagram")

    export = command(
        "export", commands.export, "write a picture, a script, ONNX or the loss history"
    )
    export("out", type=Path, help=f"its extension says what: {', '.join(exporting.SUFFIXES)}")
    export("--panel", type=str.lower, help="such as network, decision or loss; by default all")
    export("--size", metavar="WIDTHxHEIGHT", help="of a picture, in pixels")
    export("--framework", type=str.lower, choices=["numpy", "torch"], help="of a .py script")
    export("--steps", type=count, metavar="N", help="train this much further first")
    export("--morph", action="store_true", help="animate the morph, not the run")

    bring_in = command(
        "import", commands.bring_in, "make a project from a model or a link", on_file=False
    )
    bring_in("source", help="an ONNX file, or a TensorFlow Playground link in quotes")
    bring_in("--out", type=Path, required=True, metavar="FILE")

    bring_in(
        "--task",
        choices=["classes", "regression"],
        help="classes reads a linear last layer as logits",
    )

    for add in (train, explain, new, predict, trace, export, bring_in, handout, check):
        add("--force", action="store_true", help="replace a file that holds something else")
    for add in (train, sweep):
        add("--steps", type=count, required=True, metavar="N")
    for add in (inspect, train, explain, sweep, check):
        add("--json", action="store_true", help="report every number, as JSON")
    for add in (new, predict):
        add(
            "--decimal", choices=[".", ","], metavar="MARK", help="the table's decimal mark, . or ,"
        )
        add("--sheet", help="by default a workbook's largest visible one")
        add("--header", type=str.lower, choices=["yes", "no"], help="whether it has a row of names")
    return parser, list(subparsers.choices)


def _expand_wildcards(options: argparse.Namespace) -> None:
    """Windows' shells hand them on as they are."""
    for several in vars(options).keys() & {"files", "table"}:
        setattr(options, several, [m for path in getattr(options, several) for m in _matches(path)])
    if pattern := getattr(options, "file", None):
        options.file, *others = _matches(pattern)
        if others:
            raise InputError(f"{pattern}: {len(others) + 1} files match, and only one can be used")


def _matches(path: Path) -> list[Path]:
    """Brackets are only ever part of a name."""
    if path.exists() or not {"*", "?"} & set(str(path)):
        return [path]
    if not (found := glob.glob(str(path).replace("[", "[[]"))):  # noqa: PTH207
        raise InputError(f"{path}: no file matches")
    return sorted(map(Path, found))


def _typed(parse: Callable[[str], T]) -> Callable[[str], T]:
    def convert(text: str) -> T:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(error) from None

    return convert
