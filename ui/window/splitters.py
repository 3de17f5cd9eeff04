"""A layout's splitters, with an empty place where each card goes.

The cards lie on top. Inside the splitters, every change of layout would give them new parents,
and Qt would style all their widgets again.
"""

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from sandbox.workspace.layouts.areas import Area
from ui import theme


class Splitters(QWidget):
    moved = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._area = Area()
        self._root: QWidget | None = None
        self._places: list[QWidget] = []

    @property
    def boxes(self) -> list[QRect]:
        """One for each card, in the order of the area's."""
        return [QRect(each.mapTo(self, QPoint()), each.size()) for each in self._places]

    @property
    def measured(self) -> Area:
        """With the lengths that it now has."""
        return _measured(self._root, self._area)

    def lay_out(self, area: Area, size: QSize, least_sizes: list[QSize]) -> None:
        if not self._root or area.outline != self._area.outline:
            if self._root:
                self._root.hide()
                self._root.deleteLater()
            self._places = []
            self._root = self._built(area, self)
        self._area = area
        for place, least in zip(self._places, least_sizes, strict=True):
            place.setMinimumSize(least)
        for widget in (self, self._root):
            widget.resize(size)
            widget.show()
        _resize(self._root, area)

    def _built(self, area: Area, parent: QWidget) -> QWidget:
        if area.panels:
            self._places.append(place := QWidget(parent))
            return place
        way = Qt.Orientation.Horizontal if area.is_row else Qt.Orientation.Vertical
        splitter = QSplitter(way, parent, handleWidth=theme.GAP, childrenCollapsible=False)
        for part in area.parts:
            splitter.addWidget(self._built(part, splitter))
        splitter.splitterMoved.connect(self.moved)
        return splitter


def _resize(widget: QWidget | None, area: Area) -> None:
    if isinstance(widget, QSplitter):
        widget.setSizes([round(part.share) for part in area.parts])
        for at, part in enumerate(area.parts):
            _resize(widget.widget(at), part)


def _measured(widget: QWidget | None, area: Area) -> Area:
    """With the lengths that its splitters now have."""
    if not isinstance(widget, QSplitter):
        return area
    sized = enumerate(zip(area.parts, widget.sizes(), strict=True))
    parts = (replace(_measured(widget.widget(at), p), share=max(n, 1)) for at, (p, n) in sized)
    return replace(area, parts=tuple(parts))
