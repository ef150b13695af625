"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

from engine.level.generators import generate
from engine.level.writing import write_level

# A child's peak memory starts from its parent's, so a small process stands between.
MEASURER = """
import resource, subprocess, sys, time
began = time.perf_counter(); status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""
_FOLDER = tempfile.TemporaryDirectory()
os.environ["XDG_DATA_HOME"] = _FOLDER.name  # or these runs would push out the user's recovery copies


@cache
def level_file(kind, side, seed=7):
    path = Path(_FOLDER.name) / f"{kind}-{side}-{seed}.txt"
    path.write_text(write_level(generate(kind, side, side, seed)))
    return path


def timed(work):
    """Seconds, and what the work returned."""
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def in_new_process(*command, status=0):
    """Seconds, peak megabytes and the output."""
    measured = [sys.executable, "-S", "-c", MEASURER, *map(str, command)]
    *output, figures = subprocess.run(measured, capture_output=True, text=True, check=True).stdout.splitlines()
    seconds, kilobytes, ended = figures.split()
    assert int(ended) == status, command
    return float(seconds), int(kilobytes) / 1000, "\n".join(output)


def percentile(values, share):
    return float(np.percentile(values, share))


def show(figures):
    width = max(map(len, figures))
    for name, figure in figures.items():
        print(f"{name:{width}}  {figure:,.0f}" if figure >= 100 else f"{name:{width}}  {figure:.3g}", flush=True)
