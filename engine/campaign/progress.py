"""What the player has earned and chosen, kept between sittings."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar

from engine.errors import InputError, printable
from engine.files import write_atomically

VERSION = 1
FILE_NAME = "progress.json"
MOST_STARS = 3

Preference = TypeVar("Preference", bool, int, float, str)


@dataclass
class Progress:
    """Every change is merged with what is on disk, under a lock, so two open apps keep each other's stars."""

    path: Path
    notice: str | None = None  # for the player, if the file could not be used
    _stars: dict[str, int] = field(default_factory=dict)
    _preferences: dict[str, Any] = field(default_factory=dict)
    _unsaved: dict[str, Any] = field(default_factory=dict)  # preferences, which win over those on disk

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Never fails: a file that cannot be used leaves a `notice`."""
        import platformdirs

        progress = cls(Path(folder or platformdirs.user_data_path("gridtui")) / FILE_NAME)
        try:
            with _locked(progress.path.parent):
                progress._merge()
        except InputError as error:
            progress.notice = f"Progress will not be saved: {error}."
        return progress

    def stars(self, key: str) -> int:
        """The number before a bundled stage's name is only its place, so stars follow a stage that has moved."""
        return max((stars for other, stars in self._stars.items() if _unnumbered(other) == _unnumbered(key)), default=0)

    def record(self, key: str, stars: int) -> None:
        """Keep the best. If saving raises InputError, the stars still count until the app closes."""
        if not 0 <= stars <= MOST_STARS:
            raise ValueError(f"a stage earns 0 to {MOST_STARS} stars, not {stars}")
        self._stars[key] = max(int(stars), self.stars(key))
        self._save()

    def preference(self, name: str, default: Preference) -> Preference:
        value = self._unsaved.get(name, self._preferences.get(name))
        return value if type(value) is type(default) else default

    def prefer(self, name: str, value: Preference) -> None:
        self._unsaved[name] = value
        self._save()

    def _save(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._failure("cannot make its folder", error) from None
        with _locked(self.path.parent):
            self._merge()
            preferences = self._preferences | self._unsaved
            document = {"version": VERSION, "stars": self._stars, "preferences": preferences}
            write_atomically(self.path, (json.dumps(document, indent=2, sort_keys=True) + "\n").encode())
        self._preferences, self._unsaved = preferences, {}

    def _merge(self) -> None:
        document = self._read()
        if isinstance(document, dict) and type(document.get("version")) is int and document["version"] > VERSION:
            raise InputError("a newer gridtui wrote this file, so it is left alone; upgrade", file=str(self.path))
        if _is_sound(document):
            self._stars |= {key: max(stars, self._stars.get(key, 0)) for key, stars in document["stars"].items()}
            self._preferences |= document["preferences"]
        else:
            self._set_aside()

    def _read(self) -> Any:
        try:
            return json.loads(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {"version": VERSION, "stars": {}, "preferences": {}}
        except OSError as error:
            raise self._failure("cannot read the file", error) from None
        except (ValueError, RecursionError):
            return None

    def _set_aside(self) -> None:
        names = (self.path.with_name(f"progress-damaged-{number}.json") for number in count(1))
        try:
            aside = self.path.rename(next(name for name in names if not name.exists()))
        except OSError as error:
            raise self._failure("the file is damaged and cannot be set aside", error) from None
        self.notice = printable(f"The progress file was damaged, so a new one is begun. The old one is {aside}.")

    def _failure(self, what: str, error: OSError) -> InputError:
        return InputError(f"{what} ({error.strerror}); check its permissions and the disk", file=str(self.path))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The folder, since saving replaces the file. Where it cannot be locked, the work goes ahead without."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                held.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _unnumbered(key: str) -> str:
    return re.sub(r"^\d+-", "", key)


def _is_sound(document: Any) -> bool:
    match document:
        case {"version": 1, "stars": dict(stars), "preferences": dict()}:
            return all(type(earned) is int and 0 <= earned <= MOST_STARS for earned in stars.values())
    return False
