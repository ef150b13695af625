"""Numbers as text. They are always rounded, never cut, so a narrow place shows fewer digits and no wrong ones."""

import math
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache

SUFFIXES = ((1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T"))


def plain(value: float, digits: int = 4) -> str:
    """About `digits` significant figures, without needless zeros or an exponent for everyday sizes."""
    if math.isfinite(value) and 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def spelt(value: object) -> str:
    """A setting, as a user would type it."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def signed(value: float, digits: int = 4) -> str:
    return ("+" if value > 0 else "") + plain(value, digits)


def percent(share: float) -> str:
    """Never 0% or 100% unless it is."""
    text = f"{share:.0%}"
    return ">99%" if text == "100%" and share < 1 - 1e-9 else "<1%" if text == "0%" and share > 0 else text


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def as_typed_in_a_shell(*words: str) -> str:
    """Quoted where need be. cmd.exe knows only double quotes."""
    if sys.platform == "win32":
        return " ".join(
            '"{}"'.format(word.replace('"', '""')) if re.search(r'[\s"&|<>^(),;=*]', word) else word for word in words
        )
    return shlex.join(words)


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


@lru_cache(maxsize=8192)
def fitted(value: float, width: int) -> str:
    """The most telling form of at most `width` characters. Only zero itself reads as 0."""
    if value == 0:
        return "0"
    if not math.isfinite(value):
        return f"{value}" if math.isinf(value) else ""
    return next((text for text in _forms(value) if len(text) <= width), "~0" if abs(value) < 1 else "#" * width)


def _forms(value: float) -> Iterator[str]:
    size = abs(value)
    for places in range(3 if size < 1 else 2 if size < 100 else 1, -1, -1):
        if float(text := f"{value:.{places}f}"):
            yield text
            if size < 1:
                yield _without_zero(text)
    yield from (f"{value / unit:.{places}f}{mark}" for unit, mark in SUFFIXES if size >= unit for places in (1, 0))
    yield f"{value:.0e}".replace("e-0", "e-").replace("e+", "e")


def _without_zero(text: str) -> str:
    return text.replace("0.", ".", 1) if text.lstrip("-").startswith("0.") else text
