"""The bar across the top: play and step, the data, and the settings used most."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from sandbox.data.generators import KINDS
from sandbox.editing.weights import next_weights
from sandbox.engine.state import State
from sandbox.workspace.scheduling.pace import SPEEDS
from ui import theme
from ui.control.controller import Controller
from ui.dialogs.data_chooser import DataChooser
from ui.widgets.controls import Choice, IconButton, Opener, button
from ui.widgets.layouts import column, holding, row
from ui.widgets.popup import Popup, labelled
from ui.widgets.text import RIGHT, Text
from ui.window.settings import SETTINGS, make_control, show_setting, training_in_words

ON_THE_BAR = ("activation", "learning_rate", "optimizer", "batch_size", "l2", "dropout", "seed")
# In a narrow window these leave the bar, in this order. "More…" always has them all.
FIRST_TO_GO = (
    *("l2", "dropout", "batch_size", "optimizer", "seed"),
    *("activation", "learning_rate", "speed", "data"),
)
FOR_A_RACE = ("optimizer", "learning_rate")
SPACING = 10


class Toolbar(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self.controller = controller
        self.rewind = button("", "Rewind to the starting weights (R)", controller.rewind, "round")
        self.play = button("", "Play or pause (Space)", controller.toggle_play, "play")
        self.step = button("Step", "Make exactly one update (S)", controller.step, "round")
        self.counter = Text("0", "counter", room="000,000")
        self._epoch = Text("Step", "quiet", room="")
        self.speed = Choice("Speed", "Steps a second: about 5, 250, 2,500, or all it can (1 to 4)")
        self.speed.picked.connect(controller.set_speed)
        self.data = Opener("Data", "Choose the data", self.open_data_chooser)
        self.dice = IconButton("dice", "New weights, from the next seed (N)")
        self.dice.clicked.connect(self.draw_new_weights)
        # The status line shows it, for the bar has no room to spare.
        self.others = Text(role="quiet", align=RIGHT, room="")
        self.others.tip = "The settings that this page trains with."
        self.more = button("More…", "All settings", self.open_settings)
        self.lessons = button("Lessons", "A short course, by doing (L)", lambda: None, "primary")
        self.exercise = button("Exercise", "Show its pane again", lambda: None, "primary")
        self.everything = button("", "Every panel and control, or only the page's", lambda: None)
        self.menu = IconButton("menu", "The menus")
        self.menu.setPopupMode(IconButton.ToolButtonPopupMode.InstantPopup)
        self.popup: Popup | None = None

        self.controls = {key: make_control(SETTINGS[key], controller) for key in ON_THE_BAR}
        contents: dict[str, QWidget | QLayout] = {**self.controls}
        contents["seed"] = row(self.controls["seed"], self.dice, spacing=2)
        self._slots = {"speed": labelled("Speed", self.speed), "data": labelled("Data", self.data)}
        self._slots |= {key: labelled(SETTINGS[key].label, contents[key]) for key in ON_THE_BAR}
        self._buttons = {"rewind": self.rewind, "play": self.play, "step": self.step}
        self._count = holding(column(self._epoch, self.counter, spacing=0))
        self._bar = row(
            row(*self._buttons.values(), spacing=6),
            self._count,
            *self._slots.values(),
            1,
            spacing=SPACING,
        )
        for last in (self.more, self.everything, self.exercise, self.lessons, self.menu):
            self._bar.addWidget(last, 0, Qt.AlignmentFlag.AlignBottom)
        self._bar.setContentsMargins(14, 3, 14, 6)
        self._bar.setSizeConstraints(
            QLayout.SizeConstraint.SetNoConstraint, QLayout.SizeConstraint.SetFixedSize
        )
        self.setLayout(self._bar)
        self._shown: tuple[object, ...] = ()
        controller.changed.connect(self._refresh)
        controller.view_changed.connect(self._refresh)
        controller.stepped.connect(self._show_step)
        self._refresh()

    @property
    def targets(self) -> dict[str, QWidget]:
        """The controls that a page can name, or point at."""
        others = {"speed": self.speed, "data": self.data, "more": self.more}
        return {**self._buttons, **self.controls, **others}

    def open_data_chooser(self) -> None:
        self._open(DataChooser(self.controller, self), self.data)

    def open_settings(self) -> None:
        self._open(AllSettings(self.controller, self), self.more)

    def draw_new_weights(self) -> None:
        self.controller.edit("draw new weights", next_weights)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.StyleChange:
            # Later, once the controls too have their new sizes.
            QTimer.singleShot(0, self, self._refresh)
        elif event.type() == QEvent.Type.Resize:
            self._fit()
        return super().event(event)

    def _open(self, popup: Popup, anchor: QWidget) -> None:
        self.popup = popup
        popup.open_under(anchor if anchor.isVisible() else self)

    def _fit(self) -> None:
        page, view = self.controller.document.page, self.controller.view
        for key, control in (self._slots | self._buttons | {"more": self.more}).items():
            control.setVisible(self.controller.offers(key))
        is_named = page is not None and "dropout" in page.controls
        if not (is_named or self.controller.state.training.dropout):
            self._slots["dropout"].hide()
        self._count.setVisible(any(map(self.controller.offers, self._buttons)))
        self.lessons.setVisible(view.controls is None and not theme.look.is_enlarged)
        document = self.controller.document
        self.exercise.setVisible(view.is_pane_folded and bool(page or document.draft))
        self.menu.setVisible(theme.look.is_enlarged)
        self.everything.setVisible(bool(page and page.panels))
        self.everything.setText("Show less" if view.controls is None else "Show everything")
        is_race = view.layout is not None and view.layout.subject == "landscape"
        needed = (*page.controls, page.point_at) if page else FOR_A_RACE * is_race
        # What the page needs goes last, and Speed before that, for it has keys of its own.
        for key in sorted(FIRST_TO_GO, key=lambda key: key in needed and key != "speed"):
            self._bar.invalidate()
            if self._bar.sizeHint().width() > self.width():
                if key in needed and key in SETTINGS and not self._slots[key].isHidden():
                    self.more.show()
                self._slots[key].hide()
        # A page offers few controls, but what it trains with must never be a secret.
        trains = (
            page
            and (page.panels or page.hide)
            and not all(map(self.controller.hides, ("play", "step")))
        )
        on_show = [key for key, slot in self._slots.items() if not slot.isHidden()]
        words = training_in_words(self.controller.state, on_show) if trains else ""
        self.others.set_text(words)
        self.others.set_room(words)

    def _show_step(self) -> None:
        state = self.controller.state
        self.counter.set_text(f"{state.step:,}", f"{state.step / 1e6:.2f}M", f"{state.step:.0e}")
        epoch = state.step // state.steps_per_epoch if state.steps_per_epoch > 1 else None
        self._epoch.set_text(*[f"Epoch {epoch:,} · step"] if epoch is not None else [], "Step")

    def _refresh(self) -> None:
        controller, look = self.controller, theme.look
        state, playing = controller.state, controller.workspace.is_on_long_run
        self._show_step()
        # While a weight is dragged, none of this changes.
        shown: tuple[object, ...] = (state.training, state.init, state.data, state.network.layers)
        shown += (playing, controller.scheduler.pace.speed, look, id(controller.document.exercise))
        shown += (controller.view.controls, controller.view.layout, controller.view.is_pane_folded)
        if shown == self._shown:
            return
        self._shown = shown
        self.play.setIcon(theme.icon("pause" if playing else "play", look.paper))
        self.play.setIconSize(QSize(28, 28))
        for key_button, name in ((self.rewind, "rewind"), (self.step, "step")):
            key_button.setIcon(theme.icon(name, look.ink))
            key_button.setIconSize(QSize(20, 20))
        self.speed.offer(
            ((key, key.capitalize()) for key in SPEEDS), controller.scheduler.pace.speed
        )
        self.data.offer([(None, _data_label(state))], None)
        for key, control in self.controls.items():
            show_setting(control, SETTINGS[key], state)
        self._fit()


class AllSettings(Popup):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self.controller = controller
        offered = (key for key in SETTINGS if not controller.hides(key))
        self.controls = {key: make_control(SETTINGS[key], controller) for key in offered}
        grid = QGridLayout(self)
        grid.setSpacing(SPACING)
        grid.setContentsMargins(*[theme.PADDING] * 4)
        for index, (key, control) in enumerate(self.controls.items()):
            grid.addWidget(labelled(SETTINGS[key].label, control), *divmod(index, 3))
            control.picked.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for key, control in self.controls.items():
            show_setting(control, SETTINGS[key], self.controller.state)


def _data_label(state: State) -> str:
    data = state.data
    if data.recipe:
        return KINDS[data.recipe.name].label
    return data.name or ("Own data" if len(data) else "No data")
