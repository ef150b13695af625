"""Level files on disk: loading one by name or path, and finding those in a folder."""

import difflib
import os
import re
import stat
from dataclasses import replace
from itertools import islice
from pathlib import Path

from engine import levels
from engine.errors import InputError, printable
from engine.level.level import Kind
from engine.level.reading import detection
from engine.level.reading.formats import NATIVE
from engine.level.reading.legend import Legend
from engine.level.reading.lines import FENCE, MAX_BYTES, NOT_UTF_8, TOO_MANY_BYTES
from engine.level.reading.overrides import Overrides
from engine.level.reading.reader import NO_OVERRIDES, LevelFile, read_level

SUFFIXES = ("", ".txt", ".csv", ".tsv", ".map", ".lay", ".level", ".lvl", ".grid", ".maze")
_HEAD_BYTES = 2048
_TOO_SHORT_TO_JUDGE = 100
# A list, a table, a fence or a comment hides the grid's alphabet until the file is read.
_WRAPPED = re.compile(r"""\A\s*+(?:[\w.]++ *+= *+)?(?:[\w.]++\()?(?:[\[('"|#]|```|//|sep=|import )""")


def load_level(
    name_or_path: str | os.PathLike[str], overrides: Overrides = NO_OVERRIDES, *, unfinished: bool = False
) -> LevelFile:
    """Load a bundled level or a file. A bundled name wins over a file of that name; `./cliff` or a Path is the file."""
    given = os.fspath(name_or_path)
    bundled = levels.path_of(given) if isinstance(name_or_path, str) else None
    path = bundled or Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser raises on an unknown ~name)
    try:
        loaded = read_level(_read_text(path), overrides, path.stem, unfinished=unfinished)
    except InputError as error:
        error.file = printable(given)
        raise
    if bundled and os.path.isfile(given):  # noqa: PTH113 (Path.is_file raises in an unreadable folder)
        warning = f"this is the bundled {given}; for the file of that name here, write ./{given}"
        return replace(loaded, warnings=(*loaded.warnings, warning))
    return loaded if bundled else replace(loaded, path=path)


def _read_text(path: Path) -> str:
    data = _read_bytes(path)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = error.object[: error.start]
        raise InputError(NOT_UTF_8, line=before.count(b"\n") + 1, column=len(before) - before.rfind(b"\n")) from None


def _read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError("this is a folder; name a level file, or a bundled level such as cliff")
        if not stat.S_ISREG(status.st_mode):
            raise InputError("this is not a regular file; save the level to a file and name that")
        if status.st_size > MAX_BYTES:
            raise InputError(TOO_MANY_BYTES)
        return path.read_bytes()
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(f"no such level or file; {_nearest_name(path)}") from None
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror}); check its path and permissions") from None


def _nearest_name(path: Path) -> str:
    neighbours = {file.name: str(file) for file in islice(_candidates(path.parent), 1000)}
    choices = {name: name for name in levels.names()} | neighbours
    for name in (path.name, path.stem.lower()):
        if close := difflib.get_close_matches(name, choices, n=1):
            return f"did you mean {choices[close[0]]}?"
    return "check the path, or see gridtui levels for the bundled ones"


def _candidates(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if not entry.name.startswith(".")]
    except (OSError, ValueError):
        return []
    return [folder / name for name in names if ("." not in name or name.lower().endswith(SUFFIXES[1:]))]


def levels_in(folder: str | os.PathLike[str]) -> list[Path]:
    """The files in a folder that read as levels, or clearly mean to, by name."""
    return sorted(filter(_is_level, _candidates(Path(folder))), key=lambda path: path.name.casefold())


def _is_level(path: Path) -> bool:
    head = _head(path)
    if head.lstrip().startswith((FENCE, "type octile")):
        return True
    # The first line may be a title, unless it is all there is.
    grid = head.strip().partition("\n")[2].strip() or head
    resembled = [legend for legend in detection.legends(grid, {}) if _resembles(legend)]
    if not resembled and not _WRAPPED.search(head) and not 0 < len(head) < _TOO_SHORT_TO_JUDGE:
        return False
    if _loads(path):
        return True
    looks_native = any(like.format is NATIVE and like.has(Kind.FLOOR) for like in resembled)
    return looks_native and ({"S", "G"} <= set(head) or _loads(path, unfinished=True))


def _loads(path: Path, *, unfinished: bool = False) -> bool:
    try:
        load_level(path, unfinished=unfinished)
    except InputError:
        return False
    return True


def _resembles(legend: Legend) -> bool:
    return bool(legend.symbols) and len(legend.unknown) <= 2 and detection.unknown_share(legend) < 0.2


def _head(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace").replace("\r", "\n")
    except OSError:
        return ""
