"""Markdown that is only ever text: no HTML, no pictures from disk or network, no links followed."""

import math
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, QUrl
from PySide6.QtGui import (
    QFontMetrics,
    QHelpEvent,
    QImage,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from ui import theme
from ui.widgets import glossary
from ui.widgets.text import show_tip


def set_markdown(document: QTextDocument, markdown: str) -> None:
    features = QTextDocument.MarkdownFeature
    document.setMarkdown(markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
    spacing, everything = QTextBlockFormat(), QTextCursor(document)
    spacing.setBottomMargin(0.5 * QFontMetrics(document.defaultFont()).height())
    spacing.setLineHeight(108, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    everything.select(QTextCursor.SelectionType.Document)
    everything.mergeBlockFormat(spacing)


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
            set_markdown(self.document(), markdown)
            self.verticalScrollBar().setValue(scrolled)
            self.updateGeometry()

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


class Prose(MarkdownView):
    """As tall as its text, and out of sight while it has none."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        # Before it has its height, Qt would scroll it to the end of the text, and leave it there.
        self.verticalScrollBar().valueChanged.connect(lambda: self.verticalScrollBar().setValue(0))
        self.hide()

    def show_markdown(self, markdown: str) -> None:
        super().show_markdown(markdown)
        self.setVisible(bool(markdown))

    def set_pixels(self, pixels: int) -> None:
        if self.document().defaultFont() != theme.font(pixels):
            self.document().setDefaultFont(theme.font(pixels))
            set_markdown(self.document(), self._markdown)
            self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        document = self.document()
        if document.textWidth() != width:
            document.setTextWidth(width)
        return math.ceil(document.size().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)
