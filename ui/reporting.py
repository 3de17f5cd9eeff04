"""What commands print."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from sandbox.analysis.diagnosis import Finding, History, diagnose
from sandbox.analysis.report import report, summary
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State


def print_report(
    state: State, as_json: bool, history: History = (), diverged: bool = False
) -> list[Finding]:
    snapshot = Snapshot(state)
    findings = diagnose(snapshot, history, diverged)
    if as_json:
        print(msgspec.json.encode(report(snapshot, findings)).decode())
    else:
        print(summary(snapshot, findings))
    return findings


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[int], object] | None]:
    """On a terminal only, and only once the wait is long enough to notice."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update
