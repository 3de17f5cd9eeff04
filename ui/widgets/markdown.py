"""Markdown that is only ever text: no HTML, no pictures from disk or network, no links followed."""

from typing import Any

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QHelpEvent,
    QImage,
    QResizeEvent,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextBrowser

from ui import theme
from ui.widgets import glossary
from ui.widgets.text import show_tip

# Of the usual size of text.
SMALLEST = 0.72


class MarkdownView(QTextBrowser):
    def __init__(self, name: str, shrinks: bool = False) -> None:
        """One that `shrinks` makes its text a little smaller before it has to be scrolled."""
        super().__init__()
        self._shrinks = shrinks
        self._markdown = ""
        self.setProperty("role", "formula")
        self.setOpenLinks(False)
        self.document().setUndoRedoEnabled(False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(0)

    def show_markdown(self, markdown: str) -> None:
        if markdown != self._markdown:
            self._markdown, scrolled = markdown, self.verticalScrollBar().value()
            features = QTextDocument.MarkdownFeature
            self.document().setMarkdown(
                markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML
            )
            spacing, everything = QTextBlockFormat(), QTextCursor(self.document())
            spacing.setBottomMargin(0.5 * self.fontMetrics().height())
            spacing.setLineHeight(108, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            everything.select(QTextCursor.SelectionType.Document)
            everything.mergeBlockFormat(spacing)
            self._shrink()
            self.verticalScrollBar().setValue(scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._shrink()

    def _shrink(self) -> None:
        if not self._shrinks:
            return
        document, look = self.document(), theme.look
        trial = document.clone()
        trial.setTextWidth(self.width())
        for pixels in range(look.title, round(SMALLEST * look.title) - 1, -1):
            trial.setDefaultFont(theme.font(pixels))
            if trial.size().height() <= self.height():
                break
        if document.defaultFont() != trial.defaultFont():
            document.setDefaultFont(trial.defaultFont())

    def show_top(self) -> None:
        """The view goes to its cursor when it is first shown, so that has to move too."""
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        cursor = self.cursorForPosition(event.pos())
        at, found = cursor.positionInBlock(), glossary.mentions(cursor.block().text())
        terms = (each.term for each in found if each.start <= at < each.end)
        return show_tip(self, event, *map(glossary.sentence, terms))

    def loadResource(self, _kind: int, _name: QUrl | str) -> Any:
        # Anything null would send Qt on to look for the file itself.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        return blank
