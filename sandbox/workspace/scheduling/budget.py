"""How a frame's time is shared between training and the pictures of it."""

import math

from sandbox.engine.state import State

FRAME_SECONDS = 1 / 60
DRAG_SECONDS = 0.022
# At top speed, training gets at least this much of each frame.
TRAINING_SHARE = 0.47
# While training runs, the decision region is drawn on every frame. The other views take turns if
# there is no time for them all, but never fewer than this many a frame.
FEWEST_TURNS, MOST_TURNS = 1.0, 8.0
# Pictures of the network itself move the most, and take their turn more often than figures do.
EVERY_FRAME, PICTURE, FIGURES = math.inf, 2.0, 1.0
# A slow measurement is made only so often that it takes no more than this share of the time.
MEASURING_SHARE = 0.1
# Rows × parameters. Below this, a slow measurement was a hiccup, and must not thin the loss curve.
LEAST_SKIPPED_WORK = 100_000


class FrameBudget:
    def __init__(self) -> None:
        # Of a frame, all but the training; and of that and the training, the latter as it was.
        self._overhead = self._training = 0.0
        self._turns, self._turns_owed = MOST_TURNS, 0.0
        self._drag_turns = 3.0
        self._measuring_seconds = self._measured_at = 0.0

    @property
    def training_seconds(self) -> float:
        least = self._overhead * TRAINING_SHARE / (1 - TRAINING_SHARE)
        return max(
            FRAME_SECONDS - self._overhead, min(least, TRAINING_SHARE * FRAME_SECONDS), least / 2
        )

    def take_turns(self) -> int:
        """How many of the other views to draw on this frame."""
        turns, self._turns_owed = divmod(self._turns_owed + self._turns, 1)
        return int(turns)

    @property
    def drag_turns(self) -> int:
        """The same during a drag. Those left out catch up as soon as the mouse stops."""
        return int(self._drag_turns)

    def note_drag_frame(self, seconds: float) -> None:
        change = -1 if seconds > DRAG_SECONDS else 0.1
        self._drag_turns = min(max(self._drag_turns + change, 2), MOST_TURNS)

    def should_skip_evaluation(self, state: State, now: float) -> bool:
        if len(state.data) * state.network.parameters.size < LEAST_SKIPPED_WORK:
            return False
        is_slow = self._measuring_seconds > FRAME_SECONDS / 4
        return is_slow and (now - self._measured_at) * MEASURING_SHARE < self._measuring_seconds

    def note_measurement(self, seconds: float, now: float) -> None:
        self._measuring_seconds, self._measured_at = seconds, now

    def note_frame(self, seconds: float, training: float) -> None:
        self._overhead += (min(seconds - training, 0.1) - self._overhead) / 8
        self._training += (min(training, TRAINING_SHARE * FRAME_SECONDS) - self._training) / 8
        spare = 1 - (self._overhead + self._training) / FRAME_SECONDS
        self._turns = min(max(self._turns + spare / 2, FEWEST_TURNS), MOST_TURNS)
