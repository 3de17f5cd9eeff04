"""The engine's own formulas as source text, so that an export cannot differ from them."""

from typing import Any

import numpy as np

from sandbox.engine.running.expressions import Expression

# Each with how tightly it binds.
OPERATORS = {
    np.greater_equal: ("{} >= {}", 0),
    np.greater: ("{} > {}", 0),
    np.add: ("{} + {}", 1),
    np.subtract: ("{} - {}", 1),
    np.multiply: ("{} * {}", 2),
    np.divide: ("{} / {}", 2),
    np.negative: ("-{}", 3),
    np.square: ("{} ** 2", 4),
    np.power: ("{} ** {}", 4),
}


class Name(Expression):
    """A variable. What is assigned to it is added to `lines`."""

    def __init__(self, text: str, lines: list[str] | None = None) -> None:
        super().__init__()
        self.text, self._lines = text, [] if lines is None else lines

    def __setitem__(self, _everything: object, formula: Any) -> None:
        self._lines.append(f"{self.text} = {source(formula)}")


def source(formula: Any, module: str = "np", tightness: int = 0) -> str:
    """`module` is "np" or "torch". `tightness` is that of the operator around it."""
    if isinstance(formula, Name):
        return formula.text
    if not isinstance(formula, Expression):
        return f"({formula:.15g})" if formula < 0 else f"{formula:.15g}"
    function, operands = formula.function, formula.operands
    if formula.along_rows:
        reduction = "sum" if function is np.add else "amax"
        return f"{module}.{reduction}({source(operands[0], module)}, axis=1, keepdims=True)"
    if function in OPERATORS:
        form, own = OPERATORS[function]
        # Equals group from the left, except for powers.
        inner = [own + 1 if at > 0 or own == 4 else own for at in range(len(operands))]
        text = form.format(
            *(source(each, module, at) for each, at in zip(operands, inner, strict=True))
        )
        return f"({text})" if own < tightness else text
    arguments = [source(each, module) for each in operands]
    if module == "torch":
        arguments = [
            text if isinstance(each, Expression) else f"tensor({text})"
            for each, text in zip(operands, arguments, strict=True)
        ]
    return f"{module}.{function.__name__}({', '.join(arguments)})"
