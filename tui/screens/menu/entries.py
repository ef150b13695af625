"""What the menu lists."""

import glob
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rich.cells import cell_len, chop_cells

from engine import levels
from engine.errors import printable
from engine.level.reading import levels_in
from tui.session.recovery.store import RecoveryCopy, newest_first


@dataclass(frozen=True)
class Entry:
    label: str
    kind: Literal["heading", "campaign", "continue", "level", "saved", "new", "recovery"]
    source: str | Path | None = None  # a bundled level's name or a file
    copy: RecoveryCopy | None = None

    def row(self, width: int) -> str:
        """A long label loses its middle, since files that are named alike mostly differ at the end."""
        if self.kind == "heading":
            return f"── {self.label} ".ljust(width - 1, "─")
        if cell_len(self.label) < width:
            return f" {self.label}"
        half = (width - 2) // 2
        return f" {chop_cells(self.label, half)[0]}…{chop_cells(self.label[::-1], half)[0][::-1]}"


def bundled_entries() -> list[Entry]:
    themed = {name for names in levels.THEMES.values() for name in names}
    themes = {**levels.THEMES, "More": [name for name in levels.names() if name not in themed]}
    return [
        one for theme, names in themes.items() for one in headed(theme, [Entry(name, "level", name) for name in names])
    ]


def headed(heading: str, entries: list[Entry]) -> list[Entry]:
    return [Entry(heading, "heading"), *entries] if entries else []


def recovery_entries(copies: list[RecoveryCopy]) -> list[Entry]:
    return [Entry(printable(copy.about.label), "recovery", copy.folder, copy) for copy in newest_first(copies)]


def folder_entries(folder: Path) -> list[Entry]:
    from engine.run.saved import SUFFIX

    runs = sorted(glob.glob(f"*{SUFFIX}", root_dir=folder))  # noqa: PTH207 (Path.glob raises in an unreadable folder)
    found = [Entry(printable(path.name), "level", path) for path in levels_in(folder)]
    return found + [Entry(printable(name), "saved", folder / name) for name in runs]
