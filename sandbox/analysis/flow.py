"""How the gradient fares on its way back through the layers."""

import math
from collections.abc import Sequence


def depth_ratio(gradient_norms: Sequence[float]) -> float | None:
    """The last hidden layer's norm over the first's; None without two of them to compare."""
    if len(gradient_norms) < 3 or not gradient_norms[0]:
        return None
    ratio = gradient_norms[-2] / gradient_norms[0]
    return ratio if math.isfinite(ratio) else None
