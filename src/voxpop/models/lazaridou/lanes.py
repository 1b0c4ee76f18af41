"""A numba type for a row of floats that the CPU works on at once.

The sampler's inner loops are 30 numbers long: too short for LLVM's loop vectoriser, which spends longer checking them
than running them. A row that `load` takes from a `Table` stays in registers, and supports `+ - * /` with another row
or with a number. The width is part of the type, so kernels compile once for each width. LLVM lowers it for any CPU.
"""

import operator
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import ArrayLike, NDArray

from voxpop.compiled import Floats

Table = NDArray[np.void]  # one record for each row
Row = Any

_INDEX = ir.IntType(32)
_CACHE_LINE, _STRIP = 16, 8  # floats


def aligned_zeros(size: int) -> Floats:
    spare = np.zeros(size + _CACHE_LINE, np.float32)
    return spare[-(spare.ctypes.data // spare.itemsize) % _CACHE_LINE :][:size]


def as_table(flat: Floats, width: int) -> Table:
    return flat.view(np.dtype([("lanes", np.float32, (width,))]))


def table(values: ArrayLike, width: int, padding: float = 0) -> Table:
    """A copy of the rows of `values`, padded to `width`, which is a power of two."""
    rows = np.atleast_2d(np.asarray(values))
    made = as_table(aligned_zeros(len(rows) * width), width)
    made["lanes"][:, : rows.shape[1]], made["lanes"][:, rows.shape[1] :] = rows, padding
    return made


class _RowType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Row{width}")


def _vector(kind: _RowType) -> Any:
    return ir.VectorType(ir.FloatType(), kind.width)


register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _vector(kind)))

# Each operation takes its arguments' types, and returns a signature and the function that emits its code.
_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def _row_of(rows: Any) -> _RowType:
    return _RowType(rows.dtype.size // 4)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    first = builder.bitcast(array.data, _vector(_row_of(signature.args[0])).as_pointer())
    return builder.gep(first, [context.cast(builder, arguments[1], signature.args[1], types.intp)])


def _cell_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = builder.bitcast(_address(context, builder, signature, arguments), ir.FloatType().as_pointer())
    return builder.gep(row, [arguments[2]])


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    """Lanes of `vector` in a new order. A pick past its end gives 0."""
    return builder.shuffle_vector(vector, vector.type(None), ir.Constant(ir.VectorType(_INDEX, len(picks)), picks))


def _spread(context: Any, builder: Any, value: Any, kind: Any, row: _RowType) -> Any:
    if kind == row:
        return value
    number = context.cast(builder, value, kind, types.float32)
    return _shuffle(builder, builder.insert_element(_vector(row)(None), number, _INDEX(0)), [0] * row.width)


@_operation
def load(_: Any, rows: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _row_of(rows)(rows, index), emit


@_operation
def store(_: Any, rows: Any, index: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(rows, index, _row_of(rows)), emit


@_operation
def cell(_: Any, rows: Any, index: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_cell_address(context, builder, signature, arguments))

    return types.float32(rows, index, types.intp), emit


@_operation
def add_to(_: Any, rows: Any, index: Any, column: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _cell_address(context, builder, signature, arguments)
        builder.store(builder.fadd(builder.load(address), arguments[3]), address)

    return types.void(rows, index, types.intp, types.float32), emit


@_operation
def prefetch(_: Any, rows: Any, index: Any) -> Any:
    """Start bringing a row into the cache."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, rows.dtype.size, 4 * _CACHE_LINE):
            builder.call(fetch, [builder.gep(start, [_INDEX(offset)]), _INDEX(0), _INDEX(3), _INDEX(1)])

    return types.void(rows, index), emit


@_operation
def filled(_: Any, like: Any, number: Any) -> Any:
    """A row as wide as those of the table `like`, with `number` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _spread(context, builder, arguments[1], signature.args[1], signature.return_type)

    return _row_of(like)(like, number), emit


@_operation
def lane(_: Any, row: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return types.float32(row, types.intp), emit


@_operation
def total(_: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(_accumulate(builder, arguments[0])[1], _INDEX(_STRIP - 1))

    return types.float32(row), emit


@_operation
def draw(_: Any, weights: Any, die: Any) -> Any:
    """A lane, with probability in proportion to its weight if `die` is uniform in [0, 1). Needs 8 lanes or more."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        down, across = _accumulate(builder, arguments[0])
        whole = _shuffle(builder, across, [_STRIP - 1] * _STRIP)
        point = builder.fmul(whole, _spread(context, builder, arguments[1], die, _RowType(_STRIP)))
        within = builder.fsub(point, _shuffle(builder, across, [_STRIP, *range(_STRIP - 1)]))
        passed = _INDEX(0)
        for strip in down:
            flags = builder.bitcast(builder.fcmp_ordered("<=", strip, within), ir.IntType(_STRIP))
            passed = builder.add(passed, builder.ctpop(builder.zext(flags, _INDEX)))
        passed, strips = builder.urem(passed, _INDEX(weights.width)), _INDEX(len(down))
        return builder.add(builder.mul(builder.urem(passed, strips), _INDEX(_STRIP)), builder.udiv(passed, strips))

    return types.uint32(weights, die), emit


def _accumulate(builder: Any, vector: Any) -> tuple[list[Any], Any]:
    """Stack a row's strips. Returns running totals down the columns, which need no slow shuffles, then across them."""
    strips = [_shuffle(builder, vector, list(range(at, at + _STRIP))) for at in range(0, vector.type.count, _STRIP)]
    down = list(accumulate(strips, builder.fadd))
    across = down[-1]
    for size in (1, 2, 4):  # the upper half of each run gains the lower half's total
        picks = [at // size * size - 1 if at & size else _STRIP for at in range(_STRIP)]
        across = builder.fadd(across, _shuffle(builder, across, picks))
    return down, across


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @_operation
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operand = _spread(context, builder, arguments[1], right, left)
            return getattr(builder, instruction)(arguments[0], operand, flags=["contract"])  # allows fused multiply-add

        return left(left, right), emit

    def choose(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if isinstance(left, _RowType) else None

    overload(symbol)(choose)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
