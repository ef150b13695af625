"""Compiling one plain loop over arrays, such as the solver's sweep. It must call no other function of ours."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from engine.runtime import compiler

_compiled: dict[tuple[object, ...], Callable[..., Any]] = {}
_compiling = threading.Lock()


def is_at_hand() -> bool:
    """Whether Numba is loaded already, so that compiled code costs no wait."""
    return bool(_compiled)


def run_native(loop: Callable[..., Any], *arguments: object) -> Any:
    """Numba must be available. Other threads go on meanwhile."""
    import numba

    signature = tuple(map(numba.typeof, arguments))
    with _compiling:
        if (loop, *signature) not in _compiled:
            dispatcher = compiler.dispatcher_for(loop)
            compiler.read_cache(dispatcher, signature)
            if not dispatcher.overloads:
                with suppress(OSError):  # a full disk loses the cache, not the compiled code
                    dispatcher.compile(signature)
            _compiled[loop, *signature] = dispatcher.overloads[signature].entry_point
    return _compiled[loop, *signature](*arguments)
