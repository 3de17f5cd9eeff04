"""What `Project.explain` finds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sandbox.notation import one_line

if TYPE_CHECKING:
    from sandbox.api.project import Project


@dataclass(frozen=True)
class Reason:
    """Why a run is not learning, with what a trial showed."""

    kind: str
    text: str
    #: What to do; None if nothing that was tried helped.
    remedy: str | None


@dataclass(frozen=True)
class Explanation:
    #: The likeliest first. There are none if nothing is wrong.
    findings: tuple[Reason, ...]
    #: What happens if it just trains on, and what else was tried.
    summary: str
    #: With the first finding's remedy applied, ready to train; or as it was, if there is none.
    remedied: "Project"

    def __str__(self) -> str:
        lines = []
        for number, found in enumerate(self.findings, start=1):
            lines += [
                f"{number}. {found.text}",
                *[f"   Remedy: {found.remedy}."] * bool(found.remedy),
            ]
        return "\n".join(map(one_line, [*lines, *self.summary.splitlines()]))

    def for_json(self) -> dict[str, object]:
        return {"findings": self.findings, "summary": self.summary}
