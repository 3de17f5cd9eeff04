"""The edits that menus offer for the selection: in the menu bar, and under the right button."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from sandbox.editing.shape import (
    add_layer,
    add_neuron,
    remove_layer,
    remove_neuron,
    set_hidden_widths,
)
from sandbox.editing.weights import (
    allows_softmax,
    set_hidden_activation,
    set_layer_activation,
    set_locked,
    toggle_cut,
    toggle_off,
)
from sandbox.engine.activations import ACTIVATIONS, NEURON_ACTIVATIONS
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS, Edge
from sandbox.engine.state import Edit
from sandbox.notation import parse_widths
from ui.control.controller import Controller
from ui.widgets.dialogs import ask_for_text


def context_menu(controller: Controller, parent: QWidget, layer: int | None = None) -> QMenu:
    """For a whole layer if one is given, else for the selection."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if layer is None:
        fill_network_menu(menu, controller)
    elif layer <= controller.state.network.hidden_depth:
        _add_activations(menu, controller, layer)
        menu.addSeparator()
        _add_layer_edits(menu, controller, layer)
    return menu


def fill_network_menu(menu: QMenu, controller: Controller) -> None:
    network, view = controller.state.network, controller.view
    node, selected = view.node, view.selected
    if isinstance(selected, Edge) and selected.source != BIAS:
        verb = "Restore" if network.cut[network.index(selected)] else "Cut"
        _add(menu, controller, f"{verb} this edge", partial(toggle_cut, edge=selected))
    if node:
        numbers = network.incoming(node)
        locked = all(network.locked[network.index(edge)] for edge in numbers)
        lock = partial(set_locked, edges=numbers, locked=not locked)
        _add(menu, controller, f"{'Unlock' if locked else 'Lock'} this neuron", lock)
    if node and node.layer < network.hidden_depth:
        switch = f"Switch this neuron {'on' if network.neuron(node).off else 'off'}"
        _add(menu, controller, switch, partial(toggle_off, node=node))
        add = partial(add_neuron, layer=node.layer, after=node.unit)
        _add(menu, controller, "Add a neuron below", add)
        remove = partial(remove_neuron, layer=node.layer, unit=node.unit)
        _add(menu, controller, "Remove this neuron", remove)
    if node:
        menu.addSeparator()
        _add_activations(menu.addMenu("Activation of this layer"), controller, node.layer)
        _add_layer_edits(menu, controller, node.layer)
    else:
        _add(menu, controller, "Add a layer", add_layer)
    menu.addSeparator()
    _add_activations(menu.addMenu("Activation of all hidden layers"), controller, None)
    menu.addAction("Hidden layers…", partial(ask_for_widths, controller, menu.parentWidget()))


def insert(controller: Controller) -> None:
    """A neuron under the selected one; or, with no hidden neuron selected, a layer."""
    node = controller.view.node
    if node and node.layer < controller.state.network.hidden_depth:
        controller.edit("add a neuron", partial(add_neuron, layer=node.layer, after=node.unit))
    else:
        controller.edit("add a layer", add_layer)


def delete_selection(controller: Controller) -> None:
    selected = controller.view.selected
    if isinstance(selected, Edge) and selected.source != BIAS:
        controller.edit("cut or restore an edge", partial(toggle_cut, edge=selected))
    elif selected and not isinstance(selected, Edge):
        remove = partial(remove_neuron, layer=selected.layer, unit=selected.unit)
        controller.edit("remove a neuron", remove)


def ask_for_widths(controller: Controller, parent: QWidget | None) -> None:
    def apply(text: str) -> None:
        change = partial(set_hidden_widths, widths=parse_widths(text))
        controller.attempt("change the hidden layers", change)

    assert parent
    prompt = "Neurons in each hidden layer, such as 4, 2 or 8 x 16. Leave it empty for none."
    present = ", ".join(map(str, controller.state.network.widths[1:-1]))
    ask_for_text(parent.window(), "Hidden layers", prompt, present, apply)


def activation_options(network: Network, layer: int | None) -> list[tuple[str, str]]:
    with_softmax = layer is not None and allows_softmax(network, layer)
    return [
        (name, ACTIVATIONS[name].label)
        for name in (ACTIVATIONS if with_softmax else NEURON_ACTIVATIONS)
    ]


def _add_layer_edits(menu: QMenu, controller: Controller, layer: int) -> None:
    _add(menu, controller, "Add a layer before", partial(add_layer, before=layer))
    if layer < controller.state.network.hidden_depth:
        _add(menu, controller, "Add a layer after", partial(add_layer, before=layer + 1))
        _add(menu, controller, "Remove this layer", partial(remove_layer, layer=layer))


def _add_activations(menu: QMenu, controller: Controller, layer: int | None) -> None:
    network = controller.state.network
    layers = network.layers[:-1] if layer is None else [network.layers[layer]]
    present = {neuron.activation for neurons in layers for neuron in neurons}
    for name, label in activation_options(network, layer):
        change: Edit = partial(set_hidden_activation, activation=name)
        if layer is not None:
            change = partial(set_layer_activation, layer=layer, activation=name)
        action = menu.addAction(label, partial(controller.edit, "change activations", change))
        action.setCheckable(True)
        action.setChecked(present == {name})


def _add(menu: QMenu, controller: Controller, text: str, change: Edit) -> None:
    menu.addAction(text, partial(controller.edit, text.lower().replace("this", "the"), change))
