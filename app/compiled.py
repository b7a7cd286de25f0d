"""The one way that a hot loop is compiled."""

import ast
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(signature: object = None, **options: Any) -> Callable[[Function], Function]:
    """Compile with Numba, cached on disk.

    Kernels are serial and release the GIL, so frames for different people run side by side.
    (`parallel=True` can kill the process when it is called from several threads.)
    """
    compiler = numba.njit(signature, nogil=True, cache=True, error_model="numpy", **options)
    return cast(Callable[[Function], Function], compiler)


@cache
def imported_files(file: Path) -> list[Path]:
    """The files that this one imports from at its top level. The package's imports are relative."""
    modules = []
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            source = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            modules += [source, source / "__init__", *(source / each.name for each in node.names)]
    return [path for module in modules if (path := module.with_suffix(".py")).is_file()]


@cache
def fingerprint(file: Path) -> bytes:
    """Changes when this file does, or any that it imports from, directly or not."""
    files = [file]
    for each in files:
        files.extend(path for path in imported_files(each) if path not in files)
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


class WatchesImports:
    """Compiled code holds copies of the kernels and constants that it takes from other files.

    Numba watches only the kernel's own file, so it would keep running the old copies.
    """

    _py_file: str

    def get_source_stamp(self) -> bytes:
        return fingerprint(Path(self._py_file))


class InChosenFolder(WatchesImports, caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """Under `NUMBA_CACHE_DIR`."""


class BesideSource(WatchesImports, caching.InTreeCacheLocator):  # type: ignore[misc]
    """In `__pycache__`."""


class InUserFolder(WatchesImports, caching.UserWideCacheLocator):  # type: ignore[misc]
    """In the user's own cache folder."""


# Numba's usual places, in its usual order.
numba.config.CACHE_LOCATOR_CLASSES = ",".join(
    f"{__name__}.{place.__name__}" for place in (InChosenFolder, BesideSource, InUserFolder)
)
