"""How often `explain` is right about planted faults, and how long it takes."""

from collections import Counter
from time import perf_counter

import numpy as np

from benchmarks.planting import FAULTS, is_cured, sick, well
from benchmarks.timing import header, line

# The thresholds were set on the seeds below 3,000.
SEEDS = range(3000, 3000 + 15 * len(FAULTS))


def main():
    planted, named, cured, seconds = Counter(), Counter(), Counter(), []

    def explained(project):
        began, found = perf_counter(), project.explain()
        seconds.append(perf_counter() - began)
        return found

    for seed in SEEDS:
        kind, end, twin = sick(seed)
        found = explained(end)
        planted[kind] += 1
        named[kind] += [each.kind for each in found.findings[:1]] == [kind]
        cured[kind] += found.remedied._state is not end._state and is_cured(
            kind, end, found.remedied, twin
        )
    header("planted fault", "cases", "named first", "remedy works")
    for kind in FAULTS:
        line(kind, *(str(counts[kind]) for counts in (planted, named, cured)))
    line(
        "all", str(len(SEEDS)), *(f"{counts.total() / len(SEEDS):.1%}" for counts in (named, cured))
    )
    accused = sum(bool(explained(well(seed)).findings) for seed in SEEDS)
    print(f"\nHealthy runs accused: {accused} of {len(SEEDS)}, {accused / len(SEEDS):.1%}.")
    print("Seconds: median {:.2f}, longest {:.2f}.".format(*np.quantile(seconds, [0.5, 1])))
