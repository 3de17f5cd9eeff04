"""The manual and the list of keys, with no network needed."""

import re
import sys
from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QListWidget, QMenu, QWidget

from resources import manual_pages
from ui import theme
from ui.widgets import glossary
from ui.widgets.layouts import row
from ui.widgets.markdown import MarkdownView
from ui.widgets.text import describe

KEYS_PAGE = "Keys"
NOT_ON_A_MACBOOK = (
    *(Qt.Key.Key_Insert, Qt.Key.Key_Delete, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown),
    *(Qt.Key.Key_F1, Qt.Key.Key_F5, Qt.Key.Key_Help),
)
DIAGRAM_KEYS = {
    "Arrow keys": "In the diagram: move between neurons",
    ", and .": "In the diagram: go round the neuron's weights and its bias",
    "\\+ and −": "In the diagram: nudge the selected number",
    "Enter": "In the diagram: type the selected number",
    "Tab": "Move between controls; arrow keys move a slider",
}


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle("MLP Sandbox help")
        texts = [
            _keys_page(actions),
            *(path.read_text(encoding="utf-8") for path in manual_pages()),
            glossary.as_markdown(),
        ]
        self.pages = {text.partition("\n")[0].lstrip("# "): text for text in texts}
        self.contents, self.text = QListWidget(), MarkdownView("Help")
        self.contents.addItems(list(self.pages))
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 2 * theme.PADDING)
        describe(self.contents, "Contents", "The pages of the manual")
        self.contents.currentTextChanged.connect(self._show)
        self.text.document().setDocumentMargin(16)
        self.setLayout(row(self.contents, (self.text, 1), margin=theme.GAP))
        self.resize(QSize(980, 680).boundedTo(self.screen().availableSize() * 0.9))

    def turn_to(self, page: int) -> None:
        self.contents.setCurrentRow(page % len(self.pages))
        self.show()
        self.raise_()

    def _show(self, title: str) -> None:
        # The window itself is the picture, and the list at the side leads to the other pages.
        text = re.sub(r"!\[.*?\]\(.*?\)", "", self.pages[title])
        self.text.show_markdown(re.sub(r"\[([^\]]*)\]\([\w-]+\.md\S*?\)", r"\1", text))
        self.text.show_top()


def _keys_page(actions: Iterable[QAction]) -> str:
    bound = {_keys_of(action): _path_to(action) for action in actions if action.shortcuts()}
    rows = (f"| {keys} | {does} |" for keys, does in (bound | DIAGRAM_KEYS).items())
    return "\n".join([f"# {KEYS_PAGE}", "", "| key | does |", "|---|---|", *rows])


def _path_to(action: QAction) -> str:
    """Such as "Data ▸ Choose by picture…", which the label alone would not explain."""
    menu = action.parent()
    title = menu.title().replace("&", "") if isinstance(menu, QMenu) else ""
    return " ▸ ".join(filter(None, [title, action.text()]))


def _keys_of(action: QAction) -> str:
    """Its first. Where a MacBook lacks that, the next one as well, or on a Mac in its place."""
    keys = action.shortcuts()
    common = [each for each in keys if each[0].key() not in NOT_ON_A_MACBOOK][:1]  # type: ignore[index]
    shown = common if sys.platform == "darwin" else [keys[0], *common]
    names = (each.toString(QKeySequence.SequenceFormat.NativeText) for each in shown)
    return " or ".join(dict.fromkeys(names))
