"""Grids written as Python or JSON lists, or printed by NumPy. The text is scanned, and never evaluated."""

import re
from collections.abc import Sequence
from itertools import islice

from engine.errors import InputError
from engine.level.level import MAX_SIDE
from engine.level.reading.detection import is_row
from engine.level.reading.formats import NUMBER
from engine.level.reading.legend import Definitions
from engine.level.reading.lines import TOO_MANY_CELLS, Excerpt, Line, shown
from engine.level.reading.refusals import are_coordinates, not_drawn
from engine.level.reading.rules import RULES

# The quantifiers are possessive (*+), so that no input makes a pattern go back and try again.
_STRING = r"""b?(?:'[^'\n]*+'|"[^"\n]*+")"""
_COMMENT = r"(?:\#|//)[^\n]*+"
_GAP = rf"(?:[\s,;]++|{_COMMENT})*+"
_ONE_LINE = rf"""(?:{_STRING}|[^][()'"\n])*+"""
_MANY_LINES = rf"""(?:{_STRING}|{_COMMENT}|[^][()'"])*+"""

_BEFORE = re.compile(
    rf"""(?:\s++|{_COMMENT}|(?:import|from)\ [^\n]*+)*+
    (?!(?:{"|".join(RULES)})\b)
    (?P<name>(?:const\ |let\ |var\ )?[A-Za-z_][\w.]*+(?::[^=\n]*+)?\ *+=\s*+ | \{{\s*+{_STRING}\s*+:\s*+)?
    (?P<call>(?:\w++\.)?(?:array|asarray|matrix|tensor)\(\s*+)?
    (?=b?(?P<mark>[\[('"]))""",
    re.VERBOSE,
)
_AFTER = re.compile(rf"(?:{_GAP}(?:dtype ?= ?(?:{_STRING}|[\w.]++)|shape=\([\d, ]*+\)|[)}}]))*+{_GAP}")
_TOKEN = re.compile(
    rf"""{_GAP}(?:(?P<row>\[{_ONE_LINE}]|\({_ONE_LINE}\)|\[{_MANY_LINES}]|\({_MANY_LINES}\))
    |(?P<string>{_STRING})|(?P<open>[\[(])|(?P<close>[\])])|(?P<cut>\.\.\.))""",
    re.VERBOSE,
)
_CELL = r"""b?'([^'\n]*+)'|b?"([^"\n]*+)"|([^\s,]++)"""
_CELL_OR_COMMENT = re.compile(rf"{_COMMENT}|{_CELL}")
_CELL_ONLY = re.compile(_CELL)
_HASH_LINE = re.compile(r"^[^\S\n]*+#.{0,4096}", re.MULTILINE)
_CUT = "NumPy left cells out here; save the whole array with np.savetxt, or print its tolist()"
_UNCLOSED = "this bracket is never closed; close it after the last row"

Cells = list[re.Match[str]]


def list_rows(body: Excerpt, defined: Definitions, format_is_named: bool) -> list[Line] | None:
    """One line for each row, or None if the text is not a list."""
    before = _BEFORE.match(body.text)
    if not before or before["mark"] in defined:
        return None
    if before["mark"] in "'\"":
        return _quoted_rows(body, before, defined)
    tokens = _rows(body, before.end())
    rows = [_cells(body, token) for token in tokens]
    strings = [cell for row in rows for cell in row] if 1 in (len(rows), max(map(len, rows))) else []
    if strings and _are_rows(strings):
        return _string_lines(body, strings)
    lines = [_cell_line(body, row) for row in rows]
    if len(rows) == 1 and re.search(r"[;\n]", body.text[rows[0][0].start() : rows[0][-1].end()]):
        raise lines[0].error("this list has cells but no rows; put each row in brackets of its own")
    are_points = _are_points(tokens) and not re.match(r"\(\s*\(", body.text[before.end() : tokens[0].end()])
    if not format_is_named and (are_points or are_coordinates(lines)):
        raise not_drawn(lines[0], "a list of coordinates")
    return lines


def _rows(body: Excerpt, position: int) -> list[re.Match[str]]:
    """The innermost brackets. They may stand alone, or inside one outer pair."""
    rows: list[re.Match[str]] = []
    opening = None
    while token := _TOKEN.match(body.text, position):
        kind = str(token.lastgroup)
        column = token.start(kind) + 1
        if kind == "cut":
            raise body.error(_CUT, column)
        if kind == "row":
            rows.append(token)
        elif kind == "open" and not rows and opening is None:
            opening = column
        elif kind == "open" and _TOKEN.match(body.text, token.end()):
            raise not_drawn(body.part(column - 1), "lists nested deeper than rows of cells")
        elif kind == "open":
            raise body.error("this row is not closed, or holds more than cells; write it as in [0, 1, 'S']", column)
        elif kind == "close" and rows and opening:
            position, opening = token.end(), None
            break
        else:
            break
        position = token.end()
        if len(rows) > MAX_SIDE:
            raise body.error(TOO_MANY_CELLS, column)
    rest = _end_of(re.compile(_GAP) if opening else _AFTER, body, position)
    if rest < len(body.text):
        raise _not_literal(body, rest, rows, opening)
    if opening:
        raise body.error(_UNCLOSED, opening)
    return rows


def _end_of(pattern: re.Pattern[str], body: Excerpt, position: int) -> int:
    match = pattern.match(body.text, position)
    return match.end() if match else position


def _not_literal(body: Excerpt, position: int, rows: Sequence[re.Match[str]], opening: int | None) -> InputError:
    if rows and _are_points(rows):
        return not_drawn(body.part(rows[0].start("row")), "a list of coordinates")
    if opening and not rows and not re.search(r"[])]", body.text):
        return body.error(_UNCLOSED, opening)
    code = shown(body.text[position : position + 50].partition("\n")[0])
    advice = "code is never run, so keep only the list, with every cell written out"
    return body.error(f"{code} is not part of a list of rows; {advice}", position + 1)


def _are_points(rows: Sequence[re.Match[str]]) -> bool:
    return all(re.fullmatch(r"\(\d+, *\d+\)", row["row"]) for row in rows)


def _cells(body: Excerpt, token: re.Match[str]) -> Cells:
    start, end = token.span("row")
    # Within one line, a # cannot start a comment, which would hide the closing bracket. So it is a wall.
    pattern = _CELL_OR_COMMENT if "\n" in token["row"] else _CELL_ONLY
    found = pattern.finditer(body.text, start + 1, end - 1)
    cells = list(islice((cell for cell in found if cell.lastindex), MAX_SIDE + 1))
    if len(cells) > MAX_SIDE:
        raise body.error(TOO_MANY_CELLS, start + 1)
    if not cells:
        raise body.error("this list is empty; fill it with cells, or remove it", start + 1)
    if "..." in token["row"] and (cut := next((cell for cell in cells if cell[3] == "..."), None)):
        raise body.error(_CUT, cut.start() + 1)
    return cells


def _quoted_rows(body: Excerpt, before: re.Match[str], defined: Definitions) -> list[Line] | None:
    """Strings with no brackets round them. Those of a CSV file are left to the reader of separated cells."""
    strings: Cells = []
    position = before.end()
    while len(strings) <= MAX_SIDE and (token := _TOKEN.match(body.text, position)) and token["string"]:
        strings += _CELL_ONLY.finditer(body.text, *token.span("string"))
        position = token.end()
    if not strings or _end_of(_AFTER, body, position) < len(body.text):
        return None
    if any(is_row(line[0], defined) for line in islice(_HASH_LINE.finditer(body.text), MAX_SIDE)):
        return None  # these are rows that start with a wall, not comments
    one_a_line = len(strings) <= body.text.count("\n", before.end(), position) + 1
    has_comments = re.search(r'",?[ \t]++(#|//)[^"\n]*+$', body.text, re.MULTILINE)
    is_csv = before["mark"] == '"' and not before["name"] and one_a_line and not has_comments
    return _string_lines(body, strings) if _are_rows(strings) and not is_csv else None


def _text(cell: re.Match[str]) -> str:
    return cell[cell.lastindex or 0]


def _are_rows(cells: Cells) -> bool:
    """Whether these are quoted rows, rather than the cells of a row."""
    texts = [_text(cell) for cell in cells]
    if any(cell[3] for cell in cells) or all(len(text.strip()) < 2 for text in texts):
        return False
    if all(text.isdigit() for text in texts):
        return len(set(map(len, texts))) == 1
    numbers = [text for text in texts if NUMBER.fullmatch(text.strip()) and not text.isdigit()]
    return min(map(len, texts)) > 1 and not numbers


def _string_lines(body: Excerpt, strings: Cells) -> list[Line]:
    lines = [body.part(*string.span(string.lastindex or 0)) for string in strings]
    text = "\n".join(line.text for line in lines)
    is_rectangle = len({len(line.text) for line in lines}) == 1 and len(lines[0].text) <= MAX_SIDE
    if is_rectangle and " " in text and re.search(r"\S\S", text) and not re.search(r"[\d,;\t]", text):
        # Between quotes, a space at the edge is a cell like any other.
        return [line.with_cells(line.text, range(len(line.text))) for line in lines]
    return lines


def _cell_line(body: Excerpt, cells: Cells) -> Line:
    return body.with_cells(map(_text, cells), [cell.start(cell.lastindex or 0) for cell in cells])
