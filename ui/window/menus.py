"""The menu bar, and with it every keyboard shortcut."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from resources import example_files, example_titles
from sandbox import __version__
from sandbox.data.generators import OFFERED
from sandbox.data.real import REAL
from sandbox.editing.data import clear
from sandbox.editing.weights import new_weights
from sandbox.notation import parse_count
from sandbox.workspace.scheduling.pace import SPEEDS
from ui.control import importing, own_data
from ui.control.recovery import Recovery
from ui.course.pane import CoursePane
from ui.dialogs.data_chooser import choose_data, choose_real_data
from ui.dialogs.help import HelpDialog
from ui.editor import commands
from ui.export.exports import Exports
from ui.homework.lecturer import Lecturer
from ui.panels.backprop import BackpropPanel
from ui.panels.decision import DecisionPanel
from ui.panels.network import NetworkPanel
from ui.widgets.controls import finish_typing
from ui.widgets.dialogs import ask, ask_for_text
from ui.widgets.text import plain_menu_text
from ui.window.appearance import SCHEMES, Appearance
from ui.window.arranging import Arranging
from ui.window.layouts import named_layouts
from ui.window.toolbar import Toolbar

Key = QKeySequence.StandardKey


class Menus(QObject):
    escaped = Signal()

    def __init__(
        self,
        window: QMainWindow,
        exports: Exports,
        recovery: Recovery,
        toolbar: Toolbar,
        appearance: Appearance,
        arranging: Arranging,
        course: CoursePane,
        lecturer: Lecturer,
    ) -> None:
        super().__init__(window)
        self.window, self.controller, self.board = window, exports.controller, arranging.board
        self.files, self.exports, self.recovery = exports.files, exports, recovery
        self.arranging, self.lecturer = arranging, lecturer
        self.toolbar, self.appearance, self.course = toolbar, appearance, course
        self.actions: list[QAction] = []
        self.help: HelpDialog | None = None
        builders = {
            "&File": self._file,
            "&Edit": self._edit,
            "&Network": self._network,
            "&Data": self._data,
            "&Train": self._train,
            "&View": self._view,
            "&Lessons": self._lessons,
            "Home&work": self._homework,
            "&Help": self._help,
        }
        # On a projector the bar's room goes to the panels, and its menus fold into one button.
        toolbar.menu.setMenu(folded := QMenu(window))
        for title, build in builders.items():
            build(menu := window.menuBar().addMenu(title))
            folded.addMenu(menu)
        window.addActions(self.actions)
        appearance.presenting_changed.connect(window.menuBar().setHidden)
        self.board.menu_wanted.connect(self._offer_for_panel)

    def _add(self, menu: QMenu, text: str, slot: Callable[[], object], *keys: Key | str) -> QAction:
        """`keys` may name the platform's own, and then one for platforms that have none."""
        action = menu.addAction(text)
        bindings = [
            binding
            for key in keys
            for binding in (
                QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)]
            )
        ]
        action.setShortcuts(list({binding.toString(): binding for binding in bindings}.values()))
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: slot())
        self.actions.append(action)
        return action

    def _file(self, menu: QMenu) -> None:
        files = self.files
        self._add(menu, "New", files.new, Key.New)
        self._add(menu, "Open…", files.choose_and_open, Key.Open)
        _fill_on_show(menu.addMenu("Open recent"), self._recent)
        _fill_on_show(menu.addMenu("Examples"), self._examples)
        self._add(menu, "Recover unsaved work…", self._recover)
        menu.addSeparator()
        self._add(menu, "Save", files.save, Key.Save)
        self._add(menu, "Save as…", files.save_as, Key.SaveAs, "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "Import an ONNX model…", files.choose_and_open)
        self._add(menu, "Import a Playground link…", partial(importing.ask_for_link, files))
        self._export(menu.addMenu("Export"))
        menu.addSeparator()
        self._add(menu, "Quit", self.window.close, Key.Quit, "Ctrl+Q")

    def _export(self, menu: QMenu) -> None:
        exports = self.exports
        self._add(menu, "Picture or film…", exports.picture, "Ctrl+E")
        self._add(menu, "Copy a picture of the panels", exports.copy_picture)
        self._add(menu, "Loss history as CSV…", exports.loss_history)
        menu.addSeparator()
        self._add(menu, "NumPy script…", partial(exports.model, "NumPy script", "py"))
        self._add(menu, "PyTorch script…", partial(exports.model, "PyTorch script", "py", "torch"))
        self._add(menu, "ONNX model…", partial(exports.model, "ONNX model", "onnx"))
        self._add(menu, "Copy the project as text", exports.copy_project, "Ctrl+Shift+C")
        menu.addSeparator()
        self._add(menu, "The worked step…", partial(exports.worked_step, with_answers=True))
        self._add(menu, "A worksheet for it…", partial(exports.worked_step, with_answers=False))

    def _recover(self) -> None:
        if not self.recovery.offer():
            self.controller.say("There is no lost work to recover.")

    def _recent(self, menu: QMenu) -> None:
        files = self.files
        for path in files.recent():
            text = plain_menu_text(f"{path.name}  ({path.parent})")
            menu.addAction(text, partial(files.open, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _examples(self, menu: QMenu) -> None:
        for path in example_files():
            opener = partial(self.files.open, path, as_copy=True)
            menu.addAction(plain_menu_text(example_titles()[path]), opener)

    def _edit(self, menu: QMenu) -> None:
        controller = self.controller
        undo = self._add(menu, "Undo", controller.undo, Key.Undo)
        redo = self._add(menu, "Redo", controller.redo, Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        self._add(
            menu,
            "Paste a table, rows, a project or a link",
            partial(importing.paste, self.files),
            Key.Paste,
        )
        self._add(
            menu, "Add a neuron, or a layer", partial(commands.insert, controller), "A", "Ins"
        )
        delete = partial(commands.delete_selection, controller)
        self._add(menu, "Remove the neuron or cut the edge", delete, "Del", "Backspace")

        def refresh() -> None:
            history = controller.workspace.history
            for action, verb, label in (
                (undo, "Undo", history.undo_label),
                (redo, "Redo", history.redo_label),
            ):
                action.setText(f"{verb}: {label}" if label else verb)
                action.setEnabled(label is not None)

        controller.changed.connect(refresh)
        refresh()

    def _network(self, menu: QMenu) -> None:
        _fill_on_show(menu, partial(commands.fill_network_menu, controller=self.controller))

    def _data(self, menu: QMenu) -> None:
        self._add(menu, "Choose by picture…", self.toolbar.open_data_chooser, "D")
        built_in = menu.addMenu("Built in")
        for name, kind in OFFERED.items():
            self._add(built_in, kind.label, partial(choose_data, self.controller, name=name))
        for name, real in REAL.items():
            self._add(built_in, real.label, partial(choose_real_data, self.controller, name))
        self._add(menu, "Open a table…", self.files.choose_and_open)
        self._add(menu, "Open a folder of pictures…", partial(own_data.choose_folder, self.files))
        self._add(menu, "Open a text…", partial(own_data.choose_text, self.files))
        menu.addSeparator()
        self._add(menu, "Draw classes on a blank sheet", partial(self._draw, as_curve=False))
        self._add(menu, "Draw a curve on a blank sheet", partial(self._draw, as_curve=True))
        menu.addSeparator()
        self._add(
            menu, "Input features and scaling…", self.board.panel(NetworkPanel).choose_features, "I"
        )

    def _draw(self, as_curve: bool) -> None:
        self.controller.edit("clear the data", partial(clear, as_curve=as_curve))
        self.board.reveal(DecisionPanel.key)
        tool = self.board.panel(DecisionPanel).drawing.buttons["spray"]
        tool.setChecked(True)

    def _train(self, menu: QMenu) -> None:
        controller, toolbar = self.controller, self.toolbar
        self._add(menu, "Play or pause", controller.toggle_play, "Space").setAutoRepeat(False)
        self._add(menu, "Step", controller.step, "S")
        self._add(menu, "One epoch", self._run_epoch, "E")
        self._add(menu, "A number of steps…", self._ask_for_steps, "Shift+S")
        menu.addSeparator()
        self._add(menu, "Backprop: next stage", partial(self._walk, 1), "F")
        self._add(menu, "Backprop: stage before", partial(self._walk, -1), "B")
        menu.addSeparator()
        self._add(menu, "Why isn’t it learning?", controller.why_wanted.emit, "W")
        self._add(menu, "Pin this run", controller.pin, "P")
        self._add(menu, "Rewind", controller.rewind, "R")
        self._add(menu, "New weights", toolbar.draw_new_weights, "N")
        redraw = partial(controller.edit, "draw new weights", lambda s: new_weights(s, s.init.seed))
        self._add(menu, "New weights from the same seed", redraw, "Shift+N")
        menu.addSeparator()
        speeds = QActionGroup(self)
        for number, (name, rate) in enumerate(SPEEDS.items(), start=1):
            pace = f"{rate:,} steps a second" if rate else "as fast as possible"
            text = f"{name.capitalize()}: {pace}"
            action = self._add(menu, text, partial(controller.set_speed, name), str(number))
            speeds.addAction(action).setCheckable(True)
        menu.aboutToShow.connect(
            lambda: speeds.actions()[
                list(SPEEDS).index(controller.scheduler.pace.speed)
            ].setChecked(True)
        )
        menu.addSeparator()
        self._add(menu, "All settings…", toolbar.open_settings, "M")

    def _walk(self, by: int) -> None:
        if (backprop := self.board.panel(BackpropPanel)).isVisible():
            backprop.move_by(by)
        else:
            self.board.reveal(backprop.key)

    def _run_epoch(self) -> None:
        self.controller.step(self.controller.state.steps_per_epoch, "epoch")

    def _ask_for_steps(self) -> None:
        def run(text: str) -> None:
            if steps := parse_count(text):
                self.controller.step(steps, "training")

        ask_for_text(self.window, "Train", "Make exactly this many more updates:", "1000", run)

    def _view(self, menu: QMenu) -> None:
        board = self.board
        diagram, appearance = board.panel(NetworkPanel).diagram, self.appearance
        self._add(menu, "Presentation mode", appearance.toggle_presenting, "F5", "Ctrl+Shift+P")
        _fill_on_show(menu.addMenu("Colours"), self._schemes)
        menu.addSeparator()
        for number, (label, layout) in enumerate(named_layouts().values(), start=1):
            self._add(menu, label, partial(self.arranging.choose, layout), f"Ctrl+{number}")
        self._add(menu, "My layout", self.arranging.choose_own, "Ctrl+9")
        _fill_on_show(menu.addMenu("One panel alone"), self._enlargeable)
        self._add(menu, "Back to the layout", appearance.escape, "Esc").triggered.connect(
            self.escaped
        )
        self._add(menu, "Next tab", board.next_tab, "T")
        menu.addSeparator()
        self._add(menu, "Go to the diagram", self._go_to_diagram, "G")
        self._add(menu, "Zoom in", partial(diagram.zoom_by, 1.5), Key.ZoomIn, "Ctrl+=")
        self._add(menu, "Zoom out", partial(diagram.zoom_by, 1 / 1.5), Key.ZoomOut)
        self._add(menu, "Fit the network and the plots", self._fit, "Ctrl+0")

    def _enlargeable(self, menu: QMenu) -> None:
        for panel in self.board.offered:
            enlarge = partial(self.board.toggle_enlarged, panel.key)
            _add_ticked(menu, panel.label, panel.key == self.controller.view.enlarged, enlarge)

    def _go_to_diagram(self) -> None:
        self.board.reveal(NetworkPanel.key)
        self.board.panel(NetworkPanel).diagram.setFocus()

    def _offer_for_panel(self, key: str, place: QPoint) -> None:
        menu = QMenu(self.window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.arranging.fill_menu(menu, key)
        menu.addSeparator()
        menu.addAction("Copy as a picture", partial(self.exports.copy_picture, key))
        menu.addAction("Save as a picture or a film…", partial(self.exports.picture, key))
        menu.popup(place)

    def _schemes(self, menu: QMenu) -> None:
        for key, label in SCHEMES.items():
            choose = partial(self.appearance.choose_scheme, key)
            _add_ticked(menu, label, key == self.appearance.scheme, choose)

    def _fit(self) -> None:
        self.board.panel(NetworkPanel).diagram.fit()
        self.controller.set_view(zooms={})

    def _lessons(self, menu: QMenu) -> None:
        course = self.course
        self._add(menu, "All lessons", course.toggle_list, "L")
        self._add(menu, "Next page", partial(course.turn_by, 1), "PgDown", "Ctrl+Right")
        self._add(menu, "Page before", partial(course.turn_by, -1), "PgUp", "Ctrl+Left")
        self._add(menu, "Start this page again", course.start_again)
        self._add(menu, "Close the lesson or exercise", course.leave)

    def _homework(self, menu: QMenu) -> None:
        lecturer = self.lecturer
        self._add(menu, "Write an exercise…", lecturer.write)
        self._add(menu, "Add this set-up as a page…", lecturer.add_page)
        self._add(menu, "Preview as a student", lecturer.preview)
        self._add(menu, "Save the handout…", lecturer.save_handout)
        menu.addSeparator()
        self._add(menu, "Mark a folder…", lecturer.mark_folder)
        self._add(menu, "Mark a zip…", lecturer.mark_zip)
        self._add(menu, "Show the gradebook", lecturer.show_gradebook)
        menu.addSeparator()
        self._add(menu, "Make a copy without the exercise", self.course.copy_without_exercise)

    def _help(self, menu: QMenu) -> None:
        self._add(
            menu, "Manual", partial(self._open_help, 1), "F1", "Ctrl+Shift+M", Key.HelpContents
        )
        self._add(menu, "Keys", partial(self._open_help, 0), "?")
        self._add(menu, "Glossary", partial(self._open_help, -1))
        self._add(menu, "About MLP Sandbox", self._about)

    def _open_help(self, page: int) -> None:
        self.help = self.help or HelpDialog(self.window, self.actions)
        self.help.turn_to(page)

    def _about(self) -> None:
        text = "Take a neural network apart.\n\nSet in Inter, under the SIL Open Font License."
        ask(self.window, "About MLP Sandbox", f"MLP Sandbox {__version__}\n{text}")


def _add_ticked(menu: QMenu, name: str, is_ticked: bool, choose: Callable[[], None]) -> None:
    action = menu.addAction(name, choose)
    action.setCheckable(True)
    action.setChecked(is_ticked)


def _fill_on_show(menu: QMenu, fill: Callable[[QMenu], None]) -> None:
    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    # macOS hides a menu for as long as it is empty.
    menu.addAction("…")
    menu.aboutToShow.connect(refill)
