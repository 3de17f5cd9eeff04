"""How a frame's time is shared between training and the pictures of it."""

import math

from sandbox.engine.state import State

# A frame lasts from the first to the second of these. Every panel is drawn on each.
FRAME_SECONDS, LONGEST_FRAME_SECONDS = 1 / 60, 1 / 33
DRAG_SECONDS = 0.022
# Within that, training gets this much of a frame; and however slow the pictures are, the second.
TRAINING_SHARE, LEAST_TRAINING_SHARE = 0.5, 0.15
# During a drag the decision region is drawn on every frame. If there is no time for all the other
# panels they take turns, and pictures of the network have theirs more often than figures do.
EVERY_FRAME, PICTURE, FIGURES = math.inf, 2.0, 1.0
FEWEST_TURNS, MOST_TURNS = 2.0, 8.0
# A slow measurement is made only so often that it takes no more than this share of the time.
MEASURING_SHARE = 0.02
# Of a frame, for a measurement that is made in slices.
MEASURING_SECONDS = 0.005
# Rows × parameters. Below this, a slow measurement was a hiccup, and must not thin the loss curve.
LEAST_SKIPPED_WORK = 100_000


class FrameBudget:
    def __init__(self) -> None:
        # Of a frame, all but the training.
        self._overhead = 0.0
        self._drag_turns = 3.0
        self._measuring_seconds = self._measured_at = 0.0

    def training_seconds(self, is_counted: bool) -> float:
        """Whoever asks for a number of steps waits for the last, so frames may then be longer."""
        longest = math.inf if is_counted else LONGEST_FRAME_SECONDS
        frame = min(max(self._overhead / (1 - TRAINING_SHARE), FRAME_SECONDS), longest)
        return max(frame - self._overhead, LEAST_TRAINING_SHARE * self._overhead)

    @property
    def drawing_seconds(self) -> float:
        """How long another process can train without holding a frame up."""
        return max(0.9 * self._overhead, FRAME_SECONDS)

    @property
    def drag_turns(self) -> int:
        """How many panels to draw on a frame of a drag. The rest catch up when the mouse stops."""
        return int(self._drag_turns)

    def note_drag_frame(self, seconds: float) -> None:
        change = -1 if seconds > DRAG_SECONDS else 0.1
        self._drag_turns = min(max(self._drag_turns + change, FEWEST_TURNS), MOST_TURNS)

    def should_skip_evaluation(self, state: State, now: float) -> bool:
        if len(state.data) * state.network.parameters.size < LEAST_SKIPPED_WORK:
            return False
        is_slow = self._measuring_seconds > FRAME_SECONDS / 4
        return is_slow and not self.is_measurement_due(now)

    def is_measurement_due(self, now: float) -> bool:
        return (now - self._measured_at) * MEASURING_SHARE >= self._measuring_seconds

    def note_measurement(self, seconds: float, now: float) -> None:
        self._measuring_seconds, self._measured_at = seconds, now

    def note_frame(self, seconds: float, training: float) -> None:
        self._overhead += (min(seconds - training, 0.1) - self._overhead) / 8
