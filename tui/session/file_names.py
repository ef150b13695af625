"""Choosing names for new files."""

import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from engine.errors import InputError
from engine.files import write_atomically


def stem_of(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")[:40] or "level"


def unused_stem(stem: str, suffixes: list[str]) -> str:
    stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(one for one in stems if not any(os.path.lexists(one + suffix) for suffix in suffixes))


def unused_path(path: Path) -> Path:
    """The path itself if it is free, and otherwise a numbered one beside it."""
    return Path(unused_stem(str(path.with_suffix("")), [path.suffix]) + path.suffix)


def usable_path(text: str) -> Path:
    if not text:
        raise InputError("type a name for the file")
    try:
        path = Path(text).expanduser()
        path.exists()
    except (OSError, RuntimeError, ValueError):
        raise InputError("that cannot be the name of a file; try another") from None
    return path


def write_new_files(name: str, files: Mapping[str, bytes]) -> str:
    """Into the current folder, under names that are free. Returns what to tell the user."""
    stem = unused_stem(stem_of(name), list(files))
    for suffix, data in files.items():
        write_atomically(stem + suffix, data, overwrite=False)
    return f"Wrote {', '.join(stem + suffix for suffix in files)}."
