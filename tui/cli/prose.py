"""The pieces that readable output is made of."""

import shutil
import textwrap
from collections.abc import Mapping, Sequence

import click

from engine.errors import printable
from engine.level.level import Level
from engine.options import Value
from engine.wording import spelt

WIDEST_TEXT = 100


def page_width() -> int:
    return shutil.get_terminal_size((WIDEST_TEXT, 0)).columns


def heading(level: Level, what: str) -> str:
    read_as = f" ({level.format} format)" if level.format != "native" else ""
    return click.style(f"{printable(level.name) or 'Level'}{read_as}: {what}", bold=True)


def wrapped(sentence: str, label: str = "") -> str:
    width = max(40, min(WIDEST_TEXT, page_width()))
    indent = " " * len(label)
    return textwrap.fill(
        printable(sentence), width, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )


def settings_line(settings: Mapping[str, Value]) -> str:
    return wrapped(pairs({name.replace("_", "-"): value for name, value in settings.items() if name != "agent"}))


def pairs(values: Mapping[str, object]) -> str:
    return "  ".join(f"{name}={spelt(value)}" for name, value in values.items())


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first row is the header. The first column holds names, and the rest numbers, aligned on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]) for name, *numbers in rows]
    return [click.style(lines[0], bold=True), *lines[1:]]
