"""Markdown that is only ever text: no HTML, no pictures from disk or network, no links followed."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser


class MarkdownView(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__()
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
            spacing.setBottomMargin(0.6 * self.fontMetrics().height())
            spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            everything.select(QTextCursor.SelectionType.Document)
            everything.mergeBlockFormat(spacing)
            self.verticalScrollBar().setValue(scrolled)

    def show_top(self) -> None:
        """The view goes to its cursor when it is first shown, so that has to move too."""
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)

    def loadResource(self, _kind: int, _name: QUrl | str) -> Any:
        # Anything null would send Qt on to look for the file itself.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        return blank
