"""Writing to the terminal, or to whatever stands in for it."""

import errno
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

import click

from engine.errors import InputError
from tui.render.ascii import needs_ascii, to_ascii

BAR_CELLS = 24
PATIENCE_SECONDS = 0.5


def is_ascii() -> bool:
    context = click.get_current_context(silent=True)
    return needs_ascii() or bool(context and context.params.get("ascii"))


def say(*lines: str) -> None:
    """A reader that has gone away is no error, and does not change the exit status."""
    text = "\n".join(lines)
    try:
        click.echo(to_ascii(text) if is_ascii() else text)
    except OSError as error:
        _discard(sys.stdout)
        # On Windows, writing to a closed pipe is an invalid argument.
        if not (isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)):
            raise InputError(f"cannot write the output: {error.strerror}") from None


def complain(message: str) -> None:
    """A message that cannot be written costs neither the result nor the exit status."""
    try:
        click.echo(f"gridtui: {to_ascii(message) if is_ascii() else message}", err=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Python would try to write what is left again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """For work that leaves nothing to tidy. Python would hold Ctrl+C until a factorisation of many seconds is over."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def progress(total: int, noun: str) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal and the work turns out to be long."""
    due, drawn = time.monotonic() + PATIENCE_SECONDS, ""

    def show(done: int) -> None:
        nonlocal drawn
        if time.monotonic() >= due and sys.stderr and sys.stderr.isatty():
            line = f"{'█' * (BAR_CELLS * done // total):░<{BAR_CELLS}} {done:,} of {total:,} {noun}"
            drawn = to_ascii(line) if is_ascii() else line
            click.echo(f"\r{drawn}", nl=False, err=True)

    try:
        with _telling_of_waits():
            yield show
    finally:
        if drawn:
            click.echo(f"\r{' ' * len(drawn)}  \r", nl=False, err=True)


@contextmanager
def _telling_of_waits() -> Iterator[None]:
    """The engine logs a wait that no bar would show, such as its first compile."""
    import logging

    log, handler = logging.getLogger("engine"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("\rgridtui: %(message)s"))
    if sys.stderr and sys.stderr.isatty():
        log.setLevel(logging.INFO)
        log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
