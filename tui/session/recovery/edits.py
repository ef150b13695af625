"""Recovery copies of unsaved edits: one for each document, with the file that the edits belong to."""

import json
from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.files import write_atomically
from engine.level.level import Level
from engine.level.reading import LevelFile, Overrides, read_level
from engine.level.reading.formats import NATIVE
from tui.session.document import Document
from tui.session.recovery.store import About, RecoveryCopy, Writer, full_path, newest_first, trim, unused_copies

MOST_COPIES, MOST_BYTES = 20, 100_000_000
LEAST_REST_SECONDS = 0.5
EDITED, ORIGINAL = "edited.txt", "original.json"


class Edit(NamedTuple):
    title: str
    original: LevelFile
    level: Level


class EditCopies:
    def __init__(self, folder: Path, clock: Callable[[], float]) -> None:
        self.folder, self.writer = folder, Writer(clock, LEAST_REST_SECONDS)
        self._copied: dict[Document, Edit] = {}  # as last handed to the writer
        self._own: dict[Document, tuple[RecoveryCopy, Edit]] = {}  # the writer's, unless it is idle

    def update(self, documents: Collection[Document]) -> bool:
        """Copy the unsaved edits if that is due, and remove the copies of others. True while there is more to do."""
        edits = _edits_in(documents)
        is_behind, is_removing = edits != self._copied, not self._copied.keys() <= edits.keys()
        if is_behind and (self.writer.is_rested or is_removing):
            self._copied = edits
            self.writer.write(partial(self._write, edits))
        return is_behind or self.writer.is_writing

    def on_offer(self) -> list[RecoveryCopy]:
        return unused_copies(self.folder)

    def has_edits_to(self, path: Path | None) -> bool:
        return path is not None and any(copy.about.file == full_path(path) for copy in self.on_offer())

    def recover(self, copy: RecoveryCopy) -> Document:
        try:
            document = Document(_read_original(copy))
            document.draft.change(_read_level((copy.folder / EDITED).read_bytes().decode()))
        except (OSError, ValueError, LookupError, TypeError):
            raise InputError("this copy is damaged, or has been removed", file=str(copy.folder)) from None
        copy.claim()
        edit = _edit_in(document)
        self._copied = {**self._copied, document: edit}
        self.writer.after_writes(lambda: self._own.update({document: (copy, edit)}))
        return document

    def close(self, documents: Collection[Document]) -> dict[Document, Path]:
        """Bring the copies up to date, and leave them to whichever app comes next. Returns those that are current."""
        edits = _edits_in(documents)
        self.writer.write(partial(self._write, edits))
        self.writer.wait()
        for copy, _ in self._own.values():
            copy.unlock()
        return {one: copy.folder / EDITED for one, (copy, edit) in self._own.items() if edit == edits.get(one)}

    def _write(self, edits: dict[Document, Edit]) -> None:
        for document in self._own.keys() - edits.keys():
            self._own.pop(document)[0].remove()
        for document, edit in edits.items():
            old, old_edit = self._own.get(document, (None, None))
            if edit != old_edit:
                new = RecoveryCopy.create(self.folder, _about(edit), partial(_save, edit))
                self._own[document] = new, edit
                if old:
                    old.remove()
                trim(self.folder, [new, *newest_first(self.on_offer())], MOST_COPIES, MOST_BYTES)


def _edit_in(document: Document) -> Edit:
    return Edit(document.title, document.file, document.draft.level)


def _edits_in(documents: Collection[Document]) -> dict[Document, Edit]:
    return {document: _edit_in(document) for document in documents if document.is_changed}


def _about(edit: Edit) -> About:
    description = f"Edits to {edit.title}, {edit.level.rows}×{edit.level.columns}"
    return About(f"Edits to {edit.title}", description, full_path(edit.original.path))


def _save(edit: Edit, folder: Path) -> None:
    from engine.level.writing import write_level

    file = edit.original
    original = {
        "text": file.text,
        "overrides": asdict(file.overrides),
        "level": write_level(file.level),
        "format": file.level.format,
    }
    write_atomically(folder / ORIGINAL, json.dumps(original).encode())
    write_atomically(folder / EDITED, write_level(edit.level, file.text).encode())


def _read_original(copy: RecoveryCopy) -> LevelFile:
    """As it was when it was opened, so that a save still notices changes made outside the editor."""
    stored = json.loads((copy.folder / ORIGINAL).read_bytes())
    level = replace(_read_level(stored["level"]), format=stored["format"])
    overrides: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored["overrides"].items()
    }
    path = Path(copy.about.file) if copy.about.file else None
    return LevelFile(level, (), stored["text"], path, Overrides(**overrides))


def _read_level(text: str) -> Level:
    return read_level(text, Overrides(format=NATIVE.name), unfinished=True).level
