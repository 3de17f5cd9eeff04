"""All that is known about a run without training it any further."""

from collections.abc import Sequence
from functools import cached_property

from sandbox.analysis.diagnosis.yardsticks import Standing, baseline_loss
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.running.objective import Metrics

History = Sequence[tuple[int, Metrics]]
# A loss of this many times both its start and the baseline has diverged, though it is finite.
BLOW_UP_FACTOR = 50
# A run is stuck if, over the second half of at least so many steps, it gained less than this.
STALL_STEPS, STALL_GAIN = 600, 0.04


class Case:
    """`history` holds the readings since the last edit."""

    def __init__(self, snapshot: Snapshot, history: History = (), diverged: bool = False) -> None:
        self.snapshot, self.history, self.diverged = snapshot, history, diverged
        self.state, self.network, self.data = snapshot.state, snapshot.network, snapshot.data
        self.training = snapshot.state.training
        self.loss = snapshot.metrics.loss or 0.0

    @cached_property
    def baseline(self) -> float:
        return baseline_loss(self.state)

    @cached_property
    def standing(self) -> Standing:
        return Standing.of(self.state, self.loss, self.snapshot.accuracy)

    @cached_property
    def losses(self) -> list[float]:
        return [*(metrics.loss or 0.0 for _, metrics in self.history), self.loss]

    @cached_property
    def best(self) -> tuple[int, Metrics]:
        return min(self.history, key=lambda entry: entry[1].held_out_loss or 0)

    @property
    def is_perceptron(self) -> bool:
        """Its loss need not fall while it learns, so the usual evidence says nothing of it."""
        return self.training.loss == "perceptron" and not self.network.hidden_depth

    @property
    def has_blown_up(self) -> bool:
        return self.diverged or self.loss > BLOW_UP_FACTOR * max(self.losses[0], self.baseline)

    @cached_property
    def stuck_since(self) -> int | None:
        """The step from which it has got nowhere, short of what its data allows."""
        now = self.state.step
        if not self.history or now - self.history[0][0] < STALL_STEPS or self.standing.is_good:
            return None
        middle = (now + self.history[0][0]) // 2
        earlier = sum(step <= middle for step, _ in self.history)
        if min(self.losses[earlier:]) < (1 - STALL_GAIN) * min(self.losses[:earlier]):
            return None
        return None if self.standing.is_at_noise(self.data) else self.history[earlier - 1][0]
