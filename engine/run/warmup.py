"""Compiling in the background. Numba's compiler is Python and would hold up a screen, so another process does it."""

import atexit
import gc
import subprocess
import sys
import threading

from engine.algorithms.registry import RULES
from engine.level.level import NATIVE_TILES, Kind, Level, Tile
from engine.options import NONE
from engine.run.assembly import NO_BATCH
from engine.run.learner import Learner
from engine.run.starting import blank_state
from engine.runtime import compiler
from engine.settings import settle
from engine.world.building import build_world

_one_at_a_time = threading.Lock()


def warm_up(learner: Learner) -> None:
    """Blocks until the learner's loop is compiled, so call it on a thread. This process only reads the cache."""
    if learner.is_compiled or learner.is_plain_python or not compiler.is_available():
        return
    with _one_at_a_time:  # so that a second caller finds the first one's work in the cache
        if compiler.cache_folder() and not compiler.is_cached(learner.kernel):
            _compile_elsewhere(learner.kernel)
    learner.compile()
    gc.freeze()  # Numba's many objects would make every full collection a visible pause


def _compile_elsewhere(kernel: compiler.Kernel) -> None:
    what = kernel.learn.__name__, str(kernel.actions), "blocks:1" if kernel.has_features else NONE
    # -P keeps a folder called `engine` in the user's directory from being imported.
    command = [sys.executable, "-P", "-m", __name__, *what]
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    atexit.register(child.kill)
    child.wait()


if __name__ == "__main__":
    # The compiled code depends on the types alone, so any level with as many actions will do.
    moves = 8 if int(sys.argv[2]) >= 8 else 4
    serves, stays = divmod(int(sys.argv[2]) - moves, 2)
    tiles = {**NATIVE_TILES, "T": Tile(Kind.STAND)}
    world = build_world(Level(("SG" + "TT" * serves,), tiles, moves=moves, stay=bool(stays)))
    rule = next(rule for rule in RULES if rule.learn.__name__ == sys.argv[1])
    learner = Learner(blank_state(world, settle(world, {"features": sys.argv[3]})))
    compiler.load(learner.kernel._replace(learn=rule.learn), rule.is_one_step_control, learner.agent(), NO_BATCH)
