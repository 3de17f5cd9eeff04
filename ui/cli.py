"""The `mlp-sandbox` command. Each command imports what it needs, so only the window loads Qt."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from sandbox.errors import InputError
from sandbox.notation import parse_count

DONE, NOT_ACHIEVED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser, commands = _parser()
    if not arguments or arguments[0] not in (*commands, "-h", "--help"):
        arguments.insert(0, "open")
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes on every platform, whatever names the user chose.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"mlp-sandbox: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    return status


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="mlp-sandbox",
        description="Take a neural network apart. With no command, opens the window.",
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    window = commands.add_parser("open", help="open the window, paused")
    window.add_argument("file", type=Path, nargs="?")
    window.set_defaults(run=_open)

    inspect = commands.add_parser("inspect", help="report on a file as it stands")
    inspect.set_defaults(run=_inspect)

    train = commands.add_parser("train", help="make more updates, then report")
    train.add_argument("--steps", type=_count, required=True, metavar="N")
    train.add_argument("--out", type=Path, metavar="FILE", help="save the trained project here")
    train.set_defaults(run=_train)

    trace = commands.add_parser("trace", help="write one training step out in full, as Markdown")
    trace.add_argument("--row", type=_count, metavar="N", help="the example, counting from 1")
    trace.add_argument("--batch", action="store_true", help="work out the whole next batch")
    trace.add_argument("--worksheet", action="store_true", help="leave the answers blank")
    trace.set_defaults(run=_trace)

    for command in (inspect, train, trace):
        command.add_argument("file", type=Path)
    for command in (inspect, train):
        command.add_argument("--json", action="store_true", help="report every number, as JSON")
    return parser, list(commands.choices)


def _count(text: str) -> int:
    try:
        return parse_count(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(error) from None


def _open(options: argparse.Namespace) -> int:
    from sandbox.formats import project

    state = options.file and project.load(options.file)
    from ui.app import run_window

    return run_window(state, options.file)


def _inspect(options: argparse.Namespace) -> int:
    from sandbox.formats import project
    from ui.reporting import print_report

    print_report(project.load(options.file), options.json)
    return DONE


def _train(options: argparse.Namespace) -> int:
    from sandbox.engine.training import train
    from sandbox.formats import project
    from sandbox.formats.files import require_writable
    from sandbox.formats.json_text import at
    from ui.reporting import print_report, progress_bar

    state = project.load(options.file)
    if options.out:
        require_writable(options.out)
    with at(options.file), progress_bar(options.steps, "step") as progress:
        end = train(state, options.steps, progress, with_history=True)
    if options.out:
        project.save(end.state, options.out)
    findings = print_report(end.state, options.json, end.history, end.diverged)
    if end.diverged:
        print(f"mlp-sandbox: {options.file}: {findings[0].text}", file=sys.stderr)
    return NOT_ACHIEVED if end.diverged else DONE


def _trace(options: argparse.Namespace) -> int:
    from sandbox.analysis.trace import trace
    from sandbox.formats import project
    from sandbox.formats.json_text import at
    from sandbox.formats.worked_step import markdown

    state = project.load(options.file)
    with at(options.file):
        worked = trace(state, None if options.row is None else options.row - 1, options.batch)
        print(markdown(worked, with_answers=not options.worksheet), end="")
    return DONE
