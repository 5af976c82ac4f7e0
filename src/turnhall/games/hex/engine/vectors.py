"""Vectors of 512 bits for kernels, which numba has no type for.

LLVM splits each into whatever registers the processor has. A vector has no type of lane: each
operation says how it reads the bits.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types
from numba.core import cgutils

from turnhall.bots.kernels import Array, Record

Vector: TypeAlias = Any

_extending: Any = extending
_helpers: Any = cgutils
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_SHORTS = ir.VectorType(ir.IntType(16), 16)
_INTS = ir.VectorType(_INT32, 16)
_WORDS = ir.VectorType(_INT64, 8)


class _VectorType(types.Type):
    pass


VECTOR = _VectorType("vector")
_extending.register_model(_VectorType)(
    lambda manager, kind: _extending.models.PrimitiveModel(manager, kind, _INTS)
)
for _name in "and_", "or_", "xor":
    _extending.type_callable(getattr(operator, _name))(
        lambda _: lambda one, other: VECTOR if one == other == VECTOR else None
    )
    _extending.lower_builtin(getattr(operator, _name), VECTOR, VECTOR)(
        lambda context, builder, _, pair, name=_name: getattr(builder, name)(*pair)
    )


def aligned(layout: np.dtype[Any]) -> Record:
    """A zeroed record that starts a cache line, since a load that straddles two is slower."""
    room = np.zeros(layout.itemsize + 64, np.uint8)
    return room[-room.ctypes.data % 64 :][: layout.itemsize].view(layout, np.recarray)[0]


def operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Let kernels call a function that writes LLVM's instructions.

    It gets a builder, and then the arguments. An array comes as a pointer to its first item.
    """

    def define(write: Callable[..., Any]) -> Callable[..., Any]:
        def emit(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], _helpers.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            builder.has_avx2 = "+avx2" in context.codegen().magic_tuple()[2]
            return write(builder, *values)

        def typer(typing: Any, *args: Any) -> Any:
            return result(types.StarArgTuple.from_types(args)), emit  # type: ignore[no-untyped-call]

        made: Callable[..., Any] = _extending.intrinsic(typer)
        return made

    return define


def pointer(builder: Any, array: Array, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), kind.as_pointer())


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    shape = ir.FunctionType(result, [each.type for each in args])
    return builder.call(_helpers.get_or_insert_function(builder.module, shape, name), args)


def pick(builder: Any, lanes: range | list[int], vector: Any, more: Any = None) -> Any:
    order = ir.VectorType(_INT32, len(lanes))(list(lanes))
    return builder.shuffle_vector(vector, more or vector, order)


def spread(builder: Any, value: Any, count: int) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _INT32(0))
    return pick(builder, [0] * count, one)


@operation(VECTOR)
def load(builder: Any, array: Array, index: Any) -> Vector:
    return builder.load(pointer(builder, array, index, _INTS), align=1)


@operation(types.void)
def store(builder: Any, array: Array, index: Any, vector: Vector) -> None:
    builder.store(vector, pointer(builder, array, index, _INTS), align=1)


@operation(VECTOR)
def filled(builder: Any, word: Any) -> Vector:
    """Eight copies of 64 bits."""
    return builder.bitcast(spread(builder, word, 8), _INTS)


@operation(types.int64)
def ones(builder: Any, vector: Vector) -> Any:
    """How many bits are set."""
    counts = call(builder, "llvm.ctpop.v8i64", _WORDS, builder.bitcast(vector, _WORDS))
    return call(builder, "llvm.vector.reduce.add.v8i64", _INT64, counts)


@operation(VECTOR)
def add_products(builder: Any, sums: Vector, pairs: Vector, array: Array, index: Any) -> Vector:
    """Add to each of 16 sums the product of its pair with the array's pair of 16-bit integers."""
    pair = spread(builder, builder.load(pointer(builder, array, index, _INT32), align=1), 8)
    halves = []
    for start in 0, 8:
        half = pick(builder, range(start, start + 8), pairs)
        factors = [builder.bitcast(each, _SHORTS) for each in (half, pair)]
        if builder.has_avx2:  # LLVM does not find this instruction by itself.
            halves.append(call(builder, "llvm.x86.avx2.pmadd.wd", pair.type, *factors))
        else:
            products = builder.mul(*(builder.sext(each, _INTS) for each in factors))
            evens, odds = (pick(builder, range(first, 16, 2), products) for first in (0, 1))
            halves.append(builder.add(evens, odds))
    return builder.add(sums, pick(builder, range(16), *halves))


@operation(types.void)
def rectify(builder: Any, array: Array, index: Any, sums: Vector, shift: Any, skip: Any) -> None:
    """Shift 16 sums right, add the 16-bit integers at `skip`, and store them clipped at 0."""
    old = builder.sext(builder.load(pointer(builder, array, skip, _SHORTS), align=1), _INTS)
    total = builder.add(builder.ashr(sums, spread(builder, builder.trunc(shift, _INT32), 16)), old)
    for name, bound in ("smax", 0), ("smin", 32767):
        total = call(builder, f"llvm.{name}.v16i32", _INTS, total, _INTS([bound] * 16))
    builder.store(builder.trunc(total, _SHORTS), pointer(builder, array, index, _SHORTS), align=1)
