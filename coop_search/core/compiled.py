"""Compilation of inner loops, cached on disk.

A first run waits for numba, so compiled code keeps to plain loops. Array methods and expressions cost it a
tenth of a second or more each, and assigning an array to a slice costs two seconds.
"""

import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
COMPILING = "Compiling inner loops, which can take half a minute. Later runs reuse them."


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
    dispatcher = numba.njit(**OPTIONS)(function)
    with suppress(RuntimeError):  # neither the install nor the home is writable, so each process compiles
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


class _Cache(FunctionCache):
    """numba's own cache first imports the whole compiler and scipy.linalg, which loading does not need."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _Announcer(event.Listener):
    """Tells the user once why nothing seems to happen."""

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("coop_search."):
            _announce()

    def on_end(self, ended: event.Event) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger(__name__).warning(COMPILING)


event.register("numba:compile", _Announcer())
