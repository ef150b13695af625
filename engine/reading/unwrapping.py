"""From the text below the front matter to plain lines, one for each row, whatever the grid was wrapped in."""

import re
from collections.abc import Sequence

from engine.reading.detection import is_row
from engine.reading.heading import split_title
from engine.reading.legend import SEPARATORS, Definitions
from engine.reading.lines import Excerpt, Line
from engine.reading.lists import list_rows
from engine.reading.markdown import inside_fence, table_rows

_SEP_LINE = re.compile(r'\s*+"?sep=(.)"?[,;\t ]*+\n', re.IGNORECASE)
_COMMENT = re.compile(r'\s*+"?(#++|%++|//)(.{0,500})')
_DECIMAL_COMMA = re.compile(r"(?<![^\s;\"])[-+]?[0-9]++,[0-9]++(?![^\s;\"])")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def unwrap(body: Excerpt, defined: Definitions, format_is_named: bool) -> tuple[str, Sequence[Line]]:
    """The title, if there is one, and the lines of the grid. A mark that is defined as a tile wraps nothing."""
    body = _without_sep_line(_with_plain_characters(body, defined))
    title, body = split_title(body, defined)
    inside = inside_fence(body, defined)
    if inside is not body and not title:
        title, inside = split_title(inside, defined)
    if rows := list_rows(inside, defined, format_is_named):
        return title, rows
    lines = _with_decimal_points(_without_comments(inside.lines(), defined), defined)
    return title, table_rows(lines, defined)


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
    rows = [line.text for index, line in enumerate(lines) if index not in suspects and not line.is_blank]
    if not suspects or not rows:
        return lines
    alphabet, widths = set().union(*rows), {len(row.strip()) for row in rows}
    comments = {index for index, match in suspects.items() if _is_comment(match, alphabet, widths)}
    # A lone # is a blank line within a comment.
    comments |= {index + 1 for index in comments if index + 1 < len(lines) and lines[index + 1].text.strip() == "#"}
    return [line for index, line in enumerate(lines) if index not in comments]


def _is_comment(match: re.Match[str], alphabet: set[str], widths: set[int]) -> bool:
    """A row that starts with a wall and has a mistake in it must be refused, not skipped. So a comment needs words."""
    marker, line, words = match[1], match[0].strip(), match[2].strip("#%/ ")
    if len(line) in widths and (" " not in line or line.endswith(marker[0])):
        return False
    characters = words.replace(" ", "")
    foreign = [character for character in characters if character not in alphabet]
    has_word = any(len(set(word)) > 1 and not alphabet.issuperset(word) for word in re.findall(r"\w+", words))
    return marker == "//" or (has_word and len(foreign) >= len(characters) / 3)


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
