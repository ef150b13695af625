"""Grading many submissions at once, each in its own process and against its own clock."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from engine.algorithms.registry import Rule
from engine.errors import InputError, printable
from engine.homework import source
from engine.homework.examiner import Inference
from engine.homework.fitting import USUAL
from engine.homework.journal import Assignment, Bulletin
from engine.homework.mistakes import Mistake
from engine.isolation import Child, Exited
from engine.wording import counted, plain

CHILD = "engine.homework.child"
TIMEOUT_SECONDS = 120.0
GLANCE_SECONDS = 0.1
NOT_SUBMISSIONS = ("__pycache__", "site-packages", "__init__.py")


@dataclass(frozen=True)
class Grade:
    file: str
    mistake: str | None
    message: str
    line: int | None = None
    rule: str | None = None  # the one that it follows, if it is sound
    alpha: float | None = None
    gamma: float | None = None

    @property
    def passed(self) -> bool:
        return self.mistake is None


def submissions(paths: Sequence[Path]) -> list[Path]:
    """Each file, and the Python files under each folder, apart from modules that a neighbour imports."""
    files: list[Path] = []
    for path in paths:
        found = [path] if not path.is_dir() else [one for one in sorted(path.rglob("*.py")) if _counts(one, path)]
        if not found:
            raise InputError("this folder has no Python file to grade", file=str(path))
        imported = {one.with_name(name) for one in found for name in source.imported_by(str(one)) - {one.stem}}
        files += [one for one in found if one.with_suffix("") not in imported or source.is_rule(str(one))]
    return list(dict.fromkeys(files))


def _counts(file: Path, folder: Path) -> bool:
    return not any(part.startswith(".") or part in NOT_SUBMISSIONS for part in file.relative_to(folder).parts)


def grade_all(
    files: Sequence[Path], against: Rule, timeout: float = TIMEOUT_SECONDS, table: str | None = None
) -> Iterator[Grade]:
    """In the order of the files."""
    is_abandoned, pool = Event(), ThreadPoolExecutor(os.cpu_count())
    try:
        yield from pool.map(lambda file: grade(file, against, timeout, table, is_abandoned.is_set), files)
    finally:
        is_abandoned.set()
        pool.shutdown(cancel_futures=True)


def grade(
    file: Path,
    against: Rule,
    timeout: float = TIMEOUT_SECONDS,
    table: str | None = None,
    is_abandoned: Callable[[], bool] = lambda: False,
) -> Grade:
    if not file.is_file():
        return Grade(str(file), "no-file", "There is no such file.")
    child, deadline, latest = Child(CHILD, file.parent), time.monotonic() + timeout, Bulletin()
    child.send(Assignment(file.name, table=table, wanted=against.learns))
    try:
        while not latest.is_last and not _certain_mistake(latest):
            if time.monotonic() > deadline or is_abandoned():
                return _verdict(file, against, latest, _too_slow(latest, timeout))
            if isinstance(message := child.receive(GLANCE_SECONDS), Exited):
                return _verdict(file, against, latest, Mistake("crash", f"{message.problem.capitalize()}."))
            latest = message or latest
    finally:
        child.stop()
    return _verdict(file, against, latest, crash_of(latest))


def crash_of(bulletin: Bulletin) -> Mistake | None:
    if (error := bulletin.error) is None:
        return None
    name = "syntax-error" if error.message.startswith("SyntaxError") else "crash"
    return Mistake(
        name, error.message[:500], source.Place(error.file, error.line) if error.file and error.line else None
    )


def _too_slow(latest: Bulletin, timeout: float) -> Mistake:
    text = f"It had not finished after {timeout:g} seconds"
    if latest.place:
        return Mistake.at(
            "timeout", f"{text}, and had stopped making moves. Look for a loop that never ends.", latest.place
        )
    return Mistake("timeout", f"{text}. Look for a loop that never ends, or allow more with --timeout.")


def _certain_mistake(bulletin: Bulletin) -> Mistake | None:
    """A sound rule of the wrong kind is not one yet, since the script may go on to train another table."""
    return bulletin.mistake or next((one.mistake for one in bulletin.inferences if one.mistake and not one.rules), None)


def _verdict(file: Path, against: Rule, latest: Bulletin, failure: Mistake | None) -> Grade:
    right = next((one for one in latest.inferences if against.learns in one.rules), None)
    other = None if right else next((one for one in latest.inferences if one.mistake), None)
    mistake = _certain_mistake(latest) or (other and other.mistake) or failure
    if not mistake and not right:
        updates = counted(sum(one.updates for one in latest.inferences), "update")
        mistake = Mistake("too-few-updates", f"{updates} are too few to tell its rule. Train it for longer.")
    inference = right or other or Inference("")
    rule = USUAL[inference.rules[0]].rule.agent if inference.rules else None
    known = (rule, inference.alpha, inference.gamma) if rule else (None, None, None)
    if mistake:
        line = mistake.place.line if mistake.place else None
        return Grade(str(file), mistake.name, in_full(mistake, file.name), line, *known)
    return Grade(str(file), None, " ".join([in_short(inference), *inference.notes]), None, *known)


def in_short(inference: Inference) -> str:
    """Of a sound rule."""
    rule, updates = USUAL[inference.rules[0]].rule.title, counted(inference.updates, "update")
    if inference.gamma is None:
        return f"{rule}, in all {updates}."
    alpha = inference.schedule or plain(inference.alpha or 0, 6)
    return f"{rule} with α {alpha} and γ {plain(inference.gamma, 6)}, in all {updates}."


def where(mistake: Mistake, script: str) -> str:
    """As in `line 12`, with the file if it is not the script itself."""
    if mistake.place is None:
        return ""
    file = Path(mistake.place.file).name
    return f"line {mistake.place.line}" + ("" if file == Path(script).name else f" of {file}")


def in_full(mistake: Mistake, script: str) -> str:
    place = where(mistake, script)
    parts = [f"{place[0].upper()}{place[1:]}: {mistake.text}" if place else mistake.text]
    if mistake.example:
        first = f"At move {mistake.step:,}, " if mistake.step else "For example, "
        parts.append(f"{first}{mistake.example}.")
    return printable(" ".join(parts))
