"""From the text below the front matter to plain lines, one for each row, whatever the grid was wrapped in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.level.reading.detection import is_row
from engine.level.reading.drawing import is_drawing, read_drawing
from engine.level.reading.formats import NUMBER
from engine.level.reading.heading import split_title
from engine.level.reading.legend import FIELD, SEPARATORS, Definitions
from engine.level.reading.lines import Excerpt, Line
from engine.level.reading.lists import list_rows
from engine.level.reading.markdown import inside_fence, table_rows

_SEP_LINE = re.compile(r'\s*+"?sep=(.)"?[,;\t ]*+\n', re.IGNORECASE)
_COMMENT = re.compile(r'\s*+"?(#++|%++|//)(.{0,500})')
_DECIMAL_COMMA = re.compile(r"(?<![^\s;\"])[-+]?[0-9]++,[0-9]++(?![^\s;\"])")
# Among rows of nothing but numbers, even "# x y z" is a comment: np.savetxt writes its header so.
_NUMPY_HEADER = re.compile(r"# (?!S\b)[^\W\d]")
_NUMERIC = set("0123456789.e+- ,;\t")
_SINGLE_QUOTED = re.compile(r"\s*+(?:'[^']*+'[\s,;]*+)*+")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


class Unwrapped(NamedTuple):
    title: str
    lines: Sequence[Line]
    thin_walls: tuple[str, ...] = ()


def unwrap(body: Excerpt, defined: Definitions, format_is_named: bool) -> Unwrapped:
    """A mark that is defined as a tile wraps nothing."""
    body = _without_sep_line(_with_plain_characters(body, defined))
    title, body = split_title(body, defined)
    inside = inside_fence(body, defined)
    if inside is not body and not title:
        title, inside = split_title(inside, defined)
    if "-" not in defined and is_drawing(inside):
        return Unwrapped(title, *read_drawing(inside.lines()))
    if rows := list_rows(inside, defined, format_is_named):
        return Unwrapped(title, rows)
    lines: Sequence[Line] = inside.lines()
    for step in (_without_comments, _with_double_quotes, _with_decimal_points, table_rows):
        lines = step(lines, defined)
    return Unwrapped(title, lines)


def _with_plain_characters(body: Excerpt, defined: Definitions) -> Excerpt:
    """Text pasted from a web page or a PDF has no-break spaces and typeset minus signs."""
    text = body.text.replace("\xa0", " ")
    if "−" in text and "−" not in defined:
        text = re.sub(r"−(?=[0-9])", "-", text)
    return body._replace(text=text)


def _without_sep_line(body: Excerpt) -> Excerpt:
    """Excel's `sep=;` names the separator."""
    match = _SEP_LINE.match(body.text)
    if not match or body.part(match.end()).is_blank:
        return body
    below = body.part(match.end())
    return below if match[1] in f" {SEPARATORS}" else below._replace(text=below.text.replace(match[1], "\t"))


def _without_comments(lines: Sequence[Line], defined: Definitions) -> Sequence[Line]:
    suspects = {
        index: match
        for index, line in enumerate(lines)
        if (match := _COMMENT.fullmatch(line.text)) and not is_row(line.text, defined)
    }
    others = (line.text.strip() for index, line in enumerate(lines) if index not in suspects)
    rows = [text for text in others if text not in ("", "#")]
    if not suspects or not rows:
        return lines
    alphabet, widths, columns = set().union(*rows), set(map(len, rows)), len(FIELD.findall(rows[-1]))
    comments = {
        index
        for index, match in suspects.items()
        if _has_words(match, alphabet) and not _fits_grid(match, alphabet, widths, columns)
    }
    if alphabet <= _NUMERIC:
        comments |= {index for index in suspects if _NUMPY_HEADER.match(lines[index].text)}
    # A lone # is a blank line within a comment.
    comments |= {index + 1 for index in comments if index + 1 < len(lines) and lines[index + 1].text.strip() == "#"}
    return [line for index, line in enumerate(lines) if index not in comments]


def _has_words(comment: re.Match[str], alphabet: set[str]) -> bool:
    text = comment[2].strip("#%/ ")
    characters = text.replace(" ", "")
    foreign = [character for character in characters if character not in alphabet]
    has_word = any(len(set(word)) > 1 and not alphabet.issuperset(word) for word in re.findall(r"\w+", text))
    return comment[1] == "//" or (has_word and len(foreign) >= len(characters) / 3)


def _fits_grid(comment: re.Match[str], alphabet: set[str], widths: set[int], columns: int) -> bool:
    """A row that starts with a wall and has a mistake in it must be refused, not skipped."""
    line = comment[0].strip()
    if len(line) in widths and (" " not in line or line.endswith(comment[1][0])):
        return True
    cells = FIELD.findall(line)
    known = [cell for cell in cells if alphabet.issuperset(cell) or NUMBER.fullmatch(cell) or cell == "#"]
    return len(cells) == columns > 1 and len(known) == columns - 1 and known != ["#"]


def _with_double_quotes(lines: Sequence[Line], defined: Definitions) -> Sequence[Line]:
    """Cells in single quotes are read like a spreadsheet's, in double ones."""
    if "'" in defined or not all(_SINGLE_QUOTED.fullmatch(line.text) for line in lines):
        return lines
    return [line._replace(text=line.text.replace("'", '"')) for line in lines]


def _with_decimal_points(lines: Sequence[Line], defined: Definitions) -> Sequence[Line]:
    """Where a spreadsheet writes 0,5 for a half, it separates cells by semicolons or tabs."""
    with_commas = [line for line in lines if "," in line.text]
    if not with_commas or not defined.keys().isdisjoint(",;"):
        return lines
    for line in with_commas:
        if not re.search(r"[;\t]", line.text.strip("; \t")) or "," in _DECIMAL_COMMA.sub("", line.text):
            return lines
    if all(_THOUSANDS.fullmatch(number) for line in with_commas for number in _DECIMAL_COMMA.findall(line.text)):
        line = with_commas[0]
        raise line.error_at(",", "this comma could mark decimals or thousands; write a point, or leave it out")
    return [line._replace(text=line.text.replace(",", ".")) for line in lines]
