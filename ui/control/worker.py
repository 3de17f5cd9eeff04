"""Runs functions off the GUI thread, one at a time, and hands their results back on it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Worker(QObject):
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(max_workers=1)
        self._waiting: dict[Future[Any], Callable[[Future[Any]], None]] = {}
        self._is_closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def submit(self, work: Callable[[], T], then: Callable[[Future[T]], None]) -> None:
        """`work` must make no Qt object. `then` runs on the GUI thread."""
        if self._is_closed:
            return
        future = self._pool.submit(work)
        self._waiting[future] = then
        future.add_done_callback(self._finished.emit)

    def wait_for_results(self, seconds: float) -> None:
        """Those that come within this time are handed back at once."""
        for future in wait(self._waiting, seconds).done:
            self._deliver(future)

    def close(self) -> None:
        self._is_closed = True
        self._pool.shutdown(cancel_futures=True)
        self._waiting.clear()

    def _deliver(self, future: Future[Any]) -> None:
        if then := self._waiting.pop(future, None):
            then(future)
