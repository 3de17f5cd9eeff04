"""Ten minutes at top speed: does memory level off, and does the frame rate hold? Linux only."""

import resource

from benchmarks import window
from benchmarks.timing import header, line


def main():
    window.start()
    window.play(shown := window.open_window(*window.USUAL))
    header("minute", "epochs/s", "frames/s", "peak memory, MB")
    for minute in range(1, 11):
        epochs, frames, *_ = window.training_rates(shown, 60)
        line(
            minute,
            f"{epochs:,.0f}",
            f"{frames:.0f}",
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        )
    window.close(shown)
