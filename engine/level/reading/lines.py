"""A level file cut into its front matter and its body, in excerpts that know their place in it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.errors import InputError, printable
from engine.level.level import MAX_SIDE

FENCE = "+++"
MAX_BYTES = 16 * 2**20
MAX_LINES = 16 * MAX_SIDE
MAX_FRONT_MATTER = 64 * 2**10

TOO_MANY_BYTES = f"the file is over the limit of {MAX_BYTES // 2**20} MiB; use a smaller level"
TOO_MANY_CELLS = f"the grid is over the limit of {MAX_SIDE} × {MAX_SIDE} cells; use a smaller one"
NOT_UTF_8 = "this is not UTF-8 text; save it as UTF-8"

_FENCE_LINE = re.compile(r"^[^\S\n]*+\+\+\+[^\S\n]*+$", re.MULTILINE)
_CODE_FENCE = re.compile(r"\s*+```\w*+\n(\+\+\+\n.*\n)```\s*+", re.DOTALL)


class Excerpt(NamedTuple):
    """Part of a file. Its characters may be replaced one for one, and an error still points at the right place."""

    text: str
    file: str
    offset: int = 0
    starts: Sequence[int] = ()  # for a row of a list or a table: where each cell is, from `offset`

    @property
    def number(self) -> int:
        return self.file.count("\n", 0, self.offset) + 1

    @property
    def is_blank(self) -> bool:
        return not self.starts and (not self.text or self.text.isspace())

    @property
    def is_whole_line(self) -> bool:
        return not self.starts and (self.offset == 0 or self.file[self.offset - 1] == "\n")

    @property
    def cells(self) -> list[str]:
        return self.text.split("\t")

    def part(self, start: int, end: int | None = None) -> "Excerpt":
        return Excerpt(self.text[start:end], self.file, self.offset + start)

    def with_cells(self, cells: Iterable[str], starts: Sequence[int]) -> "Excerpt":
        """A row whose cells are known for certain. Tabs join them, since a tab can never be a symbol."""
        return Excerpt("\t".join(cell.strip().replace("\t", " ") for cell in cells), self.file, self.offset, starts)

    def lines(self) -> list["Excerpt"]:
        texts = self.text.removesuffix("\n").split("\n", MAX_LINES) if self.text else []
        lines, offset = [], self.offset
        for text in texts:
            lines.append(Excerpt(text, self.file, offset))
            offset += len(text) + 1
        if len(lines) > MAX_LINES:
            raise lines[MAX_SIDE].error(TOO_MANY_CELLS)
        return lines

    def error(self, message: str, column: int = 1) -> InputError:
        at = column - 1
        if self.starts:
            at = self.starts[self.text.count("\t", 0, at)] + at - self.text.rfind("\t", 0, at) - 1
        at += self.offset
        start = self.file.rfind("\n", 0, at) + 1
        text = self.file[start:].partition("\n")[0]
        return InputError(message, line=self.file.count("\n", 0, at) + 1, column=at - start + 1, text=text)

    def error_at(self, part: str, message: str) -> InputError:
        return self.error(message, max(self.text.find(part), 0) + 1)


Line = Excerpt  # one with no line end in it


def split_file(text: str) -> tuple[list[Line], Excerpt]:
    """The lines between the fences, and what follows them."""
    file = _whole(text)
    if pasted := _CODE_FENCE.fullmatch(file.text):
        file = file.part(*pasted.span(1))
    if file.is_blank:
        raise InputError("the file is empty; write a grid such as S..G", line=1, column=1)
    first = _FENCE_LINE.match(file.text, file.text.rfind("\n", 0, file.text.index(file.text.lstrip()[0])) + 1)
    if first is None:
        return [], file
    last = _FENCE_LINE.search(file.text, first.end())
    if last is None:
        raise file.error(f"the front matter never ends; add a line of {FENCE} above the grid", first.start() + 1)
    front, body = file.part(first.end() + 1, last.start()), file.part(last.end() + 1)
    if len(front.text) - front.text.count("\n") > MAX_FRONT_MATTER:
        message = f"the front matter is over the limit of {MAX_FRONT_MATTER // 2**10} KiB; shorten it"
        raise file.error(message, first.start() + 1)
    if body.is_blank:
        raise file.error("there is no grid; write one, such as S..G, below this line", last.start() + 1)
    return front.lines(), body


def _whole(text: str) -> Excerpt:
    if len(text) > MAX_BYTES:
        raise InputError(TOO_MANY_BYTES, line=1, column=1)
    if "\0" in text:
        raise InputError(NOT_UTF_8, line=text.count("\n", 0, text.index("\0")) + 1, column=1)
    text = re.sub(r"\r(?:\r?\n)?", "\n", text.removeprefix("\ufeff"))
    return Excerpt(text, text)


def joined(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)


def without_outer_blanks(lines: Sequence[Line]) -> Sequence[Line]:
    filled = [index for index, line in enumerate(lines) if not line.is_blank]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def one_line(text: str) -> str:
    """A name or a description that is safe to show."""
    return " ".join(printable(text).split())


def shown(text: str) -> str:
    """Part of a file, short and visible enough for a message."""
    if len(text) == 1 and (text.isspace() or not text.isprintable()):
        return f"U+{ord(text):04X}"
    if len(text) > 40:
        return f"{printable(text[:40])}…"
    return printable(text) if text else '""'
