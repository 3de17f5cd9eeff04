"""The model at one instant, as an immutable value: all that training reads or changes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from sandbox.arrays import Array, Digests, freeze
from sandbox.data.dataset import Dataset
from sandbox.engine.initialisation import Init
from sandbox.engine.network import Network
from sandbox.errors import InputError

REDUCTIONS = {"mean": "Mean over the batch", "sum": "Sum over the batch"}


@dataclass(frozen=True)
class Training:
    loss: str = "cross_entropy"
    reduction: str = "mean"
    optimizer: str = "sgd"
    learning_rate: float = 0.1
    l2: float = 0.0
    l1: float = 0.0
    # The share of hidden values that a step sets to 0.
    dropout: float = 0.0
    batch_size: int | None = None
    shuffle: bool = True
    # Stop once the training loss is below this, or the held-out loss has not improved for so long.
    stop_at_loss: float | None = None
    patience: int | None = None

    def __post_init__(self) -> None:
        amounts = {"the learning rate": self.learning_rate, "l2": self.l2, "l1": self.l1}
        for what, amount in amounts.items():
            if not 0 <= amount < math.inf:
                raise InputError(f"{what} must be a number of 0 or more")
        if not 0 <= self.dropout < 1:
            raise InputError("dropout must be from 0 up to, but not including, 1")
        if self.batch_size is not None and self.batch_size < 1:
            raise InputError("a batch needs at least one row")
        if self.stop_at_loss is not None and not 0 < self.stop_at_loss < math.inf:
            raise InputError("the loss to stop at must be above 0")
        if self.patience is not None and self.patience < 1:
            raise InputError("early stopping needs a patience of at least one step")

    @property
    def stops_itself(self) -> bool:
        return self.stop_at_loss is not None or self.patience is not None


@dataclass(frozen=True, eq=False)
class OptimiserState:
    """What the optimiser carries from step to step: its slots, and how many updates they saw."""

    slots: tuple[Array, ...] = ()
    updates: int = 0

    def __post_init__(self) -> None:
        freeze(*self.slots)


class Best(NamedTuple):
    """The lowest held-out loss that early stopping has seen."""

    step: int
    loss: float


@dataclass(frozen=True, eq=False)
class State:
    network: Network
    data: Dataset
    training: Training = field(default_factory=Training)
    init: Init = field(default_factory=Init)
    optimiser_state: OptimiserState = field(default_factory=OptimiserState)
    step: int = 0
    # The parameters before training began; None until it does.
    start: Array | None = None
    best: Best | None = None
    # Some weights had been trained before step 0: they were locked in a rewind, or handed out.
    pretrained: bool = False
    # A digest of each row of earlier data that the weights may have been trained on. Not saved.
    rows_seen: Digests | None = None

    def __post_init__(self) -> None:
        freeze(self.start)

    @property
    def batch_size(self) -> int:
        rows = len(self.data.training_rows)
        return min(self.training.batch_size or rows, rows)

    @property
    def drops_out(self) -> bool:
        return bool(self.training.dropout and self.network.hidden_depth)

    @property
    def step_work(self) -> int:
        return self.batch_size * self.network.parameters.size

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.data.training_rows) / max(self.batch_size, 1))


Edit = Callable[[State], State]
