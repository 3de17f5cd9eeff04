"""A network's accuracy, for a panel's heading."""

from sandbox.analysis.diagnosis.yardsticks import baseline_accuracy
from sandbox.data.dataset import Dataset
from sandbox.notation import percent, roughly


def score_wordings(
    data: Dataset, accuracies: tuple[float | None, float | None], is_estimate: bool
) -> list[str]:
    """Ever shorter. There are none for a regression."""
    scores = zip(("train", "held out"), accuracies, strict=True)
    shares = {
        part: roughly(is_estimate) + percent(share) for part, share in scores if share is not None
    }
    if not shares:
        return []
    worded = [f"{part} {share}" for part, share in shares.items()]
    whole, last, bare = " · ".join(worded), worded[-1], worded[-1].split()[-1]
    if (guess := baseline_accuracy(data, "held out" in shares)) is None:
        return [whole, last, " · ".join(shares.values()), bare, ""]
    # Without this beside it, the accuracy would flatter.
    longer = [f"{words} · guessing {percent(guess)}" for words in (whole, last)]
    return [*longer, *(f"{bare} · {word} {guess:.0%}" for word in ("guessing", "guess")), bare, ""]
