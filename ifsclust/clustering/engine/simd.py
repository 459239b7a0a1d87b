"""SIMD vectors of float64 as a numba type, with the instructions that the kernel needs.

Left to itself, the compiler vectorizes one loop at a time and keeps the sums in memory. With this
type a kernel holds a block of sums in registers, as BLAS does, and compiles in a fraction of the
time. `+ - * /` work lane by lane, and a plain number is broadcast.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import binding, ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils

# Eight sums of this width must fit in half the vector registers.
WIDTH = 16 if binding.get_host_cpu_features().get("avx512f") else 4

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_INT = ir.IntType(32)
_LINE_BYTES = 64
_numba: Any = extending
_cgutils: Any = cgutils


class _Simd(types.Type):
    pass


_SIMD = _Simd("Simd")
_numba.register_model(_Simd)(lambda owner, kind: _numba.models.PrimitiveModel(owner, kind, _VECTOR))


def _arguments(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """Arrays as their structures, whole numbers as they are, and floats broadcast to vectors."""

    def convert(kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return context.make_array(kind)(context, builder, value)
        if isinstance(kind, types.Float):
            first = builder.insert_element(_VECTOR(None), value, _INT(0))
            return builder.shuffle_vector(first, first, ir.VectorType(_INT, WIDTH)(None))
        return value

    return list(map(convert, signature.args, values))


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Turn `emit(builder, *arguments)` into a function that kernels call without the builder."""

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typer(a: Any, b: Any = None, c: Any = None, d: Any = None, e: Any = None) -> Any:
            return result

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            value = emit(builder, *_arguments(context, builder, signature, values))
            return context.get_dummy_value() if result is types.void else value

        _numba.type_callable(emit)(lambda context: typer)
        _numba.lower_builtin(emit, types.VarArg(types.Any))(lower)  # type: ignore[no-untyped-call]
        return emit

    return register


def _arithmetic(function: Any, name: str) -> None:
    def typer(a: Any, b: Any) -> Any:
        return _SIMD if _SIMD in (a, b) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # Fusing a product into a sum is the only liberty taken: NaN and order are respected.
        left, right = _arguments(context, builder, signature, values)
        return getattr(builder, name)(left, right, flags=["contract"])

    _numba.type_callable(function)(lambda context: typer)
    for pair in ((_Simd, _Simd), (_Simd, types.float64), (types.float64, _Simd)):
        _numba.lower_builtin(function, *pair)(lower)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.iadd, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")


def _cell(builder: Any, array: Any, row: Any, column: Any) -> Any:
    """The address of a cell in a C-ordered matrix."""
    width = builder.extract_value(array.shape, 1)
    return builder.gep(array.data, [builder.add(builder.mul(row, width), column)])


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(_cgutils.get_or_insert_function(builder.module, kind, name), values)


@_instruction(_SIMD)
def broadcast(builder: Any, number: Any) -> Any:
    """A vector with one number in every lane."""
    return number


@_instruction(_SIMD)
def load(builder: Any, array: Any, row: Any, column: Any) -> Any:
    """array[row, column : column + WIDTH]"""
    pointer = builder.bitcast(_cell(builder, array, row, column), _VECTOR.as_pointer())
    return builder.load(pointer, align=8)


@_instruction(types.void)
def store(builder: Any, array: Any, row: Any, column: Any, vector: Any) -> None:
    """array[row, column : column + WIDTH] = vector"""
    pointer = builder.bitcast(_cell(builder, array, row, column), _VECTOR.as_pointer())
    builder.store(vector, pointer, align=8)


@_instruction(_SIMD)
def transpose4(builder: Any, array: Any, row: Any, column: Any, tile: Any, place: Any) -> Any:
    """Copy WIDTH rows by four columns, of float32 or float64, to the tile, transposed.

    They land from tile[column, place] on. Returns the sum of the four vectors.
    """

    def shuffled(left: Any, right: Any, picks: list[int]) -> Any:
        return builder.shuffle_vector(left, right, ir.VectorType(_INT, len(picks))(picks))

    def every_fourth(first: int) -> Any:
        cells = [
            _cell(builder, array, builder.add(row, row.type(down)), column)
            for down in range(first, WIDTH, 4)
        ]
        four = ir.VectorType(array.data.type.pointee, 4).as_pointer()
        runs = [builder.load(builder.bitcast(cell, four), align=1) for cell in cells]
        while len(runs) > 1:
            both = list(range(2 * runs[0].type.count))
            runs = [shuffled(runs[at], runs[at + 1], both) for at in range(0, len(runs), 2)]
        return builder.fpext(runs[0], _VECTOR)

    def mixed(left: Any, right: Any, *picks: int) -> Any:
        return shuffled(left, right, [at + pick for at in range(0, WIDTH, 4) for pick in picks])

    # Each four lanes of the four vectors hold a 4 x 4 square, which two rounds transpose.
    a, b, c, d = map(every_fourth, range(4))
    ab, cd = (
        [mixed(*pair, k, WIDTH + k, k + 2, WIDTH + k + 2) for k in (0, 1)]
        for pair in ((a, b), (c, d))
    )
    columns = [
        mixed(ab[odd], cd[odd], k, k + 1, WIDTH + k, WIDTH + k + 1)
        for k in (0, 2)
        for odd in (0, 1)
    ]
    for across, vector in enumerate(columns):
        store(builder, tile, builder.add(column, column.type(across)), place, vector)
    return reduce(builder.fadd, columns)


@_instruction(types.intp)
def address(builder: Any, array: Any, row: Any) -> Any:
    """Where a row starts in memory, or would if the array were long enough."""
    return builder.ptrtoint(_cell(builder, array, row, row.type(0)), row.type)


@_instruction(types.intp)
def prefetch(builder: Any, start: Any, count: Any) -> Any:
    """Start bringing `count` bytes into the cache, and return their end. No address can fault."""
    end = builder.add(start, count)
    with _cgutils.for_range_slice(builder, start, end, start.type(_LINE_BYTES)) as (line, _):
        pointer = builder.inttoptr(line, ir.IntType(8).as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _INT(0), _INT(2), _INT(1))
    return end


@_instruction(_SIMD)
def if_less(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """np.where(left < right, then, otherwise)"""
    return builder.select(builder.fcmp_ordered("<", left, right), then, otherwise)


@_instruction(_SIMD)
def sqrt(builder: Any, vector: Any) -> Any:
    return _call(builder, f"llvm.sqrt.v{WIDTH}f64", _VECTOR, vector)


@_instruction(types.float64)
def total(builder: Any, vector: Any) -> Any:
    """The sum across the lanes, by halves."""
    while half := vector.type.count // 2:
        picks = (ir.VectorType(_INT, half)(list(range(at, at + half))) for at in (0, half))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, pick) for pick in picks))
    return builder.extract_element(vector, _INT(0))


# Added to 2^52, a whole number lands in the low bits of the mantissa; 1023 is the exponent's bias.
_BIASED = 2.0**52 + 1023


@_instruction(_SIMD)
def exponent(builder: Any, vector: Any) -> Any:
    """floor(log2(x)) for x > 0."""
    bits = builder.lshr(builder.bitcast(vector, _BITS), _BITS(52))
    shifted = builder.or_(bits, builder.bitcast(_VECTOR(2.0**52), _BITS))
    return builder.fsub(builder.bitcast(shifted, _VECTOR), _VECTOR(_BIASED))


@_instruction(_SIMD)
def exp2(builder: Any, vector: Any) -> Any:
    """2^k for a whole k from -1022 to 1023."""
    bits = builder.bitcast(builder.fadd(vector, _VECTOR(_BIASED)), _BITS)
    return builder.bitcast(builder.shl(bits, _BITS(52)), _VECTOR)
