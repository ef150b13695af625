"""What import-linter cannot see."""

import ast
from collections import Counter
from pathlib import Path

from engine.algorithms.registry import AGENTS

ROOT = Path(__file__).parent.parent
SOURCES = {
    path: ast.parse(path.read_text(encoding="utf-8"))
    for top in ("engine", "tui")
    for path in (ROOT / top).rglob("*.py")
}


def nodes(kind):
    return [(path, node) for path, tree in SOURCES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_no_two_classes_share_a_name():
    counts = Counter(node.name for _, node in nodes(ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


def test_nothing_is_imported_by_string():
    assert [path for path, node in nodes(ast.Name) if node.id in ("import_module", "__import__")] == []


def test_only_the_registry_knows_a_rules_name():
    assert {path.name for path, node in nodes(ast.Constant) if node.value in AGENTS} == {"registry.py"}
