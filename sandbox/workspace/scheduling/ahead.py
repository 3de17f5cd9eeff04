"""A second process, which trains the next frame's stretch while this one draws the last.

Threads cannot do that, for they share the interpreter lock. Steps replay exactly, so it makes no
difference which process makes them, and a stretch that an edit has overtaken is simply dropped.
"""

import pickle
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from typing import IO, Any

from sandbox.data.dataset import Dataset
from sandbox.engine.running.threads import LEAST_WORTH_SHARING, one_core
from sandbox.engine.running.trainer import Trainer, advanced
from sandbox.engine.state import State
from sandbox.workspace.scheduling.processes import Process, send
from sandbox.workspace.scheduling.stretch import Allowance, Stretch, train

# The other process has a copy of the data, so larger data stays here. So do steps that are large
# enough to keep every core busy.
MOST_DATA_BYTES = 64_000_000


class Ahead:
    def __init__(self) -> None:
        self._process: Process | None = None
        self._is_ready = False
        # The data that it has; and the start and the steps of the stretch that it is making.
        self._data: Dataset | None = None
        self._making: tuple[State, int] | None = None

    def can_train(self, state: State) -> bool:
        """The first call starts the process, which takes a moment."""
        if state.data.x.nbytes > MOST_DATA_BYTES or state.step_work >= LEAST_WORTH_SHARING:
            return False
        if not self._process:
            self._process = Process(_serve)
            Thread(target=self._wait_until_ready, daemon=True).start()
        return self._is_ready

    def train(self, start: State, allowance: Allowance) -> Stretch | None:
        """None if the process has gone. It goes straight on to the stretch after this."""
        try:
            if self._making and not (
                self._making[0] is start and self._making[1] <= allowance.steps
            ):
                self._receive()
            if not self._making:
                is_known = start.data is self._data
                self._ask(
                    start,
                    allowance,
                    replace(start, data=Dataset.empty(0, 0)) if is_known else start,
                )
                self._data = start.data
            stretch = _rebuilt(self._receive(), start)
            end = stretch.end(start)
            steps = allowance.steps - (end.step - start.step)
            if steps > 0 and not (stretch.diverged or stretch.stopped):
                # The frame that asked for this has not yet heard of the slow measurement.
                skips = allowance.skip_evaluation or stretch.measuring_seconds > allowance.seconds
                self._ask(end, allowance._replace(steps=steps, skip_evaluation=skips), None)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._is_ready = False
            return None
        return stretch

    def close(self) -> None:
        self._is_ready = False
        if self._process:
            self._process.close()

    def _wait_until_ready(self) -> None:
        with suppress(OSError, EOFError, ValueError):
            self._is_ready = self._receive()

    def _ask(self, start: State, allowance: Allowance, news: State | None) -> None:
        """Without `news`, it goes on from where it is."""
        assert self._process
        self._process.send((news, allowance))
        self._making = start, allowance.steps

    def _receive(self) -> Any:
        assert self._process
        self._making = None
        return self._process.receive()


def _stripped(stretch: Stretch) -> tuple[Stretch, list[Any]]:
    """Of each state, only what training has changed is sent."""
    states = (moment.state for moment in stretch.moments if moment.state)
    changes = [(s.step, s.network.parameters, s.optimiser_state, s.best) for s in states]
    return stretch._replace(
        moments=[replace(each, state=None) for each in stretch.moments]
    ), changes


def _rebuilt(message: tuple[Stretch, list[Any]], start: State) -> Stretch:
    stretch, changes = message
    moments = zip(stretch.moments, changes, strict=True)
    return stretch._replace(moments=[replace(m, state=advanced(start, *own)) for m, own in moments])


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    with one_core():
        send(True, replies)
        state, allowance = pickle.load(requests)
        trainer = Trainer(state)
        while True:
            stretch = train(trainer, state, allowance)
            send(_stripped(stretch), replies)
            state, (news, allowance) = stretch.end(state), pickle.load(requests)
            if news:
                state = news if len(news.data) else replace(news, data=state.data)
            trainer = trainer.going_on_from(state)
