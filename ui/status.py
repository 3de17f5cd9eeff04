"""The line at the foot of the window."""

from sandbox.analysis.divergence import explain_divergence
from sandbox.analysis.health import Health, health
from sandbox.engine.state import State
from sandbox.workspace.focus import Focus
from sandbox.workspace.jobs import Request
from ui import theme
from ui.controller import Controller
from ui.panel import Live
from ui.widgets.layouts import row
from ui.widgets.text import RIGHT, Text, set_role


class StatusLine(Live):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.message = Text(role="quiet", room="")
        self.file = Text(role="quiet", align=RIGHT)
        self.file.setMaximumWidth(260)
        self._health = Health()
        self._said = ("", False)
        self.setLayout(line := row((self.message, 1), self.file))
        line.setContentsMargins(theme.PADDING + 2, 0, theme.PADDING + 2, 7)
        controller.said.connect(self._hear)
        controller.changed.connect(self._refresh)

    def request(self, state: State, focus: Focus) -> Request:
        return Request(health)

    def present(self, picture: Health, state: State) -> None:
        self._health = picture
        self._refresh()

    def _hear(self, message: str, is_problem: bool) -> None:
        self._said = (message, is_problem)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self.controller.workspace
        text, is_problem = self._said
        if workspace.diverged and not text:
            text, is_problem = explain_divergence(workspace.state), True
        elif not text:
            text = (
                f"{'Training' if workspace.is_on_long_run else 'Paused'}. {self._health.describe()}"
            )
        self.message.set_text(text)
        set_role(self.message, "alert" if is_problem else "quiet")
