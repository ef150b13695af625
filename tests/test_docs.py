"""The docs are true: their examples run, their numbers hold and their links lead somewhere."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import pytest

import engine
from engine.homework.mistakes import SLIPS
from tests.engine.homework.submissions import WRONG
from tui.cli import main
from tui.cli.commands import COMMANDS, play

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
HEADLESS = COMMANDS.keys() - {"edit", "resume", "watch"}


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, languages):
    return re.findall(rf"^```({languages})\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def run_python(code, names):
    """A block that begins with a file's name is also saved under it."""
    if file := re.match(r"# (\w+\.py)\n", code):
        Path(file[1]).write_text(code, encoding="utf-8")
    exec(code, names)


def run_commands(lines):
    for line in lines.splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["gridtui"] and HEADLESS.intersection(words[1:2]):
            assert main(words[1:]) == line.endswith("# exits with 1"), line


@pytest.mark.parametrize("page", ["commands.md", "python.md", "students.md"])
def test_examples_run(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks(page, "python|sh"):
        if language == "python":
            run_python(code, names)
        else:
            run_commands(code)


def test_every_mistake_that_the_tests_name_is_documented():
    names = {one.mistake for one in WRONG.values()} | {slip.name for slip in SLIPS}
    assert names <= set(re.findall(r"`([a-z-]+)`", text_of("students.md")))


def test_every_option_is_documented():
    options = {option.opts[0] for command in (play, *COMMANDS.values()) for option in command.params}
    documented = set(re.findall(r"--[a-z0-9-]+", text_of("commands.md") + text_of("students.md")))
    assert {option for option in options if option.startswith("--")} <= documented


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_links_and_named_source_files_exist(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", text_of(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], link
    for path in re.findall(r"`((?:engine|tui|tests|levels)/[\w/]*(?:\.py)?)`", text_of(page)):
        assert (ROOT / path).exists(), path


def test_results_have_every_attribute_that_is_documented():
    results = {"train": engine.train("first-steps"), "solve": engine.solve("first-steps")}
    results["compare"] = engine.compare("first-steps", runs=2)[0]
    tables = dict(re.findall(r"^`(\w+)` returns .*\n\n((?:\|.*\n)+)", text_of("python.md"), re.MULTILINE))
    assert tables.keys() == results.keys()
    for function, table in tables.items():
        attrgetter(*set(re.findall(r"`([a-z][\w.]*)`", table)))(results[function])


def test_the_tutorials_levels_teach_what_it_says():
    dry, muddy = (code for _, code in blocks("tutorial.md", "level"))
    for text, best, moves in ((dry, 5, 6), (muddy, 1, 10), (muddy.replace("-5", "-2"), 3, 6)):
        level = engine.parse(text)
        assert (engine.solve(level, gamma=1).start_value, engine.train(level).greedy.moves) == (best, moves)


def test_the_walk_through_quotes_the_source_and_a_real_move(monkeypatch, tmp_path):
    for (_, code), file in zip(blocks("one-step.md", "python"), ("sarsa", "update", "q_learning"), strict=True):
        assert code in text_of(ROOT / "engine" / "algorithms" / f"{file}.py")
    monkeypatch.chdir(tmp_path)
    [(_, command)] = blocks("one-step.md", "sh")
    run_commands(command.replace("gridtui", "gridtui train").replace("--paused", "--episodes 1 --trace u.csv"))
    third = list(csv.DictReader(text_of(tmp_path / "u.csv").splitlines()))[2]
    told = {"row": 2, "action": 2, "reward": -1, "next_row": 3, "next_action": 1, "old": 0, "target": -26, "new": -6.5}
    assert {name: float(third[name]) for name in told} == told


TRY_THE_NEW_RULE = """
import engine, pytest
from tui.cli import main

assert pytest.main(["-q", "tests/engine/algorithms/test_cautious_q.py"]) == 0
interpreted = engine.train("cliff", agent="cautious-q", episodes=5)
[compiled] = engine.compare("cliff", agents="cautious-q", runs=1, episodes=5)
assert interpreted.run.learner.is_compiled == engine.runtime.compiler.is_available()
assert list(compiled.mean_return) == list(interpreted.returns)
assert main(["train", "cliff", "--agent", "cautious-q", "--save", "a.gridrun"]) == 0
"""


def test_the_recipe_adds_a_rule(tmp_path, monkeypatch):
    for folder in ("engine", "levels", "tui", "tests/engine"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for _, code in blocks("adding-a-rule.md", "python"):
        name, source = code.removeprefix("# ").split("\n", 1)
        (tmp_path / name).write_text(source, encoding="utf-8")
    registry = tmp_path / "engine" / "algorithms" / "registry.py"
    for _, diff in blocks("adding-a-rule.md", "diff"):
        lines = diff.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] in marks) for marks in (" ", " +"))
        registry.write_text(text_of(registry).replace(before, after, 1), encoding="utf-8")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    done = subprocess.run([sys.executable, "-c", TRY_THE_NEW_RULE], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "Cautious Q-learning" in done.stdout, done.stdout + done.stderr
