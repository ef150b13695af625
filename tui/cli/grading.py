"""The `grade` command."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from engine.errors import InputError, printable
from engine.files import FileKind, check_output
from engine.homework.grading import TIMEOUT_SECONDS, Grade, grade_all, submissions
from engine.run.student import reference_rule
from tui.cli import files
from tui.cli.console import progress, say
from tui.cli.flags import Typed
from tui.cli.printing import say_json, wrapped
from tui.export.tables import as_text, csv_text

SOME_FAILED = 1
FIELDS = ("file", "passed", "mistake", "message", "line", "rule", "alpha", "gamma")
GRADES = FileKind("a table of grades", files.starting_with("file,passed,"))


def grade(typed: Typed) -> int:
    if (against := reference_rule(typed["against"])) is None:
        raise InputError("name the rule that was set, as in --against sarsa")
    if not any(path.exists() for path in typed["files"]):
        raise InputError("no such file or folder", file=str(typed["files"][0]))
    paths, table = submissions(typed["files"]), typed["csv"]
    if table:
        _check_table(table)
    grades = []
    with progress(len(paths), "files") as show:
        for one in grade_all(paths, against, typed["timeout"] or TIMEOUT_SECONDS, typed["table"]):
            grades.append(one)
            show(len(grades))
    if typed["json"]:
        say_json({"against": against.agent, "results": list(map(_fields, grades))})
    else:
        say(*_lines(grades), "", _summary(grades, against.title))
    files.write(table, lambda: csv_text(FIELDS, (map(_for_a_sheet, _fields(one).values()) for one in grades)))
    if table and not typed["json"]:
        say(*files.written(typed, {"csv": GRADES}))
    return 0 if all(one.passed for one in grades) else SOME_FAILED


def _check_table(path: Path) -> None:
    if path.suffix.lower() in files.OTHER_FORMATS - {".csv"}:
        raise InputError(f"--csv writes .csv files, not {path.suffix}; name it {path.stem}.csv", file=str(path))
    check_output(path, GRADES)


def _fields(one: Grade) -> dict[str, Any]:
    return {name: getattr(one, name) for name in FIELDS}


def _for_a_sheet(field: object) -> object:
    return as_text(field) if isinstance(field, str) else str(field).lower() if isinstance(field, bool) else field


def _lines(grades: Sequence[Grade]) -> Iterator[str]:
    width = max(len(printable(one.file)) for one in grades)
    for one in grades:
        verdict = click.style("pass", fg="green") if one.passed else click.style("FAIL", fg="red", bold=True)
        yield f"{verdict}  {printable(one.file):<{width}}  {one.mistake or ''}".rstrip()
        yield wrapped(one.message, " " * 6)


def _summary(grades: Sequence[Grade], rule: str) -> str:
    counts = Counter(one.mistake for one in grades if one.mistake)
    common = ", ".join(f"{name} ({count})" for name, count in counts.most_common(5))
    passed = f"{len(grades) - counts.total():,} of {len(grades):,} passed as {rule}."
    return wrapped(f"{passed} The commonest mistakes: {common}." if counts.total() > 1 else passed)
