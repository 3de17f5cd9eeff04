"""The panels on the screen, in cards between splitters, as the view's layout has them."""

from typing import TypeVar, cast

from PySide6.QtCore import QEvent, QPoint, QSize, QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.workspace.layouts.areas import Area, Layout
from sandbox.workspace.layouts.fitting import Needs, Size, fitted, least_size
from ui import theme
from ui.control.controller import Controller
from ui.panels.network import NetworkPanel
from ui.panels.neuron import NeuronPanel
from ui.panels.panel import Panel, declared_panels, least_sizes, suited
from ui.panels.seeds import SeedsPanel
from ui.panels.why import WhyPanel
from ui.window.card import Card, order_for_tab_key
from ui.window.layouts import hidden_panels, page_layout, six_panels
from ui.window.panels import Panels
from ui.window.splitters import Splitters

P = TypeVar("P", bound=Panel)
# Of the window, what the subject's picture gets on a page and in presentation mode.
SUBJECT_PART = 0.203
# In pixels of height, at the usual size of text.
LEAST_PICTURE = 64


class Board(QWidget):
    # The user has moved panels, or a splitter. It gives the layout before, and the one after.
    edited = Signal(Layout, Layout)
    arranged = Signal()
    menu_wanted = Signal(str, QPoint)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.panels = Panels(controller, self)
        self.cards: list[Card] = []
        self._usual = six_panels()
        self.splitters = Splitters(self)
        self.splitters.moved.connect(self._follow_splitters)
        self._arranged_for: object = None
        # What cards have been seen to take around their pictures, where that left too little.
        self._trims: dict[str, Size] = {}
        self._trims_for: object = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(480, 360)
        controller.view_changed.connect(self.arrange)
        controller.changed.connect(self.arrange)
        # Once the widgets have made room for what a frame has shown.
        self._measuring = QTimer(self, singleShot=True)
        self._measuring.timeout.connect(self._measure)
        controller.shown.connect(self._measuring.start)
        controller.opened.connect(self._trims.clear)
        controller.panel_wanted.connect(self.reveal)
        controller.why_wanted.connect(lambda: self.panel(WhyPanel).find_out())
        controller.sweep_wanted.connect(lambda sweep: self.panel(SeedsPanel).take_sweep(sweep))
        self.panel(NetworkPanel).diagram.typing_wanted.connect(self._start_typing)
        self.panel(NeuronPanel).typed.connect(self.panel(NetworkPanel).diagram.setFocus)

    @property
    def wanted(self) -> Layout:
        """Before it is fitted to the screen."""
        view, page = self.controller.view, self.controller.document.page
        # A page that has only just come is not yet in the view, and nothing else need be built.
        layout = view.page_layout or (page_layout(page) if page else view.layout or self._usual)
        return suited(layout, self.controller.state.data).without(hidden_panels(page))

    @property
    def _layout(self) -> Layout:
        alone = self.controller.view.enlarged
        return suited(Layout.around(alone), self.controller.state.data) if alone else self.wanted

    @property
    def shown(self) -> Layout:
        """As it is on the screen."""
        return Layout(self.splitters.measured, self.subject.key)

    @property
    def subject(self) -> Panel:
        """If it has had to share its card, whichever tab is in front."""
        key = self._layout.subject
        return own.front if (own := self.card_of(key)) else self.panels[key]

    @property
    def offered(self) -> list[type[Panel]]:
        hidden = hidden_panels(self.controller.document.page)
        return [
            panel
            for key, panel in declared_panels().items()
            if key not in hidden and panel.suits(self.controller.state.data)
        ]

    @property
    def in_front(self) -> Area:
        """As it is on the screen, without the tabs that lie behind."""
        return self.shown.area.without(
            [key for key in self.panels if not self.panels.is_visible(key)]
        )

    @property
    def is_settled(self) -> bool:
        return not self._measuring.isActive()

    def panel(self, kind: type[P]) -> P:
        return cast(P, self.panels[kind.key])

    def card_of(self, key: str) -> Card | None:
        return next((each for each in self.cards if key in each.panels), None)

    def reveal(self, key: str) -> None:
        """Brings a tab to the front. A panel that the layout lacks joins it."""
        view = self.controller.view
        changes = {"asked_for": tuple(dict.fromkeys([key, *view.asked_for]))}
        if not self.card_of(key) and declared_panels()[key].suits(self.controller.state.data):
            layout = self.wanted
            changes |= view.rearranged(
                layout if key in layout.area.keys else layout.with_companion(key)
            )
        self.controller.set_view(**changes)

    def edit(self, layout: Layout, asked_for: str | None = None) -> None:
        before = self.shown
        self.controller.set_view(**self.controller.view.rearranged(layout))
        if asked_for:
            self.reveal(asked_for)
        self.edited.emit(before, layout)

    def toggle_enlarged(self, key: str | None) -> None:
        """One panel alone, or, given it again or None, the layout."""
        self.controller.set_view(enlarged=None if key == self.controller.view.enlarged else key)

    def next_tab(self) -> None:
        if tabbed := next((each for each in self.cards if each.tabs), None):
            keys = list(tabbed.panels)
            self.reveal(keys[(keys.index(tabbed.front.key) + 1) % len(keys)])

    def arrange(self, *, while_hidden: bool = False) -> None:
        view, look = self.controller.view, theme.look
        layout = self._layout
        if (
            trims_for := (layout.area.outline, look, view.controls, self.width())
        ) != self._trims_for:
            self._trims_for = trims_for
            self._trims.clear()
        picture = self._wanted_picture()
        arranged_for = layout, self.size(), look, picture, dict(self._trims), view.asked_for
        if arranged_for == self._arranged_for or not (self.isVisible() or while_hidden):
            return
        # Set first, because panels that come and go change the view.
        self._arranged_for = arranged_for
        least = least_sizes()
        for key, trim in self._trims.items():
            least[key] = Size(
                least[key].width, max(least[key].height, trim.height + look.room(LEAST_PICTURE))
            )
        trim = self._trims.get(layout.subject, Size(0, 0))
        needs = Needs(least, theme.GAP, picture, trim, view.in_front)
        area = fitted(layout, Size(self.width(), self.height()), needs)
        parts, focused = [own for own, _ in area.cards()], self.window().focusWidget()
        sizes = [QSize(*map(round, least_size(own, needs))).boundedTo(self.size()) for own in parts]
        self.splitters.lay_out(area, self.size(), sizes)
        self._deal([own.panels for own in parts])
        if focused is not self.window().focusWidget():
            # Moving a panel has passed its focus on to whatever came next.
            (focused if focused and focused.isVisible() else self.cards[0]).setFocus()
        self.arranged.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.StyleChange):
            self.arrange()
        return super().event(event)

    def _wanted_picture(self) -> float:
        page, window = self.controller.document.page, self.window()
        is_large = theme.look.is_enlarged or (page and self.controller.view.controls is not None)
        return SUBJECT_PART * window.width() * window.height() if is_large else 0

    def _measure(self) -> None:
        """Axes, legends and controls take their room first, and how much depends on the data."""
        large = self._wanted_picture()
        subject = self.subject if large else None
        for each in self.cards:
            panel, picture = each.front, each.front.picture_size
            wanted = 0.99 * large if panel is subject else 0
            is_flat = picture.height() < theme.look.room(LEAST_PICTURE)
            if panel.isVisible() and (is_flat or picture.width() * picture.height() < wanted):
                trim, known = each.size() - picture, self._trims.get(panel.key, Size(0, 0))
                self._trims[panel.key] = Size(
                    max(trim.width(), known.width), max(trim.height(), known.height)
                )
                self.arrange()
                return

    def _deal(self, groups: list[tuple[str, ...]]) -> None:
        """A card that leaves is kept while it holds a panel, for it is slow to move one."""
        known = {each.panels: each for each in self.findChildren(Card) if each.holds_a_panel}
        before, self.cards = self.cards, [known.get(keys) or self._card(keys) for keys in groups]
        for each in set(before) - set(self.cards):
            each.hide()
        for each in self.cards:
            each.bring_to_front(self.controller.view.in_front(each.panels))
        self._place_cards()
        for each in known.values():
            if not each.holds_a_panel:
                each.deleteLater()
        if self.cards != before:
            order_for_tab_key(self.cards)

    def _card(self, keys: tuple[str, ...]) -> Card:
        made = Card(keys, self.panels, self.controller.view.in_front(keys), self)
        made.picked.connect(self.reveal)
        made.title_double_clicked.connect(self.toggle_enlarged)
        made.menu_wanted.connect(self.menu_wanted)
        return made

    def _place_cards(self) -> None:
        for each, box in zip(self.cards, self.splitters.boxes, strict=True):
            each.setGeometry(box)
            each.show()

    def _follow_splitters(self) -> None:
        self._place_cards()
        self.edit(self.shown)

    def _start_typing(self) -> None:
        self.reveal(NeuronPanel.key)
        self.panel(NeuronPanel).start_typing()
