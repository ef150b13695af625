"""The TOML between the fences: parsing it, and pointing at a place in it."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from engine.errors import InputError
from engine.level.reading.lines import Line, joined, split_file

Key = tuple[str, ...]

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5} | "(?:\\.|[^"\\])*" | \'\'\'.*?'{3,5} | '[^']*' | \#[^\n]* | [\w-]+ | \S | \n''',
    re.VERBOSE | re.DOTALL,
)
_LONGEST_REPAIR = 120
# The slips that people make in TOML: a pattern for the line, and the line as it should be.
_REPAIRS = (
    (r"([\w-]+)\s*:\s*(.+)", r"\1 = \2"),
    (r"([^\w\s\"'])\s*=\s*(\{.*)", r'"\1" = \2'),
    (r"(.+?)\s*=\s*(-?)\.(\d+)", r"\1 = \g<2>0.\3"),
    (r"(?!wind)(.+?)\s*=\s*(-?\d+),(\d+)", r"\1 = \2.\3"),
    (r"(.+?)\s*=\s*(?:True|TRUE|yes)", r"\1 = true"),
    (r"(.+?)\s*=\s*(?:False|FALSE|no)", r"\1 = false"),
    (r"(name|about|pay|format|agent|alpha|policy|follow)\s*=\s*[“”\"]?([^“”\"]+)[“”\"]?", r'\1 = "\2"'),
    (r"(.*kind\s*=\s*)(\w+)(.*)", r'\1"\2"\3'),
    (r"wind\s*=.*", "wind = [0, 1, 0], with one number a column"),
)


def parse_front_matter(lines: Sequence[Line]) -> dict[str, Any]:
    try:
        return tomllib.loads(joined(lines))
    except (ValueError, RecursionError) as error:
        raise _syntax_error(lines, str(error)) from None


def _syntax_error(lines: Sequence[Line], report: str) -> InputError:
    problem, _, place = report.partition(" (at ")
    if at := re.match(r"line (\d+), column (\d+)", place):
        line, column = lines[int(at[1]) - 1], int(at[2])
    else:
        line, column = lines[-1], len(lines[-1].text) + 1
    if problem.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        return line.error("this is set twice; keep one of the two")
    if line.text[column - 1 : column] == "\xa0":
        return line.error("this is a no-break space; replace it with an ordinary one", column)
    return line.error(
        f"this is not valid TOML ({problem[:1].lower()}{problem[1:]}); {_repair(line.text.strip())}", column
    )


def _repair(text: str) -> str:
    for pattern, repaired in _REPAIRS if len(text) <= _LONGEST_REPAIR else ():
        if (match := re.fullmatch(pattern, text)) and match.expand(repaired) != text:
            return f"write {match.expand(repaired)}"
    return 'write one key = value a line, as in gamma = 0.9 or name = "My level"'


def key_error(text: str, key: str | Sequence[str], message: str) -> InputError:
    """An error at a key of a level's front matter, given dotted (`stage.goal`) or as its parts.

    For a key that is missing, it points at the nearest table that would hold it.
    """
    wanted = tuple(key.split(".") if isinstance(key, str) else key)
    lines, _ = split_file(text)
    toml = joined(lines)
    around = [(found, offset) for found, offset in _keys(toml) if wanted[: len(found)] == found]
    if not around:
        return InputError(message, line=1, column=1)
    _, offset = max(around, key=lambda candidate: len(candidate[0]))
    return lines[toml.count("\n", 0, offset)].error(message, offset - toml.rfind("\n", 0, offset))


def _keys(toml: str) -> Iterator[tuple[Key, int]]:
    """The full name and the offset of each part of each key in valid TOML, which tomllib does not report."""
    table: Key = ()
    key: Key = ()
    brackets: list[tuple[str, Key]] = []
    in_value = False
    for match in _TOKEN.finditer(toml):
        token = match[0]
        if brackets and token in ("]", "}"):
            key, in_value = brackets.pop()[1], True
        elif token == "\n" and not brackets:
            key, in_value = table, False
        elif in_value and token in ("[", "{"):
            brackets.append((token, key))
            in_value = token == "["
        elif in_value:
            if token == "," and brackets[-1][0] == "{":
                key, in_value = brackets[-1][1], False
        elif token in ("[", "]"):
            table = key = key if token == "]" else ()
        elif token == "=":
            in_value = True
        elif token[0] not in ".#\n":
            key = (*key, *tomllib.loads(f"{token} = 0"))
            yield key, match.start()
