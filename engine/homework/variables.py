"""Looking through a running script's variables for its table and its settings."""

import re
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

DEEPEST, FEW = 3, 12
LIBRARIES = ("site-packages", "dist-packages")

_QUALIFIED = r"(?i)(.*[.\[])?'?_?({})'?]?"
ALPHA = re.compile(_QUALIFIED.format("alpha|α|lr|learning_?rate|step_?size"))
GAMMA = re.compile(_QUALIFIED.format("gamma|γ|discount(_?factor|_?rate)?"))
EPSILON = re.compile(_QUALIFIED.format("eps|epsilon|ε|explor(e|ation)_?(rate|prob)"))
_VALUES = re.compile(r"(?i)(^|[._\['])q(\d|[ab]|_\w*|s|tab\w*|val\w*|mat\w*|func\w*)?($|[\['])|action_?values")
_TALLIES = re.compile(r"(?i)count|visit|hist")


@cache
def _is_epsilon(name: str) -> bool:
    return bool(EPSILON.fullmatch(name))


@cache
def is_named_like_a_table(name: str) -> bool:
    return bool(_VALUES.search(name)) and not _TALLIES.search(name)


class OwnCode:
    """Which code is the student's: the script, and the modules in its folder."""

    def __init__(self, script: str) -> None:
        self._script, self._folder = script, Path(script).resolve().parent
        self.has_file = cache(self._has_file)
        self.has_class = cache(self._has_class)

    def _has_file(self, file: str) -> bool:
        path = Path(file).resolve()
        if file == self._script or file.startswith("<") or not path.is_relative_to(self._folder):
            return file == self._script
        ours = Path(__file__).parents[1], Path(sys.base_prefix, "lib")
        return not set(LIBRARIES).intersection(path.parts) and not any(map(path.is_relative_to, ours))

    def _has_class(self, kind: type) -> bool:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        return kind.__name__.endswith("Namespace") or bool(file and self.has_file(file))

    def frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        while frame:
            if self.has_file(frame.f_code.co_filename):
                yield frame
            frame = frame.f_back


class Variables:
    """All that the script's running functions can see, by name and the nearest first."""

    def __init__(self, code: OwnCode, frame: FrameType | None) -> None:
        self._code = code
        self._entered: dict[int, object] = {}  # kept, or an id could be used again
        self.containers: list[tuple[str, Any]] = []
        self.numbers: list[tuple[str, float]] = []
        frames = list(code.frames(frame))
        for names in (*(one.f_locals for one in frames), *(one.f_globals for one in frames)):
            self._enter("{}", names, 0)

    def _enter(self, pattern: str, names: Any, depth: int) -> None:
        if id(names) in self._entered or depth > DEEPEST:
            return
        self._entered[id(names)] = names
        for key, held in list(names.items() if hasattr(names, "items") else enumerate(names)):
            if not (isinstance(key, str) and key.startswith("__")):
                self._note(pattern, key, held, depth)

    def _note(self, pattern: str, key: Any, held: Any, depth: int) -> None:
        kind = type(held)
        if kind is str or kind is bool or held is None:
            return
        name = pattern.replace("{}", str(key))
        if isinstance(held, float | int | np.floating):
            self.numbers.append((name, held))  # type: ignore[arg-type]
        elif isinstance(held, np.ndarray | list | dict):
            self.containers.append((name, held))
            if isinstance(held, dict) and isinstance(next(iter(held), None), str) and len(held) <= 4 * FEW:
                self._enter(name + "['{}']", held, depth + 1)
            elif isinstance(held, list) and 0 < len(held) <= FEW and not isinstance(held[0], float | int):
                self._enter(name + "[{}]", held, depth + 1)
        elif kind is FunctionType and held.__closure__ and self._code.has_file(held.__code__.co_filename):
            cells = zip(held.__code__.co_freevars, held.__closure__, strict=True)
            filled = {free: cell.cell_contents for free, cell in cells if "empty" not in repr(cell)}
            self._enter("{}", filled, depth + 1)
        elif self._is_own(held):
            slots = {slot: getattr(held, slot, None) for slot in getattr(kind, "__slots__", ())}
            self._enter(name + ".{}", getattr(held, "__dict__", slots), depth + 1)

    def _is_own(self, held: Any) -> bool:
        if isinstance(held, ModuleType):
            return self._code.has_file(held.__dict__.get("__file__") or "<built in>")
        return self._code.has_class(held if isinstance(held, type) else type(held))

    @cached_property
    def shares(self) -> list[tuple[str, float]]:
        """The numbers that could be a step size, a discount or a chance."""
        return [(name, float(number)) for name, number in self.numbers if 0 <= number <= 1]

    @property
    def epsilon(self) -> float:
        """A name in capitals is most likely only where it starts."""
        named = [(name.isupper(), number) for name, number in self.numbers if _is_epsilon(name) and 0 <= number <= 1]
        return float(min(named, key=lambda pair: pair[0])[1]) if named else np.nan
