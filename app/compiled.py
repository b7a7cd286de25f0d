"""The one way that a hot loop is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(signature: object = None, **options: Any) -> Callable[[Function], Function]:
    """Compile with Numba, cached on disk.

    Kernels are serial and release the GIL, so frames for different people run side by side.
    (`parallel=True` can kill the process when it is called from several threads.)
    """
    compiler = numba.njit(signature, nogil=True, cache=True, error_model="numpy", **options)
    return cast(Callable[[Function], Function], compiler)
