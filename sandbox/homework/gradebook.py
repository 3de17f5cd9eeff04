"""A whole class's marks: a row for each hand-in, and every other file named as skipped."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sandbox.data.tables.notes import listed
from sandbox.errors import InputError, at
from sandbox.exercises.personal import name_words
from sandbox.exercises.questions import lacks_key
from sandbox.formats import project
from sandbox.formats.files import is_same_file
from sandbox.homework.hand_ins import ANONYMOUS, Found, files_in
from sandbox.homework.handouts import with_answers
from sandbox.homework.marking import Marker, PageMark, mark_alone
from sandbox.work import Work
from sandbox.workspace.document import Document


@dataclass(frozen=True)
class Row:
    found: Found = field(repr=False)
    student: str = ""
    pages: tuple[PageMark, ...] = ()
    #: Why it could not be marked.
    error: str = ""
    #: What comparing it with the others has shown.
    flags: tuple[str, ...] = ()
    # Equal for equal weights and answers.
    digest: bytes = field(default=b"", repr=False)

    @property
    def file(self) -> str:
        return self.found.name

    @property
    def name(self) -> str:
        return self.student or self.found.sender

    @property
    def met(self) -> int:
        return sum(page.is_met for page in self.pages)

    @property
    def notes(self) -> list[str]:
        if self.error:
            return [self.error]
        pages = defaultdict(list)
        for page in self.pages:
            for text in (text for text, is_met in page.findings if not is_met):
                pages[text].append(str(page.page))
        failed = (
            f"page{'s' * (len(numbers) > 1)} {', '.join(numbers)}: {text}"
            for text, numbers in pages.items()
        )
        return [*failed, *self.flags]


@dataclass(frozen=True)
class Gradebook:
    rows: tuple[Row, ...]
    #: Each other file, and why it is no hand-in.
    skipped: dict[str, str]
    marker: Marker | None = field(default=None, repr=False)


def marking(
    paths: Sequence[Path], against: Document | None, not_these: Iterable[Path] = ()
) -> Work[Gradebook]:
    """`not_these` are the lecturer's own files, which may lie in the same folder."""
    with at("the file to mark against"):
        marker = Marker(with_answers(against)) if against else None
    files, rows, skipped, own = files_in(paths), [], list[tuple[Found, str]](), list(not_these)
    for done, found in enumerate(files):
        yield done / len(files)
        is_own = found.within and any(is_same_file(path, found.place) for path in own)
        row = "it is the lecturer's own file" if is_own else _row(found, marker)
        skipped.append((found, row)) if isinstance(row, str) else rows.append(row)
    # Whoever sent only a PDF must not vanish from the gradebook.
    accounts = {None, *(row.found.account for row in rows)}
    for found, why in {
        f.account: (f, why) for f, why in skipped if f.account not in accounts
    }.values():
        rows.append(_unmarked(found, marker, f"nothing to mark from this student: {why}"))
    if not rows:
        others = f", only {listed((f.name for f, _ in skipped), len(skipped))}" * bool(skipped)
        raise InputError(f"{', '.join(map(str, paths))}: there is no hand-in here{others}")
    order = {found: index for index, found in enumerate(files)}
    rows = _flagged(sorted(rows, key=lambda row: order[row.found]), marker)
    return Gradebook(tuple(rows), {found.name: reason for found, reason in skipped}, marker)


def _row(found: Found, marker: Marker | None) -> Row | str:
    """Or why it is skipped."""
    try:
        content = found.read()
        is_named = not found.within or found.name.lower().endswith(".json")
        if not (is_named or re.match(rb'.{0,3}\s*\{.*"mlp-sandbox"', content[:4096], re.DOTALL)):
            return "it is not a project file"
        if not content:
            raise InputError("the file is empty")
        work = project.decode(content)
        if work.draft and found.within:
            return "it is a lecturer's copy"
        pages = marker.mark(work) if marker else mark_alone(work)
    except InputError as error:
        return _unmarked(found, marker, str(error))
    questions = (q for page in work.exercise.pages for q in page.questions) if work.exercise else ()
    is_unjudged = not marker and any(q.marked and lacks_key(q) for q in questions)
    flags = ("secret answers are judged only against the lecturer's copy",) * is_unjudged
    return Row(found, work.student, tuple(pages), flags=flags, digest=_digest(work))


def _unmarked(found: Found, marker: Marker | None, error: str) -> Row:
    return Row(found, pages=tuple(marker.failing(error)) if marker else (), error=error)


def _digest(work: Document) -> bytes:
    digest = hashlib.sha256()
    for index, page in sorted(work.pages.items()) if work.exercise else [(0, work)]:
        digest.update(page.state.network.parameters.tobytes())
        digest.update(repr((index, [a.given for _, a in sorted(page.answers.items())])).encode())
    return digest.digest()


def _flagged(rows: list[Row], marker: Marker | None) -> list[Row]:
    by_work = _grouped(rows, lambda row: row.digest)
    by_name = _grouped(rows, lambda row: tuple(name_words(row.student)))
    by_account = _grouped(rows, lambda row: row.found.account)
    # A name that many accounts share stands for nobody, as under anonymous marking.
    accounts_named = Counter(name for name, _ in {r.found.account for r in rows if r.found.account})
    flagged = []
    for row in rows:
        namesakes, account = by_name[tuple(name_words(row.student))], row.found.account
        flags = [*row.flags, *_others("identical to", row, by_work[row.digest])]
        flags += _others("the same name as in", row, namesakes)
        flags += _others("sent along with", row, by_account[account])
        is_known = account and account[0] != ANONYMOUS and accounts_named[account[0]] == 1
        if is_known and row.student and _likeness(row) < max([1, *map(_likeness, namesakes)]):
            if marker and marker.exercise.personal:
                reason = (f"the numbers are those of {row.student}, not of the sender",)
                pages = tuple(replace(page, tampering=reason) for page in row.pages)
                row = replace(row, student=row.found.sender, pages=pages)
            else:
                flags.append(f"handed in by {row.found.sender}")
        flagged.append(replace(row, flags=tuple(flags)))
    return flagged


def _grouped(rows: list[Row], key: Callable[[Row], Hashable]) -> dict[Hashable, list[Row]]:
    """Rows with an empty key belong to no group."""
    groups = defaultdict(list)
    for row in filter(key, rows):
        groups[key(row)].append(row)
    return groups


def _others(relation: str, row: Row, group: list[Row]) -> Iterator[str]:
    if len(group) > 1:
        # A Moodle folder's name is long, so another sender's file goes by its sender.
        others = (other.found for other in group if other is not row)
        names = dict.fromkeys(
            f.name if f.sender in ("", row.found.sender) else f"{f.sender}'s file" for f in others
        )
        yield f"{relation} {listed(names, len(names))}"


def _likeness(row: Row) -> int:
    """How much of the name in the file is in its sender's.

    Canvas runs the words together, and people shorten them, so a word's start or end counts too.
    """
    sender, words = "".join(name_words(row.found.sender)), name_words(row.student)
    words = [word for word in words if len(word) > 2] or words
    return sum((word in sender) + (word[:4] in sender or word[-4:] in sender) for word in words)
