"""How kernels are compiled and cached. This is the one module that loads Numba."""

import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

import numba
from numba.core import caching, event
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from ludometry.core.budget import Deadline
from ludometry.core.notices import notify


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A cache that fails nothing, and loads in a third of the time.

    Numba's own first imports the whole compiler, though cached code needs only the runtime.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        for_loading = copy(context)
        for_loading.refresh = lambda: rtsys.initialize(context)
        with suppress(OSError):
            return super().load_overload(signature, for_loading)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Announces a compile, and keeps it off the clock. A kernel's helpers compile inside it."""

    said = False
    _depth = 0
    _began = 0.0

    def on_start(self, _: Any) -> None:
        if not self._depth:
            self._began = time.monotonic()
        self._depth += 1
        if not self.said:
            self.said = True
            notify(
                "Compiling a fast routine. This can take 15 seconds, the first time only.",
                "compiling",
            )

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if not self._depth:
            Deadline.excuse(time.monotonic() - self._began)


def add_helper(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, _nrt=False)(function)


def jitted(function: Callable[..., Any]) -> Any:
    """Give a function that compiles at its first call, unless the cache has it."""
    fast = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # There is no writable folder for the cache.
        fast._cache = _Cache(function)
    return fast


def announcing() -> Any:
    return event.install_listener("numba:compile", _CompileNotice())
