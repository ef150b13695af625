"""Reading the keys of a `[stage]` table, with errors that point at them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from engine.errors import InputError, printable, suggestion
from engine.level.reading import LevelFile, key_error

EXAMPLES = {
    "act": 'act = "Into the dark"',
    "briefing": 'briefing = "What this stage is about."',
    "task": 'task = "Keep it out of the mud."',
    "watch": 'watch = "What to look for on the board."',
    "hints": 'hints = ["A nudge.", "A push."]',
    "lesson": 'lesson = "What to remember."',
    "words": 'words = ["reward", "episode"]',
    "show": 'show = ["values", "arrows"]',
    "fog": "fog = true",
    "knobs": "knobs = { alpha = [0.1, 0.5, 1] }",
    "pieces": 'pieces = { "#" = 2 }',
    "drive": "drive = 3",
    "cues": 'cues = { bumped = "That was a wall." }',
    "suspects": 'suspects = [{ cause = "It never explores.", reply = "Why that is so, or is not." }, …]',
    "ask": 'ask = { visit = "$", avoid = "~" }',
    "after": "after = 10",
    "measure": 'measure = "solved"',
    "stars": "stars = [0.5, 0.7, 0.9]",
    "solution": "solution = { alpha = 0.5 }",
    "runs": "runs = 400",
    "predict": "predict = true",
    "set": "set = { slip = 0.2 }",
    "rounds": '[stage.rounds."The first round"]',
}
REQUIRED = object()


@dataclass(frozen=True)
class StageTable:
    """The stage's own table, or that of one of its rounds, which takes from the stage whatever it leaves out."""

    file: LevelFile
    round: str | None = None

    @property
    def own(self) -> Mapping[str, Any]:
        stage = self.file.level.stage
        return stage if self.round is None else stage["rounds"][self.round]

    @property
    def given(self) -> Mapping[str, Any]:
        return {**self.file.level.stage, **self.own}

    def error(self, message: str, *key: str) -> InputError:
        is_inherited = key and key[0] not in self.own
        within = () if self.round is None or is_inherited else ("rounds", self.round)
        error = key_error(self.file.text, ("stage", *within, *key), message)
        error.file = str(self.file.path) if self.file.path else None
        return error

    def misspelt(self, key: str) -> InputError:
        return self.error(f"write {key} like this: {EXAMPLES[key]}", key)

    @contextmanager
    def at(self, *key: str, context: str = "") -> Iterator[None]:
        """Give an error from elsewhere this key's place."""
        try:
            yield
        except InputError as error:
            raise self.error(context + error.message, *key) from None

    def refuse_unknown(self, what: str, names: Iterable[str], known: Iterable[str], *key: str) -> None:
        choices = list(known)
        for name in names:
            if name not in choices:
                raise self.error(f"unknown {what} {name}; {suggestion(name, choices)}", *key, name)

    def get(self, key: str, kind: type, default: Any = REQUIRED) -> Any:
        if key not in self.given:
            if default is REQUIRED:
                raise self.error(f"the stage has no {key}; add a line such as {EXAMPLES[key]}")
            return default
        if type(self.given[key]) is not kind or self.given[key] in ("", [], {}):
            raise self.misspelt(key)
        return self.given[key]

    def count(self, key: str, least: int, most: int, default: Any = REQUIRED) -> int:
        count: int = self.get(key, int, default)
        if key in self.given and not least <= count <= most:
            raise self.error(f"{key} must be a whole number from {least} to {most:,}, not {count}", key)
        return count

    def prose(self, key: str, default: Any = REQUIRED) -> str:
        return as_prose(self.get(key, str, default))

    def texts(self, key: str, default: Iterable[str] = ()) -> tuple[str, ...]:
        texts = self.get(key, list, list(default))
        if not all(isinstance(text, str) and text for text in texts):
            raise self.misspelt(key)
        return tuple(map(as_prose, texts))


def as_prose(text: str) -> str:
    """The screen wraps text itself, so line breaks in the file are only spaces."""
    return " ".join(printable(text).split())


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """With dotted keys, as `--set` takes them, for the tables that TOML makes of `tiles.G.reward = 1`."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
