"""Reading and writing whole files, with errors that name the file."""

import os
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sandbox import limits
from sandbox.errors import InputError
from sandbox.work import Work, finish

Content = bytes | Iterable[bytes]


class FileInTheWay(InputError):
    """Writing would replace a file that holds something else."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: this file exists already, with other content")


class Draft:
    """New content in a hidden file beside `path`, which stays as it is until `commit`.

    A draft that is dropped, because its work failed or was cancelled, deletes its hidden file.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        # Resolved, so that a link stays a link and its target is what changes.
        self._target = Path(os.path.realpath(path))
        self.file = self._target.parent / f".{os.urandom(6).hex()}.saving"
        self.discard = weakref.finalize(self, _remove, self.file)

    def commit(self) -> None:
        with _naming(self.path, "write"):
            # There may be no old file, and not every file system keeps modes.
            with suppress(OSError):
                self.file.chmod(self._target.stat().st_mode)
            self.file.replace(self._target)


def read_bytes(path: Path) -> bytes:
    with _naming(path, "read"):
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not a file")
        if (size := path.stat().st_size) > limits.FILE_BYTES:
            raise InputError(f"{path}: {size:,} bytes is past the limit of {limits.FILE_BYTES:,}")
        return path.read_bytes()


def fingerprint(path: Path) -> str | None:
    """Equal for equal content, whatever the file's date says. None if there is no such file."""
    import hashlib

    with _naming(path, "read"):
        if not path.is_file():
            return None
        if (size := path.stat().st_size) > limits.FILE_BYTES:
            return f"{size} bytes, which is more than this program writes"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def is_same_file(path: Path, other: str | Path) -> bool:
    """`other` may be any text, such as a link."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


def require_writable(path: Path, but_not: str | Path | None = None) -> None:
    """Lets long work fail before it starts, not when it is time to save."""
    with _naming(path, "write"):
        if but_not and is_same_file(path, but_not):
            raise InputError(f"{path}: that is the file being read; choose another name")
        if not path.parent.is_dir():
            raise InputError(f"{path}: cannot write it (there is no such folder)")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"{path}: cannot write it (read-only, or not a file)")


def drafting(path: Path, content: Content) -> Work[Draft]:
    """Write a draft, a piece at a time. How many pieces there will be is not known."""
    require_writable(path)
    draft = Draft(path)
    try:
        with _naming(path, "write"), draft.file.open("xb") as file:
            for piece in [content] if isinstance(content, bytes) else content:
                file.write(piece)
                yield 0.0
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        draft.discard()
        raise
    return draft


def write_atomically(path: Path, content: Content, replace: bool = True) -> None:
    """Whatever happens, `path` holds its old content or the new, whole."""
    draft = finish(drafting(path, content))
    try:
        if not replace and path.exists() and fingerprint(path) != fingerprint(draft.file):
            raise FileInTheWay(path)
        draft.commit()
    finally:
        draft.discard()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _naming(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot {verb} it ({error.strerror or error})") from None
