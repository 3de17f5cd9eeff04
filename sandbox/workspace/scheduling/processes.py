"""Second processes of this program, for work that would hold the window's interpreter lock."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from sandbox.errors import InputError
from sandbox.work import Work

T = TypeVar("T")
Server = Callable[[IO[bytes], IO[bytes]], None]
# The only argument of a bundled program that is to be such a process.
FLAG = "--serve"


class Process:
    def __init__(self, server: Server) -> None:
        """There, `server` is given a pipe for requests and one for replies."""
        if getattr(sys, "frozen", False):
            command, environment = [sys.executable, FLAG], None
        else:
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
            environment = with_our_path()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
        self.send(server)

    def send(self, message: object) -> None:
        assert self._process.stdin
        send(message, self._process.stdin)

    def receive(self) -> Any:
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def ask(self, message: object) -> Any:
        self.send(message)
        return self.receive()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


class Elsewhere:
    """Calls functions in a process that starts when it is first needed."""

    def __init__(self) -> None:
        self._process: Process | None = None

    def call(self, function: Callable[..., T], *arguments: object) -> Work[T]:
        # Taken out meanwhile, so that a call which is cancelled leaves no reply for the next.
        process, self._process = self._process or Process(_answer_calls), None
        pool = ThreadPoolExecutor(1)
        reply = pool.submit(process.ask, (function, arguments))
        pool.shutdown(wait=False)
        try:
            while not wait([reply], timeout=0.005).done:
                yield 0.0
            result: T | Exception = reply.result()
            self._process = process
        except (OSError, EOFError):
            raise InputError(
                "the work was ended from outside, perhaps for lack of memory"
            ) from None
        finally:
            if not self._process:
                process.close()
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        if self._process:
            self._process.close()


def with_our_path() -> dict[str, str]:
    """An environment in which Python finds this copy of the program, installed or not."""
    places = [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, places))}


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve() -> None:
    """Where such a process begins. It ends when the window does, however that ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        pickle.load(sys.stdin.buffer)(sys.stdin.buffer, sys.stdout.buffer)
    os._exit(0)


def _answer_calls(requests: IO[bytes], replies: IO[bytes]) -> None:
    while True:
        function, arguments = pickle.load(requests)
        try:
            result = function(*arguments)
        except Exception as error:
            result = error
        send(result, replies)
