"""Compiling a rule's training loop with Numba. Only this module and `native` know of Numba."""

import gc
import hashlib
import logging
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import cache
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from engine.runtime.agent import Agent, Learn, Now
from engine.runtime.seed_batch import SeedBatch
from engine.runtime.training_loop import TrainingLoop, by_reference, loop_for

# An unsigned index spares the compiled code Python's rule for negative ones.
UNSIGNED = {"random": np.uint64, "state": np.uint32, "action": np.uint8, "steered": np.uint8, "kept": np.uint32}
NOW_RECORD = np.dtype([(field.name, UNSIGNED.get(field.name, field.type)) for field in fields(Now)], align=True)
# Without these a helper counts references to every array at every call, and training is ten times slower.
OPTIONS: dict[str, Any] = {"_nrt": False, "forceinline": True, "no_cfunc_wrapper": True, "error_model": "numpy"}

UNUSED_SECONDS = 30 * 24 * 3600


class Kernel(NamedTuple):
    """All that compiled code depends on."""

    learn: Learn
    actions: int
    has_features: bool = False

    @property
    def name(self) -> str:
        """Of its files in the cache."""
        return f"{self.learn.__name__}_{self.actions}{'_linear' if self.has_features else ''}"


log = logging.getLogger(__name__)
_values_of = attrgetter(*(field.name for field in fields(Now)))
_compiled: dict[Kernel, TrainingLoop] = {}
_registered: set[object] = {by_reference}
_compiling = threading.Lock()


@cache
def is_available() -> bool:
    """Numba can be installed and still fail to import, as when NumPy is newer than it knows."""
    try:
        import numba  # noqa: F401
    except (ImportError, OSError, AttributeError, SystemError) as error:
        if find_spec("numba"):
            log.warning("Numba does not load (%s), so training is interpreted, which is slower", error)
        return False
    return True


def is_ready(kernel: Kernel) -> bool:
    return kernel in _compiled


def is_cached(kernel: Kernel) -> bool:
    folder = cache_folder()
    return is_ready(kernel) or bool(folder and any(folder.glob(f"*/*.{kernel.name}-*.nbc")))


def run_compiled(kernel: Kernel, agents: Sequence[Agent], batch: SeedBatch, moves: int) -> list[Now]:
    """One agent, or the two of a batch. Returns where each has got to."""
    recorded = [_recorded(agent) for agent in agents]
    _compiled[kernel](recorded[0], recorded[-1], batch, moves)
    return [Now(*agent.now.item()) for agent in recorded]


def load(kernel: Kernel, is_light: bool, agent: Agent, batch: SeedBatch) -> None:
    """Compile a rule's loop for arguments like these, or read it from the cache."""
    import numba

    with _compiling:
        if is_ready(kernel):
            return
        signature = tuple(map(numba.typeof, (_recorded(agent), _recorded(agent), batch, 0)))
        entry = loop_for(kernel.learn, kernel.actions, is_light)
        entry.__qualname__ = kernel.name
        dispatcher = dispatcher_for(entry)
        read_cache(dispatcher, signature)
        if not dispatcher.overloads:
            log.info("compiling this rule, which takes some seconds%s", ", this once" if cache_folder() else "")
            from engine.runtime import references  # noqa: F401 (importing it teaches Numba)

            _register_helpers(dispatcher.py_func)
            # The search for vector instructions is slow, and finds only the sums over features, side by side.
            vectorizing = _configured(SLP_VECTORIZE=kernel.has_features, LOOP_VECTORIZE=False)
            with suppress(OSError), vectorizing, _without_collecting():  # a full disk loses only the cache
                dispatcher.compile(signature)
        _compiled[kernel] = dispatcher.overloads[signature].entry_point


def read_cache(dispatcher: Any, signature: tuple[Any, ...]) -> None:
    """Numba's own way in first imports all that compiling would need, SciPy included: a third of a second."""
    if (folder := cache_folder()) is None:
        return
    try:
        if cached := dispatcher._cache._load_overload(signature, dispatcher.targetctx):
            dispatcher.add_overload(cached)
    except Exception:  # unpickling a damaged file can raise anything
        for file in folder.glob(f"*/*.{dispatcher.py_func.__qualname__}-*"):
            with suppress(OSError):
                file.unlink()


def dispatcher_for(entry: Callable[..., Any]) -> Any:
    import numba

    folder = cache_folder()
    with _configured(CACHE_DIR=str(folder)):
        return numba.njit(cache=folder is not None, nogil=True, **OPTIONS)(entry)


@contextmanager
def _configured(**settings: object) -> Iterator[None]:
    import numba

    usual = {name: getattr(numba.config, name) for name in settings}
    vars(numba.config).update(settings)
    try:
        yield
    finally:
        vars(numba.config).update(usual)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Compiling makes millions of objects, and looking through them for garbage would take a fifth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def cache_folder() -> Path | None:
    """Named after this install and the compiled source: Numba would not notice an edit to a helper's file."""
    import platformdirs

    install = hashlib.sha256(f"{sys.executable} {__file__}".encode()).hexdigest()[:8]
    digest = hashlib.sha256(f"{sys.version} {Path(__file__).stat().st_mtime}".encode())
    engine = Path(__file__).parent.parent
    for source in sorted([engine / "events.py", *engine.glob("runtime/*.py"), *engine.glob("algorithms/*.py")]):
        digest.update(source.read_bytes())
    folder = platformdirs.user_cache_path("gridtui") / f"kernel-{install}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        folder.touch()
    except OSError:
        return None
    _remove_old_folders(folder, f"kernel-{install}-")
    return folder


def _remove_old_folders(current: Path, same_install: str) -> None:
    """Those of this install's earlier versions, and any that has long been unused. Each use renews a folder's date."""
    for folder in current.parent.glob("kernel-*"):
        with suppress(OSError):
            is_stale = folder.name.startswith(same_install) or time.time() - folder.stat().st_mtime > UNUSED_SECONDS
            if folder != current and is_stale:
                shutil.rmtree(folder)


def _recorded(agent: Agent) -> Any:
    """With its `Now` as a record, which compiled code can change."""
    return agent._replace(now=np.array([_values_of(agent.now)], dtype=NOW_RECORD)[0])


def _register_helpers(function: FunctionType) -> None:
    """Let Numba compile every function of ours that this one calls, however indirectly."""
    from numba.extending import register_jitable

    codes = [function.__code__, *(inner for inner in function.__code__.co_consts if isinstance(inner, CodeType))]
    named = [function.__globals__.get(name) for code in codes for name in code.co_names]
    for helper in (*named, *(cell.cell_contents for cell in function.__closure__ or ())):
        if isinstance(helper, FunctionType) and helper.__module__.startswith("engine.") and helper not in _registered:
            _registered.add(helper)
            register_jitable(**OPTIONS)(helper)
            _register_helpers(helper)
