"""Run the benchmarks: `python -m benchmarks [NAME ...]`. By default, all but the ten-minute `soak`."""

import compileall
import platform
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.common import show

# Training goes last: once JAX has started its threads, the process should not fork.
USUAL = ("runs", "advice", "commands", "screen", "editor", "worlds", "solver", "training")

# An installed package has its bytecode, and start-up is timed as users will have it.
for package in ("engine", "tui"):
    compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
print(f"Python {platform.python_version()} on {platform.platform()}")
for name in sys.argv[1:] or USUAL:
    print(f"\n{name}", flush=True)
    show(import_module(f"benchmarks.{name}").measure())
