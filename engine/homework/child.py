"""The program that runs one submission, in a process of its own."""

import os
import random
import runpy
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from engine.homework.environments import environment_classes
from engine.homework.journal import Assignment, Journal
from engine.homework.observer import Observer
from engine.homework.probing import probe
from engine.homework.source import Place, is_rule
from engine.isolation import Parent, located

PULSE_SECONDS = 0.5


def main() -> None:
    parent = Parent()
    assignment: Assignment = parent.receive()
    # So that a script which sets no seed still does the same each time that it is watched or graded.
    random.seed(0)
    np.random.seed(0)
    if is_rule(assignment.file) and assignment.wanted and not assignment.shows:
        parent.send(probe(assignment.file, assignment.wanted))
    else:
        _run_script(assignment, parent)
    os._exit(0)  # the script's own threads are not waited for


def _run_script(assignment: Assignment, parent: Parent) -> None:
    journal = Journal(assignment, parent.send, parent.take_printed)
    observer, error = Observer(assignment.file, assignment.table, journal), None
    pulse = threading.Thread(target=_report_on_stalls, args=(observer, journal, time.sleep), daemon=True)
    try:
        for kind in environment_classes():
            observer.watch(kind)
        time.sleep = lambda seconds: None  # the pace is the viewer's to set
        sys.argv = [assignment.file, *assignment.arguments]
        sys.path.insert(0, str(Path(assignment.file).resolve().parent))
        pulse.start()
        sys.settrace(observer.trace)
        runpy.run_path(assignment.file, run_name="__main__")
    except SystemExit as stop:
        error = located(stop, assignment.file) if stop.code else None
    except BaseException as raised:
        error = located(raised, assignment.file)
    sys.settrace(None)
    with journal.lock:
        observer.finish()
        journal.close(error)


def _report_on_stalls(observer: Observer, journal: Journal, sleep: Callable[[float], None]) -> None:
    """Says which line the script is on, when it has stopped making moves."""
    steps = -1
    while True:
        sleep(PULSE_SECONDS)
        with journal.lock:
            frame = next(observer.code.frames(sys._current_frames()[threading.main_thread().ident or 0]), None)
            is_stuck, steps = journal.steps == steps, journal.steps
            journal.report(Place(frame.f_code.co_filename, frame.f_lineno) if frame and is_stuck else None)


if __name__ == "__main__":
    main()
