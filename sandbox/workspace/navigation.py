"""Moving the selection about a network without a mouse."""

from sandbox.engine.network import Network
from sandbox.engine.places import Edge, Node


def neighbour(network: Network, selected: Node | Edge | None, across: int, down: int) -> Node:
    if selected is None:
        return Node(0, 0)
    layer = min(max(selected.layer + across, 0), network.hidden_depth)
    return Node(layer, min(max(selected.unit + down, 0), len(network.layers[layer]) - 1))


def next_number(network: Network, selected: Node | Edge | None, by: int) -> Edge:
    """Round the selected neuron's weights and its bias."""
    numbers = network.incoming(neighbour(network, selected, 0, 0))
    if isinstance(selected, Edge):
        return numbers[(numbers.index(selected) + by) % len(numbers)]
    return numbers[0 if by > 0 else -1]
