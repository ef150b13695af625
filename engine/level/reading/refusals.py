"""Why a text is not a level: what it seems to be instead, or which of its symbols are unknown."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.errors import InputError
from engine.level.level import Kind
from engine.level.reading.cells import CellGrid
from engine.level.reading.detection import is_row
from engine.level.reading.formats import DIGITS, NATIVE, NUMBER, REWARDS
from engine.level.reading.legend import FIELD, Definitions, Legend
from engine.level.reading.lines import FENCE, Line, shown
from engine.level.reading.rules import RULES, is_drawable
from engine.wording import as_typed_in_a_shell, listed

_SAMPLE_LINES, _SAMPLE_WIDTH = 50, 200
_MOST_LISTED = 12
_RULE_LINE = re.compile(rf"\s*+(?:(?:{'|'.join(RULES)})\s*+[=:]|\+\+\+\s*+$|---\s*+$)")
_LIST_OF_ROWS = re.compile(r"""[=:(]\s*+(\[)\s*+(?:[\["']|$)""")
_DATA_LINES = (
    (re.compile(r"""^[\s{]*+["']?[^\W\d][\w .-]*+["']?\s*+[=:]"""), "a list of settings"),
    (re.compile(r"\(\s*+\d++\s*+,\s*+\d++\s*+\)"), "a list of cells"),
    (re.compile(r"^[\s{]*+\d++\s*+:\s*+[\[{]"), "a table of transitions"),
)
_HEADINGS = {"state", "action", "next_state", "reward", "from", "to", "cell", "row", "col", "column", "x", "y"}
_WORD = re.compile(r"(?<![^\s,;\"'(])[^\W\d_]{2,}+(?![^\s,;:\"')])")


def not_drawn(line: Line, what: str) -> InputError:
    example = "a level has a line for each row and a symbol for each cell, as in S.# above ..G"
    return line.error(f"this looks like {what}, not a drawn grid; {example}")


def other_data(lines: Sequence[Line], defined: Definitions, could_be_digits: bool) -> InputError | None:
    """For a text that failed to read: the refusal to give instead, if it was never a grid of cells."""
    filled = [line for line in lines if not line.is_blank][:_SAMPLE_LINES]
    first, texts = filled[0], [line.text[:_SAMPLE_WIDTH] for line in filled]
    if not could_be_digits and are_coordinates(filled):
        return not_drawn(first, "a list of coordinates")
    for line, text in zip(filled, texts, strict=True):
        if match := _LIST_OF_ROWS.search(text):
            return line.error("there is more in this file than a list of rows; keep only the list", match.start(1) + 1)
    what = _kind_of_data(texts, defined)
    return not_drawn(first, what) if what else None


def _kind_of_data(texts: Sequence[str], defined: Definitions) -> str | None:
    strange = [text for text in texts if not is_row(text, defined)]
    has_drawn_row = any(re.search(r"[S#G]", text) for text in texts if text not in strange)
    is_block = len(set(map(len, texts))) == 1 and not any(re.search(r"[\s,;=]", text.strip()) for text in texts)
    if has_drawn_row or is_block:
        return None
    if len(_HEADINGS.intersection(re.findall(r"\w+", texts[0].lower()))) > 1:
        return "a table of data"
    for pattern, what in _DATA_LINES:
        if sum(pattern.search(text) is not None for text in strange) > len(texts) / 2:
            return what
    # Rows of unknown letters, such as SOOX, are in capitals.
    with_words = [text for text in strange if any(not word.isupper() for word in _WORD.findall(text))]
    return "text or a table of data" if len(with_words) > max(1, len(texts) / 2) else None


def are_coordinates(lines: Sequence[Line]) -> bool:
    """Different pairs of whole numbers, which do not draw a maze of digits with one start and one goal."""
    pairs = [tuple(re.split(r"[\s,;]+", line.text[:_SAMPLE_WIDTH].strip())) for line in lines]
    if not all(len(pair) == 2 and all(map(str.isdigit, pair)) for pair in pairs) or len(set(pairs)) < len(pairs):
        return False
    return len(pairs) > 2 and not _is_maze(pairs) and not _is_maze(pairs[1:])  # the first may be a size


def _is_maze(rows: Sequence[Sequence[str]]) -> bool:
    counts = Counter(cell for row in rows for cell in row)
    return counts["2"] == counts["3"] == 1 and counts.keys() <= DIGITS.symbols.keys()


def refuse_floor_of_exits(written: CellGrid, legend: Legend) -> list[str]:
    """Without a _, one of the numbers that cs188 takes for exits may be meant as floor. Refuse, or return warnings."""
    if "_" in legend.symbols:
        return []
    kinds: Counter[Kind] = Counter()
    numbers: Counter[float] = Counter()
    for symbol, count in written.counts().items():
        tile = legend.tile_for(symbol)
        kinds[tile.kind if tile else Kind.FLOOR] += count
        if NUMBER.fullmatch(symbol) and legend.spelling(symbol) not in legend.defined:
            numbers[float(symbol)] += count
    for number, count in numbers.most_common(1):
        # A thick border of walls must not hide the floor. But four exits may stand round a start.
        cells = kinds.total() - kinds[Kind.WALL] if count > 4 else kinds.total()
        if count > cells / 2:
            raise written.lines[0].error(_two_readings(number))
    if kinds[Kind.FLOOR] or numbers.total() <= 2:
        return []
    return ["there is no floor, since every number was read as an exit; if they are rewards, use --format rewards"]


def _two_readings(number: float) -> str:
    meaning = "floor" if number == 0 else "a step's reward"
    message = (
        f"{number:g} fills most of this grid, and may be {meaning} or an exit. "
        "If the numbers are rewards for entering cells, use --format rewards with --goal R,C and any --hole R,C. "
        "If each number ends the episode, use --format cs188"
    )
    if number in (0, 1):
        message += f". If the digits only stand for tiles, name each, as in --tile {number:g}=floor"
    return message


def matrix_of_numbers(lines: Sequence[Line], legend: Legend) -> InputError | None:
    """A refusal that points to the rewards format, if that is what the grid seems to be in."""
    rewards = Legend(REWARDS, legend.grid)
    if not legend.grid.is_separated or rewards.unknown:
        return None
    numbers = {float(symbol) for symbol in rewards.symbols if NUMBER.fullmatch(symbol)}
    are_digits = numbers <= set(range(10))
    is_marked = rewards.has(Kind.GOAL) or (2 in numbers and not rewards.has(Kind.START))
    if not numbers or (are_digits and is_marked):
        return None
    options = ["--format rewards"]
    options += [f"--{kind} R,C" for kind in (Kind.START, Kind.GOAL) if not rewards.has(kind)]
    message = f"this is a matrix of numbers; if they are the rewards for entering cells, use {listed(options)}"
    if are_digits:
        message += f". If the digits stand for tiles, name each, as in --tile {max(numbers):g}=wall"
    return next(line for line in lines if not line.is_blank).error(message)


def unknown_symbols(lines: Sequence[Line], legend: Legend) -> InputError:
    """One error that names them all, and points at the first."""
    places: dict[str, tuple[Line, int]] = {}
    cell = re.compile(rf"[^\s{legend.punctuation}]+" if legend.has_long_cells else ".")
    for line in lines:
        if len(places) > _MOST_LISTED or len(places) == len(legend.unknown):
            break
        if legend.has_long_cells or not legend.unknown.isdisjoint(line.text):
            for match in cell.finditer(line.text):
                if match[0] in legend.unknown:
                    places.setdefault(match[0], (line, match.start() + 1))
    symbols = list(places)[:_MOST_LISTED]
    line, column = places[symbols[0]]
    if any(_RULE_LINE.match(other.text) for other in lines):
        return line.error(f"rules go at the very top, between two lines of {FENCE}, as in gamma = 0.9", column)
    if _is_prose(line, lines, legend):
        advice = "a title goes on one line above the grid, with a blank line after it, and a comment starts with #"
        return line.error(f"these words are not a row; {advice} on a line of its own", column)
    if not legend.has_long_cells and (word := _word_in_cell(line, column)):
        return line.error_at(word, f"{shown(word)} is not one cell; write one symbol or number for each cell")
    names = [shown(symbol) for symbol in symbols]
    if more := len(legend.unknown) - len(symbols):
        names.append(f"{more} more")
    noun = "symbol" if len(names) == 1 else "symbols"
    where = "" if legend.format is NATIVE else f" in a {legend.format.name} grid"
    return line.error(f"unknown {noun} {listed(names)}{where}; {_remedy(symbols, legend)}", column)


def _is_prose(line: Line, lines: Sequence[Line], legend: Legend) -> bool:
    """Whether the unknown symbols spell words, on a line that is unlike the rows."""
    words = [word for word in re.findall(r"[^\W\d_]{3,}", line.text[:_SAMPLE_WIDTH]) if not word.isupper()]
    has_word = any(len(legend.unknown.intersection(word)) > 1 or word in legend.unknown for word in words)
    is_like_a_row = any(other is not line and len(other.text) == len(line.text) for other in lines)
    is_one_cell = len(words) == 1 and (legend.has_long_cells or _word_in_cell(line, line.text.index(words[0]) + 1))
    return has_word and not line.starts and not is_one_cell and (" " in line.text.strip() or not is_like_a_row)


def _word_in_cell(line: Line, column: int) -> str | None:
    """The word at this column, on a line of separated cells. Its letters were never meant as tiles."""
    if not re.search(r"[,;\t]", line.text.strip(",;\t ")):
        return None
    field = next((match[0] for match in FIELD.finditer(line.text) if match.end() >= column), "")
    return field if len(field) > 1 and any(map(str.isalpha, field)) else None


def _remedy(symbols: Sequence[str], legend: Legend) -> str:
    known = " ".join(symbol for symbol in {**legend.format.symbols, **legend.defined} if symbol != " ")
    if legend.format.has_numbers:
        known += " or a number up to 1e12 in size"
    tiles = [symbol for symbol in symbols if is_drawable(symbol)]
    pronoun = "it" if len(symbols) == 1 else "each"
    if not tiles:
        return f"replace {pronoun} with one of {known}"
    option = as_typed_in_a_shell("--tile", f"{tiles[0]}=wall")
    which = pronoun if len(tiles) == len(symbols) else listed(tiles)
    return f"use one of {known}, or give {which} a kind with {option} (or floor, hole…) or [tiles]"
