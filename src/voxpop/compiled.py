"""How voxpop compiles its kernels, and the array types that they take."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Indices = NDArray[np.uint32]  # unsigned, which spares kernels the test for a negative index
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile once per install. Kernels release the GIL, so threads can share the work."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so can skip reference counts, which are atomic and slow."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def inlined(function: Function) -> Function:
    """Compile into the calling kernel: passing arrays to a real call costs more than a short body."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
