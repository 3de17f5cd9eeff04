"""The line at the foot of the window: what is happening, and what is wrong when something is."""

from sandbox.analysis.diagnosis.case import History
from sandbox.analysis.diagnosis.findings import Finding, diagnose
from sandbox.analysis.diagnosis.health import Health, health
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Live
from ui.widgets.controls import small_button
from ui.widgets.layouts import row
from ui.widgets.text import RIGHT, Text, WrappingText, set_role

Diagnosis = tuple[Health, list[Finding]]


def check_up(snapshot: Snapshot, history: History, diverged: bool) -> Diagnosis:
    return health(snapshot), diagnose(snapshot, history, diverged)


class StatusLine(Live):
    reading_seconds = 0.2

    def __init__(self, controller: Controller, settings: Text) -> None:
        super().__init__(controller)
        self.message = WrappingText(role="quiet")
        self.why = small_button("Why?", "Find the cause by trials (W)", controller.why_wanted.emit)
        policy = self.why.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.why.setSizePolicy(policy)
        self.why.hide()
        self.file = Text(role="quiet", align=RIGHT, room="")
        self.finding: Finding | None = None
        self._health = ""
        self._said = ("", False)
        self.setLayout(line := row(self.message, self.why, (self.file, 1), settings))
        line.setContentsMargins(theme.PADDING + 2, 0, theme.PADDING + 2, 4)
        controller.said.connect(self._hear)
        controller.changed.connect(self._refresh)

    def request(self, state: State, view: ViewState) -> Request:
        workspace = self.controller.workspace
        return Request(
            check_up, (workspace.timeline.since_last_edit(), workspace.diverged), is_exact=True
        )

    def present(self, picture: Diagnosis, state: State) -> None:
        found, findings = picture
        # An exercise that is done by hand has no training, and one without Why? wants no telling.
        is_quiet = any(map(self.controller.hides, ("step", "why_panel")))
        is_quiet &= not self.controller.workspace.diverged
        self._health = "" if self.controller.hides("why_panel") else found.describe()
        self.finding = findings[0] if findings and not is_quiet else None
        self._refresh()

    def _hear(self, message: str, is_problem: bool) -> None:
        self._said = (message, is_problem)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self.controller.workspace
        text, is_problem = self._said
        finding = None if text else self.finding
        if finding:
            text = finding.text
        elif not text:
            text = f"{'Training' if workspace.is_on_long_run else 'Paused'}. {self._health}".strip()
        self.why.setVisible(finding is not None and not self.controller.hides("why_panel"))
        self.message.set_text(text, text.split(". ")[0].removesuffix(".") + ".")
        set_role(self.message, "alert" if is_problem else "notice" if finding else "quiet")
