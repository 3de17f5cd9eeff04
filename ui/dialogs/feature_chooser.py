"""Input features, switched on by their pictures, and scaling."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout, QToolButton, QWidget

from sandbox.analysis import names
from sandbox.analysis.pictures.diagram import feature_pictures
from sandbox.analysis.pictures.slices import extent, input_plane
from sandbox.editing.scaling import set_scaling
from sandbox.editing.shape import toggle_feature
from sandbox.engine.encoding import features_for
from sandbox.engine.state import Edit
from ui import theme
from ui.control.controller import Controller
from ui.plots import painting
from ui.widgets.layouts import column
from ui.widgets.popup import Popup
from ui.widgets.text import describe, plain_menu_text

PICTURE_SIDE, PICTURES_ACROSS = 56, 4


class FeatureChooser(Popup):
    """For the one or two inputs that the decision region is drawn over."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self.controller = controller
        state, chosen = controller.state, controller.view.axes
        axes = chosen if isinstance(chosen, tuple) else (0, 1)
        features = features_for(sorted(axes)[: state.data.inputs])
        pictures = feature_pictures(
            state, input_plane(extent(state), axes), features, 2 * PICTURE_SIDE
        )
        self.buttons = {feature: QToolButton() for feature in features}
        gallery = QGridLayout()
        for index, ((feature, button), picture) in enumerate(
            zip(self.buttons.items(), pictures, strict=True)
        ):
            name = names.feature_name(state, feature)
            image = painting.to_image(painting.signed_pixels(picture[::-1], 0.88))
            button.setText(plain_menu_text(painting.shortened(name, theme.look.px(130))))
            button.setIcon(QIcon(QPixmap.fromImage(image)))
            button.setIconSize(QSize(PICTURE_SIDE, PICTURE_SIDE))
            button.setCheckable(True)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            change = partial(toggle_feature, feature=feature)
            button.clicked.connect(partial(self._edit, "switch an input", change))
            describe(button, name, f"Feed {name} to the network")
            gallery.addWidget(button, *divmod(index, PICTURES_ACROSS))
        self.scaling = QCheckBox("Scale the inputs")
        describe(self.scaling, "Scale the inputs", "To mean 0 and spread 1 on the training rows")
        self.scaling.clicked.connect(self._switch_scaling)
        self.setLayout(column(gallery, self.scaling, margin=theme.PADDING))
        self._refresh()

    def _edit(self, label: str, change: Edit, *_: object) -> None:
        self.controller.edit(label, change)
        self._refresh()

    def _switch_scaling(self, is_on: bool) -> None:
        before = self.controller.state
        self._edit("switch scaling", partial(set_scaling, is_on=is_on))
        old, new = before.network, self.controller.state.network
        if old.parameters is not new.parameters:
            self.controller.say("The weights have absorbed the change, so the predictions stay.")
        elif before.step and old is not new:
            self.controller.say(
                "These weights cannot absorb the change, so the predictions differ."
            )

    def _refresh(self) -> None:
        state = self.controller.state
        encoding = state.network.encoding
        for feature, button in self.buttons.items():
            button.setChecked(feature in encoding.features_of(state.data.inputs))
        self.scaling.setChecked(encoding.inputs is not None)
