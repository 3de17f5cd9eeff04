"""The window's panels by their keys. Half of them lie behind tabs, so each is built when needed."""

from collections.abc import Iterator, Mapping

from PySide6.QtWidgets import QWidget

from ui.control.controller import Controller
from ui.panels.panel import Panel, declared_panels


class Panels(Mapping[str, Panel]):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        self.built: dict[str, Panel] = {}
        self._controller, self._wings = controller, QWidget(parent)
        self._wings.hide()

    def __getitem__(self, key: str) -> Panel:
        if key not in self.built:
            self.built[key] = panel = declared_panels()[key](self._controller)
            panel.show_optional()
            for part in (panel, panel.heading):
                part.setParent(self._wings)
        return self.built[key]

    def __iter__(self) -> Iterator[str]:
        return iter(declared_panels())

    def __len__(self) -> int:
        return len(declared_panels())

    def is_visible(self, key: str) -> bool:
        return key in self.built and self.built[key].isVisible()
