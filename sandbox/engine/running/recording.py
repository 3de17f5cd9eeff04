"""The engine's formulas, run once on stand-ins and kept as a list of calls to replay.

At these sizes a step costs what its NumPy calls cost. A replayed call has its arrays bound and its
constants converted already, and writes into a buffer that was made in advance.
"""

from collections.abc import Callable
from functools import partial
from math import log
from typing import Any, NamedTuple

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.running.expressions import Expression, leaves

Call = partial[Any]
# From this many numbers on, `_tanh_of_many` is faster than NumPy's tanh.
MANY = 320
TINY, ONE, TWO, MINUS_TWO_IN_BITS = map(np.array, (1e-3, 1.0, 2.0, -2 / log(2)))


class _Tape(NamedTuple):
    calls: list[Call]
    # For the parts of a formula. Statements share them, so that more stays in the cache.
    scratch: list[Array]


def record(function: Callable[..., None], *arguments: Any) -> list[Call]:
    """The calls that do to the arrays among `arguments` what `function` would."""
    tape = _Tape([], [])
    function(*(_stand_in(argument, tape) for argument in arguments))
    return tape.calls


def for_a_step(calls: list[Call]) -> list[Call]:
    """The same calls, a little faster, where no single example's numbers will be looked at."""
    return [
        partial(_tanh_in_a_step, *call.args) if call.func is _tanh_of_many else call
        for call in calls
    ]


def _stand_in(value: Any, tape: _Tape) -> Any:
    if isinstance(value, np.ndarray):
        return _Buffer(value, tape)
    if isinstance(value, list):
        return [_stand_in(item, tape) for item in value]
    if isinstance(value, tuple):
        # A record, with named fields.
        return type(value)(*[_stand_in(field, tape) for field in value])
    return value


class _Buffer(Expression):
    def __init__(self, array: Array, tape: _Tape) -> None:
        super().__init__()
        self.array, self._tape = array, tape

    @property
    def mT(self) -> "_Buffer":
        return _Buffer(self.array.mT, self._tape)

    def __getitem__(self, index: Any) -> "_Buffer":
        return _Buffer(self.array[index], self._tape)

    def __setitem__(self, _everything: object, formula: Any) -> None:
        result = _Statement(self._tape, self.array.dtype).place_of(formula, self.array)
        if result is not self.array:
            self._tape.calls.append(partial(np.copyto, self.array, result))


class _Statement:
    """One assignment, turned into calls."""

    def __init__(self, tape: _Tape, dtype: Any) -> None:
        self._tape, self._dtype, self._spare = tape, dtype, list(tape.scratch)
        # Where the parts that have been worked out are, in case the formula uses one again.
        self._known: dict[int, Array] = {}

    def place_of(self, operand: Any, out: Array | None = None) -> Array:
        """The array that will hold its value. If that has to be worked out, it goes into `out`."""
        if not isinstance(operand, Expression):
            return np.asarray(operand, self._dtype)
        if isinstance(operand, _Buffer):
            return operand.array
        if id(operand) in self._known:
            return self._known[id(operand)]
        out = self._scratch_like(_template(operand)) if out is None else out
        first = _operand_that_can_use(out, operand)
        places = [self.place_of(each, out if each is first else None) for each in operand.operands]
        self._tape.calls.append(_call(operand, places, out))
        self._known = {key: place for key, place in self._known.items() if place is not out}
        self._known[id(operand)] = out
        return out

    def _scratch_like(self, template: Array) -> Array:
        for at, spare in enumerate(self._spare):
            if (spare.shape, spare.strides) == (template.shape, template.strides):
                return self._spare.pop(at)
        self._tape.scratch.append(made := np.empty_like(template))
        return made


def _template(expression: Expression) -> Array:
    """An array of the shape and the memory order of its value."""
    if isinstance(expression, _Buffer):
        return expression.array
    inner = (_template(each) for each in expression.operands if isinstance(each, Expression))
    largest = max(inner, key=np.size)
    return largest[..., :1] if expression.along_rows else largest


def _operand_that_can_use(out: Array, expression: Expression) -> Expression | None:
    """Working in place saves memory traffic, but must not overwrite what is still to be read."""
    for operand in expression.operands:
        if isinstance(operand, Expression) and not isinstance(operand, _Buffer):
            others = (each for each in expression.operands if each is not operand)
            is_read = any(np.may_share_memory(out, b.array) for o in others for b in leaves(o))
            return operand if _template(operand).shape == out.shape and not is_read else None
    return None


def _call(expression: Expression, places: list[Array], out: Array) -> Call:
    function = expression.function
    if expression.along_rows:
        return partial(function.reduce, *places, axis=-1, keepdims=True, out=out)
    if function is np.matmul:
        return _product(places[0], places[1], out)
    is_many = out.size >= MANY and out.dtype == np.float64
    if function is np.tanh and is_many and places[0] is not out:
        return partial(_tanh_of_many, places[0], out)
    if function in (np.maximum, np.minimum):
        return partial(function, *places, out=out)
    return partial(function, *places, out)


def _product(left: Array, right: Array, out: Array) -> Call:
    """With a leading axis, one product for each run."""
    if out.ndim == 3 and out.strides[0] == out.itemsize == right.strides[0]:
        # Runs lie side by side in memory, so one sweep beats a matrix product for each.
        return partial(np.einsum, "ijr,jkr->ikr", right.T, left.T, out=out.T)
    if out.strides[-2] == out.itemsize:
        # BLAS writes its result row by row, so it is given the transposed product.
        left, right, out = right.mT, left.mT, out.mT
    # `dot` is the quicker call, but it copies an operand that has gaps between its rows.
    is_packed = out.ndim == 2 and left.flags.forc and right.flags.forc
    return partial(left.dot, right, out) if is_packed else partial(np.matmul, left, right, out)


def _tanh_of_many(z: Array, out: Array) -> None:
    is_tiny = np.less(np.abs(z, out), TINY)
    _tanh_by_exp(z, out)
    np.tanh(z, out, where=is_tiny)


def _tanh_in_a_step(z: Array, out: Array) -> None:
    """A step only adds the rows up, so a tiny sum matters only where all of them are tiny."""
    (_tanh_of_many if abs(z.item(0)) < TINY.item() else _tanh_by_exp)(z, out)


def _tanh_by_exp(z: Array, out: Array) -> None:
    """2 / (1 + exp(−2z)) − 1. It is within 4e-16, which is too coarse only for a tiny result."""
    np.exp2(np.multiply(z, MINUS_TWO_IN_BITS, out), out)
    np.subtract(np.divide(TWO, np.add(out, ONE, out), out), ONE, out)
