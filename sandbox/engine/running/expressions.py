"""Stand-ins for arrays. A formula that is run on them is written down instead of worked out."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin


class Expression(NDArrayOperatorsMixin):
    """A NumPy function and its operands, which are expressions or constants; or else a leaf."""

    def __init__(self, function: Any = None, *operands: Any, along_rows: bool = False) -> None:
        self.function, self.operands = function, operands
        # The function is reduced along the last axis, as in a row's sum.
        self.along_rows = along_rows

    def __array_ufunc__(self, function: Any, _method: str, *operands: Any) -> "Expression":
        if function is np.power and isinstance(operands[1], int) and operands[1] == 2:
            return Expression(np.square, operands[0])
        return Expression(function, *operands)

    def sum(self, axis: int, keepdims: bool) -> "Expression":
        assert (axis, keepdims) == (-1, True)
        return Expression(np.add, self, along_rows=True)

    def max(self, axis: int, keepdims: bool) -> "Expression":
        assert (axis, keepdims) == (-1, True)
        return Expression(np.maximum, self, along_rows=True)


def leaves(operand: Any) -> Iterator[Any]:
    if isinstance(operand, Expression):
        if operand.function is None:
            yield operand
        for inner in operand.operands:
            yield from leaves(inner)
