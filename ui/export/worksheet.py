"""A worked step, or a worksheet for it, as pages to print."""

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)

from sandbox.formats.worked_step import BLANK
from sandbox.work import Work
from sandbox.workspace.document import Document
from sandbox.workspace.layouts.areas import card
from sandbox.workspace.view import ViewState
from ui import theme
from ui.export.encoding import to_image
from ui.export.figures import Order, drawn
from ui.widgets.markdown import set_markdown

# Lengths are in pixels of 1/96 inch.
DIAGRAM, FINENESS = QSize(640, 340), 3
FOOT, TEXT = 24, 13
# A blank needs room for handwriting.
LINE_PERCENT, BLANK_LINE_PERCENT = 125, 210
NAME_LINE = "Name: " + "_" * 52


def printed(document: Document, markdown: str, with_answers: bool) -> Work[bytes]:
    """To be run on the GUI thread. Paper is white, whatever the window's colours."""
    look = theme.look
    theme.choose(theme.LIGHT)
    try:
        order = Order(document, ViewState(), card("network"), ".png", DIAGRAM * FINENESS)
        diagram = yield from drawn(order, lambda figure: to_image(figure, figure.pixels))
    finally:
        theme.choose(look)
    title, _, rest = markdown.partition("\n")
    name = "" if with_answers else NAME_LINE.replace("_", r"\_")
    return (yield from _pages(_sheet(f"{title}\n\n{name}\n{rest}", diagram, with_answers)))


def _sheet(markdown: str, diagram: QImage, with_answers: bool) -> QTextDocument:
    sheet = QTextDocument()
    sheet.setDefaultFont(theme.font(TEXT))
    set_markdown(sheet, markdown)
    own_face = QTextCharFormat()
    own_face.setFont(theme.font(TEXT))
    block = sheet.begin()
    while block.isValid():
        cursor, form = QTextCursor(block), block.blockFormat()
        # Markdown's code blocks would be cut at the margin, in a typeface without subscripts.
        if form.hasProperty(QTextBlockFormat.Property.BlockCodeLanguage):
            form.setNonBreakableLines(False)
            spacing = BLANK_LINE_PERCENT if BLANK in block.text() else LINE_PERCENT
            form.setLineHeight(spacing, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            form.setBottomMargin(0)
            cursor.movePosition(
                QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
            )
            cursor.setCharFormat(own_face)
        else:
            form.setTopMargin(TEXT if form.headingLevel() or block.blockNumber() == 1 else 0)
        cursor.setBlockFormat(form)
        block = block.next()
    cursor = QTextCursor(sheet.findBlockByNumber(0 if with_answers else 1))
    cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
    cursor.insertBlock(QTextBlockFormat())
    diagram.setDevicePixelRatio(FINENESS)
    cursor.insertImage(diagram)
    return sheet


def _pages(sheet: QTextDocument) -> Work[bytes]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(96)
    is_letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    pdf.setPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)
    pdf.setPageMargins(QMarginsF(18, 16, 18, 12), QPageLayout.Unit.Millimeter)
    width, height = pdf.width(), pdf.height() - FOOT
    sheet.setPageSize(QSizeF(width, height))
    _keep_headings_with_their_lines(sheet)
    # Qt would count a page that has only the last line's margin on it.
    count = _page_of(sheet.lastBlock()) + 1
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, QColor(theme.LIGHT.ink))
    with QPainter(pdf) as painter:
        painter.setFont(theme.font(TEXT - 2))
        for page in range(count):
            if page:
                pdf.newPage()
            foot = QRectF(0, height, width, FOOT)
            painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, f"{page + 1} of {count}")
            painter.save()
            painter.translate(0, -page * height)
            context.clip = QRectF(0, page * height, width, height)
            painter.setClipRect(context.clip)
            sheet.documentLayout().draw(painter, context)
            painter.restore()
            yield page / count
    return bytes(buffer.data().data())


def _keep_headings_with_their_lines(sheet: QTextDocument) -> None:
    for number in range(last := sheet.blockCount() - 1):
        form = (block := sheet.findBlockByNumber(number)).blockFormat()
        following = sheet.findBlockByNumber(min(number + 2, last))
        if form.headingLevel() > 1 and _page_of(block) != _page_of(following):
            form.setPageBreakPolicy(QTextBlockFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(form)
            # Left to itself, Qt lays out only part of what follows, and loses the last pages.
            sheet.markContentsDirty(0, sheet.characterCount())


def _page_of(block: QTextBlock) -> int:
    """Of its last line. Its box may begin on the page before."""
    sheet, layout = block.document(), block.layout()
    # Asking for that box has it laid out.
    sheet.documentLayout().blockBoundingRect(block)
    line = layout.lineAt(layout.lineCount() - 1).rect().translated(layout.position())
    return int(line.center().y() // sheet.pageSize().height())
