"""What a script's text says: the statement on a line, its numbers, and which rule it claims to be."""

import ast
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.algorithms.registry import Learns

NEARBY_LINES = 12


class Place(NamedTuple):
    file: str
    line: int


@cache
def tree_of(file: str) -> ast.Module:
    """Empty for a file that does not parse; running it will say why."""
    with suppress(OSError, SyntaxError, ValueError, RecursionError):
        return ast.parse(Path(file).read_bytes())
    return ast.Module([], [])


def is_rule(file: str) -> bool:
    """Whether it is an `update(q, step)` for gridtui to call, and not a whole script."""
    tree = tree_of(file)
    steps = any(isinstance(node, ast.Attribute) and node.attr == "step" for node in ast.walk(tree))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == "update":
            return not steps or [argument.arg for argument in node.args.args[1:]] == ["step"]
    names = {
        getattr(part, "id", None) or getattr(part, "asname", None) or getattr(part, "name", None)
        for node in tree.body
        if isinstance(node, ast.Assign | ast.ImportFrom)
        for part in ast.iter_child_nodes(node)
    }
    return "update" in names and not steps


def imported_by(file: str) -> set[str]:
    names = set()
    for node in ast.walk(tree_of(file)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module or "")
    return {name.partition(".")[0] for name in names}


def shares_in(file: str) -> list[float]:
    """The numbers written in it that could be a step size or a discount."""
    constants = (node.value for node in ast.walk(tree_of(file)) if isinstance(node, ast.Constant))
    return [number for number in constants if isinstance(number, float) and 0 < number <= 1]


def _statements(file: str) -> list[ast.stmt]:
    found = (node for node in ast.walk(tree_of(file)) if isinstance(node, ast.stmt))
    return sorted(found, key=lambda node: node.lineno)


def _text(node: ast.stmt) -> str:
    return ast.unparse(node).partition("\n")[0]


def first_line_of(place: Place) -> int:
    """Of the statement there."""
    around = [node for node in _statements(place.file) if node.lineno <= place.line <= (node.end_lineno or 0)]
    return around[-1].lineno if around else place.line


def find(file: str, pattern: str, before: int | None = None) -> Place | None:
    """The first statement that matches, or the last one on or shortly before a line."""
    lines = [node.lineno for node in _statements(file) if re.search(pattern, _text(node))]
    if before is not None:
        lines = [line for line in lines if before - NEARBY_LINES <= line <= before][-1:]
    return Place(file, lines[0]) if lines else None


def claims_sarsa(place: Place) -> bool:
    """By the names of the functions round an update, or else by the file's name and its first lines."""
    owners = [node for node in _statements(place.file) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names = [node.name for node in owners if node.lineno <= place.line <= (node.end_lineno or 0)]
    first_lines = Path(place.file).read_bytes().decode(errors="replace").splitlines()[:2]
    for words in (" ".join(names), Path(place.file).stem, " ".join(first_lines)):
        if rules := _rules_in(words):
            return rules == {Learns.OWN_POLICY}
    return False


def _rules_in(words: str) -> set[Learns]:
    patterns = {
        Learns.BEST_POLICY: r"q[-_ ]?learn|sarsa[-_ ]?max",
        Learns.OWN_POLICY_ON_AVERAGE: r"expected",
        Learns.OWN_POLICY: r"sarsa\w*",
    }
    return {learns for learns, pattern in patterns.items() if re.search(pattern, words, re.IGNORECASE)}
