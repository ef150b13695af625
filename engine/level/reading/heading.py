"""What may stand above a grid: a title, a line that gives the size, or the header of a Moving AI map."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from engine.level.level import THINGS
from engine.level.reading.detection import legends, unknown_share
from engine.level.reading.formats import REWARDS
from engine.level.reading.legend import SEPARATORS, Definitions
from engine.level.reading.lines import Excerpt, Line, joined, one_line

_PADDING = f" {SEPARATORS}"
_LONGEST_TITLE = 500
# A line of text, a blank line, and the next line of text. A spreadsheet pads the first two with separators.
_TITLED = re.compile(r'\s*+(.++)\n(?:[^\S\n]|[,;"])*+\n(?=\s*+(.++)(\n[^\S\n]*+\n\s*+\S)?)')
_WRAPPED = re.compile(r"""(?:[\w.]++ *+= *+)?(?:[\w.]++\()?[\[('|]""")
_CODE = re.compile(r"```|import [\w.]++(?: as \w++)?$|from [\w.]++ import ")
_SIZE = re.compile(r'"?([0-9]{1,9})"?(?: ?[,;\t] ?| +)"?([0-9]{1,9})"?')
_OTHER_SIZE = re.compile(r"([0-9]{1,4})(?: ?[x×] ?([0-9]{1,4}))?")
_MAP_TYPE = re.compile(r"\s*type\s+\w+\s*")
_MAP_SIDE = re.compile(r"^\s*(height|width)\s+([0-9]{1,9})\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Size:
    line: Line
    rows: int
    columns: int | None  # None where the line has one number
    may_be_swapped: bool = False

    def check(self, rows: int, columns: int) -> list[str]:
        """Refuse a grid of another size, or return warnings."""
        if self.columns is None:
            given, fits = str(self.rows), self.rows in (rows, columns)
        else:
            given = f"{self.rows} rows and {self.columns} columns"
            pair = (self.rows, self.columns)
            fits = pair == (rows, columns) or (self.may_be_swapped and pair == (columns, rows))
        if not fits:
            actual = f"{rows} rows and {columns} columns" if self.columns is None else f"{rows} and {columns}"
            raise self.line.error(f"the size is given as {given}, but the grid has {actual}; correct one of them")
        if self.columns is None and self.rows != rows:
            return [f"the size is given as {given}, but the grid has {rows} rows; check that none is missing"]
        return []


def _from_first_text(lines: Sequence[Line]) -> list[Line]:
    return list(dropwhile(lambda line: line.is_blank, lines))


def split_title(body: Excerpt, defined: Definitions) -> tuple[str, Excerpt]:
    """The title, if a blank line follows it, and the text after that."""
    match = _TITLED.match(body.text)
    if not match:
        return "", body
    title = match[1].strip().rstrip(_PADDING)
    if not _is_title(title, match[2].strip(), defined, is_double_spaced=bool(match[3])):
        return "", body
    return one_line(title[1:-1] if re.fullmatch('"[^"]*"', title) else title), body.part(match.end())


def _is_title(text: str, first_row: str, defined: Definitions, is_double_spaced: bool) -> bool:
    if len(text) > _LONGEST_TITLE or _SIZE.fullmatch(text) or not any(map(str.isalnum, text)):
        return False
    if _is_code(text, first_row, defined):
        return False
    (own,), (below,) = legends(text, defined, REWARDS), legends(first_row[: 32 * _LONGEST_TITLE], defined, REWARDS)
    if not own.unknown and len(own.grid.runs) == len(below.grid.runs) > 1:
        return False  # a row of numbers
    unknown = min(map(unknown_share, legends(text, defined)))
    is_like_a_row = unknown < 0.3 or (is_double_spaced and not set(text).isdisjoint(first_row))
    is_foreign = unknown > 0 or not THINGS.keys().isdisjoint(text.upper())  # a title may spell things, as SMS does
    return is_foreign and not (is_like_a_row and len(text) == len(first_row))


def _is_code(text: str, next_line: str, defined: Definitions) -> bool:
    """Whether this opens a script, a fence, a list or a table, and the blank line after it is only spacing."""
    goes_on = next_line[0] in "[('|" or (next_line[0] == '"' and text[-1] in '[("')
    return bool(_CODE.match(text) or (_WRAPPED.match(text) and goes_on and next_line[0] not in defined))


def split_size(lines: Sequence[Line], defined: Definitions) -> tuple[Size | None, Sequence[Line]]:
    """A line that gives the size, if the first line could be one, and the lines after it."""
    first, *rest = _from_first_text(lines)
    rows, text = [line for line in rest if not line.is_blank], first.text.strip().rstrip(_PADDING)
    if not rows or first.starts or not defined.keys().isdisjoint(set(first.text) & set(_PADDING)):
        return None, lines
    match = _SIZE.fullmatch(text) or (None if text[:1] in defined else _OTHER_SIZE.fullmatch(text))
    if not match:
        return None, lines
    below = rows[0].text.strip(_PADDING + '"')
    if not match[2] and below.isdigit() and (len(below) == len(text) or int(text) != len(rows)):
        return None, lines  # the first row of a grid of digits
    return Size(first, int(match[1]), int(match[2]) if match[2] else None, may_be_swapped=True), rest


def refuse_column_numbers(lines: Sequence[Line], advice: str) -> None:
    """A data frame saved with its header would pass for a row of digits, with a start and a goal of its own."""
    first, *rest = _from_first_text(lines)
    cells = re.split(f"[{SEPARATORS}]", first.text.replace('"', "").strip(_PADDING))
    if rest and len(cells) == 1 and len(rest[0].text.split()) == len(first.text.split()) + 1:
        cells = first.text.split()  # as pandas prints it, with the index below
    if not first.starts and len(cells) > 2 and cells == [str(column) for column in range(len(cells))]:
        raise first.error(f"this line looks like column numbers; save the grid without its header and index, {advice}")


def has_map_header(lines: Sequence[Line]) -> bool:
    return any(_MAP_TYPE.fullmatch(line.text) for line in _from_first_text(lines)[:1])


def split_map_header(lines: Sequence[Line]) -> tuple[Size, Sequence[Line]]:
    lines = _from_first_text(lines)
    sides = dict(_MAP_SIDE.findall(joined(lines[1:3])))
    if len(sides) < 2 or not _from_first_text(lines[4:]) or lines[3].text.strip() != "map":
        raise lines[0].error("a movingai map needs the lines type, height, width and map, then its grid; add them")
    return Size(lines[1], int(sides["height"]), int(sides["width"])), lines[4:]
