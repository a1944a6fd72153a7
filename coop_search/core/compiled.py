"""Compilation of inner loops, cached on disk."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile with numba at the first call.

    numba checks a cached function against its own file only, so it would keep running an old copy of a
    callee from another file. A digest of the callees' sources in the cache's name prevents that.
    """
    callees = sorted(
        value.py_func.__qualname__ for value in function.__globals__.values() if is_jitted(value)
    )
    digest = zlib.crc32(Path(function.__code__.co_filename).read_bytes() + " ".join(callees).encode())
    function.__qualname__ += f"_{digest:08x}"
    dispatcher = numba.njit(error_model="numpy", nogil=True)(function)
    with suppress(RuntimeError):  # neither the install nor the home is writable, so each process compiles
        dispatcher.enable_caching()
    return cast(Function, dispatcher)
