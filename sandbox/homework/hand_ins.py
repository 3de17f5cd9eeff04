"""The files in a folder or a zip, as Moodle and Canvas deliver them."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sandbox import limits
from sandbox.errors import InputError, at
from sandbox.formats.files import read_bytes

MOST_FILES = 20_000
# A student's zip inside the class's.
DEEPEST_ZIP = 2
# What an operating system leaves behind.
_LITTER = re.compile(r"\._.*|\.DS_Store|Thumbs\.db|desktop\.ini", re.IGNORECASE | re.DOTALL)
# Each finds the student's name, and the number that the site has for them.
_MOODLE = re.compile(r"(?:^|/)([^/]+)_(\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?:^|/)([^/_A-Z]+)_(?:LATE_|late_)?(\d{2,})_(?:\d{2,}_|text\.html|link\.html)"
)
# Under anonymous marking, Moodle calls everyone this.
ANONYMOUS = "Participant"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


class Found(NamedTuple):
    # From the folder or the zip that was given, with / between its parts.
    name: str
    # Raises an `InputError` that says why not.
    read: Callable[[], bytes]
    # What was given, if this was found inside it.
    within: Path | None = None

    @property
    def place(self) -> str:
        return str(self.within / self.name) if self.within else self.name

    @property
    def sender(self) -> str:
        """Who handed it in, as Moodle or Canvas has written it into the name."""
        name, number = self.account or ("", "")
        return f"{name} {number}" if name == ANONYMOUS else name

    @property
    def account(self) -> tuple[str, str] | None:
        named = _MOODLE.search(self.name) or _CANVAS.search(self.name)
        return (named[1], named[2]) if named else None


def files_in(paths: Iterable[Path]) -> list[Found]:
    every = (found for path in dict.fromkeys(paths) for found in _given(path))
    files = list(islice(every, MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise InputError(f"there are more files than the limit of {MOST_FILES:,}")
    return files


def _given(path: Path) -> Iterator[Found]:
    if path.is_dir():
        files = islice((each for each in path.rglob("*") if not each.is_dir()), 2 * MOST_FILES)
        for file in sorted(files):
            name = file.relative_to(path).as_posix()
            yield from _unpacked(Found(name, partial(_read_file, file), path), 0)
    elif path.suffix.lower() == ".zip":
        content = read_bytes(path)
        with at(path):
            members = list(_members(content))
        for name, read in members:
            yield from _unpacked(Found(name, read, path), 1)
    elif not _LITTER.fullmatch(path.name):
        yield Found(str(path), partial(_read_file, path))


def _unpacked(found: Found, depth: int) -> Iterator[Found]:
    name = PurePosixPath(found.name)
    if _LITTER.fullmatch(name.name):
        return
    members = []
    if name.suffix.lower() == ".zip" and depth < DEEPEST_ZIP:
        # One that cannot be opened is named as any other file is.
        with suppress(InputError):
            members = list(_members(found.read()))
    if not members:
        yield found
    for member, read in members:
        yield from _unpacked(Found(f"{name}/{member}", read, found.within), depth + 1)


def _members(content: bytes) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Nothing is written to disk, so a member's name cannot lead anywhere."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _ZIP_ERRORS:
        raise InputError("this is not a whole zip file") from None
    for member in sorted(archive.infolist(), key=lambda each: each.filename):
        if not member.is_dir():
            name = member.filename.replace("\\", "/").lstrip("/")
            yield name, partial(_read_member, archive, member)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    limits.require(member.file_size, limits.FILE_BYTES, "bytes")
    try:
        return archive.read(member)
    except _ZIP_ERRORS:
        raise InputError("it cannot be unpacked: the zip is damaged, or has a password") from None


def _read_file(path: Path) -> bytes:
    try:
        return read_bytes(path)
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{path}: ")) from None
