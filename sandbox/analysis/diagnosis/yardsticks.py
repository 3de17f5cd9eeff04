"""What a run is measured against: the trivial answer, and the noise in its data."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis.snapshot import sample_rows
from sandbox.arrays import clip_for_drawing
from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Letters
from sandbox.data.noise import conflicts, unavoidable_mistakes, unexplained_share
from sandbox.engine.encoding import Encoding, Scale
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import Layer
from sandbox.engine.state import State
from sandbox.engine.targets import targets

SUCCESS_ACCURACY, SUCCESS_LOSS_SHARE = 0.95, 0.1
# Classes are uneven if guessing the largest is this many times as good as guessing among equals.
UNEVEN = 1.35
# Fewer rows are there to be fitted exactly. More noise than this is no excuse, but a finding.
LEAST_NOISY_ROWS, MOST_NOISE, MOST_NOISE_IN_TEXT = 30, 0.85, 0.95


class Majority(NamedTuple):
    label: int
    share: float
    is_uneven: bool


@lru_cache(maxsize=4)
def majority(data: Dataset, held_out: bool = False) -> Majority:
    """The commonest training class, and its share of the training or the held-out rows."""
    counts = np.bincount(data.labels[data.training_rows], minlength=len(data.classes))
    label, rows = int(counts.argmax()), data.held_out_rows if held_out else data.training_rows
    share = float(np.mean(data.labels[rows] == label)) if len(rows) else 0.0
    return Majority(label, share, bool(counts[label] * len(counts) >= UNEVEN * counts.sum() > 0))


def baseline_accuracy(data: Dataset, held_out: bool = False) -> float | None:
    """That of always answering the commonest class, where it is high enough to mislead."""
    return majority(data, held_out).share if data.classes and majority(data).is_uneven else None


def baseline_loss(state: State) -> float:
    """The loss of always answering with the average target."""
    data, network, training = state.data, state.network, state.training
    count = len(data.training_rows) if training.reduction == "sum" else 1
    return count * _baseline(data, network.outputs, network.encoding, training.loss)


class Standing(NamedTuple):
    """As shares of how the trivial answer does: 0 is perfect, and 1 is no better."""

    loss: float
    # For classes, its mistakes; otherwise its loss again.
    misses: float

    @classmethod
    def of(cls, state: State, loss: float, accuracy: float | None) -> "Standing":
        share = _share(loss, baseline_loss(state))
        if accuracy is None:
            return cls(share, share)
        misses = _share(1 - accuracy, 1 - majority(state.data).share)
        # The perceptron loss shrinks with the weights, right or wrong, so only mistakes count.
        return cls(misses if state.training.loss == "perceptron" else share, misses)

    @property
    def is_good(self) -> bool:
        """Rows can be right by a hair, while the loss shows that nothing has been learnt."""
        return self.misses <= SUCCESS_LOSS_SHARE + 1e-9 and self.loss <= 0.5

    def is_at_noise(self, data: Dataset) -> bool:
        """As good as a flexible fit is on rows that it has not seen."""
        most = MOST_NOISE_IN_TEXT if isinstance(data.kind, Letters) else MOST_NOISE
        if len(data.training_rows) < LEAST_NOISY_ROWS or max(self) > most:
            return False
        if data.reconstructs:
            # An autoencoder is meant to lose what does not fit through its middle.
            return True
        noise = noise_share(data)
        return noise < most and self.misses <= 1.15 * noise + 0.03


def has_succeeded(state: State, loss: float, accuracy: float | None) -> bool:
    standing = Standing.of(state, loss, accuracy)
    # No network gets most next letters right.
    if accuracy is None or isinstance(state.data.kind, Letters):
        return standing.is_good or standing.is_at_noise(state.data)
    return accuracy >= SUCCESS_ACCURACY and standing.misses <= 0.5


@lru_cache(maxsize=2)
def noise_share(data: Dataset) -> float:
    """Of the trivial answer's misses, those that the inputs cannot explain."""
    if (
        data.classes
        and (mistakes := conflicts(data.x, data.labels, data.training_rows)) is not None
    ):
        return _share(mistakes, 1 - majority(data).share)
    rows = sample_rows(data)
    rows = rows[~data.held_out[rows]]
    x, y = (clip_for_drawing(part[rows].astype(float)) for part in (data.x, data.y))
    x, y = ((part - (scale := Scale.fit(part)).shift) / scale.spread for part in (x, y))
    if not data.classes:
        return unexplained_share(x, y)
    mistakes = unavoidable_mistakes(x, np.eye(len(data.classes))[data.labels[rows]])
    return _share(mistakes, 1 - majority(data).share)


def _share(own: float, trivial: float) -> float:
    """Where every target is the same, the trivial answer is perfect, and no measure."""
    return own / trivial if trivial > 1e-300 else own


@lru_cache(maxsize=4)
def _baseline(data: Dataset, outputs: Layer, encoding: Encoding, loss: str) -> float:
    wanted = encoding.encode_targets(targets(data, outputs)[data.training_rows])
    if loss != "cross_entropy":
        return float(np.var(wanted - wanted[0], axis=0).sum()) * float(LOSSES[loss].error(1, 0)) / 2
    low = np.array([neuron.function.low for neuron in outputs])
    shares = (wanted.mean(axis=0) - low) / (1 - low)
    shares = shares if outputs[0].function.spans_layer else np.append(shares, 1 - shares)
    return float(-(shares * np.log(np.maximum(shares, 1e-300))).sum())
