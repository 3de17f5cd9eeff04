"""Markdown that is only ever text: no HTML, no pictures from disk or network, no links followed."""

import math
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetrics,
    QHelpEvent,
    QImage,
    QPainter,
    QPalette,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QWidget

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


class OfflineDocument(QTextDocument):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, undoRedoEnabled=False, documentMargin=0)

    def loadResource(self, _kind: int, _name: QUrl | str) -> Any:
        # Anything null would send Qt on to look for the file itself.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        return blank


def _explain_term(widget: QWidget, event: QHelpEvent, cursor: QTextCursor) -> bool:
    at, found = cursor.positionInBlock(), glossary.mentions(cursor.block().text())
    terms = (each.term for each in found if each.start <= at < each.end)
    return show_tip(widget, event, *map(glossary.sentence, terms))


class MarkdownView(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._markdown = ""
        self.setProperty("role", "formula")
        self.setOpenLinks(False)
        self.setDocument(OfflineDocument(self))
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAcceptDrops(False)

    def show_markdown(self, markdown: str) -> None:
        if markdown != self._markdown:
            self._markdown, scrolled = markdown, self.verticalScrollBar().value()
            set_markdown(self.document(), markdown)
            self.verticalScrollBar().setValue(scrolled)

    def show_top(self) -> None:
        """The view goes to its cursor when it is first shown, so that has to move too."""
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        return _explain_term(self, event, self.cursorForPosition(event.pos()))


class Prose(QWidget):
    """As tall as its text, and out of sight while it has none."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.document, self._markdown = OfflineDocument(self), ""
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.hide()

    def toPlainText(self) -> str:
        return self.document.toPlainText()

    def show_markdown(self, markdown: str) -> None:
        if markdown != self._markdown:
            self._markdown = markdown
            self._lay_out()
            self.setAccessibleDescription(self.toPlainText())
            self.setVisible(bool(markdown))

    def set_pixels(self, pixels: int) -> None:
        if self.document.defaultFont() != theme.font(pixels):
            self.document.setDefaultFont(theme.font(pixels))
            self.document.setIndentWidth(1.2 * pixels)
            self._lay_out()

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._at_width(width).size().height())

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, _event: QEvent) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(theme.look.ink))
        with QPainter(self) as painter:
            self._at_width(self.width()).documentLayout().draw(painter, context)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        layout, cursor = self._at_width(self.width()).documentLayout(), QTextCursor(self.document)
        cursor.setPosition(max(layout.hitTest(event.pos(), Qt.HitTestAccuracy.FuzzyHit), 0))
        return _explain_term(self, event, cursor)

    def _at_width(self, width: int) -> QTextDocument:
        if self.document.textWidth() != width:
            self.document.setTextWidth(width)
        return self.document

    def _lay_out(self) -> None:
        set_markdown(self.document, self._markdown)
        self.updateGeometry()
        self.update()
