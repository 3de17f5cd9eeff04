import statistics
import subprocess
import sys
from time import perf_counter


def race(contenders, repeats=5):
    """Each one's median seconds and last result. They take turns, so a slow spell hits them all."""
    seconds, results = {name: [] for name in contenders}, {}
    for _ in range(repeats):
        for name, contender in contenders.items():
            began = perf_counter()
            results[name] = contender()
            seconds[name].append(perf_counter() - began)
    return {name: statistics.median(times) for name, times in seconds.items()}, results


def command(*arguments, may_fall_short=False):
    """To be timed. With `may_fall_short`, the exit status of a run that has a fault is no error."""

    def run():
        words = [sys.executable, "-m", "ui", *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, check=False)
        assert done.returncode in ((0, 1) if may_fall_short else (0,)), done.stderr

    return run


def header(*titles):
    print(f"| {' | '.join(titles)} |\n|{'---|' * len(titles)}", flush=True)


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
