"""How many steps are due at each speed."""

from sandbox import limits

# Steps a second; None is as fast as possible.
SPEEDS = {"slow": 5, "watch": 250, "fast": 2500, "top": None}
# A machine that falls further behind than this gives the steps up instead of bursting.
LONGEST_DEBT_SECONDS = 0.25


class Pace:
    def __init__(self) -> None:
        self.speed = "watch"
        self._paid_until = 0.0

    def start(self, now: float) -> None:
        """One step is due straight away."""
        self._paid_until = now - 1.001 * self._interval

    def due(self, now: float) -> int:
        if not self._interval:
            return limits.STEPS
        self._paid_until = max(self._paid_until, now - LONGEST_DEBT_SECONDS)
        return max(0, int((now - self._paid_until) / self._interval))

    def wait(self, now: float) -> float:
        """Seconds until the next step is due."""
        return max(0.0, self._paid_until + self._interval - now)

    def pay(self, steps: int) -> None:
        self._paid_until += steps * self._interval

    @property
    def _interval(self) -> float:
        rate = SPEEDS[self.speed]
        return 1 / rate if rate else 0.0
