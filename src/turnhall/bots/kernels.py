"""Helpers for the numba inner loops of the engines. Only an `Engine`'s package imports this.

The loops allocate nothing, so numba's reference counts are turned off. They then compile and run
faster.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types

Function = TypeVar("Function", bound=Callable[..., Any])
# One item of a numpy array with named fields, or an array of any kind.
Record: TypeAlias = Any
Array: TypeAlias = Any

_numba: Any = numba
_extending: Any = extending
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": True, "no_cfunc_wrapper": True}


def kernel(*examples: object) -> Callable[[Function], Function]:
    """Compile a function for Python to call, with arguments of the same types as these."""
    signature = tuple(map(_numba.typeof, examples))
    compiler = _numba.njit([signature], cache=True, nogil=True, **_OPTIONS)
    return cast(Callable[[Function], Function], compiler)


def inline(function: Function) -> Function:
    """Let kernels call a function. From Python it runs uncompiled."""
    return cast(Function, _extending.register_jitable(forceinline=True, **_OPTIONS)(function))


def record(layout: np.dtype[Any]) -> Record:
    """A zeroed record, whose fields are attributes both in kernels and in Python."""
    return records(1, layout)[0]


def records(count: int, layout: np.dtype[Any]) -> Array:
    return np.zeros(count, layout).view(np.recarray)


def _count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(start, [args[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(function, [address, word(0), word(3), word(1)])  # Read, keep close, data.

    return types.void(array, types.int64), emit


# Each is one instruction that numba has no name for.
count_bits: Callable[[int], int] = _extending.intrinsic(_count_bits)
prefetch: Callable[[Array, int], None] = _extending.intrinsic(_prefetch)
# In a kernel `int` keeps a small unsigned type, and each type would compile its callees again.
wide = cast(Callable[[int], int], np.int64)


@inline
def next_random(state: int) -> int:
    """The next state of a linear congruential generator. Only its high bits are random."""
    return state * 6364136223846793005 + 1442695040888963407


@inline
def below(state: int, limit: int) -> int:
    return (state >> 32 & 0xFFFFFFFF) * limit >> 32
