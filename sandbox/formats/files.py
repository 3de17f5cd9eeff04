"""Reading and writing whole files, with errors that name the file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sandbox import limits
from sandbox.errors import InputError


def read_bytes(path: Path) -> bytes:
    with _naming(path, "read"):
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not a file")
        if (size := path.stat().st_size) > limits.FILE_BYTES:
            raise InputError(f"{path}: {size:,} bytes is past the limit of {limits.FILE_BYTES:,}")
        return path.read_bytes()


def require_writable(path: Path, but_not: str | Path | None = None) -> None:
    """Lets long work fail before it starts, not when it is time to save."""
    with _naming(path, "write"):
        if but_not and path.exists() and Path(but_not).exists() and path.samefile(but_not):
            raise InputError(f"{path}: that is the file being read; choose another name")
        if not path.parent.is_dir():
            raise InputError(f"{path}: cannot write it (there is no such folder)")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"{path}: cannot write it (read-only, or not a file)")


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Whatever happens, `path` holds its old content or the new, whole."""
    with _naming(path, "write"):
        # Resolved, so that a link stays a link and its target is what changes.
        target = Path(os.path.realpath(path))
        require_writable(path)
        draft = target.parent / f".{os.urandom(6).hex()}.saving"
        try:
            with draft.open("xb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            # There may be no old file, and not every file system keeps modes.
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _naming(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot {verb} it ({error.strerror or error})") from None
