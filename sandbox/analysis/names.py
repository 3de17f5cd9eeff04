"""What neurons, layers and weights are called, the same everywhere."""

from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.encoding import FEATURE_KINDS, Feature
from sandbox.engine.network import Layer, Network
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.notation import significant, subscript, superscript

# Inputs stand in the diagram as a layer before the first.
INPUTS = -1


def symbol(state: State, node: Node) -> str:
    """The user's name for it, or else x₁, h₂, h₂⁽³⁾, p or ŷ."""
    if node.layer == INPUTS:
        features = state.network.encoding.features
        return (
            feature_name(state, features[node.unit])
            if features
            else state.data.input_names[node.unit]
        )
    return state.network.neuron(node).name or plain_symbol(state, node)


def layer_symbols(state: State, layer: int) -> list[str]:
    return [symbol(state, node) for node in state.network.nodes(layer)]


def feature_name(state: State, feature: Feature) -> str:
    columns = (state.data.input_names[column] for column in feature.columns)
    return FEATURE_KINDS[feature.kind].symbol.format(*columns)


def scaling_note(state: State, unit: int) -> str:
    """How the columns behind one input are scaled, if they are."""
    encoding, data = state.network.encoding, state.data
    if not (scale := encoding.inputs):
        return ""
    return "; ".join(
        f"({data.input_names[at]} {'+' if scale.shift[at] < 0 else '−'} "
        f"{significant(abs(scale.shift[at]), 4)}) ÷ {significant(scale.spread[at], 4)}"
        for at in encoding.features_of(data.inputs)[unit].columns
    )


def plain_symbol(state: State, node: Node) -> str:
    network = state.network
    if node.layer < network.hidden_depth:
        layer = superscript(f"({node.layer + 1})") if network.hidden_depth > 1 else ""
        return f"h{subscript(node.unit + 1)}{layer}"
    is_probability = network.neuron(node).activation in ("sigmoid", "softmax")
    letter = "p" if is_probability and state.data.classes else "ŷ"
    if len(network.outputs) == 1:
        return letter
    return letter + subscript(node.unit if state.data.classes else node.unit + 1)


def source_symbol(state: State, edge: Edge) -> str:
    return symbol(state, Node(edge.layer - 1, edge.source))


def edge_name(state: State, edge: Edge) -> str:
    if edge.source == BIAS:
        return f"bias of {symbol(state, edge.node)}"
    return f"{source_symbol(state, edge)} → {symbol(state, edge.node)}"


def weight_symbol(state: State, edge: Edge) -> str:
    if edge.source == BIAS:
        return f"b({symbol(state, edge.node)})"
    return f"w({source_symbol(state, edge)}→{symbol(state, edge.node)})"


def layer_name(network: Network, layer: int) -> str:
    return "output" if layer == network.hidden_depth else f"layer {layer + 1}"


def node_name(state: State, node: Node) -> str:
    network = state.network
    if node.layer == INPUTS:
        return f"Input {symbol(state, node)}"
    if node.layer < network.hidden_depth:
        return f"Layer {node.layer + 1}, neuron {node.unit + 1}"
    if len(network.outputs) == 1:
        return "Output neuron"
    if state.data.classes:
        return f"Output for {class_name(state, node.unit)}"
    return f"Output {node.unit + 1}"


def class_name(state: State, label: int) -> str:
    name = state.data.classes[label]
    return f"class {name}" if name.lstrip("-").isdecimal() else name


def activation_name(layer: Layer) -> str:
    return (
        ACTIVATIONS[layer[0].activation].label
        if len({n.activation for n in layer}) == 1
        else "mixed"
    )
